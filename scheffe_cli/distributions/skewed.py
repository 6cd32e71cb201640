"""Families that bend a normal or a lognormal by a third parameter."""

from math import inf, log, pi, sqrt

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.distributions.domains import LOCATION, POSITIVE, REAL
from scheffe_cli.distributions.family import Family, Guess, Number, ScipyCall
from scheffe_cli.distributions.formulas import (
    LARGE_SHAPE,
    LOG_ROOT_TWO_PI,
    bent_exp,
    bent_log,
    gamma_logpdf,
    rough_gamma_ppf,
)
from scheffe_cli.distributions.sketch import Sketch

_NODES, _WEIGHTS = np.polynomial.laguerre.laggauss(16)
# Past this value of shape * z, Owen's formula cancels, and 16 Laguerre nodes give 10 digits.
_SHORT_TAIL = -3.0
_NEWTON_STEPS = 8


class SkewNormal(Family):
    """Azzalini's: the density of z is 2 phi(z) Phi(shape z)."""

    name = "skew-normal"
    parameters = {"shape": REAL, "loc": LOCATION, "scale": POSITIVE}
    shape: Floats
    loc: Floats
    scale: Floats

    def logpdf(self, x: Floats) -> Floats:
        return _skew_logpdf((x - self.loc) / self.scale, self.shape) - np.log(self.scale)

    def cdf(self, x: Floats) -> Floats:
        return _skew_cdf((x - self.loc) / self.scale, self.shape)

    def sf(self, x: Floats) -> Floats:
        return _skew_cdf((self.loc - x) / self.scale, -self.shape)

    def ppf(self, q: Floats) -> Floats:
        # The log CDF is concave, so Newton's method needs no bracket. It runs in the nearer tail.
        side = np.where(q < 0.5, 1, -1)
        level, shape = np.minimum(q, 1 - q), side * self.shape
        z = _rough_skew_ppf(level, shape)
        for _ in range(_NEWTON_STEPS):
            logs = np.log(_skew_cdf(z, shape))
            step = (np.log(level) - logs) * np.exp(logs - _skew_logpdf(z, shape))
            z = z + np.where(np.isfinite(step), step, 0)
        return np.asarray(self.loc + self.scale * side * z)

    def rough_ppf(self, q: Floats) -> Floats:
        return self.loc + self.scale * _rough_skew_ppf(q, self.shape)

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        half, normal = random.standard_normal((2, len(levels)))
        z = (self.shape * np.abs(half) + normal) / np.hypot(1, self.shape)
        return np.asarray(self.loc + self.scale * z)

    def moments(self) -> tuple[Number, Number]:
        mean = sqrt(2 / pi) * self.shape / np.hypot(1, self.shape)
        return self.loc + self.scale * mean, self.scale**2 * (1 - mean**2)

    def as_scipy(self) -> ScipyCall:
        return "skewnorm", {"a": self.shape, "loc": self.loc, "scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        # By moments, but away from shape 0, where the likelihood is stationary.
        skew = np.copysign(np.clip(abs(data.skew), 0.05, 0.95), data.skew)
        ratio = np.cbrt(2 * skew / (4 - pi))
        scale, mean = data.sd * np.hypot(1, ratio), ratio / np.hypot(1, ratio)
        shape = mean / sqrt(2 / pi - mean**2)
        return {"shape": shape, "loc": data.mean - scale * mean, "scale": scale}


def _skew_logpdf(z: Floats, shape: Floats) -> Floats:
    return np.asarray(log(2) - LOG_ROOT_TWO_PI - z**2 / 2 + special.log_ndtr(shape * z))


def _skew_cdf(z: Floats, shape: Floats) -> Floats:
    z, shape = np.broadcast_arrays(z, shape)
    below: Floats = special.ndtr(z) - 2 * special.owens_t(z, shape)
    if (short := (shape > 0) & (shape * z < _SHORT_TAIL)).any():
        # Owen's integral from the shape to infinity, in which nothing cancels.
        square, slope = z[short] ** 2, shape[short] ** 2
        slopes = slope[:, None] + 2 * _NODES / square[:, None]
        integral = (1 / ((1 + slopes) * np.sqrt(slopes))) @ _WEIGHTS
        below[short] = np.exp(-square * (1 + slope) / 2) * integral / (pi * square)
    return np.asarray(np.clip(below, 0, 1))


def _rough_skew_ppf(q: Floats, shape: Floats) -> Floats:
    """A skew-normal is a normal plus a half-normal. This adds their quantiles."""
    half = np.where(shape > 0, sqrt(2) * special.erfinv(q), special.ndtri(q / 2))
    summed = (np.abs(shape) * half + special.ndtri(q)) / np.hypot(1, shape)
    return np.asarray(np.where(shape > 0, np.minimum(summed, half), np.maximum(summed, half)))


class Pearson3(Family):
    """A gamma, moved and perhaps mirrored, by its first three moments. At skew 0 it is normal."""

    name = "pearson3"
    parameters = {"mean": LOCATION, "sd": POSITIVE, "skew": REAL}
    mean: Floats
    sd: Floats
    skew: Floats

    @property
    def _nearly_normal(self) -> Bools:
        """Where Wilson and Hilferty's cube root stands in for the gamma."""
        return self.skew**2 < 4 / LARGE_SHAPE

    @property
    def _shape(self) -> Floats:
        return np.where(self._nearly_normal, 1, 4 / self.skew**2)

    @property
    def _scale(self) -> Floats:
        return self.sd * self.skew / 2

    @property
    def _end(self) -> Floats:
        return self.mean - 2 * self.sd / self.skew

    def _gamma(self, x: Floats) -> Floats:
        return np.maximum((x - self._end) / self._scale, 0)

    def _normal(self, x: Floats) -> tuple[Floats, Floats]:
        """The normal deviate that matches x, and the log of its slope."""
        bent = bent_log((x - self.mean) / self.sd, self.skew / 2)
        return bent_exp(bent, self.skew / 6) + self.skew / 6, -self.skew / 3 * bent

    def support(self) -> tuple[Number, Number]:
        return np.where(self.skew > 0, self._end, -inf), np.where(self.skew < 0, self._end, inf)

    def logpdf(self, x: Floats) -> Floats:
        logs = gamma_logpdf(self._shape, self._gamma(x)) - np.log(np.abs(self._scale))
        if not self._nearly_normal.any():
            return np.asarray(logs)
        z, log_slope = self._normal(x)
        normal = log_slope - z**2 / 2 - LOG_ROOT_TWO_PI - np.log(self.sd)
        return np.where(self._nearly_normal, normal, logs)

    def _tail(self, x: Floats, side: int) -> Floats:
        shape, gamma, lower = np.broadcast_arrays(self._shape, self._gamma(x), side * self.skew > 0)
        tail = np.empty(gamma.shape)
        tail[lower] = special.gammainc(shape[lower], gamma[lower])
        tail[~lower] = special.gammaincc(shape[~lower], gamma[~lower])
        if not self._nearly_normal.any():
            return tail
        return np.where(self._nearly_normal, special.ndtr(side * self._normal(x)[0]), tail)

    def cdf(self, x: Floats) -> Floats:
        return self._tail(x, 1)

    def sf(self, x: Floats) -> Floats:
        return self._tail(x, -1)

    def _quantile(self, q: Floats, gamma: Floats) -> Floats:
        bent = bent_log(special.ndtri(q) - self.skew / 6, self.skew / 6)
        normal = self.mean + self.sd * bent_exp(bent, self.skew / 2)
        return np.where(self._nearly_normal, normal, self._end + self._scale * gamma)

    def ppf(self, q: Floats) -> Floats:
        lower, upper = special.gammaincinv(self._shape, q), special.gammainccinv(self._shape, q)
        return self._quantile(q, np.where(self.skew > 0, lower, upper))

    def rough_ppf(self, q: Floats) -> Floats:
        level = np.where(self.skew > 0, q, np.minimum(1 - q, np.nextafter(1, 0)))
        return self._quantile(q, rough_gamma_ppf(self._shape, level))

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        if self._nearly_normal[0]:
            return self._quantile(levels, levels)
        return self._end + self._scale * random.standard_gamma(self._shape[0], len(levels))

    def moments(self) -> tuple[Number, Number]:
        return self.mean, self.sd**2

    def as_scipy(self) -> ScipyCall:
        return "pearson3", {"skew": self.skew, "loc": self.mean, "scale": self.sd}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        # By moments, with no more skew than leaves the end beyond the data.
        reach = abs(data.quantile(0 if data.skew > 0 else 1) - data.mean) / data.sd
        skew = np.copysign(min(abs(data.skew), 2 / (1.05 * reach + 0.01)), data.skew)
        return {"mean": data.mean, "sd": data.sd, "skew": skew}


class LogPearson3(Family):
    """Its natural log is a Pearson III of mean mu and sd sigma. At skew 0 it is lognormal."""

    name = "log-pearson3"
    parameters = {"mu": REAL, "sigma": POSITIVE, "skew": REAL}
    mu: Floats
    sigma: Floats
    skew: Floats

    @property
    def _log(self) -> Pearson3:
        return Pearson3({"mean": self.mu, "sd": self.sigma, "skew": self.skew})

    def support(self) -> tuple[Number, Number]:
        low, high = self._log.support()
        return np.exp(low), np.exp(high)

    def logpdf(self, x: Floats) -> Floats:
        return self._log.logpdf(np.log(x)) - np.log(x)

    def cdf(self, x: Floats) -> Floats:
        return self._log.cdf(np.log(x))

    def sf(self, x: Floats) -> Floats:
        return self._log.sf(np.log(x))

    def ppf(self, q: Floats) -> Floats:
        return np.exp(self._log.ppf(q))

    def rough_ppf(self, q: Floats) -> Floats:
        return np.exp(self._log.rough_ppf(q))

    def _cumulant(self, power: float) -> Floats:
        """The log of the mean of (x / e^mu) ** power."""
        u = power * self.sigma * self.skew / 2
        ratio = np.where(np.abs(u) < 1e-4, 1 / 2 + u / 3 + u**2 / 4, -(np.log1p(-u) + u) / u**2)
        return np.where(u < 1, (power * self.sigma) ** 2 * ratio, inf)

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        return np.exp(self._log.draw(levels, random))

    def moments(self) -> tuple[Number, Number]:
        mean = np.exp(self.mu + self._cumulant(1))
        return mean, mean**2 * np.expm1(self._cumulant(2) - 2 * self._cumulant(1))

    def log_as_scipy(self) -> ScipyCall:
        return self._log.as_scipy()

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return dict(zip(cls.parameters, Pearson3.guess(data.log()).values(), strict=True))
