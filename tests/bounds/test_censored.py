"""Rows whose limits differ: what is proved assumes nothing of those limits."""

import numpy as np
import pytest
from oracle import entry
from pytest import approx  # noqa: PT013

from scheffe_cli.arrays import floats
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.censored import Brackets, estimate_errors, imputed, on_brackets
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.spec import load_spec
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses


def test_the_rows_surely_and_possibly_in_an_interval_by_hand():
    # Of three pieces, 0.4 of the rows lie in the middle one, 0.1 in the last, and 0.5 in either
    # of the first two.
    shares = np.zeros((4, 4))
    shares[1, 2], shares[2, 3], shares[0, 2] = 0.4, 0.1, 0.5
    brackets = Brackets(floats(-np.inf, 0, 1, np.inf), shares, 0.0)
    assert (brackets.surely[1, 2], brackets.possibly[1, 2]) == approx((0.4, 0.9))
    assert (brackets.surely[0, 1], brackets.possibly[0, 1]) == approx((0, 0.5))
    cdfs = np.array([[0, 0.8, 0.9, 1], [0, 0.8, 1, 1], [0, 0, 1, 1], [0, 0.3, 0.9, 1]])
    # The first is shown 0.3 away by a half-line, and the second by the same; the third by 0.1.
    lower = on_brackets(brackets, cdfs, Allowances(10_000, 0.05, 4, fixed=True))
    assert lower == approx([0.3 - 0.0161292, 0.3 - 0.0161292, 0.1 - 0.0161292, 0], abs=5e-7)
    # Only the middle piece, an interval, shows this one's whole miss.
    lower = on_brackets(brackets, np.array([[0, 0.6, 0.7, 1]]), Allowances(10_000, 0.05, 1, True))
    assert lower == approx([0.3 - 0.0193157], abs=5e-7)


def censored_samples(r):
    """Draws, and ranges for them that depend on them as no estimate allows."""
    x = r.exponential(size=400)
    hidden, early = (x > 0.5) & (r.random(400) < 0.4), x * r.random(400)
    yield x, np.where(hidden, early, x), np.where(hidden, np.inf, x)
    yield x, np.where(hidden, -np.inf, x), np.where(hidden, x + early, x)
    yield x, x - 0.1 * r.random(400), x + 0.02 * r.random(400)


def test_the_brackets_and_the_errors_of_the_estimate_hold_the_hidden_draws(r):
    for x, lows, highs in censored_samples(r):
        sample = sample_from(lows, upper=highs)
        brackets = Brackets.of(sample, sample.censoring)
        below = np.sort(x).searchsorted(brackets.cuts) / len(x)
        start, stop = np.triu_indices(len(below), 1)
        assert (brackets.surely[start, stop] <= below[stop] - below[start] + 1e-12).all()
        assert (brackets.possibly[start, stop] >= below[stop] - below[start] - 1e-12).all()

        rank_error, share_error = estimate_errors(sample, sample.censoring)
        points = np.r_[x, sample.values]
        gaps = np.sort(x).searchsorted(points, "right") / len(x) - sample.cdf(points)
        assert np.abs(gaps).max() <= rank_error < 0.35
        assert share_error == approx((lows != highs).mean()) or share_error == 1


def test_the_errors_of_the_estimate_by_hand():
    # Half of the rows lie somewhere past 1.5. The estimate's CDF reaches 1 in the cell of 3,
    # before which only 0.375 of the rows surely lie.
    sample = sample_from([1, 1.5, 2, 3], [100, 200, 50, 50], resolution=1, censored=[0, 1, 0, 0])
    assert estimate_errors(sample, sample.censoring) == approx((0.625, 0.5))


@pytest.mark.parametrize(("high", "up_to_two"), [(4, 0.5 + 0.5 * 0.4), (2.5, 1)])
def test_imputing_spreads_each_row_as_the_candidate_would(high, up_to_two):
    # Of 400 rows, 100 are 1 and 100 are 2, and 200 lie somewhere past 1.5.
    sample = sample_from([1, 1.5, 2], [100, 200, 100], resolution=1, censored=[0, 1, 0])
    spec = load_spec([entry("uniform", low=0, high=high)])
    subset = Hypotheses(spec, sample.cells).entire.subset(np.arange(1))
    found = Discrepancy.of(subset, sample, 10)
    spread = imputed(found, subset.members[0], sample.censoring, sample.n)
    assert spread.observed == approx([0, 0, 0.25, 0.25, up_to_two, 1])
