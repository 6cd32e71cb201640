"""Each cover reaches its whole family, is as large as it says, and is above its lower bound."""

import math
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest
from scipy import stats

from scheffe_cli.covers.birge import birge_buckets, flattening_error
from scheffe_cli.covers.counting import Count, log_binomial
from scheffe_cli.covers.gaussians import Box, packing_size, packing_steps
from scheffe_cli.covers.mixtures import mixture_count
from scheffe_cli.covers.monotone import distant_uniforms, log_staircase_bound
from scheffe_cli.covers.sizing import cover_size
from scheffe_cli.covers.weights import compositions, least_denominator

BOX = {"mean": (0, 10), "sd": (0.5, 2)}


def column(report, key):
    (entry,) = report.candidates().entries
    return entry.model.values[key]


def nearest(members, masses):
    return np.abs(members - masses).sum(axis=1).min() / 2


def normal_cells(means, sds, edges):
    """Masses on cells fine enough to give TV to four places, one row for each normal."""
    return np.diff(stats.norm.cdf(edges, np.c_[means], np.c_[sds]), axis=1)


def staircases(report):
    widths = np.diff(column(report, "edges")[0]).astype(int)
    return np.repeat(column(report, "probs") / widths, widths, axis=1)


@pytest.mark.parametrize(("epsilon", "size"), [(0.01, 50), (0.1, 5), (0.03, 17), (0.5, 1)])
def test_every_coin_is_within_the_radius_and_no_smaller_cover_exists(epsilon, size):
    report = cover_size("coin", epsilon=epsilon)
    gaps = np.abs(np.linspace(0, 1, 2001)[:, None] - column(report, "p")).min(axis=1)
    assert report.size == size
    assert gaps.max() == pytest.approx(1 / (2 * size))
    assert (size - 1) * 2 * epsilon < 1
    assert report.log_size_lower == report.log_size == math.log(size)


@pytest.mark.parametrize(("k", "m"), [(1, 3), (2, 5), (3, 4), (5, 2), (4, 0)])
def test_compositions_are_those_of_brute_force(k, m):
    expected = [list(c) for c in product(range(m + 1), repeat=k) if sum(c) == m]
    assert compositions(k, m).tolist() == expected


@pytest.mark.parametrize("k", [2, 3, 6, 7])
@pytest.mark.parametrize("epsilon", [0.125, 0.3, 0.6, 0.85])
def test_the_grid_of_weights_is_the_coarsest_that_has_the_radius(k, epsilon):
    def deepest_holes(m):
        """The points with a units of 1/m spread evenly, and the rest on one value."""
        return [(a / k + (m - a) * np.eye(k)[0]) / m for a in range(1, min(m, k) + 1)]

    report = cover_size("categorical", size=k, epsilon=epsilon)
    members, m = column(report, "probs"), least_denominator(k, Fraction(str(epsilon)))
    random = np.random.default_rng(k).dirichlet(np.ones(k), 40)
    assert report.size == len(np.unique(members, axis=0)) == math.comb(m + k - 1, k - 1)
    assert max(nearest(members, p) for p in [*deepest_holes(m), *random]) <= epsilon + 1e-12
    if m > 1:
        coarser = compositions(k, m - 1) / (m - 1)
        assert max(nearest(coarser, p) for p in deepest_holes(m - 1)) > epsilon


def test_a_ball_holds_the_share_of_the_simplex_that_the_volume_bound_says():
    points = np.random.default_rng(0).dirichlet(np.ones(4), 200_000)
    share = np.mean(np.abs(points - 0.25).sum(axis=1) / 2 <= 0.15)
    lower = cover_size("categorical", size=4, epsilon=0.15).log_size_lower
    assert math.exp(-lower) == pytest.approx(share, rel=0.03)


def test_buckets_are_covered_as_their_masses_are():
    report = cover_size("buckets", edges=[1, 11, 31, 101], epsilon=0.05)
    widths, members = np.array([10, 20, 70]), staircases(report)
    assert report.size == cover_size("categorical", size=3, epsilon=0.05).size == 120
    for masses in np.random.default_rng(0).dirichlet(np.ones(3), 50):
        assert nearest(members, np.repeat(masses / widths, widths)) <= 0.05


def test_the_gaussian_cover_reaches_random_normals_and_the_corners():
    report = cover_size("gaussian", epsilon=0.1, **BOX)
    edges, rng = np.linspace(-12, 22, 1500), np.random.default_rng(0)
    members = normal_cells(column(report, "mean"), column(report, "sd"), edges)
    means = np.r_[0, 0, 10, 10, rng.uniform(0, 10, 80)]
    sds = np.r_[0.5, 2, 0.5, 2, 0.5 * 4 ** rng.random(80)]
    assert report.size == len(members) == 305
    assert 0.05 < max(nearest(members, p) for p in normal_cells(means, sds, edges)) <= 0.1


