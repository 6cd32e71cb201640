"""How far the shares of n draws can be from the truth's, but for a given chance."""

from math import log, sqrt

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats


def fixed_sets_allowance(n: int, sets: int, chance: float) -> float:
    """For one sign of μ - p on each of some sets fixed beforehand (Hoeffding 1963)."""
    return sqrt((log(sets) - log(chance)) / (2 * n))


def half_line_allowance(n: int, chance: float) -> float:
    """For |μ - p| on every half-line (Massart 1990)."""
    return sqrt((log(2) - log(chance)) / (2 * n))


def unions_allowance(n: int, pieces: Floats, chance: float) -> Floats:
    """For |μ - p| on every union of K intervals, and every K >= 2 at once (McDiarmid 1989).

    The first term bounds the mean of the largest gap. Each K has 1 / K(K - 1) of the chance.
    """
    log_odds = np.log(pieces * (pieces - 1)) - log(chance)
    return np.sqrt((2 * pieces + 0.25) / n) + np.sqrt(log_odds / (2 * n))


def least_probability(count: Floats, n: int, chance: Floats | float) -> Floats:
    """The p at which Binomial(n, p) reaches the count with this chance: an exact confidence limit.

    It is also the lower limit of the count-th least of n uniform draws.
    """
    return np.fmax(special.betaincinv(count, n + 1 - count, chance), 0.0, dtype=np.float64)


def most_probability(count: Floats, n: int, chance: Floats | float) -> Floats:
    """The p at which Binomial(n, p) stays at or below the count with this chance."""
    return np.fmin(special.betainccinv(count + 1, n - count, chance), 1.0, dtype=np.float64)
