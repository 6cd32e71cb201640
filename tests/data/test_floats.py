"""Floating point must never be taken for evidence against the true candidate."""

import numpy as np
import pytest
from oracle import entry, mixture, named, normal

from scheffe_cli import candidate, tournament


@pytest.mark.parametrize("resolution", [None, 0])
@pytest.mark.parametrize("shift", [1 / 3, -2.3, 0.1, 1e6 + 0.7])
@pytest.mark.parametrize("rivals", [[], [normal(4, 9)]], ids=["counts", "with a density"])
def test_shifted_counts_meet_their_own_draws(r, shift, resolution, rivals):
    spec = named(
        entry("poisson", mean=4, shift=shift), entry("poisson", mean=5, shift=shift), *rivals
    )
    result = tournament(r.poisson(4, 5000) + shift, spec, resolution=resolution)
    assert (result.winner.name, result.bounds.tv_lower) == ("h0", 0)
    assert result.bounds.tv_upper < 0.06


def test_two_shifted_values_are_found_without_a_lattice(r):
    coin = entry("bernoulli", p=0.5, shift=-0.7)
    assert tournament(r.integers(2, size=5000) - 0.7, [coin]).bounds.tv_lower == 0
    table = entry("categorical", values=[0.1, 0.7], probs=[0.5, 0.5], shift=0.2)
    assert tournament(r.choice([0.1, 0.7], 5000) + 0.2, [table]).bounds.tv_lower == 0


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("truth", "rival"),
    [
        (entry("beta", a=1, b=0.05), entry("beta", a=1, b=0.08)),
        (
            entry("gamma", shape=0.1, scale=1, shift=100),
            entry("gamma", shape=0.11, scale=1, shift=100),
        ),
    ],
    ids=["beta", "gamma"],
)
def test_draws_stored_as_the_end_of_a_support_count_for_the_truth(truth, rival, order):
    result = tournament(
        candidate([truth]).sample(200_000), named(truth, rival)[::order], expect="h0"
    )
    assert (result.winner.name, result.status, result.bounds.tv_lower) == ("h0", 0, 0)


def test_a_long_list_that_holds_such_a_truth_is_not_ruled_out(r):
    spec = [entry("beta", a=1, b={"from": 0.02, "to": 0.32, "count": 301})]
    assert tournament(r.beta(1, 0.05, 20_000), spec).bounds.opt_lower == 0


@pytest.mark.parametrize(
    ("kind", "mean", "sd"),
    [(np.float32, 1000, 0.01), (np.float32, 100, 0.1), (np.float64, 1.7e9, 0.001)],
)
def test_the_spacing_of_floats_is_no_misfit(r, kind, mean, sd):
    x = r.normal(mean, sd, 300_000).astype(kind)
    right, wrong = tournament(x, [normal(mean, sd), normal(mean, 1.2 * sd)]).table
    assert (right.tv_lower, wrong.tv_lower > 0.06) == (0, True)


@pytest.mark.parametrize(
    "truth",
    [
        entry("zipf", exponent=1.1),
        mixture([0.25] * 4, *(entry("bernoulli", p=0.1, shift=at * 1e7) for at in range(4))),
    ],
    ids=["past 2^52", "far apart"],
)
def test_large_whole_numbers_stay_where_they_are(truth):
    assert tournament(candidate([truth]).sample(50_000), [truth]).bounds.tv_lower == 0


def test_the_spacing_of_floats_rules_out_no_long_list():
    values = 1000 + np.arange(-1000, 1001) * float(np.spacing(np.float32(1000)))
    counts = np.round(1e6 * np.exp(-0.5 * ((values - 1000) / 0.01) ** 2))
    spec = [normal(1000, {"from": 0.005, "to": 0.015, "count": 301}, name="g")]
    result = tournament(values.astype(np.float32), spec, counts=counts, expect="g[sd=0.01]")
    assert (result.bounds.opt_lower, result.status) == (0, 0)
