"""The summary table of --by."""

from collections.abc import Iterator

from scheffe_cli.errors import InputError
from scheffe_cli.report.estimates import percentile, span
from scheffe_cli.report.parameters import location_digits, stated
from scheffe_cli.result import Result
from scheffe_cli.words import (
    BLANK,
    Line,
    Style,
    before_last_column,
    below_in_table,
    display_width,
    number,
    percent,
    plain,
    wrapped,
)


def group_summary(name: str, outcome: Result | InputError) -> list[str]:
    """One group's row: its name, size, verdict, lower bound and findings."""
    name = plain(name or BLANK, 20)
    if isinstance(outcome, InputError):
        return [name, "", "error", "", plain(str(outcome))]
    lower = outcome.bounds.tv_lower
    size, bound = f"{outcome.sample.n:,}", "" if lower is None else below_in_table(lower)
    return [name, size, outcome.verdict or "", bound, "; ".join(_findings(outcome))]


def _findings(result: Result) -> Iterator[str]:
    sample, winner = result.sample, result.winner
    digits = location_digits(sample)
    if winner is None:
        yield "none"
    else:
        yield stated(winner.entry, digits) if result.fitted else plain(winner.name)
    yield from (f"{key} {span(*ends, digits)}" for key, ends in result.intervals.items())
    for q in result.quantiles:
        interval = f" ({ends})" if (ends := span(q.low, q.high, digits)) else ""
        own = "" if q.data is None else f", but {number(q.data, digits)} in the data"
        yield f"{percentile(q)}={number(q.value, digits)}{interval}{own}"
    if result.tied:
        yield f"{len(result.tied):,} tied"
    if result.stray is not None and result.stray.share:
        yield f"{percent(result.stray.share)} outliers"
    if sample.missing:
        yield f"{sample.missing:,} missing"
    if sample.censoring is not None:
        yield f"{sample.censoring.n:,} censored"
    elif not sample.cells.exact:
        yield f"rounded to {sample.cells.name}"
    if result.dependent:
        yield f"worth about {result.effective_n:,} independent rows"


def group_table(rows: list[list[str]]) -> list[Line]:
    header = ["Group", "n", "fit", "off by at least", "winner"]
    aligned = before_last_column([header, *rows])
    lines = []
    for start, row in zip(aligned, (header, *rows), strict=True):
        style: Style = "bold" if row is header else "red" if row[2] in ("poor", "error") else ""
        lines += wrapped(row[-1], style, first=start, rest=" " * display_width(start))
    return lines
