"""`scheffe compare` on whole tables, and its reports."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from conftest import process, scheffe
from markdown_it import MarkdownIt

from scheffe_cli import compare
from scheffe_cli.report.figure.comparison import drawn
from scheffe_cli.words import display_width

HOSTILE = [
    "<img src=x>",
    "a|b",
    "`tick`",
    "[x](http://example.com)",
    "@all #1",
    "$x$ \\|",
    "\x1b[2J",
]


def table(later, r, n=3000):
    return pd.DataFrame(
        {
            "id": np.arange(n) + later * n,
            "at": pd.date_range(f"2026-0{1 + later}-01", periods=n, freq="min"),
            "note": [f"call number {each} was fine" for each in r.integers(10**9, size=n)],
            "steady": r.normal(size=n),
            "ms": r.lognormal(3 + 0.6 * later, 0.4, n),
            "年齢": np.where(r.random(n) < 0.15 * later, np.nan, r.integers(18, 80, n)),
            "host": r.choice(["a", "b", "c" if later else "d"], n, p=[0.47, 0.47, 0.06]),
        }
    )


@pytest.fixture
def files(tmp_path):
    def written(*tables):
        paths = [tmp_path / "before.csv", tmp_path / "after.csv"]
        for each, path in zip(tables, paths, strict=True):
            pd.DataFrame(each).to_csv(path, index=False)
        return paths

    return written


@pytest.fixture
def weeks(files, r):
    return files(table(0, r), table(1, r))


def lines(run, key="column"):
    found = [json.loads(line, parse_constant=pytest.fail) for line in run.out.splitlines()]
    return {line[key]: line for line in found}


def test_every_shared_column_gets_a_line_and_identifiers_are_left_out(weeks):
    found = lines(run := scheffe("compare", *weeks, "--json"))
    assert run.status == 0
    assert {name: line.get("reason", line["verdict"]) for name, line in found.items()} == {
        "steady": "same",
        "ms": "changed",
        "年齢": "changed",
        "host": "changed",
        "id": "identifier",
        "at": "timestamp",
        "note": "free text",
    }
    assert [change["of"] for change in found["ms"]["changes"]] == ["mean", "median", "p90", "p99"]
    assert (found["host"]["new_labels"], found["host"]["vanished_labels"]) == (["c"], ["d"])
    assert scheffe("compare", *weeks, "-c", "id", "--json").json["verdict"] == "changed"


@pytest.mark.parametrize(("name", "kind"), [("ms", float), ("host", str)])
def test_a_table_shares_delta_and_otherwise_agrees_with_the_python_function(name, kind, weeks):
    line = lines(scheffe("compare", *weeks, "--json"))[name]
    columns = (pd.read_csv(path, dtype=str)[name].map(kind) for path in weeks)
    alone = compare(*columns, delta=0.05 / 4).to_dict()
    assert line["bounds"].pop("confidence") == 0.95
    assert alone["bounds"].pop("confidence") == 1 - 0.05 / 4
    assert line == alone


def test_the_report_has_one_aligned_line_a_column_the_most_changed_first(weeks):
    out = scheffe("compare", *weeks).out
    rows = [line for line in out.splitlines() if re.match(r"\S+ +(changed|same) ", line)]
    assert [row.split()[0] for row in rows] == ["ms", "年齢", "host", "steady"]
    assert len({display_width(re.split("changed|same", row)[0]) for row in rows}) == 1
    assert re.search(r"1\d% are now missing; before, 0%", rows[1])
    assert "New: 'c'. Vanished: 'd'" in rows[2]
    assert "'id' (identifier)" in out


def test_left_out_columns_fail_no_gate(files, r):
    paths = files(*(table(later, r)[["id", "at", "note", "steady"]] for later in (0, 1)))
    assert scheffe("compare", *paths, "--max-tv", 0.15).status == 0
    assert scheffe("compare", *paths, "--max-tv", 0.15, "-c", "id").status == 1


def test_gates_name_the_columns_that_fail_and_pass_over_labels(weeks):
    run = scheffe("compare", *weeks, "--max-increase", "p90=40%")
    assert run.status == 1
    assert re.fullmatch(r"scheffe: 'ms': --max-increase p90=40% failed: .*\n", run.err)
    run = scheffe("compare", *weeks, "--max-decrease", "p90=40%")
    assert (run.status, run.err) == (0, "scheffe: every gate passed.\n")


def test_what_only_one_file_has_is_named_and_passes_no_gate(files, r):
    x = r.normal(size=(2, 3000))
    paths = files({"x": x[0], "old": x[0]}, {"x": x[1], "fresh": x[1]})
    run = scheffe("compare", *paths)
    assert run.status == 0
    assert "Vanished columns: 'old'.\nNew columns: 'fresh'." in run.out
    assert scheffe("compare", *paths, "--max-tv", 0.2).status == 3
    assert scheffe("compare", *paths, "--max-tv", 0.2, "-c", "x").status == 0


def test_names_are_paired_in_another_case_but_exact_ones_first(files):
    paths = files({"A": [1], "a": [2], "Unit Price": [3]}, {"a": [2], "unit  price": [3]})
    found = lines(scheffe("compare", *paths, "--json"))
    assert found.pop("A")["verdict"] == "vanished"
    assert [line["changes"][0]["before"] for line in found.values()] == [2, 3]


def test_groups_are_paired_by_name(files, r):
    first, second = np.repeat([*"abc"], 500), np.repeat([*"dcb"], 500)
    paths = files(
        {"g": first, "x": r.normal(size=1500)}, {"g": second, "x": r.normal(second == "c")}
    )
    found = lines(scheffe("compare", *paths, "--by", "g", "--json"), "group")
    verdicts = {name: line["verdict"] for name, line in found.items()}
    assert verdicts == {"b": "same", "c": "changed", "a": "vanished", "d": "new"}
    assert (
        "1 of 2 groups changed; 1 new; 1 vanished." in scheffe("compare", *paths, "--by", "g").out
    )


def test_a_column_that_cannot_be_read_costs_the_others_nothing(files, r):
    x, codes = r.normal(size=400), r.choice(["1", "2", "3", "4 or so"], 400)
    broken = [*x[:-1], "oops"]
    paths = files(
        {"bad": x, "good": x, "codes": codes}, {"bad": broken, "good": x + 2, "codes": codes}
    )
    found = lines(run := scheffe("compare", *paths, "--json"))
    assert [line["verdict"] for line in found.values()] == ["error", "changed", "same"]
    assert "line 401" in found["bad"]["error"]
    assert (run.status, len(found["codes"]["labels"])) == (2, 4)
    assert "Not compared: 'bad'" in scheffe("compare", *paths).out


def test_lone_columns_are_paired_whatever_their_names_and_one_may_be_piped(write, r):
    run = process("compare", write(r.normal(size=300)), "-", "--json", input="ms\n" + "7\n" * 300)
    assert (run.json["column"], run.json["verdict"]) == ("ms", "changed")


def test_a_comparison_imports_nothing_heavy(weeks):
    run = process("compare", *weeks, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "numpy" in run.err
    assert not re.search(r"scipy\.(stats|optimize)|pandas|matplotlib", run.err)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--json", "--markdown"], "Choose one"),
        (["-c", "nope"], "matches no column"),
        (["-c", "host", "--max-increase", "mean=1"], "these are labels"),
        (["--plot", "x.gif"], "End its name"),
        (["--by", "id"], "no group in common"),
    ],
)
def test_bad_usage_is_explained(weeks, arguments, message):
    run = scheffe("compare", *weeks, *arguments)
    assert (run.status, run.out, message in run.err) == (2, "", True)


def test_files_with_nothing_to_compare_are_explained(files, r):
    assert "standard input" in scheffe("compare", "-", "-").err
    assert "share no column" in scheffe("compare", *files({"a": [1], "b": [2]}, {"c": [1]})).err
    ids = table(0, r)[["id", "at"]]
    assert "Name one with --column" in scheffe("compare", *files(ids, ids)).err


@pytest.mark.parametrize("only", [[], ["-c", "1"]])
def test_users_text_stays_text_in_markdown(only, files, r):
    before = {name: r.choice(["x", "y"], 300) for name in HOSTILE}
    after = {
        name: r.choice(HOSTILE, 300) if name == HOSTILE[0] else [name] * 300 for name in HOSTILE
    }
    run = scheffe("compare", *files(before, after), *only, "--header", "--markdown", "--max-tv", 0)
    tokens = MarkdownIt("commonmark").enable("table").parse(run.out)
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} <= {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
    }
    assert {child.content for child in inline if child.type == "code_inline"} >= {*HOSTILE[:-1]}
    assert not re.search("[<@$\x1b]|http", "".join(c.content for c in inline if c.type == "text"))
    assert "\x1b" not in run.out


def test_long_lists_of_labels_say_what_they_leave_out(r):
    text = str(compare([f"a{i}" for i in range(40)] * 9, [f"b{i}" for i in range(40)] * 9))
    assert text.count("and 20 more") == 2
    assert "(70 others)" in text


def test_printed_bounds_are_rounded_outwards(r):
    for _ in range(10):
        found = compare(r.poisson(40, 900), r.poisson(44, 900))
        text = " ".join(str(found).split())
        least, most = map(float, re.search(r"at least (\S+)% and at most (\S+)%", text).groups())
        assert least <= 100 * found.bounds.tv_lower < least + 1
        assert most - 1 < 100 * found.bounds.tv_upper <= most
        low, high = map(float, re.search(r"(\S+) to (\S+) \(approximate\)", text).groups())
        assert low <= found.changes[0].low < found.changes[0].high <= high


def test_the_figure_overlays_both_samples_and_shades_the_place(r):
    found = compare(r.normal(size=3000), r.normal(1, 1, 3000))
    parts = {patch.get_gid(): patch for patch in drawn([found]).axes[0].patches}
    assert parts["change"].get_x() == pytest.approx(found.miss.low)
    for name, mean in (("before", 0), ("after", 1)):
        heights, edges, _ = parts[name].get_data()
        assert heights @ (edges[1:] + edges[:-1]) / 2 == pytest.approx(mean, abs=0.07)


def test_a_tables_figure_has_a_panel_for_each_column(weeks, tmp_path):
    assert scheffe("compare", *weeks, "--plot", tmp_path / "all.svg").status == 0
    figure = (tmp_path / "all.svg").read_text()
    assert all(text in figure for text in ("3 of 4 columns changed", "steady", "(missing)"))


def test_censored_data_are_drawn_with_true_heights(r):
    x, y = r.lognormal(3, 0.8, (2, 3000))
    figure = drawn([compare(x.clip(0, 80), y.clip(0, 80), censored=(x > 80, y > 80))])
    assert 0.03 < figure.axes[0].get_ylim()[1] < 0.3
