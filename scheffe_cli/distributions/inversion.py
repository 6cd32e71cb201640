"""Quantiles of a distribution that has only a CDF."""

from collections.abc import Callable

import numpy as np

from scheffe_cli.arrays import Floats, Ints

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


def _rank(x: Floats) -> Ints:
    return np.abs(x).view(np.int64) * np.where(x < 0, -1, 1)


def _float(rank: Ints) -> Floats:
    return np.copysign(np.abs(rank).view(np.float64), rank)
