import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheffe_cli.data.lattice import Lattice
from scheffe_cli.errors import InputError
from scheffe_cli.io.memory import sample_from


def lattice_of(values, counts=None, resolution=None):
    return sample_from(values, counts, resolution).lattice


def with_a_repeat(values):
    return np.append(values, values[0])


def with_strays(rng, n, strays, decimals=17):
    values = rng.normal(10, 2, n).round()
    values[:strays] += rng.uniform(0.05, 0.95, strays).round(decimals)
    return values


ROUNDED = {
    "whole": (lambda r, n: r.normal(10, 2, n).round(), 1, 0),
    "halves": (lambda r, n: np.floor(2 * r.weibull(1.3, n)) + 0.5, 1, 0.5),
    "odd": (lambda r, n: 2 * r.integers(-9, 9, n) + 1, 2, 1),
    "thirds": (lambda r, n: r.normal(10, 20, n).round() / 3, 1 / 3, 0),
    "printed thirds": (lambda r, n: (r.normal(10, 20, n).round() / 3).round(9), 1 / 3, 0),
    "sparse thirds": (lambda r, n: r.integers(0, 10**6, n) / 3, 1 / 3, 0),
    "odd step": (lambda r, n: r.normal(100, 200, n).round() * 0.0137 + 0.005, 0.0137, 0.005),
    "inches": (lambda r, n: r.normal(70, 4, n).round() * 2.54, 2.54, 0),
    "differences": (lambda r, n: r.normal(1000, 4, n).round(1) - 1000, 0.1, 0),
    "up to a billion": (lambda r, n: r.integers(0, 10**9, n), 1, 0),
    "six decimals": (lambda r, n: r.normal(size=n).round(6), 1e-6, 0),
    "timestamps": (lambda r, n: (1.7e9 + r.normal(size=n)).round(3), 0.001, 0),
    "float32": (lambda r, n: r.normal(45, 2, n).round(3).astype("f4"), 0.001, 0),
    "binary fractions": (lambda r, n: r.integers(0, 256, n) / 256, 1 / 256, 0),
    "heavy tail": (lambda r, n: r.zipf(1.3, n), 1, 0),
    "tiny": (lambda r, n: r.normal(10, 4, n).round() * 1e-30, 1e-30, 0),
    "1% of strays": (lambda r, n: with_strays(r, n, n // 100), 1, 0),
    "1% with more digits": (lambda r, n: with_strays(r, n, n // 100, decimals=2), 1, 0),
    "4% with more digits": (lambda r, n: with_strays(r, n, n // 25, decimals=2), 0.01, 0),
}

EXACT = {
    "normal": lambda r, n: r.normal(size=n),
    "uniform": lambda r, n: r.random(n),
    "resampled": lambda r, n: r.choice(r.normal(size=5), n),
    "float32": lambda r, n: r.normal(100, 1, n).astype("f4"),
    "float32 uniform": lambda r, n: r.random(n, dtype="f4"),
    "float spacing": lambda r, n: 1.7e9 + r.normal(0, 0.01, n),
    "spike": lambda r, n: r.exponential(1, n) * (r.random(n) > 0.3),
    "99.5% spike": lambda r, n: r.exponential(1, n) * (np.arange(n) % 200 == 1),
    "4% of strays": lambda r, n: with_strays(r, n, n // 25),
}


@pytest.mark.parametrize("n", [1000, 30_000])
@pytest.mark.parametrize("case", ROUNDED)
def test_the_coarsest_lattice_is_found_with_a_clean_step(case, n):
    draw, step, offset = ROUNDED[case]
    for seed in range(3):
        values = draw(np.random.default_rng(seed), n)
        lattice = lattice_of(np.append(values, values[-1]))
        assert lattice == Lattice(step, offset)
        assert type(lattice.step) is type(lattice.offset) is float


@pytest.mark.parametrize("n", [1000, 30_000])
@pytest.mark.parametrize("case", EXACT)
def test_continuous_values_have_no_lattice_even_when_they_repeat(case, n):
    for seed in range(3):
        assert lattice_of(with_a_repeat(EXACT[case](np.random.default_rng(seed), n))) is None


def test_an_irrational_step_and_offset_are_measured():
    lattice = lattice_of(np.random.default_rng(0).normal(70, 40, 1000).round() * np.pi + 1)
    assert (lattice.step, lattice.offset) == pytest.approx((np.pi, 1), abs=1e-10)


def test_values_that_differ_only_by_float_noise_share_a_cell():
    cells = np.random.default_rng(0).integers(22_000, 23_000, 3000)
    values = np.where(np.arange(3000) % 2, cells * 0.002, cells / 500)
    assert len(np.unique(values)) > len(np.unique(cells))
    assert lattice_of(values) == Lattice(0.002)


def test_a_lattice_needs_repeats_and_three_values():
    assert lattice_of([1, 2, 3, 4]) is None
    assert lattice_of([-1, 1] * 50) is None
    assert lattice_of([1, 2, 3, 3]) == Lattice(1.0)


def test_a_spike_does_not_coarsen_the_step():
    assert lattice_of([0, 1, 2, 3, 4, 10, 20], [10**5, 5, 30, 2, 20, 9, 9]) == Lattice(1.0)
    assert lattice_of([0, 10, 20, 1, 2, 3], [5000, 5000, 2, 9, 9, 9]) == Lattice(1.0)


def test_heaps_on_round_numbers_do_not_coarsen_the_step():
    assert lattice_of([10, 20, 30, 40, 13, 27], [100, 100, 100, 100, 5, 5]) == Lattice(1.0)


def test_the_commonest_value_may_be_a_stray():
    values = np.r_[np.arange(2000), np.full(15, -999.25)]
    assert lattice_of(values) == Lattice(1.0)


@pytest.mark.parametrize(("strays", "found"), [(10_000, Lattice(1.0)), (10_001, None)])
def test_the_threshold_of_99_percent_is_exact_in_a_large_sample(strays, found):
    assert lattice_of(with_strays(np.random.default_rng(0), 10**6, strays)) == found


def test_a_stated_step_takes_the_offset_that_the_draws_share():
    assert lattice_of([0.5, 1.5, 4.5], resolution=1) == Lattice(1.0, 0.5, stated=True)
    assert lattice_of([-0.07, 0.13, 0.23], resolution=0.1) == Lattice(0.1, 0.03, stated=True)
    assert lattice_of([0.5, 1.5, 4.6], resolution=1) == Lattice(1.0, 0.0, stated=True)
    assert lattice_of([1, 2, 3, 3], resolution=0) is None


@pytest.mark.parametrize("step", [-1, np.nan, np.inf, 1e-9])
def test_an_impossible_stated_step_is_refused(step):
    with pytest.raises(InputError, match="--resolution"):
        lattice_of([1.7e9, 1.8e9], resolution=step)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8),
    st.none() | st.floats(min_value=0, allow_infinity=False),
)
def test_any_floats_give_a_valid_lattice_or_none(values, resolution):
    try:
        lattice = lattice_of(values * 2, resolution=resolution)
    except InputError:
        assert resolution
    else:
        assert lattice is None or 0 <= lattice.offset < lattice.step < np.inf


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sets(st.integers(-5000, 5000), min_size=3, max_size=30), st.integers(0, 6))
def test_decimals_give_the_greatest_common_divisor_of_their_gaps(cells, decimals):
    cells = np.array(sorted(cells))
    step = int(np.gcd.reduce(np.diff(cells)))
    expected = Lattice(step / 10**decimals, int(cells[0]) % step / 10**decimals)
    assert lattice_of(with_a_repeat(cells / 10**decimals)) == expected
