"""Every printed bound, by simulation, with controls that must fail."""

from itertools import islice

import numpy as np
import pytest
from oracle import entry

from benchmarks import power
from benchmarks.audit import QUICK, SCENARIOS, SUBJECTS, audit
from scheffe_cli import tournament
from scheffe_cli.bounds import allowances, upper
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.io.spec import load_spec


@pytest.mark.parametrize("subject", SUBJECTS)
def test_the_bounds_of_a_run_hold_together_at_their_stated_rate(subject):
    # At δ = 0.5 the allowances are at their narrowest, so a wrong constant shows soonest.
    runs = 4 if subject in QUICK else 1
    failed = sum(audit(subject, scenario, range(runs), delta=0.5)[0] for scenario in SCENARIOS)
    assert failed <= 0.5 * runs * len(SCENARIOS)


@pytest.mark.parametrize(
    ("subject", "scenario", "bound"),
    [
        ("tournament", "true", "tv_lower"),
        ("tournament", "true", "opt_lower"),
        ("tournament", "true", "additive"),
        ("tournament", "true", "margin"),
        ("tournament, one candidate", "wrong", "range_upper"),
        ("tournament round-robin", "true", "additive"),
        ("learn-gaussian", "true", "tv_lower"),
    ],
)
def test_control_with_no_allowance_for_sampling_error_the_bounds_fail(
    monkeypatch, subject, scenario, bound
):
    monkeypatch.setattr(Allowances, "_widened", lambda self, allowance, pieces: 0 * allowance)
    assert min(audit(subject, scenario, range(20))[1][bound]) < 0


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
    assert coin_failures(200, 0.2)["any"] <= 0.2 * 200


def test_control_on_a_coin_each_bound_fails_with_a_tenth_of_its_allowance(monkeypatch):
    for module, name in (
        (allowances, "fixed_sets_allowance"),
        (allowances, "half_line_allowance"),
        (upper, "fixed_sets_allowance"),
    ):
        whole = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, whole=whole: whole(*given) / 10)
    assert min(coin_failures(150, 0.05).values()) > 0.05 * 150


@pytest.mark.parametrize("case", power.CASES)
def test_no_bound_fails_more_often_than_delta_at_any_size(r, case):
    spec, *truths, step = power.CASES[case]
    runs = [(truth, n) for truth in truths for n in (5, 50, 1000, 20_000) for _ in range(10)]
    # Eight of eighty is two standard errors above δ.
    assert sum(power.any_bound_fails(spec, truth, step, n, r) for truth, n in runs) <= 8


@pytest.mark.parametrize("cells", [2, 30, 3000])
def test_counts_of_many_cells_prove_no_more_than_the_true_distance(r, cells):
    spec = load_spec([entry("discrete-uniform", low=0, high=cells - 1)])
    for distance in (0, 0.2):
        masses = (1 + 2 * distance * (-1) ** np.arange(cells)) / cells
        lower = [
            tournament(np.arange(cells), spec, counts=counts, delta=0.5).bounds.tv_lower
            for counts in r.multinomial(200_000, masses, 20)
        ]
        assert np.mean(np.array(lower) > distance) <= 0.5
        assert min(lower) >= distance - 0.06


def test_unions_of_intervals_stay_within_their_allowance(r):
    n, pieces = 1000, np.arange(1.0, 7)
    draws = np.sort(r.random((200, n)), axis=1).repeat(2, axis=1)
    path = np.pad((np.arange(1, 2 * n + 1) // 2) / n - draws, ((0, 0), (1, 1)))
    found = Discrepancy(np.empty(0), np.zeros(2 * n + 2), path)
    norms = np.array(list(islice(found.norms(), 6))).T
    assert (norms > Allowances(n, 0.05, 1, False).intervals(pieces)).any(axis=1).mean() <= 0.05
    # Hoeffding's allowance, which is for a set fixed beforehand, would always fail.
    assert (norms[:, 5] > np.sqrt(np.log(1 / 0.05) / (2 * n))).all()


@pytest.mark.parametrize("name", power.NORMAL_FAULTS | power.OTHER_FAULTS)
def test_each_fault_of_a_sampler_is_found_more_often_than_not(r, name):
    (_, spec), n, draw = (power.NORMAL_FAULTS | power.OTHER_FAULTS)[name]
    assert sum(tournament(draw(r, n), spec).bounds.tv_lower > 0 for _ in range(9)) >= 5
