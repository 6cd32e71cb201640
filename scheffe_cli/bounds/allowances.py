"""How far the sample can be from the truth, with δ shared out so that all hold together."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from math import ceil, log, sqrt

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, floats

# Shares of δ when there are several candidates, fixed before the data.
_BEST_ROW, _ALL_SETS, _SUPPORTS, _EXCESS_SETS = 0.25, 0.2, 0.05, 0.1


@dataclass(frozen=True)
class Allowances:
    n: int
    delta: float
    size: int
    """The number of candidates, M."""
    fixed: bool
    """Whether the candidates were fixed before the data. If not, only `intervals` is valid."""
    tolerance: float = 0.0
    rank_error: float = 0.0

    def intervals(self, pieces: Floats) -> Floats:
        """ε_K: for every union of K intervals, and every K at once."""
        pieces = np.maximum(pieces, 1)
        spent = (_SUPPORTS + _EXCESS_SETS + (_BEST_ROW + _ALL_SETS) * (self.size > 1)) * self.fixed
        log_odds = np.log(pieces * (pieces + 1) / ((1 - spent) * self.delta))
        expected = np.sqrt((2 * pieces + 0.25) / self.n)
        general = expected + np.sqrt(log_odds / (2 * self.n))
        # One interval is an arc of a circle, and Massart's inequality serves from each of m starts.
        starts = ceil(12 * sqrt(self.n))
        single = np.sqrt((log_odds + log(starts)) / (2 * self.n)) + 1 / starts
        return self._widened(np.where(pieces == 1, np.minimum(single, general), general), pieces)

    @property
    def margin(self) -> float:
        return float(self.intervals(floats(1))[0])

    def samples_for_margin(self, margin: float) -> int | None:
        """The least n at which the margin is at most this; None if the tolerance alone is more."""
        counts = range(1, 2**62)
        found = bisect_left(counts, True, key=lambda n: replace(self, n=n).margin <= margin)
        return counts[found] if found < len(counts) else None

    def best_row(self, pieces: Floats) -> Floats:
        """For the M - 1 sets of the best candidate, on each of which μ may fall short of p."""
        return self._on_sets(self.size - 1, _BEST_ROW, pieces)

    def any_set(self, pieces: Floats) -> Floats:
        """For all M (M - 1) Scheffé sets."""
        return self._on_sets(self.size * (self.size - 1), _ALL_SETS, pieces)

    def excess_set(self) -> float:
        """For the M sets on which p exceeds a fixed candidate."""
        return self._hoeffding(self.size, _EXCESS_SETS) + self.tolerance

    def least_outside(self, observed: Floats) -> Floats:
        """The least mass of p outside each fixed candidate's support, by Chernoff's bound."""
        limit = log(self.size / (_SUPPORTS * self.delta)) / self.n
        low, high = np.zeros_like(observed), observed
        for _ in range(40 if observed.any() else 0):
            middle = (low + high) / 2
            divergence = special.rel_entr(observed, middle) + special.rel_entr(
                1 - observed, 1 - middle
            )
            low, high = np.where(divergence > limit, (middle, high), (low, middle))
        return low - self.tolerance

    def _on_sets(self, sets: int, share: float, pieces: Floats) -> Floats:
        if not self.fixed:
            return self.intervals(pieces)
        return self._widened(np.full(pieces.shape, self._hoeffding(sets, share)), pieces)

    def _hoeffding(self, sets: int, share: float) -> float:
        return sqrt((log(max(sets, 1)) - log(share * self.delta)) / (2 * self.n))

    def _widened(self, allowance: Floats, pieces: Floats) -> Floats:
        thinning = 2 * pieces * self.rank_error if self.rank_error else 0.0
        return np.minimum(allowance + self.tolerance + thinning, 1.0)


def samples_for_best_row(log_rivals: float, allowance: float, delta: float) -> int:
    """The least n at which Hoeffding's part of `best_row` is at most the allowance."""
    return ceil((log_rivals - log(_BEST_ROW * delta)) / (2 * allowance**2))
