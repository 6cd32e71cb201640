"""The sample in a few hundred intervals, which is all that a fit ever looks at."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints, floats
from scheffe_cli.data.cells import Cells
from scheffe_cli.data.sample import Censoring, Sample
from scheffe_cli.distributions.sketch import Sketch

# Interquartile ranges from the median. With many outliers, the bulk's own tails are not among the
# outermost ranks, and would otherwise share a few wide bins.
_FLANKS = np.outer([-1, 1], [1.25, 1.5, 1.75, 2, 2.3, 2.6, 3, 3.5, 4.2]).ravel()
# A bin reaches past its values by at most this share of their distance from the bulk's far side.
_REACH = 0.02
# A narrower gap, as a share of that distance, leaves too few digits in a difference of CDFs.
_NARROWEST = 1e-7


@dataclass(frozen=True, eq=False)
class Ranges:
    """Censored rows. Each range is the bins from its start up to its stop, and they may overlap."""

    starts: Ints
    stops: Ints
    rows: Floats
    """How many rows are known to lie in each bin, and then in each range."""


@dataclass(frozen=True, eq=False)
class Bins:
    """Bins [edge, next edge) that cover the line, some of them empty.

    A bin hugs its values, and wide gaps are empty bins of their own. So with few values the
    binned likelihood is the ordinary one, and the ends of the data are known exactly.
    """

    edges: Floats
    counts: Floats
    first: Floats
    last: Floats
    """The least and the greatest value in each bin; meaningless in an empty one."""
    spikes: Bools
    """The bins that are one cell, whose value is repeated far beyond its neighbours."""
    cells: Cells
    ranges: Ranges | None = None

    @cached_property
    def n(self) -> float:
        return float(self.counts.sum())

    @property
    def rows(self) -> Floats:
        """The count in each interval of the likelihood: the bins, and then any ranges."""
        return self.counts if self.ranges is None else self.ranges.rows

    def on_rows(self, masses: Floats) -> Floats:
        """From bins to those intervals along the last axis, summing from the nearer tail."""
        if self.ranges is None:
            return masses
        starts, stops, zero = self.ranges.starts, self.ranges.stops, np.zeros_like(masses[..., :1])
        below = np.concatenate([zero, masses.cumsum(axis=-1)], axis=-1)
        above = np.concatenate([masses[..., ::-1].cumsum(axis=-1)[..., ::-1], zero], axis=-1)
        early = np.r_[0, self.counts.cumsum()][starts] < self.n / 2
        summed = np.where(
            early, below[..., stops] - below[..., starts], above[..., starts] - above[..., stops]
        )
        return np.concatenate([masses, summed], axis=-1)

    @cached_property
    def own_fit(self) -> Floats:
        """What the data expect of each bin, when its count is spread halfway across the gaps."""
        widths = np.diff(self.edges)
        gaps = np.where(self.counts == 0, widths, 0)
        gaps[[0, -1]] = gaps[[2, -3]] if len(gaps) > 3 else 0
        covered = np.r_[1, widths[1:-1] / (widths[1:-1] + (gaps[:-2] + gaps[2:]) / 2), 1]
        return np.asarray(self.counts * np.where(self.spikes | ~(covered > 0), 1, covered))

    def sketch(self, counts: Floats, points: int = 200, *, spread: bool = False) -> Sketch:
        """Of these counts in the bins. With `spread` they fill their bins, which parts any ties;
        without, the least and the greatest value are kept."""
        used = counts > 0
        ends = np.c_[self.first, self.last]
        levels = np.linspace(0, 1, points + 1)
        if spread:
            edges = np.c_[self.edges[:-1], self.edges[1:]]
            ends, levels = np.where(np.isinf(edges), ends, edges), levels[1:] - 0.5 / points
        ranks = counts[used].cumsum()
        knots = np.c_[ranks - counts[used], ranks].ravel()
        return Sketch(np.interp(levels * ranks[-1], knots, ends[used].ravel()))


def bin_sample(sample: Sample, size: int, spikes: Ints) -> Bins:
    """About `size` bins of equal count, finer in the tails, and split at wide gaps.

    `spikes` are the indices of the values whose cells must be bins.
    """
    values, cells = sample.values, sample.cells
    low, median, high = sample.quantile(floats(0.25, 0.5, 0.75))
    spread = high - low or np.ptp(values) / len(values) or abs(median) or 1.0

    def local(at: Ints) -> Floats:
        return np.asarray(spread + np.abs(values[at] - median))

    after = _boundaries(sample, size, median + spread * _FLANKS)
    narrowest = _NARROWEST * np.minimum(np.abs(values[after]), local(after))
    after = np.union1d(after[values[after + 1] - values[after] > narrowest], [spikes - 1, spikes])
    after = after[(after >= 0) & (after < len(values) - 1)]

    # Each run of values reaches out by about its own spacing, or meets its neighbour halfway.
    tops, bottoms = np.r_[after, len(values) - 1], np.r_[0, after + 1]
    half_gaps = np.r_[np.inf, values[after + 1] / 2 - values[after] / 2, np.inf]
    reaches = []
    for place, inward, half_gap in ((bottoms, 4, half_gaps[:-1]), (tops, -4, half_gaps[1:])):
        behind = np.clip(place + inward, 0, len(values) - 1)
        spacing = np.abs(values[behind] - values[place]) / np.abs(behind - place)
        least = 10 * _NARROWEST * np.minimum(np.abs(values[place]), local(place))
        spacing = np.where(behind == place, np.inf, np.fmax(spacing, least))
        reach = np.where(half_gap < 3 * spacing, half_gap, np.minimum(half_gap, spacing))
        reaches.append(np.minimum(reach, _REACH * local(place)) * ~np.isin(place, spikes))
    starts = np.minimum(
        cells.edges(values[bottoms] - reaches[0])[1], cells.edges(values[bottoms])[0]
    )
    ends = np.maximum(cells.edges(values[tops] + reaches[1])[0], cells.edges(values[tops])[1])
    meet = (reaches[1][:-1] == half_gaps[1:-1]) & (reaches[0][1:] == half_gaps[1:-1])
    meet &= half_gaps[1:-1] > 2 * cells.width(values[after])
    edges = np.unique(np.r_[-np.inf, starts[np.r_[True, ~meet]], ends, np.inf])
    if sample.censoring is None or sample.censoring.common:
        return _counted(sample, edges, spikes)
    finer = np.union1d(edges, _limits(sample.censoring, size))
    return replace(_counted(sample, finer, spikes), ranges=_ranges(sample.censoring, edges, finer))


def open_lows(censoring: Censoring) -> Floats:
    """The ranges' lower ends. A row censored at c is past c, which matters only to counts."""
    lows = censoring.lows
    return np.where(np.isinf(censoring.highs), np.nextafter(lows, np.inf), lows)


