"""A duckdb connection that stays offline, in bounded memory, and can be watched and interrupted."""

import glob
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import duckdb

from scheffe_cli.errors import InputError
from scheffe_cli.progress import advance

Database = duckdb.DuckDBPyConnection


@contextmanager
def connected(scratch: Path) -> Iterator[Database]:
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": "400MB",
            "temp_directory": str(scratch / "spill"),
        }
    )
    try:
        # Each thread needs its own buffers, which must fit in the memory limit.
        database.execute("""
            SET threads = least(current_setting('threads'), 4);
            SET enable_progress_bar_print = false;
            SET enable_progress_bar = true""")
        yield database
    finally:
        database.close()


@contextmanager
def failures_explained() -> Iterator[None]:
    """Say plainly when the machine, and not the data, stops a read."""
    try:
        yield
    except (MemoryError, duckdb.OutOfMemoryException):
        raise InputError(
            "There is not enough memory, or room in the temporary folder, to read this. "
            "Free some, or set TMPDIR to use another folder."
        ) from None
    except (OSError, duckdb.IOException) as error:
        raise InputError(
            f"Reading failed: {getattr(error, 'strerror', None) or 'out of disk space'}. It needs "
            "room for a copy of the data in the temporary folder; set TMPDIR to use another."
        ) from None
    except (RuntimeError, duckdb.InterruptException) as error:
        # This is how duckdb passes on a Ctrl-C that arrives during a query.
        if "interrupted" in str(error).lower():
            raise KeyboardInterrupt from None
        raise


def run(database: Database, task: str, query: str) -> None:
    """Run a query that may be long. This thread stays free to report progress and take Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(database.execute, query)
        try:
            while wait([running], timeout=0.1).not_done:
                advance(task, max(database.query_progress(), 0), 100)
        finally:
            while not running.done():
                database.interrupt()
                wait([running], timeout=0.01)
        running.result()


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_literal(path: Path) -> str:
    """A path as SQL that is neither a pattern nor a URL."""
    return literal(glob.escape(str(path.absolute())))