def test_the_gaussian_packing_is_one():
    level_step, mean_step = map(float, packing_steps(Fraction(1, 10)))
    levels = 0.5 * np.exp(np.arange(0, math.log(4), level_step))
    packed = [(mean, sd) for sd in levels for mean in np.arange(0, 10, mean_step * sd)]
    cells = normal_cells(*np.transpose(packed), np.linspace(-12, 22, 3000))
    closest = min(nearest(cells[:i], cells[i]) for i in range(1, len(cells)))
    assert len(packed) == packing_size(Box(**BOX), Fraction(1, 10)) == 96
    assert closest == pytest.approx(0.2, abs=1e-4)


@pytest.mark.parametrize("epsilon", [2e-5, 5e-6, 1e-6])
def test_packing_steps_are_just_over_twice_a_tiny_radius(epsilon):
    level_step, mean_step = map(float, packing_steps(Fraction(epsilon)))
    crossing = math.sqrt(2 * level_step / -math.expm1(-2 * level_step))
    by_sd = 2 * (stats.norm.sf(crossing * math.exp(-level_step)) - stats.norm.sf(crossing))
    for distance in by_sd, math.erf(mean_step / math.sqrt(8)):
        assert 2 * epsilon < distance < 2.0001 * epsilon


def test_bands_of_levels_cost_little_and_gain_nothing():
    epsilon = 3e-6
    levels = math.ceil(math.sqrt(2 / (math.pi * math.e)) * math.log(4) / epsilon)
    sds = 0.5 * 4 ** ((np.arange(levels) + 0.5) / levels)
    unbanded = np.ceil(10 / (math.sqrt(2 * math.pi) * sds * epsilon)).sum()
    assert 1 <= cover_size("gaussian", epsilon=epsilon, **BOX).size / unbanded < 1.0001


@pytest.mark.parametrize(("normals", "k", "m"), [(5, 2, 4), (4, 3, 6), (3, 5, 4), (6, 4, 2)])
def test_mixtures_are_counted_as_brute_force_counts_them(normals, k, m):
    units = combinations_with_replacement(range(normals), m)
    assert mixture_count(normals, k, m).exact == sum(len(set(u)) <= k for u in units)


@pytest.mark.parametrize("k", [400, 15_000, 30_000])
def test_the_log_of_a_vast_count_of_mixtures_is_right(k):
    normals, m = 40_000, 30_000
    terms = [log_binomial(normals, j) + log_binomial(m - 1, j - 1) for j in range(1, k + 1)]
    assert mixture_count(normals, k, m).log == pytest.approx(np.logaddexp.reduce(terms), rel=1e-12)


def test_the_mixture_cover_lists_each_mixture_once_and_reaches_random_ones():
    report = cover_size("mixture", epsilon=0.3, k=2, mean=(0, 4), sd=(0.7, 1.4))
    edges, rng = np.linspace(-8, 12, 300), np.random.default_rng(0)

    def cells(weights, means, sds):
        return sum(
            np.c_[w] * normal_cells(*part, edges)
            for w, *part in zip(weights, means, sds, strict=True)
        )

    batches = []
    for entry in report.candidates().entries:
        means, sds = ([c.values[key] for c in entry.model.components] for key in ("mean", "sd"))
        assert (np.diff(means, axis=0) >= 0).all()
        batches.append(cells(entry.model.values["weights"].T, means, sds))
    members = np.concatenate(batches)
    weights = rng.dirichlet([1, 1], 60).T
    means, sds = rng.uniform(0, 4, (2, 60)), rng.uniform(0.7, 1.4, (2, 60))
    means[:, :20], sds[:, :20] = rng.choice([0, 4], (2, 20)), rng.choice([0.7, 1.4], (2, 20))
    assert len(np.unique(members.round(12), axis=0)) == len(members) == report.size
    assert max(nearest(members, p) for p in cells(weights, means, sds)) <= 0.3


def worst_flattening(start, end):
    return max(
        Fraction((m - start) * (end - m), (end - start) * m) for m in range(start + 1, end + 1)
    )


def test_the_flattening_error_is_the_worst_over_all_uniforms():
    for start, end in combinations(range(40), 2):
        assert Fraction(*flattening_error(start, end)) == worst_flattening(start, end)


@pytest.mark.parametrize(
    "error", [Fraction(1, 200), Fraction(1, 20), Fraction(1, 2), Fraction(9, 10)]
)
def test_each_of_birges_buckets_is_as_wide_as_it_may_be(error):
    ends = birge_buckets(1000, error).ends().tolist()
    assert ends[-1] == 1000
    for start, end in zip([0, *ends], ends, strict=False):
        assert worst_flattening(start, end) <= error
        assert end == 1000 or worst_flattening(start, end + 1) > error


@pytest.mark.parametrize(("size", "buckets"), [(100, 22), (1000, 34), (10**6, 68)])
def test_buckets_grow_with_the_log_of_the_size(size, buckets):
    assert birge_buckets(size, Fraction(1, 20)).count == buckets


