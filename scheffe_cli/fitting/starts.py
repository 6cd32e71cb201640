"""Where a fit starts: the template with every free parameter guessed from the data."""

from itertools import islice, permutations

import numpy as np

from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.distributions.tabular import Point

_MOST_ORDERS = 6


def starts_for(template: Model, data: Sketch) -> Model:
    """A batch of starts. A mixture gets several, each sharing out the data in another way."""
    size = sum(part.family is not Point for part in template.components)
    if size < 2:
        return _guessed(template, data, list(range(size)), 1.0)
    alike = len({part.shape() for part in template.components if part.family is not Point}) == 1
    stated = any(not np.isnan(v).all() for m in template.walk() for v in m.values.values())
    orders = islice(permutations(range(size)), 1 if alike and not stated else _MOST_ORDERS)
    tilts = (1.0, 0.4, 2.5, 0.1, 10.0, 0.0)
    return Model.joined([_guessed(template, data, list(o), tilt) for o in orders for tilt in tilts])


def _guessed(template: Model, data: Sketch, order: list[int], tilt: float) -> Model:
    if "shift" in template.values:
        data = Sketch(data.values - template.values["shift"][0])
    if template.components:
        return _guessed_mixture(template, data, order, tilt)
    free = [key for key, value in template.values.items() if np.isnan(value).any()]
    listed = [key for key in free if template.family.parameters[key].listed]
    guess = template.family.guess(data) if len(listed) < len(free) else {}
    filled = {}
    for key in free:
        shape = template.values[key].shape
        filled[key] = np.full(shape, 1 / shape[-1] if key in listed else guess[key])
    return template.with_values(**filled)


def _guessed_mixture(template: Model, data: Sketch, order: list[int], tilt: float) -> Model:
    """Atoms take the commonest values. The others take slices of the rest, each `tilt` times the
    one before; at tilt 0 they take ever wider slices around the middle."""
    parts, weights = list(template.components), np.zeros(len(template.components))
    rest = data.values
    spread = [at for at, part in enumerate(parts) if part.family is not Point]
    for at, part in enumerate(parts):
        if at not in spread:
            parts[at] = _guessed(part, Sketch(rest), [], 1.0)
            taken = rest == parts[at].values["value"][0]
            weights[at], rest = max(taken.mean(), 0.01), rest if taken.all() else rest[~taken]
    order = order if len(order) == len(spread) else list(range(len(spread)))
    shares = (tilt or 1.0) ** np.linspace(0, 1, len(spread))
    shares /= shares.sum()
    ends = np.r_[0, np.cumsum(shares)] * len(rest)
    for rank, at in enumerate(spread[place] for place in order):
        low, high = (
            ends[rank : rank + 2] if tilt else (len(rest) + ends[rank + 1] * np.r_[-1, 1]) / 2
        )
        parts[at] = _guessed(parts[at], Sketch(rest[max(int(low) - 1, 0) : int(high) + 2]), [], 1.0)
        weights[at] = shares[rank] * len(rest) / len(data.values)
    values = dict(template.values)
    if np.isnan(values["weights"]).any():
        values["weights"] = (weights / weights.sum())[None]
    return Model(template.family, values, tuple(parts))
