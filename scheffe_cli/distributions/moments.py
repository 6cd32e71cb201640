"""The mean and sd of one distribution."""

from math import inf, isfinite, sqrt

import numpy as np
from scipy import special

from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.term import Term

_MOST_ATOMS = 2**20


def mean_and_sd(distribution: Distribution) -> tuple[float | None, float | None]:
    """None for one that is infinite or undefined."""
    parts = [(float(t.total[0]), *_moments(t)) for t in distribution.terms if t.total[0] > 0]
    mean = sum(weight * centre for weight, centre, _ in parts)
    variance = sum(weight * (spread + (centre - mean) ** 2) for weight, centre, spread in parts)
    return mean if isfinite(mean) else None, sqrt(max(variance, 0)) if isfinite(variance) else None


def _moments(term: Term) -> tuple[float, float]:
    mean, variance = (float(np.ravel(moment)[0]) for moment in term.family.moments())
    if term.window is None:
        return mean + (0.0 if term.shift is None else float(term.shift[0])), variance
    low, high = (float(end[0]) for end in term.ends)
    if term.kind == "atoms":
        values = np.unique(term.corners()[-1])
    elif term.kind == "whole":
        first, last = term.ppf(np.array([1e-13, 1 - 1e-13]))
        values = first + np.arange(min(last - first, _MOST_ATOMS) + 1)
    if term.kind == "continuous" or len(values) > _MOST_ATOMS:
        # The mean of the quantiles, on levels that crowd toward both ends.
        edges = special.expit(np.linspace(-30, 30, 40001))
        values, weights = term.ppf((edges[1:] + edges[:-1]) / 2), np.diff(edges)
    else:
        weights = np.diff(term.cdf(values), prepend=0)
    centre = float(np.average(values, weights=weights))
    spread = float(np.average((values - centre) ** 2, weights=weights))
    bounded = isfinite(high - low) or (
        isfinite(high) and isfinite(np.min(term.family.support()[0]))
    )
    return centre if bounded or isfinite(mean) else inf, spread if bounded or isfinite(
        variance
    ) else inf
