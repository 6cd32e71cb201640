"""The monotone learner: its accuracy, what it sets aside, and the proof of its certificate."""

from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import isotonic_regression

import scheffe_cli
from scheffe_cli.errors import InputError
from scheffe_cli.io.memory import sample_from
from scheffe_cli.learners.monotone import learn_monotone, monotone_range
from scheffe_cli.learners.monotone.staircase import Staircase

EXPONENTIAL = stats.expon()


def rng(seed=0):
    return np.random.default_rng(seed)


def candidate_set(x, resolution=None, **options):
    with np.errstate(all="ignore"):
        return learn_monotone(sample_from(x, resolution=resolution), **options)


def best(x, **options):
    return max(candidate_set(x, **options).fits.values(), key=lambda fit: fit.score)


def table(model):
    return model.values["edges"][0], model.values["probs"][0]


def cdf_of(edges, probs):
    return lambda x: np.interp(x, edges, np.r_[0, np.cumsum(probs)])


def error(edges, probs, cdf):
    points = np.interp(np.arange(len(probs) * 50 + 1) / 50, np.arange(len(edges)), edges)
    gap = cdf_of(edges, probs)(points) - cdf(points)
    return np.abs(np.diff(gap, prepend=0, append=0)).sum() / 2


def grenander(x):
    edges = np.r_[0, np.sort(x)]
    widths = np.diff(edges)
    blocks = isotonic_regression(1 / widths, weights=widths, increasing=False).blocks
    return edges[blocks], np.diff(blocks) / len(x)


@pytest.fixture(scope="module")
def clean():
    return rng().exponential(1, 100_000)


@pytest.mark.parametrize(
    "truth",
    [EXPONENTIAL, stats.halfnorm(), stats.gamma(0.5), stats.lomax(0.8), stats.beta(1, 2)],
    ids=["exponential", "half-normal", "unbounded", "heavy tail", "triangle"],
)
def test_smooth_shapes_have_under_half_of_grenanders_error(truth):
    x = truth.rvs(100_000, random_state=rng(1))
    assert error(*table(best(x).model), truth.cdf) < 0.45 * error(*grenander(x), truth.cdf)


def test_a_staircase_comes_back_with_its_own_steps():
    r = rng()
    x = r.random(100_000) * r.choice([1, 3, 10], 100_000)
    edges, probs = table(best(x).model)
    assert edges == pytest.approx([0, 1, 3, 10], abs=0.002)
    assert probs == pytest.approx([(1 + 1 / 3 + 0.1) / 3, (2 / 3 + 0.2) / 3, 0.7 / 3], abs=0.004)


def test_a_fair_die_is_one_bucket():
    winner = scheffe_cli.learn_monotone(rng().integers(1, 7, 600)).winner.entry
    assert (winner["family"], winner["edges"], winner["probs"]) == ("buckets", [1, 7], [1.0])


def test_whole_numbers_up_to_a_billion_give_buckets():
    x = np.floor(rng().beta(1, 3, 100_000) * 1e9)
    winner = scheffe_cli.learn_monotone(x).winner.entry
    assert winner["family"] == "buckets"
    assert error(winner["edges"], winner["probs"], stats.beta(1, 3, scale=1e9).cdf) < 0.004


def test_zipfs_law_is_recovered_value_by_value():
    winner = scheffe_cli.learn_monotone(rng().zipf(2, 100_000)).winner.entry
    masses = np.diff(cdf_of(winner["edges"], winner["probs"])(np.arange(1, 12)))
    assert masses == pytest.approx(stats.zipf(2).pmf(np.arange(1, 11)), rel=0.04)


def test_steps_that_follow_the_noise_do_not_shut_out_the_smooth_fit():
    truth = stats.beta(0.7, 1.5)
    for seed in range(3):
        winner = scheffe_cli.learn_monotone(truth.rvs(100_000, random_state=rng(seed))).winner.entry
        assert error(winner["edges"], winner["probs"], truth.cdf) < 0.005


AWKWARD = {
    "ten values": lambda r: r.exponential(1, 10),
    "two values": lambda r: np.array([0.5, 2.25]),
    "a coin": lambda r: r.integers(0, 2, 50),
    "a normal": lambda r: r.normal(size=3000),
    "a hundred decades": lambda r: r.gamma(0.03, size=3000),
    "no mean": lambda r: r.pareto(0.2, 3000),
    "half zeros": lambda r: r.exponential(1, 3000) * r.integers(0, 2, 3000),
    "rounded": lambda r: r.exponential(1, 3000).round(1),
    "huge outliers": lambda r: np.r_[r.exponential(1, 300), -1e300, 1e300],
}


