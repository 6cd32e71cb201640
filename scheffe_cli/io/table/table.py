"""An open table: its columns, and each column's groups, made into samples one at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, pairwise, repeat

from scheffe_cli import limits
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import Kind
from scheffe_cli.io.column import Column, NeedsTextsError, sample_of
from scheffe_cli.io.rows import RowError
from scheffe_cli.io.table.database import Database, failures_explained, run
from scheffe_cli.io.table.fetching import Fetcher, Parsed
from scheffe_cli.io.table.options import Request
from scheffe_cli.io.table.parsed import SPACES, Stored, parse, stored, with_shared_mark
from scheffe_cli.io.table.roles import Role, role_of
from scheffe_cli.io.table.scan import Field
from scheffe_cli.io.table.sources import Sources
from scheffe_cli.io.texts import Texts, decimal_mark

Outcome = tuple[str | None, Sample | InputError]
_ABOVE_THE_DATA = " If it is no sample, check --column, or pass it with --header or --skip N."
_ROWS_FOR_ROLE = 2**16


@dataclass(frozen=True)
class Groups:
    """A column's groups in order of name. Each is read when it is reached, and not kept."""

    names: list[str | None]
    _outcomes: Callable[[], Iterator[Outcome]]

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Outcome]:
        return self._outcomes()


class Table:
    def __init__(self, database: Database, sources: Sources, request: Request) -> None:
        self._database, self._sources, self._request = database, sources, request
        self._semicolons = any(scan.has_semicolons for scan in sources.scans)
        self.names = _unique_names([fields[0] for fields in sources.values])
        columns = [
            self._stored(f"value{i}", fields, request.kind)
            for i, fields in enumerate(sources.values)
        ] + [
            self._stored(option, [scan.companions[option] for scan in sources.scans], "either")
            for option in request.options.companions
        ]
        columns = parse(database, sources, "cells", with_shared_mark(columns, self._semicolons))
        self._values = dict(zip(self.names, columns, strict=False))
        self._companions = {column.key: column for column in columns[len(self.names) :]}
        self._by = self._companions.pop("by", None)
        self._rows = sources.ends[-1]
        if not self._rows:
            raise sources.placed(InputError("There are no samples: the table has no rows."))
        self._sizes = self._group_sizes() if self._by else {None: self._rows}

    def role(self, name: str) -> Role | None:
        """What the column is, if it is no measurement."""
        column = self._values[name]

        def share_distinct() -> float:
            if column.keep == "numbers":
                return 0
            text = f"nullif({column.key}_text, '')"
            [(distinct, filled)] = self._database.execute(f"""
                SELECT count(DISTINCT {text}), count({text}) FROM cells
                WHERE rowid < {_ROWS_FOR_ROLE}""").fetchall()
            return float(distinct / max(filled, 1))

        if "counts" in self._companions:  # Each value of a table of counts comes once.
            return None
        with failures_explained():
            return role_of(column.fields[0].name or "", column.head, share_distinct)

    def groups(self, name: str, kind: Kind | None = None) -> Groups:
        """A fault of the column or of a group comes in place of the sample."""
        kind = self._request.kind if kind is None else kind
        return Groups(list(self._sizes), partial(self._outcomes, self._values[name], kind))

    def _stored(self, key: str, fields: list[Field], kind: Kind) -> Stored:
        if key == "by":
            return Stored("by", fields, None, "texts")
        mark = decimal_mark(self._request.options.decimal_comma)
        return stored(key, fields, mark, self._semicolons, kind)

    def _parsed(self, values: Stored) -> Parsed:
        parts = {"data": values, **self._companions}
        return Parsed(self._database, "cells", parts, self._rows, self._semicolons)

    def _as_typed(self, values: Stored) -> Parsed:
        """A second pass over the files, for the text of every cell of the column."""
        parsed = self._parsed(values)
        parts = {part: replace(column, keep="texts") for part, column in parsed.parts.items()}
        table = f"typed_{values.key}"
        parse(self._database, self._sources, table, [*parts.values(), *filter(None, [self._by])])
        return replace(parsed, table=table, parts=parts)

    def _group_sizes(self) -> dict[str | None, int]:
        name = f"nfc_normalize(replace(trim(by_text, {SPACES}), chr(160), ' '))"
        query = f"""CREATE TABLE groups AS
            SELECT *, (dense_rank() OVER (ORDER BY name))::INTEGER AS place FROM (
                SELECT by_text AS text, {name} AS name, count(*) AS size FROM cells
                GROUP BY by_text LIMIT {limits.GROUPS + 1})"""
        run(self._database, "Grouping", query)
        found = self._database.execute("SELECT name, size FROM groups ORDER BY place").fetchall()
        if len(found) > limits.GROUPS:
            too_many = f"There are more than {limits.GROUPS:,} groups. Check --by."
            raise self._sources.placed(InputError(too_many))
        sizes: Counter[str | None] = Counter()
        for name, size in found:
            sizes[name] += size
        return sizes

    def _outcomes(self, values: Stored, kind: Kind) -> Iterator[Outcome]:
        try:
            column = self._column(values, kind)
        except InputError as error:
            yield from zip(self._sizes, repeat(self._sources.placed(error)))
            return
        fetchers: list[Fetcher] = []

        @cache
        def fetcher(as_typed: bool) -> Fetcher | InputError:
            is_labels = values.keep == "texts" and Texts(values.head).holds_labels(kind)
            most = limits.LABELS + limits.GROUPS if is_labels and not self._by else None
            try:
                parsed = self._as_typed(values) if as_typed else self._parsed(values)
                fetchers.append(Fetcher(parsed, self._by is not None, most))
            except InputError as error:
                return self._sources.placed(error)
            return fetcher(True) if fetchers[-1].doubts_numbers else fetchers[-1]

        stretches = pairwise(accumulate(self._sizes.values(), initial=0))
        for name, (start, stop) in zip(self._sizes, stretches, strict=True):
            with failures_explained():
                try:
                    outcome = self._outcome(fetcher(False), column, start, stop)
                except NeedsTextsError:
                    outcome = self._outcome(fetcher(True), column, start, stop)
                if stop == self._rows:
                    for each in fetchers:
                        each.close()
            yield name, outcome

    def _column(self, values: Stored, kind: Kind) -> Column:
        storages = {field.storage for field in values.fields}
        return Column(
            values.fields[0].name,
            kind,
            self._request.options.resolution,
            self._request.options.cumulative,
            storage=storages.pop() if len(storages) == 1 else None,
            unit=self._sources.unit(values.fields),
            notes=self._sources.notes,
        )

    def _outcome(
        self, fetcher: Fetcher | InputError, column: Column, start: int, stop: int
    ) -> Sample | InputError:
        if isinstance(fetcher, InputError):
            return fetcher
        try:
            return sample_of(fetcher.lots(start, stop, whole=column.cumulative), column)
        except RowError as error:
            row = fetcher.row_in_file(error.row)
            is_title = row < 3 and self._by is None and "is not a number" in str(error)
            return self._sources.at_row(row, f"{error}{_ABOVE_THE_DATA if is_title else ''}")
        except InputError as error:
            return self._sources.placed(error)


def _unique_names(fields: list[Field]) -> list[str]:
    names = [field.name or str(field.position + 1) for field in fields]
    seen = Counter(names)
    return [
        name if seen[name] == 1 else f"{name} ({field.position + 1})"
        for name, field in zip(names, fields, strict=True)
    ]
