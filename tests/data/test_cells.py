"""The cells of each precision are those of numpy's casts and of printf, and are found from text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import entry, named, normal
from pytest import approx  # noqa: PT013

from scheffe_cli import InputError, tournament
from scheffe_cli.data.lattice import Lattice, NearLattice
from scheffe_cli.data.precision import DOUBLES, FLOAT_FORMATS, significant_digits
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.io.memory import sample_from

EVERY_KIND = [
    DOUBLES,
    *FLOAT_FORMATS.values(),
    significant_digits(2),
    significant_digits(6).no_finer_than(0.01),
    NearLattice(Lattice(0.1), 1e-5, (3.0, -7.0)),
    Ranges(DOUBLES, np.array([-np.inf, 1.0, 2.0]), np.array([0.02, 2.0, 10.0])),
]
AWKWARD = [0.0, 1.0, -1.0, 10.0, 0.1, 0.3, 1024.0, 2049.0, 99.5, 999999.5, 5e-324, 1e300]


@pytest.mark.parametrize("cells", EVERY_KIND, ids=lambda cells: type(cells).__name__)
@given(st.floats(-1e300, 1e300) | st.floats(-3, 3) | st.sampled_from(AWKWARD))
def test_cells_part_the_line_with_no_gap_or_overlap(cells, x):
    # A step finer than the floats parts nothing.
    x = np.array([x % 1e9 if isinstance(cells, NearLattice) else x])
    lower, upper = cells.edges(x)
    assert lower <= x < upper
    for inside in (cells.round(x), np.nextafter(upper, -np.inf), np.maximum(lower, -1e308)):
        assert cells.edges(inside) == (lower, upper)
    assert cells.edges(upper)[0] == upper


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_a_format_rounds_as_numpy_does(r, kind):
    x = np.r_[r.normal(size=2000) * 10.0 ** r.uniform(-9, 4, 2000), np.arange(2040.0, 2070)]
    assert (FLOAT_FORMATS[kind.__name__].round(x) == x.astype(kind)).all()


@pytest.mark.parametrize("digits", [2, 6, 12])
def test_digits_round_as_printf_does(r, digits):
    x = np.r_[r.normal(size=2000) * 10.0 ** r.uniform(-8, 8, 2000), 125, 135, 1234565, 1234575]
    printed = [float(f"{value:.{digits}g}") for value in x]
    assert significant_digits(digits).round(x).tolist() == printed


def shortest(x):
    return np.array([float(str(value)) for value in x])


def bfloat16(x):
    mantissas, exponents = np.frexp(x)
    return np.ldexp(np.rint(mantissas * 256) / 256, exponents)


def printed(x, form):
    return np.array([float(format(value, form)) for value in x.tolist()])


STORED = {
    "%g": (lambda x: printed(x, "g"), 100, "6 significant digits"),
    "%.3g": (lambda x: printed(x, ".3g"), 0, "3 significant digits"),
    "float16": (lambda x: x.astype("f2").astype(float), 0, "float16"),
    "float16, shortest": (lambda x: shortest(x.astype("f2")), 0, "float16"),
    "float16, %g": (lambda x: printed(x.astype("f2"), "g"), 3, "float16"),
    "bfloat16": (bfloat16, 0, "bfloat16"),
    "float32": (lambda x: x.astype("f4").astype(float), 1000, "float32"),
    "float32, shortest": (lambda x: shortest(x.astype("f4")), 1000, "float32"),
    "float32, %.9g": (lambda x: printed(x.astype("f4"), ".9g"), 1000, "float32"),
    "%.2f": (lambda x: printed(x, ".2f"), 10, "steps of 0.01"),
}


@pytest.mark.parametrize("case", STORED)
def test_a_precision_is_named_and_is_no_misfit_but_hides_no_real_one(r, case):
    store, mean, name = STORED[case]
    result = tournament(store(r.normal(mean, 1, 50_000)), named(normal(mean), normal(mean, 1.2)))
    assert result.to_dict()["data"]["rounding"] == name
    assert name in " ".join(str(result).split())
    assert (result.table[0].tv_lower, result.table[1].tv_lower > 0.06) == (0, True)


@pytest.mark.parametrize(
    "values",
    [
        np.arange(64, 131, 0.5),
        np.arange(100, 320) / 10,
        np.array([201, 204, 215, 226, 230, 241, 255, 269, 274, 281, 299, 305]) / 10,
        np.arange(1900, 2030),
        np.r_[np.arange(1, 250), 300, 400, 500, 600, 1000, 2000],
        np.array([10, 20, 50, 100, 200, 500]),
    ],
    ids=[
        "half kilograms",
        "temperatures",
        "a few temperatures",
        "years",
        "heaped counts",
        "banknotes",
    ],
)
def test_round_numbers_are_not_taken_for_a_precision(values):
    assert sample_from(values, np.full(len(values), 2)).lattice is not None


def test_a_rival_changes_no_candidates_distance(r):
    for truth, x, rival in [
        (entry("gamma", shape=0.1, scale=10), r.gamma(0.1, 10, 5000), entry("poisson", mean=1)),
        (entry("beta", a=2, b=0.1), r.beta(2, 0.1, 5000), entry("point", value=1)),
        (entry("gamma", shape=1e-3, scale=1), r.gamma(1e-3, 1, 5000), entry("poisson", mean=1)),
    ]:
        result = tournament(x, named(truth, rival))
        (match,) = result.matches
        assert (result.winner.name, result.bounds.tv_lower) == ("h0", 0)
        assert match.observed == approx(match.first_mass, abs=0.02)


def test_tiny_values_are_not_zeros(r):
    result = tournament(r.exponential(1e-12, 20_000), [entry("poisson", mean=1e-3)], max_tv=0.05)
    assert (result.status, result.bounds.tv_lower > 0.99) == (1, True)


def test_a_constant_is_far_from_a_distant_density():
    result = tournament(np.zeros(150_000), [normal(1.7e9, 30)], max_tv=0.05)
    assert (result.status, result.bounds.tv_lower > 0.99) == (1, True)


def test_mass_at_the_ends_of_a_support_hides_no_fault(r):
    def status(x, a):
        return tournament(x, [entry("beta", a=a, b=a)], max_tv=0.02).status

    assert status(r.beta(0.05, 0.05, 100_000), 0.05) == 0
    assert status(r.beta(0.05, 0.07, 100_000), 0.05) == 1
    g = np.maximum(r.gamma(0.01, 1, (2, 100_000)), 1.2e-38)
    assert status(g[0] / g.sum(0), 0.01) == 1


def test_a_sampler_that_skips_values_must_have_its_step_confirmed(r):
    x = r.integers(0, 2**24, 200_000) * 2**16
    with pytest.raises(InputError, match="--resolution 65536"):
        tournament(x, [entry("discrete-uniform", low=0, high=2**40 - 1)], max_tv=0.02)


@pytest.mark.parametrize("sd", [3e-7, 1e-5, 1e-3])
def test_a_spread_of_a_few_doubles_is_judged_on_them(r, sd):
    x = r.normal(1.7e9, sd, 100_000)
    right, wrong = tournament(x, [normal(1.7e9, sd), normal(1.7e9, 1.2 * sd)]).table
    assert (right.tv_lower, wrong.tv_lower > 0.06) == (0, True)


@pytest.mark.parametrize("decimals", range(5))
def test_decimals_of_any_size_keep_their_step(r, decimals):
    for middle in 1.37 ** np.arange(-5, 40):
        x = r.normal(middle, middle / 20 + 9 * 10.0**-decimals, r.choice([60, 3000])).round(
            decimals
        )
        assert getattr(sample_from(x).cells, "format", None) in (None, "float64")


def test_values_moved_to_a_detected_step_leave_no_upper_bound_on_tv(r):
    x = r.poisson(20, 50_000)
    x[400:] += x[400:] % 2
    result = tournament(x, [entry("poisson", mean=20)])
    assert (result.sample.moved > 0, result.bounds.tv_upper) == (True, None)
    assert "As rounded" in str(result)


def test_a_gate_trusts_a_coarse_format_only_as_the_arrays_own_type(r):
    stored = r.normal(1024, 2, 20_000).astype(np.float16)
    assert tournament(stored, [normal(1024, 2)], max_tv=0.05).status == 0
    with pytest.raises(InputError, match="seem rounded to float16"):
        tournament(stored.astype(np.float64), [normal(1024, 2)], max_tv=0.05)
