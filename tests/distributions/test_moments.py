"""Means, sds and expected shortfalls, against formulas and scipy's integrals."""

from math import inf, pi, sqrt

import numpy as np
import pytest
from members import DENSITIES
from oracle import entry, frozen, mixture, normal
from pytest import approx  # noqa: PT013
from scipy import integrate, special, stats

from scheffe_cli import candidate


@pytest.mark.parametrize("spec", DENSITIES, ids=lambda spec: spec["family"])
def test_the_tail_mean_is_the_integral_of_the_density(spec):
    ours, theirs = candidate([spec]), frozen(spec)
    if ours.mean is None:
        assert ours.tail_mean(0.9) is None
        return
    with np.errstate(all="ignore"):
        ends = theirs.ppf(0.9), theirs.support()[1]
        wanted = integrate.quad(lambda x: x * theirs.pdf(x), *ends)[0] / 0.1
    assert ours.tail_mean(0.9) == approx(wanted, rel=1e-6)


@pytest.mark.parametrize(
    ("spec", "p", "wanted"),
    [
        (entry("pareto", shape=1.01, scale=1), 0.99, 100 ** (1 / 1.01) * 101),
        (entry("pareto", shape=1, scale=1), 0.5, None),
        (entry("exponential", scale=1e-200), 1 - 2.0**-40, (40 * np.log(2) + 1) * 1e-200),
        (entry("lognormal", mu=0, sigma=8), 0.5, 2 * np.exp(32) * special.ndtr(8)),
        (entry("gamma", shape=0.01, scale=1), 0.1, 0.01 / 0.9),
        (entry("beta", a=0.05, b=0.05), 0.5, special.betaincc(1.05, 0.05, 0.5)),
        (entry("cauchy", loc=0, scale=1, truncate=[-inf, 0]), 0.5, -2 * np.log(2) / pi),
        (entry("categorical", values=[1, 2, 10], probs=[0.5, 0.4, 0.1]), 0.8, 6),
        (entry("point", value=3), 0.9, 3),
        (entry("geometric", p=0.5, shift=0.5), 0.75, 3.5),
        (entry("zipf", exponent=2), 0.9, None),
        (entry("zipf", exponent=2.5), 0.5, 2 * special.zeta(1.5) / special.zeta(2.5) - 1),
        (
            entry("uniform", low=0, high=1, extras=[normal(1e6, 1e-3, weight=0.1)]),
            0.55,
            222222.8055556,
        ),
        (entry("uniform", low=0, high=1), 0, 0.5),
        (entry("uniform", low=0, high=1), 1, 1),
        (normal(), 1, None),
        (entry("scipy.skewcauchy", a=0.5), 0.9, None),
        (entry("point", value="heads"), 0.5, None),
    ],
)
def test_the_tail_mean_of_hard_cases(spec, p, wanted):
    assert candidate([spec]).tail_mean(p) == (wanted and approx(wanted, rel=1e-6, abs=0))


def test_a_spliced_tail_has_the_moments_of_its_parts():
    body, tail = normal(5, 2, truncate=[-inf, 8]), entry("gpd", xi=0.45, scale=2, shift=8)
    ours = candidate([mixture([0.9, 0.1], body, tail)])
    parts = stats.truncnorm(-inf, 1.5, 5, 2), stats.genpareto(0.45, 8, 2)
    mean, square = (0.9 * parts[0].moment(k) + 0.1 * parts[1].moment(k) for k in (1, 2))
    assert (ours.mean, ours.sd) == approx((mean, sqrt(square - mean**2)), rel=1e-7)


@pytest.mark.parametrize(
    ("spec", "mean", "sd"),
    [
        (normal(1e200, 1e199), 1e200, 1e199),
        (normal(1e-200, 1e-201), 1e-200, 1e-201),
        (mixture([0.5, 0.5], normal(-1e200), normal(3e200)), 1e200, 2e200),
        (mixture([0.3, 0.7], normal(1.7e18, 1024), normal(1.7e18, 1024)), 1.7e18, 1024),
        (entry("weibull", shape=1e7, scale=1), 1, pi / sqrt(6) / 1e7),
        (entry("loglogistic", shape=1e7, scale=1), 1, pi / sqrt(3) / 1e7),
        (entry("burr", c=2, k=1e12, scale=1e6), sqrt(pi) / 2, sqrt(1 - pi / 4)),
        (entry("gev", xi=2e-7, loc=0, scale=1), np.euler_gamma, pi / sqrt(6)),
        (entry("beta", a=1, b=1e-20), 1, sqrt(0.5e-20)),
        (
            entry("pareto", shape=2.02, scale=1, truncate=[3, inf]),
            3 * 2.02 / 1.02,
            3 * sqrt(101) / 1.02,
        ),
        (entry("pareto", shape=1.5, scale=1, truncate=[3, inf]), 9, None),
        (entry("geometric", p=1e-7, truncate=[5, inf]), 1e7 + 4, 1e7),
        (entry("log-pearson3", mu=0, sigma=1, skew=1e-9), np.exp(0.5), sqrt(np.e * (np.e - 1))),
        (entry("log-pearson3", mu=0, sigma=1, skew=2), None, None),
        (entry("beta-binomial", n=100, a=1e15, b=1e15), 50, 5),
        (entry("scipy.gompertz", c=1), 0.596347362, 0.419881291),
    ],
    ids=lambda value: value["family"] if isinstance(value, dict) else "",
)
def test_moments_hold_at_extremes(spec, mean, sd):
    ours = candidate([spec])
    for found, wanted in ((ours.mean, mean), (ours.sd, sd)):
        assert found == (wanted and approx(wanted, rel=1e-5, abs=0))
