"""From a spec to candidates."""

from collections.abc import Iterator, Mapping, Sequence
from math import nan, prod
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.distributions.candidates import Candidates, Entry, Grid
from scheffe_cli.distributions.domains import LOCATION, PROBABILITY, VALUE, Domain
from scheffe_cli.distributions.family import Family
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.registry import family_named
from scheffe_cli.distributions.tabular import Categorical, Histogram
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import Kind
from scheffe_cli.io.spec import values as read
from scheffe_cli.io.spec.nodes import Node, from_python, parse_yaml

Spec = str | PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]] | Candidates

# Members of larger unnamed grids are not compared by name with the rest of the list.
_NAMES_CHECKED = 1000


@np.errstate(all="ignore")
def load_spec(spec: Spec) -> Candidates:
    """A YAML file's path, or the same as a mapping, or just its list of entries."""
    if isinstance(spec, Candidates):
        return spec
    if not isinstance(spec, str | PathLike | Mapping | Sequence) or isinstance(spec, bytes):
        raise InputError(f"a spec is a path, a mapping or a list of entries, not {spec!r:.60}.")
    if isinstance(spec, str | PathLike):
        root = parse_yaml(_contents(Path(spec)), repr(str(spec)))
    else:
        root = from_python(spec if isinstance(spec, Mapping) else {"candidates": spec})
    if not isinstance(root.value, dict) or not root.value:
        raise root.fault("a spec must start with `candidates:`, and list them under it.")
    nodes = read.items(read.mapping(root, "a spec", ["candidates"])["candidates"], "candidates")
    typed = [value for node in nodes for value in _atom_values(node)]
    labels = None
    if any(map(read.is_label, typed)):
        labels = tuple(sorted({read.text(value, "a label").strip() for value in typed}))
    reader = _EntryReader(labels)
    return Candidates([reader.entry(node) for node in nodes], labels)


