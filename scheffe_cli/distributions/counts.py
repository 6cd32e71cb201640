"""Families on the whole numbers."""

from collections.abc import Iterator
from math import inf

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.domains import (
    ABOVE_ONE,
    CHANCE,
    COUNT,
    NON_NEGATIVE,
    POSITIVE,
    PROBABILITY,
    WHOLE_LOWER_END,
    WHOLE_UPPER_END,
)
from scheffe_cli.distributions.family import Guess, Number, Rule, ScipyCall, WholeFamily
from scheffe_cli.distributions.formulas import beta_tail, gamma_logpdf, gamma_tail, rough_gamma_ppf
from scheffe_cli.distributions.sketch import Sketch


class _Trials(WholeFamily):
    n: Floats
    p: Floats

    def support(self) -> tuple[Number, Number]:
        return np.where(self.p == 1, self.n, 0), np.where(self.p == 0, 0, self.n)

    def logpdf(self, x: Floats) -> Floats:
        ways = -np.log1p(self.n) - special.betaln(x + 1, self.n - x + 1)
        return np.asarray(ways + special.xlogy(x, self.p) + special.xlog1py(self.n - x, -self.p))

    def cdf(self, x: Floats) -> Floats:
        return np.where(x < self.n, beta_tail(x + 1, self.n - x, self.p, upper=True), 1)

    def sf(self, x: Floats) -> Floats:
        return np.where(x < self.n, beta_tail(x + 1, self.n - x, self.p, upper=False), 0)

    def rough_ppf(self, q: Floats) -> Floats:
        mean, variance = self.moments()
        return mean + 0.5 + special.ndtri(q) * np.sqrt(variance + 0.25)

    def moments(self) -> tuple[Number, Number]:
        return self.n * self.p, self.n * self.p * (1 - self.p)


class Bernoulli(_Trials):
    name = "bernoulli"
    parameters = {"p": PROBABILITY}
    n = np.ones(1)

    def as_scipy(self) -> ScipyCall:
        return "bernoulli", {"p": self.p}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"p": float(np.clip(data.mean, 0.01, 0.99))}


class Binomial(_Trials):
    name = "binomial"
    parameters = {"n": COUNT, "p": PROBABILITY}

    def as_scipy(self) -> ScipyCall:
        return "binom", {"n": self.n, "p": self.p}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        mean = max(data.mean, 0.01)
        n = max(round(mean / max(1 - data.sd**2 / mean, 0.02)), round(data.quantile(1)), 1)
        return {"n": float(n), "p": min(mean / n, 0.99)}


class Poisson(WholeFamily):
    name = "poisson"
    parameters = {"mean": NON_NEGATIVE}
    mean: Floats

    def support(self) -> tuple[Number, Number]:
        return 0.0, np.where(self.mean > 0, inf, 0)

    def logpdf(self, x: Floats) -> Floats:
        return gamma_logpdf(x + 1, self.mean)

    def cdf(self, x: Floats) -> Floats:
        return gamma_tail(x + 1, self.mean, upper=True)

    def sf(self, x: Floats) -> Floats:
        return gamma_tail(x + 1, self.mean, upper=False)

    def rough_ppf(self, q: Floats) -> Floats:
        z = special.ndtri(q)
        return self.mean + z * np.sqrt(self.mean) + (z * np.maximum(z, 0) + 2) / 6

    def moments(self) -> tuple[Number, Number]:
        return self.mean, self.mean

    def as_scipy(self) -> ScipyCall:
        return "poisson", {"mu": self.mean}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"mean": max(data.mean, 0.01)}


class Geometric(WholeFamily):
    name = "geometric"
    parameters = {"p": CHANCE}
    p: Floats

    def support(self) -> tuple[Number, Number]:
        return 0.0, np.where(self.p < 1, inf, 0)

    def logpdf(self, x: Floats) -> Floats:
        return np.asarray(special.xlog1py(x, -self.p) + np.log(self.p))

    def cdf(self, x: Floats) -> Floats:
        return -np.expm1((x + 1) * np.log1p(-self.p))

    def sf(self, x: Floats) -> Floats:
        return np.exp((x + 1) * np.log1p(-self.p))

    def rough_ppf(self, q: Floats) -> Floats:
        return np.log1p(-q) / np.log1p(-self.p)

    def moments(self) -> tuple[Number, Number]:
        return (1 - self.p) / self.p, (1 - self.p) / self.p**2

    def as_scipy(self) -> ScipyCall:
        return "geom", {"p": self.p, "loc": -1.0}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"p": 1 / (1 + max(data.mean, 0.01))}


