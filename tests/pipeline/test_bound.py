"""The theorems as a result prints them: pinned by hand, and the same whoever the rivals are."""

import numpy as np
import pytest
from oracle import entry, named, normal
from pytest import approx  # noqa: PT013
from scipy import special

from scheffe_cli import choose, fit, learn_gaussian, tournament
from scheffe_cli.data.sample import Sample
from scheffe_cli.pipeline import plans
from scheffe_cli.pipeline.run import run
from scheffe_cli.settings import Settings
from scheffe_cli.words import above, below

COINS = [entry("bernoulli", p=[0.4, 0.45, 0.7], name="coin")]


def tossed(spec=COINS, **options):
    """10,000 tosses, half of them heads. tests/bounds/test_allowances.py has the allowances."""
    return tournament([0, 1], spec, counts=[5000, 5000], **options)


def close_to(value):
    return approx(value, abs=1.5e-5)


def test_the_bounds_of_minimum_distance_by_hand():
    result = tossed()
    bounds, lower = result.bounds, [row.tv_lower for row in result.table]
    assert lower == close_to([0.05 - 0.0161292, 0.1 - 0.0161292, 0.2 - 0.0161292])
    assert bounds.tv_lower == bounds.opt_lower == lower[0]
    assert bounds.tv_upper == close_to(0.05 + 0.0200080)
    assert bounds.range_upper == close_to(0.05 + 0.0193157)
    assert bounds.certificate == close_to(0.05 + 0.0176276)
    assert (bounds.factor, bounds.additive) == (3, close_to(2 * 0.0176276))


def test_the_promise_of_the_round_robin_by_hand():
    bounds = tossed(method="round-robin").bounds
    assert (bounds.factor, bounds.additive) == (9, close_to(8 * 0.0193157))


def test_the_promise_of_never_losing_by_hand():
    # It needs an accuracy of twice the allowance, 0.0352552.
    assert "the winner is within 0.216." in tossed(method="never-loses", epsilon=0.036).notes[0]
    assert "promises nothing" in tossed(method="never-loses", epsilon=0.035).notes[0]
    assert "within 0.212." in tossed(method="never-loses").notes[0]


def test_opt_lower_of_a_long_list_comes_from_the_scores():
    spec = [
        entry("bernoulli", p={"from": 0.1, "to": 0.45, "count": 300}),
        entry("bernoulli", p=0.9),
    ]
    assert tossed(spec).bounds.opt_lower == approx(0.05 - 0.0193157, abs=1e-5)


def test_a_clear_win_needs_the_lead_to_pass_the_allowance():
    # The lead is 0.5 less the midpoint, against √(ln(2 / 0.002) / 2) / 100 = 0.0185846.
    def status(rival):
        return tossed(named(*(entry("bernoulli", p=p) for p in (0.5, rival))), expect="h0").status

    assert (status(0.537), status(0.5373)) == (3, 0)


@pytest.mark.parametrize(
    "rivals",
    [
        [entry("poisson", mean=1)],
        [entry("point", value=1), entry("poisson", mean=2, shift=0.5)],
        [normal({"from": 20, "to": 30, "count": 700})],
        [entry("gamma", shape=2, scale=1.1), entry("lognormal", fit=True)],
    ],
)
@pytest.mark.parametrize("fault", ["shift", "cut", "ripple", "none"])
def test_rivals_do_not_change_a_lower_bound(r, rivals, fault):
    x, own = r.gamma(2, 1, 20_000), entry("gamma", shape=2, scale=1, name="own")
    x = {"shift": x + 0.05, "cut": x[x < 8], "ripple": x + np.sin(30 * x) / 60, "none": x}[fault]
    alone, among = (tournament(x, [own, *others]) for others in ([], rivals))
    assert [row.tv_lower for row in among.table if row.name == "own"] == [alone.bounds.tv_lower]
    assert (alone.bounds.tv_lower > 0) == (fault != "none")


def test_every_row_of_a_long_table_has_a_true_lower_bound(r):
    spec = [normal({"from": 0, "to": 3, "count": 301})]
    for row in tournament(r.normal(size=5000), spec, method="round-robin").table:
        distance = 2 * special.ndtr(row.distribution["mean"] / 2) - 1
        assert distance - 0.06 < row.tv_lower <= distance


def test_a_fit_gets_no_evidence_that_needs_a_fixed_candidate(r):
    # A fixed table with these shares would be right, and the fitted one is no nearer for that.
    x = r.integers(3000, size=3000)
    fitted = tournament(x, [entry("categorical", fit=True)])
    assert fitted.bounds.tv_upper >= 1 - len(np.unique(x)) / 3000


def test_thinning_proves_nothing_false_and_keeps_a_real_misfit(r):
    plan = plans.tournament([normal()], "min-distance", None)

    def thinned(x):
        """Every 500th order statistic stands for itself and those before it."""
        sample = Sample(
            np.sort(x)[499::500], np.arange(0, len(x) + 1, 500), rank_error=500 / len(x)
        )
        return run(plan, sample, Settings()).bounds

    assert [thinned(r.normal(size=50_000)).tv_lower for _ in range(10)] == [0] * 10
    shifted = thinned(r.normal(0.2, 1, 50_000))
    assert 0.04 < shifted.tv_lower < 0.0797 < shifted.range_upper


