"""Fitted candidates, the figures beside them, and their intervals."""

import numpy as np
import pytest
from oracle import entry, mixture, normal, true_tv
from pytest import approx  # noqa: PT013
from scipy import stats

from benchmarks.accuracy_fit import trials
from benchmarks.families import CONTINUOUS, COUNTS
from scheffe_cli import InputError, candidate, fit, learn_gaussian, learn_monotone, tournament


@pytest.mark.filterwarnings("ignore::RuntimeWarning:scipy")
@pytest.mark.parametrize("how", ["clean", "outliers", "rounded"])
def test_each_common_family_is_named_and_fitted(how):
    for name, answer, error, _ in trials(CONTINUOUS, 5000, how, [7], listed=True):
        assert answer == name
        assert error < 0.04


@pytest.mark.parametrize("how", ["clean", "outliers"])
def test_each_count_family_is_named_and_fitted(how):
    for name, answer, error, _ in trials(COUNTS, 5000, how, [7], listed=True):
        assert answer == name
        assert error < 0.025


def test_on_few_clean_values_the_fit_is_maximum_likelihood(r):
    x = r.gamma(3, 2, 80)
    shape, _, scale = stats.gamma.fit(x, floc=0)
    found = fit(x, families=["gamma"]).winner.entry
    assert (found["shape"], found["scale"]) == approx((shape, scale), rel=0.01)


@pytest.mark.parametrize("n", [500, 200_000])
def test_log_likelihood_aic_bic_and_ks_are_the_usual_ones(r, n):
    x = r.weibull(2, n) * 3
    (row,) = fit(x, families=["weibull"]).to_dict()["table"]
    fitted = stats.weibull_min(row["distribution"]["shape"], scale=row["distribution"]["scale"])
    total = fitted.logpdf(x).sum()
    assert (row["log_likelihood"], row["aic"], row["bic"]) == approx(
        (total, 4 - 2 * total, 2 * np.log(n) - 2 * total), abs=0.2
    )
    assert row["ks"] == approx(stats.kstest(x, fitted.cdf).statistic, abs=2e-4)


def test_given_parameters_are_held(r):
    found = tournament(r.gamma(3, 2, 3000), [entry("gamma", shape=2, fit=True)]).winner.entry
    assert (found["name"], found["shape"], found["scale"]) == (
        "gamma(shape=2)",
        2,
        approx(3, rel=0.05),
    )


MIXTURES = [
    mixture([0.3, 0.7], entry("lognormal", mu=0, sigma=0.4), entry("lognormal", mu=2, sigma=0.3)),
    mixture([0.25, 0.75], entry("point", value=0), entry("poisson", mean=5)),
    mixture([0.4, 0.6], entry("point", value=0), entry("negative-binomial", size=3, mean=9)),
    mixture([0.2, 0.8], normal(12, 1), entry("exponential", scale=2)),
    mixture([0.9, 0.1], normal(0, 1), normal(0, 6)),
    mixture([0.5, 0.5], entry("uniform", low=0, high=3), entry("gamma", shape=30, scale=0.3)),
]


@pytest.mark.parametrize(
    "truth", MIXTURES, ids=lambda m: "+".join(c["family"] for c in m["components"])
)
def test_mixtures_of_anything_are_fitted(truth):
    template = entry(
        "mixture", fit=True, components=[entry(c["family"]) for c in truth["components"]]
    )
    result = tournament(candidate([truth]).sample(20_000), [template])
    assert true_tv(result.winner.entry, truth) < 0.015
    assert result.stray.share < 0.001


def test_a_fixed_truth_beats_a_fit_that_only_matches_it(r):
    spec = [entry("normal", fit=True), normal(name="stated"), normal([3, 4], [1, 2], name="far")]
    result = tournament(r.normal(size=2000), spec)
    assert (result.winner.name, result.method, result.bounds.factor) == ("stated", "fit", None)


