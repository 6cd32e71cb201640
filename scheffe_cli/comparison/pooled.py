"""Two samples of numbers as one ordered list, at a cost that does not grow with their size."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.sample import Sample

# An exact value on the edge of a bucket widens it by less than this share of the edge.
_NOISE = 1e-12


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
    one_cell: Bools
    """For each stretch between cuts, whether it is one cell, so that no range ends inside it."""
    unlike: Bools
    """For each stretch, whether the samples' cells in it overlap and cannot be compared."""

    @property
    def doubt(self) -> float:
        """How large a change could hide in rows that cannot be placed. More rows leave it so."""
        sides = self.before, self.after
        at_cuts = sum((most - least).max() / most[-1] for least, most in sides)
        within = max(np.diff(most)[self.unlike].max(initial=0) / most[-1] for _, most in sides)
        return float(at_cuts + within)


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
        lower, upper, cells, whole = _merged(*self.edges(values))
        # One bucket that holds everything is no ground for a comparison either.
        whole &= len(whole) > 1 or (self.before.cells.exact and self.after.cells.exact)
        # No row lies beyond the outermost cells, so they may as well be open.
        lower[0], upper[-1] = -np.inf, np.inf
        cuts = np.union1d(lower, upper)
        starts, ends = cuts.searchsorted(np.array([lower, upper]))
        one_cell, unlike = np.zeros((2, len(cuts) - 1), dtype=bool)
        one_cell[starts], unlike[starts] = whole, ~whole
        counts = _counts(self.before, cuts), _counts(self.after, cuts)
        return Grid(cuts, starts[cells[places]], ends[cells[places]], *counts, one_cell, unlike)


def _merged(lower: Floats, upper: Floats) -> tuple[Floats, Floats, Ints, Bools]:
    """Cells that overlap made one, so that histograms are cut at their common edges.

    Also the new place of each cell, and for each new one whether it is just one of the old.
    """
    least, most = np.minimum.accumulate(lower[::-1])[::-1], np.maximum.accumulate(upper)
    is_first = np.r_[True, least[1:] >= most[:-1]]
    least, most, cells = least[is_first], most[np.r_[is_first[1:], True]], is_first.cumsum() - 1
    fills = np.isclose((lower, upper), (least[cells], most[cells]), _NOISE, 0).all(axis=0)
    return least, most, cells, np.logical_or.reduceat(fills, np.flatnonzero(is_first))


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
