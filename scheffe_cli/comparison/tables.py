"""Two tables, column by column and group by group. Only one column's samples are held at a time."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from scheffe_cli.comparison.columns import (
    AS_TYPED,
    Read,
    as_labels,
    compare_columns,
    may_be_labels,
    require_numbers,
)
from scheffe_cli.comparison.result import Comparison, Outcome, Side, Skipped
from scheffe_cli.comparison.settings import CompareSettings
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import Kind
from scheffe_cli.io.table import TableOptions, open_table
from scheffe_cli.io.table.columns import loosely
from scheffe_cli.progress import advance
from scheffe_cli.status import Gate
from scheffe_cli.words import quoted

if TYPE_CHECKING:
    from scheffe_cli.io.table.table import Table

# A figure needs no more distinct values than this.
_DRAWN_VALUES = 4096


def compare_tables(
    before: Path | None,
    after: Path | None,
    options: TableOptions,
    columns: Sequence[str],
    settings: CompareSettings,
    *,
    drawn: bool = False,
) -> list[Outcome]:
    """In the order of the columns, with those not compared last. None is standard input."""
    options = replace(options, resolution=options.resolution or 0.0)
    with (
        open_table([before], options, columns) as first,
        open_table([after], options, columns) as second,
    ):
        pairs, skipped = _paired(first, second, settings, named=bool(columns))
        groups = [
            set(table.groups(name).names)
            for table, name in zip((first, second), pairs[0], strict=True)
        ]
        if not (shared := groups[0] & groups[1]):
            raise InputError("The two files have no group in common. Check --by.")
        job = _Job(first, second, shared, settings, len(pairs) * len(shared), drawn)
        outcomes: list[Outcome] = []
        for pair in pairs:
            for outcome in job.column(*pair):
                advance("Comparing", len(outcomes), job.among)
                outcomes.append(outcome)
    if len(outcomes) == 1 and not skipped and isinstance(failed := outcomes[0], Skipped):
        raise InputError(failed.reason)
    require_numbers([each for each in outcomes if isinstance(each, Comparison)], settings)
    for group in sorted(map(str, groups[0] ^ groups[1])):
        skipped.append(_unpaired(None, group, settings, new=group in groups[1]))
    return [*outcomes, *skipped]


def _paired(
    first: "Table", second: "Table", settings: CompareSettings, *, named: bool
) -> tuple[list[tuple[str, str]], list[Skipped]]:
    """The columns to compare, by their names in each file, and the rest."""
    if named or len(first.names) == len(second.names) == 1:
        if len(first.names) != len(second.names):
            raise InputError("--column names one column twice in one of the files. Name it once.")
        return list(zip(first.names, second.names, strict=True)), []
    partners = _partners(first.names, second.names)
    pairs, skipped = [], []
    for name in first.names:
        if name not in partners:
            skipped.append(_unpaired(name, None, settings, new=False, role=first.role(name)))
        elif (role := first.role(name)) and second.role(partners[name]):
            skipped.append(Skipped(partners[name], None, "left out", role))
        else:
            pairs.append((name, partners[name]))
    taken = set(partners.values())
    for name in (name for name in second.names if name not in taken):
        skipped.append(_unpaired(name, None, settings, new=True, role=second.role(name)))
    if pairs:
        return pairs, skipped
    if any(each.verdict == "left out" for each in skipped):
        raise InputError(
            "Every column that the files share is an identifier, a timestamp or free text. "
            "Name one with --column to compare it anyway."
        )
    raise InputError(
        f"The files share no column: the first starts with {quoted(first.names[0])}, and the "
        f"second with {quoted(second.names[0])}. Pair them by number, as in --column 1."
    )


def _partners(before: list[str], after: list[str]) -> dict[str, str]:
    """The same name or, failing that, one that differs only in case or spacing."""
    shared = set(before) & set(after)
    spare = {loosely(name): name for name in after if name not in shared}
    partners = {name: name if name in shared else spare.pop(loosely(name), None) for name in before}
    return {name: other for name, other in partners.items() if other is not None}


def _unpaired(
    column: str | None,
    group: str | None,
    settings: CompareSettings,
    *,
    new: bool,
    role: str | None = None,
) -> Skipped:
    """No gate passes what it could not judge, unless its role would have had it left out."""
    reason = f"only in the {'second' if new else 'first'} file"
    remedy = "Name the columns to judge with --column." if group is None else ""
    gate = Gate(3, f"not judged, as it is {reason}. {remedy}".strip())
    gates = (gate,) if settings.gated and role is None else ()
    return Skipped(column, group, "new" if new else "vanished", reason, gates)


@dataclass(frozen=True)
class _Job:
    first: "Table"
    second: "Table"
    groups: set[str | None]
    settings: CompareSettings
    among: int
    drawn: bool

    def column(self, first: str, second: str) -> Iterator[Outcome]:
        doubtful: dict[str | None, tuple[Read, Read]] = {}
        for group, read in self._read(first, second, self.groups, None):
            if may_be_labels(*read):
                doubtful[group] = read
            else:
                yield self._compared(second, group, read)
        for group, typed in self._read(first, second, doubtful, AS_TYPED) if doubtful else ():
            yield self._compared(second, group, as_labels(doubtful[group], typed, self.settings))

    def _read(
        self, first: str, second: str, groups: Container[str | None], kind: Kind | None
    ) -> Iterator[tuple[str | None, tuple[Read, Read]]]:
        befores, afters = (
            (pair for pair in table.groups(name, kind) if pair[0] in groups)
            for table, name in ((self.first, first), (self.second, second))
        )
        for (group, before), (_, after) in zip(befores, afters, strict=True):
            yield group, (before, after)

    def _compared(self, name: str, group: str | None, read: tuple[Read, Read]) -> Outcome:
        try:
            found = compare_columns(*read, self.settings, self.among)
        except InputError as error:
            return Skipped(name, group, "error", str(error))
        return self._lightened(replace(found, column=name, group=group))

    def _lightened(self, found: Comparison) -> Comparison:
        def side(whole: Side) -> Side:
            return replace(whole, sample=_sketch(whole.sample) if self.drawn else None)

        return replace(found, before=side(found.before), after=side(found.after))


def _sketch(sample: Sample | None) -> Sample | None:
    """Evenly spaced quantiles and ever rarer tails, each with the rows since the one before."""
    if sample is None or sample.labels is not None:
        return None
    if len(sample.values) <= _DRAWN_VALUES:
        return replace(sample, order=None)
    tails = np.geomspace(1 / sample.n, 0.05, _DRAWN_VALUES // 8)
    places = sample.position(np.r_[np.linspace(0, 1, _DRAWN_VALUES), tails, 1 - tails])
    places = np.union1d(places, np.maximum(places - 1, 0))
    cumulative = np.r_[0, sample.cumulative[places + 1]]
    return replace(sample, values=sample.values[places], cumulative=cumulative, order=None)