class NegativeBinomial(WholeFamily):
    name = "negative-binomial"
    parameters = {"size": POSITIVE, "mean": POSITIVE}
    size: Floats
    mean: Floats

    @property
    def success(self) -> Floats:
        return self.size / (self.size + self.mean)

    def logpdf(self, x: Floats) -> Floats:
        ways = -np.log(x + self.size) - special.betaln(x + 1, self.size)
        odds = self.mean / self.size
        return np.asarray(ways - self.size * np.log1p(odds) - x * np.log1p(1 / odds))

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        # Pass whichever of the two chances is small, since 1 minus it has lost its digits.
        rare = self.success < 0.5
        a, b = np.where(rare, self.size, x + 1), np.where(rare, x + 1, self.size)
        chance = np.minimum(self.size, self.mean) / (self.size + self.mean)
        return beta_tail(a, b, chance, upper=rare == upper)

    def cdf(self, x: Floats) -> Floats:
        return self._tail(x, upper=False)

    def sf(self, x: Floats) -> Floats:
        return self._tail(x, upper=True)

    def rough_ppf(self, q: Floats) -> Floats:
        return rough_gamma_ppf(self.mean * self.success, q) / self.success + 0.5

    def moments(self) -> tuple[Number, Number]:
        return self.mean, self.mean / self.success

    def as_scipy(self) -> ScipyCall:
        return "nbinom", {"n": self.size, "p": self.success}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        mean = max(data.mean, 0.01)
        return {"size": mean / max(data.sd**2 / mean - 1, 0.05), "mean": mean}


class Zipf(WholeFamily):
    name = "zipf"
    parameters = {"exponent": ABOVE_ONE}
    exponent: Floats

    def _zeta(self, less: float = 0) -> Floats:
        return np.where(self.exponent - less > 1, special.zeta(self.exponent - less, 1), inf)

    def support(self) -> tuple[Number, Number]:
        return 1.0, inf

    def logpdf(self, x: Floats) -> Floats:
        return -self.exponent * np.log(x) - np.log(self._zeta())

    def cdf(self, x: Floats) -> Floats:
        return 1 - self.sf(x)

    def sf(self, x: Floats) -> Floats:
        return special.zeta(self.exponent, x + 1) / self._zeta()

    def rough_ppf(self, q: Floats) -> Floats:
        return ((1 - q) * (self.exponent - 1) * self._zeta()) ** (1 / (1 - self.exponent)) + 0.5

    def moments(self) -> tuple[Number, Number]:
        mean = self._zeta(1) / self._zeta()
        return mean, self._zeta(2) / self._zeta() - mean**2

    def as_scipy(self) -> ScipyCall:
        return "zipf", {"a": self.exponent}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"exponent": 1 + 1 / (max(data.log().mean, 0) + 0.5)}


class DiscreteUniform(WholeFamily):
    name = "discrete-uniform"
    parameters = {"low": WHOLE_LOWER_END, "high": WHOLE_UPPER_END}
    penalty = 4.5
    low: Floats
    high: Floats

    @property
    def count(self) -> Floats:
        return self.high - self.low + 1

    def rules(self) -> Iterator[Rule]:
        yield self.low <= self.high, "low must not be above high"

    def support(self) -> tuple[Number, Number]:
        return self.low, self.high

    def logpdf(self, x: Floats) -> Floats:
        return 0 * x - np.log(self.count)

    def cdf(self, x: Floats) -> Floats:
        return (x - self.low + 1) / self.count

    def rough_ppf(self, q: Floats) -> Floats:
        return self.low + q * self.count

    def moments(self) -> tuple[Number, Number]:
        return (self.low + self.high) / 2, (self.count**2 - 1) / 12

    def as_scipy(self) -> ScipyCall:
        return "randint", {"low": self.low, "high": self.high + 1}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"low": float(round(data.quantile(0))), "high": float(round(data.quantile(1)))}
