"""Whole comparisons against distributions whose distance and quantiles are known."""

import numpy as np
import pytest
import scipy.stats
from scipy.signal import lfilter

from scheffe_cli import compare
from scheffe_cli.bounds import two_sample
from scheffe_cli.comparison import changes, evidence
from scheffe_cli.comparison.pooled import Pooled
from scheffe_cli.io.memory import sample_from


def draws(shares, n, r):
    """The last share is that of the missing rows."""
    return r.choice([*range(len(shares) - 1), np.nan], n, p=shares)


def named(x):
    return [None if np.isnan(value) else f"label {value}" for value in x]


SHARES = {
    "alike": ([0.5, 0.2, 0.1, 0.1, 0.1], [0.5, 0.2, 0.1, 0.1, 0.1]),
    "one gains": ([0.7, 0.3, 0, 0], [0.3, 0.7, 0, 0]),
    "a new value": ([0.6, 0, 0.4, 0], [0.42, 0.3, 0.28, 0]),
    "more missing": ([0.45, 0.45, 0.1], [0.25, 0.25, 0.5]),
    "in many places": ([0.09, 0.01] * 10 + [0], [0.01, 0.09] * 10 + [0]),
}


@pytest.mark.parametrize("as_labels", [False, True])
@pytest.mark.parametrize(("n", "m"), [(150, 150), (30, 600)])
@pytest.mark.parametrize("name", SHARES)
def test_with_ties_the_bounds_hold_and_are_not_idle(name, n, m, as_labels, r):
    p, q = SHARES[name]
    truth, form = np.abs(np.subtract(p, q)).sum() / 2, named if as_labels else list
    found = [
        compare(form(draws(p, n, r)), form(draws(q, m, r)), delta=0.3).bounds for _ in range(20)
    ]
    assert sum(not b.tv_lower <= truth <= (b.tv_upper or 1) for b in found) <= 6
    assert np.mean([b.tv_lower for b in found]) >= truth * (0.3 if n == m else 0.08)


@pytest.mark.parametrize(
    ("n", "m", "shift"), [(6, 9, 0), (300, 40, 0), (300, 300, 1), (25, 900, 3)]
)
def test_without_ties_all_bounds_and_intervals_hold_together(n, m, shift, r):
    truth, failures = 2 * scipy.stats.norm.cdf(shift / 2) - 1, 0
    for _ in range(60):
        found = compare(r.normal(size=n), r.normal(shift, 1, m), delta=0.3)
        holds = found.bounds.tv_lower <= truth <= found.bounds.range_upper
        inside = [(c.low or -np.inf) <= shift <= (c.high or np.inf) for c in found.changes[1:]]
        failures += not (holds and all(inside))
    assert failures <= 18
    assert shift == 0 or found.bounds.tv_lower > truth / 3


@pytest.mark.parametrize("kind", ["numbers", "gated", "labels"])
def test_the_chances_spent_add_up_to_delta(kind, monkeypatch, r):
    spent = {}

    def record(module, name, amount):
        original = getattr(module, name)

        def recording(*arguments):
            spent.update(amount(*arguments))
            return original(*arguments)

        monkeypatch.setattr(module, name, recording)

    def sets(tables, levels, n, m, chance):
        return {"unshared": chance, len(spent): np.exp(levels).sum() * (len(levels) != unions[0])}

    def all_unions(pooled, chance):
        unions[0] = len(pooled) - 1
        return {"unions": chance}

    unions = [None]
    record(evidence, "distance_lower", sets)
    record(evidence, "log_levels_of_unions", all_unions)
    record(evidence, "gap_allowance", lambda n, m, a: {"upper": a * (1 + (kind != "labels"))})
    record(changes, "box_ranks", lambda n, level, chance: {f"p{level}": chance})
    x = [np.where(r.random(900) < 0.1, np.nan, r.poisson(30, 900)) for _ in range(2)]
    limits = {"max_increase": ["p90=1", "p95=1"]} if kind == "gated" else {}
    compare(*(map(named, x) if kind == "labels" else x), delta=0.2, **limits)
    # Of every range between the cuts, only the widest gap is tested.
    untested = {"numbers": 0.005, "gated": 0.0025, "labels": 0}[kind] * 0.2
    assert sum(spent.values()) + untested == pytest.approx(0.2, abs=2e-6)


def test_the_widest_gap_is_tested_at_a_level_that_covers_every_range(monkeypatch):
    seen = []
    monkeypatch.setattr(
        evidence, "distance_lower", lambda *a: seen.append(a[1]) or two_sample.distance_lower(*a)
    )
    compare([1, 2, 3] * 30, [1, 2, 3] * 30, delta=0.2, independent=True)
    # Three values have six cuts, so fewer than 36 ranges, counting both directions.
    assert np.exp(seen[2]) == pytest.approx([0.005 * 0.2 / 36] * 2)


