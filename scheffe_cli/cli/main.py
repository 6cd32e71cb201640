"""The entry point, and the one place where errors become exit statuses."""

import gc
import io
import os
import signal
import sys
from contextlib import ExitStack
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from scheffe_cli import progress
from scheffe_cli.cli import commands
from scheffe_cli.cli.compare import compare
from scheffe_cli.cli.cover_size import cover_size
from scheffe_cli.cli.output import complain, flush
from scheffe_cli.cli.progress_bar import BAR
from scheffe_cli.cli.sample import sample
from scheffe_cli.errors import InputError

app = Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    commands.fit,
    compare,
    commands.tournament,
    commands.choose,
    commands.learn_gaussian,
    commands.learn_mixture,
    commands.learn_monotone,
    cover_size,
    sample,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"scheffe {version('scheffe')}")
        raise Exit


@app.callback()
def scheffe(
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Which distribution do your data follow, and how far off can that answer be?

    Example: scheffe fit latency.csv -c ms
    """


def main() -> None:
    _prepare_process()
    try:
        with ExitStack() as stack:
            stack.callback(flush)
            app(prog_name="scheffe")
    except InputError as error:
        _fail(str(error))
    except MemoryError:
        _fail("out of memory. Free some, or count the values first and use --counts.")
    except OSError as error:
        place = f" ({str(error.filename)[:80]!r})" if error.filename else ""
        _fail(f"{error.strerror or error}{place}.")
    except Exception as error:
        if os.environ.get("SCHEFFE_DEBUG"):
            raise
        _fail(f"this is a bug: {error!r}. Please report it; SCHEFFE_DEBUG=1 shows where.", 70)
    finally:
        BAR.close()
        _drop_unwritten()
        # Nothing is left to free that the system will not free faster.
        gc.freeze()


def _fail(message: str, status: int = 2) -> NoReturn:
    complain(message)
    sys.exit(status)


def _drop_unwritten() -> None:
    """Python would try a full stream again as it exits, and change the status when that fails."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _prepare_process() -> None:
    # The matrices are tiny: BLAS threads would only slow the start and vary the last digits.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Python's collector would otherwise walk every module several times while they are imported.
    gc.set_threshold(100_000)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # As an exception, so that temporary files are removed. One that nohup ignores stays ignored.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        _fail("standard output is closed. To discard it, use > /dev/null.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.stderr.isatty():
        progress.watcher.set(BAR)