def test_buckets_found_by_strides_keep_their_error_and_are_hardly_more():
    partition = birge_buckets(10**9, Fraction(1, 10_000))
    ends = partition.ends().tolist()
    pairs = zip([0, *ends], ends, strict=False)
    assert max(Fraction(*flattening_error(*pair)) for pair in pairs) <= Fraction(1, 10_000)
    fewest, start = 0, 0
    while start < 10**9:
        end = max(start + 1, start * 10_001**2 // 9_999**2)
        while Fraction(*flattening_error(start, end + 1)) <= Fraction(1, 10_000):
            end += 1
        fewest, start = fewest + 1, end
    assert fewest <= partition.count == len(ends) < 1.003 * fewest


@pytest.mark.parametrize(("size", "epsilon"), [(4, 0.1), (12, 0.25), (60, 0.4)])
def test_the_monotone_cover_falls_and_reaches_every_uniform_and_random_mixtures(size, epsilon):
    report = cover_size("monotone", size=size, epsilon=epsilon)
    members, uniforms = staircases(report), np.tri(size) / np.c_[1 : size + 1]
    random = np.random.default_rng(0).dirichlet(np.full(size, 0.2), 30) @ uniforms
    assert members.shape == (report.size, size)
    assert members.sum(axis=1) == pytest.approx(np.ones(report.size))
    assert np.diff(members).max() < 1e-15
    assert max(nearest(members, p) for p in [*uniforms, *random]) <= epsilon


def test_the_monotone_cover_of_a_hundred_values_is_vast():
    assert str(Count.of(cover_size("monotone", size=100, epsilon=0.1).size)) == "about 1.8e21"


def test_the_distant_uniforms_are_a_packing():
    ends = np.c_[distant_uniforms(100, Fraction(1, 4))]
    packed = (np.arange(100) < ends) / ends
    assert ends.ravel().tolist() == [1, 3, 7, 15, 31, 63]
    assert min(nearest(packed[:i], packed[i]) for i in range(1, len(packed))) > 0.5


def test_staircases_fill_the_share_of_the_simplex_that_their_bound_says():
    buckets = birge_buckets(12, Fraction(1, 4))
    widths = np.diff(buckets.ends(), prepend=0)
    masses = np.random.default_rng(0).dirichlet(np.ones(len(widths)), 200_000)
    falling = (np.diff(masses / widths) <= 0).all(axis=1).mean()
    whole = cover_size("categorical", size=len(widths), epsilon=0.001).log_size_lower
    bound = log_staircase_bound(buckets, Fraction(1, 1000))
    assert bound == pytest.approx(whole + math.log(falling), abs=0.02)


@pytest.mark.parametrize(
    ("n", "r"), [(10, 3), (200, 64), (5000, 2500), (10**400, 70)], ids=range(4)
)
def test_log_binomials_are_exact_to_float_precision(n, r):
    assert log_binomial(n, r) == pytest.approx(math.log(math.comb(n, r)), rel=1e-13)


def test_sizes_are_exact_up_to_a_thousand_digits():
    assert Count.of(10**1000 - 1).exact == 10**1000 - 1
    assert Count.of(10**1000).exact is None
    assert cover_size("categorical", size=400, epsilon=0.01).size == math.comb(10_399, 399)
    assert cover_size("categorical", size=600, epsilon=0.01).size is None


@pytest.mark.parametrize("epsilon", [0.99, 0.3, 0.02, 1e-7, 5e-324])
@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("categorical", {"size": 10**15}),
        ("monotone", {"size": 10**9}),
        ("gaussian", {"mean": (-1e308, 1e308), "sd": (1e-300, 1e300)}),
        ("mixture", {"k": 10**9, **BOX}),
    ],
)
def test_covers_of_any_size_are_sized_from_both_sides(family, options, epsilon):
    report = cover_size(family, epsilon=epsilon, **options)
    assert 0 <= report.log_size_lower < report.log_size < math.inf
    assert report.size is None or math.log(report.size) == pytest.approx(report.log_size)


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("categorical", {"size": 1}),
        ("buckets", {"edges": [0, 9]}),
        ("monotone", {"size": 1}),
        ("gaussian", {"mean": (3, 3), "sd": (2, 2)}),
        ("mixture", {"mean": (3, 3), "sd": (2, 2), "k": 4}),
    ],
)
def test_a_family_of_one_needs_one_member_and_no_samples(family, options):
    report = cover_size(family, epsilon=1e-9, **options)
    assert (report.size, report.log_size_lower, report.samples) == (1, 0, 0)
    assert len(report.candidates()) == 1


def test_members_are_found_again_by_their_names():
    members = cover_size("mixture", epsilon=0.5, k=2, **BOX).candidates()
    for index in 0, 500, len(members) - 1:
        assert members.index_of(members.name(index)) == index
    assert members.index_of("mixture#1[other]") is None
    assert cover_size("coin", epsilon=0.01).candidates().name(15) == "coin#16[p=0.31]"
