"""Several files as one table, and the place of each of its rows."""

from bisect import bisect
from collections.abc import Sequence
from pathlib import Path

from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import quoted
from scheffe_cli.io.table import source
from scheffe_cli.io.table.columns import listing, loosely
from scheffe_cli.io.table.database import Database
from scheffe_cli.io.table.json import json_scan
from scheffe_cli.io.table.options import Request
from scheffe_cli.io.table.parquet import parquet_scan
from scheffe_cli.io.table.scan import Field, Scan
from scheffe_cli.io.table.text import text_scan
from scheffe_cli.io.table.workbook import workbook_scan
from scheffe_cli.io.tally import NoSamples


class Sources:
    def __init__(
        self, database: Database, paths: Sequence[Path | None], scratch: Path, request: Request
    ) -> None:
        self._names = [_name(path) for path in paths]
        self.scans: list[Scan] = []
        self.ends: list[int] = []
        """How many rows there are up to the end of each file, once they are parsed."""
        self.values: list[list[Field]] = []
        """Each column of values, as each file has it."""
        for index, path in enumerate(paths):
            try:
                self.scans.append(_scan(database, path, scratch / str(index), request))
                self._join(self.scans[-1].values, request)
            except InputError as error:
                raise self.placed(error, index) from None

    def _join(self, fields: list[Field], request: Request) -> None:
        """Columns that the user chose go together; others are matched by name."""
        if not self.values:
            self.values = [[field] for field in fields]
            return
        ours, theirs = _names([each[0] for each in self.values]), _names(fields)
        if not request.columns and all(ours) and all(theirs) and ours != theirs:
            by_name = dict(zip(map(loosely, theirs), fields, strict=True))
            fields = [by_name[name] for name in map(loosely, ours) if name in by_name]
        if not len(fields) == len(ours) == len(theirs):
            raise InputError(
                f"Its columns are {listing(theirs)}, but those of {self._names[0]} are "
                f"{listing(ours)}. Pick one with --column NAME or NUMBER."
            )
        for column, field in zip(self.values, fields, strict=True):
            column.append(field)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"In {name}: {note}" if len(self.scans) > 1 else note
            for name, scan in zip(self._names, self.scans, strict=True)
            for note in scan.notes
        )

    def unit(self, fields: list[Field]) -> str | None:
        """The unit that the files give for a column, outside its cells."""
        units = list(dict.fromkeys(field.unit for field in fields if field.unit))
        if len(units) > 1:
            both = f"{quoted(units[0])} and {quoted(units[1])}"
            raise InputError(f"The files give the units {both}. Convert them to one.")
        return units[0] if units else None

    def at_row(self, row: int, fault: str) -> InputError:
        index = bisect(self.ends, row)
        place = self.scans[index].place(row - (self.ends[index - 1] if index else 0))
        return InputError(f"{self._names[index]}, {place}: {fault}")

    def placed(self, error: InputError, index: int | None = None) -> InputError:
        """The error with the name of its file, or of them all, before it."""
        more = len(self._names) - 1 if index is None else 0
        name = self._names[index or 0] + (f" and {more:,} more" if more else "")
        message = f"{name}{', ' if str(error).startswith(('line ', 'row ')) else ': '}{error}"
        if isinstance(error, NoSamples):
            return NoSamples(message, error.missing)
        return InputError(message)


def _scan(database: Database, path: Path | None, copy: Path, request: Request) -> Scan:
    with source.opened(path) as stream:
        kind = source.format_of(stream, request.options)
        if kind == "parquet":
            return parquet_scan(database, source.seekable(stream, path, copy), request)
        if kind == "workbook":
            return workbook_scan(source.seekable(stream, path, copy), copy, request)
        if kind == "json":
            return json_scan(database, stream, copy, request)
        return text_scan(stream, path, copy, request)


def _names(fields: list[Field]) -> list[str]:
    return [field.name or "" for field in fields]


def _name(path: Path | None) -> str:
    if path is None:
        return "standard input"
    return repr(str(path) if len(str(path)) <= 200 else "..." + str(path)[-197:])
