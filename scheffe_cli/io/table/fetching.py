"""Parsed rows, fetched from duckdb as arrays: group after group, each in the order of the file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from scheffe_cli import limits
from scheffe_cli.errors import InputError
from scheffe_cli.io.column import Lots, too_many_labels
from scheffe_cli.io.rows import Entries, Rows
from scheffe_cli.io.table.database import Database, run
from scheffe_cli.io.table.parsed import Stored
from scheffe_cli.io.tally import DISTINCT_VALUES
from scheffe_cli.io.texts import NO_TEXTS, Texts

ROWS_IN_MEMORY = DISTINCT_VALUES
ROWS_IN_A_LOT = 2**21
ROWS_FETCHED = 2**19
_serial = count()


@dataclass(frozen=True)
class Parsed:
    """Where the parts of a column's rows are."""

    database: Database
    table: str
    parts: dict[str, Stored]
    rows: int
    semicolons: bool


class Fetcher:
    def __init__(self, parsed: Parsed, grouped: bool, most_texts: int | None = None) -> None:
        """With `grouped`, the table `groups` gives the place of each text of `by`."""
        self._parsed, self._database = parsed, parsed.database
        self._prefix = f"fetched{next(_serial)}"
        self._texts = {part: self._distinct(part, most_texts) for part in parsed.parts}
        self._table = self._by_group() if grouped else parsed.table
        self._window: Rows | None = None

    def close(self) -> None:
        self._window = None
        self._texts = dict.fromkeys(self._texts, NO_TEXTS)
        for name in ("sorted", *self._texts):
            self._database.execute(f"DROP TABLE IF EXISTS {self._prefix}_{name}")

    @property
    def doubts_numbers(self) -> bool:
        """Whether the texts show that what duckdb took for a decimal point may be none."""
        return any(
            self._texts[part].questions_points
            for part, column in self._parsed.parts.items()
            if column.keep == "both"
        )

    def lots(self, start: int, stop: int, whole: bool = False) -> Lots:
        if whole or stop - start <= ROWS_IN_MEMORY:
            return [self.rows(start, stop)]
        return _Lots(self, start, stop)

    def rows(self, start: int, stop: int) -> Rows:
        """Small groups are fetched many at a time."""
        window = self._window
        if window is None or not window.start <= start <= stop <= window.start + len(window):
            self._window = None
            end = min(max(stop, start + ROWS_IN_A_LOT), self._parsed.rows)
            parts = {part: self._entries(part, start, end) for part in self._parsed.parts}
            self._window = window = Rows(parts, start)
        return window.between(start, stop)

    def row_in_file(self, row: int) -> int:
        if self._table == self._parsed.table:
            return row
        window = f"SELECT row FROM {self._table} WHERE rowid = {row}"
        return int(self._database.execute(window).fetchall()[0][0])

    def _distinct(self, part: str, most: int | None) -> Texts:
        column, table = self._parsed.parts[part], f"{self._prefix}_{part}"
        if column.keep == "numbers":
            return NO_TEXTS
        query = f"""CREATE TABLE {table} AS
            SELECT {column.key}_text AS text FROM {self._parsed.table}
            WHERE text IS NOT NULL GROUP BY 1 ORDER BY min(rowid)"""
        run(self._database, "Counting", query)
        [(size,)] = self._database.execute(f"SELECT count(*) FROM {table}").fetchall()
        if most is not None and size > most:
            raise InputError(too_many_labels())
        if size > limits.TEXTS:
            raise InputError(
                f"More than {limits.TEXTS:,} different cells are no plain numbers. Check --column, "
                "or save the numbers without units, separators or limits."
            )
        texts = self._database.execute(f"FROM {table}").fetchnumpy()["text"].tolist()
        return Texts(texts, column.mark, self._parsed.semicolons) if texts else NO_TEXTS

    def _by_group(self) -> str:
        table, cells = f"{self._prefix}_sorted", self._parsed.table
        endings = {"numbers": [""], "both": ["", "_text"], "texts": ["_text"]}
        kept = [c.key + ending for c in self._parsed.parts.values() for ending in endings[c.keep]]
        query = f"""CREATE TABLE {table} AS
            SELECT {cells}.rowid AS row, {", ".join(kept)}
            FROM {cells} JOIN groups ON by_text = groups.text ORDER BY place, row"""
        run(self._database, "Grouping", query)
        return table

    def _entries(self, part: str, start: int, stop: int) -> Entries:
        column, texts = self._parsed.parts[part], self._texts[part]
        plain = np.full(stop - start, np.nan) if column.keep == "texts" else np.empty(stop - start)
        # In small lots, because duckdb holds a lot twice.
        for low in range(start, stop if column.keep != "texts" else 0, ROWS_FETCHED):
            high = min(low + ROWS_FETCHED, stop)
            plain[low - start : high - start] = self._database.execute(f"""
                SELECT coalesce({column.key}, 'nan'::DOUBLE) AS x FROM {self._table}
                WHERE rowid >= {low} AND rowid < {high}""").fetchnumpy()["x"]
        if texts is NO_TEXTS:
            return Entries(plain)
        found = self._database.execute(f"""
            SELECT (cells.rowid - {start})::INTEGER AS row, texts.rowid::INTEGER AS code
            FROM {self._table} cells JOIN {self._prefix}_{part} texts ON {column.key}_text = text
            WHERE cells.rowid >= {start} AND cells.rowid < {stop}""").fetchnumpy()
        codes = np.full(stop - start, -1, np.int32)
        codes[found["row"]] = found["code"]
        return Entries(plain, codes, texts)


@dataclass(frozen=True)
class _Lots:
    fetcher: Fetcher
    start: int
    stop: int

    def __iter__(self) -> Iterator[Rows]:
        for start in range(self.start, self.stop, ROWS_IN_A_LOT):
            yield self.fetcher.rows(start, min(start + ROWS_IN_A_LOT, self.stop))
