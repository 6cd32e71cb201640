"""A model's free parameters as a point, in units that do not depend on the data's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.distributions.domains import COUNT, Domain
from scheffe_cli.distributions.model import Model

# No parameter travels farther than this from its start, on a log or logit scale.
_RANGE = 30.0
_STEP = 1e-6


@dataclass(frozen=True)
class Slot:
    """One free parameter: which node of the model's walk, and which key."""

    node: int
    key: str
    domain: Domain
    size: int
    """How many coordinates it takes: 1, or the length of a list of shares."""

    @property
    def is_end(self) -> bool:
        return not self.node and self.domain.motion in ("lower", "upper")


def free_slots(template: Model) -> Iterator[Slot]:
    for node, model in enumerate(template.walk()):
        for key, domain in model.parameters.items():
            if np.isnan(value := model.values[key]).any():
                yield Slot(node, key, domain, value[0].size)


def free_parameters(template: Model) -> int:
    return sum(slot.size - (slot.domain.motion == "simplex") for slot in free_slots(template))


class Coordinates:
    """Points are shaped (coordinates, members), and 0 is the start."""

    def __init__(self, template: Model, start: Model, unit: float, first: float) -> None:
        """Locations move in `unit`s. A shift moves by the log of its distance below `first`."""
        self.start, self.unit, self.first = start, unit, first
        whole = template.family.kind == "whole"
        self.places: dict[Slot, int] = {}
        self.size = 0
        for slot in free_slots(template):
            held = slot.domain.motion == "held" or slot.domain.whole
            if slot.domain is COUNT or not (held or (whole and slot.key == "shift")):
                self.places[slot], self.size = self.size, self.size + slot.size
        self.steps = np.full(self.size, _STEP)
        """Finite-difference steps."""
        self.least, self.most = np.full((2, self.size), [[-_RANGE], [_RANGE]])
        nodes = list(start.walk())
        for slot, at in self.places.items():
            if slot.domain.motion in ("location", "lower", "upper"):
                float_step = np.spacing(np.abs(nodes[slot.node].values[slot.key]).max())
                self.steps[at] = max(_STEP, 64 * float_step / unit)
                self.least[at], self.most[at] = -np.inf, np.inf

    def confine(self, slot: Slot, room: float) -> None:
        """Keep a parameter within this distance of its start."""
        if (at := self.places.get(slot)) is not None:
            self.least[at], self.most[at] = -room / self.unit, room / self.unit

    def model(self, points: Floats, start_of: Ints) -> Model:
        """The batch of models at these points, each measured from its own start."""
        base = self.start.take(start_of)
        nodes = list(base.walk())
        changes: list[dict[str, Floats]] = [{} for _ in nodes]
        for slot, at in self.places.items():
            anchor = nodes[slot.node].values[slot.key]
            changes[slot.node][slot.key] = self._moved(slot, anchor, points[at : at + slot.size])
        return with_changes(base, iter(changes))

    def _moved(self, slot: Slot, anchor: Floats, by: Floats) -> Floats:
        match slot.domain.motion:
            case "simplex":
                return special.softmax(np.log(anchor) + by.T, axis=1)
            case "logit":
                return np.asarray(special.expit(special.logit(anchor) + by[0]))
            case "log" | "held":
                return np.asarray(slot.domain.least + (anchor - slot.domain.least) * np.exp(by[0]))
            case "linear":
                return np.asarray(anchor + by[0])
            case _ if slot.key == "shift" and not slot.node:
                return np.asarray(anchor + (anchor - self.first) * np.expm1(by[0]))
            case _:
                return np.asarray(anchor + by[0] * self.unit)


def with_changes(model: Model, changes: Iterator[dict[str, Floats]]) -> Model:
    """The model with new values for each node, given in the order of its walk."""
    values = {**model.values, **next(changes)}
    return model.rebuilt(values, [with_changes(part, changes) for part in model.parts])