@pytest.mark.parametrize("increasing", [False, True])
@pytest.mark.parametrize("name", AWKWARD)
def test_every_candidate_is_a_monotone_distribution(name, increasing):
    for fit in candidate_set(AWKWARD[name](rng()), increasing=increasing).fits.values():
        edges, probs = table(fit.model)
        heights = (probs / np.diff(edges))[:: -1 if increasing else 1]
        assert (np.diff(edges) > 0).all()
        assert (np.diff(heights) <= 0).all()
        assert 0 <= heights[-1] <= heights[0] < np.inf
        assert probs.sum() == pytest.approx(1, abs=1e-12)
        assert len(probs) <= 500
        assert np.isfinite(fit.score)
        assert fit.stray.share <= 0.25


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e12, 0), (3, -1000), (-1, 0), (-7, 50)])
def test_units_offset_and_direction_do_not_matter(scale, shift):
    x = rng().gamma(0.8, size=5000)
    edges, probs = table(best(x * scale + shift, increasing=scale < 0, resolution=0).model)
    back = slice(None, None, int(np.sign(scale)))
    assert error((edges[back] - shift) / scale, probs[back], cdf_of(*table(best(x).model))) < 1e-4


def test_rising_whole_numbers_mirror_falling_ones():
    x = rng().geometric(0.2, 3000)
    edges, probs = table(best(x).model)
    mirrored_edges, mirrored_probs = table(best(100 - x, increasing=True).model)
    assert mirrored_edges.tolist() == (101 - edges[::-1]).tolist()
    assert mirrored_probs == pytest.approx(probs[::-1])


@pytest.mark.parametrize("seed", range(3))
def test_a_rounded_density_is_near_1_at_its_edge(seed):
    winner = scheffe_cli.learn_monotone(rng(seed).exponential(1, 2000).round(1)).winner
    assert winner.entry["edges"][0] == 0
    assert winner.pdf(0.0) == pytest.approx(1, abs=0.1)
    assert sum(winner.entry["probs"]) == pytest.approx(1, abs=1e-12)


def test_a_value_before_the_start_changes_nothing(clean):
    dirty = best(np.r_[clean, -5])
    assert dirty.model.entry() == best(clean).model.entry()
    assert (dirty.stray.share, dirty.stray.ranges) == (1 / 100_001, ((-5, -5),))


def test_clean_data_have_nothing_set_aside():
    truths = [EXPONENTIAL, stats.uniform(), stats.lomax(1), stats.gamma(0.4)]
    samples = [truth.rvs(2000, random_state=rng(seed)) for truth in truths for seed in range(5)]
    assert [best(x).stray.share for x in samples] == [0] * 20


@pytest.mark.parametrize(
    "outliers",
    [stats.uniform(-3, 3), stats.uniform(-0.08, 0.08), stats.norm(500, 5), stats.norm(1, 1e-4)],
    ids=["before", "ledge", "far", "spike"],
)
def test_outliers_that_stand_out_are_set_aside(clean, outliers):
    fit = best(np.r_[clean, outliers.rvs(5000, random_state=rng(1))])
    assert fit.stray.share == pytest.approx(5 / 105, abs=0.002)
    assert error(*table(fit.model), EXPONENTIAL.cdf) < 0.004


@pytest.mark.parametrize(
    "outliers",
    [stats.norm(1, 0.3), stats.uniform(0, 500), stats.cauchy(0, 3), stats.norm(0.03, 0.01)],
    ids=["hump", "background", "both sides", "near the start"],
)
def test_outliers_that_blend_in_cost_no_more_than_their_share(clean, outliers):
    fit = best(np.r_[clean, outliers.rvs(5000, random_state=rng(1))])
    assert error(*table(fit.model), EXPONENTIAL.cdf) < 0.002 + 1.2 * 5 / 105


@pytest.mark.parametrize("seed", range(3))
def test_a_normal_is_shown_not_to_be_monotone(seed):
    result = scheffe_cli.learn_monotone(rng(seed).normal(size=5000))
    assert result.bounds.tv_lower > 0.1
    assert "poor" in str(result)
    assert "peak inside" in str(result)


def test_data_that_go_the_other_way_get_the_flag_to_try():
    x = rng().exponential(1, 1000)
    assert candidate_set(x).notes == []
    assert candidate_set(-x).notes == ["The data mostly rise. Try --increasing."]
    assert candidate_set(x, increasing=True).notes == [
        "The data mostly fall. Leave out --increasing."
    ]


def test_given_ends_bound_the_fit_and_the_rest_is_stray():
    x = rng().exponential(1, 20_000)
    fit = best(x, low=0.1, high=3)
    edges, probs = table(fit.model)
    assert (edges[0], edges[-1]) == (0.1, 3)
    assert fit.stray.share == np.mean((x < 0.1) | (x > 3))
    assert error(edges, probs, stats.truncexpon(2.9, 0.1).cdf) < 0.01


