"""Every format gives the same table, whose columns are read together and fail apart."""

import datetime
import gzip
import json

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from scheffe_cli.errors import InputError
from scheffe_cli.io.table import NoSamples, TableOptions, open_table, read_table

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "json": lambda frame, path: frame.to_json(path, orient="records", date_format="iso", indent=1),
    "jsonl": lambda frame, path: frame.to_json(
        path, orient="records", date_format="iso", lines=True
    ),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
}


def cells(sample):
    """The values or labels in the order of their rows."""
    head = sample.order.head.tolist()
    return head if sample.labels is None else [sample.labels[int(code)] for code in head]


def one(*paths, **options):
    with open_table(paths, TableOptions(**options)) as table:
        [(_, outcome)] = table.groups(table.names[0])
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


@pytest.fixture
def frame(r):
    return pd.DataFrame(
        {
            "g": r.choice(["a", "b"], 40),
            "ms": r.gamma(3, 2, 40).round(3),
            "colour": r.choice(["red", "dark blue", "007"], 40, p=[0.5, 0.4, 0.1]),
            "bad": ["1"] * 39 + ["oops"],
            "empty": [None] * 40,
            "when": pd.date_range("2024-01-01", periods=40, freq="h"),
            "epoch": 1_700_000_000 + r.integers(1, 99, 40).cumsum(),
            "n": np.arange(40),
            "userId": r.integers(0, 10**6, 40),
            "token": [f"k{x:x}" for x in r.integers(0, 2**40, 40)],
            "remark": [f"seen by agent {x}" for x in r.permutation(40)],
            "bytes": r.integers(0, 10**6, 40),
        }
    )


@pytest.mark.parametrize("form", WRITERS)
def test_all_columns_come_from_one_pass_and_a_bad_one_costs_the_others_nothing(
    frame, tmp_path, form
):
    WRITERS[form](frame, path := tmp_path / f"t.{form}")
    with open_table([path], TableOptions(by="g"), ()) as table:
        assert table.names == list(frame)[1:]
        assert {name: role for name in table.names if (role := table.role(name))} == {
            "when": "timestamp",
            "epoch": "timestamp",
            "n": "identifier",
            "userId": "identifier",
            "token": "identifier",
            "remark": "free text",
        }
        found = {name: dict(iter(table.groups(name))) for name in table.names}
        assert (len(table.groups("ms")), table.groups("ms").names) == (2, ["a", "b"])
    for group, rows in frame.groupby("g"):
        assert cells(found["ms"][group]) == rows["ms"].tolist()
        assert cells(found["colour"][group]) == rows["colour"].tolist()
        assert isinstance(found["empty"][group], NoSamples)
        assert found["empty"][group].missing == len(rows)
    place = {"csv": "line 41", "parquet": "row 40", "xlsx": "row 41"}.get(form, "record 40")
    assert f"{place}: 'oops'" in str(found["bad"].pop(frame["g"].iloc[-1]))
    assert [sample.values.tolist() for sample in found["bad"].values()] == [[1]]


def test_files_of_any_formats_are_read_as_one(frame, tmp_path):
    paths = [tmp_path / f"t.{form}" for form in WRITERS]
    for at, (path, write) in enumerate(zip(paths, WRITERS.values(), strict=True)):
        write(frame.iloc[8 * at : 8 * at + 8, :: (-1) ** at], path)
    assert cells(one(*paths, column="ms")) == frame["ms"].tolist()
    with open_table(paths, TableOptions(), ()) as table:
        assert cells(next(iter(table.groups("bytes")))[1]) == frame["bytes"].tolist()
    with pytest.raises(InputError, match=r"t\.xlsx', row 9: 'oops'"):
        one(*paths, column="bad")


def test_files_that_differ_are_not_mixed(write):
    with pytest.raises(InputError, match=r"b\.csv': Its columns are 's', but .*a\.csv' are 'ms'"):
        one(write("ms\n1\n2", "a.csv"), write("s\n1\n2", "b.csv"))
    with pytest.raises(InputError, match="the units 'ms' and 's'"):
        one(write("t\nms\n1\n2"), write("t\ns\n1\n2"))


def test_columns_without_names_or_with_one_name_are_told_apart(write):
    for text, names in [("1,2\n3,4", ["1", "2"]), (",a,a\n0,1,2\n1,3,4", ["1", "a (2)", "a (3)"])]:
        with open_table([write(text)], TableOptions(), ()) as table:
            assert table.names == names


def test_a_column_with_both_marks_settles_those_of_another(write):
    for text in ("a;b\n1.234,5;4.103\n2,5;7", 'a,b\n"1,234.5","4,103"\n2.5,7'):
        with open_table([write(text)], TableOptions(), ()) as table:
            assert cells(next(iter(table.groups("b")))[1]) == [4103, 7]


def test_an_index_saved_by_pandas_is_an_identifier(frame, tmp_path):
    frame.iloc[[3, 1, 2]].to_parquet(path := tmp_path / "t")
    with open_table([path], TableOptions(), ()) as table:
        assert table.role(table.names[-1]) == "identifier"


