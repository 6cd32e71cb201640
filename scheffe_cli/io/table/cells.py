"""The chosen cells of a table, parsed and held by duckdb, and the questions we ask of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import duckdb
import numpy as np

from scheffe_cli import limits
from scheffe_cli.errors import InputError
from scheffe_cli.io.table.database import Database, literal, run
from scheffe_cli.io.table.scan import Scan
from scheffe_cli.io.tally import DISTINCT_VALUES, Run, in_order
from scheffe_cli.progress import advance

ROWS_SORTED_IN_MEMORY = DISTINCT_VALUES
ROWS_IN_A_RUN = 2**21
ROWS_FETCHED = 2**18
_SPACES = literal(" \t\n\xa0")


@dataclass
class Group:
    """The cells of one group, or without --by of the whole column."""

    rows: int = 0
    """How many rows hold a number and stand for at least one draw."""
    numbers: int = 0
    """How many draws those rows stand for."""
    texts: Counter[str] = field(default_factory=Counter)
    """The draws of every other cell, in order of first appearance."""
    first_rows: dict[str, int] = field(default_factory=dict)
    bad_count: tuple[int, str] | None = None
    """The row and text of the first cell of --counts that is no count."""


class Cells:
    """One row of the table `cells` for each row of the input."""

    def __init__(
        self,
        database: Database,
        scan: Scan,
        parse_numbers: bool,
        only: set[str | None] | None = None,
    ) -> None:
        self._database = database
        self._weighted = scan.columns.counts is not None
        self._grouped = scan.columns.by is not None
        self._weight = "weight" if self._weighted else "1"
        self._group = "name" if self._grouped else "NULL::VARCHAR"
        self._drawn = f"value IS NOT NULL AND {self._weight} > 0"
        self._columns = "value, weight" if self._weighted else "value"
        self._is_sorted = False
        self._fetched: Run = (np.empty(0), None)
        self._fetched_from = 0
        try:
            run(database, "Parsing", _parsing_query(scan, parse_numbers))
        except duckdb.OutOfMemoryException:
            raise
        except duckdb.Error as error:
            if isinstance(error, duckdb.IOException) and "spill" in str(error):
                raise
            raise scan.explain(str(error)) from None
        if only is not None and self._grouped:
            database.execute("DELETE FROM cells WHERE name NOT IN (SELECT unnest(?))", [list(only)])
        self.groups = self._count_numbers()
        self.has_all_texts = self._count_texts()
        if self._weighted:
            self._find_bad_counts()

    def _count_numbers(self) -> dict[str | None, Group]:
        found = self._database.execute(f"""
            SELECT {self._group}, count(*) FILTER ({self._drawn}),
                   coalesce(sum({self._weight}) FILTER ({self._drawn}), 0)
            FROM cells {"GROUP BY 1 ORDER BY 1" if self._grouped else ""}
            LIMIT {limits.GROUPS + 1}""").fetchall()
        if len(found) > limits.GROUPS:
            raise InputError(f"There are more than {limits.GROUPS:,} groups. Check --by.")
        return {name: Group(rows, numbers) for name, rows, numbers in found}

    def _count_texts(self) -> bool:
        most = limits.LABELS + limits.GROUPS
        found = self._database.execute(f"""
            SELECT {self._group}, text, coalesce(sum({self._weight}), 0), min(rowid) AS first
            FROM cells WHERE value IS NULL GROUP BY 1, 2 ORDER BY first
            LIMIT {most + 1}""").fetchall()
        for name, text, draws, first in found:
            group = self.groups[name]
            group.texts[text.strip()] += draws
            group.first_rows.setdefault(text.strip(), first)
        return len(found) <= most

    def _find_bad_counts(self) -> None:
        for name, row, text in self._database.execute(f"""
            SELECT {self._group}, min(rowid), arg_min(count_text, rowid)
            FROM cells WHERE weight IS NULL GROUP BY 1""").fetchall():
            self.groups[name].bad_count = row, text.strip()

    def last_row_if_sum(self) -> int | None:
        """The last row, if its count (or, without counts, its value) is the sum of the others."""
        column = "weight" if self._weighted else "value"
        [(row, is_sum)] = self._database.execute(f"""
            SELECT max(rowid), abs(2 * arg_max({column}, rowid) / sum({column}) - 1) < 1e-4
            FROM cells""").fetchall()
        return row if is_sum and row > 1 else None

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        """The numbers in this range of rows, once sorted by group and value."""
        while start < stop:
            if not 0 <= start - self._fetched_from < len(self._fetched[0]):
                self._fetched, self._fetched_from = self._fetch(start), start
            values, counts = self._fetched
            part = slice(start - self._fetched_from, stop - self._fetched_from)
            yield values[part], None if counts is None else counts[part]
            start += len(values[part])

    def _fetch(self, start: int) -> Run:
        rows = sum(group.rows for group in self.groups.values())
        if not self._grouped and rows <= ROWS_SORTED_IN_MEMORY:
            return in_order(*self._arrays("cells", 0, rows))
        if not self._is_sorted:
            order = "name, value" if self._grouped else "value"
            drawn = f"SELECT {self._columns} FROM cells WHERE {self._drawn} ORDER BY {order}"
            run(self._database, "Sorting", f"CREATE TABLE sorted AS {drawn}")
            self._is_sorted = True
        advance("Counting", start, rows)
        return self._arrays("sorted", start, min(ROWS_IN_A_RUN, rows - start))

    def _arrays(self, table: str, start: int, rows: int) -> Run:
        """So many drawn rows, fetched in small lots because duckdb holds a lot twice."""
        values = np.empty(rows)
        counts = np.empty(rows, np.int64) if self._weighted else None
        filled = 0
        while filled < rows:
            stop = start + ROWS_FETCHED
            lot = self._database.execute(f"""
                SELECT {self._columns} FROM {table}
                WHERE rowid >= {start} AND rowid < {stop} AND {self._drawn}""").fetchnumpy()
            size = min(len(lot["value"]), rows - filled)
            values[filled : filled + size] = lot["value"][:size]
            if counts is not None:
                counts[filled : filled + size] = lot["weight"][:size]
            start, filled = stop, filled + size
        return values, counts


def _parsing_query(scan: Scan, parse_numbers: bool) -> str:
    """A cell's text is kept only where it is no number, which saves most of the memory."""
    columns = scan.columns
    parsed = [f"{_number(scan, columns.values) if parse_numbers else 'NULL::DOUBLE'} AS number"]
    kept = [
        "if(isfinite(number), number, NULL) AS value",
        f"if(isfinite(number), NULL, {_text(columns.values)}) AS text",
    ]
    if columns.counts is not None:
        parsed.append(f"{_number(scan, columns.counts)} AS count")
        is_count = f"count BETWEEN 0 AND {limits.TOTAL_COUNT} AND count = floor(count)"
        kept.append(f"if({is_count}, count::BIGINT, NULL) AS weight")
        kept.append(f"if({is_count}, NULL, {_text(columns.counts)}) AS count_text")
    if columns.by is not None:
        kept.append(f"trim({_text(columns.by)}, {_SPACES}) AS name")
    return f"""CREATE OR REPLACE TABLE cells AS
        SELECT {", ".join(kept)} FROM (SELECT *, {", ".join(parsed)} FROM {scan.rows})"""


def _text(column: int) -> str:
    return f"coalesce(c{column}::VARCHAR, '')"


def _number(scan: Scan, column: int) -> str:
    if column in scan.numeric:
        return f"c{column}::DOUBLE"
    text = f"c{column}::VARCHAR"
    if scan.is_plain and not scan.decimal_comma:
        return f"try_cast({text} AS DOUBLE)"
    # duckdb would take 2024_01 for 202401, and +-1 for -1.
    refused = f"contains({text}, '_') OR starts_with({text}, '+-')"
    if scan.decimal_comma:
        refused += f" OR contains({text}, '.')"
        text = f"replace({text}, ',', '.')"
    tidied = f"replace(trim({text}, {_SPACES}), '−', '-')"
    return (
        f"if({refused}, NULL, coalesce(try_cast({text} AS DOUBLE), try_cast({tidied} AS DOUBLE)))"
    )
