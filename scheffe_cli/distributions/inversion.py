"""Quantiles of a distribution that has only a CDF."""

from collections.abc import Callable

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints

_LARGEST = 1e300


def invert(cdf: Callable[[Floats], Floats], q: Floats, least: float = -_LARGEST) -> Floats:
    """The least float whose CDF reaches q.

    Bisecting the floats by their rank needs no bracket and no tolerance, and lands on an atom
    exactly.
    """
    below, above = _rank(np.full(q.shape, least)), _rank(np.full(q.shape, _LARGEST))
    for _ in range(64):
        middle = (below >> 1) + (above >> 1) + (below & above & 1)
        reached = cdf(_float(middle)) >= q
        below, above = np.where(reached, below, middle), np.where(reached, middle, above)
    return _float(above)


def least_whole(
    cdf: Callable[[Floats], Floats],
    q: Floats,
    start: Floats,
    low: Floats | float,
    high: Floats | float,
) -> Floats:
    """The least whole number whose CDF reaches q: gallop from the start, then bisect."""

    def reached(k: Floats) -> Bools:
        return np.asarray((k >= high) | ((k >= low) & ~(cdf(np.clip(k, low, high)) < q)))

    above = np.minimum(np.clip(start, low, high), _LARGEST)
    stride = np.maximum(1.0, np.spacing(above))
    below = above - stride
    while (short := ~reached(above) & (above < _LARGEST)).any():
        below, above = np.where(short, above, below), above + short * stride
        stride = stride * (1 + short)
    while (past := reached(below) & (below > -_LARGEST)).any():
        below, above = below - past * stride, np.where(past, below, above)
        stride = stride * (1 + past)
    while ((below < (middle := np.floor(below / 2 + above / 2))) & (middle < above)).any():
        holds = reached(middle)
        below, above = np.where(holds, below, middle), np.where(holds, middle, above)
    return np.asarray(above)


def _rank(x: Floats) -> Ints:
    return np.abs(x).view(np.int64) * np.where(x < 0, -1, 1)


def _float(rank: Ints) -> Floats:
    return np.copysign(np.abs(rank).view(np.float64), rank)
