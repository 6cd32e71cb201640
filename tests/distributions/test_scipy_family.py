"""Families from scipy.stats: right where scipy has no formula, and never without end."""

import pickle
import warnings

import numpy as np
import pytest
from oracle import entry, frozen
from pytest import approx  # noqa: PT013
from scipy import stats
from scipy.stats._distr_params import distcont, distdiscrete

from scheffe_cli import InputError, candidate, fit, tournament
from scheffe_cli.distributions.integration import IntegratedCdf
from scheffe_cli.io.spec import load_spec

SLOW_OR_NOT_OFFERED = {"ksone", "levy_stable", "studentized_range", "poisson_binom", "vonmises"}
EXAMPLES = {
    name: dict(
        zip((getattr(stats, name).shapes or "").replace(",", " ").split(), shapes, strict=True)
    )
    for name, shapes in distcont + distdiscrete
    if isinstance(name, str) and name not in SLOW_OR_NOT_OFFERED
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_family_has_scipys_cdf_at_its_quantiles(name):
    spec = entry(f"scipy.{name}", **EXAMPLES[name], loc=2)
    ours, levels = candidate([spec]), np.array([0.01, 0.3, 0.9])
    x = ours.ppf(levels)
    with warnings.catch_warnings(action="ignore"):
        theirs = frozen(spec)
        assert ours.cdf(x) == approx(theirs.cdf(x), abs=1e-8)
        assert (theirs.cdf(x) > levels - 1e-8).all()
        assert (theirs.cdf(x - (1 if hasattr(theirs, "pmf") else 1e-6)) < levels + 1e-8).all()


@pytest.mark.parametrize(
    "truth",
    [stats.norm(3, 1e-3), stats.cauchy(), stats.gamma(0.2), stats.beta(0.6, 300), stats.levy_l()],
    ids=["narrow", "heavy", "infinite at its end", "bounded", "bounded above"],
)
def test_a_density_integrates_to_its_cdf(truth):
    levels = np.array([1e-9, 1e-4, 0.2, 0.5, 0.99, 1 - 1e-8])
    with np.errstate(all="ignore"):
        cdf = IntegratedCdf(lambda x, _: truth.logpdf(x), *np.array(truth.support())[:, None])
        assert cdf(truth.ppf(levels), np.zeros(1, int)) == approx(levels, abs=1e-9)


def test_a_density_that_does_not_add_up_has_no_cdf():
    with np.errstate(all="ignore"):
        cdf = IntegratedCdf(lambda x, own: own - x, np.zeros(2), np.full(2, np.inf))
        assert cdf(np.ones(2), np.arange(2)) == approx([1 - np.exp(-1), np.nan], nan_ok=True)


def test_a_grid_plays_as_the_same_grid_of_our_own_family(r):
    x = stats.skewnorm(4, 15, 10).rvs(5000, random_state=r)
    placing = {"loc": [14, 15, 16], "scale": [9, 10]}
    theirs = tournament(x, [entry("scipy.skewnorm", a=[-2, 1, 4, 30], **placing)])
    ours = tournament(x, [entry("skew-normal", shape=[-2, 1, 4, 30], **placing)])
    assert theirs.winner.entry["a"] == ours.winner.entry["shape"] == 4
    assert theirs.bounds.certificate == approx(ours.bounds.certificate, abs=1e-6)


def test_a_cdf_that_scipy_gets_wrong_far_out_is_right(r):
    spec = entry("scipy.norminvgauss", a=0.1, b=0.09)
    assert candidate([spec]).cdf(1e5) == approx(1)
    x = np.r_[frozen(spec).rvs(60, random_state=r), 1e5]
    assert tournament(x, [spec]).bounds.tv_lower < 1 / 61


def test_a_long_tail_of_counts_needs_no_sum(r):
    assert tournament(r.zipf(1.5, 1000), [entry("scipy.zipf", a=1.5)]).bounds.tv_lower == 0


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (entry("scipy.hypergeom", M=2**56, n=2**55, N=2**54), "limited to"),
        (entry("scipy.betanbinom", n=5, a=0.5, b=1), "spread over more than"),
        (entry("scipy.skewnorm", a={"from": 0, "to": 1, "count": 20_000}), "limited to 10,000"),
        (entry("beta-binomial", n=10**9, a=1, b=1), "limited to 10,000"),
    ],
)
def test_what_would_not_end_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        load_spec([spec])


@pytest.mark.parametrize("name", ["zipf", "betanbinom", "hypergeom", "powernorm", "levy_stable"])
def test_a_hard_fit_costs_the_others_nothing(r, name):
    found = fit(r.poisson(6, 1000), families=["poisson", f"scipy.{name}"])
    assert found.winner.name == "poisson"


def test_a_scipy_family_can_be_fitted(r):
    x = stats.skewnorm(4, 15, 10).rvs(20_000, random_state=r)
    found = fit(x, families=["normal", "scipy.skewnorm"]).winner.entry
    assert (found["a"], found["loc"], found["scale"]) == approx((4, 15, 10), rel=0.08)


@pytest.mark.parametrize("name", ["gamma", "beta", "weibull_max"])
def test_a_fit_starts_with_a_support_that_spans_the_data(r, name):
    x = r.gamma(0.3, 1, 20)
    winner = fit(x, families=[f"scipy.{name}"], extras=False).winner
    assert 0.3 < winner.cdf(np.median(x)) < 0.7


def test_a_winner_can_be_sent_to_another_process():
    ours = candidate([entry("scipy.skewnorm", a=4)])
    assert ours.cdf(1) == pickle.loads(pickle.dumps(ours)).cdf(1)
