"""Ranges as cells where the limits are common, and an estimate of any shape where they are not."""

import numpy as np
import pytest
from oracle import normal
from pytest import approx  # noqa: PT013
from scipy import optimize, special, stats

from scheffe_cli import InputError, tournament
from scheffe_cli.data.kaplan_meier import nonparametric_estimate
from scheffe_cli.data.prepare import with_censoring
from scheffe_cli.data.sample import Sample


def censored(exact, lows, highs):
    values, counts = np.unique(exact, return_counts=True)
    known = Sample(values, np.r_[0, counts.cumsum()]) if len(exact) else None
    lows, highs = (np.array(ends, float) for ends in np.broadcast_arrays(lows, highs))
    return with_censoring(known, lows, highs, np.ones(len(lows), np.int64), None)


def test_one_limit_for_all_rows_is_one_more_cell(r):
    x = r.exponential(size=500)
    sample = censored(x[x < 2], np.full((x >= 2).sum(), 2.0), np.inf)
    assert (sample.censoring.common, sample.n, sample.censoring.n) == (True, 500, (x >= 2).sum())
    assert sample.mass_at(np.array([2.0, 99.0])) == approx([np.mean(x >= 2)] * 2)
    assert sample.cdf(np.array([1.0])) == approx(np.mean(x <= 1))


def test_a_rounded_value_at_the_limit_joins_the_range():
    sample = censored([2, 2, 3, 4, 4, 5], -np.inf, [2, 2])
    assert sample.censoring.common
    assert sample.cells.edges(np.array([2.0]))[1] <= 2.5
    assert sample.counts.sum() == 8


def test_the_estimate_under_right_censoring_is_scipys(r):
    ends, limits = r.weibull(2, 400).round(1), r.uniform(0, 2, 400).round(1)
    seen = ends <= limits
    sample = censored(ends[seen], limits[~seen], np.inf)
    expected = stats.ecdf(stats.CensoredData(ends[seen], right=limits[~seen])).cdf
    points = np.arange(1, 15) / 10
    assert (sample.censoring.common, sample.n) == (False, 400)
    assert sample.cdf(points) == approx(expected.evaluate(points + 1e-9), abs=1 / 400)


def test_left_censoring_is_its_mirror(r):
    times, ended = r.random(50), r.random(50) < 0.7
    ones = np.ones(50, np.int64)
    right = nonparametric_estimate(times, np.where(ended, times, np.inf), ones)
    left = nonparametric_estimate(np.where(ended, -times, -np.inf), -times, ones)
    assert (left[0], left[1]) == (approx(-right[0][::-1]), approx(right[1][::-1]))


def test_turnbulls_estimate_has_the_greatest_likelihood(r):
    lows = r.integers(0, 5, 200).astype(float)
    highs = lows + r.integers(1, 3, 200)
    values, masses = nonparametric_estimate(lows, highs, np.ones(200, np.int64))
    holds = (lows[:, None] <= values) & (values < highs[:, None])
    best = optimize.minimize(lambda t: -np.log(holds @ special.softmax(t)).sum(), 0 * values)
    assert np.log(holds @ masses).sum() == approx(-best.fun, abs=1e-3)


def test_thinning_is_allowed_for_beside_censored_rows(r, monkeypatch):
    for limit in ("DISTINCT_VALUES", "ORDER_STATISTICS"):
        monkeypatch.setattr(f"scheffe_cli.io.tally.{limit}", 2000)
    x = r.normal(size=40_000)
    result = tournament(np.minimum(x, 2), [normal()], censored=x >= 2)
    assert result.sample.rank_error > 0
    assert result.bounds.tv_lower == 0


def test_a_censored_row_does_not_confirm_a_detected_rounding(r):
    x = r.normal(size=20_000).round()
    with pytest.raises(InputError, match="seem rounded"):
        tournament(np.r_[x, 7], [normal()], censored=np.r_[x < -9, True], max_tv=0.05)
    fine = np.minimum(r.normal(size=20_000), 1).round(2)
    assert tournament(fine, [normal()], censored=fine >= 1, max_tv=0.05).status == 0


def test_an_upper_bound_says_that_it_cannot_see_into_a_censored_range(r):
    x = r.normal(size=5000)
    report = str(tournament(np.minimum(x, 0), [normal()], censored=x >= 0))
    assert "With the censored values lumped, any range" in report
