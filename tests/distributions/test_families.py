"""One battery over every named family, against scipy.stats."""

import warnings

import numpy as np
import pytest
import scipy
from members import COMPOSITES, DENSITIES, MEMBERS
from oracle import Reference, entry, frozen, mixture, normal
from pytest import approx  # noqa: PT013
from scipy import integrate, stats

from scheffe_cli import candidate, tournament
from scheffe_cli.distributions.registry import NAMED_FAMILIES

LEVELS = np.array([1e-4, 0.013, 0.11, 0.37, 0.52, 0.83, 0.991, 0.9999])
each_member = pytest.mark.parametrize("spec", MEMBERS, ids=lambda spec: spec["family"])


def test_the_battery_covers_every_family():
    assert {spec["family"] for spec in MEMBERS} == set(NAMED_FAMILIES)


@each_member
def test_cdf_density_and_quantiles_agree_with_scipy(spec):
    ours, theirs = candidate([spec]), frozen(spec)
    x = theirs.ppf(LEVELS)
    assert ours.ppf(LEVELS) == approx(x, rel=1e-8)
    x = np.r_[x, x + 0.25, -1e3, 1e3]
    with np.errstate(all="ignore"):
        density = theirs.pmf(x) if hasattr(theirs, "pmf") else theirs.pdf(x)
        assert ours.cdf(x) == approx(theirs.cdf(x), abs=1e-12)
    assert ours.pdf(x) == approx(density, rel=1e-7, abs=1e-15)
    assert ours.cdf([-np.inf, np.inf]).tolist() == approx([0, 1])


@each_member
def test_the_far_upper_tail_keeps_its_digits(spec):
    theirs = frozen(spec)
    x = theirs.ppf(0.9999)
    edges = np.array([x + 0.5 * hasattr(theirs, "pmf"), np.inf])
    with np.errstate(all="ignore"):
        tail = candidate([spec]).model.distribution().between(edges)[0]
    assert tail == approx(theirs.sf(x), rel=1e-6, abs=1e-14)


@each_member
def test_the_mean_and_sd_agree_with_scipy(spec):
    ours, theirs = candidate([spec]), frozen(spec)
    for found, wanted in ((ours.mean, theirs.mean()), (ours.sd, theirs.std())):
        assert found == (approx(wanted, rel=1e-9, abs=1e-12) if np.isfinite(wanted) else None)


@each_member
def test_draws_follow_the_distribution(spec):
    draws, theirs = np.sort(candidate([spec]).sample(20_000, seed=1)), frozen(spec)
    x = theirs.ppf(LEVELS)
    # The Dvoretzky-Kiefer-Wolfowitz bound at one chance in a million.
    assert draws.searchsorted(x, "right") / 20_000 == approx(theirs.cdf(x), abs=0.019)


@each_member
@pytest.mark.parametrize("more", [{}, {"shift": 3}])
def test_the_scipy_expression_is_the_same_distribution(spec, more):
    ours = candidate([spec | more])
    if more and spec["family"] == "log-pearson3":
        assert ours.scipy is None
        return
    x = ours.ppf(LEVELS)
    assert eval(ours.scipy, {"scipy": scipy}).cdf(x) == approx(ours.cdf(x), abs=1e-9)


@each_member
def test_fitting_recovers_the_distribution(spec):
    truth = candidate([spec])
    template = {key: spec[key] for key in ("family", "edges") if key in spec} | {"fit": True}
    winner = tournament(truth.sample(50_000, seed=2), [template]).winner
    x = truth.ppf(LEVELS)
    assert winner.cdf(x) == approx(truth.cdf(x), abs=0.008)


@pytest.mark.parametrize("spec", COMPOSITES, ids=lambda spec: spec["family"])
def test_shifts_truncations_and_mixtures_compose(spec):
    ours = candidate([spec])
    x = np.linspace(-5, 60, 131)
    assert ours.cdf(x) == approx(Reference(spec).cdf(x), abs=1e-9)
    quantiles = ours.ppf(LEVELS)
    assert (ours.cdf(quantiles) >= LEVELS - 1e-9).all()
    assert (ours.cdf(quantiles - 1e-6) < LEVELS).all()
    draws = ours.sample(100_000)
    assert (ours.mean, ours.sd) == approx((draws.mean(), draws.std()), rel=0.02)
    if ours.scipy is not None:
        with warnings.catch_warnings(action="ignore"):
            assert eval(ours.scipy, {"scipy": scipy}).cdf(x) == approx(ours.cdf(x), abs=1e-7)


@pytest.mark.parametrize("spec", DENSITIES, ids=lambda spec: spec["family"])
def test_the_scipy_expression_of_a_mixture_takes_any_density(spec):
    ours = candidate([mixture([0.4, 0.6], spec, normal(1, 2))])
    x = ours.ppf(LEVELS)
    assert eval(ours.scipy, {"scipy": scipy}).cdf(x) == approx(ours.cdf(x), abs=1e-9)


