"""Pipes, thinning, and what a read leaves behind."""

import io
import os
import signal
import subprocess
import sys
import tempfile

import numpy as np
import pytest

from scheffe_cli import progress
from scheffe_cli.data.lattice import Lattice
from scheffe_cli.errors import InputError
from scheffe_cli.io import sorting, tally
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.table import TableOptions, fetching, read_table
from scheffe_cli.io.table.database import connected, run


@pytest.fixture
def piped(monkeypatch):
    def piped(lines, **options):
        text = "\n".join(map(str, lines))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return read_table(None, TableOptions(**options), "numbers")

    return piped


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(tally, "DISTINCT_VALUES", 1000)
    monkeypatch.setattr(tally, "ORDER_STATISTICS", 300)
    monkeypatch.setattr(fetching, "ROWS_IN_MEMORY", 1000)
    monkeypatch.setattr(fetching, "ROWS_IN_A_LOT", 701)
    monkeypatch.setattr(fetching, "ROWS_FETCHED", 500)
    monkeypatch.setattr(sorting, "ROWS_MERGED", 600)
    monkeypatch.setattr(sorting, "MARK_EVERY", 20)


def contents(sample):
    return sample.values.tolist(), sample.cumulative.tolist(), sample.lattice, sample.rank_error


def test_a_long_pipe_is_read_whole_without_importing_pandas():
    script = """
import sys
from scheffe_cli.io.table import TableOptions, read_table
import scheffe_cli.io.memory
assert "duckdb" not in sys.modules
groups = read_table(None, TableOptions(by="1"), "either")
print(groups["a"].counts, groups["b"].labels, {"pandas", "pyarrow"} & set(sys.modules))
"""
    rows = b"a,1.000000000000000\na,2.000000000000000\n" * 10**6 + b"b,x\nb,x\nb,01\n"
    done = subprocess.run([sys.executable, "-c", script], input=rows, capture_output=True)
    assert (done.stdout, done.stderr) == (b"[1000000 1000000] ('01', 'x') set()\n", b"")


def test_many_rows_of_few_values_are_counted_exactly(piped, little_memory):
    values = np.random.default_rng(0).normal(size=5000).round(1)
    sample = piped(values)[None]
    distinct, counts = np.unique(values, return_counts=True)
    assert contents(sample) == (distinct.tolist(), [0, *counts.cumsum()], Lattice(0.1), 0)


@pytest.mark.parametrize("decimals", [3, 17])
def test_thinning_stays_within_its_rank_error_whatever_the_order(piped, little_memory, decimals):
    values = np.random.default_rng(0).normal(size=5000).round(decimals)
    if decimals == 3:
        values[:1500] = 0.25
    sample = piped(values)[None]
    distinct, counts = np.unique(values, return_counts=True)
    assert len(sample.values) <= 302
    assert (sample.n, *sample.values[[0, -1]]) == (5000, values.min(), values.max())
    assert (
        0 < np.abs(sample.cdf(distinct) - counts.cumsum() / 5000).max() < sample.rank_error + 1e-9
    )
    assert sample.rank_error < 1 / 300
    assert sample.lattice == (Lattice(0.001) if decimals == 3 else None)
    table = [f"{value},{count}" for value, count in zip(distinct, counts, strict=True)]
    for same in [piped(values[::-1])[None], piped(table, counts="2")[None], sample_from(values)]:
        assert contents(same) == contents(sample)


def test_groups_that_span_several_runs_are_kept_apart(piped, little_memory):
    rng = np.random.default_rng(0)
    names, values = rng.choice(list("abcde"), 4000), rng.normal(size=4000).round(2)
    groups = piped(map("{},{}".format, names, values), by="1")
    for name in "abcde":
        assert contents(groups[name]) == contents(sample_from(values[names == name]))


def test_no_temporary_file_outlives_a_read_an_error_or_ctrl_c(piped, monkeypatch, tmp_path):
    def interrupt(task, done, total):
        assert list(tmp_path.iterdir())
        raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    piped([1, 2])
    with pytest.raises(InputError, match="standard input, line 2"):
        piped([1, "x"])
    token = progress.watcher.set(interrupt)
    with pytest.raises(KeyboardInterrupt):
        piped([1, 2])
    progress.watcher.reset(token)
    assert not list(tmp_path.iterdir())


def test_ctrl_c_stops_an_endless_query(tmp_path):
    token = progress.watcher.set(lambda *_: os.kill(os.getpid(), signal.SIGINT))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with connected(tmp_path) as database, pytest.raises(KeyboardInterrupt):
            run(database, "Summing", f"CREATE TABLE t AS SELECT sum(range) FROM range({10**15})")
    finally:
        signal.signal(signal.SIGINT, handler)
        progress.watcher.reset(token)


def test_duckdb_may_neither_fetch_extensions_nor_draw(tmp_path):
    names = [
        "autoinstall_known_extensions",
        "autoload_known_extensions",
        "enable_progress_bar_print",
    ]
    with connected(tmp_path) as database:
        for name in names:
            assert database.execute(f"SELECT current_setting('{name}')").fetchall() == [(False,)]


@pytest.mark.parametrize("by", [None, "1"])
def test_the_order_of_the_rows_is_kept_across_lots(piped, little_memory, monkeypatch, r, by):
    monkeypatch.setattr("scheffe_cli.io.column.ROWS_KEPT", 800)
    names, values = r.choice(["a", "b"], 5000), r.normal(size=5000).round(2)
    values[r.random(5000) < 0.1] = np.nan
    for name, sample in piped(map("{},{}".format, names, values), by=by, column="2").items():
        rows = values[~np.isnan(values) & ((names == name) | (by is None))]
        for order in (sample.order, sample_from(rows).order):
            assert order.head.tolist() == rows[:800].tolist()
            assert order.spread.tolist() == rows[:: -(-len(rows) // 800)].tolist()
    assert piped(["1,2", "3,4"], counts="2")[None].order is None


def test_limits_and_units_are_read_across_lots(piped, little_memory, r):
    cells = [f"{'<' * int(x < 1)}{max(x, 1):.1f} ms" for x in r.gamma(2, 2, 3000)]
    sample, expected = piped(cells)[None], sample_from(cells)
    assert contents(sample) == contents(expected)
    assert (sample.unit, sample.censoring.n) == ("ms", sum("<" in cell for cell in cells))
    with pytest.raises(InputError, match="line 3001: '1 s' has the unit 's'"):
        piped([*cells, "1 s"])


def test_a_plain_file_is_read_where_it_is(write, monkeypatch):
    monkeypatch.setattr("scheffe_cli.io.table.lines.write_rows", pytest.fail)
    rows = "1.5\n\n" * 400
    assert read_table(write(f'"the_x"\n{rows}NA', "a.gz"), TableOptions(), "either")[None].n == 400
    with pytest.raises(InputError, match="line 802: 'x'"):
        read_table(write(f"x\n{rows}x"), TableOptions(), "either")
