"""The system of rank pairs, its limits, and intervals for quantiles."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from scheffe_cli.arrays import floats
from scheffe_cli.bounds.quantiles import order_statistics, quantile_intervals, quantile_ranks
from scheffe_cli.bounds.rank_pairs import mass_limits, rank_pairs
from scheffe_cli.data.sample import Sample


@pytest.mark.parametrize("n", [1, 2, 3, 7, 100, 2047, 2048, 10**6, 10**15])
def test_the_system_is_small_and_its_shares_sum_to_one(n):
    pairs = rank_pairs(n)
    assert pairs.shares[pairs.kind].sum() == approx(1)
    assert (pairs.ranks[pairs.last] - pairs.ranks[pairs.first] == pairs.lengths[pairs.kind]).all()
    assert (pairs.ranks[0], pairs.ranks[-1], pairs.lengths.min()) == (0, n + 1, 1)
    assert pairs.lengths.max() <= n
    assert len(pairs.first) < 12_000


def test_the_limits_by_hand():
    # One draw has two pairs, each with two sides, and the mass on either side of it is uniform.
    assert np.array(mass_limits(1, 0.2)) == approx(np.array([[0.05, 0.05], [0.95, 0.95]]))


def test_each_limit_fails_with_exactly_its_share():
    pairs, (least, most) = rank_pairs(500), mass_limits(500, 0.01)
    mass = stats.beta(pairs.lengths[pairs.kind], 501 - pairs.lengths[pairs.kind])
    assert mass.cdf(least).sum() == approx(0.005)
    assert mass.sf(most).sum() == approx(0.005)


@pytest.mark.parametrize("n", [5, 200, 3000])
def test_the_limits_hold_together_and_are_not_far_too_wide(r, n):
    pairs, (least, most) = rank_pairs(n), mass_limits(n, 0.3)
    levels = np.pad(np.sort(r.random((300, n))), ((0, 0), (1, 1)), constant_values=(0, 1))
    masses = levels[:, pairs.ranks[pairs.last]] - levels[:, pairs.ranks[pairs.first]]
    assert 0.1 < ((masses < least) | (masses > most)).any(axis=1).mean() < 0.3


def test_the_ranks_for_a_quantile_by_hand():
    # Of ten fair coins, at most one is heads with chance 11/1024, and at most two with 56/1024.
    assert quantile_ranks(10, 0.5, 22.1 / 1024) == (2, 9)
    assert quantile_ranks(10, 0.5, 21.9 / 1024) == (1, 10)
    # 0.99^367 > 0.025 > 0.99^368: fewer draws may all lie below the 99th percentile.
    assert (quantile_ranks(367, 0.99, 0.05)[1], quantile_ranks(368, 0.99, 0.05)[1]) == (368, 368)


def test_quantile_intervals_cover_with_and_without_atoms(r):
    levels = floats(0.1, 0.5, 0.99)
    for truth in (stats.lognorm(2), stats.poisson(3)):
        covered, quantiles = [], truth.ppf(levels)
        for draws in truth.rvs((300, 60), random_state=r):
            values, counts = np.unique(draws, return_counts=True)
            low, high = quantile_intervals(
                Sample(values * 1.0, np.r_[0, counts.cumsum()]), levels, 0.2
            )
            covered.append((low <= quantiles) & (quantiles <= high))
        assert np.mean(covered, axis=0).min() >= 0.78
        assert high[-1] == np.inf


def test_order_statistics_among_fewer_draws_and_after_thinning():
    sample, ranks = Sample(np.arange(1.0, 101), np.arange(101)), np.array([0, 1, 5, 10, 11])
    assert order_statistics(sample, ranks, 10).tolist() == [-np.inf, 5, 45, 95, np.inf]
    thinned = replace(sample, rank_error=0.02)
    assert order_statistics(thinned, ranks, 100, -1).tolist() == [-np.inf, -np.inf, 3, 8, 9]
    assert order_statistics(thinned, ranks, 100, +1).tolist() == [-np.inf, 3, 7, 12, 13]
