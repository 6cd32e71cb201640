"""The quantiles and intervals that were asked for, as text."""

from collections.abc import Iterator
from typing import Any

from scheffe_cli.report.headline import level
from scheffe_cli.report.parameters import digits_for, location_digits
from scheffe_cli.result import Quantile, Result
from scheffe_cli.words import Line, columns, listing, number, wrapped

_MOST_INTERVALS = 30


def percentile(quantile: Quantile) -> str:
    return f"p{100 * quantile.p:.10g}"


def span(low: float | None, high: float | None, digits: int) -> str:
    """None is an end that the data do not reach."""
    if low is None or high is None:
        end, side = (high, "or less") if low is None else (low, "or more")
        return "" if end is None else f"{number(end, digits)} {side}"
    return f"{number(low, digits)} to {number(high, digits)}"


def estimates(result: Result) -> Iterator[Line]:
    digits = location_digits(result.sample)
    rows = [*_parameters(result, digits), *(_quantile(row, digits) for row in result.quantiles)]
    if not rows:
        return
    header = ["Estimates", "winner", f"{level(result)} interval", "mean above it", "in the data"]
    used = [at for at in range(len(header)) if any(row[at] for row in rows)]
    title, *body = columns([[row[at] for at in used] for row in (header, *rows)])
    yield from [Line(title, "bold"), *map(Line, body)]
    for remark in _remarks(result):
        yield from wrapped(remark, "dim", first="  ", rest="  ")


def _parameters(result: Result, digits: int) -> Iterator[list[str]]:
    for key, ends in list(result.intervals.items())[:_MOST_INTERVALS]:
        shown = digits_for(key, result.table[0].distribution, digits)
        value = number(_parameter(result.table[0].distribution, key), shown)
        yield [f"  {key}", value, span(*ends, shown), "", ""]


def _parameter(entry: Any, key: str) -> float:
    """By its name among the intervals: "sd", "2.mean", "weights.1", "extras.1.weight"."""
    for step in key.split("."):
        listed = entry if isinstance(entry, list) else entry.get("components")
        entry = listed[int(step) - 1] if step.isdecimal() else entry[step]
    return float(entry)


def _quantile(row: Quantile, digits: int) -> list[str]:
    beyond = "infinite" if row.tail_mean is None else number(row.tail_mean, digits)
    own = "" if row.data is None else number(row.data, digits)
    value, ends = number(row.value, digits), span(row.low, row.high, digits)
    return [f"  {percentile(row)}", value, ends, beyond, own]


def _remarks(result: Result) -> Iterator[str]:
    if (more := len(result.intervals) - _MOST_INTERVALS) > 0:
        yield f"… and {more:,} more parameters; --json lists them all."
    if result.resamples:
        yield (
            f"Approximate, from {result.resamples:,} resamples."
            + " A parameter's interval assumes the winner's shape." * bool(result.intervals)
        )
    elif any(row.low is not None or row.high is not None for row in result.quantiles):
        yield "The intervals come from the data alone, and assume no family."
    if far := [percentile(row) for row in result.quantiles if row.extrapolated]:
        verbs = "lies beyond what was observed, so it rests"
        verbs = verbs if len(far) == 1 else "lie beyond what was observed, so they rest"
        yield f"{listing(far, 20)} {verbs} on the family alone."
    if any(row.data is not None for row in result.quantiles):
        yield "Where the data's own quantile is shown, it differs clearly from the winner's."
