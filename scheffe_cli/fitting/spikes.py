"""Values that are repeated far beyond their neighbours. A fit may give each a point mass."""

from math import sqrt

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.sample import Sample

_MOST_SPIKES = 40
# A lighter point mass than this many times 1/sqrt(n) is lost in sampling error.
_LEAST_MASS = 0.35
_LEAST_DRAWS = 4
# How far a spike stands above its taller neighbour: as a ratio, and in standard errors.
_RATIO, _ERRORS = 1.5, 2.0
_WINDOW, _BY_CHANCE = np.arange(-10, 11), 3.0


def least_spike(n: float) -> float:
    return max(_LEAST_DRAWS, _LEAST_MASS * sqrt(n))


def find_spikes(sample: Sample) -> Ints:
    """Their indices. Where the other draws too crowd on a few values, the data are discrete."""
    counts = sample.counts
    tall = np.flatnonzero(counts >= least_spike(sample.n))
    if (
        sample.censoring is not None
        or sample.labels is not None
        or len(counts) < 3
        or not len(tall)
    ):
        return tall[:0]

    def beside(step: int) -> Floats:
        at = tall + step
        return np.where((at >= 0) & (at < len(counts)), counts.take(at, mode="clip"), 0.0)

    usual = np.maximum(beside(-1), beside(1))
    # At an end, a density that climbs steeply would go on climbing.
    at_end = (tall == 0) | (tall == len(counts) - 1)
    usual *= np.where(at_end, usual / np.maximum(beside(-2), beside(2)), 1).clip(1, 2)
    # Where values lie apart and yet repeat, as in copied rows, some repeat often by chance.
    window = (tall[:, None] + _WINDOW).clip(0, len(counts) - 1)
    spanned = np.ptp(sample.values[window], axis=1) / sample.cells.width(sample.values[tall])
    typical = np.average(counts[window], axis=1, weights=window != tall[:, None])
    usual = np.maximum(usual, _BY_CHANCE * typical * (spanned > 1.2 * len(_WINDOW)))
    excess = counts[tall] - usual
    stands = (counts[tall] > _RATIO * usual) & (excess > _ERRORS * np.sqrt(usual))
    spikes = tall[stands][np.argsort(-excess[stands], kind="stable")[:_MOST_SPIKES]]
    if len(spikes):
        rest = np.delete(counts, spikes).astype(np.float64)
        if rest.sum() ** 2 / (rest @ rest) < 2 + len(spikes) / 2:
            return tall[:0]
    return np.sort(spikes)