def test_continuous_mixtures_and_truncations_have_a_scipy_expression():
    expressed = [candidate([spec]).scipy is not None for spec in COMPOSITES]
    assert expressed == [1, 1, 0, 1, 1, 0, 0, 1, 0, 1, 1]


def test_truncation_far_in_a_tail_keeps_its_digits():
    ours, theirs = candidate([normal(truncate=[12, np.inf])]), stats.truncnorm(12, np.inf)
    assert ours.ppf(LEVELS) == approx(theirs.ppf(LEVELS), rel=1e-9)
    assert (ours.mean, ours.sd) == approx((theirs.mean(), theirs.std()), rel=1e-5)


def test_a_truncated_cauchy_has_moments():
    ours = candidate([entry("cauchy", loc=0, scale=1, truncate=[0, 5])])
    assert ours.mean == approx(integrate.quad(lambda x: x * ours.pdf(x), 0, 5)[0])


def test_a_poisson_of_a_billion_is_right_in_its_tails():
    mean = 10**9
    k = np.arange(mean + 150_000, mean + 400_000, dtype=np.longdouble)
    ratios = np.r_[1, np.cumprod(mean / k[1:])]
    ours = candidate([entry("poisson", mean=mean)])
    first = np.exp(-float(k[0] * np.log(k[0] / mean) - k[0] + mean)) / np.sqrt(
        2 * np.pi * float(k[0])
    )
    assert 1 - ours.cdf(float(k[0] - 1)) == approx(first * float(ratios.sum()), rel=1e-4)


EXTREMES = [
    entry("skew-normal", shape=1e6, loc=0, scale=1),
    entry("skew-normal", shape=-300, loc=1.7e9, scale=50),
    entry("skew-normal", shape=1e-9, loc=0, scale=1e-200),
    entry("pearson3", mean=0, sd=1, skew=1e-12),
    entry("pearson3", mean=0, sd=1, skew=-0.0019),
    entry("pearson3", mean=0, sd=1, skew=0.0021),
    entry("pearson3", mean=1.7e9, sd=1e4, skew=-2),
    entry("log-pearson3", mu=-300, sigma=20, skew=-1),
    entry("burr", c=300, k=0.001, scale=1e-100),
    entry("burr", c=0.05, k=1e9, scale=1e200),
    entry("gamma", shape=1e12, scale=1e-3),
    entry("gamma", shape=0.05, scale=1e200),
    entry("beta", a=1e9, b=3e9),
    entry("beta", a=2, b=1e14),
    entry("weibull", shape=0.05, scale=1e-100),
    entry("t", df=1e15, loc=0, scale=1e160),
    entry("t", df=0.1, loc=0, scale=1),
    entry("cauchy", loc=0, scale=1e-200),
    entry("gev", xi=1e-14, loc=0, scale=1),
    entry("gpd", xi=8, scale=1),
    entry("inverse-gaussian", mean=1, shape=1e10),
    entry("inverse-gaussian", mean=1e100, shape=1e92),
    entry("triangular", low=-1e200, mode=0, high=3e200),
    entry("triangular", low=0, mode=1e-200, high=3e-200),
]


@pytest.mark.parametrize("spec", EXTREMES, ids=lambda spec: spec["family"])
def test_the_quantiles_cdf_and_density_agree_at_extremes(spec):
    ours = candidate([spec])
    x = ours.ppf(LEVELS)
    assert ours.cdf(x) == approx(LEVELS, rel=1e-5)
    near = ours.ppf(LEVELS + 1e-3 * np.minimum(LEVELS, 1 - LEVELS))
    mass = ours.pdf(x / 2 + near / 2) * (near - x)
    assert mass == approx(ours.cdf(near) - ours.cdf(x), rel=1e-3, abs=0)


@pytest.mark.parametrize(("shape", "z"), [(4, -2), (0.5, -12), (300, -0.05), (1, -3.01)])
def test_the_short_tail_of_a_skew_normal_keeps_its_digits(shape, z):
    wanted = integrate.quad(stats.skewnorm(shape).pdf, 2 * z, z, epsabs=0)[0]
    ours = candidate([entry("skew-normal", shape=shape, loc=0, scale=1)])
    assert ours.cdf(z) == approx(wanted, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("spec", "k"),
    [
        (entry("binomial", n=10**12, p=0.3), 3 * 10**11 + 10**5),
        (entry("binomial", n=10**15, p=1e-14), 12),
        (entry("binomial", n=10**8, p=0.999), 99_900_100),
        (entry("poisson", mean=1e13), 10**13 + 10**6),
        (entry("negative-binomial", size=1e14, mean=5), 7),
        (entry("negative-binomial", size=1e10, mean=1e12), 10**12 + 10**6),
        (entry("negative-binomial", size=1e-3, mean=1e9), 10**6),
    ],
    ids=lambda value: value["family"] if isinstance(value, dict) else "",
)
def test_the_log_mass_and_the_cdf_agree_for_huge_counts(spec, k):
    with np.errstate(all="ignore"):
        ours, k = candidate([spec]).model.distribution(), np.array([float(k)])
        assert np.exp(ours.logpdf(k)) == approx(ours.mass_at(k), rel=1e-4, abs=0)
