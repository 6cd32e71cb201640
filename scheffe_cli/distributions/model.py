"""Distributions as a spec states them: a family, its parameters, and perhaps other parts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isinf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scheffe_cli.arrays import Floats, Ints, take_rows
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.distributions.domains import LOCATION, PROBABILITY, SHARES, VALUE, VALUES, Domain
from scheffe_cli.distributions.family import Family, Rule
from scheffe_cli.distributions.term import Term

_GENERAL = {"shift": LOCATION, "weight": PROBABILITY}
_SUM_NOISE = 1e-12


class Mixture(Family):
    """Only the weights: a mixture's formulas are those of its model's components."""

    name = "mixture"
    parameters = {"weights": SHARES}


@dataclass(frozen=True, eq=False)
class Model:
    """A batch of m distributions of one shape.

    `values` holds the family's parameters, perhaps "shift" and "truncate", and in an extra its
    "weight". Each has m rows, or one row that all members share; a list has a second axis. NaN
    stands for "to be fitted".
    """

    family: type[Family]
    values: Mapping[str, Floats]
    components: tuple["Model", ...] = ()
    extras: tuple["Model", ...] = ()
    """The main part holds the weight that these leave. Its shift and truncation pass them by."""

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

        parts = zip(*(model.parts for model in models), strict=True)
        values = {key: column(key) for key in models[0].values}
        return models[0].rebuilt(values, [cls._joined(part, sizes) for part in parts])

    @property
    def parts(self) -> tuple["Model", ...]:
        return self.components + self.extras

    @property
    def main(self) -> "Model":
        return replace(self, extras=())

    @property
    def parameters(self) -> dict[str, Domain]:
        """What this node holds that can be fitted."""
        general = {key: domain for key, domain in _GENERAL.items() if key in self.values}
        return {**self.family.parameters, **general}

    def rebuilt(self, values: Mapping[str, Floats], parts: Sequence["Model"]) -> "Model":
        """The same shape with other values, and another model for each of `parts`."""
        count = len(self.components)
        return Model(self.family, values, tuple(parts[:count]), tuple(parts[count:]))

    def with_extra(self, weight: ArrayLike, extra: "Model") -> "Model":
        weighted = extra.with_values(weight=np.atleast_1d(np.asarray(weight, dtype=np.float64)))
        return replace(self, extras=(*self.extras, weighted))

    def __len__(self) -> int:
        """The number of rows. Members that are all alike may share a single one."""
        return max([*map(len, self.values.values()), *map(len, self.parts)])

    def shape(self) -> tuple[object, ...]:
        lists = tuple((key, value.shape[1:]) for key, value in self.values.items())
        return self.family, lists, len(self.extras), tuple(part.shape() for part in self.parts)

    def walk(self) -> Iterator["Model"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def take(self, rows: Ints) -> "Model":
        values = {key: take_rows(value, rows) for key, value in self.values.items()}
        return self.rebuilt(values, [part.take(rows) for part in self.parts])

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
        if self.extras:
            yield self._left() > -_SUM_NOISE, "the weights of extras must sum to at most 1"

    def distribution(self) -> Distribution:
        terms = self._cut_terms()
        if "truncate" in self.values:
            kept = Distribution(terms).total()
            terms = tuple(term.scaled(1 / kept) for term in terms)
        if self.extras:
            terms = tuple(term.scaled(np.maximum(self._left(), 0)) for term in terms)
        for extra in self.extras:
            terms += tuple(t.scaled(extra.values["weight"]) for t in extra.distribution().terms)
        return Distribution(terms)

    def _left(self) -> Floats:
        return 1 - sum((extra.values["weight"] for extra in self.extras), np.zeros(1))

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
        entry: dict[str, Any] = {}
        if "weight" in self.values and not np.isnan(weight := self._row("weight", row)):
            entry["weight"] = weight.tolist()
        entry["family"] = self.family.name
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
            shift = self._row("shift", row)
            entry["shift"] = "fit" if np.isnan(shift) else shift.tolist()
        if "truncate" in self.values:
            ends = self._row("truncate", row).tolist()
            entry["truncate"] = [None if isinf(end) else end for end in ends]
        if self.extras:
            entry["extras"] = [extra.entry(row, labels) for extra in self.extras]
        return entry

    def _row(self, key: str, row: int) -> Floats:
        return np.asarray(self.values[key][row % len(self.values[key])])


def _all_whole(value: Floats) -> bool:
    return bool(((value == np.rint(value)) & (np.abs(value) < 2**53)).all())
