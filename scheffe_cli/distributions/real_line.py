"""Continuous families with a location and a scale."""

from math import inf, log, nan, pi

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.domains import LOCATION, POSITIVE, REAL
from scheffe_cli.distributions.family import Family, Guess, Number, ScipyCall
from scheffe_cli.distributions.formulas import LOG_ROOT_TWO_PI, bent_exp, bent_log, variance_from
from scheffe_cli.distributions.sketch import Sketch


class Normal(Family):
    name = "normal"
    parameters = {"mean": LOCATION, "sd": POSITIVE}
    mean: Floats
    sd: Floats

    def logpdf(self, x: Floats) -> Floats:
        return -0.5 * ((x - self.mean) / self.sd) ** 2 - (np.log(self.sd) + LOG_ROOT_TWO_PI)

    def cdf(self, x: Floats) -> Floats:
        return special.ndtr((x - self.mean) / self.sd)

    def sf(self, x: Floats) -> Floats:
        return special.ndtr((self.mean - x) / self.sd)

    def ppf(self, q: Floats) -> Floats:
        return self.mean + self.sd * special.ndtri(q)

    def moments(self) -> tuple[Number, Number]:
        return self.mean, self.sd**2

    def as_scipy(self) -> ScipyCall:
        return "norm", {"loc": self.mean, "scale": self.sd}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"mean": data.mean, "sd": data.sd}


class _LocationScale(Family):
    parameters = {"loc": LOCATION, "scale": POSITIVE}
    scipy_name: str
    standard_iqr: float
    loc: Floats
    scale: Floats

    def z(self, x: Floats) -> Floats:
        return (x - self.loc) / self.scale

    def as_scipy(self) -> ScipyCall:
        return self.scipy_name, {key: getattr(self, key) for key in self.parameters}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"loc": data.median, "scale": data.iqr / cls.standard_iqr}


class StudentT(_LocationScale):
    name = scipy_name = "t"
    parameters = {"df": POSITIVE, "loc": LOCATION, "scale": POSITIVE}
    standard_iqr = 1.45
    df: Floats

    def logpdf(self, x: Floats) -> Floats:
        constant = special.betaln(0.5, self.df / 2) + np.log(self.scale * np.sqrt(self.df))
        return -(self.df + 1) / 2 * np.log1p(self.z(x) ** 2 / self.df) - constant

    def cdf(self, x: Floats) -> Floats:
        return special.stdtr(self.df, self.z(x))

    def sf(self, x: Floats) -> Floats:
        return special.stdtr(self.df, -self.z(x))

    def ppf(self, q: Floats) -> Floats:
        return self.loc + self.scale * special.stdtrit(self.df, q)

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        return self.loc + self.scale * random.standard_t(self.df[0], len(levels))

    def moments(self) -> tuple[Number, Number]:
        variance = np.where(self.df > 2, self.scale**2 * self.df / (self.df - 2), inf)
        return np.where(self.df > 1, self.loc, nan), variance

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"df": 5.0, **super().guess(data)}


class Logistic(_LocationScale):
    name = scipy_name = "logistic"
    standard_iqr = 2 * log(3)

    def logpdf(self, x: Floats) -> Floats:
        distance = np.abs(self.z(x))
        return np.asarray(-distance - 2 * np.log1p(np.exp(-distance)) - np.log(self.scale))

    def cdf(self, x: Floats) -> Floats:
        return special.expit(self.z(x))

    def sf(self, x: Floats) -> Floats:
        return special.expit(-self.z(x))

    def ppf(self, q: Floats) -> Floats:
        return self.loc + self.scale * special.logit(q)

    def moments(self) -> tuple[Number, Number]:
        return self.loc, (pi * self.scale) ** 2 / 3


class Laplace(_LocationScale):
    name = scipy_name = "laplace"
    standard_iqr = 2 * log(2)

    def corners(self) -> Floats:
        return self.loc[None]

    def logpdf(self, x: Floats) -> Floats:
        return -np.abs(self.z(x)) - np.log(2 * self.scale)

    def _tail(self, z: Floats) -> Floats:
        half = np.exp(-np.abs(z)) / 2
        return np.where(z < 0, half, 1 - half)

    def cdf(self, x: Floats) -> Floats:
        return self._tail(self.z(x))

    def sf(self, x: Floats) -> Floats:
        return self._tail(-self.z(x))

    def ppf(self, q: Floats) -> Floats:
        return self.loc + self.scale * np.where(q < 0.5, np.log(2 * q), -np.log(2 * (1 - q)))

    def moments(self) -> tuple[Number, Number]:
        return self.loc, 2 * self.scale**2


class Cauchy(_LocationScale):
    name = scipy_name = "cauchy"
    standard_iqr = 2.0

    def logpdf(self, x: Floats) -> Floats:
        return -np.log1p(self.z(x) ** 2) - np.log(pi * self.scale)

    def cdf(self, x: Floats) -> Floats:
        return np.arctan2(1, -self.z(x)) / pi

    def sf(self, x: Floats) -> Floats:
        return np.arctan2(1, self.z(x)) / pi

    def ppf(self, q: Floats) -> Floats:
        return self.loc + self.scale * np.sign(q - 0.5) / np.tan(pi * np.minimum(q, 1 - q))

    def moments(self) -> tuple[Number, Number]:
        return nan, inf


class _ExtremeValue(_LocationScale):
    standard_iqr = 1.57
    xi: Floats

    def support(self) -> tuple[Number, Number]:
        end = self.loc - self.scale / self.xi
        return np.where(self.xi > 0, end, -inf), np.where(self.xi < 0, end, inf)

    def logpdf(self, x: Floats) -> Floats:
        gumbel = bent_log(self.z(x), self.xi)
        return -(1 + self.xi) * gumbel - np.exp(-gumbel) - np.log(self.scale)

    def cdf(self, x: Floats) -> Floats:
        return np.exp(-np.exp(-bent_log(self.z(x), self.xi)))

    def sf(self, x: Floats) -> Floats:
        return -np.expm1(-np.exp(-bent_log(self.z(x), self.xi)))

    def ppf(self, q: Floats) -> Floats:
        return self.loc + self.scale * bent_exp(-np.log(-np.log(q)), self.xi)

    def moments(self) -> tuple[Number, Number]:
        first, second = special.gamma(1 - self.xi), special.gamma(1 - 2 * self.xi)
        near_zero = np.euler_gamma + (np.euler_gamma**2 + pi**2 / 6) / 2 * self.xi
        mean = np.where(np.abs(self.xi) < 1e-5, near_zero, (first - 1) / self.xi)
        variance = np.where(self.xi == 0, pi**2 / 6, variance_from(second, first) / self.xi**2)
        return (
            np.where(self.xi < 1, self.loc + self.scale * mean, inf),
            np.where(self.xi < 0.5, self.scale**2 * variance, inf),
        )

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"xi": 0.0, **super().guess(data), "loc": data.quantile(0.37)}


class Gumbel(_ExtremeValue):
    name = "gumbel"
    scipy_name = "gumbel_r"
    xi = np.zeros(1)


class GeneralisedExtremeValue(_ExtremeValue):
    name = "gev"
    parameters = {"xi": REAL, "loc": LOCATION, "scale": POSITIVE}

    def as_scipy(self) -> ScipyCall:
        return "genextreme", {"c": -self.xi, "loc": self.loc, "scale": self.scale}
