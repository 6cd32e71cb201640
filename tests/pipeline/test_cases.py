"""Inputs that break other fitting tools, each with its right answer."""

import numpy as np
import pytest
from conftest import scheffe
from oracle import entry, mixture, normal
from pytest import approx  # noqa: PT013

from scheffe_cli import InputError, fit, learn_gaussian, tournament
from scheffe_cli.distributions.registry import NAMED_FAMILIES


def is_near(result, family, **parameters):
    found = result.winner.entry
    assert found["family"] == family
    assert {key: found[key] for key in parameters} == approx(parameters, rel=0.06, abs=0.06)
    return True


def test_binned_values(r):
    result = fit(np.floor(2 * r.weibull(1.3, 20000)) + 0.5)
    assert is_near(result, "weibull", shape=1.3, scale=2)
    assert result.to_dict()["data"]["resolution"] == 1


def test_rounding_to_zero(r):
    result = tournament(r.exponential(1, 5000).round(), [entry("exponential", fit=True)])
    assert is_near(result, "exponential", scale=1)
    assert (result.to_dict()["data"]["n"], result.stray.share) == (5000, 0)


def test_one_unrounded_value(r):
    found = tournament(np.r_[r.normal(10, 2, 5000).round(), 10.37], [normal(10, 2)]).to_dict()
    assert (found["data"]["resolution"], found["data"]["moved"], found["bounds"]["tv_lower"]) == (
        1,
        1,
        0,
    )


def test_a_broken_sampler(r):
    assert tournament(r.choice([-1, 1], 10_000), [normal()], max_tv=0.05).status == 1


def test_a_spike(r):
    x = r.exponential(1, 5000) * (r.random(5000) > 0.3)
    spiked = mixture(
        [0.3, 0.7], entry("point", value=0), entry("exponential", scale=1), name="spiked"
    )
    others = [entry("exponential", scale=0.7), entry("gamma", shape=0.3, scale=2), normal(0.7, 1)]
    first, *rest = tournament(x, [*others, spiked]).table
    assert (first.name, first.tv_lower) == ("spiked", 0)
    assert min(row.tv_lower for row in rest) > 0.2


def test_a_spike_is_fitted_too(r):
    x = r.exponential(1, 5000) * (r.random(5000) > 0.3)
    spiked = entry("mixture", fit=True, components=[entry("point"), entry("exponential")])
    rivals = [entry("gamma", fit=True), entry("exponential", fit=True)]
    result = tournament(x, [*rivals, spiked], extras=False)
    found = result.winner.entry
    assert (found["components"][0]["value"], result.bounds.tv_lower) == (0, 0)
    assert (found["weights"][0], found["components"][1]["scale"]) == approx((0.3, 1), rel=0.06)
    assert fit(x, single=True, extras=False).verdict == "poor"


def test_off_the_support(r):
    result = tournament(r.poisson(4, 1000) + 0.5, [entry("poisson", mean=4)])
    assert result.bounds.tv_lower > 0.9
    assert "No value in the data is possible" in str(result)


def test_codes():
    assert is_near(fit([0, 1, 2] * 200), "discrete-uniform", low=0, high=2)


def test_counts(r):
    assert is_near(fit(r.negative_binomial(2, 0.2, 3000)), "negative-binomial", size=2, mean=8)


def test_a_constant():
    assert fit([7] * 50).winner.entry == {"name": "point", "family": "point", "value": 7}
    with pytest.raises(InputError, match="every value is 7"):
        learn_gaussian([7] * 50)


def test_heavy_ties():
    result = fit([3, 11, 12, 40], counts=[1, 30, 20, 50], single=True)
    answered = {row.name for row in result.table} | set(result.failed)
    assert answered == set(NAMED_FAMILIES) - {"point", "categorical", "histogram", "buckets"}
    assert result.verdict == "poor"


def test_needless_parameters(r):
    assert is_near(fit(r.normal(50, 10, 5000)), "normal", mean=50, sd=10)
    assert is_near(fit(r.poisson(4, 5000)), "poisson", mean=4)


