"""Each two-sample formula against a value worked out by hand, and against brute force."""

from itertools import combinations, permutations, product
from math import comb, exp, sqrt

import numpy as np
import pytest
import scipy.stats

from scheffe_cli.bounds.two_sample import (
    Tables,
    box_chances,
    distance_lower,
    gap_allowance,
    log_fisher_tail,
    log_levels_by_weight,
    log_levels_of_unions,
    still_shown,
    unshared_rows,
)
from scheffe_cli.bounds.two_sample_changes import box_ranks, mean_allowance


def tables(*rows):
    return Tables(*np.array(rows, dtype=float).T)


def exact_tail(a, b, c, d):
    return scipy.stats.hypergeom.sf(a - 1, a + b + c + d, a + c, a + b)


def test_fishers_tail_by_hand():
    # Five all in and five all out: 1 / C(10, 5). With (4, 1, 1, 4) the first term is 25/252, and
    # the next is 1/25 of it, so the series gives 25/252 × 25/24 where the truth is 26/252.
    found = np.exp(log_fisher_tail(tables((5, 0, 0, 5), (4, 1, 1, 4), (2, 3, 3, 2), (0, 0, 0, 0))))
    assert found[:2] == pytest.approx([1 / 252, 25 / 252 * 25 / 24], rel=0.02)
    assert found[2:].tolist() == [1, 1]


def test_fishers_tail_is_never_below_the_exact_one_and_close_where_it_matters(r):
    rows = np.r_[[*product(range(7), repeat=4)][1:], np.rint(10 ** r.uniform(0, 4, (600, 4)))]
    found, exact = np.exp(log_fisher_tail(tables(*rows))), exact_tail(*rows.astype(int).T)
    assert (found >= exact * (1 - 1e-9)).all()
    small = (exact < 0.005) & (exact > 1e-200)
    assert small.sum() > 100
    assert (found[small] <= 1.15 * exact[small]).all()


def test_fishers_tail_keeps_its_accuracy_at_the_largest_counts():
    n = 10**15
    lead = round(4 * sqrt(n / 2))
    found = log_fisher_tail(tables((n / 2 + lead, n / 2 - lead, n / 2, n / 2)))
    # Four standard errors, where the geometric series gives Mills's bound.
    assert exp(found[0]) == pytest.approx(scipy.stats.norm.pdf(4) / 4, rel=1e-4)


def test_removing_rows_is_at_its_worst_from_the_leading_cells():
    for a, b, c, d in [(9, 3, 2, 8), (6, 2, 2, 30), (20, 5, 4, 6)]:
        every = [exact_tail(a - i, b - 2 + i, c - 1 + j, d - j) for i in range(3) for j in range(2)]
        for level, shown in ((max(every) * 0.999, False), (max(every) * 1.3, True)):
            assert still_shown(tables((a, b, c, d)), np.log([level]), 2, 1)[0] == shown


def test_a_set_that_cannot_reach_its_level_leaves_it_to_the_others():
    # Of 50 rows a side, 3 pooled rows can give at best 0.12, and 20 can give 9e-8.
    found = log_levels_by_weight(
        tables((3, 47, 0, 50), (10, 40, 10, 40), (40, 10, 40, 10), (0, 50, 0, 50)),
        np.array([5.0, 1, 3, 9]),
        0.04,
    )
    assert np.exp(found) == pytest.approx([0, 0.01, 0.03, 0])


def test_levels_depend_on_the_pooled_rows_alone_and_never_add_up_to_more(r):
    for _ in range(50):
        pooled, weights = r.integers(0, 40, 30), r.random(30)
        splits = [r.binomial(pooled, 0.5) for _ in range(2)]
        one, other = (
            log_levels_by_weight(
                tables(*np.c_[x, 60 - x, pooled - x, 90 - pooled + x]), weights, 0.05
            )
            for x in splits
        )
        assert np.array_equal(one, other)
        assert np.exp(one).sum() == pytest.approx(0.05)


def test_a_unions_level_by_hand():
    # Cells of 1 and 3 rows are drawn with chances 3/8 and 5/8: 1/8 + (3/16 + 5/16) / 4.
    assert np.exp(log_levels_of_unions(np.array([1.0, 3]), 0.1)) == pytest.approx([0.1 / 4])
    # With three equal cells: 1/16 + (1/3 / 2 + 2/9 / 6) / 4.
    assert np.exp(log_levels_of_unions(np.ones(3), 1)) == pytest.approx([1 / 16 + 11 / 216] * 2)


def test_the_levels_of_all_unions_add_up_to_less_than_the_chance():
    pooled, levels = np.array([1.0, 2, 5, 40, 300]), {}
    for order in map(list, permutations(range(5))):
        for size, level in enumerate(log_levels_of_unions(pooled[order], 0.05), 1):
            assert levels.setdefault(frozenset(order[:size]), level) == pytest.approx(level)
    assert len(levels) == 30
    assert 0.025 < np.exp([*levels.values()]).sum() <= 0.05


