"""The shapes that real columns have, each with the answer that its owner would give."""

import numpy as np
import pytest
from conftest import scheffe
from oracle import entry
from pytest import approx  # noqa: PT013
from scipy import stats

from scheffe_cli import InputError, candidate, fit, learn_mixture, tournament
from scheffe_cli.learners.names import spoken


def points(result):
    extras = result.winner.entry.get("extras", [])
    return {extra["value"]: extra["weight"] for extra in extras if extra["family"] == "point"}


def test_timeouts_are_part_of_the_winner(r):
    x = np.where(r.random(20_000) < 0.05, 5000, r.lognormal(3, 0.5, 20_000))
    result = fit(x, quantiles=[0.99])
    assert (result.winner.name, result.verdict) == ("lognormal", "good")
    assert (result.winner.mean, result.quantiles[0].value) == approx((x.mean(), 5000), rel=0.002)
    assert points(result) == {5000: approx((x == 5000).mean(), rel=1e-3)}
    assert result.stray.ranges == ((5000, 5000),)

    plain = fit(x, single=True, extras=False)
    assert "extras" not in plain.winner.entry
    assert (plain.winner.mean, plain.stray.share) == approx((22.8, 0.05), rel=0.05)
    assert plain.verdict != "good"


def test_a_far_group_gets_its_own_component(r):
    x = np.r_[r.normal(10, 2, 19_600), r.normal(40, 1, 400)]
    result = learn_mixture(x, quantiles=[0.999])
    assert result.winner.entry["weights"] == approx([0.98, 0.02], abs=0.001)
    assert result.quantiles[0].value == approx(41.6, abs=0.2)
    one = learn_mixture(x, k=1)
    assert (one.winner.mean, one.winner.sd) == approx((10, 2), abs=0.05)
    assert one.verdict != "good"
    assert learn_mixture(x, k=1, extras=True).verdict == "good"


def test_a_long_tail_of_counts_is_not_outliers(r):
    x = r.negative_binomial(1.7, 0.5, 1000)
    result = fit(x, families=["poisson"])
    assert (result.winner.mean, result.stray.share) == (approx(x.mean(), rel=0.003), 0)
    assert result.verdict == "poor"


def test_a_long_tail_of_measurements_is_not_outliers(r):
    x = 1 + r.pareto(1.3, 2000)
    result = fit(x, families=["lognormal"])
    assert result.winner.entry["sigma"] == approx(np.log(x).std(), rel=0.01)
    assert (result.stray.share, result.verdict) == (0, "poor")


def test_two_humps_and_the_best_single_family(r):
    waits = np.r_[r.normal(54.6, 5.9, 98), r.normal(80.1, 5.9, 174)].round()
    result = fit(waits)
    assert result.winner.name in ("two normals", "two lognormals")
    assert result.best_single == fit(waits, single=True).winner.name
    assert result.best_single not in ("triangular", "uniform", "discrete-uniform")


def test_round_amounts_are_point_masses(r):
    x = r.lognormal(7.8, 1.7, 6000).round(2)
    x[:1140] = r.choice([200, 500, 1000, 2000], 1140)
    result = fit(x)
    assert spoken(result.winner.model) == "lognormal, and 19% at four exact values"
    assert points(result) == approx(dict.fromkeys([200, 500, 1000, 2000], 0.0475), abs=0.008)
    assert result.winner.entry["sigma"] == approx(1.7, abs=0.05)


def test_a_cap(r):
    result = fit(np.minimum(r.normal(70, 20, 5000), 100).round(1))
    assert spoken(result.winner.model).startswith("normal up to 100, and")
    assert result.winner.entry["sd"] == approx(20, abs=0.6)
    assert (result.verdict, points(result)) == ("good", {100: approx(0.067, abs=0.01)})


def test_extra_zeros_among_counts(r):
    result = fit(r.poisson(5, 3000) * (r.random(3000) > 0.35))
    assert (result.winner.name, result.winner.entry["mean"]) == ("poisson", approx(5, abs=0.15))
    assert points(result) == {0: approx(0.35, abs=0.03)}


@pytest.mark.parametrize("size", [0.1, 0.3])
def test_a_family_that_explains_its_own_zeros_gets_no_extra(r, size):
    found = fit(r.negative_binomial(size, size / (size + 3), 5000)).winner.entry
    assert (found["family"], "extras" in found) == ("negative-binomial", False)


def test_a_few_prices_are_a_table(r):
    prices = [4.99, 9.99, 12.5, 19.99, 25, 49.99, 79, 99]
    x = r.choice(prices, 5000)
    found = fit(x).winner.entry
    assert (found["values"], "extras" in found) == (prices, False)
    assert found["probs"] == approx([(x == price).mean() for price in prices])
    assert fit(x, single=True).winner.name != "categorical"


def test_a_table_leaves_a_chance_for_new_values_if_some_came_only_once(r):
    winner = fit(np.r_[r.choice([10, 20, 50, 100], 998), 30, 60]).winner
    assert winner.entry["values"] == [10, 20, 30, 50, 60, 100]
    assert winner.entry["extras"][0]["weight"] == approx(0.002, rel=0.01)
    assert winner.cdf(80) > winner.cdf(70)


@pytest.mark.parametrize(("mean", "sd", "n"), [(78, 4, 150), (21_000, 4000, 80)])
def test_large_whole_numbers_are_measurements(r, mean, sd, n):
    assert spoken(fit(r.normal(mean, sd, n).round()).winner.model) == "normal"


