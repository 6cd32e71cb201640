"""The textbook learners: what they list, what minimum distance picks, and what they refuse."""

import math
import re

import numpy as np
import pytest
from scipy import stats

import scheffe_cli
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.data.precision import DOUBLES
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.learners.textbook import gaussian_by_cover, mixture_by_cover, monotone_by_cover
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.selection.min_distance import lowest_score
from scheffe_cli.selection.tournament import Tournament

LINE = np.linspace(-12, 16, 4000)


def sample_of(values, lattice=None):
    distinct, counts = np.unique(np.asarray(values, dtype=float), return_counts=True)
    return Sample(distinct, np.r_[0, counts.cumsum()], lattice or DOUBLES)


def normal_sample(n=2000, seed=0):
    return sample_of(np.random.default_rng(seed).normal(size=n))


def gaussian(sample, epsilon, seed=0, delta=0.05):
    return gaussian_by_cover(sample, epsilon=epsilon, delta=delta, seed=seed)


def mixture(sample, k, epsilon=None):
    return mixture_by_cover(sample, k, epsilon=epsilon, delta=0.05, seed=0)


def monotone(sample, epsilon, increasing=False, low=None, high=None):
    ends = {"low": low, "high": high}
    return monotone_by_cover(sample, increasing=increasing, epsilon=epsilon, delta=0.05, **ends)


def winner_of(candidate_set, sample):
    matches = Tournament(Hypotheses(candidate_set.candidates, sample.cells), sample)
    return candidate_set.candidates.spec_entry(lowest_score(matches).winner)


def parameters(candidate_set):
    (entry,) = candidate_set.candidates.entries
    return entry.model.values["mean"], entry.model.values["sd"]


def distance(cdf, other):
    return np.abs(np.diff(cdf - other)).sum(axis=-1) / 2


def nearest_to_standard(means, sds):
    near = np.argsort(means**2 + 2 * np.log(sds) ** 2)[:5]
    cdfs = stats.norm.cdf(LINE[::8], np.c_[means[near]], np.c_[sds[near]])
    return distance(cdfs, stats.norm.cdf(LINE[::8])).min()


def test_every_point_is_a_mean_and_every_distinct_gap_an_sd():
    candidate_set = gaussian(sample_of([0, 1, 1, 2, 5]), 0.1)
    listed = sorted(zip(*parameters(candidate_set), strict=True))
    assert listed == [(mean, sd) for mean in (0, 1, 2, 5) for sd in (1, 2, 3, 4, 5)]
    assert (candidate_set.fixed, candidate_set.fits) == (False, {})
    assert candidate_set.notes == ["The cover has 20 normals, made from all 5 values."]


def test_gaps_of_rounded_data_are_not_split_by_float_noise():
    _, sds = parameters(gaussian(sample_of([100.1, 100.2, 100.3, 100.4], Lattice(0.1)), 0.1))
    assert np.unique(sds).tolist() == [0.1, 0.2, 0.3]


def test_the_draws_follow_epsilon_delta_and_the_seed():
    sample = normal_sample()
    means, _ = parameters(gaussian(sample, 0.3))
    assert len(np.unique(means)) == math.ceil(math.log(40) / (0.38 * 0.3)) == 33
    assert np.array_equal(means, parameters(gaussian(sample, 0.3))[0])
    assert not np.array_equal(means, parameters(gaussian(sample, 0.3, seed=1))[0])


@pytest.mark.parametrize(("epsilon", "delta"), [(0.1, 0.5), (0.3, 0.2), (0.6, 0.5)])
def test_the_draws_give_a_normal_within_epsilon_as_often_as_promised(epsilon, delta):
    covers = (gaussian(normal_sample(200, seed), epsilon, seed, delta) for seed in range(100))
    reached = np.array([nearest_to_standard(*parameters(cover)) for cover in covers])
    assert np.mean(reached > epsilon) <= delta
    # The control: the same draws do not give a radius forty times as fine.
    assert np.mean(reached > epsilon / 40) > delta


def test_a_small_sample_is_promised_the_radius_that_it_can_give():
    assert "within 0.243 of the truth" in gaussian(normal_sample(40), 0.01).notes[1]


def test_draws_that_all_tie_still_give_candidates():
    sample = Sample(np.array([3.0, 7.0]), np.array([0, 10**12, 10**12 + 1]))
    assert [values.tolist() for values in parameters(gaussian(sample, 0.2))] == [[3, 7], [4, 4]]


def test_the_gaussian_learner_finds_the_normal_despite_outliers():
    sample = sample_of(np.r_[np.random.default_rng(1).normal(size=5000), np.full(100, 1e6)])
    winner = winner_of(gaussian(sample, 0.2), sample)
    assert distance(stats.norm.cdf(LINE, winner["mean"], winner["sd"]), stats.norm.cdf(LINE)) < 0.05


def test_without_epsilon_the_finest_cover_in_the_budget_is_taken_and_named():
    candidate_set = gaussian(normal_sample(), None)
    assert len(candidate_set.candidates) == 125 * math.comb(125, 2)
    assert "--epsilon 0.078 (the finest" in candidate_set.notes[0]


