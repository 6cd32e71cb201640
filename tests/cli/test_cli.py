"""The program's manners, at a shell and in scripts."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from conftest import SCHEFFE, process, scheffe
from oracle import named, normal

import scheffe_cli
from scheffe_cli import progress
from scheffe_cli.cli import main, progress_bar
from scheffe_cli.report.files import write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")
COMMANDS = [
    "fit",
    "tournament",
    "choose",
    "learn-gaussian",
    "learn-mixture",
    "learn-monotone",
    "cover-size",
    "sample",
]


@pytest.fixture
def spec(write):
    return write(
        "candidates: [{name: near, family: normal, mean: 0, sd: 1}, "
        "{name: far, family: normal, mean: 2, sd: 1}]"
    )


@pytest.fixture
def data(write, r):
    return write(r.normal(size=1000))


def on_terminal(*arguments, env=None):
    import pty

    ours, theirs = pty.openpty()
    clean = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    environment = clean | {"TERM": "xterm"} | (env or {})
    child = subprocess.Popen(
        [*SCHEFFE, *map(str, arguments)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=environment,
    )
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:
        pass
    os.close(ours)
    return child.wait(), shown.decode()


def test_the_json_has_the_documented_shape(data, spec):
    found = scheffe("tournament", data, "--spec", spec, "--json").json
    assert (found["schema"], found["command"], found["method"], found["candidates"]) == (
        1,
        "tournament",
        "min-distance",
        2,
    )
    assert found["winner"] == {"name": "near", "family": "normal", "mean": 0.0, "sd": 1.0}
    assert set(found["table"][0]) == {
        "name",
        "wins",
        "losses",
        "ties",
        "score",
        "tv_lower",
        "distribution",
    }
    assert set(found["matches"][0]) == {
        "first",
        "second",
        "first_mass",
        "second_mass",
        "observed",
        "winner",
    }
    assert set(found["bounds"]) == {
        "confidence",
        "margin",
        "tv_lower",
        "tv_upper",
        "range_upper",
        "opt_lower",
        "factor",
        "additive",
        "certificate",
        "opt_over",
    }


@pytest.mark.parametrize(
    "command", ["tournament", "fit", "learn-gaussian", "learn-mixture", "learn-monotone"]
)
def test_the_report_fits_a_screen_and_the_api_gives_the_same(data, spec, command):
    extra = ["--spec", spec] * (command == "tournament")
    text = scheffe(command, data, *extra).out
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("\n") <= 40
    assert all(
        part in text for part in ("Winner", "Win table", "95% confidence", "Largest miss", "█")
    )
    series = pd.Series(np.loadtxt(data))
    assert str(getattr(scheffe_cli, command.replace("-", "_"))(series, *extra[1:])) + "\n" == text


def test_a_bound_above_one_is_called_uninformative():
    assert "uninformative" in str(scheffe_cli.choose([0.1, 0.5, 0.7], named(normal(), normal(1))))


def test_the_largest_miss_is_in_the_datas_units(r):
    x = np.r_[r.uniform(0, 100, 9000), r.uniform(60, 72, 1000)]
    miss = scheffe_cli.tournament(x, [{"family": "uniform", "low": 0, "high": 100}]).miss
    assert (miss.low, miss.high) == pytest.approx((60, 72), abs=4)
    assert miss.observed == pytest.approx(np.mean((x >= miss.low) & (x <= miss.high)), abs=2e-4)
    assert miss.expected == pytest.approx((miss.high - miss.low) / 100)


def test_standard_input_gives_the_same_bytes_in_any_order_and_thread_count(data, r):
    lines = data.read_text().split()
    first = process("fit", "--json", input="\n".join(lines), env={"OMP_NUM_THREADS": "1"})
    second = process(
        "fit", "-", "--json", input="\n".join(r.permutation(lines)), env={"OMP_NUM_THREADS": "4"}
    )
    assert first == second
    assert (first.status, first.err, first.json["data"]["n"]) == (0, "", 1000)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "empty|no "),
        ("v\n1\nabc\n2\n3", [], "line 3.*abc"),
        ("v\n1\ninf\n2", [], "line 3"),
        ("a,b\n1,2", [], "--column"),
        ("1\n2", ["--delta", 2], "--delta"),
        ("1\n2", ["--quantiles", "50,99"], "--quantiles"),
        ("1\n2", ["--epsilon", 0.1], "--method never-loses"),
        ("1\n2", ["--plot", "figure.gif"], r"\.png"),
        ("1\n2", ["--save", "no/such/folder.yaml"], "folder"),
    ],
)
def test_bad_input_gets_status_2_and_one_message(write, spec, content, options, message):
    import re

    run = scheffe("tournament", write(content), "--spec", spec, *options)
    assert (run.status, run.out) == (2, "")
    assert re.search(message, run.err)


def test_the_real_program_prints_one_line_and_no_traceback(spec):
    run = process("tournament", "missing.csv", "--spec", spec)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert "missing.csv" in run.err


def test_a_bug_gets_status_70(monkeypatch, capsys):
    monkeypatch.setattr(main, "_prepare_process", lambda: None)
    monkeypatch.setattr(main, "app", lambda **_: 1 / 0)
    monkeypatch.delenv("SCHEFFE_DEBUG", raising=False)
    with pytest.raises(SystemExit, match="70"):
        main.main()
    assert "bug" in capsys.readouterr().err


def test_missing_cells_are_skipped_counted_and_reported(write, spec):
    path = write("id,v\n1,0.5\n2,NA\n3,\n4,0.7")
    assert scheffe("choose", path, "-c", "v", "--spec", spec, "--json").json["data"]["missing"] == 2
    assert "2 missing" in scheffe("choose", path, "-c", "v", "--spec", spec).out


def test_an_input_is_never_overwritten(data, spec, tmp_path):
    (link := tmp_path / "link.yaml").symlink_to(data)
    before = data.read_text(), spec.read_text()
    for target in (data, spec, link):
        assert "is an input" in scheffe("tournament", data, "--spec", spec, "--save", target).err
    with data.open() as redirected:
        assert process("fit", "--save", data, stdin=redirected).status == 2
    assert (data.read_text(), spec.read_text()) == before


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(write, monkeypatch, tmp_path):
    def full_disk(path, content):
        path.write_text(content[:2].decode())
        raise OSError(28, "No space left on device")

    target = write("old")
    monkeypatch.setattr(type(target), "write_bytes", full_disk)
    with pytest.raises(scheffe_cli.InputError, match="No space"):
        write_whole(target, b"new content")
    assert ([*tmp_path.iterdir()], target.read_text()) == ([target], "old\n")


@posix
def test_users_text_stays_text_and_colour_obeys_the_terminal(write, data):
    spec = write('candidates: [{name: "[bold red]x\\e[2J:smile:", family: normal, mean: 0, sd: 1}]')
    _, coloured = on_terminal("tournament", data, "--spec", spec)
    assert "\x1b[" in coloured
    assert "[bold red]x\\x1b[2J:smile:" in coloured
    assert "\x1b" not in on_terminal("tournament", data, "--spec", spec, env={"NO_COLOR": "1"})[1]
    assert "\x1b" not in process("tournament", data, "--spec", spec).out


@posix
def test_with_no_samples_on_a_terminal_it_prints_usage():
    status, shown = on_terminal("fit")
    assert (status, "Usage" in shown) == (2, True)


@posix
def test_a_closed_pipe_ends_quietly(spec):
    arguments = [*SCHEFFE, "sample", "--spec", str(spec), "--name", "near", "-n", "10000000"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.wait(), child.stderr.read()) == (-signal.SIGPIPE, b"")


@posix
@pytest.mark.parametrize(("sent", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_an_interruption_ends_quietly_and_leaves_no_temporary_file(tmp_path, sent, status):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [*SCHEFFE, "fit"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(getattr(signal, sent), signal.SIG_DFL),
        **pipes,
    ) as child:
        # More than a pipe holds, so the program is reading by the time this returns.
        child.stdin.write(b"1.5\n" * 100_000)
        child.stdin.flush()
        time.sleep(0.2)
        child.send_signal(getattr(signal, sent))
        assert (child.wait(), child.stderr.read().strip(), [*tmp_path.iterdir()]) == (
            status,
            b"",
            [],
        )


def test_long_work_shows_a_progress_bar_and_short_work_does_not(monkeypatch, capsys, r):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    for patience, shown in ((3600, False), (0, True)):
        monkeypatch.setattr(progress_bar, "_PATIENCE", patience)
        token = progress.watcher.set(bar := progress_bar.ProgressBar())
        scheffe_cli.fit(r.normal(size=100), families=["normal"])
        if shown:
            bar._timer.join()
        bar.close()
        progress.watcher.reset(token)
        assert ("━" in capsys.readouterr().err) == shown


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_help_has_an_example(command):
    assert "Example: scheffe" in scheffe(*command.split(), "--help").out


def test_the_shell_completes_commands_and_options():
    def offered(words):
        asking = {
            "_SCHEFFE_COMPLETE": "complete_bash",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        return process(env=asking).out.split()

    assert offered("scheffe learn-m") == ["learn-mixture", "learn-monotone"]
    assert offered("scheffe fit --fam") == ["--families"]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], ["numpy", "duckdb"]),
        (["fit", "{}"], ["scipy.stats", "scipy.optimize", "matplotlib", "pandas", "rich.console"]),
    ],
)
def test_a_run_imports_nothing_it_does_not_need(data, arguments, unwanted):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *SCHEFFE[1:],
        *(a.format(data) for a in arguments),
    ]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "typer" in imported
    assert imported.isdisjoint(unwanted)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: scheffe_cli.learn_mixture(x, k=21), "from 1 to 20"),
        (lambda x: scheffe_cli.learn_mixture(x, k=0, method="cover"), "from 1 to 20"),
        (lambda x: scheffe_cli.learn_mixture(x, k=2.5), "a whole number"),
        (lambda x: scheffe_cli.fit(x, quantiles=0.5), "takes a list"),
        (lambda x: scheffe_cli.fit(x, families="gamma,nromal"), "Did you mean 'normal'"),
        (lambda x: scheffe_cli.learn_gaussian(x, method="covr"), "Did you mean 'cover'"),
    ],
)
def test_the_api_refuses_bad_arguments_in_the_same_words(r, call, message):
    with pytest.raises(scheffe_cli.InputError, match=message):
        call(r.normal(size=50))
