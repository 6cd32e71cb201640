"""The draws that no falling distribution explains.

A tail that falls is no outlier here, however thin, while a few draws just before the start are. So
the shared finder decides only on lone far values. For the rest: outliers only add to a density, so
from its start on, the true one lies under the running minimum of the data's.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from scheffe_cli.arrays import Bools, Floats, runs
from scheffe_cli.data.sample import Sample
from scheffe_cli.fitting.bins import bin_sample
from scheffe_cli.fitting.outliers import find_outliers
from scheffe_cli.fitting.spikes import find_spikes
from scheffe_cli.learners.monotone.staircase import Staircase
from scheffe_cli.learners.monotone.steps import likeliest_jump

_BINS = 200
# Past these shares, draws are part of the shape: any at all; those that lie thick against the
# start; and those from which the density goes on climbing.
_MOST_OUTLIERS, _MOST_ADJOINING, _MOST_CLIMBING = 0.25, 0.125, 0.035
# A stretch this many times as dense as another is apart from it.
_APART = 3.0
# So few draws cannot show that they continue a falling tail.
_MOST_LONE = 8
# More bumps than this are heaping, which is a property of the data and not a few outliers.
_MOST_BUMPS = 8


@dataclass(frozen=True)
class Stretch:
    """The values from one index up to another, and the share of their draws that is ordinary."""

    first: int
    stop: int
    kept: float = 0.0


def outlying_stretches(
    sample: Sample, *, find_start: bool, find_end: bool
) -> tuple[list[Stretch], bool]:
    """In order; and whether the data climb to their peak, where a falling density would jump."""
    bins = bin_sample(sample, _BINS, find_spikes(sample))
    far, size = find_outliers(bins).outlying, len(sample.values)
    low = int(sample.values.searchsorted(bins.first[~far & (bins.counts > 0)][0]))
    high = int(sample.values.searchsorted(bins.last[~far & (bins.counts > 0)][-1], "right"))
    edges = bins.edges[1:-1]
    # BIC's price for a height and an edge, and a margin, since every edge is tried.
    density = Staircase.of(sample, edges[0], edges, edges[-1]).segmented(log(sample.n) + 4)

    start, climbs = _start(density) if find_start else (0, False)
    first = 0
    if start:
        jump = likeliest_jump(sample, density.edges[start - 1 : start + 2], rising=True)
        first = int(sample.values.searchsorted(jump))
    elif find_start and sample.cumulative[low] < _MOST_CLIMBING * sample.n:
        first = low * climbs
    found = _bumps(sample, Staircase(density.edges[start:], density.masses[start:]))
    if len(found) > _MOST_BUMPS or _dropped(sample, [Stretch(0, first), *found]) > (
        _MOST_OUTLIERS * sample.n
    ):
        found = []
    beyond = [stretch for stretch in found if stretch.stop > high]
    lone = sample.n - sample.cumulative[high] - _dropped(sample, beyond)
    if find_end and high < size and lone <= _MOST_LONE:
        found = [*found[: len(found) - len(beyond)], Stretch(high, size)]
    return [Stretch(0, first)] * (first > 0) + found, climbs


def _dropped(sample: Sample, stretches: list[Stretch]) -> float:
    below = sample.cumulative
    return float(sum((below[s.stop] - below[s.first]) * (1 - s.kept) for s in stretches))


def _start(density: Staircase) -> tuple[int, bool]:
    """The piece from which the running minimum holds the most draws; 0 if too many precede it."""
    heights, shares = density.heights, density.cumulative / density.cumulative[-1]
    held = [np.minimum.accumulate(heights[at:]) @ density.widths[at:] for at in range(len(heights))]
    start = int(np.argmax(held))
    # The rises into the piece before the start, into the start's own, and into the next.
    rises = np.r_[np.inf, np.inf, heights[1:] / heights[:-1], 0][start : start + 3]
    earlier, adjoins, later = (rises > 1) & (rises < _APART)
    climbs = bool(adjoins and (earlier or later))
    most = _MOST_CLIMBING if climbs else _MOST_ADJOINING if adjoins else _MOST_OUTLIERS
    return (start, climbs) if shares[start] <= most else (0, True)


def _bumps(sample: Sample, density: Staircase) -> list[Stretch]:
    """The runs of pieces above the running minimum, where they reach far above it."""
    floor = np.minimum.accumulate(density.heights)
    raised: Bools = density.heights > floor
    found = []
    for first, stop in runs(raised).tolist():
        if density.heights[first:stop].max() > _APART * floor[first]:
            ends: Floats = density.edges[[first, stop]]
            kept = floor[first] * (ends[1] - ends[0]) / density.masses[first:stop].sum()
            low, high = sample.values.searchsorted(ends).tolist()
            found.append(Stretch(low, high, float(kept)))
    return found
