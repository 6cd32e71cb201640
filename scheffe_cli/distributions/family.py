"""The shape that every family of distributions has."""

from collections.abc import Iterator, Mapping
from copy import copy
from math import inf
from typing import ClassVar, Literal, Self

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints, floats, take_rows
from scheffe_cli.distributions.domains import Domain
from scheffe_cli.distributions.inversion import least_whole
from scheffe_cli.distributions.sketch import Sketch

Kind = Literal["continuous", "whole", "atoms"]
Number = Floats | float
Guess = Mapping[str, Number]
ScipyCall = tuple[str, Mapping[str, Number]]
Rule = tuple[Bools, str]

FAMILIES: dict[str, type["Family"]] = {}
TABLED_VALUES = 2**15


class Family:
    """A batch of m members of one family. Subclassing with a `name` registers the family.

    A parameter has shape (m,), or (1,) when all members share it. The last axis of x runs over
    the members. The formulas are only ever given an x inside the support.
    """

    name: ClassVar[str]
    parameters: ClassVar[Mapping[str, Domain]]
    defaults: ClassVar[Mapping[str, float]] = {}
    kind: ClassVar[Kind] = "continuous"
    exact_tails: ClassVar[bool] = True
    """Whether `cdf` and `sf` keep their digits far enough out to show which moments exist."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls) and not cls.name.startswith("scipy."):
            FAMILIES[cls.name] = cls

    def __init__(self, values: Mapping[str, Floats]) -> None:
        vars(self).update(values)

    def take(self, rows: Ints) -> Self:
        taken = copy(self)
        vars(taken).update({key: take_rows(value, rows) for key, value in vars(self).items()})
        return taken

    def rules(self) -> Iterator[Rule]:
        """Conditions that tie parameters together: who meets each, and how to say it."""
        yield from ()

    def support(self) -> tuple[Number, Number]:
        return -inf, inf

    def corners(self) -> Floats | None:
        """Points inside the support where the density jumps or bends, shaped (points, m)."""
        return None

    def logpdf(self, x: Floats) -> Floats:
        """The log density; for a family on the whole numbers, the log probability."""
        raise NotImplementedError

    def cdf(self, x: Floats) -> Floats:
        raise NotImplementedError

    def sf(self, x: Floats) -> Floats:
        return 1 - self.cdf(x)

    def ppf(self, q: Floats) -> Floats:
        raise NotImplementedError

    def rough_ppf(self, q: Floats) -> Floats:
        """Points spread like the quantiles, for where a cheap approximation will do."""
        return self.ppf(q)

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        """One draw for each of these uniform ones. A family with slow quantiles asks `random`."""
        return self.ppf(levels)

    def moments(self) -> tuple[Number, Number]:
        """The mean and the variance; not finite where they do not exist, or no formula holds."""
        raise NotImplementedError

    def verified(self) -> Self:
        """The same members, set to refuse rather than return a wrong probability."""
        return self

    def as_scipy(self) -> ScipyCall | None:
        """The scipy.stats name and keywords of the same distribution."""
        return None

    def log_as_scipy(self) -> ScipyCall | None:
        """The same for the distribution of the log, where scipy has only that."""
        return None

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        """Parameters from which a fit to the data can start."""
        raise NotImplementedError


class WholeFamily(Family):
    """A family on the whole numbers, whose quantiles are found by search from `rough_ppf`."""

    kind = "whole"

    def support(self) -> tuple[Number, Number]:
        return 0.0, inf

    def ppf(self, q: Floats) -> Floats:
        return least_whole(self.cdf, q, np.floor(self.rough_ppf(q)), *self.support())

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        """The quantiles at these levels, looked up in a table of the CDF as far as that goes."""
        first, last = self.ppf(floats(levels.min(), levels.max()))
        table = self.cdf(first + np.arange(min(last - first + 1, TABLED_VALUES)))
        draws = first + table.searchsorted(levels)
        if (beyond := levels > table[-1]).any():
            draws[beyond] = self.ppf(levels[beyond])
        return np.asarray(draws)
