"""The sample in a few hundred bins, which is all that a fit ever looks at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints, floats
from scheffe_cli.data.heaping import heaping_step
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.sketch import Sketch

# Interquartile ranges from the median. With many outliers, the bulk's own tails are not among the
# outermost ranks, and would otherwise share a few wide bins.
_FLANKS = np.outer([-1, 1], [1.25, 1.5, 1.75, 2, 2.3, 2.6, 3, 3.5, 4.2]).ravel()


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
    rounded: bool
    heaped: bool = False

    @cached_property
    def n(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def widths(self) -> Floats:
        return np.diff(self.edges)

    @cached_property
    def focus(self) -> Floats:
        """Each bin's width as a share of its territory, which reaches halfway across the gaps."""
        gaps = np.where(self.counts == 0, self.widths, 0)
        gaps[[0, -1]] = gaps[[2, -3]] if len(gaps) > 3 else 0
        territory = self.widths[1:-1] + (gaps[:-2] + gaps[2:]) / 2
        return np.asarray(np.r_[1, self.widths[1:-1] / territory, 1])

    def sketch(self, kept: Bools) -> Sketch:
        counts = (self.counts * kept)[used := (self.counts > 0) & kept]
        ranks = np.cumsum(counts)
        knots = np.c_[ranks - counts, ranks].ravel()
        values = np.c_[self.first[used], self.last[used]].ravel()
        return Sketch(np.interp(np.linspace(0, ranks[-1], 201), knots, values))


def bin_sample(sample: Sample, size: int = 100) -> Bins:
    """About `size` bins of equal count, finer in the tails, and split at ties and wide gaps."""
    values = sample.values
    low, median, high = sample.quantile(floats(0.25, 0.5, 0.75))
    spread = high - low or np.ptp(values) / len(values) or abs(median) or 1.0
    after = _boundaries(sample, size, median + spread * _FLANKS)
    local = spread + np.abs(values[after] - median)
    noise = 1e-7 * np.minimum(np.abs(values[after]), local)
    after = after[values[after + 1] - values[after] > noise]

    # Each run of values reaches out by about its own spacing, or meets its neighbour halfway.
    tops, bottoms = np.r_[after, len(values) - 1], np.r_[0, after + 1]
    half_gaps = np.r_[np.inf, (values[after + 1] - values[after]) / 2, np.inf]
    reaches = []
    for place, inward, half_gap in ((bottoms, 4, half_gaps[:-1]), (tops, -4, half_gaps[1:])):
        behind = np.clip(place + inward, 0, len(values) - 1)
        local = spread + np.abs(values[place] - median)
        spacing = np.abs(values[behind] - values[place]) / np.abs(behind - place)
        spacing = np.fmax(spacing, 1e-6 * np.minimum(np.abs(values[place]), local))
        spacing = np.where(behind == place, np.inf, spacing)
        reach = np.where(half_gap < 3 * spacing, half_gap, np.minimum(half_gap, spacing))
        reaches.append(np.minimum(reach, 0.02 * local))
    starts, ends = values[bottoms] - reaches[0], values[tops] + reaches[1]
    ends = np.maximum(ends, np.nextafter(values[tops], np.inf))
    meet = (reaches[1][:-1] == half_gaps[1:-1]) & (reaches[0][1:] == half_gaps[1:-1])
    if (lattice := sample.lattice) is not None:
        starts = lattice.lower_edge(
            np.minimum(lattice.cell(starts + lattice.step), lattice.cell(values[bottoms]))
        )
        ends = lattice.lower_edge(np.maximum(lattice.cell(ends), lattice.cell(values[tops]) + 1))
        meet &= half_gaps[1:-1] > 2 * lattice.step
    edges = np.unique(np.r_[-np.inf, starts[np.r_[True, ~meet]], ends, np.inf])
    place = values.searchsorted(edges)
    return Bins(
        edges,
        np.diff(sample.cumulative[place]).astype(np.float64),
        values[np.minimum(place[:-1], len(values) - 1)],
        values[place[1:] - 1],
        rounded=lattice is not None,
        heaped=heaping_step(sample) is not None,
    )


def _boundaries(sample: Sample, size: int, flanks: Floats) -> Ints:
    """The indices of the values after which a bin ends."""
    last = len(sample.values) - 1
    if last <= 1.5 * size:
        return np.arange(last)
    tail = np.round(1.5 ** np.arange(np.log(max(sample.n / size, 2)) / np.log(1.5) + 1)) / sample.n
    hit = sample.position(np.r_[tail, np.arange(1, size) / size, 1 - tail])
    drawn = sample.cumulative[hit + 1] - sample.cumulative[hit]
    tied = hit[drawn > max(1, sample.n / size / 4)]
    after = np.unique(
        np.clip(np.r_[hit, tied - 1, sample.values.searchsorted(flanks) - 1], 0, last - 1)
    )
    return np.union1d(after, _wide_gaps(sample.values, np.r_[0, after + 1], np.r_[after, last]))


def _wide_gaps(values: Floats, bottoms: Ints, tops: Ints) -> Ints:
    """The gap that dominates a run, if one does: keep to the wider half until it is reached."""
    low, high = bottoms, tops
    while (high - low > 1).any():
        middle = (low + high + 1) // 2
        left = values[middle] - values[low] >= values[high] - values[middle]
        low, high = np.where(left, low, middle), np.where(left, middle, high)
    share = np.maximum(0.1, 8 / np.maximum(tops - bottoms, 16))
    return np.asarray(low[values[high] - values[low] > share * (values[tops] - values[bottoms])])