def test_the_range_is_given_or_leaves_outliers_out():
    x = np.r_[rng().geometric(0.3, 2000), -40, 10**6]
    sample, last = sample_from(x), np.sort(x)[-2]
    assert monotone_range(sample) == (1, last)
    assert monotone_range(sample, low=-0.5, high=99.5) == (0, 99)
    assert monotone_range(sample_from(-x), increasing=True) == (-last, -1)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([3, 3, 3], {}, "at least 2 distinct values"),
        ([1, 2, 3], {"low": 2, "high": 2}, "--low must be below --high"),
        ([1, 2, 3], {"low": 5}, "no values lie within"),
        ([1, 2, 3], {"high": 1, "increasing": True}, "only one distinct value"),
        ([1, 2, 3], {"low": np.nan}, "not nan"),
        ([-1.7e308, 0.5, 1.7e308], {}, "another unit"),
    ],
)
def test_nonsense_is_refused_with_the_reason(x, options, message):
    with pytest.raises(InputError, match=message):
        candidate_set(x, **options)


def test_pooling_is_isotonic_regression():
    r = rng()
    bins = Staircase(np.cumsum(r.random(201)), r.poisson(np.linspace(9, 1, 200)).astype(float))
    expected = isotonic_regression(bins.heights, weights=bins.widths, increasing=False).x
    assert bins.falling().on(bins.edges) == pytest.approx(expected * bins.widths)


def test_each_refinement_knows_its_distance():
    r = rng()
    fit = Staircase(np.cumsum(r.random(101)), r.random(100) * np.linspace(9, 1, 100) ** 4).falling()
    found = list(fit.refinements())
    assert [len(kept) for kept, _ in found] == list(range(2, len(fit.edges) + 1))
    for kept, distance in found:
        assert distance == pytest.approx(fit.distance(fit.keeping(np.array(kept))), abs=1e-12)


def test_segmenting_finds_the_best_subset_of_edges():
    r = rng()
    bins = Staircase(np.cumsum(r.random(10)), r.poisson(8, 9).astype(float))

    def score(steps):
        return steps.masses @ np.log(steps.heights) - 2 * len(steps.masses)

    subsets = (inner for size in range(9) for inner in combinations(range(1, 9), size))
    most = max(score(bins.keeping(np.array([0, *inner, 9]))) for inner in subsets)
    assert score(bins.segmented(2)) == pytest.approx(most)


def test_extras_take_in_the_outliers(clean):
    r = rng(1)
    x = r.permutation(np.r_[clean[:20_000], [-5] * 400, [0.5] * 600, r.normal(100, 3, 1000)])
    plain, whole = (scheffe_cli.learn_monotone(x, extras=extras) for extras in (False, True))
    assert "extras" not in plain.winner.entry
    assert plain.bounds.tv_lower > 0.05
    assert whole.winner.entry["probs"] == plain.winner.entry["probs"]
    assert whole.winner.pdf([-5, 0.5]) == pytest.approx([400 / 22_000, 600 / 22_000], rel=0.01)
    assert whole.winner.mean == pytest.approx(x.mean(), rel=0.01)
    assert whole.bounds.tv_lower == 0
    assert whole.bounds.certificate == pytest.approx(plain.bounds.certificate + 1 / 11, abs=0.001)


def test_ties_at_the_start_stay_in_the_distribution(clean):
    x = clean[:5000] * (rng(1).random(5000) < 0.6)
    assert scheffe_cli.learn_monotone(x).winner.mean == pytest.approx(0.6, rel=0.05)
    assert scheffe_cli.learn_monotone(x, extras=True).winner.pdf(0) == np.mean(x == 0)


def test_a_gradual_rise_is_not_taken_for_outliers():
    made = candidate_set(rng().gamma(2, size=20_000))
    assert made.fits[0].stray.share == 0
    assert "peak inside" in made.notes[0]


def test_p_values_may_span_320_decades():
    r = rng()
    x = np.where(r.random(20_000) < 0.9, r.random(20_000), 10 ** -r.uniform(0, 320, 20_000))
    result, points = scheffe_cli.learn_monotone(x), np.geomspace(1e-280, 1, 57)
    truth = 0.9 * points + 0.1 * (1 + np.log10(points) / 320)
    assert result.winner.cdf(points) == pytest.approx(truth, abs=0.01)
    assert result.bounds.certificate < 0.3


BUCKETS = np.array([0, 0.1, 0.25, 0.5, 1, 2.5, 5, np.inf])
CENSORINGS = {
    "above one limit": lambda x, _: (np.minimum(x, 1.5), {"censored": x > 1.5}),
    "and rounded": lambda x, _: (np.minimum(x.round(1), 1.5), {"censored": x.round(1) >= 1.5}),
    "above each row's own": lambda x, u: (np.minimum(x, 4 * u), {"censored": x > 4 * u}),
    "below one limit": lambda x, _: (np.where(x < 0.1, -np.inf, x), {"upper": np.maximum(x, 0.1)}),
    "in buckets": lambda x, _: (
        BUCKETS[:-1],
        {"upper": BUCKETS[1:], "counts": np.histogram(x, BUCKETS)[0]},
    ),
}