def _counted(sample: Sample, edges: Floats, spikes: Ints) -> Bins:
    values, place = sample.values, sample.values.searchsorted(edges)
    counts = np.diff(sample.cumulative[place]).astype(np.float64)
    first, last = values[np.minimum(place[:-1], len(values) - 1)], values[place[1:] - 1]
    return Bins(
        edges, counts, first, last, np.isin(place[:-1], spikes) & (counts > 0), sample.cells
    )


def _boundaries(sample: Sample, size: int, flanks: Floats) -> Ints:
    """The indices of the values after which a bin ends."""
    last = len(sample.values) - 1
    if last <= 1.5 * size:
        return np.arange(last)
    hit = sample.position(_levels(sample.n, size))
    after = np.unique(np.r_[hit, sample.values.searchsorted(flanks) - 1].clip(0, last - 1))
    return np.union1d(after, _wide_gaps(sample.values, np.r_[0, after + 1], np.r_[after, last]))


def _levels(n: int, size: int) -> Floats:
    tail = np.round(1.5 ** np.arange(np.log(max(n / size, 2)) / np.log(1.5) + 1)) / n
    return np.asarray(np.r_[tail, np.arange(1, size) / size, 1 - tail])


def _wide_gaps(values: Floats, bottoms: Ints, tops: Ints) -> Ints:
    """The gap that dominates a run, if one does: keep to the wider half until it is reached."""
    low, high = bottoms, tops
    while (high - low > 1).any():
        middle = (low + high + 1) // 2
        left = values[middle] - values[low] >= values[high] - values[middle]
        low, high = np.where(left, low, middle), np.where(left, middle, high)
    share = np.maximum(0.1, 8 / np.maximum(tops - bottoms, 16))
    return np.asarray(low[values[high] - values[low] > share * (values[tops] - values[bottoms])])


def _limits(censoring: Censoring, size: int) -> Floats:
    """The ranges' finite ends: all of them, or where they are many, a spread of them."""
    limits = np.unique(np.r_[open_lows(censoring), censoring.highs])
    limits = limits[np.isfinite(limits)]
    if len(limits) <= size:
        return np.asarray(limits)
    levels = np.r_[0, _levels(len(limits), size // 2), 1]
    return np.asarray(limits[(levels * (len(limits) - 1)).astype(np.int64)])


def _ranges(censoring: Censoring, exact_edges: Floats, edges: Floats) -> Ranges:
    """Each end moves to the nearest edge, so that the moves cancel to first order. An exact row
    stands for its bin among `exact_edges`, which a limit may have split."""
    lows, highs = open_lows(censoring), censoring.highs
    halfway = np.r_[-np.finfo(np.float64).max, edges[1:-2] / 2 + edges[2:-1] / 2, np.inf]
    starts, stops = (halfway.searchsorted(x, "right") for x in (lows, highs))
    within = edges.searchsorted(lows / 2 + highs / 2, "right") - 1
    starts, stops = np.where(starts < stops, (starts, stops), (within, within + 1))
    codes, counts = starts * len(edges) + stops, censoring.counts
    if (exact := censoring.exact) is not None:
        places = edges.searchsorted(exact_edges)
        codes = np.r_[codes, places[:-1] * len(edges) + places[1:]]
        counts = np.r_[counts, np.diff(exact.cumulative[exact.values.searchsorted(exact_edges)])]
    rows = np.bincount(codes, counts, len(edges) ** 2).reshape(len(edges), -1)
    starts, stops = np.nonzero(np.triu(rows, 2))
    return Ranges(starts, stops, np.r_[rows.diagonal(1), rows[starts, stops]])
