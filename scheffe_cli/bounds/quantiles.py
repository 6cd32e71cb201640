"""Intervals for the truth's quantiles that assume no family."""

from bisect import bisect_left

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.sample import Sample


def quantile_ranks(n: int, level: float, chance: float) -> tuple[int, int]:
    """Ranks i and j with X_i <= the quantile <= X_j, but for half the chance on each side.

    X_i passes the quantile only if fewer than i draws are at or below it, a binomial tail.
    """

    def too_high(level: float) -> int:
        def risky(rank: int) -> bool:
            return not special.betaincc(rank, n + 1 - rank, level) <= chance / 2

        return 1 + bisect_left(range(1, n + 1), True, key=risky)

    return too_high(level) - 1, n + 2 - too_high(1 - level)


def order_statistics(sample: Sample, ranks: Ints, n: int, side: int = 0) -> Floats:
    """X_i for each rank i among n, where the sample is worth n draws; infinite at 0 and n + 1.

    After thinning, side -1 gives a value at or below it, and side +1 one at or above it.
    """
    share = (ranks - 0.5) / n + side * sample.rank_error
    below, above = (ranks < 1) | (share < 0), (ranks > n) | (share > 1)
    return np.where(below, -np.inf, np.where(above, np.inf, sample.quantile(share)))


def quantile_intervals(
    sample: Sample, levels: Floats, chance: float, n: int | None = None
) -> tuple[Floats, Floats]:
    """The ends for each level, each interval with the whole chance. `n` is the effective n.

    An end is infinite where the data do not reach. On rounded data these are the ends for the
    rounded truth.
    """
    n = sample.n if n is None else n
    ranks = np.array([quantile_ranks(n, level, chance) for level in levels.tolist()], np.int64)
    lows, highs = ranks.reshape(-1, 2).T
    return order_statistics(sample, lows, n, -1), order_statistics(sample, highs, n, +1)