def test_a_fitted_candidate_reaches_the_final_of_a_long_list(r):
    spec = [
        normal({"from": 0, "to": 9, "count": 40}, {"from": 1, "to": 5, "count": 20}),
        entry("gamma", fit=True),
    ]
    result = tournament(r.gamma(2, 2, 3000), spec)
    assert (result.winner.name, result.candidates, len(result.table) <= 200) == ("gamma", 801, True)


def test_labels_get_a_categorical():
    result = fit(["red"] * 60 + ["green"] * 30 + ["blue"] * 10)
    assert result.winner.entry["values"] == ["blue", "green", "red"]
    assert result.winner.pdf(["red", "pink"]).tolist() == approx([0.6, 0])


def test_labels_meet_fixed_and_fitted_tables():
    spec = [
        entry("categorical", values=["a", "b"], probs=[0.5, 0.5], name="fair"),
        entry("categorical", fit=True),
    ]
    assert tournament(["a"] * 52 + ["b"] * 48, spec).winner.name == "fair"
    assert tournament(["a"] * 52 + ["c"] * 48, spec).winner.entry["values"] == ["a", "c"]


def test_a_family_that_cannot_be_fitted_is_listed_and_the_run_goes_on(r):
    result = fit(r.normal(size=500), families=["gamma", "normal", "poisson"])
    assert (result.winner.name, set(result.failed)) == ("normal", {"gamma", "poisson"})
    with pytest.raises(InputError, match="impossible under it"):
        fit(r.normal(size=500), families=["gamma"])


def test_rows_in_any_order_or_as_counts_give_one_result(r):
    x = r.gamma(3, 2, 3000).round(1)
    values, counts = np.unique(x, return_counts=True)
    results = [fit(x), fit(r.permutation(x).tolist()), fit(values, counts=counts)]
    assert results[0].to_dict() == results[1].to_dict() == results[2].to_dict()


def test_counts_may_sum_to_a_thousand_trillion():
    values = np.arange(40)
    result = fit(values, counts=np.floor(stats.poisson(7).pmf(values) * 1e15))
    assert (result.winner.name, result.winner.entry["mean"]) == ("poisson", approx(7, rel=1e-6))
    assert result.bounds.tv_upper < 1e-5


def test_a_quantile_among_the_strays_comes_with_the_datas_own(r):
    result = learn_gaussian(
        np.r_[r.normal(size=9900), r.uniform(50, 60, 100)], quantiles=[0.5, 0.999]
    )
    middle, far = result.quantiles
    assert (middle.data, far.value, far.data) == (None, approx(3.09, abs=0.1), approx(59, abs=1))


def test_a_quantile_that_the_data_contradict_comes_with_their_own(r):
    x = np.minimum(r.lognormal(3.2, 0.65, 10_000), 60)
    result = fit(x, families=["triangular"], extras=False, quantiles=[0.9])
    assert result.quantiles[0].data == approx(np.quantile(x, 0.9), abs=0.1)
    assert result.verdict != "good"


def test_only_data_that_floats_barely_hold_get_advice(r):
    assert "Subtract a constant" in " ".join(fit(1.7e18 + r.normal(0, 1000, 500)).notes)
    assert fit(r.gamma(3, 2, 3000)).notes == ()


def test_trials_counted_from_one_are_geometric_too(r):
    found = fit(r.geometric(0.3, 5000)).winner.entry
    assert (found["family"], found["shift"], found["p"]) == ("geometric", 1, approx(0.3, abs=0.01))


def test_intervals_for_a_monotone_winner_cover_on_rounded_data(r):
    found = [
        learn_monotone(r.exponential(size=5000).round(1), quantiles=[0.5], bootstrap=200).quantiles[
            0
        ]
        for _ in range(20)
    ]
    assert sum(one.low <= np.log(2) <= one.high for one in found) >= 17


def test_a_monotone_winner_gets_intervals_for_its_quantiles(r):
    (found,) = learn_monotone(r.exponential(size=20_000), quantiles=[0.9], bootstrap=500).quantiles
    assert found.low < np.log(10) < found.high < found.low + 0.12
