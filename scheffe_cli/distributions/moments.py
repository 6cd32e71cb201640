"""The mean, the sd and the expected shortfall of one distribution.

Where a family has no formula that applies, each is an integral of the mass beyond a point.
"""

from math import hypot, inf, isfinite, log2, sqrt

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.term import Term

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_LEVELS = special.ndtr(np.linspace(-7, 7, 29))[:, None]
_HALVINGS = 0.5 ** np.arange(36)
_DOUBLINGS = 2.0 ** np.arange(21)
# A tail is followed through so many runs of doublings, and from there on taken for a power law.
_RUNS = 20
# Farther from the start, the steps of a count are too slight to need a knot each.
_WHOLE_STEPS = 2**13
# A variance below this has lost digits to underflow.
_LEAST_VARIANCE = 1e-290


def mean_and_sd(distribution: Distribution) -> tuple[float | None, float | None]:
    """None for one that is infinite or undefined."""
    parts = [(float(t.total[0]), *_mean_and_sd(t)) for t in distribution.terms if t.total[0] > 0]
    first = parts[0][1]
    mean = first + sum(weight * (centre - first) for weight, centre, _ in parts)
    sd = hypot(*(sqrt(weight) * hypot(own, centre - mean) for weight, centre, own in parts))
    return _if_finite(mean), _if_finite(sd)


def tail_mean(distribution: Distribution, level: float) -> float | None:
    """The mean of the quantiles above this level, so that an atom there counts in part."""
    start = float(distribution.ppf(floats(level))[0])
    excess = (_beyond(term, start, 1)[0] for term in distribution.terms if term.total[0] > 0)
    return _if_finite(start + sum(excess) / (1 - level))


def _if_finite(value: float) -> float | None:
    return value if isfinite(value) else None


def _mean_and_sd(term: Term) -> tuple[float, float]:
    mean, variance = (float(np.ravel(moment)[0]) for moment in term.family.moments())
    mean += 0.0 if term.shift is None else float(term.shift[0])
    has_mean = term.window is None and isfinite(mean)
    if has_mean and _LEAST_VARIANCE < variance < inf:
        return mean, sqrt(variance)
    total = float(term.total[0])
    if not has_mean:
        median = float(term.ppf(floats(0.5))[0])
        mean = median + (_beyond(term, median, 1)[0] - _beyond(term, median, -1)[0]) / total
    if not isfinite(mean):
        return inf, inf
    return mean, hypot(_beyond(term, mean, 1)[1], _beyond(term, mean, -1)[1]) / sqrt(total)


def _beyond(term: Term, start: float, side: int) -> tuple[float, float]:
    """The integral of the distance past `start` on one side, and the root of that of its square."""
    missing = floats(0, 0)
    if not (term.family.exact_tails or isfinite(term.ends[side > 0][0])):
        missing = np.where(np.isinf(np.hstack(term.family.moments())), inf, 0)
    if not isfinite(start + missing[0]):
        return inf, inf
    knots = _knots(term, start, side)
    if len(knots) < 2:
        return 0.0, 0.0
    unit = knots[-1]

    def mass_past(distances: Floats) -> Floats:
        cuts = start + side * unit * distances.reshape(1, -1)
        edges = np.concatenate([cuts, np.full(cuts.shape, side * inf)])[::side]
        return np.nan_to_num(term.between(edges)).reshape(distances.shape)

    def integrals(edges: Floats) -> Floats:
        half = np.diff(edges) / 2
        nodes = edges[:-1] + half * (1 + _NODES[:, None])
        weighted = mass_past(nodes) * half * _WEIGHTS[:, None]
        return floats(weighted.sum(), 2 * (weighted * nodes).sum())

    sums, reach = missing + integrals(knots / unit), 1.0
    for run in range(_RUNS + 1):
        nearer, last = mass_past(floats(reach / 2, reach))
        if (last * floats(reach, reach**2) <= 1e-13 * sums).all():
            break
        if run == _RUNS or unit * reach > 1e290:
            spare = log2(nearer / last) - floats(1, 2)
            sums += np.where(spare > 1e-9, last * floats(reach, 2 * reach**2) / spare, inf)
            break
        sums, reach = sums + integrals(reach * _DOUBLINGS), reach * _DOUBLINGS[-1]
    return float(unit * sums[0]), float(unit * np.sqrt(sums[1]))


def _knots(term: Term, start: float, side: int) -> Floats:
    """Distances from the start, between which the mass beyond is smooth."""
    quantiles = np.clip(term.ppf(_LEVELS, rough=True), *term.ends).ravel()
    quantiles = quantiles[np.isfinite(quantiles)]
    outer = np.clip(start + side * np.ptp(quantiles), *term.ends)
    points = np.concatenate([quantiles, outer, *(corner.ravel() for corner in term.corners())])
    if term.kind == "whole":
        shift = 0.0 if term.shift is None else term.shift
        nearest = shift + np.rint(np.clip(start, quantiles.min(), quantiles.max()) - shift)
        steps = np.arange(-2, min(2 * np.ptp(quantiles) + 30, _WHOLE_STEPS))
        points = np.r_[points, nearest + side * steps]
    distances = side * (points - start)
    distances = np.unique(np.r_[0, distances[np.isfinite(distances) & (distances > 0)]])
    if term.kind == "atoms" or len(distances) < 2:
        return distances
    # Close in on the start, and on the far end, where a density may be infinite.
    far = distances[-1]
    ladder = np.exp2(np.arange(np.log2(distances[min(2, len(distances) - 1)]) - 20, np.log2(far)))
    ends_here = isfinite(term.ends[side > 0][0])
    return np.unique(np.r_[distances, ladder, far * (1 - _HALVINGS * ends_here)])
