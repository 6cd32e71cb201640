"""Extras are part of a distribution wherever it is used."""

import numpy as np
import pytest
import scipy.stats
from oracle import entry, mixture, normal, true_tv
from pytest import approx  # noqa: PT013

from scheffe_cli import InputError, candidate, tournament
from scheffe_cli.io.spec import load_spec

SPIKE = entry("point", value=5000, weight=0.05)
LATENCY = entry("lognormal", mu=3, sigma=0.5, extras=[SPIKE, normal(1000, 50, weight=0.01)])


def test_the_mean_and_quantiles_count_the_extras():
    ours = candidate([LATENCY])
    assert ours.mean == approx(0.94 * np.exp(3.125) + 250 + 10)
    assert ours.ppf([0.47, 0.945, 0.99]) == approx([np.exp(3), 1000, 5000])
    assert (ours.sample(100_000) == 5000).mean() == approx(0.05, abs=0.003)


def test_the_main_part_stands_alone():
    ours = candidate([LATENCY])
    assert ours.scipy is None
    assert eval(ours.main.scipy, {"scipy": scipy}).mean() == approx(np.exp(3.125))
    assert ours.entry["extras"] == LATENCY["extras"]
    assert "extras" not in ours.main.entry


def test_a_shift_and_a_truncation_leave_the_extras_where_they_are():
    ours = candidate([entry("exponential", scale=1, shift=2, truncate=[0, 9], extras=[SPIKE])])
    assert ours.cdf([2, 9, 4999, 5000]) == approx([0, 0.95, 0.95, 1])


def test_matches_count_the_extras():
    plain = entry("lognormal", mu=3, sigma=0.5)
    x = candidate([LATENCY]).sample(20_000)
    assert "extras" in tournament(x, [plain, LATENCY]).winner.entry
    assert 0.02 < tournament(x, [plain]).bounds.tv_lower <= true_tv(plain, LATENCY)


def test_an_extra_may_hold_a_grid():
    extra = entry("point", value=[0, 9], weight=[0.1, 0.2])
    grid = load_spec([entry("poisson", name="g", mean=5, extras=[extra])])
    assert grid.name(3) == "g[extra1.value=9,extra1.weight=0.2]"
    assert grid.spec_entry(3)["extras"] == [entry("point", value=9, weight=0.2)]


def test_an_extra_may_be_a_label():
    extras = [entry("point", value="edge", weight=0.2)]
    ours = candidate([entry("categorical", values=["h", "t"], probs=[0.5, 0.5], extras=extras)])
    assert ours.pdf(["h", "t", "edge"]) == approx([0.4, 0.4, 0.2])


def test_what_is_to_be_fitted_is_marked():
    spec = entry("gamma", shift="fit", fit=True, extras=[entry("point", value=0)])
    model = load_spec([spec]).model(0)
    assert np.isnan([model.values["shift"], model.extras[0].values["weight"]]).all()
    assert load_spec([entry("exponential", scale=1, shift="fit")]).model(0).needs_fitting()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (normal(extras=[normal()]), "needs weight"),
        (normal(extras=[normal(weight=0.6), normal(weight=0.6)]), "at most 1"),
        (entry("normal", fit=True, extras=[normal(weight=1)]), "nothing to fit"),
        (normal(weight=0.5), "unknown key 'weight'"),
        (mixture([1], normal(weight=0.5)), "unknown key 'weight'"),
    ],
)
def test_wrong_weights_are_refused(spec, message):
    with pytest.raises(InputError, match=message):
        load_spec([spec])


def test_a_burr_that_would_overflow_in_scipy_has_no_expression():
    assert candidate([{"family": "burr", "c": 4000, "k": 0.001, "scale": 1}]).scipy is None
