"""Each allowance and each share of δ, pinned by a value worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from scheffe_cli.arrays import floats
from scheffe_cli.bounds import deviations
from scheffe_cli.bounds.allowances import SHARES, Allowances, samples_for_best_row
from scheffe_cli.bounds.missing import missing_limits, with_missing
from scheffe_cli.bounds.statements import Bounds

# √n = 100, so each value below is its multiple of 1 / √n, over 100.
FIXED = Allowances(10_000, 0.05, size=3, fixed=True)
ONE, RAGGED = floats(1), floats(50)


def close_to(*values):
    return approx(values[0] if len(values) == 1 else list(values), abs=2e-7 + 1e-5 * values[0])


def test_the_shares_spend_delta_exactly():
    assert sum(SHARES.values()) == approx(1)
    fitted = replace(FIXED, fixed=False, all_fitted=True)
    spent = ("intervals", "half-lines", "rank pairs", "single values", "unions", "missing")
    assert sum(map(fitted.chance, spent)) == approx(0.05)


def test_hoeffding_and_massart():
    assert deviations.fixed_sets_allowance(200, 5, 0.05) == close_to(0.107298)  # √(ln 100 / 400)
    assert FIXED.half_lines == close_to(0.0161292)  # √(ln(2 / 0.011) / 2)


def test_the_margin_is_kuipers_quantile():
    # At t = 1.93157, 2 (4t² - 1) exp(-2t²) = 27.848 × 0.00057455 = 0.32 δ.
    assert FIXED.margin == close_to(0.0193157)
    assert FIXED.samples_for_margin(0.025) == 5970  # (1.93157 / 0.025)²
    assert FIXED.samples_for_margin(1e-9) is None


def test_unions_take_the_better_of_two_bounds():
    # Two cost twice one; three cost √6.25 + √(ln(6 / 0.001) / 2) = 2.5 + 2.08561.
    assert FIXED.intervals(floats(2, 3)) == close_to(0.0386314, 0.0458561)
    assert FIXED.intervals(floats(np.inf)) == 1


def test_the_sets_of_fixed_candidates():
    assert FIXED.best_row(ONE) == close_to(0.0176276)  # √(ln(2 / 0.004) / 2)
    assert FIXED.any_set(RAGGED) == close_to(0.0200080)  # √(ln(6 / 0.002) / 2)
    assert FIXED.any_set(ONE) == FIXED.margin
    many = replace(FIXED, size=10**6 + 1)
    assert many.best_row(ONE) == many.played_row(RAGGED) == close_to(0.0310942)  # ln(2.5e8)
    assert many.played_row(ONE) == FIXED.margin
    assert samples_for_best_row(np.log(2), 0.0176277, 0.05) == 10_000


def test_the_sets_of_fitted_candidates_are_only_unions_of_intervals():
    fitted = replace(FIXED, fixed=False, tolerance=0.001)
    for allowance in (fitted.best_row, fitted.played_row, fitted.any_set):
        assert allowance(floats(3)) == close_to(0.0468561)


def test_rivals_change_no_allowance_that_speaks_of_the_truth_alone():
    crowd = replace(FIXED, size=10**6, fixed=False, tolerance=2e-5)
    assert (crowd.margin, crowd.half_lines) == (FIXED.margin, FIXED.half_lines)


@pytest.mark.parametrize("allowance", ["intervals", "best_row", "played_row", "any_set"])
def test_thinning_costs_each_end_of_each_interval_up_to_the_error_on_any_set(allowance):
    pieces, widened = floats(1, 4, 100), replace(FIXED, rank_error=1e-4, share_error=0.01)
    cost = getattr(widened, allowance)(pieces) - getattr(FIXED, allowance)(pieces)
    assert cost == approx([2e-4, 8e-4, 0.01])
    assert widened.half_lines - FIXED.half_lines == approx(1e-4)


def test_dependent_rows_may_stay_in_one_place():
    assert replace(FIXED, dependent=True).excess_error == close_to(0.00122061)  # ln(200,000) / n


def test_binomial_limits():
    # With n = 10: 1 - (1 - p)^10 = 0.05; p^10 = 0.05; (1 - p)^10 = 0.05.
    least = deviations.least_probability(floats(0, 1, 10), 10, 0.05)
    assert least == approx([0, 0.00511620, 0.741134], rel=1e-5)
    assert deviations.most_probability(floats(0, 10), 10, 0.05) == approx([0.258866, 1], rel=1e-5)


def test_missing_values_are_a_distance_of_their_own():
    # One of two is missing: 1 - (1 - p)² = 0.19, and 1 - p² = 0.19.
    assert missing_limits(0.5, 2, 0.38) == approx((0.1, 0.9))
    present = Bounds(0.95, 0.01, tv_lower=0.05, range_upper=0.25)
    counted = with_missing(present, 0.1, 0.2)
    assert (counted.tv_lower, counted.range_upper, counted.tv_upper) == (0.1, approx(0.4), None)
    assert counted.margin == approx(0.11)
    assert with_missing(present, 0.01, 0.2).tv_lower == 0.05


@pytest.mark.parametrize("n", [1, 5, 300, 10**15])
def test_the_least_delta_gives_no_nan(n):
    tiny = Allowances(n, 1e-300, 5_000_000, fixed=True)
    for allowance in (tiny.intervals, tiny.best_row, tiny.any_set):
        assert ((allowance(floats(1, 9)) > 0) & (allowance(floats(1, 9)) <= 1)).all()
