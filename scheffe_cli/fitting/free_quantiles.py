"""Plausible values of a quantile, with no family chosen: from the ranks, or past them by a tail."""

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.formulas import bent_exp, bent_log

# The ranks serve while so many draws are expected beyond the quantile.
_REACHED = 8
# Otherwise a tail is fitted to at most this many of the outermost draws, and at most half of all.
_TAIL_DRAWS = 60
# The prior on a tail's index: most data lie between a normal's light tail and a power law's.
_INDEX_MEAN, _INDEX_SD = 0.05, 0.2
_INDICES = _INDEX_MEAN + _INDEX_SD * np.linspace(-4, 5, 46)[:, None]
_SCALES = np.geomspace(0.1, 10, 60)


def free_quantiles(
    sample: Sample, level: float, n: int, count: int, random: np.random.Generator
) -> Floats | None:
    """`count` draws, where the sample is worth n; None past the ranks of censored data."""
    if n * min(level, 1 - level) >= _REACHED or n < 4:
        shares = random.beta(n * level + 0.5, n * (1 - level) + 0.5, count)
        values = sample.quantile(shares)
        # The draws that share a cell lie evenly across it.
        lower, upper = sample.cells.edges(values)
        across = (shares - sample.below(values)) / sample.mass_at(values)
        return np.asarray(lower + across * (upper - lower))
    if sample.censoring is not None:
        return None
    size = min(n // 2, _TAIL_DRAWS)
    outward = (np.arange(size + 1) + 0.5) / n
    if level > 0.5:
        return _beyond(sample.quantile(1 - outward), 1 - level, n, count, random)
    lowest = sample.quantile(outward)
    if lowest[0] > 0:
        return np.exp(-_beyond(-np.log(lowest), level, n, count, random))
    return -_beyond(-lowest, level, n, count, random)


@np.errstate(divide="ignore", invalid="ignore")
def _beyond(top: Floats, share: float, n: int, count: int, random: np.random.Generator) -> Floats:
    """The posterior of the value with this share above it, under a generalised Pareto tail.

    `top` holds the largest draws in falling order, and the last is the threshold.
    """
    excesses, size = top[:-1] - top[-1], len(top) - 1
    if not (unit := excesses.mean()) > 0:
        return np.full(count, top[-1])
    hazards = bent_log(excesses[:, None, None] / (unit * _SCALES), _INDICES).sum(axis=0)
    logs = -(1 + _INDICES) * hazards - size * np.log(_SCALES)
    logs -= ((_INDICES - _INDEX_MEAN) / _INDEX_SD) ** 2 / 2
    picks = random.choice(logs.size, count, p=special.softmax(logs).ravel())
    index, scale = np.unravel_index(picks, logs.shape)
    hazard = np.log(random.beta(size + 1, n - size, count) / share)
    return np.asarray(top[-1] + unit * _SCALES[scale] * bent_exp(hazard, _INDICES[index, 0]))
