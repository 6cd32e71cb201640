"""Bounds for rows that are known only to lie in ranges, where those differ from row to row.

The draws' own share of a set lies between that of the rows surely in it and that of the rows
possibly in it. What rests on those two needs no assumption about the limits.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.bounds.lower import Evidence
from scheffe_cli.data.precision import DOUBLES
from scheffe_cli.data.sample import Censoring, Sample
from scheffe_cli.distributions.distribution import Distribution

# About this many cuts come from each of the estimate, the lower limits and the upper ones.
_CUTS = 100
# Rows that a candidate all but rules out are spread as if it gave them this much.
_LEAST_MASS = 1e-9


def uneven_censoring(sample: Sample) -> Censoring | None:
    """The censored rows, if their limits differ so that the sample is only an estimate."""
    return None if sample.censoring is None or sample.censoring.common else sample.censoring


@dataclass(frozen=True, eq=False)
class Brackets:
    """The rows counted between some edges of cells, from -∞ to +∞."""

    cuts: Floats
    shares: Floats
    """At [a, b], that of the rows whose range fits between cuts a and b, and no closer pair."""
    rank_error: float
    """What thinning of the exact rows adds."""

    @classmethod
    def of(cls, sample: Sample, rows: Censoring) -> "Brackets":
        limits = [ends[:: -(-len(ends) // _CUTS)] for ends in (rows.lows, np.sort(rows.highs))]
        values = np.concatenate([sample.quantile(np.linspace(0, 1, _CUTS)), *limits])
        edges = sample.cells.edges(values[np.isfinite(values)])
        # Only a cell that holds many rows needs both of its edges.
        heavy = sample.mass_at(values[np.isfinite(values)]) > 1 / _CUTS
        cuts = np.unique(np.r_[-np.inf, edges[0], edges[1][heavy], np.inf])
        size = len(cuts)
        first, last = cuts.searchsorted(rows.lows, "right") - 1, cuts.searchsorted(rows.highs)
        counts = np.bincount(first * size + last, rows.counts, size * size).reshape(size, size)
        if rows.exact is None:
            return cls(cuts, counts / sample.n, 0.0)
        counts += np.diag(np.diff(rows.exact.before(cuts)) * rows.exact.n, 1)
        return cls(cuts, counts / sample.n, rows.exact.rank_error)

    @cached_property
    def surely(self) -> Floats:
        """At [a, b], the share of the rows that surely lie between cuts a and b."""
        return np.asarray(self.shares[::-1].cumsum(axis=0)[::-1].cumsum(axis=1))

    @cached_property
    def possibly(self) -> Floats:
        """The same for those that may: all but the rows surely before a, or surely after b."""
        return np.asarray(1 - self.surely[0][:, None] - self.surely[:, -1])


def on_brackets(brackets: Brackets, cdfs: Floats, allowances: Allowances) -> Floats:
    """TV(p, h) >= surely(I) - h(I) - ε and >= h(I) - possibly(I) - ε, for any h and interval I.

    `cdfs` has a row for each candidate, at the cuts.
    """
    drawn = replace(allowances, rank_error=brackets.rank_error, share_error=1.0)
    start, stop = np.triu_indices(len(brackets.cuts), 1)
    half_line = (start == 0) | (stop == len(brackets.cuts) - 1)
    allowance = np.where(half_line, min(drawn.half_lines, drawn.margin), drawn.margin)
    least = brackets.surely[start, stop] - allowance
    most = brackets.possibly[start, stop] + allowance
    masses = (cdf[stop] - cdf[start] for cdf in cdfs)
    return np.array([max((least - mass).max(), (mass - most).max(), 0) for mass in masses])


def estimate_errors(sample: Sample, rows: Censoring) -> tuple[float, float]:
    """The most by which the estimate in the sample can differ from the draws: in its CDF, and in
    its share of any set. It need not be a good estimate for these to hold."""
    brackets = Brackets.of(sample, rows)
    estimate = sample.before(brackets.cuts)
    over = estimate[1:] - brackets.surely[0, :-1]
    under = brackets.possibly[0, 1:] - estimate[:-1]
    rank_error = float(np.maximum(over, under).max()) + brackets.rank_error
    if rows.exact is None or rows.exact.rank_error:
        return rank_error, 1.0
    place = np.minimum(sample.values.searchsorted(rows.exact.values), len(sample.values) - 1)
    shared = np.where(sample.values[place] == rows.exact.values, sample.counts[place], 0)
    return rank_error, 1 - float(np.minimum(shared, rows.exact.counts).sum()) / sample.n


def readings(rows: Censoring, candidate: Distribution) -> list[Censoring]:
    """Where a limit itself has mass, the data do not say whether [low, high) or (low, high] is
    meant. The candidate gets the benefit of that doubt."""
    if not candidate.part("whole", "atoms").terms:
        return [rows]
    lows, highs = (DOUBLES.edges(ends)[1] for ends in (rows.lows, rows.highs))
    return [rows, replace(rows, lows=lows, highs=highs)]


def imputed(found: Discrepancy, candidate: Distribution, rows: Censoring, n: int) -> Discrepancy:
    """With each row spread over its range as the one candidate would spread it.

    Only Kaplan and Meier's or Turnbull's estimate is left unchanged by this. If the limits are
    independent of the values, the truth is changed less than by sampling with no censoring.
    """
    starts, ends = candidate.before(rows.lows), candidate.before(rows.highs)
    starts = np.minimum(starts, 1 - _LEAST_MASS)
    ends = np.maximum(ends, starts + _LEAST_MASS)
    slopes, levels = rows.counts / (ends - starts), found.expected[0]
    counts = _ramps(starts, slopes, levels) - _ramps(ends, slopes, levels)
    if rows.exact is not None:
        sides = np.c_[rows.exact.below(found.points), rows.exact.cdf(found.points)]
        counts += np.r_[0, sides.ravel(), 1] * rows.exact.n
    return replace(found, observed=np.clip(counts / n, 0, 1))


def _ramps(starts: Floats, slopes: Floats, levels: Floats) -> Floats:
    """Σ slope (level - start)⁺ at each of some rising levels."""
    begun = levels.searchsorted(starts)
    slope, offset = (np.bincount(begun, w, len(levels) + 1)[:-1] for w in (slopes, slopes * starts))
    return np.asarray(slope.cumsum() * levels - offset.cumsum())


def against_estimate(evidence: Evidence, sample: Sample) -> Evidence:
    """The same range, with the share that the estimate in the sample gives it."""
    start = sample.values.searchsorted(evidence.low, "left")
    stop = sample.values.searchsorted(evidence.high, "right")
    observed = (sample.cumulative[stop] - sample.cumulative[start]) / sample.n
    return replace(evidence, observed=observed)
