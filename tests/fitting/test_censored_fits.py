"""Fits to rows that are known only to lie in ranges, against scipy's."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from scheffe_cli import fit, learn_gaussian, learn_mixture

FAMILIES = {
    "weibull": (stats.weibull_min(1.6, scale=900), lambda c, _, s: {"shape": c, "scale": s}),
    "gamma": (stats.gamma(3, scale=5), lambda a, _, s: {"shape": a, "scale": s}),
    "lognormal": (stats.lognorm(0.8, scale=40), lambda s, _, m: {"mu": np.log(m), "sigma": s}),
}


def censored(truth, kind, n, random):
    """The ends of each row: equal where it is exact."""
    x, limits = truth.rvs((2, n), random_state=random)
    if kind == "right":
        return np.minimum(x, 1.4 * limits), np.where(x > 1.4 * limits, np.inf, x)
    if kind == "left":
        return np.where(x < 0.7 * limits, -np.inf, x), np.maximum(x, 0.7 * limits)
    gap = truth.std() * random.uniform(0.1, 1.5, n)
    low = x - gap * random.random(n)
    return low, low + gap


def log_likelihood(fitted, low, high):
    exact = low == high
    masses = fitted.cdf(high[~exact]) - fitted.cdf(low[~exact])
    return fitted.logpdf(low[exact]).sum() + np.log(masses).sum()


@pytest.mark.parametrize("kind", ["right", "left", "interval"])
@pytest.mark.parametrize("family", FAMILIES)
def test_parameters_and_likelihood_are_scipys(r, family, kind):
    truth, named = FAMILIES[family]
    low, high = censored(truth, kind, 600, r)
    rows = stats.CensoredData.interval_censored(low, high)
    expected = truth.dist.fit(rows, *truth.args, floc=0, scale=truth.kwds["scale"])
    (row,) = fit(low, upper=high, families=[family]).to_dict()["table"]
    assert row["distribution"].pop("family") == family
    assert row["distribution"] == approx(named(*expected), rel=0.02)
    best = log_likelihood(truth.dist(*expected), low, high)
    assert (row["log_likelihood"], row["bic"]) == approx(
        (best, 2 * np.log(600) - 2 * best), abs=0.2
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_the_family_is_named_with_a_third_censored(r, family):
    low, high = censored(FAMILIES[family][0], "right", 5000, r)
    assert fit(low, censored=np.isinf(high)).winner.name == family


def test_a_hard_end_is_no_match_for_a_curve_on_few_lifetimes(r):
    for _ in range(2):
        life, limit = 1000 * r.weibull(1.5, 400), r.uniform(0, 1800, 400)
        winner = fit(np.minimum(life, limit).round(), event=life <= limit).winner
        assert winner.ppf(0.999) > 2000


def test_a_count_censored_at_a_limit_is_above_it(r):
    x, limit = r.poisson(3, (2, 20_000))
    found = fit(np.minimum(x, limit), censored=x > limit, families=["poisson"]).winner
    assert found.mean == approx(3, abs=0.05)


def test_one_limit_for_all(r):
    x = np.minimum((1000 * r.weibull(2, 300)).round(1), 1300)
    shape, _, scale = stats.weibull_min.fit(stats.CensoredData.right_censored(x, x == 1300), floc=0)
    found = fit(x, censored=x == 1300).winner.entry
    assert (found["shape"], found["scale"]) == approx((shape, scale), rel=0.005)
    assert found["family"] == "weibull"


def test_a_detection_limit(r):
    found = fit([f"{x:.4f}" if x >= 0.02 else "<0.02" for x in r.lognormal(-3, 1, 10_000)])
    assert found.winner.name == "lognormal"
    assert (found.winner.entry["mu"], found.winner.entry["sigma"]) == approx((-3, 1), abs=0.05)


@pytest.mark.parametrize("family", ["gamma", "lognormal"])
def test_a_far_quantile_from_ten_buckets(r, family):
    truth = FAMILIES[family][0]
    tops = np.r_[truth.median() * np.geomspace(0.2, 8, 9), np.inf]
    counts = np.sort(truth.rvs(50_000, random_state=r)).searchsorted(tops)
    result = fit(tops, counts=counts, cumulative=True)
    assert (result.winner.name, result.winner.ppf(0.99)) == (family, approx(truth.ppf(0.99), 0.03))


def test_the_learners_take_censored_rows(r):
    x, limit = np.r_[r.normal(10, 1, 3000), r.normal(16, 2, 2000)], r.uniform(8, 30, 5000)
    found = learn_mixture(np.minimum(x, limit), censored=x > limit).winner.entry
    parts = [value for part in found["components"] for value in (part["mean"], part["sd"])]
    assert (*found["weights"], *parts) == approx((0.6, 0.4, 10, 1, 16, 2), rel=0.06)
    one = learn_gaussian(np.minimum(x, limit)[3000:], censored=(x > limit)[3000:]).winner
    assert (one.mean, one.sd) == approx((16, 2), abs=0.15)


def test_the_likelihood_has_few_intervals_however_many_rows_are_censored(r):
    from scheffe_cli.fitting.fitter import Fitter
    from scheffe_cli.io.memory import sample_from

    low, high = censored(FAMILIES["gamma"][0], "right", 100_000, r)
    with np.errstate(all="ignore"):
        rows = Fitter.of(sample_from(low, upper=high), extras=True).bins.rows
    assert (len(rows) < 600, rows.sum()) == (True, 100_000)