def test_the_boxes_by_hand():
    # Two boxes at 0.03: t_0 = 0.01, and t = 0.03 / (1 + 2 × 0.9).
    assert box_chances(0.03, 2) == pytest.approx([sqrt(0.03 / 2.8), 0.03 / 2.8])


@pytest.mark.parametrize("boxes", [1, 4, 8])
def test_all_boxes_fail_together_just_less_often_than_the_chance(boxes, r):
    chances, (first, second) = box_chances(0.1, boxes), r.random((2, 400_000, 1))
    failed = ~((first > chances) & (second > chances[::-1])).any(axis=1)
    assert 0.085 < failed.mean() <= 0.1005


def test_unshared_rows_is_the_binomial_quantile(r):
    # Of 3 rows at a half, all are unshared with chance 1/8, and two or more with 1/2.
    assert [unshared_rows(3, 0.5, chance) for chance in (0.1, 0.2, 0.6)] == [3, 2, 1]
    for n, distance, chance in zip(
        *10 ** r.uniform([0, -7, -9], [7, 0, -1], (200, 3)).T, strict=True
    ):
        assert unshared_rows(int(n), distance, chance) == scipy.stats.binom.isf(
            chance, int(n), distance
        )


def test_the_lower_bound_by_hand():
    """Five rows all in and five all out give 1/252, and 1/126 with any one row removed."""
    apart, chances = tables((1, 4, 1, 4), (5, 0, 0, 5)), box_chances(0.01, 4)
    assert distance_lower(apart, np.log([0.5, 1 / 300]), 5, 5, 0.01) == (0, None)
    lower, place = distance_lower(apart, np.log([0.5, 1 / 200]), 5, 5, 0.01)
    # So it is refuted while no box allows one unshared row: (1 - λ)^5 = 1 - t.
    assert (lower, place) == (pytest.approx(1 - (1 - chances[-1]) ** 0.2, rel=2e-3), 1)


@pytest.mark.parametrize(
    ("table", "level"),
    [((60, 40, 10, 70), 1e-3), ((40, 960, 2, 498), 0.01), ((498, 2, 900, 100), 0.01)],
)
def test_the_lower_bound_is_the_last_distance_refuted_in_every_box(table, level):
    a, b, c, d = table
    chances = box_chances(0.02, 4)

    def worst(distance):
        first = scipy.stats.binom.isf(chances, a + b, distance)
        second = scipy.stats.binom.isf(chances[::-1], c + d, distance)
        return exact_tail(a - first, b, c, d - second).max()

    lower, _ = distance_lower(tables(table), np.log([level]), a + b, c + d, 0.02)
    assert worst(lower) <= level < 1.15 * worst(lower * 1.01)


@pytest.mark.parametrize(
    ("n", "m", "p", "q"), [(12, 12, 0.5, 0.5), (25, 8, 0.9, 0.3), (9, 30, 1, 0.1), (20, 20, 0.3, 0)]
)
def test_the_lower_bound_fails_as_rarely_as_it_says_over_every_outcome(n, m, p, q):
    failing = 0.0
    for x, y in product(range(n + 1), range(m + 1)):
        chance = comb(n, x) * p**x * (1 - p) ** (n - x) * comb(m, y) * q**y * (1 - q) ** (m - y)
        if chance > 1e-7:
            lower, _ = distance_lower(tables((x, n - x, y, m - y)), np.log([0.2]), n, m, 0.1)
            failing += chance * (lower > p - q)
    assert failing <= (0.2 if p == q else 0.3)
    assert failing > 0.05 or p != q


def test_the_gap_allowance_by_hand():
    assert gap_allowance(100, 25, exp(-10)) == pytest.approx(0.5)


def test_the_gap_allowance_holds_for_a_fair_coin(r):
    gaps = r.binomial(40, 0.5, 100_000) / 40 - r.binomial(400, 0.5, 100_000) / 400
    assert 0.01 < (gaps > gap_allowance(40, 400, 0.1)).mean() < 0.1


def test_the_ranks_of_each_box_are_binomial_quantiles():
    chances, (lows, highs) = box_chances(0.01, 8), box_ranks(500, 0.9, 0.01)
    assert lows.tolist() == scipy.stats.binom.ppf(chances / 2, 500, 0.9).tolist()
    assert highs.tolist() == (scipy.stats.binom.isf(chances / 2, 500, 0.9) + 1).tolist()


def test_the_mean_allowance_is_welchs(r):
    for n, m in combinations([3, 10, 400], 2):
        x, y = r.normal(0, 5, n), r.normal(size=m)
        low, high = scipy.stats.ttest_ind(x, y, equal_var=False).confidence_interval(0.99)
        found = mean_allowance(np.array([x.var(), y.var()]), np.array([n, m]), 0.01)
        assert found == pytest.approx((high - low) / 2)
    assert mean_allowance(np.ones(2), np.array([1, 9]), 0.01) == np.inf
    assert mean_allowance(np.zeros(2), np.array([9, 9]), 0.01) == 0
