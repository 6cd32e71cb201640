from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from scheffe_cli.data.lattice import Lattice
from scheffe_cli.errors import InputError
from scheffe_cli.io.memory import sample_from

WITH_ONE_MISSING = {
    "list": [3, 1, None, 2, 3],
    "array": np.array([3, 1, np.nan, 2, 3]),
    "masked": np.ma.array([3, 1, 9, 2, 3], mask=[0, 0, 1, 0, 0]),
    "nullable": pd.Series([3, 1, pd.NA, 2, 3], dtype="Int64"),
    "objects": [Decimal(3), 1, pd.NA, np.float32(2), 3.0],
    "text": ["3", " 1", "NA", "2e0", "3.0"],
    "frame": pd.DataFrame({"x": [3, 1, None, 2, 3]}),
}


@pytest.mark.parametrize("case", WITH_ONE_MISSING)
def test_every_container_gives_the_same_sample(case):
    sample = sample_from(WITH_ONE_MISSING[case])
    assert (sample.values.tolist(), sample.counts.tolist()) == ([1, 2, 3], [1, 1, 2])
    assert (sample.missing, sample.lattice) == (1, Lattice(1.0))


def test_the_callers_array_is_left_alone():
    values = np.array([2.0, -0.0, 1.0])
    sample_from(values)
    assert str(values.tolist()) == "[2.0, -0.0, 1.0]"


def test_counts_weigh_values_and_missing_values():
    sample = sample_from(pd.Series([2, 1, 2, 7, None], name="ms"), counts=[5, 1, 1, 0, 4])
    assert (sample.values.tolist(), sample.counts.tolist()) == ([1, 2], [1, 6])
    assert (sample.missing, sample.column) == (4, "ms")


def test_text_becomes_labels():
    sample = sample_from(pd.Series(["b", "a ", None, "b", "010"], dtype="category"))
    assert (sample.labels, sample.counts.tolist()) == (("010", "a", "b"), [1, 1, 2])
    assert sample.missing == 1


def test_a_true_gap_is_missing_even_when_the_spec_names_its_spelling():
    sample = sample_from(["NA", "nan", np.nan, None, pd.NA], kind=frozenset({"NA", "nan"}))
    assert (sample.labels, sample.counts.tolist(), sample.missing) == (("NA", "nan"), [1, 1], 3)


@pytest.mark.parametrize(
    ("data", "counts", "message"),
    [
        ([], None, "no samples"),
        ([np.nan], None, "blank or NA"),
        ([1, np.inf], None, r"data\[1\]: 'inf' is not finite"),
        ([1, 10**400], None, r"data\[1\].*not finite"),
        ([1, 2, "x"], None, r"data\[2\]: 'x' is not a number"),
        (["$5", "6 kg"], None, r"data\[1\].*unit"),
        ([[1, 2], [3, 4]], None, r"shape \(2, 2\)"),
        ([[1, 2], [3]], None, "different lengths"),
        ("data.csv", None, "not a str"),
        (np.array([1], "datetime64[s]"), None, "dates"),
        ([1, 2], [1], "2 values but 1 counts"),
        ([1, 2], [1, 0.5], r"counts\[1\]: the count '0.5'"),
        ([1, 2], [1, -1], r"counts\[1\]"),
        ([1] * 20_000, [10**15] * 20_000, "past the limit"),
    ],
)
def test_bad_data_get_the_place_and_the_cause(data, counts, message):
    with pytest.raises(InputError, match=message):
        sample_from(data, counts)