def test_the_mixture_learner_finds_two_humps_coarsely_and_says_so():
    rng = np.random.default_rng(1)
    sample = sample_of(rng.normal(size=5000) + 4 * (rng.random(5000) < 0.3))
    candidate_set = mixture(sample, None)
    winner = winner_of(candidate_set, sample)
    parts = [stats.norm.cdf(LINE, part["mean"], part["sd"]) for part in winner["components"]]
    truth = 0.7 * stats.norm.cdf(LINE) + 0.3 * stats.norm.cdf(LINE, 4)
    assert distance(np.array(winner["weights"]) @ parts, truth) < 0.25
    assert winner["components"][0]["mean"] < 2 < winner["components"][1]["mean"]
    assert "takes 2 components" in candidate_set.notes[0]
    assert "coarse: the default method is more accurate" in candidate_set.notes[-1]


def test_mixture_weights_are_in_steps_of_epsilon_over_k_and_sum_to_one():
    entries = mixture(normal_sample(), 3, 0.5).candidates.entries
    assert [len(entry.model.components) for entry in entries] == [1, 2, 3]
    for entry in entries:
        sixths = 6 * entry.model.values["weights"]
        assert np.allclose(sixths, np.rint(sixths))
        assert np.allclose(sixths.sum(axis=1), 6)


def test_one_component_is_the_gaussian_learner_as_a_mixture():
    sample = normal_sample()
    (component,) = winner_of(mixture(sample, 1, 0.5), sample)["components"]
    assert component == winner_of(gaussian(sample, 0.5), sample)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_monotone_learner_gives_buckets_near_the_truth_either_way(sign):
    truth = np.arange(20, 0, -1) / 210
    sample = sample_of(sign * (5 + np.random.default_rng(0).choice(20, 20_000, p=truth)))
    candidate_set = monotone(sample, 0.35, increasing=sign < 0)
    winner = winner_of(candidate_set, sample)
    widths = np.diff(winner["edges"])
    masses = np.repeat(winner["probs"] / widths, widths)[::sign]
    assert winner["family"] == "buckets"
    assert (winner["edges"][0], winner["edges"][-1]) == ((5, 25) if sign > 0 else (-24, -4))
    assert np.abs(masses - truth).sum() / 2 < 0.2
    assert "is within 0.35 of one of them" in candidate_set.notes[1]


def test_another_step_gives_a_histogram_on_whole_cells_of_the_given_range():
    values = np.random.default_rng(0).exponential(size=2000).round(1)
    sample = sample_of(values, Lattice(0.1))
    winner = winner_of(monotone(sample, 0.5, low=0, high=12), sample)
    assert (winner["family"], winner["edges"][0], winner["edges"][-1]) == (
        "histogram",
        -0.05,
        12.05,
    )


def test_a_billion_values_get_a_very_coarse_cover_by_default():
    sample = sample_of(np.random.default_rng(0).geometric(1e-4, 500))
    candidate_set = monotone(sample, None, low=1, high=10**9)
    assert candidate_set.candidates.spec_entry(0)["edges"][-1] == 10**9 + 1
    assert re.search(r"--epsilon 0\.7\d \(the finest", candidate_set.notes[0])


def test_unrounded_values_have_no_monotone_cover():
    with pytest.raises(InputError, match="--resolution"):
        monotone(normal_sample(), 0.5)


@pytest.mark.parametrize("epsilon", [0.02, 1e-4, 1e-300])
@pytest.mark.parametrize(
    "learn",
    [
        lambda epsilon: gaussian(normal_sample(5000), epsilon),
        lambda epsilon: mixture(normal_sample(), 5, epsilon),
        lambda epsilon: monotone(sample_of(np.arange(1, 100)), epsilon, low=1, high=100),
    ],
    ids=["gaussian", "mixture", "monotone"],
)
def test_a_cover_too_large_to_play_is_refused_with_its_size_and_an_epsilon(learn, epsilon):
    with pytest.raises(InputError, match=r"has .*\d members, too many .* --epsilon 0\.\d+ or more"):
        learn(epsilon)


@pytest.mark.parametrize(
    ("learn", "message"),
    [
        (lambda: gaussian(sample_of([4, 4]), 0.1), "every value is 4"),
        (lambda: gaussian(normal_sample(), 0.0), "--epsilon must be above 0"),
        (lambda: mixture(normal_sample(), 15), "a smaller -k"),
        (lambda: mixture(sample_of([1, 2, 3]), 2), "at least 4 distinct"),
    ],
)
def test_what_cannot_be_learned_is_refused_with_the_reason(learn, message):
    with pytest.raises(InputError, match=message):
        learn()


@pytest.mark.parametrize(
    ("learn", "family"),
    [
        (scheffe_cli.learn_gaussian, "normal"),
        (scheffe_cli.learn_mixture, "mixture"),
        (scheffe_cli.learn_monotone, "buckets"),
    ],
)
def test_each_learner_gives_one_result_in_any_order_with_bounds_for_fitted_lists(learn, family):
    data = np.random.default_rng(0).geometric(0.2, 3000)
    result = learn(data, method="cover", epsilon=0.6)
    assert result.to_dict() == learn(data[::-1], method="cover", epsilon=0.6).to_dict()
    assert (result.winner.entry["family"], result.bounds.factor) == (family, 3)
    assert result.bounds.additive >= 2 * result.bounds.margin
