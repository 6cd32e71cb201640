"""Two samples of numbers as one ordered list, at a cost that does not grow with their size."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.sample import Sample


class Counts(NamedTuple):
    """One sample's rows below each cut. A cell that straddles a cut leaves its rows in doubt."""

    least: Floats
    most: Floats

    def surely(self, starts: Ints, ends: Ints) -> Floats:
        return np.maximum(self.least[ends] - self.most[starts], 0)

    def possibly(self, starts: Ints, ends: Ints) -> Floats:
        return self.most[ends] - self.least[starts]


class Grid(NamedTuple):
    """Cuts from -∞ to ∞, at both edges of the cells that hold some pooled ranks."""

    cuts: Floats
    starts: Ints
    """For each rank, the place in `cuts` where its cell starts."""
    ends: Ints
    before: Counts
    after: Counts

    @property
    def one_cell(self) -> Bools:
        """For each stretch between cuts, whether no range can end inside it."""
        single = np.zeros(len(self.cuts) - 1, dtype=bool)
        single[self.starts] = True
        return single


@dataclass(frozen=True)
class Pooled:
    before: Sample
    after: Sample

    @property
    def n(self) -> int:
        return self.before.n + self.after.n

    def values_at(self, ranks: Ints) -> Floats:
        """The pooled order statistics, from 1, by bisection on the first sample's values."""
        first, second = self.before, self.after
        size = len(first.values)
        low, high = np.zeros_like(ranks), np.full_like(ranks, size)
        for _ in range(size.bit_length()):
            middle = np.minimum((low + high) // 2, size - 1)
            others = second.cumulative[second.values.searchsorted(first.values[middle], "right")]
            reached = first.cumulative[middle + 1] + others >= ranks
            low, high = np.where(reached, low, middle + 1), np.where(reached, middle, high)
        place = second.cumulative.searchsorted(ranks - first.cumulative[high]) - 1
        return np.minimum(_or_infinite(first.values, high), _or_infinite(second.values, place))

    @np.errstate(all="ignore")
    def edges(self, x: Floats) -> tuple[Floats, Floats]:
        """The edges of the wider of the two samples' cells."""
        first, second = self.before.cells.edges(x), self.after.cells.edges(x)
        holds_second = (first[0] <= second[0]) & (first[1] >= second[1])
        wider = holds_second | (first[1] - first[0] > second[1] - second[0])
        return np.where(wider, first[0], second[0]), np.where(wider, first[1], second[1])

    def grid(self, ranks: Ints) -> Grid:
        """The ranks include the first and the last."""
        values, places = np.unique(self.values_at(ranks), return_inverse=True)
        lower, upper = self.edges(values)
        # Buckets that overlap become one cell, so that histograms are cut at their common edges.
        lower, upper = np.minimum.accumulate(lower[::-1])[::-1], np.maximum.accumulate(upper)
        is_first = np.r_[True, lower[1:] >= upper[:-1]]
        lower, upper = lower[is_first], upper[np.r_[is_first[1:], True]]
        # No row lies beyond the outermost cells, so they may as well be open.
        lower[0], upper[-1] = -np.inf, np.inf
        cuts, places = np.union1d(lower, upper), (is_first.cumsum() - 1)[places]
        starts, ends = (cuts.searchsorted(edge)[places] for edge in (lower, upper))
        return Grid(cuts, starts, ends, _counts(self.before, cuts), _counts(self.after, cuts))


def _or_infinite(values: Floats, places: Ints) -> Floats:
    return np.where(places < len(values), values.take(places, mode="clip"), np.inf)


@np.errstate(all="ignore")
def _counts(sample: Sample, cuts: Floats) -> Counts:
    inner, n = cuts[1:-1], float(sample.n)
    lower, upper = sample.cells.edges(inner)
    least = sample.cumulative[sample.values.searchsorted(lower)]
    most = np.where(lower < inner, sample.cumulative[sample.values.searchsorted(upper)], least)
    thinning = np.ceil(sample.rank_error * n)
    return Counts(
        np.r_[0, np.maximum(least - thinning, 0), n], np.r_[0, np.minimum(most + thinning, n), n]
    )