def kind_of_data(candidates: Candidates) -> Kind:
    """What the spec says of the column: that it holds numbers, or these labels."""
    if candidates.labels is not None:
        return frozenset(candidates.labels)
    open_ended = (
        np.isnan(entry.model.values.get("values", 0)).all() for entry in candidates.entries
    )
    return "either" if all(open_ended) else "numbers"


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            contents = file.read(limits.SPEC_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(
            f"cannot read the spec {str(path)!r:.200}: {cause}. Check --spec."
        ) from None
    if len(contents) > limits.SPEC_BYTES:
        raise InputError(
            f"{str(path)!r}: a spec is limited to {limits.SPEC_BYTES >> 20} MiB. "
            "Use a grid in place of a written-out list."
        )
    return contents


def _atom_values(node: Node) -> Iterator[Node]:
    keys = node.value if isinstance(node.value, dict) else {}
    for key in ("value", "values", "components", "extras"):
        if key in keys:
            inner = value if isinstance(value := keys[key].value, list) else [keys[key]]
            for item in inner:
                if key in ("components", "extras"):
                    yield from _atom_values(item)
                elif isinstance(item.value, str):
                    yield item


class _EntryReader:
    def __init__(self, labels: tuple[str, ...] | None) -> None:
        self.labels = labels
        self.codes = None if labels is None else {label: at for at, label in enumerate(labels)}
        self.names: set[str] = set()
        self.candidates = self.values = 0
        self.axes: dict[str, Floats] = {}

    def entry(self, node: Node) -> Entry:
        self.axes = {}
        model = self._model(node, "", fit=False)
        keys = read.mapping(node, "a candidate")
        name = read.text(keys["name"], "name") if "name" in keys else None
        self._count(node, model)
        if self.axes:
            model = self._spread(model, "", np.indices([len(a) for a in self.axes.values()]))
        if name is None and model.needs_fitting():
            name = model.family.name if self.axes else Entry(model).name_of(0, self.labels)
        entry = Entry(model, Grid(name, self.axes) if name and self.axes else name)
        self._check_rules(node, entry)
        self._claim_names(node, entry)
        return entry

    def _model(self, node: Node, path: str, *, fit: bool, is_extra: bool = False) -> Model:
        """With each grid parameter still a list of its own values, and noted in `axes`."""
        family = self._family(node)
        own = ["components"] * (family is Mixture) + ["name"] * (not path) + ["weight"] * is_extra
        allowed = ["family", *family.parameters, *own, "shift", "truncate", "fit", "extras"]
        keys = read.mapping(node, family.name, allowed)
        fit = read.flag(keys["fit"], "fit") if "fit" in keys else fit
        if self.labels is not None and (
            not issubclass(family, Categorical | Mixture) or keys.keys() & {"shift", "truncate"}
        ):
            raise node.fault(
                f"this candidate is for numbers, but the spec also has labels, such as "
                f"{self.labels[-1][:40]!r}. Use one kind, and write numbers without quotes."
            )
        values: dict[str, Floats] = {}
        components: tuple[Model, ...] = ()
        extras: tuple[Model, ...] = ()
        domains = {**family.parameters, "shift": LOCATION, "weight": PROBABILITY}
        for key, value in keys.items():
            if key == "shift" and value.value == "fit":
                values[key] = np.full(1, nan)
            elif key in domains:
                values[key] = self._parameter(value, path, key, domains[key])
            elif key == "truncate":
                values[key] = read.window(value)[None]
            elif key == "components":
                parts = enumerate(read.items(value, key), start=1)
                components = tuple(self._model(part, f"{path}{at}.", fit=fit) for at, part in parts)
            elif key == "extras" and value.value != []:
                extras = tuple(
                    self._model(part, f"{path}extra{at}.", fit=fit, is_extra=True)
                    for at, part in enumerate(read.items(value, key), start=1)
                )
        wanted = {**family.parameters, **({"weight": PROBABILITY} if is_extra else {})}
        _complete(node, family, wanted, values, len(components), fit=fit, nested=bool(path))
        ordered = {key: values[key] for key in [*domains, "truncate"] if key in values}
        return Model(family, ordered, components, extras)

    def _family(self, node: Node) -> type[Family]:
        if "family" not in (keys := read.mapping(node, "a candidate")):
            raise node.fault("a candidate needs a family, as in {family: normal, mean: 0, sd: 1}.")
        name = read.text(keys["family"], "family")
        try:
            return family_named(name)
        except InputError as error:
            raise keys["family"].fault(str(error)) from None

    def _parameter(self, node: Node, path: str, key: str, domain: Domain) -> Floats:
        if domain.listed:
            return read.listed(node, key, domain, self.codes)[None]
        if isinstance(node.value, str):
            return read.numbers([node], key, domain, self.codes)
        self.axes[path + key] = read.axis(node, key, domain, self.codes)
        if prod(map(len, self.axes.values())) + self.candidates > limits.CANDIDATES:
            raise node.fault(
                f"a spec is limited to {limits.CANDIDATES:,} candidates. Use a coarser grid."
            )
        return self.axes[path + key]

    def _spread(self, model: Model, path: str, places: Ints) -> Model:
        """Every combination of the axes."""
        at = dict(zip(self.axes, places, strict=True))
        values = {
            key: value[at[path + key].ravel()] if path + key in at else value
            for key, value in model.values.items()
        }
        parts = [
            self._spread(part, f"{path}{prefix}{number}.", places)
            for prefix, listed in (("", model.components), ("extra", model.extras))
            for number, part in enumerate(listed, start=1)
        ]
        return model.rebuilt(values, parts)

    def _count(self, node: Node, model: Model) -> None:
        nodes = list(model.walk())
        if sum(not inner.components for inner in nodes) > limits.COMPONENTS:
            raise node.fault(f"a mixture is limited to {limits.COMPONENTS} components in all.")
        size = prod(map(len, self.axes.values()))
        self.candidates += size
        self.values += size * sum(v[0].size for inner in nodes for v in inner.values.values())
        if self.values > limits.PARAMETER_VALUES:
            raise node.fault(
                f"a spec is limited to {limits.PARAMETER_VALUES:,} parameter values over all its "
                "candidates. Use a coarser grid."
            )

    def _check_rules(self, node: Node, entry: Entry) -> None:
        for model in reversed(list(entry.model.walk())):
            if model.needs_fitting():
                given = sum(np.nan_to_num(extra.values["weight"]) for extra in model.extras)
                if np.any(given >= 1):
                    raise node.fault("the weights of extras leave nothing to fit. Lower them.")
                continue
            try:
                broken = [(holds, rule) for holds, rule in model.rules() if not holds.all()]
            except InputError as error:
                raise node.fault(str(error)) from None
            for holds, rule in broken:
                member = entry.name_of(int(holds.argmin()), self.labels)
                raise node.fault(f"{rule}{f', in {member[:80]!r}' if self.axes else ''}.")

    def _claim_names(self, node: Node, entry: Entry) -> None:
        size = len(entry.model)
        names = [entry.name.title] if isinstance(entry.name, Grid) else []
        if entry.name is not None or size <= _NAMES_CHECKED:
            names += [entry.name_of(row, self.labels) for row in range(min(size, _NAMES_CHECKED))]
        for name in names:
            if name in self.names:
                raise node.fault(f"the name {name[:80]!r} is used twice. Give each its own name.")
            self.names.add(name)


def _complete(
    node: Node,
    family: type[Family],
    wanted: Mapping[str, Domain],
    values: dict[str, Floats],
    components: int,
    *,
    fit: bool,
    nested: bool,
) -> None:
    """Fill in defaults, mark what is to be fitted with NaN, and check the lengths of lists."""
    if family is Mixture and not components:
        raise node.fault("a mixture needs components.")
    needed = {"edges"} | ({"values"} if nested or "probs" in values else set())
    for key, domain in wanted.items():
        if key in values:
            continue
        if key in family.defaults and not (fit and domain.motion != "held"):
            values[key] = np.full(1, family.defaults[key])
        elif fit and key not in needed:
            length = _share_count(family, values, components)
            values[key] = np.full((1, length) if domain.listed else 1, nan)
        else:
            remedy = "Give it" if key in needed or fit else "Give it, or add `fit: true` to fit it"
            meaning = "a number" if domain is VALUE else domain.meaning
            raise node.fault(f"{family.name} needs {key} ({meaning}). {remedy}.")
    for key in values.keys() & {"probs", "weights"}:
        if (found := values[key].shape[1]) != (count := _share_count(family, values, components)):
            raise node.fault(f"{key} has {found} entries, but there must be {count}.")


def _share_count(family: type[Family], values: dict[str, Floats], components: int) -> int:
    if issubclass(family, Histogram):
        return int(values["edges"].shape[1] - 1)
    return int(values["values"].shape[1]) if "values" in values else max(components, 1)
