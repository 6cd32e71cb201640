"""The default mixture learner."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.accuracy_mixture import case, em_from_truth, learned, true_tv
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.bootstrap import resampled_fits
from scheffe_cli.io.memory import sample_from
from scheffe_cli.learners.mixture import learn_mixture


@pytest.fixture
def r():
    return np.random.default_rng(0)


def best(x, k=None):
    with np.errstate(all="ignore"):
        return max(learn_mixture(sample_from(x), k).fits.values(), key=lambda fit: fit.score)


def rows(fit):
    entry = fit.model.entry()
    parts = [(part["mean"], part["sd"]) for part in entry["components"]]
    return np.vstack([entry["weights"], np.transpose(parts)])


@pytest.mark.parametrize("shape", ["claw", "outlier", "kurtotic unimodal", "discrete comb"])
def test_k_is_found_and_the_error_is_near_that_of_em_from_the_truth(shape):
    truth, x = case(shape, 20_000, 0)
    found = learned(x)
    assert found.shape == truth.shape
    assert (np.diff(found[1]) >= 0).all()
    assert true_tv(truth, found) < 1.25 * true_tv(truth, em_from_truth(x, truth))


def test_overlapping_components_are_followed_to_the_optimum(r):
    x = np.r_[r.normal(0, 1, 16_000), r.normal(2, 1, 4000)]
    assert_allclose(learned(x, np.empty((3, 2)))[0], [0.8, 0.2], atol=0.04)


def test_a_rounded_normal_is_one_component(r):
    assert_allclose(learned(r.normal(10, 2, 5000).round()), [[1], [10], [2]], atol=0.06)


def test_a_point_mass_is_stray_and_not_a_component(r):
    fit = best(r.normal(2, 1, 5000) * (r.random(5000) > 0.3))
    assert_allclose(rows(fit), [[1], [2], [1]], atol=0.06)
    assert fit.stray.share == pytest.approx(0.3, abs=0.02)


def test_resampled_values_get_no_components_of_their_own(r):
    assert_allclose(rows(best(r.choice(r.normal(size=300), 3000))), [[1], [0], [1]], atol=0.15)


@pytest.mark.parametrize(
    ("kind", "k"),
    [("a cluster at 20 sd", 6), ("one value at 10^6 sd", 6), ("one value at 10^6 sd", None)],
)
def test_far_outliers_are_stray(kind, k):
    truth, x = case("claw", 20_000, 0, kind)
    fit = best(x, k)
    assert true_tv(truth, rows(fit)) < 0.02
    assert fit.stray.share == pytest.approx(0.02, abs=0.002)


def test_a_small_far_group_is_a_component_unless_k_has_no_room(r):
    x = np.r_[r.normal(0, 1, 9800), r.normal(20, 1, 200)]
    assert_allclose(rows(best(x, 1)), [[1], [0], [1]], atol=0.03)
    assert_allclose(rows(best(x)), [[0.98, 0.02], [0, 20], [1, 1]], rtol=0.2, atol=0.02)


def test_units_offset_and_row_order_change_nothing(r):
    x = np.r_[r.normal(0, 1, 1000), r.normal(6, 1, 1000)]
    plain = rows(best(x))
    assert_allclose(rows(best(1e-6 * x)) * [[1], [1e6], [1e6]], plain, atol=1e-4)
    assert_allclose(rows(best(x + 1.7e9)) - [[0], [1.7e9], [0]], plain, atol=0.01)
    assert (rows(best(r.permutation(x))) == plain).all()


@pytest.mark.parametrize("k", [1, 4, 10])
def test_a_stated_k_gives_exactly_that_many_components(r, k):
    found = rows(best(r.normal(size=2000), k))
    assert found.shape == (3, k)
    assert (found[0] > 0).all()
    assert true_tv(np.array([[1], [0], [1]]), found) < 0.05


def test_resampled_fits_spread_as_the_standard_errors_say(r):
    fit = best(np.r_[r.normal(10, 2, 1600), r.normal(-10, 1, 400)], 2)
    with np.errstate(all="ignore"):
        models = resampled_fits(fit.solution, 2000, 200, r)
    means = [part.values["mean"] for part in models.components]
    assert_allclose(np.mean(means, axis=1), rows(fit)[1], atol=0.02)
    assert_allclose(np.std(means, axis=1), [0.05, 0.05], rtol=0.25)


@pytest.mark.parametrize(
    ("x", "k", "reason"),
    [
        ([7] * 50, None, "every value is 7"),
        ([0, 1, 2] * 9, 2, "4 distinct"),
    ],
)
def test_impossible_requests_are_refused_with_the_reason(x, k, reason):
    with pytest.raises(InputError, match=reason):
        best(x, k)


def test_a_wide_component_is_not_left_out_along_with_the_outliers():
    truth, x = case("outlier", 10**5, 1000, "both sides, 10 to 100 sd")
    assert true_tv(truth, learned(x, truth)) < 0.01
