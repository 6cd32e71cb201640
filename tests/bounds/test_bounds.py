"""Every printed bound, by simulation, with controls that must fail."""

from itertools import combinations

import numpy as np
import pytest
from oracle import entry, named, normal
from pytest import approx  # noqa: PT013

from benchmarks.audit import SCENARIOS, SUBJECTS, audit
from scheffe_cli import choose, fit, learn_gaussian, tournament
from scheffe_cli.bounds import theorems as bounds
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.data.precision import DOUBLES
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.spec import load_spec
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.words import above, below

QUICK = [subject for subject in SUBJECTS if subject.startswith(("choose", "tournament"))]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_the_bounds_of_a_run_hold_together_at_their_stated_rate(subject):
    # At δ = 0.5 the allowances are at their narrowest, so a wrong constant shows soonest.
    runs = 8 if subject in QUICK else 2
    failed = sum(audit(subject, scenario, range(runs), delta=0.5)[0] for scenario in SCENARIOS)
    assert failed <= 0.5 * runs


@pytest.mark.parametrize(
    ("subject", "scenario", "bound"),
    [
        ("tournament", "true", "tv_lower"),
        ("tournament", "true", "opt_lower"),
        ("tournament", "true", "additive"),
        ("tournament", "true", "margin"),
        ("tournament round-robin", "true", "additive"),
        ("learn-gaussian", "true", "tv_lower"),
    ],
)
def test_control_with_no_allowance_for_sampling_error_the_bounds_fail(
    monkeypatch, subject, scenario, bound
):
    monkeypatch.setattr(Allowances, "_widened", lambda self, allowance, pieces: 0 * allowance)
    assert min(audit(subject, scenario, range(25))[1][bound]) < 0


def coin_failures(runs, delta):
    """A coin leaves Hoeffding's inequality the least to spare."""
    r = np.random.default_rng(1)
    spec = load_spec([entry("bernoulli", p=[0.44, 0.5, 0.56], name="coin")])
    failures = dict.fromkeys(
        ["tv_lower", "tv_upper", "opt_lower", "certificate", "additive", "any"], 0
    )
    for heads in r.binomial(200, 0.5, runs):
        result = tournament([0, 1], spec, counts=[200 - heads, heads], delta=delta)
        proved, error = result.bounds, abs(result.winner.entry["p"] - 0.5)
        wrong = {
            "tv_lower": proved.tv_lower > error,
            "tv_upper": proved.tv_upper < error,
            "opt_lower": proved.opt_lower > 0,
            "certificate": proved.certificate < error,
            "additive": proved.additive < error,
        }
        for key, failed in (wrong | {"any": any(wrong.values())}).items():
            failures[key] += failed
    return failures


def test_on_a_coin_the_bounds_fail_no_more_often_than_delta():
    assert coin_failures(300, 0.2)["any"] <= 0.2 * 300


def test_control_on_a_coin_each_bound_fails_with_a_tenth_of_its_allowance(monkeypatch):
    hoeffding = Allowances._hoeffding
    monkeypatch.setattr(Allowances, "_hoeffding", lambda *arguments: hoeffding(*arguments) / 10)
    assert min(coin_failures(150, 0.05).values()) > 0.05 * 150


def norms_against_uniform(x, count, size=10**6):
    subset = Hypotheses(load_spec([entry("uniform", low=0, high=1)]), DOUBLES).entire.subset(
        np.arange(1)
    )
    found = Discrepancy.of(subset, sample_from(x, resolution=0), size)
    return found, np.array([norm[0] for norm, _ in zip(found.norms(), range(count), strict=False)])


def test_the_interval_norm_is_that_of_brute_force(r):
    found, norms = norms_against_uniform(r.random(6), 3)
    path = found.path[:, 0]
    for pieces, norm in enumerate(norms, start=1):
        ends = (
            path[list(chosen)]
            for k in range(1, pieces + 1)
            for chosen in combinations(range(len(path)), 2 * k)
        )
        assert norm == approx(max(abs(end[1::2].sum() - end[::2].sum()) for end in ends))


def test_a_grid_hides_no_more_of_the_norm_than_is_added_back(r):
    for _ in range(20):
        x = r.beta(1.1, 1, 3000)
        exact, (coarse, norms) = (
            norms_against_uniform(x, 4)[1],
            norms_against_uniform(x, 4, size=50),
        )
        assert (norms <= exact + 1e-12).all()
        assert (norms + 2 * np.arange(1, 5) * coarse.hidden() >= exact).all()


def test_the_allowance_for_k_intervals_holds_where_hoeffdings_would_not(r):
    norms = np.array([norms_against_uniform(r.random(1000), 6)[1] for _ in range(200)])
    allowance = Allowances(1000, 0.05, 1, fixed=False).intervals(np.arange(1.0, 7))
    assert (norms > allowance).any(axis=1).mean() <= 0.05
    assert np.quantile(norms, 0.95, axis=0)[[0, 1, 2, 5]] == approx(
        [0.055, 0.074, 0.089, 0.12], abs=0.006
    )
    assert (norms[:, 5] > np.sqrt(np.log(1 / 0.05) / 2000)).all()


@pytest.mark.parametrize("n", [10, 100, 3000])
def test_the_margin_holds_on_every_interval_and_is_within_half_of_the_least_possible(r, n):
    gaps = np.arange(1, n + 1) / n - np.sort(r.random((2000, n)), axis=1)
    kuiper = np.ptp(gaps, axis=1) + 1 / n
    least = np.quantile(kuiper, 0.95)
    assert least < Allowances(n, 0.05, 1, fixed=False).margin < 1.5 * least


def test_the_search_over_k_stops_only_when_more_intervals_cannot_help(r):
    x = (r.integers(20, size=20_000) + r.random(20_000) ** 3) / 20
    found, norms = norms_against_uniform(x, 64, size=2000)
    allowances = Allowances(20_000, 0.05, 1, fixed=False)
    best = (norms - allowances.intervals(np.arange(1.0, 65))).max()
    assert bounds.interval_lower(found, allowances)[0] == approx(best)


@pytest.mark.parametrize("size", [2, 3, 50, 1000])
def test_the_promise_of_minimum_distance_is_tighter_than_the_union_over_all_sets(r, size):
    proved = tournament(r.normal(size=1000), [normal({"from": -1, "to": 1, "count": size})]).bounds
    assert proved.factor == 3
    assert 2 * np.sqrt(np.log((size - 1) / 0.05) / 2000) <= proved.additive
    assert proved.additive <= 2 * np.sqrt(np.log(4 * size**2 / 0.05) / 2000)


def test_only_what_is_proved_is_printed(r):
    x = r.normal(size=500)

    def printed(result):
        return {key for key, value in vars(result.bounds).items() if value is not None} - {
            "confidence",
            "margin",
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


def test_thinning_widens_every_allowance():
    exact, thinned = (Allowances(10**8, 0.05, 5, True, rank_error=error) for error in (0, 1e-6))
    pieces = np.array([1.0, 4.0])
    for allowance in ("intervals", "best_row", "any_set"):
        assert getattr(thinned, allowance)(pieces) - getattr(exact, allowance)(pieces) == approx(
            [2e-6, 8e-6]
        )


def test_printed_bounds_are_rounded_outward():
    assert (above(0.12301), below(0.12399), above(0.00123), below(1e-7 * 1.99)) == (
        "0.124",
        "0.123",
        "0.0013",
        "0.00000019",
    )
