"""Ties that rounding does not explain, onto which a normal component would collapse."""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Bools, Ints
from scheffe_cli.data.heaping import heaping_step
from scheffe_cli.data.sample import Sample
from scheffe_cli.fitting.bins import Bins

_PROBES = (np.arange(200) + 0.5) / 200
_SPIKE = 6
"""How many times as often as its neighbours a value is repeated, to count as a point mass."""
_LEAST_HEAPS = 8
# The least sd, in steps. Normals half a step wide add up to a smooth curve, and so cannot follow
# heaps. Plain rounding needs less, since the bins already allow for it.
_SD_IN_CELLS, _SD_IN_HEAPS = 0.25, 0.5


@dataclass(frozen=True, eq=False)
class Ties:
    spikes: Bools
    """The bins that hold a point mass, which is left out of the fit."""
    copies: float
    """In heaped or resampled data, how many draws carry the information of one."""
    least_sd: float
    """A narrower component would describe one value, not a spread. 0 without ties or rounding."""


def find_ties(sample: Sample, bins: Bins) -> Ties:
    probes = sample.position(_PROBES)
    distinct = np.unique(probes)
    usual = np.median(_heap_sizes(sample, distinct)) if len(distinct) >= _LEAST_HEAPS else 1
    if heaping := heaping_step(sample):
        usual = np.sort(_drawn(sample, distinct))[-2:][0]
    at = sample.values.searchsorted(bins.first)
    beside, beyond = _neighbours(sample, at, 1), _neighbours(sample, at, 2)
    spikes = (bins.first == bins.last) & (bins.counts > _SPIKE * np.maximum(beside, usual))
    # A narrow component that was rounded spills into the next cells, and a point mass does not.
    spikes &= beside < 3 * beyond + 10
    # When spikes are much of the data's variety, the data are simply discrete.
    spikes &= np.count_nonzero(bins.counts) > 10 * spikes.sum()

    probes = probes[~np.isin(probes, at[spikes])]
    heaps = _heap_sizes(sample, probes)
    step = sample.lattice.step if sample.lattice else 0.0
    least_sd = max(_SD_IN_CELLS * step, _SD_IN_HEAPS * (heaping or 0))
    many = len(np.unique(probes[heaps > 2])) >= _LEAST_HEAPS
    if not len(probes) or heaps.mean() < 1.5 or (step and not many):
        return Ties(spikes, 1.0, least_sd)
    common = sample.values[np.unique(probes)]
    gap = float(np.median(np.diff(common if len(common) > 1 else bins.first[bins.counts > 0])))
    return Ties(spikes, float(heaps.mean()) if many else 1.0, max(least_sd, _SD_IN_CELLS * gap))


def _heap_sizes(sample: Sample, at: Ints) -> Ints:
    """How far these values stand above the next cells; 0 where the counts run smoothly."""
    own = _drawn(sample, at)
    if sample.lattice is None:
        return own
    cells = sample.values[at] + sample.lattice.step * np.array([[-1.5], [-0.5], [0.5], [1.5]])
    beside = np.diff(sample.cumulative[sample.values.searchsorted(cells)], axis=0)[::2].max(axis=0)
    return np.where(own > 2 * beside, own - beside, 0)


def _neighbours(sample: Sample, at: Ints, distance: int) -> Ints:
    """The larger count of the two values this many places away."""
    return np.maximum(_drawn(sample, at - distance), _drawn(sample, at + distance))


def _drawn(sample: Sample, at: Ints) -> Ints:
    above, below = (sample.cumulative.take(at + end, mode="clip") for end in (1, 0))
    return above - below
