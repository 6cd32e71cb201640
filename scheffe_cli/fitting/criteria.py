"""Log-likelihood, AIC and BIC, for people who know those."""

from dataclasses import dataclass
from math import log

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.data.sample import Censoring, Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.fitting.bins import open_lows
from scheffe_cli.fitting.outliers import Stray
from scheffe_cli.fitting.spikes import least_spike

_EXACT_TAIL = 1024
_RUNS = 2048


@dataclass(frozen=True)
class Criteria:
    """None where a value is impossible under the candidate."""

    log_likelihood: float | None
    aic: float | None
    bic: float | None


@dataclass(frozen=True, eq=False)
class Rows:
    """The draws that every candidate is scored on: exact ones, and those in ranges."""

    values: Floats
    counts: Floats
    edges: Floats
    """Of each value's cell, shaped (2, values)."""
    rounded: bool
    ranges: Floats
    range_counts: Floats

    @classmethod
    def of(cls, sample: Sample, left_out: Stray) -> "Rows":
        ranges, range_counts, exact = np.zeros((2, 0)), np.zeros(0), sample
        if (censoring := sample.censoring) is not None:
            ranges, range_counts = _condensed_ranges(censoring)
            exact = censoring.exact or Sample(np.zeros(0), np.zeros(1, dtype=np.int64))
        values, counts = exact.values, exact.counts.astype(np.float64)
        for low, high in left_out.ranges:
            counts[values.searchsorted(low, "left") : values.searchsorted(high, "right")] = 0
        if left_out.ranges:
            values, counts = values[counts > 0], counts[counts > 0]
        values, counts = _condensed(values, counts)
        rounded = not exact.cells.exact and sample.labels is None
        edges = np.array(exact.cells.edges(values))
        return cls(values, counts, edges, rounded, ranges, range_counts)

    def criteria(self, candidate: Distribution, parameters: int) -> Criteria:
        """A cell's mass counts per unit of its width, so that rounding barely moves the figures."""
        if self.rounded:
            logs = np.log(candidate.between(self.edges)[0] / (self.edges[1] - self.edges[0]))
        else:
            masses = candidate.part("whole", "atoms").between(self.edges)[0]
            densities = candidate.part("continuous").logpdf(self.values)
            logs = np.where(masses > 0, np.log(masses), densities)
        total = float(self.counts @ logs)
        if len(self.range_counts):
            total += float(self.range_counts @ np.log(candidate.between(self.ranges)[0]))
        if not np.isfinite(total):
            return Criteria(None, None, None)
        n = self.counts.sum() + self.range_counts.sum()
        return Criteria(total, 2 * (parameters - total), parameters * log(n) - 2 * total)


def _condensed(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The tails and tall values as they are, and each short run between them at its mean. A log
    density is so nearly straight over a run that the error is of second order."""
    if (size := len(values)) <= 2 * _EXACT_TAIL + _RUNS:
        return values, counts
    widening = np.geomspace(_EXACT_TAIL, size / 2, _RUNS // 2).astype(np.int64)
    half = np.r_[np.arange(_EXACT_TAIL), widening]
    tall = np.flatnonzero(counts >= least_spike(counts.sum()))
    starts = np.unique(np.r_[half, size - half[1:], tall, (tall + 1) % size])
    totals = np.add.reduceat(counts, starts)
    centre = values[size // 2]
    means = centre + np.add.reduceat((values - centre) * counts, starts) / totals
    return np.where(np.diff(starts, append=size) == 1, values[starts], means), totals


def _condensed_ranges(censoring: Censoring) -> tuple[Floats, Floats]:
    """Ranges that are open at one end are condensed by their limit, as values are."""
    lows, highs, counts = open_lows(censoring), censoring.highs, censoring.counts.astype(np.float64)
    below, above = np.isinf(lows), np.isinf(highs) & ~np.isinf(lows)
    (tops, under), (bottoms, over) = (
        _condensed(limits[kind], counts[kind]) for limits, kind in ((highs, below), (lows, above))
    )
    closed = ~(below | above)
    lows = np.r_[np.full(len(tops), -np.inf), bottoms, lows[closed]]
    highs = np.r_[tops, np.full(len(bottoms), np.inf), highs[closed]]
    return np.array([lows, highs]), np.r_[under, over, counts[closed]]
