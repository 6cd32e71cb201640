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
from scheffe_cli.distributions.family import (
    TABLED_VALUES,
    Guess,
    Number,
    Rule,
    ScipyCall,
    WholeFamily,
)
from scheffe_cli.distributions.formulas import (
    beta_tail,
    binomial_logpmf,
    gamma_logpdf,
    gamma_tail,
    rough_gamma_ppf,
    variance_from,
)
from scheffe_cli.distributions.sketch import Sketch

# With less, a table of the CDF is short, and holds nearly all draws.
_TABLED_VARIANCE = (TABLED_VALUES / 64) ** 2
# Past this mean numpy's Poisson draws lose digits, and a rounded normal is right to 1e-6.
_NORMAL_MEAN = 1e10


def _poisson_draws(means: Floats, levels: Floats, random: np.random.Generator) -> Floats:
    draws = np.asarray(random.poisson(np.minimum(means, _NORMAL_MEAN)), np.float64)
    large = means > _NORMAL_MEAN
    draws[large] = np.rint(means[large] + np.sqrt(means[large]) * special.ndtri(levels[large]))
    return draws


class _Trials(WholeFamily):
    n: Floats
    p: Floats

    def support(self) -> tuple[Number, Number]:
        return np.where(self.p == 1, self.n, 0), np.where(self.p == 0, 0, self.n)

    def logpdf(self, x: Floats) -> Floats:
        return binomial_logpmf(x, self.n - x, self.p, 1 - self.p)

    def cdf(self, x: Floats) -> Floats:
        return np.where(x < self.n, beta_tail(x + 1, self.n - x, self.p, upper=True), 1)

    def sf(self, x: Floats) -> Floats:
        return np.where(x < self.n, beta_tail(x + 1, self.n - x, self.p, upper=False), 0)

    def rough_ppf(self, q: Floats) -> Floats:
        mean, variance = self.moments()
        return mean + 0.5 + special.ndtri(q) * np.sqrt(variance + 0.25)

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        if self.moments()[1] < _TABLED_VARIANCE:
            return super().draw(levels, random)
        return np.asarray(random.binomial(int(self.n[0]), self.p[0], len(levels)), np.float64)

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

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        if self.mean < _TABLED_VARIANCE:
            return super().draw(levels, random)
        return _poisson_draws(np.broadcast_to(self.mean, levels.shape), levels, random)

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

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        return np.floor(self.rough_ppf(levels))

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
        failure = self.mean / (self.size + self.mean)
        return binomial_logpmf(self.size, x, self.success, failure) - np.log1p(x / self.size)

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

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        if self.moments()[1] < _TABLED_VARIANCE:
            return super().draw(levels, random)
        means = random.standard_gamma(self.size[0], len(levels)) * (self.mean / self.size)
        return _poisson_draws(means, levels, random)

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

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        # Past the table, the integral that the rough quantile inverts is right to 1e-10.
        draws = np.floor(self.rough_ppf(levels))
        if (near := draws < TABLED_VALUES).any():
            draws[near] = super().draw(levels[near], random)
        return draws

    def moments(self) -> tuple[Number, Number]:
        mean = self._zeta(1) / self._zeta()
        return mean, variance_from(self._zeta(2) / self._zeta(), mean)

    def as_scipy(self) -> ScipyCall:
        return "zipf", {"a": self.exponent}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"exponent": 1 + 1 / (max(data.log().mean, 0) + 0.5)}


class DiscreteUniform(WholeFamily):
    name = "discrete-uniform"
    parameters = {"low": WHOLE_LOWER_END, "high": WHOLE_UPPER_END}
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

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        return np.minimum(self.low + np.floor(levels * self.count), self.high)

    def moments(self) -> tuple[Number, Number]:
        return (self.low + self.high) / 2, (self.count**2 - 1) / 12

    def as_scipy(self) -> ScipyCall:
        return "randint", {"low": self.low, "high": self.high + 1}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"low": float(round(data.quantile(0))), "high": float(round(data.quantile(1)))}
