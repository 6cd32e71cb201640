"""The winning distribution, ready to use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.expression import scipy_expression
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.moments import mean_and_sd, tail_mean
from scheffe_cli.errors import InputError

Seed = int | np.random.Generator | None

# A seed's draws depend on this.
_BLOCK = 2**18


@dataclass(frozen=True, eq=False)
class Winner:
    """As stated in its spec entry, before any rounding. Arguments are numbers or arrays of them."""

    name: str
    model: Model = field(repr=False)
    labels: tuple[str, ...] | None = field(default=None, repr=False)

    @property
    def entry(self) -> dict[str, Any]:
        """A spec entry, at full precision."""
        return {"name": self.name, **self.model.entry(0, self.labels)}

    @cached_property
    def _distribution(self) -> Distribution:
        with np.errstate(all="ignore"):
            return self.model.distribution()

    @cached_property
    def _moments(self) -> tuple[float | None, float | None]:
        with np.errstate(all="ignore"):
            return (None, None) if self.labels else mean_and_sd(self._distribution)

    @property
    def mean(self) -> float | None:
        """None for labels, and where a heavy tail leaves none."""
        return self._moments[0]

    @property
    def sd(self) -> float | None:
        return self._moments[1]

    @property
    def scipy(self) -> str | None:
        """A Python expression for the same distribution, given `import scipy.stats`."""
        return None if self.labels else scipy_expression(self.model)

    @property
    def main(self) -> "Winner":
        """The main part alone, without the extras."""
        return Winner(self.name, self.model.main, self.labels)

    def cdf(self, x: ArrayLike) -> Floats:
        self._require_numbers("CDF")
        return _elementwise(self._distribution.cdf, x)

    def pdf(self, x: ArrayLike) -> Floats:
        """The density; at a value that has a probability of its own, that probability."""
        if self.labels is not None:
            codes = {label: code for code, label in enumerate(self.labels)}
            x = np.vectorize(lambda label: codes.get(str(label), -1), otypes=[float])(x)

        def density(points: Floats) -> Floats:
            mass = self._distribution.part("whole", "atoms").mass_at(points)
            smooth = np.exp(self._distribution.part("continuous").logpdf(points))
            return np.where(mass > 0, mass, smooth)

        return _elementwise(density, x)

    def ppf(self, q: ArrayLike) -> Floats:
        """The least value whose CDF reaches q; NaN outside 0 to 1."""
        self._require_numbers("quantiles")

        def quantile(levels: Floats) -> Floats:
            inner = self._distribution.ppf(np.where((levels > 0) & (levels < 1), levels, 0.5))
            inside = (levels > 0) & (levels < 1)
            return np.select(
                [inside, levels == 0, levels == 1], [inner, *self._distribution.ends()], np.nan
            )

        return _elementwise(quantile, q)

    def tail_mean(self, p: float) -> float | None:
        """The expected shortfall: the mean of the highest 1 - p of the values.

        None for labels, and where a heavy tail leaves none.
        """
        level = _numbers(p)
        if level.ndim or not 0 <= level <= 1:
            raise InputError(f"p must be one number from 0 to 1, not {p!r}.")
        if self.labels is not None or level == 0:
            return self.mean
        if level == 1:
            return float(end) if np.isfinite(end := self.ppf(1)) else None
        with np.errstate(all="ignore"):
            return tail_mean(self._distribution, float(level))

    def sample(self, n: int, seed: Seed = 0) -> NDArray[Any]:
        """Independent draws. With the seed None they differ each time."""
        count = _count(n)
        try:
            draws = np.empty(count)
        except (MemoryError, ValueError):
            raise InputError(f"{count:,} draws do not fit in memory. Ask for fewer.") from None
        for at, block in enumerate(self.sample_blocks(count, seed)):
            draws[at * _BLOCK : (at + 1) * _BLOCK] = block
        return draws if self.labels is None else np.array(self.labels, object)[draws.astype(int)]

    def sample_blocks(self, n: int, seed: Seed = 0) -> Iterator[Floats]:
        """The same draws a block at a time, with each label as its place in `labels`."""
        try:
            random = np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}.") from None
        for left in range(_count(n), 0, -_BLOCK):
            with np.errstate(all="ignore"):
                block = self._distribution.draw(min(left, _BLOCK), random)
            yield block

    def _require_numbers(self, what: str) -> None:
        if self.labels is not None:
            raise InputError(f"labels have no order, and so no {what}.")


def _count(n: float) -> int:
    if not isinstance(n, int | float | np.integer | np.floating) or not 0 <= n < np.inf or n % 1:
        raise InputError(f"n must be a whole number, 0 or more, not {n!r}.")
    return int(n)


def _numbers(x: ArrayLike) -> Floats:
    try:
        return np.asarray(x, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{x!r:.60} is not a number, or an array of numbers.") from None


def _elementwise(formula: Callable[[Floats], Floats], x: ArrayLike) -> Floats:
    points = _numbers(x)
    with np.errstate(all="ignore"):
        values = np.where(np.isnan(points.ravel()), np.nan, formula(points.ravel()))
    return values.reshape(points.shape)[()]
