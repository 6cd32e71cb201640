"""Continuous families of positive values."""

from math import inf, log, pi, sqrt

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.domains import POSITIVE, POSITIVE_LOWER_END, REAL
from scheffe_cli.distributions.family import Family, Guess, Number, ScipyCall
from scheffe_cli.distributions.formulas import (
    LOG_ROOT_TWO_PI,
    bent_exp,
    bent_log,
    gamma_logpdf,
    gamma_tail,
    rough_gamma_ppf,
    variance_from,
)
from scheffe_cli.distributions.inversion import invert
from scheffe_cli.distributions.sketch import Sketch


class _Positive(Family):
    def support(self) -> tuple[Number, Number]:
        return 0.0, inf


class _ByHazard(_Positive):
    """A family given by its cumulative hazard, the negative log of the survival function."""

    def cumulative_hazard(self, x: Floats) -> Floats:
        raise NotImplementedError

    def cdf(self, x: Floats) -> Floats:
        return -np.expm1(-self.cumulative_hazard(x))

    def sf(self, x: Floats) -> Floats:
        return np.exp(-self.cumulative_hazard(x))


class Lognormal(_Positive):
    name = "lognormal"
    parameters = {"mu": REAL, "sigma": POSITIVE}
    mu: Floats
    sigma: Floats

    def logpdf(self, x: Floats) -> Floats:
        logs = np.log(x)
        constant = np.log(self.sigma) + LOG_ROOT_TWO_PI
        return -0.5 * ((logs - self.mu) / self.sigma) ** 2 - logs - constant

    def cdf(self, x: Floats) -> Floats:
        return special.ndtr((np.log(x) - self.mu) / self.sigma)

    def sf(self, x: Floats) -> Floats:
        return special.ndtr((self.mu - np.log(x)) / self.sigma)

    def ppf(self, q: Floats) -> Floats:
        return np.exp(self.mu + self.sigma * special.ndtri(q))

    def moments(self) -> tuple[Number, Number]:
        mean = np.exp(self.mu + self.sigma**2 / 2)
        return mean, mean**2 * np.expm1(self.sigma**2)

    def as_scipy(self) -> ScipyCall:
        return "lognorm", {"s": self.sigma, "scale": np.exp(self.mu)}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"mu": data.log().mean, "sigma": data.log().sd}


