"""The winner as a line of scipy.stats."""

from typing import Any

import numpy as np

from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Categorical, Histogram

_MOST_LISTED = 1000


@np.errstate(all="ignore")
def scipy_expression(model: Model) -> str | None:
    """A frozen distribution where scipy has one, else one of its newer random variables."""
    parts = _mixed(model, 1.0)
    if len(parts) == 1:
        only = parts[0][1]
        plain = not only.components and "truncate" not in only.values
        return (_frozen(only) if plain else None) or _random_variable(only)
    variables = [_random_variable(part) for _, part in parts]
    if None in variables:
        return None
    listed = ", ".join(map(str, variables))
    return f"scipy.stats.Mixture([{listed}], weights={[weight for weight, _ in parts]})"


def _mixed(model: Model, weight: float) -> list[tuple[float, Model]]:
    """Components and extras in one list, since scipy nests no mixtures."""
    if model.extras:
        shares = [float(extra.values["weight"][0]) for extra in model.extras]
        parts = zip([max(1 - sum(shares), 0), *shares], [model.main, *model.extras], strict=True)
    elif model.components and not model.values.keys() & {"shift", "truncate"}:
        parts = zip(model.values["weights"][0].tolist(), model.components, strict=True)
    else:
        return [(weight, model)]
    return [pair for share, part in parts for pair in _mixed(part, weight * share)]


def _call(name: str, keywords: dict[str, Any]) -> str:
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in keywords.items())})"


def _keywords(model: Model, *, of_log: bool = False) -> tuple[str, dict[str, float]] | None:
    family = model.family({key: model.values[key] for key in model.family.parameters})
    if (call := family.log_as_scipy() if of_log else family.as_scipy()) is None:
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
    """scipy mixes, shifts and truncates continuous distributions only."""
    if model.components or model.family.kind != "continuous":
        return None
    if call := _keywords(model):
        variable = _placed(*call)
    elif "shift" not in model.values and (call := _keywords(model, of_log=True)):
        # scipy cannot shift a variable twice.
        variable = f"scipy.stats.exp({_placed(*call)})"
    else:
        return None
    if "truncate" not in model.values:
        return variable
    ends = zip(("lb", "ub"), model.values["truncate"][0].tolist(), strict=True)
    limits = "".join(f", {key}={end!r}" for key, end in ends if np.isfinite(end))
    return f"scipy.stats.truncate({variable}{limits})"


def _placed(name: str, shapes: dict[str, float]) -> str:
    loc, scale = shapes.pop("loc", 0.0), shapes.pop("scale", 1.0)
    if name == "norm":
        return _call("scipy.stats.Normal", {"mu": loc, "sigma": scale})
    standard = _call(f"scipy.stats.make_distribution(scipy.stats.{name})", shapes)
    return f"{standard} * {scale!r} + {loc!r}"
