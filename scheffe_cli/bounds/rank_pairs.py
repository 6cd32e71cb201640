"""The truth's mass between two order statistics, for a sparse system of ranks.

With X_0 = -∞ and X_(n+1) = +∞, p((X_i, X_j)) <= B <= p([X_i, X_j]) for a B that is
Beta(j - i, n + 1 - j + i), whatever p is. The system follows Rivera and Walther (2013).
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.bounds.deviations import least_probability, most_probability

# The evenly spaced ranks number at most this, so that the cost does not grow with n.
_GRID = 2048
# A pair's ends lie on a grid of between this many and twice this many steps to its length.
_STEPS = 2
# Each tail holds about this many times the draws of the one before.
_TAIL_GROWTH = 1.3
# How the chance is split among inner intervals, single tails, and both tails together.
_INNER, _ONE_TAIL, _BOTH_TAILS = 0.5, 0.2, 0.3


@dataclass(frozen=True, eq=False)
class RankPairs:
    """Pairs of one kind have one length and one share, so a limit is worked out once a kind."""

    n: int
    ranks: Ints
    """Every rank that is an end of a pair, rising from 0 to n + 1."""
    first: Ints
    """For each pair, the place of its i in `ranks`."""
    last: Ints
    """For each pair, the place of its j."""
    kind: Ints
    lengths: Ints
    """For each kind, j - i."""
    shares: Floats
    """For each kind, the share of the chance that one pair has. Over all pairs they sum to 1."""


@lru_cache(maxsize=16)
def rank_pairs(n: int) -> RankPairs:
    """The system for n draws. It depends on nothing else."""
    spacing = -(-(n + 1) // _GRID)
    grid = np.arange(0, n + 2, spacing)
    tails = np.unique(np.rint(_TAIL_GROWTH ** np.arange(np.log(n / 2 + 1) / np.log(_TAIL_GROWTH))))
    tails = tails.astype(np.int64)
    ranks = np.unique(np.r_[grid, tails, n + 1 - tails, n + 1])
    places, end = ranks.searchsorted(grid), len(ranks) - 1
    lefts, rights = ranks.searchsorted(tails), ranks.searchsorted(n + 1 - tails)

    scales = _scales(len(grid))
    inner = [
        (places[: -steps * stride : stride], places[steps * stride :: stride], 1 / len(scale))
        for stride, scale in scales
        for steps in scale
    ]
    apart = lefts < rights
    sizes = np.array([len(first) for first, _, _ in inner], dtype=np.int64)
    counts = np.r_[sizes, np.full(len(tails), 2), np.ones(apart.sum(), dtype=np.int64)]
    weights = np.r_[
        [_INNER * weight / len(scales) for _, _, weight in inner],
        np.full(len(tails), _ONE_TAIL / len(tails)),
        np.full(apart.sum(), _BOTH_TAILS / len(tails)),
    ]
    first = np.concatenate([*(k[0] for k in inner), np.c_[0 * lefts, rights].ravel(), lefts[apart]])
    last = np.concatenate(
        [*(k[1] for k in inner), np.c_[lefts, 0 * rights + end].ravel(), rights[apart]]
    )
    one_of_each = counts.cumsum() - 1
    lengths = ranks[last[one_of_each]] - ranks[first[one_of_each]]
    kind = np.arange(len(counts)).repeat(counts)
    return RankPairs(n, ranks, first, last, kind, lengths, weights / weights.sum() / counts)


def _scales(points: int) -> list[tuple[int, range]]:
    """For each stride through the grid, the lengths in strides, up to half of the grid."""
    scales, stride = [], 1
    while _STEPS * stride <= points // 2:
        longest = min(2 * _STEPS - 1, points // 2 // stride)
        scales.append((stride, range(_STEPS if stride > 1 else 1, longest + 1)))
        stride *= 2
    return scales


@lru_cache(maxsize=16)
def mass_limits(n: int, chance: float) -> tuple[Floats, Floats]:
    """L and U for each pair: L <= p([X_i, X_j]) and p((X_i, X_j)) <= U, but for the chance."""
    pairs = rank_pairs(n)
    lengths, each_side = pairs.lengths.astype(np.float64), chance * pairs.shares / 2
    least = least_probability(lengths, n, each_side)
    most = most_probability(lengths - 1, n, each_side)
    return least[pairs.kind], most[pairs.kind]
