"""Distributions as a spec states them: a family, its parameters, and perhaps components."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isinf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scheffe_cli.arrays import Floats, Ints, take_rows
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.domains import SHARES, VALUE, VALUES
from scheffe_cli.distributions.family import Family, Rule
from scheffe_cli.distributions.term import Term


class Mixture(Family):
    """Only the weights: a mixture's formulas are those of its model's components."""

    name = "mixture"
    parameters = {"weights": SHARES}
    penalty = 0.0


@dataclass(frozen=True, eq=False)
class Model:
    """A batch of m distributions of one shape.

    `values` holds the family's parameters and perhaps "shift" and "truncate". Each has m rows,
    or one row that all members share; a list has a second axis. NaN stands for "to be fitted".
    """

    family: type[Family]
    values: Mapping[str, Floats]
    components: tuple["Model", ...] = ()

    @classmethod
    def single(cls, family: type[Family], *components: "Model", **values: ArrayLike) -> "Model":
        arrays = {key: np.asarray(value, dtype=np.float64)[None] for key, value in values.items()}
        return cls(family, arrays, components)

    @classmethod
    def joined(cls, models: Sequence["Model"]) -> "Model":
        """One batch from several of the same shape."""
        if len(models) == 1:
            return models[0]
        return cls._joined(models, [len(model) for model in models])

    @classmethod
    def _joined(cls, models: Sequence["Model"], sizes: Sequence[int]) -> "Model":
        def column(key: str) -> Floats:
            arrays = [model.values[key] for model in models]
            pairs = zip(arrays, sizes, strict=True)
            stacked = np.concatenate([a if len(a) == n else a.repeat(n, axis=0) for a, n in pairs])
            return stacked[:1] if (stacked == stacked[0]).all() else stacked

        parts = zip(*(model.components for model in models), strict=True)
        values = {key: column(key) for key in models[0].values}
        return cls(models[0].family, values, tuple(cls._joined(part, sizes) for part in parts))

    def __len__(self) -> int:
        """The number of rows. Members that are all alike may share a single one."""
        return max([*map(len, self.values.values()), *map(len, self.components)])

    def shape(self) -> tuple[object, ...]:
        lists = tuple((key, value.shape[1:]) for key, value in self.values.items())
        return self.family, lists, tuple(component.shape() for component in self.components)

    def walk(self) -> Iterator["Model"]:
        yield self
        for component in self.components:
            yield from component.walk()

    def take(self, rows: Ints) -> "Model":
        values = {key: take_rows(value, rows) for key, value in self.values.items()}
        return Model(self.family, values, tuple(part.take(rows) for part in self.components))

    def with_values(self, **values: Floats) -> "Model":
        return replace(self, values={**self.values, **values})

    def needs_fitting(self) -> bool:
        return any(np.isnan(value).any() for node in self.walk() for value in node.values.values())

    def rules(self) -> Iterator[Rule]:
        """The conditions that tie this node's parameters together."""
        yield from self.family(self.values).rules()
        if "truncate" in self.values:
            low, high = self.values["truncate"].T
            yield low <= high, "truncate must be [low, high], with low not above high"
            kept = Distribution(self._cut_terms()).total()
            yield kept > 1e-290, "truncate leaves no probability"

    def distribution(self) -> Distribution:
        terms = self._cut_terms()
        if "truncate" in self.values:
            kept = Distribution(terms).total()
            terms = tuple(term.scaled(1 / kept) for term in terms)
        return Distribution(terms)

    def _cut_terms(self) -> tuple[Term, ...]:
        if self.components:
            weighted = zip(self.components, self.values["weights"].T, strict=True)
            terms = [t.scaled(w) for part, w in weighted for t in part.distribution().terms]
        else:
            terms = [Term(self.family({key: self.values[key] for key in self.family.parameters}))]
        if "shift" in self.values:
            terms = [term.shifted(self.values["shift"]) for term in terms]
        if "truncate" in self.values:
            terms = [term.cut(self.values["truncate"]) for term in terms]
        return tuple(terms)

    def entry(self, row: int = 0, labels: Sequence[str] | None = None) -> dict[str, Any]:
        """One member as a spec entry, at full precision, without what is still to be fitted."""
        entry: dict[str, Any] = {"family": self.family.name}
        for key, domain in self.family.parameters.items():
            if np.isnan(value := self._row(key, row)).any():
                continue
            if labels is not None and domain in (VALUE, VALUES):
                entry[key] = np.array(labels, dtype=object)[value.astype(int)[None]].tolist()[0]
            elif domain.whole or (domain in (VALUE, VALUES) and _all_whole(value)):
                entry[key] = value.astype(np.int64).tolist()
            else:
                entry[key] = value.tolist()
        if self.components:
            entry["components"] = [part.entry(row, labels) for part in self.components]
        if "shift" in self.values:
            entry["shift"] = self._row("shift", row).tolist()
        if "truncate" in self.values:
            ends = self._row("truncate", row).tolist()
            entry["truncate"] = [None if isinf(end) else end for end in ends]
        return entry

    def _row(self, key: str, row: int) -> Floats:
        return np.asarray(self.values[key][row % len(self.values[key])])


def _all_whole(value: Floats) -> bool:
    return bool(((value == np.rint(value)) & (np.abs(value) < 2**53)).all())
