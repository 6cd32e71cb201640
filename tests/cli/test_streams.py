"""A fault around the program gets a plain message, and never the status of a gate or a bug."""

import shlex
import subprocess
from pathlib import Path

import pytest
from conftest import SCHEFFE, scheffe

from scheffe_cli.cli import main
from scheffe_cli.report.figure import page

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.mark.parametrize(
    ("rest", "status", "message"),
    [
        ("learn-gaussian {data} > /dev/full", 2, "standard output: No space"),
        ("sample --spec {spec} -n 100000 > /dev/full", 2, "No space"),
        ("sample --spec {spec} -n 3 > /dev/full", 2, "No space"),
        ("learn-gaussian {data} >&-", 2, "standard output is closed"),
        ("learn-gaussian {data} 2>&-", 0, ""),
        ("learn-gaussian missing.csv 2> /dev/full", 2, ""),
        ("tournament {data} --spec {spec} --max-tv 0.9 2> /dev/full", 0, ""),
        (f"learn-gaussian {{data}} --save {'x' * 5000}.yaml", 2, "too long"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_streams_that_are_full_or_closed(r, write, rest, status, message):
    files = {
        "data": write(r.normal(size=200)),
        "spec": write("candidates: [{family: normal, mean: 0, sd: 1}]"),
    }
    command = f"PYTHONUNBUFFERED= {shlex.join(SCHEFFE)} {rest.format(**files)}"
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (status, bool(message))
    assert message in done.stderr


def test_running_out_of_memory_is_no_bug(monkeypatch, capsys):
    monkeypatch.setattr(main, "_prepare_process", lambda: None)
    monkeypatch.setattr(main, "app", lambda **_: bytearray(2**60))
    with pytest.raises(SystemExit, match="2"):
        main.main()
    assert "out of memory" in capsys.readouterr().err


def test_a_failed_figure_loses_neither_the_report_nor_the_spec(r, write, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "drawn", lambda *_: 1 / 0)
    saved, figure = tmp_path / "saved.yaml", tmp_path / "figure.png"
    run = scheffe("learn-gaussian", write(r.normal(size=99)), "--save", saved, "--plot", figure)
    assert (run.status, "Winner" in run.out, saved.exists()) == (2, True, True)
    assert "cannot draw" in run.err
