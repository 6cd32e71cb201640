"""Evaluating any choice of candidates at once, whatever their families."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scheffe_cli.arrays import Floats, Ints, take_rows
from scheffe_cli.distributions.distribution import Distribution

Marker = Callable[[Distribution], Floats]

_MOST_KEPT_LANDMARKS = 10_000_000


@dataclass(frozen=True, eq=False)
class Subset:
    """Some candidates, side by side along the last axis. A subset of one broadcasts."""

    batches: Sequence[Distribution]
    batch_of: Ints
    row_of: Ints

    def take(self, chosen: Ints) -> "Subset":
        if len(self.row_of) == 1:
            return self
        return Subset(self.batches, take_rows(self.batch_of, chosen), self.row_of[chosen])

    @cached_property
    def places(self) -> list[tuple[int, Ints | slice]]:
        """Each batch that takes part, and where its members stand."""
        if self.batch_of.min() == self.batch_of.max():
            return [(int(self.batch_of[0]), slice(None))]
        order = np.argsort(self.batch_of, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(self.batch_of[order])) + 1)
        return [(int(self.batch_of[run[0]]), run) for run in runs]

    @cached_property
    def members(self) -> list[Distribution]:
        return [self.batches[batch].take(self.row_of[place]) for batch, place in self.places]

    def evaluate(self, formula: Callable[[Distribution, Floats], Floats], x: Floats) -> Floats:
        if len(self.members) == 1:
            return formula(self.members[0], x)
        result = np.empty((*x.shape[:-1], len(self.row_of)))
        for (_, place), members in zip(self.places, self.members, strict=True):
            result[..., place] = formula(members, x if x.shape[-1] == 1 else x[..., place])
        return result

    def total(self) -> Floats:
        return self.evaluate(lambda members, _: members.total(), np.zeros(1))


class Layer:
    """One part of every candidate (its density, its lattice masses or its atoms), with landmarks.

    Landmarks are the points at which a member must be looked at, shaped (points, members).
    """

    def __init__(
        self, batches: Sequence[Distribution], batch_of: Ints, row_of: Ints, marker: Marker
    ) -> None:
        self._everyone = Subset(batches, batch_of if len(batches) > 1 else batch_of[:1], row_of)
        self._marker = marker
        self._kept: dict[int, Floats] = {}
        self._sizes = np.bincount(batch_of)

    def subset(self, chosen: Ints) -> Subset:
        # A short list is asked for whole, once for each group, and keeps what it has worked out.
        everyone = len(chosen) == len(self._everyone.row_of) and (np.diff(chosen) == 1).all()
        return self._everyone if everyone else self._everyone.take(chosen)

    def width(self, batch: int) -> int:
        """How many landmarks each member of the batch has."""
        if (kept := self._table(batch)) is not None:
            return len(kept)
        return len(self._marker(self._everyone.batches[batch].take(np.zeros(1, np.int64))))

    def landmarks(self, subset: Subset) -> Floats:
        """Members with fewer landmarks than others are padded with NaN."""
        tables = []
        for (batch, place), members in zip(subset.places, subset.members, strict=True):
            kept = self._table(batch)
            rows = subset.row_of[place]
            tables.append(self._marker(members) if kept is None else take_rows(kept.T, rows).T)
        if len(tables) == 1:
            return tables[0]
        padded = np.full((max(map(len, tables)), len(subset.row_of)), np.nan)
        for (_, place), table in zip(subset.places, tables, strict=True):
            padded[: len(table), place] = table
        return padded

    def _table(self, batch: int) -> Floats | None:
        members = self._everyone.batches[batch]
        if batch not in self._kept:
            if self._sizes[batch] * len(members.terms) * 40 > _MOST_KEPT_LANDMARKS:
                return None
            self._kept[batch] = self._marker(members)
        return self._kept[batch]
