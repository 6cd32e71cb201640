"""The winner as a line of scipy.stats."""

from typing import Any

import numpy as np

from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Categorical, Histogram

_MOST_LISTED = 1000


@np.errstate(all="ignore")
def scipy_expression(model: Model) -> str | None:
    """A frozen distribution where scipy has one, else one of its newer random variables."""
    if not model.components and "truncate" not in model.values:
        return _frozen(model)
    if len(model.components) == 1 and model.values.keys() == {"weights"}:
        return scipy_expression(model.components[0])
    return _random_variable(model)


def _call(name: str, keywords: dict[str, Any]) -> str:
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in keywords.items())})"


def _keywords(model: Model) -> tuple[str, dict[str, float]] | None:
    family = model.family({key: model.values[key] for key in model.family.parameters})
    if (call := family.as_scipy()) is None:
        return None
    keywords = {key: float(np.ravel(value)[0]) for key, value in call[1].items()}
    if "shift" in model.values:
        keywords["loc"] = keywords.get("loc", 0.0) + float(model.values["shift"][0])
    if not np.isfinite(list(keywords.values())).all():
        return None
    whole = family.kind == "whole"
    return call[0], {k: int(v) if whole and v.is_integer() else v for k, v in keywords.items()}


def _frozen(model: Model) -> str | None:
    if (call := _keywords(model)) is not None:
        return _call(f"scipy.stats.{call[0]}", call[1])
    table = model.distribution().terms[0]
    family = table.family
    if not isinstance(family, Categorical | Histogram) or family.probs.size > _MOST_LISTED:
        return None
    knots, probs = table.corners()[-1][:, 0], family.probs[0]
    if family.kind == "continuous":
        return f"scipy.stats.rv_histogram(({probs.tolist()}, {knots.tolist()}), density=False)"
    if family.kind == "whole":
        if knots[-1] - knots[0] > _MOST_LISTED:
            return None
        widths = np.rint(np.diff(knots)).astype(np.int64)
        knots, probs = knots[0] + np.arange(widths.sum()), np.repeat(probs / widths, widths)
    return f"scipy.stats.rv_discrete(values=({knots.tolist()}, {probs.tolist()}))"


def _random_variable(model: Model) -> str | None:
    """scipy mixes, shifts and truncates continuous distributions only, and nests no mixtures."""
    if model.components:
        parts = [None if part.components else _random_variable(part) for part in model.components]
        if None in parts or model.values.keys() != {"weights"}:
            return None
        listed = ", ".join(map(str, parts))
        return f"scipy.stats.Mixture([{listed}], weights={model.values['weights'][0].tolist()})"
    if model.family.kind != "continuous" or (call := _keywords(model)) is None:
        return None
    name, shapes = call
    loc, scale = shapes.pop("loc", 0.0), shapes.pop("scale", 1.0)
    if name == "norm":
        variable = _call("scipy.stats.Normal", {"mu": loc, "sigma": scale})
    else:
        standard = _call(f"scipy.stats.make_distribution(scipy.stats.{name})", dict(shapes))
        variable = f"{standard} * {scale!r} + {loc!r}"
    if "truncate" not in model.values:
        return variable
    ends = zip(("lb", "ub"), model.values["truncate"][0].tolist(), strict=True)
    limits = "".join(f", {key}={end!r}" for key, end in ends if np.isfinite(end))
    return f"scipy.stats.truncate({variable}{limits})"
