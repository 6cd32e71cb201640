"""The data, in the one form that everything after reading works on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.lattice import Lattice


@dataclass(frozen=True, eq=False)
class Sample:
    """Sorted distinct values with cumulative counts, so an interval's mass is two searches."""

    values: Floats
    cumulative: Ints
    """cumulative[i] draws lie below values[i]; the last entry is n."""
    lattice: Lattice | None = None
    """How the values were rounded; None when they are exact, or labels."""
    labels: tuple[str, ...] | None = None
    """For labelled data: the value k stands for labels[k]."""
    column: str | None = None
    missing: int = 0
    moved: int = 0
    """How many draws lay off the lattice and were moved to their nearest cell."""
    rank_error: float = 0.0
    """After thinning, the most that this sample's CDF differs from that of all the rows."""

    exact: bool = False
    """Whether the user said that the values were not rounded."""

    @property
    def n(self) -> int:
        return int(self.cumulative[-1])

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.cumulative)

    @cached_property
    def is_whole(self) -> bool:
        """Whether every value is a whole number that floats hold exactly."""
        values = self.values
        small = max(-values[0], values[-1]) < 2**53
        return bool(small and (values[:99] % 1 == 0).all() and (values == np.rint(values)).all())

    @cached_property
    def storage(self) -> type[np.floating] | None:
        """The kind of float that holds the values, if its spacing may be what makes some repeat."""
        if self.lattice is not None or self.labels is not None or len(self.values) == self.n:
            return None
        with np.errstate(over="ignore"):
            return (
                np.float32 if (self.values.astype(np.float32) == self.values).all() else np.float64
            )

    def grain(self, x: Floats) -> Floats:
        """The spacing at x of that kind of float."""
        return np.asarray(
            np.nan_to_num(np.spacing(np.abs(x).astype(self.storage))).astype(np.float64)
        )

    def cdf(self, x: Floats) -> Floats:
        """The share of draws at or below x."""
        return self.cumulative[self.values.searchsorted(x, "right")] / self.n

    def below(self, x: Floats) -> Floats:
        """The share of draws strictly below x."""
        return self.cumulative[self.values.searchsorted(x, "left")] / self.n

    def mass_at(self, x: Floats) -> Floats:
        return self.cdf(x) - self.below(x)

    def position(self, share: Floats) -> Ints:
        """The index of the least value whose CDF reaches the share."""
        rank = np.clip(np.ceil(share * self.n * (1 - 1e-15)), 1, self.n).astype(np.int64)
        return self.cumulative.searchsorted(rank, "left") - 1

    def quantile(self, share: Floats) -> Floats:
        return self.values[self.position(share)]

    def with_values(self, values: Floats) -> Self:
        """The same draws with each distinct value replaced, sorted and merged again."""
        order = np.argsort(values, kind="stable")
        ordered = values[order]
        starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])
        cumulative = np.r_[0, np.cumsum(self.counts[order])]
        return replace(self, values=ordered[starts[:-1]], cumulative=cumulative[starts])