class Exponential(_ByHazard):
    name = "exponential"
    parameters = {"scale": POSITIVE}
    scale: Floats

    def cumulative_hazard(self, x: Floats) -> Floats:
        return x / self.scale

    def logpdf(self, x: Floats) -> Floats:
        return -x / self.scale - np.log(self.scale)

    def ppf(self, q: Floats) -> Floats:
        return -self.scale * np.log1p(-q)

    def moments(self) -> tuple[Number, Number]:
        return self.scale, self.scale**2

    def as_scipy(self) -> ScipyCall:
        return "expon", {"scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"scale": data.positive().mean}


class HalfNormal(_Positive):
    name = "half-normal"
    parameters = {"scale": POSITIVE}
    scale: Floats

    def logpdf(self, x: Floats) -> Floats:
        return -0.5 * (x / self.scale) ** 2 - np.log(self.scale * sqrt(pi / 2))

    def cdf(self, x: Floats) -> Floats:
        return special.erf(x / (self.scale * sqrt(2)))

    def sf(self, x: Floats) -> Floats:
        return special.erfc(x / (self.scale * sqrt(2)))

    def ppf(self, q: Floats) -> Floats:
        return self.scale * sqrt(2) * special.erfinv(q)

    def moments(self) -> tuple[Number, Number]:
        return self.scale * sqrt(2 / pi), self.scale**2 * (1 - 2 / pi)

    def as_scipy(self) -> ScipyCall:
        return "halfnorm", {"scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"scale": data.positive().mean * sqrt(pi / 2)}


class Gamma(_Positive):
    name = "gamma"
    parameters = {"shape": POSITIVE, "scale": POSITIVE}
    shape: Floats
    scale: Floats

    def logpdf(self, x: Floats) -> Floats:
        return gamma_logpdf(self.shape, x / self.scale) - np.log(self.scale)

    def cdf(self, x: Floats) -> Floats:
        return gamma_tail(self.shape, x / self.scale, upper=False)

    def sf(self, x: Floats) -> Floats:
        return gamma_tail(self.shape, x / self.scale, upper=True)

    def ppf(self, q: Floats) -> Floats:
        return self.scale * special.gammaincinv(self.shape, q)

    def rough_ppf(self, q: Floats) -> Floats:
        return self.scale * rough_gamma_ppf(self.shape, q)

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        return self.scale * random.standard_gamma(self.shape[0], len(levels))

    def moments(self) -> tuple[Number, Number]:
        return self.shape * self.scale, self.shape * self.scale**2

    def as_scipy(self) -> ScipyCall:
        return "gamma", {"a": self.shape, "scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        mean, sd = data.positive().mean, data.positive().sd
        return {"shape": (mean / sd) ** 2, "scale": sd**2 / mean}


class Weibull(_ByHazard):
    name = "weibull"
    parameters = {"shape": POSITIVE, "scale": POSITIVE}
    shape: Floats
    scale: Floats

    def cumulative_hazard(self, x: Floats) -> Floats:
        return (x / self.scale) ** self.shape

    def logpdf(self, x: Floats) -> Floats:
        power = special.xlogy(self.shape - 1, x / self.scale)
        return power - self.cumulative_hazard(x) + np.log(self.shape / self.scale)

    def ppf(self, q: Floats) -> Floats:
        return self.scale * (-np.log1p(-q)) ** (1 / self.shape)

    def moments(self) -> tuple[Number, Number]:
        mean = self.scale * special.gamma(1 + 1 / self.shape)
        return mean, variance_from(self.scale**2 * special.gamma(1 + 2 / self.shape), mean)

    def as_scipy(self) -> ScipyCall:
        return "weibull_min", {"c": self.shape, "scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"shape": 1.28 / data.log().sd, "scale": data.positive().quantile(0.63)}


class Loglogistic(_ByHazard):
    name = "loglogistic"
    parameters = {"shape": POSITIVE, "scale": POSITIVE}
    shape: Floats
    scale: Floats

    def cumulative_hazard(self, x: Floats) -> Floats:
        return np.logaddexp(0, self.shape * np.log(x / self.scale))

    def logpdf(self, x: Floats) -> Floats:
        power = special.xlogy(self.shape - 1, x / self.scale)
        return power - 2 * self.cumulative_hazard(x) + np.log(self.shape / self.scale)

    def ppf(self, q: Floats) -> Floats:
        return self.scale * np.exp(special.logit(q) / self.shape)

    def moments(self) -> tuple[Number, Number]:
        mean = np.where(self.shape > 1, self.scale / np.sinc(1 / self.shape), inf)
        variance = variance_from(self.scale**2 / np.sinc(2 / self.shape), mean)
        return mean, np.where(self.shape > 2, variance, inf)

    def as_scipy(self) -> ScipyCall:
        return "fisk", {"c": self.shape, "scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"shape": 2 * log(3) / data.log().iqr, "scale": data.positive().median}


class Burr(_ByHazard):
    """Type XII: a loglogistic at k = 1, and a Weibull as k grows. Its tail falls as x^(-c k)."""

    name = "burr"
    parameters = {"c": POSITIVE, "k": POSITIVE, "scale": POSITIVE}
    c: Floats
    k: Floats
    scale: Floats

    def cumulative_hazard(self, x: Floats) -> Floats:
        return np.asarray(self.k * np.logaddexp(0, self.c * np.log(x / self.scale)))

    def logpdf(self, x: Floats) -> Floats:
        hazard = special.log_expit(self.c * np.log(x / self.scale)) + np.log(self.c * self.k / x)
        at_zero = special.xlogy(self.c - 1, 0) + np.log(self.c * self.k / self.scale)
        return np.where(x > 0, hazard - self.cumulative_hazard(x), at_zero)

    def ppf(self, q: Floats) -> Floats:
        level = -np.log1p(-q) / self.k
        return np.asarray(self.scale * np.exp((level + np.log(-np.expm1(-level))) / self.c))

    def _moment(self, power: int) -> Floats:
        order = power / self.c
        ratio = special.gamma(1 + order) / special.poch(self.k - order, order)
        return np.where(self.k > order, self.scale**power * ratio, inf)

    def moments(self) -> tuple[Number, Number]:
        return self._moment(1), variance_from(self._moment(2), self._moment(1))

    def as_scipy(self) -> ScipyCall | None:
        # scipy's x ** c overflows, and 10 ** (-308 k) of the mass lies past that.
        if np.min(self.k) < 0.05:
            return None
        return "burr12", {"c": self.c, "d": self.k, "scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        start = Loglogistic.guess(data)
        return {"c": start["shape"], "k": 1.0, "scale": start["scale"]}


class InverseGaussian(_Positive):
    name = "inverse-gaussian"
    parameters = {"mean": POSITIVE, "shape": POSITIVE}
    mean: Floats
    shape: Floats

    def _z(self, x: Floats) -> Floats:
        return np.sqrt(self.shape / x) * (x - self.mean) / self.mean

    def _reflection(self, x: Floats) -> Floats:
        # erfcx keeps exp(2 shape / mean) from overflowing.
        mirrored = np.sqrt(self.shape / (2 * x)) * (x / self.mean + 1)
        return np.exp(-0.5 * self._z(x) ** 2) * special.erfcx(mirrored) / 2

    def logpdf(self, x: Floats) -> Floats:
        return np.asarray(
            (np.log(self.shape) - 3 * np.log(x) - self._z(x) ** 2) / 2 - LOG_ROOT_TWO_PI
        )

    def cdf(self, x: Floats) -> Floats:
        return special.ndtr(self._z(x)) + self._reflection(x)

    def sf(self, x: Floats) -> Floats:
        return np.maximum(special.ndtr(-self._z(x)) - self._reflection(x), 0)

    def ppf(self, q: Floats) -> Floats:
        q = q + 0 * (self.mean + self.shape)
        return invert(self.cdf, q, least=0.0)

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        # The two values that give a squared normal, in a form in which nothing cancels.
        half = random.standard_normal(len(levels)) ** 2 * (self.mean / self.shape / 2)
        larger = 1 + half + np.sqrt(half) * np.sqrt(half + 2)
        return np.asarray(self.mean * np.where(levels * (1 + larger) < 1, larger, 1 / larger))

    def moments(self) -> tuple[Number, Number]:
        return self.mean, self.mean**2 * (self.mean / self.shape)

    def as_scipy(self) -> ScipyCall:
        return "invgauss", {"mu": self.mean / self.shape, "scale": self.shape}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        mean, sd = data.positive().mean, data.positive().sd
        return {"mean": mean, "shape": mean * (mean / sd) ** 2}


class Pareto(_ByHazard):
    name = "pareto"
    parameters = {"shape": POSITIVE, "scale": POSITIVE_LOWER_END}
    shape: Floats
    scale: Floats

    def support(self) -> tuple[Number, Number]:
        return self.scale, inf

    def cumulative_hazard(self, x: Floats) -> Floats:
        return self.shape * np.log(x / self.scale)

    def logpdf(self, x: Floats) -> Floats:
        return np.log(self.shape / x) - self.cumulative_hazard(x)

    def ppf(self, q: Floats) -> Floats:
        return self.scale * np.exp(-np.log1p(-q) / self.shape)

    def moments(self) -> tuple[Number, Number]:
        mean = np.where(self.shape > 1, self.scale * self.shape / (self.shape - 1), inf)
        return mean, np.where(self.shape > 2, mean**2 / (self.shape * (self.shape - 2)), inf)

    def as_scipy(self) -> ScipyCall:
        return "pareto", {"b": self.shape, "scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"shape": log(3) / data.log().iqr, "scale": data.positive().quantile(0)}


class GeneralisedPareto(_ByHazard):
    name = "gpd"
    parameters = {"xi": REAL, "scale": POSITIVE}
    xi: Floats
    scale: Floats

    def support(self) -> tuple[Number, Number]:
        return 0.0, np.where(self.xi < 0, -self.scale / self.xi, inf)

    def cumulative_hazard(self, x: Floats) -> Floats:
        return bent_log(x / self.scale, self.xi)

    def logpdf(self, x: Floats) -> Floats:
        return -(1 + self.xi) * self.cumulative_hazard(x) - np.log(self.scale)

    def ppf(self, q: Floats) -> Floats:
        return self.scale * bent_exp(-np.log1p(-q), self.xi)

    def moments(self) -> tuple[Number, Number]:
        mean = np.where(self.xi < 1, self.scale / (1 - self.xi), inf)
        return mean, np.where(self.xi < 0.5, mean**2 / (1 - 2 * self.xi), inf)

    def as_scipy(self) -> ScipyCall:
        return "genpareto", {"c": self.xi, "scale": self.scale}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"xi": 0.1, "scale": data.positive().median / log(2)}