def lifetimes(r, shape, n=4000):
    x, limits = 1000 * r.weibull(shape, n), r.uniform(300, 2500, n)
    return np.minimum(x, limits), x > limits


def test_limits_that_differ_by_row_leave_wide_bounds_and_an_approximate_verdict(r):
    spec = [entry("weibull", shape=2, scale=1000)]
    x, censored = lifetimes(r, 2)
    right = tournament(x, spec, censored=censored, max_tv=0.05)
    assert (right.verdict, right.judgement.basis) == ("good", "censoring as independent")
    assert right.bounds.tv_lower == 0
    assert censored.mean() < right.bounds.margin < right.bounds.range_upper
    assert (right.status, "censored rows could hide" in right.gates[0].message) == (3, True)

    x, censored = lifetimes(r, 1.5)
    wrong = tournament(x, spec, censored=censored, max_tv=0.01)
    assert 0.01 < wrong.bounds.tv_lower < wrong.judgement.misfit < 0.14
    assert (wrong.verdict, wrong.status) == ("poor", 1)


@pytest.mark.parametrize("hidden", [np.greater, np.greater_equal])
def test_counts_censored_at_or_past_their_limits_are_judged_fairly(r, hidden):
    x, limits = r.poisson(3, (2, 20_000))

    def verdict(mean):
        spec = [entry("poisson", mean=mean)]
        return tournament(np.minimum(x, limits), spec, censored=hidden(x, limits)).verdict

    assert (verdict(3), verdict(1.5)) == ("good", "poor")


def test_one_censored_row_hides_no_more_than_one_row(r):
    def gate(x, spec, max_tv):
        x[0] -= 0.001
        return tournament(x, spec, censored=np.arange(len(x)) == 0, max_tv=max_tv)

    uniform, x = [entry("uniform", low=0, high=1)], r.random(10**6)
    assert gate(np.where((x > 0.5056) & (x < 0.5141), 0.5141, x), uniform, 0.004).status == 1
    assert gate(x, uniform, 0.004).status == 0
    assert gate(np.r_[x[:999], 1.5], uniform, 0).status == 1
    far = gate(np.where(r.random(20_000) < 0.003, 8, 0) + r.normal(size=20_000), [normal()], 0)
    assert (far.status, far.verdict) == (1, "close")


def test_a_gate_never_rests_on_the_estimate(r):
    # Only the longest lives are censored, and early, so the estimate is far off; the truth is not.
    x = r.exponential(size=5000)
    result = tournament(
        np.where(x > 1.5, r.random(5000), x),
        [entry("exponential", scale=1)],
        censored=x > 1.5,
        max_tv=0.02,
    )
    assert (result.verdict, result.bounds.tv_lower, result.status) == ("poor", 0, 3)


def test_with_a_common_limit_everything_holds_on_the_cells(r):
    x, spec = r.exponential(size=20_000), [entry("exponential", scale=1)]
    right = tournament(x.clip(max=1), spec, censored=x > 1, max_tv=0.03)
    assert (right.status, right.judgement.basis, right.bounds.tv_lower) == (0, "proved", 0)
    assert tournament((x * 1.2).clip(max=1), spec, censored=x * 1.2 > 1, max_tv=0.03).status == 1


def test_only_what_is_proved_is_printed(r):
    x = r.normal(size=500)

    def printed(result):
        return {key for key, value in vars(result.bounds).items() if value is not None} - {
            "confidence",
            "margin",
            "range_upper",
            "opt_over",
        }

    pair = named(normal(), normal(1))
    assert printed(tournament(x, [normal()])) == {"tv_lower", "opt_lower"}
    assert printed(choose(x, pair)) == {
        "tv_lower",
        "opt_lower",
        "certificate",
        "factor",
        "additive",
    }
    assert printed(choose(x, pair, epsilon=0.1)) == {"tv_lower", "opt_lower", "certificate"}
    assert printed(fit(x)) == {"tv_lower", "opt_lower", "certificate"}
    assert printed(learn_gaussian(x)) == {"tv_lower", "certificate"}
    assert "tv_upper" not in printed(choose(x.round(1), pair))
    assert "tv_upper" in printed(choose(x.round(1), pair, resolution=0.1))


def test_a_fitted_table_gets_no_credit_for_matching_its_own_sample(r):
    result = fit([f"label {code}" for code in r.integers(2000, size=300)])
    assert result.bounds.tv_upper >= 1 - len(result.winner.entry["values"]) / 2000


def test_draws_stored_as_the_end_of_a_support_are_no_evidence_against_it(r):
    x = r.beta(0.1, 0.1, 10**6)
    assert (x == 1).mean() > 0.005
    assert tournament(x, [entry("beta", a=0.1, b=0.1)]).bounds.tv_lower == 0


def test_printed_bounds_are_rounded_outward():
    assert (above(0.12301), below(0.12399), above(0.00123), below(1e-7 * 1.99)) == (
        "0.124",
        "0.123",
        "0.0013",
        "0.00000019",
    )
