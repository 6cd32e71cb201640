"""Where a fit starts: the template with every free parameter guessed from the data."""

from dataclasses import replace
from itertools import islice, permutations

import numpy as np

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.distributions.tabular import Point

_MOST_ORDERS = 6
_TILTS = (1.0, 0.4, 2.5, 0.1, 10.0, 0.0)


def starts_for(template: Model, data: Sketch) -> Model:
    """A batch of starts. With several parts there are several, each sharing out the data anew."""
    spread = [part for part in _parts(template) if part.family is not Point]
    if len(spread) < 2:
        return guessed(template, data)
    alike = len({part.shape() for part in spread}) == 1
    stated = any(not np.isnan(v).all() for m in template.walk() for v in m.values.values())
    orders = islice(permutations(range(len(spread))), 1 if alike and not stated else _MOST_ORDERS)
    return Model.joined([guessed(template, data, o, tilt) for o in orders for tilt in _TILTS])


def _parts(template: Model) -> tuple[Model, ...]:
    return (template.main, *template.extras) if template.extras else template.components


def guessed(template: Model, data: Sketch, order: tuple[int, ...] = (), tilt: float = 1.0) -> Model:
    if template.extras:
        (main, *extras), weights = _shared_out(_parts(template), data, order, tilt)
        for at, extra in enumerate(extras):
            if np.isnan(extra.values["weight"]).any():
                extras[at] = extra.with_values(weight=weights[at + 1 : at + 2])
        return replace(main, extras=tuple(extras))
    if "shift" in template.values:
        if np.isnan(template.values["shift"]).any():
            # A little before the least value, by about the gap that is left there.
            gap = (data.quantile(0.02) - data.quantile(0)) / 2 or data.iqr / 20
            start = data.quantile(0) - gap * (template.family.kind == "continuous")
            template = template.with_values(shift=np.full(1, start))
        data = Sketch(data.values - template.values["shift"][0])
    if template.components:
        parts, weights = _shared_out(template.components, data, order, tilt)
        free_weights = np.isnan(template.values["weights"]).any()
        template = template.with_values(weights=weights[None]) if free_weights else template
        return replace(template, components=tuple(parts))
    domains = template.family.parameters
    free = [key for key in domains if np.isnan(template.values[key]).any()]
    guess = template.family.guess(data) if any(not domains[key].listed for key in free) else {}
    filled = {}
    for key in free:
        shape = template.values[key].shape
        filled[key] = np.full(shape, 1 / shape[-1] if domains[key].listed else guess[key])
    return template.with_values(**filled)


def _shared_out(
    templates: tuple[Model, ...], data: Sketch, order: tuple[int, ...], tilt: float
) -> tuple[list[Model], Floats]:
    """Atoms take the commonest values. The others take slices of the rest, each `tilt` times the
    one before; at tilt 0 they take ever wider slices around the middle."""
    parts, weights, rest = list(templates), np.zeros(len(templates)), data.values
    spread = [at for at, part in enumerate(parts) if part.family is not Point]
    for at, part in enumerate(parts):
        if at not in spread:
            parts[at] = guessed(part, Sketch(rest))
            taken = rest == parts[at].values["value"][0]
            weights[at], rest = max(taken.mean(), 0.01), rest if taken.all() else rest[~taken]
    shares = (tilt or 1.0) ** np.linspace(0, 1, len(spread))
    shares /= shares.sum()
    ends = np.r_[0, np.cumsum(shares)] * len(rest)
    for rank, place in enumerate(order if len(order) == len(spread) else range(len(spread))):
        low, high = (
            ends[rank : rank + 2] if tilt else (len(rest) + ends[rank + 1] * np.r_[-1, 1]) / 2
        )
        at = spread[place]
        parts[at] = guessed(parts[at], Sketch(rest[max(int(low) - 1, 0) : int(high) + 2]))
        weights[at] = shares[rank] * len(rest) / len(data.values)
    return parts, weights / weights.sum()
