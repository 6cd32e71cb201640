"""Continuous families on an interval."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.domains import LOCATION, LOWER_END, POSITIVE, UPPER_END
from scheffe_cli.distributions.family import Family, Guess, Number, Rule, ScipyCall
from scheffe_cli.distributions.sketch import Sketch


class _BetweenEnds(Family):
    low: Floats
    high: Floats

    @property
    def width(self) -> Floats:
        return self.high - self.low

    def rules(self) -> Iterator[Rule]:
        yield self.low < self.high, "low must be below high"

    def support(self) -> tuple[Number, Number]:
        return self.low, self.high


class Uniform(_BetweenEnds):
    name = "uniform"
    parameters = {"low": LOWER_END, "high": UPPER_END}

    def logpdf(self, x: Floats) -> Floats:
        return 0 * x - np.log(self.width)

    def cdf(self, x: Floats) -> Floats:
        return (x - self.low) / self.width

    def sf(self, x: Floats) -> Floats:
        return (self.high - x) / self.width

    def ppf(self, q: Floats) -> Floats:
        return self.low + q * self.width

    def moments(self) -> tuple[Number, Number]:
        return self.low + self.width / 2, self.width**2 / 12

    def as_scipy(self) -> ScipyCall:
        return "uniform", {"loc": self.low, "scale": self.width}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        return {"low": data.quantile(0) - data.sd / 50, "high": data.quantile(1) + data.sd / 50}


class Triangular(_BetweenEnds):
    name = "triangular"
    parameters = {"low": LOCATION, "mode": LOCATION, "high": LOCATION}
    mode: Floats

    def rules(self) -> Iterator[Rule]:
        yield from super().rules()
        yield (self.low <= self.mode) & (self.mode <= self.high), "mode must lie from low to high"

    def corners(self) -> Floats:
        return self.mode[None]

    def _heights(self, x: Floats) -> tuple[Floats, Floats]:
        """The rising and the falling side's height at x, as shares of the peak."""
        rising = np.where(x < self.mode, (x - self.low) / (self.mode - self.low), 1)
        return rising, np.where(x > self.mode, (self.high - x) / (self.high - self.mode), 1)

    def logpdf(self, x: Floats) -> Floats:
        return np.asarray(np.log(2 * np.minimum(*self._heights(x)) / self.width))

    def cdf(self, x: Floats) -> Floats:
        rising, falling = self._heights(x)
        left, right = rising * (x - self.low), falling * (self.high - x)
        return np.where(x < self.mode, left / self.width, 1 - right / self.width)

    def ppf(self, q: Floats) -> Floats:
        left = self.low + np.sqrt(q * self.width) * np.sqrt(self.mode - self.low)
        right = self.high - np.sqrt((1 - q) * self.width) * np.sqrt(self.high - self.mode)
        return np.asarray(np.where(q * self.width < self.mode - self.low, left, right))

    def moments(self) -> tuple[Number, Number]:
        peak = self.mode - self.low
        return self.low + (peak + self.width) / 3, (
            self.width**2 + peak**2 - self.width * peak
        ) / 18

    def as_scipy(self) -> ScipyCall:
        peak = (self.mode - self.low) / self.width
        return "triang", {"c": peak, "loc": self.low, "scale": self.width}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        low, high = data.quantile(0), data.quantile(1)
        mode = float(np.clip(3 * data.mean - low - high, low, high))
        return {"low": low - data.sd / 3, "mode": mode, "high": high + data.sd / 3}


class Beta(Family):
    name = "beta"
    parameters = {"a": POSITIVE, "b": POSITIVE}
    a: Floats
    b: Floats

    def support(self) -> tuple[Number, Number]:
        return 0.0, 1.0

    def logpdf(self, x: Floats) -> Floats:
        powers = special.xlogy(self.a - 1, x) + special.xlog1py(self.b - 1, -x)
        return powers - special.betaln(self.a, self.b)

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(special.betainc(self.a, self.b, x))

    def sf(self, x: Floats) -> Floats:
        return np.where(x < 1e-3, 1 - self.cdf(x), special.betainc(self.b, self.a, 1 - x))

    def ppf(self, q: Floats) -> Floats:
        return np.asarray(special.betaincinv(self.a, self.b, q))

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        return random.beta(self.a[0], self.b[0], len(levels))

    def moments(self) -> tuple[Number, Number]:
        mean = self.a / (self.a + self.b)
        return mean, mean * self.b / (self.a + self.b) / (self.a + self.b + 1)

    def as_scipy(self) -> ScipyCall:
        return "beta", {"a": self.a, "b": self.b}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        mean = float(np.clip(data.mean, 1e-12, 1 - 1e-12))
        total = max(mean * (1 - mean) / data.sd**2 - 1, 0.1)
        return {"a": mean * total, "b": (1 - mean) * total}
