"""The way in: a table, open for as long as its samples are being taken."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import Kind
from scheffe_cli.io.table.options import Request, TableOptions

if TYPE_CHECKING:
    from scheffe_cli.io.table.table import Table


@contextmanager
def open_table(
    paths: Sequence[Path | None],
    options: TableOptions,
    columns: Sequence[str] | None = None,
    kind: Kind = "either",
) -> Iterator["Table"]:
    """The files as one table, parsed in one pass. A path of None is standard input.

    `columns` are names or numbers; none at all means every column, and None `options.column`.
    A fault of a whole file is raised.
    """
    # Importing duckdb takes a tenth of a second, which the Python API should not pay.
    from scheffe_cli.io.table.database import connected, failures_explained
    from scheffe_cli.io.table.sources import Sources
    from scheffe_cli.io.table.table import Table

    options.check()
    if columns is None and options.column is not None:
        columns = [options.column]
    request = Request(options, None if columns is None else tuple(columns), kind)
    with ExitStack() as stack:
        with failures_explained():
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="scheffe-")))
            database = stack.enter_context(connected(scratch))
            table = Table(database, Sources(database, paths, scratch, request), request)
        yield table


def read_table(
    path: Path | None, options: TableOptions, kind: Kind
) -> dict[str | None, Sample | InputError]:
    """The sample or fault of each group of one column, or {None: sample} without `by`."""
    with open_table([path], options, kind=kind) as table:
        outcomes = dict(iter(table.groups(table.names[0])))
    if isinstance(fault := outcomes.get(None), InputError):
        raise fault
    return outcomes