def test_numbers_can_be_taken_as_labels_after_all(write):
    with open_table([write("zip,x\n010,1\n10,2")], TableOptions(), ["zip", "x"]) as table:
        assert cells(next(iter(table.groups("zip", frozenset())))[1]) == ["010", "10"]


@pytest.mark.parametrize(
    ("text", "line", "unit"),
    [
        ("site,flow\n,[m3/s]\na,1\nb,2.5", 2, "m3/s"),
        ("flow\n\nms\n1\n2.5", 3, "ms"),
        ("# gauge\nagency\tday\tflow\n5s\t20d\t14n\nX\t2024-01-01\t1\nX\t2024-01-02\t2.5", 3, None),
    ],
)
def test_a_row_of_units_is_skipped_and_reported(write, text, line, unit):
    sample = one(write(text), column="flow")
    assert (cells(sample), sample.missing, sample.unit) == ([1, 2.5], 0, unit)
    assert sample.notes == (f"Line {line} holds units or formats, not samples, and was skipped.",)


def test_a_first_sample_in_seconds_is_no_format(write):
    assert cells(one(write("t\n5s\n15s\n2.5s"))) == [5, 15, 2.5]


@pytest.mark.parametrize(
    "labels", [["a;", "a", "b", "a"], ["a;", "a;", "a;", "b"], ["a|b", "a"] * 2]
)
def test_a_lone_column_keeps_its_delimiters(write, labels):
    assert cells(one(write("\n".join(["x", *labels])), header=True)) == labels


RECORDS = [{"a": {"b": 1.5}, "x/*": 1}, {"a": None}, {"a": {"b": "2"}, "late": 7}, {"a": {"c": 0}}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS).encode("utf-8-sig"),
        "\r\n".join(map(json.dumps, RECORDS)).encode(),
        gzip.compress(json.dumps({"page": 1, "result": {"rows": RECORDS}}, indent=2).encode()),
    ],
)
def test_json_keys_may_be_nested_absent_or_odd(tmp_path, content):
    (path := tmp_path / "data").write_bytes(content)
    sample = one(path, column="a.b")
    assert (cells(sample), sample.missing, sample.column) == ([1.5, 2], 2, "a.b")
    assert (cells(one(path, column="x/*")), cells(one(path, column="late"))) == ([1], [7])


def test_json_may_be_bare_values_and_text_may_start_with_a_bracket(write):
    assert cells(one(write("[1.5, null, 2]"))) == cells(one(write("[ms]\n1.5\n2"))) == [1.5, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}\n{"a": }', "JSON is not valid"),
        ("[]", "no samples"),
        ('// made today\n{"a": 1}', "JSON is not valid"),
        ('{"a": [1, 2]}\n{"a": [3]}', "record 1: .*not a number"),
    ],
)
def test_bad_json_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        one(write(text))


def test_a_sheet_is_found_by_its_columns_or_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, rows in {"May": [1.5, 2], "June": [datetime.timedelta(hours=30)]}.items():
        sheet = book.create_sheet(name)
        for row in [["Title"], [], [None, "id", "t"], *([None, "a", x] for x in rows)]:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    sample = one(path, column="t")
    assert (cells(sample), "'May'" in sample.notes[0]) == ([1.5, 2], True)
    sample = one(path, column="t", sheet="june")
    assert (cells(sample), sample.unit, sample.notes) == ([108_000], "s", ())
    with pytest.raises(InputError, match=r"matches no sheet\. There are 'Sheet', 'May', 'June'"):
        one(path, sheet="July")
    path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(InputError, match="no workbook"):
        one(path)


def test_parquet_types_give_units_and_precision(tmp_path):
    per_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
    columns = {u: pa.array([90 * k, None, k], pa.duration(u)) for u, k in per_second.items()}
    floats = {name: np.array([0.1, 0.7, 1.9], name) for name in ("float16", "float32")}
    others = {"a": [{"b": 5}] * 3, "long": [2**60 + 1, 2**60 + 2, 2**60 + 3]}
    others |= {
        "c": pa.array([*"aab"]).dictionary_encode(),
        "v": pa.array([*"aab"], pa.string_view()),
    }
    pq.write_table(pa.table(columns | floats | others), path := tmp_path / "t")
    for unit in per_second:
        sample = one(path, column=unit)
        assert (cells(sample), sample.unit, sample.missing) == ([90, 1], "s", 1)
    for name in floats:
        assert one(path, column=name).cells.name == name
    assert cells(one(path, column="a.b")) == [5] * 3
    with pytest.raises(InputError, match="too large to keep apart"):
        one(path, column="long")


def test_a_path_too_long_or_no_memory_gets_a_plain_message(tmp_path, write, monkeypatch):
    with pytest.raises(InputError, match="name too long"):
        one(tmp_path / ("x" * 5000))

    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("scheffe_cli.io.sorting.in_order", exhausted)
    with pytest.raises(InputError, match="not enough memory"):
        read_table(write([1, 2]), TableOptions(), "either")