def test_a_start_far_from_zero(r):
    x = 250 + r.gamma(2, 4, 5000)
    for result in (fit(x), tournament(x, [entry("gamma", shift="fit", fit=True)])):
        found = result.winner.entry
        assert (found["family"], found["shift"]) == ("gamma", approx(250, abs=0.1))
        assert (found["shape"], found["scale"]) == approx((2, 4), rel=0.06)
    assert "shift" not in fit(x - 250).winner.entry


@pytest.mark.parametrize("shape", [0.3, 0.6])
def test_a_fitted_start_is_never_past_the_least_value(r, shape):
    x = 250 + r.gamma(shape, 4, 300)
    found = tournament(x, [entry("gamma", shift="fit", fit=True)]).winner.entry
    assert x.min() - 0.01 < found["shift"] <= x.min() + 1e-11


def test_no_winner_between_two_caps_rules_out_a_value(r):
    x = r.normal(15_000, 13_000, 2500).clip(0, 25_000)
    result = fit(x)
    assert result.table[0].criteria.aic is not None
    assert set(points(result)) == {0, 25_000}


def test_few_draws_still_get_a_fit_and_a_verdict(r):
    result = fit(r.normal(size=50))
    assert (result.winner.name, result.verdict) == ("normal", "good")


def test_a_pareto_tail_is_spliced_on(r):
    body = r.lognormal(3, 0.3, 20_000)
    x = np.where(body < 28, body, 28 + stats.genpareto(0.6, scale=15).rvs(20_000, random_state=r))
    result = fit(x, quantiles=[0.999])
    assert (result.winner.name, result.stray.share) == ("lognormal with a Pareto tail", 0)
    tail = result.winner.entry["components"][1]
    assert (tail["shift"], tail["xi"]) == approx((28, 0.6), rel=0.15)


@pytest.mark.parametrize(
    "truth",
    [
        entry("burr", c=3, k=0.4, scale=10),
        entry("skew-normal", shape=-5, loc=1, scale=2),
        entry("pearson3", mean=0, sd=2, skew=-1.2),
        entry("log-pearson3", mu=3, sigma=0.8, skew=0.7),
        entry("beta-binomial", n=12, a=2, b=3),
        entry("poisson", mean=2, shift=1),
    ],
    ids=lambda truth: truth["family"],
)
def test_the_rarer_families_are_named(truth):
    found = fit(candidate([truth]).sample(5000)).winner.entry
    assert found.pop("name") == found.pop("family") == truth["family"]
    assert found == approx({k: v for k, v in truth.items() if k != "family"}, rel=0.2, abs=0.1)


def test_mixtures_of_lognormals_and_of_counts(r):
    x = np.r_[r.lognormal(1, 0.4, 3000), r.lognormal(4, 0.7, 1800), np.zeros(200)]
    assert spoken(fit(x).winner.model) == "two lognormals, and 4% at exactly 0"
    counts = np.r_[r.poisson(2, 3000), r.poisson(15, 2000)]
    assert fit(counts).winner.name == "two poissons"


@pytest.mark.parametrize(("family", "key"), [("gamma", "shape"), ("poisson", "mean")])
def test_the_mixture_learner_takes_any_family(r, write, family, key):
    draw = r.gamma if family == "gamma" else r.poisson
    path = write(np.r_[draw(3, size=3000), draw(40, size=1000)])
    found = scheffe("learn-mixture", path, "--family", family, "--json").json["winner"]
    assert [part[key] for part in found["components"]] == approx([3, 40], rel=0.1)
    assert found["weights"] == approx([0.75, 0.25], abs=0.01)


def test_every_candidate_gets_the_same_outliers(r):
    x = r.gamma(3, 5, 20_000)
    x[::20] = 1000
    result = fit(x, families=["gamma", "lognormal", "normal"], expect="gamma", independent=True)
    assert result.status == 0
    for row in result.to_dict()["table"]:
        (extra,) = row["distribution"]["extras"]
        assert (extra["value"], extra["weight"]) == (1000, approx(0.05, rel=1e-3))


def test_an_extra_in_a_spec_is_fitted(r):
    x = np.r_[r.normal(0, 1, 4500), r.normal(3, 0.5, 500)]
    template = entry("normal", fit=True, extras=[entry("normal", sd=0.5)])
    (extra,) = tournament(x, [template]).winner.entry["extras"]
    assert (extra["weight"], extra["mean"]) == approx((0.1, 3), rel=0.08)


@pytest.mark.parametrize("learn", [fit, learn_mixture])
def test_values_of_any_size_get_a_result_or_a_reason(r, learn):
    humps = np.r_[r.normal(0, 1, 300), r.normal(6, 1, 300)]
    assert learn(humps * 1e160).winner.mean == approx(3e160, rel=0.05)
    assert learn(np.r_[r.random(180), 10 ** -r.uniform(0, 320, 20)]).winner.cdf(1.5) > 0.9
    with pytest.raises(InputError, match="too large"):
        learn(np.r_[humps, 1.7e308, -1.7e308])


def test_one_family_that_fails_costs_the_others_nothing(r):
    names = ["poisson", "scipy.zipf", "scipy.betanbinom", "scipy.powernorm", "beta"]
    result = fit(r.poisson(6, 1000), families=names)
    assert (result.winner.name, "beta" in result.failed) == ("poisson", True)
    assert {row.name for row in result.table} | set(result.failed) == set(names)
