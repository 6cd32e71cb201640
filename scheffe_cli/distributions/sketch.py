"""A few robust figures of the data, from which each family guesses where to start a fit."""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import Floats


@dataclass(frozen=True)
class Sketch:
    values: Floats
    """The data's quantiles at evenly spaced levels, with far outliers left out.

    The figures are numpy floats, so that a guess overflows to infinity rather than raise.
    """

    def quantile(self, share: float) -> float:
        return np.float64(self.values[round(share * (len(self.values) - 1))])

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @property
    def mean(self) -> float:
        return np.float64(self.values.mean())

    @property
    def sd(self) -> float:
        width = np.float64(np.ptp(self.values)) or 1.0
        return (
            width * np.float64(((self.values - self.median) / width).std())
            or abs(self.median) * 1e-3
            or 1.0
        )

    @property
    def skew(self) -> float:
        return np.float64((((self.values - self.mean) / self.sd) ** 3).mean())

    @property
    def iqr(self) -> float:
        return self.quantile(0.75) - self.quantile(0.25) or self.sd

    @property
    def mode(self) -> float:
        distinct, counts = np.unique(self.values, return_counts=True)
        return np.float64(distinct[counts.argmax()])

    def positive(self) -> "Sketch":
        kept = self.values[self.values > 0]
        return Sketch(kept if len(kept) else np.ones(1))

    def log(self) -> "Sketch":
        return Sketch(np.log(self.positive().values))
