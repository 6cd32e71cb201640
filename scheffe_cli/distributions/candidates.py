"""An ordered list of candidates, held as batches. Names are made on demand."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.distributions.model import Model
from scheffe_cli.errors import InputError


@dataclass(frozen=True, eq=False)
class Grid:
    """Names the members of a grid, as title[mean=10,sd=2]. The last axis varies fastest."""

    title: str
    axes: Mapping[str, Floats]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))

    def name_of(self, row: int) -> str:
        places = zip(self.axes.items(), np.unravel_index(row, self.shape), strict=True)
        stated = ",".join(f"{key}={written(float(axis[at]))}" for (key, axis), at in places)
        return f"{self.title}[{stated}]"

    def row_of(self, name: str) -> int | None:
        stated = name.removeprefix(f"{self.title}[").removesuffix("]").split(",")
        try:
            places = [
                axis.tolist().index(float(item.removeprefix(f"{key}=")))
                for (key, axis), item in zip(self.axes.items(), stated, strict=True)
            ]
        except ValueError:
            return None
        row = int(np.ravel_multi_index(places, self.shape))
        return row if self.name_of(row) == name else None


@dataclass(frozen=True, eq=False)
class Numbered:
    """Names members as title#7[detail]. The number keeps them apart, so the detail can be rough."""

    title: str
    count: int
    detail: Callable[[int], str]
    earlier: int = 0
    """How many numbers other entries of this title have used."""

    def name_of(self, row: int) -> str:
        return f"{self.title}#{self.earlier + row + 1}[{self.detail(row)}]"

    def row_of(self, name: str) -> int | None:
        number = name.removeprefix(f"{self.title}#").partition("[")[0]
        row = int(number) - self.earlier - 1 if number.isdecimal() and len(number) < 20 else -1
        return row if 0 <= row < self.count and self.name_of(row) == name else None


@dataclass(frozen=True, eq=False)
class Entry:
    """Consecutive candidates: one distribution, or a grid of them."""

    model: Model
    name: str | Grid | Numbered | None = None
    """None names each member by its family and parameters."""

    def name_of(self, row: int, labels: Sequence[str] | None = None) -> str:
        if self.name is None:
            return describe(self.model.entry(row, labels))
        return self.name if isinstance(self.name, str) else self.name.name_of(row)

    def row_of(self, name: str, labels: Sequence[str] | None) -> int | None:
        if isinstance(self.name, Grid | Numbered):
            return self.name.row_of(name)
        if self.name is None and not name.startswith(self.model.family.name):
            return None
        rows = range(len(self.model))
        return next((row for row in rows if self.name_of(row, labels) == name), None)


class Candidates:
    def __init__(self, entries: Iterable[Entry], labels: tuple[str, ...] | None = None) -> None:
        self.entries = tuple(entries)
        self.labels = labels
        """For candidates over labels: the value k stands for labels[k]."""
        self._starts = np.cumsum([0, *(len(entry.model) for entry in self.entries)])
        self._names: dict[int, str] = {}

    def __len__(self) -> int:
        return int(self._starts[-1])

    def _locate(self, index: int) -> tuple[Entry, int]:
        position = int(self._starts.searchsorted(index, "right")) - 1
        return self.entries[position], index - int(self._starts[position])

    def name(self, index: int) -> str:
        if index not in self._names:
            entry, row = self._locate(index)
            self._names[index] = entry.name_of(row, self.labels)
        return self._names[index]

    def index_of(self, name: str) -> int | None:
        if not isinstance(name, str):
            raise InputError(f"a candidate's name is text, not {name!r:.60}.")
        for start, entry in zip(self._starts[:-1].tolist(), self.entries, strict=True):
            if (row := entry.row_of(name, self.labels)) is not None:
                return int(start + row)
        return None

    def model(self, index: int) -> Model:
        entry, row = self._locate(index)
        return entry.model.take(np.array([row]))

    def spec_entry(self, index: int) -> dict[str, Any]:
        entry, row = self._locate(index)
        return entry.model.entry(row, self.labels)

    def batches(self) -> list[tuple[Model, Ints]]:
        """Entries of one shape joined, each with its members' positions in the list."""
        alike: dict[object, list[int]] = defaultdict(list)
        for position, entry in enumerate(self.entries):
            alike[entry.model.shape()].append(position)
        return [
            (
                Model.joined([self.entries[position].model for position in positions]),
                np.concatenate([np.arange(*self._starts[p : p + 2]) for p in positions]),
            )
            for positions in alike.values()
        ]


def describe(entry: dict[str, Any]) -> str:
    """The default name of a spec entry, such as normal(mean=0,sd=1)."""
    stated = ",".join(f"{key}={written(value)}" for key, value in entry.items() if key != "family")
    return f"{entry['family']}({stated})" if stated else str(entry["family"])


def written(value: Any) -> str:
    """A parameter as it appears in a name."""
    if isinstance(value, dict):
        return describe(value)
    if isinstance(value, list):
        return f"[{','.join(map(written, value))}]"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "null" if value is None else str(value)
