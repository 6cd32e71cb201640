"""One read of a table, with every fault placed in its file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.io.cells import Kind
from scheffe_cli.io.table.options import TableOptions


def read_table(
    path: Path | None, options: TableOptions, kind: Kind
) -> dict[str | None, Sample | InputError]:
    """The sample of each group in order of name, or {None: sample} without `by`.

    A path of None is standard input. A fault of one group is returned in place of its sample;
    any other fault is raised.
    """
    options.check()
    try:
        outcomes = _read(path, options, kind)
    except InputError as error:
        raise _placed(error, path) from None
    if isinstance(fault := outcomes.get(None), InputError):
        raise _placed(fault, path)
    return {
        name: _placed(outcome, path) if isinstance(outcome, InputError) else outcome
        for name, outcome in outcomes.items()
    }


def _read(
    path: Path | None, options: TableOptions, kind: Kind
) -> dict[str | None, Sample | InputError]:
    # Importing duckdb takes a tenth of a second, which --help should not pay.
    import duckdb

    from scheffe_cli.io.table.database import connected
    from scheffe_cli.io.table.groups import samples_of
    from scheffe_cli.io.table.scan import scan_of

    try:
        with TemporaryDirectory(prefix="scheffe-") as folder, connected(Path(folder)) as database:
            scan = scan_of(database, path, Path(folder), options, kind)
            return samples_of(database, scan, kind, options.resolution)
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        reason = getattr(error, "strerror", None) or "out of memory or disk space"
        raise InputError(
            f"Reading failed: {reason}. It needs room for a copy of the data in the temporary "
            "folder; set TMPDIR to use another."
        ) from None
    except (RuntimeError, duckdb.InterruptException) as error:
        # This is how duckdb passes on a Ctrl-C that arrives during a query.
        if "interrupted" in str(error).lower():
            raise KeyboardInterrupt from None
        raise


def _placed(error: InputError, path: Path | None) -> InputError:
    name = str(path) if len(str(path)) <= 200 else "..." + str(path)[-197:]
    source = "standard input" if path is None else repr(name)
    joint = ", " if str(error).startswith(("line ", "row ")) else ": "
    return InputError(f"{source}{joint}{error}")
