"""Quantiles, their tail means, and intervals that cover."""

import numpy as np
import pytest
from oracle import entry, normal
from pytest import approx  # noqa: PT013
from scipy import stats

from benchmarks.intervals import coverage
from scheffe_cli import candidate, fit, tournament
from scheffe_cli.fitting.bootstrap import corrected
from scheffe_cli.fitting.free_quantiles import free_quantiles
from scheffe_cli.io.memory import sample_from


def test_with_no_bootstrap_a_quantile_gets_the_interval_of_its_ranks(r):
    x = r.normal(size=100)
    middle, far = tournament(x, [normal()], quantiles=[0.5, 0.999]).quantiles
    # The textbook's interval for the median of 100 runs from the 40th value to the 61st.
    assert (middle.low, middle.high) == tuple(np.sort(x)[[39, 60]])
    assert (middle.extrapolated, far.extrapolated, far.high) == (False, True, None)


def test_the_interval_of_ranks_holds_the_quantile_of_a_density_that_was_rounded(r):
    x = r.normal(0.3, 1, 50_000).round()
    (found,) = tournament(x, [normal(0.3)], quantiles=[0.5]).quantiles
    assert (found.low, found.high) == (-0.5, 0.5)


def test_the_interval_of_ranks_holds_whatever_the_censored_values_are(r):
    x = r.exponential(size=2000)
    hidden = (x > np.median(x)) & (r.random(2000) < 0.3)
    known = np.where(hidden, x / 10, x)
    spec = [entry("exponential", scale=1)]
    (found,) = tournament(known, spec, censored=hidden, quantiles=[0.4]).quantiles
    assert found.low < np.quantile(x, 0.4) < found.high < np.inf


def test_the_tail_mean_is_the_expected_shortfall(r):
    (found,) = tournament(r.normal(size=50), [normal(1, 2)], quantiles=[0.975]).to_dict()[
        "quantiles"
    ]
    assert found["tail_mean"] == approx(1 + 2 * stats.norm.pdf(stats.norm.ppf(0.975)) / 0.025)
    heavy = tournament(r.random(50), [entry("cauchy", loc=0, scale=1)], quantiles=[0.9])
    assert heavy.quantiles[0].tail_mean is None


def test_a_quantile_past_a_censoring_limit_is_said_to_rest_on_the_family(r):
    x = r.weibull(2, 2000)
    result = fit(np.minimum(x, 1.2), censored=x > 1.2, families=["weibull"], quantiles=[0.5, 0.9])
    assert [row.extrapolated for row in result.quantiles] == [False, True]
    assert "p90 lies beyond what was observed" in str(result)


@pytest.mark.parametrize("case", ["lognormal, sigma 0.5", "exponential, `learn-monotone`"])
def test_the_interval_for_p99_covers_with_the_family_chosen(case):
    covered, ratio = coverage(case, 50, range(12))
    assert covered >= 10 / 12
    assert ratio < 3.5


def test_values_past_the_data_cover_a_far_quantile_at_about_their_rate(r):
    def holds(truth):
        draws = free_quantiles(sample_from(truth.rvs(60, random_state=r)), 0.995, 60, 400, r)
        return np.quantile(draws, 0.025) < truth.ppf(0.995) < np.quantile(draws, 0.975)

    assert 0.85 < np.mean([holds(stats.gamma(2)) for _ in range(200)]) < 1


def test_no_interval_holds_an_impossible_value(r):
    result = fit(r.laplace(size=20), families=["scipy.gennorm"], bootstrap=60)
    assert min(result.intervals["beta"][0], result.intervals["scale"][0]) > 0
    (low,) = fit(r.exponential(size=20), quantiles=[0.01], bootstrap=60).quantiles
    assert 0 <= low.low < low.value < low.high
    result = fit(r.normal(size=300), families=["t"], bootstrap=100, quantiles=[0.99])
    assert result.intervals["df"][0] > 3
    assert result.quantiles[0].high < 3.2


def test_one_wild_resample_does_not_set_an_end(r):
    draws = np.r_[r.normal(size=19), 1e9]
    assert corrected(draws, 0.0, 100, np.array([0.025, 0.975]))[1] < 4


def test_dependent_rows_widen_the_intervals(r):
    x = np.convolve(r.normal(size=4000), np.ones(30), "valid")

    def width(**options):
        result = fit(x, families=["normal"], bootstrap=200, **options)
        return np.ptp(result.intervals["mean"])

    assert 3 < width() / width(independent=True) < 9


@pytest.mark.parametrize(
    ("truth", "n"),
    [
        (entry("gamma", shape=3, scale=2), 300),
        (normal(5, 2), 40),
        (entry("pareto", shape=3, scale=2), 200),
    ],
    ids=["gamma", "normal", "pareto"],
)
def test_bootstrap_intervals_cover_at_close_to_their_stated_rate(truth, n):
    source, covered = candidate([truth]), []
    for seed in range(60):
        options = {"bootstrap": 100, "quantiles": [0.9], "delta": 0.2}
        result = fit(source.sample(n, seed), families=[truth["family"]], **options)
        spans = [(truth[key], *ends) for key, ends in result.intervals.items()]
        spans.append((source.ppf(0.9), result.quantiles[0].low, result.quantiles[0].high))
        covered.append([low <= value <= high for value, low, high in spans])
    # Both too narrow and too wide would show: 80% give or take three standard errors.
    assert np.mean(covered, axis=0) == approx([0.8] * 3, abs=0.155)
