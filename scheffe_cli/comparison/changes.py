"""The mean and the quantiles on each side, and how far each can have moved."""

from dataclasses import dataclass
from decimal import Decimal
from math import isfinite

import numpy as np

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.bounds.quantiles import order_statistics
from scheffe_cli.bounds.two_sample_changes import box_ranks, mean_allowance
from scheffe_cli.comparison.cells import censored_range, span
from scheffe_cli.comparison.pooled import Pooled
from scheffe_cli.comparison.result import Change
from scheffe_cli.comparison.settings import statistic_name
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Sample

Sizes = tuple[int, int]
"""The effective n before and after."""


@dataclass(frozen=True)
class QuantileShift:
    pooled: Pooled
    sizes: Sizes
    level: float
    chance: float

    def change(self) -> Change:
        (before, was_in), (after, is_in) = map(self._value, (self.pooled.before, self.pooled.after))
        low, high = map(_known, self.beyond(0.0))
        return Change(statistic_name(self.level), before, after, low, high, False, was_in, is_in)

    @np.errstate(all="ignore")
    def beyond(self, share: float) -> tuple[float, float]:
        """An interval for after - before - share × |before|. Those for all shares hold together."""
        lows, highs = self._boxes(self.pooled.before, self.sizes[0])
        after_lows, after_highs = self._boxes(self.pooled.after, self.sizes[1])[:, ::-1]
        # The threshold bends only at 0.
        corners = np.array([lows, np.clip(0, lows, highs), highs])
        factors = 1 + share * np.sign(corners)
        thresholds = np.where(factors == 0, 0, corners * factors)
        low = min(map(_difference, after_lows, thresholds.max(0)))
        return low, max(map(_difference, after_highs, thresholds.min(0)))

    def _boxes(self, sample: Sample, n: int) -> Floats:
        low_ranks, high_ranks = box_ranks(n, self.level, self.chance)
        lows = span(sample, order_statistics(sample, low_ranks, n, -1))[0]
        return np.array([lows, span(sample, order_statistics(sample, high_ranks, n, +1))[1]])

    def _value(self, sample: Sample) -> tuple[float | None, tuple[float, float] | None]:
        """Within a bucket it is interpolated; in an open range it is unknown."""
        at = int(sample.position(floats(self.level))[0])
        value = float(sample.values[at])
        if (limits := censored_range(sample, value)) is None:
            return value, None
        below, through = sample.cumulative[at : at + 2].tolist()
        part = (self.level * sample.n - below) / (through - below)
        return _known(limits[0] + part * (limits[1] - limits[0])), limits


@dataclass(frozen=True)
class MeanShift:
    """No interval for a mean is proved without assumptions: a rare huge value may go unseen."""

    means: Floats
    sds: Floats
    doubts: Floats
    """How far each mean could move within the buckets of a histogram."""
    sizes: Sizes
    chance: float

    @classmethod
    def of(cls, pooled: Pooled, sizes: Sizes, chance: float) -> "MeanShift":
        means, sds, doubts = np.transpose([_moments(pooled.before), _moments(pooled.after)])
        return cls(means, sds, doubts, sizes, chance)

    def change(self) -> Change:
        before, after = map(_known, np.where(np.isinf(self.doubts), np.nan, self.means).tolist())
        low, high = map(_known, self.beyond(0.0))
        return Change("mean", before, after, low, high, approximate=True)

    @np.errstate(all="ignore")
    def beyond(self, share: float) -> tuple[float, float]:
        factors = floats(-1 - share * np.sign(self.means[0]), 1)
        unit = self.sds.max() or 1.0
        variances = (factors * self.sds / unit) ** 2
        reach = unit * mean_allowance(variances, floats(*self.sizes), self.chance)
        reach += float(np.abs(factors) @ self.doubts)
        middle = _difference(self.means[1], -factors[0] * self.means[0])
        return (middle - reach, middle + reach) if isfinite(reach) else (-np.inf, np.inf)


Shift = QuantileShift | MeanShift


@np.errstate(all="ignore")
def _moments(sample: Sample) -> tuple[float, float, float]:
    """The mean, the sd, and the mean half-width of the ranges that stand in for values."""
    # In units of the largest value nothing overflows, and about the median nothing cancels.
    unit = 2.0 ** (np.frexp(np.abs(sample.values[[0, -1]]).max())[1] - 1)
    median = sample.quantile(floats(0.5))[0] / unit
    offsets = sample.values / unit - median
    weighted = offsets if len(offsets) == sample.n else offsets * sample.counts
    mean = weighted.sum() / sample.n
    sd = np.sqrt(max(weighted @ offsets / sample.n - mean**2, 0))
    doubt = 0.0
    if isinstance(cells := sample.cells, Ranges):
        doubt = float((cells.highs - cells.lows) @ sample.mass_at(cells.points)) / 2
    return (median + mean) * unit, sd * unit, doubt


def _difference(first: float, second: float) -> float:
    """Without the noise in the last bits, which would make 1.1 - 1 more than a limit of 0.1."""
    gap, size = float(first - second), float(max(abs(first), abs(second)))
    return round(gap, 14 - Decimal(size).adjusted()) + 0.0 if size < 1e14 else gap


def _known(value: float) -> float | None:
    return float(value) if isfinite(value) else None