def test_the_plainest_of_families_that_cannot_be_told_apart_wins(r):
    result = fit(r.normal(1000, 1, 2000))
    assert result.winner.name == "normal"
    assert {"lognormal", "gamma"} <= set(result.tied)
    assert "uniform" not in result.tied


def test_a_heavy_tail(r):
    result = fit(r.pareto(0.75, 20000))
    assert is_near(result, "gpd", xi=1.33)
    assert result.stray.share == 0


def test_nothing_fits(r):
    x = r.normal(size=5000) + r.choice([-4, 4], 5000)
    result = learn_gaussian(x)
    assert result.bounds.tv_lower > 0.25
    assert "poor" in str(result)
    assert fit(x).winner.name == "two normals"


def test_nearly_fits(r):
    assert tournament(r.standard_t(30, 10**6), [normal()], max_tv=0.02).status == 0


@pytest.mark.parametrize("learn", [fit, learn_gaussian])
def test_outliers(r, learn):
    result = learn(np.r_[r.normal(size=4950), np.full(50, 1e6)])
    assert is_near(result, "normal", mean=0, sd=1)
    assert (result.stray.share, result.stray.ranges) == (approx(0.01), ((1e6, 1e6),))
    assert (result.verdict == "good") == (learn is fit)


def test_outliers_under_the_bulk_as_well_as_beyond_it(r):
    found = learn_gaussian(np.r_[r.normal(size=900_000), r.uniform(-50, 50, 100_000)]).winner
    assert (found.mean, found.sd) == approx((0, 1), abs=0.003)


@pytest.mark.parametrize("place", [0, 1, 2, 3, 5])
def test_outliers_near_the_bulk_add_little_more_than_their_share(r, place):
    from oracle import true_tv

    found = learn_gaussian(np.r_[r.normal(size=19_000), r.normal(place, 0.3, 1000)]).winner
    assert true_tv(found.entry, normal()) < 1.2 * 0.05


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_units(r, unit):
    x = r.gamma(3, 2, 2000)
    plain, scaled = fit(x).winner.entry, fit(x * unit).winner.entry
    assert (scaled["shape"], scaled["scale"] / unit) == approx(
        (plain["shape"], plain["scale"]), rel=1e-4
    )


def test_an_offset(r):
    result = fit(1.7e9 + r.normal(0, 0.01, 2000))
    assert result.winner.entry["sd"] == approx(0.01, rel=0.05)
    assert "normal(mean=1699999999.9997" in str(result)


def test_location(r):
    assert fit(100 + 3 * r.standard_t(4, 5000)).winner.entry["df"] == approx(4, abs=0.6)


def test_a_far_start(r):
    result = tournament(1000 + 2 * r.weibull(0.7, 2000), [entry("weibull", shift=1000, fit=True)])
    assert is_near(result, "weibull", shape=0.7, scale=2, shift=1000)


def test_truncation(r):
    x = r.normal(size=30_000)
    result = tournament(x[x > -0.5], [entry("normal", truncate=[-0.5, np.inf], fit=True)])
    assert is_near(result, "normal", mean=0, sd=1)


def test_a_saved_fit_passes_on_new_samples(r, write, tmp_path):
    saved = tmp_path / "saved.yaml"
    fitted = scheffe("fit", write(r.gamma(3, 2, 5000)), "--save", saved, "--json").json
    again = scheffe("tournament", write(r.gamma(3, 2, 5000)), "--spec", saved, "--json").json
    assert (again["winner"], again["bounds"]["tv_lower"]) == (fitted["winner"], 0)


def test_heaped_data_keep_their_shape_and_get_advice(r):
    x = r.gamma(4, 18, 2000)
    x = np.where(r.random(2000) < 0.7, np.maximum(np.round(x, -1), 10), np.round(x))
    result = fit(x, families=["gamma", "uniform", "normal"], extras=False)
    assert (result.winner.mean, result.winner.sd) == approx((72, 36), rel=0.05)
    assert "--resolution 10" in " ".join(result.notes)
