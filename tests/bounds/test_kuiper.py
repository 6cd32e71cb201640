"""Kuiper's law, against hand values, a second formula and simulation."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from scheffe_cli.bounds.kuiper import EXACT_UP_TO, exact_tail, interval_allowance, limit_tail


def far_tail(n, v):
    """Stephens's (1965) sum for the upper tail, which keeps its digits however small that is."""
    t = np.arange(np.ceil(n - n * v))
    y = v + t / n
    cubic = n * y**3 - (3 - 2 / n) * t * y * (y - (t - 1) / n) - t * (t - 1) * (t - 2) / n**2
    return (stats.binom.pmf(t, n, y) * cubic / (y**3 * (1 - y))).sum()


def test_the_exact_law_by_hand():
    # Of two points on a circle, V is the longer arc, which is uniform from 1/2 to 1.
    assert exact_tail(2, 0.8) == approx(0.4)
    # V < 1/2 for three points needs every gap within 1/6 of 1/3, a hexagon of area 3! / 6².
    assert exact_tail(3, 0.5) == approx(5 / 6)
    # V >= 0.9 for five points needs one of the five gaps to be that long.
    assert exact_tail(5, 0.9) == approx(5 * 0.1**4)
    assert exact_tail(4, 0.2) == 1


def test_the_limit_law_by_hand():
    # 2 (3 exp(-2) + 15 exp(-8) + 35 exp(-18)), and the published 5% and 1% points.
    assert limit_tail(1) == approx(0.8220766)
    assert [100 * interval_allowance(10_000, chance) for chance in (0.05, 0.01)] == approx(
        [1.747, 2.001], abs=5e-4
    )


def test_few_draws_get_the_exact_allowance():
    assert interval_allowance(2, 0.05) == approx(0.975, abs=2e-5)
    assert interval_allowance(2, 0.05) >= 0.975
    assert interval_allowance(1, 0.05) == 1


@pytest.mark.parametrize("n", [7, 60, 1000])
def test_the_exact_law_is_that_of_simulation_and_of_the_other_formula(r, n):
    gaps = np.arange(n) / n - np.sort(r.random((2000, n)), axis=1)
    kuiper = np.ptp(gaps, axis=1) + 1 / n
    for v in np.array([1.0, 1.3, 1.7]) / np.sqrt(n):
        assert exact_tail(n, v) == approx((kuiper >= v).mean(), abs=0.035)
    assert exact_tail(n, v := 1.9 / np.sqrt(n)) == approx(far_tail(n, v), rel=1e-6)


@pytest.mark.parametrize("n", [1, 2, 3, 10, 100, EXACT_UP_TO + 1, 400, 1000, 3000])
def test_the_limit_law_errs_on_the_safe_side(n):
    assert all(exact_tail(n, t / n**0.5) < limit_tail(t) for t in np.linspace(1, 3.2, 12))


@pytest.mark.parametrize("n", [5, 50, 1000, 30_000, 10**6])
def test_it_does_so_for_tiny_chances_and_large_samples(n):
    points = [t for t in (1.5, 1.93, 3, 6, 18) if t < n**0.5]
    assert all(far_tail(n, t / n**0.5) < limit_tail(t) for t in points)
