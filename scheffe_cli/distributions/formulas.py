"""Formulas that several families share."""

from math import log, pi

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats

LOG_ROOT_TWO_PI = log(2 * pi) / 2

# Above this shape scipy's incomplete gamma function stops its series early in the lower tail,
# while Wilson and Hilferty's cube root is right to 1e-8.
LARGE_SHAPE = 1e6


def bent_log(z: Floats, xi: Floats) -> Floats:
    """log(1 + xi z) / xi, which is z at xi = 0."""
    return np.where(xi == 0, z, np.log1p(np.maximum(xi * z, -1)) / xi)


def bent_exp(t: Floats, xi: Floats) -> Floats:
    """The inverse of `bent_log`."""
    return np.where(xi == 0, t, np.expm1(xi * t) / xi)


def variance_from(square: Floats, mean: Floats) -> Floats:
    """From the mean square; NaN where too few digits would be left."""
    return np.where(square - mean**2 > 1e-6 * square, square - mean**2, np.nan)


def gamma_tail(shape: Floats, x: Floats, *, upper: bool) -> Floats:
    """The standard gamma distribution's mass below x, or above it."""
    incomplete = special.gammaincc if upper else special.gammainc
    large = shape > LARGE_SHAPE
    if not large.any():
        return incomplete(shape, x)
    z = 3 * np.sqrt(shape) * (np.expm1(np.log1p((x - shape) / shape) / 3) + 1 / (9 * shape))
    return np.where(
        large, special.ndtr(-z if upper else z), incomplete(np.where(large, 1, shape), x)
    )


def beta_tail(a: Floats, b: Floats, x: Floats, *, upper: Bools | bool) -> Floats:
    """The beta distribution's mass below x, or above it.

    scipy's function for the upper tail is many times slower than that for the lower, and both slow
    down as a and b grow, until a normal corrected for skew is right to 1e-8.
    """
    a, b, x, upper = np.broadcast_arrays(a, b, x, upper)
    large = np.minimum(a, b) > 10 * LARGE_SHAPE
    lower = special.betainc(np.where(large, 1, a), np.where(large, 1, b), x)
    tail: Floats = np.where(upper, 1 - lower, lower)
    faint = (upper != 0) & (lower > 0.9999) & ~large
    # The mirror image is as good wherever 1 - x keeps the digits of x.
    mirrored = faint & (x > 1e-4)
    tail[mirrored] = special.betainc(b[mirrored], a[mirrored], 1 - x[mirrored])
    faint &= ~mirrored
    tail[faint] = special.betaincc(a[faint], b[faint], x[faint])
    if large.any():
        total = a + b
        z = np.clip((x * b - (1 - x) * a) * np.sqrt((total + 1) / (a * b)), -50, 50)
        z -= (b - a) / np.sqrt(total * a * b) * (z * z - 1) / 3
        return np.where(large, special.ndtr(np.where(upper, -z, z)), tail)
    return tail


def gamma_logpdf(shape: Floats, x: Floats) -> Floats:
    """The standard gamma log density."""
    plain: Floats = special.xlogy(shape - 1, x) - x - special.gammaln(shape)
    large = shape > LARGE_SHAPE
    if not large.any():
        return plain
    # Stirling's form, in which the huge terms have already cancelled.
    excess = (x - shape) / shape
    stirling = (shape - 1) * np.log1p(excess) - shape * excess - np.log(shape) / 2
    return np.where(large, stirling - LOG_ROOT_TWO_PI - 1 / (12 * shape), plain)


def binomial_logpmf(wins: Floats, losses: Floats, chance: Floats, against: Floats) -> Floats:
    """Two Poisson counts given their sum: a form that keeps its digits for any number of trials."""
    trials = wins + losses
    both = gamma_logpdf(wins + 1, trials * chance) + gamma_logpdf(losses + 1, trials * against)
    return both - gamma_logpdf(trials + 1, trials)


def rough_gamma_ppf(shape: Floats, q: Floats) -> Floats:
    """The larger of Wilson and Hilferty's quantile and the lower tail's power law."""
    cube = shape * (1 - 1 / (9 * shape) + special.ndtri(q) / (3 * np.sqrt(shape))) ** 3
    rough: Floats = np.maximum(cube, np.exp((np.log(q) + special.gammaln(shape + 1)) / shape))
    small = shape < 0.5
    return np.where(small, special.gammaincinv(shape, q), rough) if small.any() else rough
