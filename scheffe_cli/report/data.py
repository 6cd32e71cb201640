"""The result as strict JSON."""

from math import isfinite
from typing import Any

from scheffe_cli.report.strict_json import SCHEMA
from scheffe_cli.report.summary import data_figures
from scheffe_cli.result import Result, Standing


def error_dict(command: str, group: str, error: Exception) -> dict[str, Any]:
    return {"schema": SCHEMA, "command": command, "group": group, "error": str(error)}


def as_dict(result: Result) -> dict[str, Any]:
    sample, winner = result.sample, result.winner
    content: dict[str, Any] = {"schema": SCHEMA, "command": result.command, "method": result.method}
    if result.group is not None:
        content["group"] = result.group
    content |= {
        "data": {
            "column": sample.column,
            "n": sample.n,
            "missing": sample.missing,
            "resolution": 0 if sample.lattice is None else sample.lattice.step,
            "rounding": None if sample.cells.exact else sample.cells.name,
            "moved": sample.moved,
            "effective_n": result.effective_n,
            "censored": 0 if sample.censoring is None else sample.censoring.n,
            "unit": sample.unit,
            **({} if sample.labels else {k: f.value for k, f in data_figures(sample).items()}),
        },
        "candidates": result.candidates,
        "winner": winner and winner.entry,
        "tied": list(result.tied),
        "table": [_standing(row) for row in result.table],
        "matches": [dict(vars(match)) for match in result.matches],
        "bounds": dict(vars(result.bounds)),
        "verdict": result.verdict,
        "mean": winner and winner.mean,
        "sd": winner and winner.sd,
        "miss": result.miss and dict(vars(result.miss)),
        "samples_to_settle": result.samples_to_settle,
        "scipy": winner and winner.scipy,
        "notes": [*sample.notes, *result.notes],
    }
    if result.best_single is not None:
        content["best_single"] = result.best_single
    if result.stray is not None:
        content["stray"] = result.stray.share
        content["stray_ranges"] = [list(ends) for ends in result.stray.ranges]
    if result.fitted:
        content["failed"] = [{"name": name, "reason": why} for name, why in result.failed.items()]
    if result.quantiles:
        content["quantiles"] = [
            {key: _finite(value) for key, value in vars(row).items()} for row in result.quantiles
        ]
    if result.intervals:
        content["intervals"] = {
            key: list(map(_finite, ends)) for key, ends in result.intervals.items()
        }
    if result.gates:
        content["gates"] = [dict(vars(gate)) for gate in result.gates]
    return content


def _standing(row: Standing) -> dict[str, Any]:
    of_fits = ("criteria", "ks", "behind", "wide_wins", "wide_losses")
    content = {key: value for key, value in vars(row).items() if key not in of_fits}
    if row.criteria is None:
        return content
    own = {key: _finite(getattr(row, key)) for key in of_fits[1:]}
    return content | vars(row.criteria) | own


def _finite(value: float | None) -> float | None:
    return value if value is not None and isfinite(value) else None
