"""Files as people save them give the clean file's sample, or a message that names the cure."""

import gzip

import duckdb
import numpy as np
import pytest

from scheffe_cli.data.lattice import Lattice
from scheffe_cli.errors import InputError
from scheffe_cli.io.table import TableOptions, read_table

CLEAN = {-2.0: 1, 1.5: 2, 30.0: 1}


@pytest.fixture
def read(tmp_path):
    def read(content, kind="either", name="data.csv", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        samples = read_table(path, TableOptions(**options), kind)
        return samples if "by" in options else samples[None]

    return read


def tally(sample):
    return dict(zip(sample.labels or sample.values.tolist(), sample.counts.tolist(), strict=True))


SAME = {
    "header": ("ms\n1.5\n-2\n30\n1.5\n", {}),
    "no header or last line end": ("1.5\n-2\n30\n1.5", {}),
    "BOM": ("\ufeff1.5\n-2\n30\n1.5\n", {}),
    "mixed line ends": ("ms\r\n1.5\r\n-2\n30\r1.5\r\n", {}),
    "blank lines": ("\n\nms\n1.5\n\n-2\n  \n30\n1.5\n\n\n", {}),
    "blank rows": (",\nid,ms\na,1.5\n,\nb,-2\n \nc,30\nd,1.5\n,\n", {"column": "ms"}),
    "spaces": ('id , ms \na, 1.5 \nb,\xa0-2\nc, "30"\nd,\t1.5\n', {"column": "ms"}),
    "letter case": ("id,MS\na,1.5\nb,-2\nc,30\nd,1.5\n", {"column": "ms"}),
    "spellings": ('ms\n"1.5"\n−2.\n3E+1\n+15e-1\n', {}),
    "tabs": ("a,b\t1.5\nc,d\t-2\ne,f\t30\ng,h\t1.5\n", {"column": "2"}),
    "semicolons": ("id;ms\na;1.5\nb;-2\nc;30\nd;1.5\n", {"column": "ms"}),
    "decimal commas": ("1,5;0,1\n-2;0,2\n30;0,3\n1,5;0,4\n", {"column": "1"}),
    "lone decimal commas": ("1,5\n-2\n30\n1,5\n", {"decimal_comma": True}),
    "quoted decimal commas": (
        'id,ms\na,"1,5"\nb,-2\nc,30\nd,"1,5"\n',
        {"column": "2", "decimal_comma": True},
    ),
    "titles": ('"Times in ms\nms\nRows:,4\n\nid,ms\na,1.5\nb,-2\nc,30\nd,1.5\n', {"column": "ms"}),
    "title of a lone column": ("Run 7, in May\n\nms\n1.5\n-2\n30\n1.5\n", {"column": "ms"}),
    "comments": ("# has id,ms\nid,ms\na,1.5\nb,-2\nc,30\nd,1.5\n", {"column": "ms"}),
    "comments with no header": ("# made by\n# a script\n1.5\n-2\n30\n1.5\n", {}),
    "numpy's header": ("# ms,id\n1.5,1\n-2,2\n30,3\n1.5,4\n", {"column": "ms"}),
    "a column named #": ("#,ms\n1,1.5\n2,-2\n3,30\n4,1.5\n", {"column": "2"}),
    "skip": ("7\n8\n1.5\n-2\n30\n1.5\n", {"skip": 2}),
    "a number for a name": ("2024\n1.5\n-2\n30\n1.5\n", {"column": "2024"}),
    "trailing delimiters": ("ms,\n1.5,\n-2,\n30,\n1.5,\n", {}),
    "ids that start with #": ("#1,1.5\n#2,-2\n3,30\n#4,1.5\n", {"column": "2"}),
    "quotes": ('"the\nid",ms\n5" nail,1.5\n"a,b",-2\n"c\nd",30\n"""",1.5\n', {"column": "2"}),
    "a name that looks like SQL": ("id,x'); --\na,1.5\nb,-2\nc,30\nd,1.5\n", {"column": "x'); --"}),
    "gzip": (gzip.compress(b"ms\n1.5\n-2\n30\n1.5\n"), {}),
    "UTF-16": ("µs\n1.5\n-2\n30\n1.5\n".encode("utf-16"), {"encoding": "utf-16"}),
    "Windows-1252": ("µs\n1.5\n-2\n30\n1.5\n".encode("cp1252"), {"encoding": "cp1252"}),
    "unmarked decimal commas": ("ms\n1,5\n-2\n30\n1,5\n", {}),
    "titles above unnamed columns": (
        "Run 7,\n,\nid,ms\na,1.5\nb,-2\nc,30\nd,1.5\n",
        {"column": "2"},
    ),
    "counts": ("n,ms\n1,1.5\n1,-2\n0,9\n1.0,30\n1,1.5\n", {"counts": "n"}),
    "uniq -c": (
        "      2 1.5\n      1 -2\n      1 30\n",
        {"delimiter": "whitespace", "counts": "1", "column": "2"},
    ),
}


@pytest.mark.parametrize("case", SAME)
def test_a_file_gives_the_same_sample_as_a_clean_one(read, case):
    content, options = SAME[case]
    sample = read(content, **options)
    assert (tally(sample), sample.missing, sample.lattice) == (CLEAN, 0, Lattice(0.5))


REFUSED = {
    "empty": ("\n", {}, "no samples"),
    "header only": ("ms\n", {}, "no samples"),
    "all missing": ("ms\nNA\nNA\n", {}, "every value is blank or NA"),
    "bad cell": ("ms\n1\n\n2\noops\n", {}, "line 5: 'oops' is not a number"),
    "bad cell after a break": ('t\nid,x\n"a\nb",1\n\nc,2\nd,o\n', {"column": "x"}, "line 7: 'o'"),
    "bad cell after --skip": ("t\nt\n1\n2\no\n", {"skip": 2}, "line 5: 'o'"),
    "bad first cell": ("1.2.3\n4\n5\n", {}, "line 1: '1.2.3'.*--header"),
    "typo in the first cell": ("1O.5\n4\n5\n", {}, "line 1: .1O.5."),
    "infinity": ("inf\n1\n2\n", {}, "line 1: 'inf' is not finite"),
    "overflow": ("1\n1e999\n", {}, "line 2: '1e999' is not finite"),
    "underscore": ("1\n2\n2024_01\n", {}, "line 3: '2024_01'"),
    "two signs": ("1\n2\n+-1\n", {}, "line 3"),
    "escapes": ("1\n2\n\x1b[2J" + "x" * 500, {}, r"'\\x1b\[2Jx{53}\.\.\.' is not"),
    "two units": ("t\n5 ms\n6 s\n", {}, "line 3: '6 s' has the unit 's', but '5 ms' has .*'ms'"),
    "a unit on some": ("t\n950\n1.2k\n", {}, "line 3: '1.2k' has the unit 'k'.*'950' has no unit"),
    "two currencies": ("t\n$5\n€6\n", {}, "line 3.*'€'.*'\\$'"),
    "thousands or decimals": ("a;x\nb;1.234\nc;987\n", {"column": "x"}, "--decimal-point"),
    "commas either way": (
        'x\n12\n"4,103"\n',
        {},
        "line 3: '4,103'.*--decimal-point or --decimal-c",
    ),
    "late commas either way": ("x\n" + "12\n" * 999 + "4,103\n", {}, "line 1001.*--decimal-point"),
    "spaces either way": ("12 150\n7 200\n", {}, "one number or two"),
    "uneven thousands": ('x\n1.5\n"1,23,4.5"\n', {}, "line 3: '1,23,4.5' is not a number"),
    "two decimal marks": ("a;x\nb;1,5\nc;1.25\n", {"column": "x"}, "line 3.*one decimal mark"),
    "a late comma": ("x\n" + "1.5\n" * 999 + '"1,5"\n', {}, "line 1001.*one decimal mark"),
    "a mistake for a unit": ("id,x\na,oops\nb,1\nc,2\nd,3\n", {"column": "x"}, "line 2: 'oops'"),
    "a total with a sign": ("id,x\na,$1\nb,$2.5\nTotal,$3.5\n", {"column": "x"}, "line 4.*total"),
    "headless decimal commas": ("403,96\n1,5\n", {}, "--column.*--decimal-comma"),
    "several columns": ("a,b\n1,2\n", {}, "2 columns: 'a', 'b'.*--column"),
    "unknown column": ("a,b\n1,2\n", {"column": "c"}, "--column 'c' matches no column"),
    "column 0": ("a,b\n1,2\n", {"column": "0"}, "from 1 to 2"),
    "repeated name": ("a,a\n1,2\n", {"column": "a"}, "--column 1 or 2"),
    "one column twice": ("a,b\n1,2\n", {"column": "a", "counts": "1"}, "different column"),
    "a label for a name": ("a,red\nb,blue\nc,red\n", {"column": "blue"}, "matches no column"),
    "aligned": ("  3 1.5\n  1 2.5\n", {}, "--delimiter whitespace"),
    "aligned counts": ("  3 a\n", {"counts": "1", "column": "2"}, "--delimiter whitespace"),
    "long last row": ("a,b\n" + "1,2\n" * 40 + "1,2,3\n", {"column": "2"}, "line 42: '1,2,3'"),
    "short row": ("a,b\nx,y\nz\nx,y\n", {"column": "a"}, "line 3: 'z' has 1 cell"),
    "title above labels": ("Survey\nid;answer\na;yes\n", {"header": True}, "line 2.*--skip"),
    "open quote": ('a,b\n1,2\n"3,4\n5,6\n', {"column": "b"}, "line 3.*quote"),
    "years for names": ("id,2023\n1,5\n2,6\n", {"column": "2"}, "--header or --no-header"),
    "pandas' header": (",0\n0,1.5\n1,2.5\n", {"column": "2"}, "--header or --no-header"),
    "rare labels": ("ant\nbee\ncat\n", {}, "--header or --no-header"),
    "total": ("id,x\na,1\nb,2.5\nTotal,3.5\n", {"column": "x"}, "line 4.*total"),
    "UTF-16": ("x\n1\n".encode("utf-16"), {}, "--encoding utf-16"),
    "UTF-16 without a BOM": ("x\n1\n".encode("utf-16-le"), {}, "--encoding utf-16"),
    "Windows-1252": ("µs\n1\n".encode("cp1252"), {}, "--encoding cp1252"),
    "unknown encoding": ("1\n", {"encoding": "rot13"}, "--encoding 'rot13' is unknown"),
    "long delimiter": ("1\n", {"delimiter": "::"}, "--delimiter takes one character"),
    "negative skip": ("1\n", {"skip": -1}, "--skip"),
    "cut gzip": (gzip.compress(b"1\n" * 99)[:-6], {}, "gzip data are damaged"),
    "cut Parquet": (b"PAR1\x15\x04" + bytes(99), {}, "Parquet data are damaged"),
    "endless line": ("1 " * 1_500_000, {}, "one row a line"),
    "negative count": ("x,n\n1,2\n2,-1\n", {"counts": "n"}, "line 3: the count '-1'"),
    "fractional count": ("x,n\n1,0.5\n", {"counts": "n"}, "line 2: the count '0.5'"),
    "blank count": ("x,n\n1,\n2,1\n", {"counts": "n"}, "line 2: the count ''"),
    "counts past the limit": ("x,n\n1,1e15\n2,1\n", {"counts": "n"}, "past the limit"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_faulty_or_ambiguous_file_gets_the_cause_and_the_cure(read, case):
    content, options, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_missing_cells_are_skipped_and_counted(read):
    sample = read('ms\nNA\n1\n""\nnan\n#N/A\nNone\n-0.0\n')
    assert (tally(sample), sample.missing, sample.column) == ({0: 1, 1: 1}, 5, "ms")
    assert not np.signbit(sample.values[0])


def test_a_fraction_after_many_whole_numbers_is_not_rounded(read):
    assert tally(read("1\n" * 40_000 + "558.53\n")) == {1: 40_000, 558.53: 1}


def test_counts_may_sum_to_the_limit(read):
    assert tally(read("1,999999999999999\n2,1\n", counts="2")) == {1: 10**15 - 1, 2: 1}


def test_a_path_is_no_pattern_and_its_folders_are_no_columns(read):
    read("c0\n9\n", name="c0=3/d1.csv")
    assert tally(read("c0\n1\n", name="c0=3/d[1].csv")) == {1: 1}


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv': No such file"):
        read_table(tmp_path / "absent.csv", TableOptions(), "either")
    with pytest.raises(InputError, match="directory"):
        read_table(tmp_path, TableOptions(), "either")


def test_a_spec_says_which_cells_are_labels(read):
    sample = read("NA\n 010 \nno\nnull\nNA\nother\n", frozenset({"NA", "010", "no"}))
    assert tally(sample) == {"010": 1, "NA": 2, "no": 1, "other": 1}
    assert (sample.missing, sample.lattice, sample.values.tolist()) == (1, None, [0, 1, 2, 3])
    assert read("answer\nno\n", frozenset({"no"})).column == "answer"


def test_a_column_of_mostly_text_is_labels_as_typed(read):
    sample = read("class\n1st\n1st\nNone\nNA\n007\ncrew\ncrew\n")
    assert tally(sample) == {"007": 1, "1st": 2, "None": 1, "crew": 2}
    assert tally(read("red\nblue\nred\n")) == {"blue": 1, "red": 2}
    with pytest.raises(InputError, match="line 2: 'blue' is not a number"):
        read("red\nblue\nred\n", "numbers")


def test_each_group_gives_what_it_gives_alone(read):
    cells = {"b": "1 2 3 3 NA", "é": "x y y 01", "a": "0.5 0.25", "c": "1 2 oops", "": "NA"}
    rows = [f"{name},{cell}" for name, text in cells.items() for cell in text.split()]
    groups = read("\n".join(["g,x", *rows]), by="g")
    assert list(groups) == ["", "a", "b", "c", "é"]
    for name in ["a", "b", "é"]:
        alone = read("\n".join(["x", *cells[name].split()]), column="x")
        assert tally(groups[name]) == tally(alone)
        assert (groups[name].lattice, groups[name].missing) == (alone.lattice, alone.missing)
    assert "line 15: 'oops'" in str(groups["c"])
    assert "blank or NA" in str(groups[""])


def test_too_many_groups_or_labels_are_refused(read, monkeypatch):
    monkeypatch.setattr("scheffe_cli.limits.GROUPS", 2)
    monkeypatch.setattr("scheffe_cli.limits.LABELS", 2)
    with pytest.raises(InputError, match="more than 2 groups"):
        read("a,1\nb,1\nc,1\n", by="1")
    for labels in ["abc", "abcdefgh"]:
        with pytest.raises(InputError, match="more than 2 different labels"):
            read("\n".join(labels), header=False)


def test_parquet_is_read_by_its_content_whatever_its_name(read, tmp_path):
    duckdb.execute(f"""
        COPY (SELECT (i / 10)::FLOAT AS single, (i / 10)::DECIMAL(9, 1) AS v, i::VARCHAR AS text,
                     if(i = 3, 'inf', 'nan')::DOUBLE AS odd, i % 2 AS g
              FROM (VALUES (1), (2), (3), (3), (NULL)) t(i))
        TO '{tmp_path}/made' (FORMAT parquet)""")
    content = (tmp_path / "made").read_bytes()
    read("9\n", name="v=3/d1")
    sample = read(content, name="v=3/d[1]", column="V")
    assert (tally(sample), sample.missing, sample.column) == ({0.1: 1, 0.2: 1, 0.3: 2}, 1, "v")
    assert read(content, column="single").lattice == Lattice(0.1)
    assert tally(read(gzip.compress(content), column="text")) == {1: 1, 2: 1, 3: 2}
    assert read(content, name="it's\\*.parquet", column="v").n == 4
    assert tally(read(content, column="text", by="g")["1"]) == {1: 1, 3: 2}
    with pytest.raises(InputError, match="row 3: 'inf' is not finite"):
        read(content, column="odd")
