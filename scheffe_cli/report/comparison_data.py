"""A comparison as strict JSON."""

from math import isfinite
from typing import Any

from scheffe_cli.comparison.result import Change, Comparison, Miss, Outcome, Side
from scheffe_cli.report.strict_json import SCHEMA


def as_dict(outcome: Outcome) -> dict[str, Any]:
    content: dict[str, Any] = {"schema": SCHEMA, "command": "compare", "column": outcome.column}
    if outcome.group is not None:
        content["group"] = outcome.group
    content["verdict"] = outcome.verdict
    if isinstance(outcome, Comparison):
        content |= _findings(outcome)
    else:
        content["error" if outcome.verdict == "error" else "reason"] = outcome.reason
    return content | {"gates": [dict(vars(gate)) for gate in outcome.gates]}


def _findings(found: Comparison) -> dict[str, Any]:
    content: dict[str, Any] = {
        "before": _side(found.before),
        "after": _side(found.after),
        "bounds": dict(vars(found.bounds)),
        "miss": found.miss and _miss(found.miss),
        "changes": [_change(change) for change in found.changes],
        "unit": found.unit,
        "rounding": found.rounding,
        "scope": found.scope,
        "notes": list(found.notes),
    }
    if found.labels:
        content["labels"] = [share._asdict() for share in found.labels]
        content["new_labels"], content["vanished_labels"] = found.new_labels, found.vanished_labels
    return content


def _side(side: Side) -> dict[str, int]:
    return {"n": side.n, "missing": side.missing, "effective_n": side.effective_n}


def _miss(miss: Miss) -> dict[str, Any]:
    content = {key: getattr(miss, key) for key in ("low", "high", "before", "after")}
    return content | {key: value for key in ("label", "missing") if (value := getattr(miss, key))}


def _change(change: Change) -> dict[str, Any]:
    content = {key: getattr(change, key) for key in ("of", "before", "after", "low", "high")}
    if change.approximate:
        content["approximate"] = True
    for key in ("before_range", "after_range"):
        if ends := getattr(change, key):
            content[key] = [end if isfinite(end) else None for end in ends]
    return content
