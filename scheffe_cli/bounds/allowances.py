"""How far the sample can be from the truth, with δ shared out so that all hold together."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from math import ceil, log

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, floats
from scheffe_cli.bounds.deviations import (
    fixed_sets_allowance,
    half_line_allowance,
    unions_allowance,
)
from scheffe_cli.bounds.kuiper import interval_allowance

# The shares do not depend on the list, so that no candidate's bound depends on its rivals. An
# allowance grows only with the logarithm of 1 / share, and the events that find most get most.
# These speak of p alone, and so serve fitted candidates too.
_ON_THE_TRUTH = {
    "intervals": 0.32,
    "half-lines": 0.22,
    "rank pairs": 0.23,
    "single values": 0.03,
    "unions": 0.02,
    "missing": 0.005,
}
# These are about sets that fixed candidates define.
_ON_FIXED_SETS = {
    "best row": 0.08,
    "all sets": 0.04,
    "many cells": 0.025,
    "excess sets": 0.02,
    "supports": 0.01,
}
SHARES = _ON_THE_TRUTH | _ON_FIXED_SETS
_SHARES_IF_ALL_FITTED = _ON_THE_TRUTH | {
    "intervals": SHARES["intervals"] + sum(_ON_FIXED_SETS.values())
}

CDF_ERROR = 1e-8
"""The most by which a candidate's computed mass on one interval is taken to be wrong."""


@dataclass(frozen=True)
class Allowances:
    n: int
    """How many independent draws the sample is worth."""
    delta: float
    size: int
    """The number of candidates, M."""
    fixed: bool
    """Whether all the candidates, and so their Scheffé sets, were fixed before the data."""
    tolerance: float = 0.0
    """The most by which the masses in a match are taken to be wrong."""
    rank_error: float = 0.0
    """The most by which the sample's CDF differs from the draws', after thinning or censoring."""
    share_error: float = 1.0
    """The most by which its share of any set differs from theirs."""
    all_fitted: bool = False
    """Whether no candidate was fixed before the data, which leaves more of δ for intervals."""
    dependent: bool = False
    """Whether n is only an estimate of what rows that depend on each other are worth."""

    def chance(self, event: str) -> float:
        return (_SHARES_IF_ALL_FITTED if self.all_fitted else SHARES)[event] * self.delta

    def chance_each(self, event: str) -> float:
        """For an event that every fixed candidate has one of."""
        return self.chance(event) / self.size

    @property
    def half_lines(self) -> float:
        allowance = half_line_allowance(self.n, self.chance("half-lines"))
        return allowance + min(self.rank_error, self.share_error) + CDF_ERROR

    @property
    def excess_error(self) -> float:
        """What comes off each excess of draws at a value or between two ranks.

        A dependent series may stay in one place by chance. If its stays are geometric, the longest
        is worth about ln(n / δ) draws.
        """
        return CDF_ERROR + self.dependent * (log(self.n) - log(self.delta)) / self.n

    def intervals(self, pieces: Floats) -> Floats:
        """ε_K: for every union of K intervals, and every K at once."""
        pieces = np.maximum(pieces, 1)
        one_by_one = pieces * interval_allowance(self.n, self.chance("intervals"))
        together = unions_allowance(self.n, np.maximum(pieces, 2), self.chance("unions"))
        return self._widened(np.minimum(one_by_one, together) + pieces * CDF_ERROR, pieces)

    @property
    def margin(self) -> float:
        return float(self.intervals(floats(1))[0])

    def samples_for_margin(self, margin: float) -> int | None:
        """The least n at which the margin is at most this, if any sample can be that large."""
        counts = range(1, limits.TOTAL_COUNT + 1)
        found = bisect_left(counts, True, key=lambda n: replace(self, n=n).margin <= margin)
        return counts[found] if found < len(counts) else None

    def best_row(self, pieces: Floats) -> Floats:
        """For the M - 1 sets of the best candidate. For fixed ones it is known before any match."""
        if not self.fixed:
            return self._by_shape(pieces)
        return self._on_fixed_sets(self.size - 1, "best row", pieces)

    def played_row(self, pieces: Floats) -> Floats:
        """The same, once matches have shown how many intervals those sets have."""
        return np.minimum(self.best_row(pieces), self._by_shape(pieces))

    def any_set(self, pieces: Floats) -> Floats:
        """For all M (M - 1) Scheffé sets."""
        if not self.fixed:
            return self._by_shape(pieces)
        counted = self._on_fixed_sets(self.size * (self.size - 1), "all sets", pieces)
        return np.minimum(counted, self._by_shape(pieces))

    def _by_shape(self, pieces: Floats) -> Floats:
        return self.intervals(pieces) + self.tolerance

    def _on_fixed_sets(self, sets: int, event: str, pieces: Floats) -> Floats:
        allowance = fixed_sets_allowance(self.n, max(sets, 1), self.chance(event))
        return self._widened(np.full(pieces.shape, allowance), pieces) + self.tolerance

    def _widened(self, allowance: Floats, pieces: Floats) -> Floats:
        if self.rank_error:
            ends = 2 * np.maximum(pieces, 1)
            allowance = allowance + np.minimum(ends * self.rank_error, self.share_error)
        return np.minimum(allowance, 1.0)


def samples_for_best_row(log_rivals: float, allowance: float, delta: float) -> int:
    """The least n at which Hoeffding's part of `best_row` is at most the allowance."""
    return ceil((log_rivals - log(SHARES["best row"] * delta)) / (2 * allowance**2))
