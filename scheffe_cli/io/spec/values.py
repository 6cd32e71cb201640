"""The values in a spec: numbers, lists, grids and labels."""

import re
from collections.abc import Collection, Mapping
from math import inf

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, floats, tidy
from scheffe_cli.distributions.domains import LOCATION, SHARES, VALUE, VALUES, Domain
from scheffe_cli.errors import suggestion
from scheffe_cli.io.spec.nodes import Node

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_INFINITY = re.compile(r"[-+]?\.?inf(inity)?", re.IGNORECASE)
_SUM_TOLERANCE = 1e-6
_GRID_COUNT = Domain(
    f"a whole number from 1 to {limits.CANDIDATES:,}", "held", 1, limits.CANDIDATES, whole=True
)

Codes = Mapping[str, int]


def is_label(node: Node) -> bool:
    return isinstance(node.value, str) and (node.quoted or not _NUMBER.fullmatch(node.value))


def mapping(node: Node, what: str, keys: Collection[str] | None = None) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise node.fault(f"{what} must be a mapping such as {{key: value}}, not {node.shown()}.")
    for key, value in node.value.items():
        if keys is not None and key not in keys:
            hint = "Put a space after the colon." if ":" in key else suggestion(key, keys)
            raise value.fault(f"unknown key {key[:40]!r} for {what}. {hint}")
    return node.value


def items(node: Node, what: str) -> list[Node]:
    if not isinstance(node.value, list) or not node.value:
        found = "an empty one" if node.value == [] else node.shown()
        raise node.fault(f"{what} must be a list such as [a, b], not {found}.")
    return node.value


def text(node: Node, what: str) -> str:
    if not isinstance(node.value, str) or not node.value.strip():
        raise node.fault(f"{what} must be text, not {node.shown()}. Put it in quotes.")
    return node.value


def flag(node: Node, what: str) -> bool:
    if (word := text(node, what).lower()) not in ("true", "false", "yes", "no"):
        raise node.fault(f"{what} must be true or false, not {node.shown()}.")
    return word in ("true", "yes")


def numbers(nodes: list[Node], key: str, domain: Domain, codes: Codes | None = None) -> Floats:
    if codes is not None and domain in (VALUE, VALUES):
        return floats(*(codes[text(node, key).strip()] for node in nodes))
    typed = (node.value if isinstance(node.value, str) else "" for node in nodes)
    values = np.array([float(word) if _NUMBER.fullmatch(word) else np.nan for word in typed])
    if not (allowed := domain.allows(values)).all():
        node = nodes[int(allowed.argmin())]
        verb = "must be" if not domain.listed else "holds a wrong value: it must be"
        raise node.fault(f"{key} {verb} {domain.meaning}, not {node.shown()}.")
    return values


def listed(node: Node, key: str, domain: Domain, codes: Codes | None) -> Floats:
    values = numbers(items(node, key), key, domain, codes)
    if domain is SHARES and (error := abs(values.sum() - 1)) > 1e-13:
        if error > _SUM_TOLERANCE:
            raise node.fault(
                f"{key} sum to {values.sum():.10g}, not 1. Change them so that they do."
            )
        return np.asarray(values / values.sum())
    return values


def axis(node: Node, key: str, domain: Domain, codes: Codes | None) -> Floats:
    """The values of one parameter in a grid: a list, or {from, to, count}."""
    if isinstance(node.value, list):
        values = numbers(items(node, key), key, domain, codes)
    else:
        parts = mapping(node, f"the grid of {key}", ("from", "to", "count"))
        if len(parts) < 3:
            raise node.fault(f"the grid of {key} needs all of from, to and count.")
        start, stop = numbers([parts["from"], parts["to"]], key, domain)
        count = int(numbers([parts["count"]], "count", _GRID_COUNT)[0])
        if count == 1 and start != stop:
            raise node.fault("a grid includes both ends, so its count must be at least 2.")
        steps = np.arange(count)
        values = tidy((start * steps[::-1] + stop * steps) / max(count - 1, 1))
        values[[0, -1]] = start, stop
        if not domain.allows(values).all():
            raise node.fault(f"every {key} in the grid must be {domain.meaning}. Change its count.")
    if len(np.unique(values)) < len(values):
        raise node.fault(f"the grid of {key} repeats a value. Give each once.")
    return values


def window(node: Node) -> Floats:
    ends = items(node, "truncate")
    if len(ends) != 2:
        raise node.fault("truncate must be [low, high]; write .inf or null for an open end.")
    values = floats(-inf, inf)
    for at, end in enumerate(ends):
        if isinstance(end.value, str) and _INFINITY.fullmatch(end.value):
            values[at] = -inf if end.value.startswith("-") else inf
        elif end.value not in ("null", "~", ""):
            values[at] = numbers([end], "an end of truncate", LOCATION)[0]
    return values
