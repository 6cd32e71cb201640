"""Scheffé sets and their masses, against independent integration and counting."""

import numpy as np
import pytest
from oracle import entry, frozen, integrated_tv, mixture, named, normal, true_tv
from pytest import approx  # noqa: PT013

from benchmarks.marron_wand import MIXTURES
from scheffe_cli import choose, tournament
from scheffe_cli.scheffe_sets import hypotheses


def marron_wand(name):
    weights, means, sds = MIXTURES[name]
    return mixture(weights, *map(normal, means, sds))


def distance(first, second, resolution=0):
    (match,) = choose([0.0], named(first, second), resolution=resolution).matches
    return match.first_mass - match.second_mass


def point(value):
    return entry("point", value=value)


HARD_PAIRS = {
    "scales a million apart": (normal(0, 1e-3), normal(0, 1e3)),
    "a needle off centre": (
        entry("logistic", loc=700, scale=1e-3),
        entry("laplace", loc=0, scale=1e3),
    ),
    "an offset of a billion": (normal(1e9, 1), entry("t", df=5, loc=1e9 + 0.5, scale=1)),
    "equal sds": (normal(0, 2), normal(1, 2)),
    "nearly equal normals": (normal(0, 1), normal(1e-9, 1 + 1e-9)),
    "infinite densities": (
        entry("gamma", shape=0.1, scale=1),
        entry("weibull", shape=0.2, scale=0.01),
    ),
    "infinite at both ends": (entry("beta", a=0.3, b=0.3), entry("beta", a=0.2, b=0.6)),
    "an infinite density inside": (entry("gamma", shape=0.5, scale=1, shift=1), normal(1, 2)),
    "heavy tails": (entry("cauchy", loc=0, scale=1), entry("t", df=0.5, loc=0, scale=1)),
    "heavier tails": (entry("pareto", shape=0.3, scale=1), entry("lognormal", mu=3, sigma=4)),
    "disjoint supports": (entry("uniform", low=0, high=1), entry("exponential", scale=1, shift=2)),
    "identical": (entry("gamma", shape=3, scale=2),) * 2,
    "identical normals": (normal(),) * 2,
    "one law by two names": (entry("exponential", scale=2), entry("gamma", shape=1, scale=2)),
    "the claw": (marron_wand("claw"), normal()),
    "claw against double claw": (marron_wand("claw"), marron_wand("double claw")),
    "two combs": (marron_wand("smooth comb"), marron_wand("discrete comb")),
    "barely touching": (
        entry("gamma", shape=4, scale=1),
        entry("histogram", edges=[0, 2.9, 3.2, 30], probs=[0.4, 0.0672, 0.5328]),
    ),
    "truncated": (normal(truncate=[-1, 2]), normal(truncate=[-2, 0.5])),
    "an atom against a density": (point(0), normal()),
    "atoms with densities": (
        mixture([0.3, 0.7], point(0), entry("exponential", scale=1)),
        mixture([0.1, 0.1, 0.8], point(0), point(1), entry("gamma", shape=2, scale=1)),
    ),
    "counts against a density": (entry("poisson", mean=4), normal(4, 2)),
    "counts with a density": (
        mixture([0.5, 0.5], entry("poisson", mean=4), normal(4, 2)),
        mixture([0.2, 0.8], entry("binomial", n=9, p=0.4), normal(3, 1)),
    ),
    "counts": (entry("poisson", mean=30), entry("negative-binomial", size=8, mean=33)),
    "counts on two lattices": (entry("poisson", mean=3), entry("poisson", mean=3, shift=0.5)),
    "zero-inflated counts": (
        mixture([0.3, 0.7], point(0), entry("poisson", mean=2)),
        entry("geometric", p=0.4),
    ),
    "buckets": (
        entry("buckets", edges=[0, 3, 9, 20], probs=[0.2, 0.6, 0.2]),
        entry("poisson", mean=6),
    ),
    "a table against counts": (
        entry("categorical", values=[0, 1, 2.5], probs=[0.1, 0.6, 0.3]),
        entry("binomial", n=3, p=0.4),
    ),
    "a density with a zero inside": (
        entry("scipy.dgamma", a=1.4, loc=0.1),
        entry("scipy.dweibull", c=3),
    ),
    "scipy's own": (
        entry("scipy.genlogistic", c=4, loc=0, scale=2),
        entry("gumbel", loc=1, scale=1),
    ),
}


@pytest.mark.parametrize("pair", HARD_PAIRS.values(), ids=HARD_PAIRS)
def test_hard_pairs_are_as_far_apart_as_fine_cells_say(pair):
    truth = true_tv(*pair)
    assert distance(*pair) == approx(truth, abs=1e-6)
    assert distance(*pair[::-1]) == approx(truth, abs=1e-6)


def test_the_distance_is_half_the_integral_of_the_gap_in_density():
    pair = entry("gamma", shape=3, scale=2), entry("lognormal", mu=1.6, sigma=0.6)
    assert distance(*pair) == approx(
        integrated_tv(*pair, [0, 1, 2, 4, 8, 16, 50, np.inf]), abs=1e-7
    )


