"""The likeliest distribution, of any shape, for values that are known only to lie in ranges."""

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints

# Turnbull's iteration works on ranges widened to this many limits, and stops at this change.
_MOST_LIMITS = 1000
_SETTLED, _MOST_ROUNDS = 1e-7, 2000


def nonparametric_estimate(lows: Floats, highs: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Values in order and their probabilities, from ranges [low, high). Equal ends are exact.

    It needs the limits to be independent of the values. What lies past the last limit is put at it.
    """
    exact = lows == highs
    if (exact | np.isinf(highs)).all():
        return _kaplan_meier(lows, exact, counts)
    if (exact | np.isinf(lows)).all():
        values, masses = _kaplan_meier(-highs, exact, counts)
        return -values[::-1], masses[::-1]
    return _turnbull(lows, np.where(exact, np.nextafter(highs, np.inf), highs), counts)


def _kaplan_meier(times: Floats, ended: Bools, counts: Ints) -> tuple[Floats, Floats]:
    values, place = np.unique(times, return_inverse=True)
    at_risk = np.bincount(place, counts)[::-1].cumsum()[::-1]
    surviving = np.cumprod(1 - np.bincount(place, counts * ended) / at_risk)
    surviving[-1] = 0
    return values, -np.diff(surviving, prepend=1)


def _turnbull(lows: Floats, highs: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Share each row among the pieces of its range, in proportion to their masses, until stable."""
    limits = np.unique(np.r_[lows, highs])
    limits = limits[np.unique(np.linspace(0, len(limits) - 1, _MOST_LIMITS).astype(np.int64))]
    size = len(limits)
    pairs, place = np.unique(
        (limits.searchsorted(lows, "right") - 1) * size + limits.searchsorted(highs),
        return_inverse=True,
    )
    (first, stop), shares = np.divmod(pairs, size), np.bincount(place, counts) / counts.sum()
    # Only a piece from a lower limit to an upper one can keep any mass.
    masses = (np.isin(np.arange(size - 1), first) & np.isin(np.arange(1, size), stop)).astype(float)
    for _ in range(_MOST_ROUNDS):
        below = np.r_[0, masses.cumsum()]
        pulls = shares / np.maximum(below[stop] - below[first], 1e-300)
        total = (np.bincount(first, pulls, size) - np.bincount(stop, pulls, size)).cumsum()[:-1]
        masses, before = masses * np.maximum(total, 0), masses
        if np.abs(masses - before).max() < _SETTLED:
            break
    starts, ends = limits[:-1], limits[1:]
    middles = np.minimum(starts / 2 + ends / 2, np.nextafter(ends, -np.inf))
    return np.select([np.isinf(starts), np.isinf(ends)], [ends, starts], middles), masses
