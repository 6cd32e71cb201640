"""Separators, units and long whole numbers mean the same in a file and in memory."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheffe_cli.errors import InputError
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.table import TableOptions, read_table


@pytest.fixture(params=[",", ";", "memory"])
def column(request, write):
    def column(cells, **options):
        if request.param == "memory":
            return sample_from(cells, **options)
        text = io.StringIO()
        csv.writer(text, delimiter=request.param).writerows([("id", "x"), *enumerate(cells)])
        return read_table(write(text.getvalue()), TableOptions("x", **options), "either")[None]

    return column


READ = {
    "commas": (["-12.5", "4,243.90", "1,000,000"], None),
    "points": (["-12,5", "4.243,90", "1.000.000"], None),
    "spaces": (["-12,5", "4 243,90", "1\u202f000\u202f000"], None),
    "no-break spaces": (["−12.5", "4\xa0243.90", "1\u2009000\u2009000"], None),
    "apostrophes": (["-12.5", "4'243.90", "1’000’000"], None),
    "lakhs": (["-12.5", "4,243.9", "10,00,000"], None),
    "dollars": (["-$12.50", "$4,243.90", "$1,000,000.00"], "$"),
    "accounts": (["($12.50)", "$ 4243.90", "$1000000"], "$"),
    "euros": (["-12,50 €", "4.243,90 €", "1.000.000€"], "€"),
    "codes": (["USD -12.5", "4243.9 USD", "USD 1e6"], "USD"),
    "units": (["-12.5 ms", "4243.9ms", "1e6 ms"], "ms"),
    "digits in a unit": (["-12.5 m3", "4243.9 m3", "1000000 m3"], "m3"),
    "plurals": (["-12.5 days", "4243.9 day", "1000000 days"], "days"),
    "per cent": (["-12.5%", "4243.9 %", "1000000%"], "%"),
}


@pytest.mark.parametrize("case", READ)
def test_a_number_is_read_with_its_separators_and_unit(column, case):
    cells, unit = READ[case]
    sample = column([*cells, "NA"])
    assert (sample.values.tolist(), sample.unit, sample.missing) == ([-12.5, 4243.9, 1e6], unit, 1)


@given(
    st.lists(st.integers(-(10**13), 10**13), min_size=1, max_size=8),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "£{}", "{} kg/m2"]),
)
def test_formatted_cents_come_back(cents, marks, dress):
    values = [each / 100 for each in cents]
    cells = [dress.format(f"{x:,.2f}".translate(str.maketrans(",.", marks))) for x in values]
    assert sample_from(cells, resolution=0).order.head.tolist() == values


def test_a_mark_that_could_be_either_needs_the_option(column):
    for cells in (["4,103", "987"], ["4.103", "987", "12", "5"]):
        with pytest.raises(InputError, match=r"'4.103'.*--decimal-point or --decimal-comma"):
            column(cells)
    assert column(["4,103", "987"], decimal_comma=True).values.tolist() == [4.103, 987]
    assert column(["4,103", "987"], decimal_comma=False).values.tolist() == [987, 4103]
    assert column(["4.103", "987"], decimal_comma=True).values.tolist() == [987, 4103]
    assert column(["4,103", "0,987"]).values.tolist() == [0.987, 4.103]


def test_the_cell_that_shows_the_mark_may_come_late(column):
    assert column(["7"] * 400 + ["4.103", "2,5"], resolution=0).values.tolist() == [2.5, 7, 4103]
    assert column(["7"] * 400 + ["4,103", "2.5"], resolution=0).values.tolist() == [2.5, 7, 4103]


def test_two_units_are_named(column):
    with pytest.raises(InputError, match=r"'3 m3' has the unit 'm3', but '1 m2' has the unit 'm2'"):
        column(["1 m2", "0", "3 m3"])
    with pytest.raises(InputError, match=r"'ms'.*'m'"):
        column(["1 m", "3 ms"])


def test_bands_and_ordinals_are_labels(column):
    assert column(["18-24", "65+", "25-34", "18-24"]).labels == ("18-24", "25-34", "65+")
    assert column(["<40", ">=40", "<40"]).labels == ("<40", ">=40")
    assert column(["2xx", "5xx", "2xx"]).labels == ("2xx", "5xx")


def test_labels_that_look_the_same_are_one_and_near_twins_are_noted(column):
    sample = column(["café noir", "cafe\u0301\xa0noir", "tea", "Tea"])
    assert (sample.labels, sample.counts.tolist()) == (("Tea", "café noir", "tea"), [1, 2, 1])
    assert sample.notes == ("The labels 'Tea' and 'tea' are counted apart.",)


@pytest.mark.parametrize("sd", [5, 50, 5000])
def test_whole_numbers_that_floats_would_merge_are_refused(column, r, sd):
    values = 1_700_000_000_000_000_000 + r.normal(0, sd, 500).astype(int)
    with pytest.raises(InputError, match=r"256 apart\. Subtract a constant"):
        column(values)
    for held in (pd.Series([*values.tolist(), None], dtype="Int64"), [*values.tolist(), np.nan]):
        with pytest.raises(InputError, match="256 apart"):
            sample_from(held)


def test_long_whole_numbers_that_lose_nothing_that_matters_are_read(column, r):
    counts = [*r.zipf(1.5, 500).tolist(), 2**60, 2**60 + 1, 10**30]
    assert (column(counts).n, column(counts).values[-1]) == (503, 1e30)
    times = 1_700_000_000_000_000_000 + r.integers(0, 10**13, 500)
    assert column(times).values.tolist() == sorted(times.astype(float))


@pytest.mark.parametrize("storage", ["float16", "float32"])
def test_an_array_says_how_precise_it_is(r, storage):
    assert sample_from(r.normal(size=10).astype(storage)).cells.name == storage


def test_durations_are_seconds():
    durations = pd.to_timedelta([1500, None, 250], unit="ms")
    as_objects = [durations[0].to_pytimedelta(), None, durations[2].to_pytimedelta()]
    for data in (pd.Series(durations), durations.to_numpy().astype("m8[ns]"), as_objects):
        sample = sample_from(data)
        assert (sample.values.tolist(), sample.unit, sample.missing) == ([0.25, 1.5], "s", 1)