def test_pooled_order_statistics_are_those_of_the_sorted_rows(r):
    for size, other in [(1, 1), (1, 50), (70, 2), (200, 300)]:
        x, y = r.integers(0, 40, size) / 2, r.integers(5, 30, other)
        pooled = Pooled(sample_from(x, resolution=0), sample_from(y, resolution=0))
        assert pooled.values_at(np.arange(1, size + other + 1)).tolist() == sorted([*x, *y])


@pytest.mark.parametrize(("n", "m", "digits"), [(400, 300, 0), (400, 900, 9), (30_000, 9000, 9)])
def test_range_upper_is_the_largest_gap_on_any_range_and_hoeffdings_term(n, m, digits, r):
    x, y = r.normal(0, 3, n).round(digits), r.normal(0, 4, m).round(digits)
    gaps = [scipy.stats.ks_2samp(x, y, side, "asymp").statistic for side in ("less", "greater")]
    exact = sum(gaps) + np.sqrt(np.log(100 / 0.05) / 2 * (1 / n + 1 / m))
    assert exact - 1e-12 <= compare(x, y).bounds.range_upper <= exact + (n > 999) * 0.004 + 1e-12


def test_tv_upper_by_hand():
    before, after = ["a"] * 600 + ["b"] * 400, ["a"] * 500 + ["b"] * 300 + [None] * 200
    found = compare(before, after, delta=100 * np.exp(-10))
    assert found.bounds.tv_upper == pytest.approx(0.2 + 0.1)
    assert found.bounds.range_upper is None


def test_the_bound_is_the_same_either_way_round_and_in_any_order_and_as_counts(r):
    x, y = r.poisson(8, 3000), r.poisson(9, 2000)
    found = compare(x, y)
    assert compare(y, x).bounds.tv_lower == pytest.approx(found.bounds.tv_lower, rel=1e-6)
    assert compare(r.permutation(x), np.sort(y)).to_dict() == found.to_dict()
    (a, times_a), (b, times_b) = (np.unique(each, return_counts=True) for each in (x, y))
    assert compare(a, b, counts=(times_a, times_b)).to_dict() == found.to_dict()


def test_a_change_in_many_places_adds_up(r):
    x = r.random(40_000)
    combed = (np.floor(r.random(40_000) * 4) + r.random(40_000) / 2) / 4
    found = compare(x, combed).bounds
    assert found.range_upper < 0.2 < 0.4 < found.tv_lower <= 0.5


def test_five_runs_a_side_can_show_a_change():
    assert compare([1.1, 1.3, 1.0, 1.4, 1.2], [2.1, 2.3, 2.0, 2.4, 2.2]).verdict == "changed"
    assert compare([1.1, 1.3, 1.0], [2.1, 2.3, 2.0]).verdict == "unsure"


def test_dependent_rows_widen_everything_unless_called_independent(r):
    pairs = [lfilter([1], [1, -0.97], r.normal(size=(2, 4000))) for _ in range(15)]
    careful = [compare(*pair) for pair in pairs]
    naive = [compare(*pair, independent=True) for pair in pairs]
    assert sum(each.verdict == "changed" for each in careful) <= 2
    assert sum(each.verdict == "changed" for each in naive) >= 10
    assert careful[0].before.effective_n < 400 < naive[0].before.effective_n == 4000
    for wide, narrow in zip(careful[0].changes[:2], naive[0].changes, strict=False):
        assert wide.high - wide.low > 3 * (narrow.high - narrow.low)


def test_a_quantiles_interval_is_the_range_of_the_change_over_the_boxes():
    x, y = np.arange(1.0, 501), 3 * np.arange(1.0, 301)
    chances = two_sample.box_chances(0.08 * 0.05, 8) / 2
    lows = [scipy.stats.binom.ppf(a, n, 0.5) for a, n in ((chances, 500), (chances[::-1], 300))]
    highs = 501 - lows[0], 301 - lows[1]
    median = compare(x, y, quantiles=[0.5], resolution=0).changes[1]
    assert (median.before, median.after) == (250, 450)
    assert (median.low, median.high) == (min(3 * lows[1] - highs[0]), max(3 * highs[1] - lows[0]))


def test_the_means_interval_is_welchs_and_says_that_it_is_approximate(r):
    x, y = r.poisson(4, 300) + 1e9, r.poisson(5, 200) + 1e9
    mean = compare(x, y, quantiles=[0.5]).to_dict()["changes"][0]
    welch = scipy.stats.ttest_ind(y, x, equal_var=False).confidence_interval(1 - 0.08 * 0.05)
    assert [mean["low"], mean["high"]] == pytest.approx(welch, abs=1e-4)
    assert mean["approximate"]


def test_a_thinned_sample_shows_no_false_change_and_widens_the_upper_bound(monkeypatch, r):
    x, y = r.normal(size=(2, 20_000))
    whole = compare(x, y).bounds
    monkeypatch.setattr("scheffe_cli.io.tally.DISTINCT_VALUES", 1000)
    monkeypatch.setattr("scheffe_cli.io.tally.ORDER_STATISTICS", 128)
    thinned = compare(x, y)
    assert thinned.before.sample.rank_error > 0
    assert thinned.verdict == "same"
    assert thinned.bounds.range_upper > whole.range_upper
