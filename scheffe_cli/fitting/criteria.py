"""Log-likelihood, AIC and BIC, for people who know those."""

from dataclasses import dataclass
from math import log

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.fitting.stray import Stray

_EXACT_TAIL = 2048
_RUNS = 4096


@dataclass(frozen=True)
class Criteria:
    """None where a value is impossible under the candidate."""

    log_likelihood: float | None
    aic: float | None
    bic: float | None


@dataclass(frozen=True, eq=False)
class Evidence:
    """The draws that every candidate is scored on: all but the winner's strays."""

    values: Floats
    counts: Floats
    step: float

    @classmethod
    def of(cls, sample: Sample, stray: Stray) -> "Evidence":
        values, counts = sample.values, sample.counts.astype(np.float64)
        for low, high in stray.ranges:
            counts[values.searchsorted(low, "left") : values.searchsorted(high, "right")] = 0
        if stray.ranges:
            values, counts = values[counts > 0], counts[counts > 0]
        if len(values) > 2 * _EXACT_TAIL + _RUNS:
            values, counts = _condensed(values, counts)
            if sample.lattice is not None:
                values = sample.lattice.point(sample.lattice.cell(values))
        return cls(values, counts, 1.0 if sample.lattice is None else sample.lattice.step)

    def criteria(self, played: Distribution, parameters: int) -> Criteria:
        """A cell's mass counts per unit of its width, so that rounding barely moves the figures."""
        density = played.part("continuous")
        if played.smooth:
            logs = played.logpdf(self.values)
        elif density.terms and density.smooth:
            masses = played.part("whole", "atoms").mass_at(self.values)
            logs = np.where(masses > 0, np.log(masses), density.logpdf(self.values))
        else:
            logs = np.log(played.mass_at(self.values) / self.step)
        total = float((self.counts * logs).sum())
        if not np.isfinite(total):
            return Criteria(None, None, None)
        return Criteria(
            total, 2 * (parameters - total), parameters * log(self.counts.sum()) - 2 * total
        )


def _condensed(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The tails as they are, and each short run between them at its mean. A log density is so
    nearly straight over a run that the error is of second order."""
    size = len(values)
    widening = np.geomspace(_EXACT_TAIL, size / 2, _RUNS // 2).astype(np.int64)
    half = np.r_[np.arange(_EXACT_TAIL), widening]
    starts = np.unique(np.r_[half, size - half[1:]])
    totals = np.add.reduceat(counts, starts)
    centre = values[size // 2]
    means = centre + np.add.reduceat((values - centre) * counts, starts) / totals
    return np.where(np.diff(starts, append=size) == 1, values[starts], means), totals