def test_poissons_of_a_billion_are_as_far_apart_as_their_normal_limits():
    pair = (entry("poisson", mean=1e9 + shift) for shift in (0, 30_000))
    assert distance(*pair) == approx(true_tv(normal(0, 31622.8), normal(30_000, 31623.3)), abs=1e-5)


@pytest.mark.parametrize("step", [0.3, 1, 2, 2.5])
@pytest.mark.parametrize(
    "name",
    [
        "equal sds",
        "scales a million apart",
        "the claw",
        "atoms with densities",
        "counts with a density",
        "counts",
        "buckets",
        "truncated",
    ],
)
def test_a_stated_step_rounds_densities_and_atoms_alike(name, step):
    pair = HARD_PAIRS[name]
    assert distance(*pair, step) == approx(true_tv(*pair, step), abs=1e-6)


def random_member(r):
    shape, scale, loc = np.exp(r.uniform(-0.7, 2.5)), np.exp(r.normal(0, 0.3)), r.normal(1, 0.3)
    return [
        entry("gamma", shape=shape, scale=scale / shape),
        entry("weibull", shape=np.sqrt(shape), scale=scale),
        entry("lognormal", mu=np.log(scale), sigma=1 / np.sqrt(1 + shape)),
        entry("t", df=shape, loc=loc, scale=scale / 2),
        entry("laplace", loc=loc, scale=scale / 2),
        entry("triangular", low=loc - scale, mode=loc, high=loc + shape),
        mixture([0.7, 0.3], normal(loc, scale / 2), normal(r.normal(1), scale / shape)),
    ][r.integers(7)]


@pytest.mark.parametrize(
    ("finely_searched", "tolerance"),
    [(500, hypotheses.FINE_TOLERANCE), (0, hypotheses.COARSE_TOLERANCE)],
)
def test_random_similar_pairs_are_within_the_tolerance_in_the_bounds(
    r, monkeypatch, finely_searched, tolerance
):
    monkeypatch.setattr(hypotheses, "_FINELY_SEARCHED", finely_searched)
    spec = named(*(random_member(r) for _ in range(12)))
    by_name = {member["name"]: member for member in spec}
    for match in tournament([0.5], spec).matches:
        truth = true_tv(by_name[match.first], by_name[match.second])
        assert match.first_mass - match.second_mass == approx(truth, abs=tolerance)


def test_the_observed_mass_counts_the_draws_where_the_first_is_denser(r):
    spec = named(
        normal(2, 1),
        normal(2.5, 2),
        entry("gamma", shape=3, scale=1),
        entry("uniform", low=0, high=5),
        entry("exponential", scale=2),
    )
    x = np.r_[r.gamma(2, 1.2, 3000), 0, 5, -1]
    density = {member["name"]: frozen(member).pdf(x) for member in spec}
    for match in tournament(x, spec).matches:
        assert match.observed == approx(
            np.mean(density[match.first] > density[match.second]), abs=1e-12
        )


def test_on_rounded_data_sets_are_whole_cells(r):
    spec = named(
        normal(4, 2), normal(4.4, 1.3), entry("poisson", mean=4), entry("gamma", shape=4, scale=1)
    )
    x = r.poisson(4, 2000)
    mass = {
        member["name"]: frozen(member).cdf(x + 0.5) - frozen(member).cdf(x - 0.5) for member in spec
    }
    for match in tournament(x, spec).matches:
        assert match.observed == approx(np.mean(mass[match.first] > mass[match.second]), abs=1e-12)


def test_an_atom_off_a_detected_step_moves_with_the_draws_on_it(r):
    x = np.r_[10 * np.round(r.normal(5, 2, 99_500)), np.full(500, 33.0)]
    result = tournament(x, [mixture([0.995, 0.005], normal(50, 20), point(33)), normal(50, 20)])
    assert result.to_dict()["data"]["resolution"] == 10
    cell = 0.005 + 0.995 * np.diff(frozen(normal(50, 20)).cdf([25, 35]))[0]
    assert result.matches[0].first_mass == approx(cell)
    assert result.matches[0].observed == approx(np.mean((x == 30) | (x == 33)))
    assert result.bounds.tv_lower == 0


def test_atoms_meet_data_that_carry_float_noise():
    spec = [entry("categorical", values=[0.1, 0.2, 0.3], probs=[0.25, 0.25, 0.5])]
    assert tournament([0.1, 0.2, 0.1 + 0.2, 0.3] * 1000, spec).bounds.tv_upper < 0.03


@pytest.mark.parametrize("censored", [False, True])
def test_a_family_with_a_billion_values_meets_densities_on_cells_of_whole_numbers(r, censored):
    x = np.array([float(f"{value:.3g}") for value in r.geometric(1e-8, 3000)])
    spec = named(entry("geometric", p=1e-8), entry("exponential", scale=2e8))
    limits = {"censored": x >= 3e8} if censored else {}
    x = np.minimum(x, 3e8) if censored else x
    result = tournament(x, spec, **limits)
    (match,) = result.matches
    assert (result.winner.name, match.first_mass - match.second_mass) == ("h0", approx(0.25, 1e-3))