@pytest.mark.parametrize("name", CENSORINGS)
def test_censored_data_give_the_density_where_it_was_seen(clean, name):
    x, options = CENSORINGS[name](clean[:20_000], rng(1).random(20_000))
    winner, points = scheffe_cli.learn_monotone(x, **options).winner, np.linspace(0.2, 1.4, 25)
    assert winner.cdf(points) == pytest.approx(EXPONENTIAL.cdf(points), abs=0.012)
    assert winner.pdf(points) == pytest.approx(EXPONENTIAL.pdf(points), rel=0.08)
    assert winner.ppf(0) >= 0


def test_ties_among_few_censored_rows_are_fitted():
    x = np.array([1.23456789, 1.23456789, 1.23456789, 2.3456789, 3.456789, 4])
    found = scheffe_cli.learn_monotone(x, censored=x == 4, resolution=0).winner.entry
    assert (np.diff(found["edges"]) > 0).all()
    lone = scheffe_cli.learn_monotone([-3.9, 1.2], censored=[False, True]).winner
    assert lone.cdf([-3.9, np.inf]) == pytest.approx([0, 1])


def test_rising_censored_data_mirror_falling_ones(clean):
    x, points = clean[:5000], np.linspace(0.01, 3, 20)
    falling = scheffe_cli.learn_monotone(np.minimum(x, 1.5), censored=x > 1.5).winner
    lows, highs = np.where(x > 1.5, -np.inf, -x), -np.minimum(x, 1.5)
    rising = scheffe_cli.learn_monotone(lows, upper=highs, increasing=True).winner
    assert 1 - rising.cdf(-points) == pytest.approx(falling.cdf(points), abs=1e-3)


def test_the_witness_of_binned_data_is_as_far_as_it_says_through_the_bins(clean):
    sample = sample_from(BUCKETS[:-1], np.histogram(clean, BUCKETS)[0], upper=BUCKETS[1:])
    with np.errstate(all="ignore"):
        made = learn_monotone(sample)
        witness = made.witness(1)
    gap = cdf_of(*table(made.fits[1].model))(BUCKETS) - cdf_of(*table(witness.model))(BUCKETS)
    assert np.abs(np.diff(gap)).sum() / 2 <= witness.distance + 1e-12 < 0.01


def runs(marks):
    return np.count_nonzero(np.diff(marks, prepend=False, axis=-1) & marks, axis=-1)


@pytest.mark.parametrize("step", [1, 0.5], ids=["whole", "rounded, first cell half covered"])
def test_the_witness_has_just_enough_pieces_for_every_falling_distribution(step):
    r = rng()
    x = r.random(30_000) * (r.choice([4, 6, 8], 30_000) - 0.5 * (step < 1))
    x = np.round(x) * step if step < 1 else np.floor(x)
    witness = candidate_set(x).witness(0)
    cell_edges = np.arange(-2.0, 9) if step == 1 else (np.arange(-2, 9) - 0.5) * step
    ours = np.diff(cdf_of(*table(witness.model))(cell_edges))
    # Only the order of the masses matters, so one level between each two of ours gives every case.
    levels = np.unique(np.r_[0, ours.round(12), 1])
    levels = np.r_[0, (levels[1:] + levels[:-1]) / 2][::-1]
    most = 0
    for start in range(len(ours)):
        falls = np.array(list(combinations_with_replacement(levels, len(ours) - start)))
        for covered in [1] if step == 1 else [1, 0.7, 0.4, 0.01]:
            rivals = np.c_[np.zeros((len(falls), start)), falls[:, :1] * covered, falls[:, 1:]]
            most = max(most, runs(ours > rivals).max())
    assert most == witness.pieces == 4


@pytest.mark.parametrize("increasing", [False, True])
def test_the_witness_is_as_far_from_each_candidate_as_it_says(increasing):
    made = candidate_set(rng().exponential(1, 5000) * (-1) ** increasing, increasing=increasing)
    for index, fit in made.fits.items():
        witness = made.witness(index)
        edges, probs = table(witness.model)
        assert witness.distance == pytest.approx(error(*table(fit.model), cdf_of(edges, probs)))
        assert witness.pieces == len(probs) + 1
        assert witness.family == f"a {'rising' if increasing else 'falling'} distribution"


def test_the_certificate_covers_the_true_error_and_is_of_use(clean):
    result = scheffe_cli.learn_monotone(clean)
    winner = result.winner.entry
    true_error = error(winner["edges"], winner["probs"], EXPONENTIAL.cdf)
    assert true_error < result.bounds.certificate < 0.09
