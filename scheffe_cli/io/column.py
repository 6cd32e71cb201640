"""The rows of one column, or of one of its groups, made into a Sample."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.data.order import ROWS_KEPT, RowOrder
from scheffe_cli.data.prepare import with_cells, with_censoring
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.io import censoring
from scheffe_cli.io.cell_text import Kind, quoted
from scheffe_cli.io.censoring import CensoredRows
from scheffe_cli.io.checks import Checks
from scheffe_cli.io.notation import Meaning
from scheffe_cli.io.rows import Rows
from scheffe_cli.io.sorting import Sorter
from scheffe_cli.io.tally import check_size, tallied
from scheffe_cli.io.texts import are_labels

_FEW_LABELS = 1000

Lots = Iterable[Rows]
"""All the rows, in their order. It is gone through twice."""


class NeedsTextsError(Exception):
    """Numbers among labels are labels too, and are wanted as they were typed."""


@dataclass(frozen=True)
class Column:
    """What is known of a column besides its cells."""

    name: str | None = None
    kind: Kind = "either"
    resolution: float | None = None
    cumulative: bool = False
    storage: str | None = None
    unit: str | None = None
    notes: tuple[str, ...] = ()


def sample_of(lots: Lots, column: Column) -> Sample:
    """Raises RowError for a bad cell. The arrays of the rows may be reordered."""
    present = missing = 0
    meanings = np.zeros(len(Meaning))
    for rows in lots:
        has_ranges = column.cumulative or bool(rows.parts.keys() - {"data", "counts"})
        if isinstance(column.kind, frozenset) and has_ranges:
            raise InputError("The candidates are of labels, which cannot be censored or binned.")
        if isinstance(column.kind, frozenset):
            return _of_labels(lots, column)
        missing += rows.draws(rows.is_missing)
        present += rows.draws(~rows.is_missing)
        if rows.data.codes is not None and column.kind == "either" and not has_ranges:
            meanings += np.bincount(rows.data.meanings, rows.counts, len(Meaning))
    if are_labels(meanings, present):
        return _of_labels(lots, column)
    if not column.cumulative:
        check_size(present, missing)
    return _of_numbers(lots, column, present, missing)


def _of_labels(lots: Lots, column: Column) -> Sample:
    names: list[str] = []
    present = missing = 0
    for rows in lots:
        if rows.data.codes is None or (rows.data.codes < 0).any():
            raise NeedsTextsError
        names, places = rows.data.texts.labels(column.kind)
        is_gap = np.isnan(places[rows.data.codes])
        present, missing = present + rows.draws(~is_gap), missing + rows.draws(is_gap)
    check_size(present, missing)
    order = _Order(present)
    with Sorter() as sorter:
        for rows in lots:
            values = places[rows.data.codes]
            values, counts = _drawn(rows, np.isnan(values), values)
            order.add(values, counts)
            sorter.add(values, counts)
        sample, _ = tallied(sorter.runs(), present)
    if len(sample.values) > limits.LABELS:
        raise InputError(too_many_labels())
    kept = order.kept()
    labels = tuple(names[place] for place in sample.values.astype(int).tolist())
    return Sample(
        np.arange(len(sample.values), dtype=np.float64),
        sample.cumulative,
        labels=labels,
        order=kept and RowOrder(*(_places(sample.values, x) for x in (kept.head, kept.spread))),
        column=column.name,
        missing=missing,
        notes=column.notes + _twins(labels),
    )


def _twins(labels: tuple[str, ...]) -> tuple[str, ...]:
    """A note on labels that may be one, typed in two ways. Among very many, some always look so."""
    seen: dict[str, str] = {}
    for label in labels if len(labels) <= _FEW_LABELS else ():
        twin = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if twin != label and len(label) > 2:
            return (f"The labels {quoted(twin)} and {quoted(label)} are counted apart.",)
    return ()


def too_many_labels() -> str:
    return f"There are more than {limits.LABELS:,} different labels. Check --column."


def _places(values: Floats, x: Floats) -> Floats:
    return values.searchsorted(x).astype(np.float64)


def _of_numbers(lots: Lots, column: Column, present: int, missing: int) -> Sample:
    order, found, starts = _Order(present), [], []
    with Sorter() as sorter:
        checks = None
        for rows in lots:
            checks = checks or Checks(open_ends=column.cumulative or "upper" in rows.parts)
            starts.append(rows.start)
            if not column.cumulative:
                censoring.check_not_buckets(rows, column.name)
            checks.check(rows)
            if column.cumulative:
                found.append(censoring.buckets(rows))
            elif (ends := censoring.ends_of(rows)) is None:
                run = _drawn(rows, rows.is_missing, rows.data.numbers)
                order.add(*run)
                sorter.add(*run)
            else:
                found.append(_split(rows, *ends, order, sorter))
        exact, ties = tallied(sorter.runs(), sorter.n) if sorter.n else (None, False)
    known: dict[str, Any] = {
        "column": column.name,
        "missing": missing,
        "unit": (checks and checks.unit) or column.unit,
        "order": order.kept(),
        "notes": column.notes,
    }
    if exact is not None and sorter.n == present:
        return with_cells(replace(exact, **known), column.resolution, column.storage, ties=ties)
    lows, highs, counts = map(np.concatenate, zip(*found, strict=True))
    ranges = CensoredRows(lows[counts > 0], highs[counts > 0], counts[counts > 0])
    if exact is None:
        check_size(int(ranges.counts.sum()), missing)
        censoring.check_informative(ranges, starts[0])
    if "upper" in rows.parts:
        ranges = censoring.with_upper_ends(ranges)
    return with_censoring(exact, *ranges, column.resolution, ties=ties, **known)


def _split(
    rows: Rows, lows: Floats, highs: Floats, order: "_Order", sorter: Sorter
) -> CensoredRows:
    """Pass the exact values on, and return the other rows."""
    highs, _ = _drawn(rows, rows.is_missing, highs)
    lows, counts = _drawn(rows, rows.is_missing, lows)
    order.add(np.where(np.isinf(lows), highs, lows), counts)
    is_exact = lows == highs
    sorter.add(lows[is_exact], None if counts is None else counts[is_exact])
    counts = np.ones(len(lows), np.int64) if counts is None else counts
    return CensoredRows(lows[~is_exact], highs[~is_exact], counts[~is_exact])


def _drawn(rows: Rows, is_gap: Bools, values: Floats) -> tuple[Floats, Ints | None]:
    """The values and counts of the rows that stand for a draw."""
    if rows.counts is None:
        return values[~is_gap] if is_gap.any() else values, None
    drawn = ~is_gap & (rows.counts > 0)
    return values[drawn], rows.counts[drawn]


class _Order:
    """Gathers the RowOrder of n draws. A table of counts has none."""

    def __init__(self, n: int) -> None:
        self._stride, self._seen = -(-n // ROWS_KEPT), 0
        self._head: list[Floats] = []
        self._spread: list[Floats] = []

    def add(self, values: Floats, counts: Ints | None) -> None:
        if counts is None:
            self._head.append(values[: max(ROWS_KEPT - self._seen, 0)].copy())
            self._spread.append(values[-self._seen % self._stride :: self._stride].copy())
            self._seen += len(values)

    def kept(self) -> RowOrder | None:
        if not self._seen:
            return None
        head = np.concatenate(self._head)
        return RowOrder(head, np.concatenate(self._spread) if self._stride > 1 else head)
