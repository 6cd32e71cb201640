"""The text report."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from scheffe_cli.report import sentences
from scheffe_cli.report.parameters import digits_for, location_digits, stated
from scheffe_cli.report.picture import picture
from scheffe_cli.report.win_table import win_table
from scheffe_cli.result import Result
from scheffe_cli.words import (
    WIDTH,
    Line,
    Style,
    columns,
    number,
    plain,
    wrapped,
)

_COLOURS: dict[str | None, Style] = {"good": "green", "close": "green", "poor": "red"}
_GAP = Line("")
_MOST_INTERVALS = 30


@np.errstate(all="ignore")
def report(result: Result) -> list[Line]:
    digits = location_digits(result.sample)
    lines = list(_headline(result, digits))
    if result.winner is not None:
        lines += [_GAP, *picture(result)]
        if result.miss is not None and abs(result.miss.expected - result.miss.observed) > 1e-9:
            lines += wrapped(
                f"Largest miss: {sentences.miss(result.miss, result.sample, digits)}",
                first="  ",
                rest="    ",
            )
    lines += [_GAP, *win_table(result), _GAP]
    confidence = f"{100 * result.bounds.confidence:.10g}%"
    lines.append(
        Line(
            f"With {confidence} confidence, in TV distance (the largest gap in any probability):",
            "bold",
        )
    )
    for sentence in sentences.bounds(result):
        lines += wrapped(sentence, first="- ")
    if estimates := list(_estimates(result, digits, confidence)):
        lines += [_GAP, *estimates]
    if notes := [*result.notes, *_failures(result.failed)]:
        lines += [_GAP, *(line for note in notes for line in wrapped(plain(note), "yellow"))]
    return lines


def _field(label: str, text: str, style: Style = "") -> list[Line]:
    return wrapped(text, style, first=label.ljust(8), rest=" " * 8)


def _headline(result: Result, digits: int) -> Iterator[Line]:
    if (winner := result.winner) is None:
        yield from _field("Winner", "none: every candidate lost a match.", "red")
    else:
        formula = stated(winner.entry, digits)
        name = plain(winner.name, WIDTH - 8)
        if winner.name.split("(")[0] == winner.entry["family"] and not winner.model.components:
            yield from _field("Winner", formula, "bold")
        else:
            yield from _field("Winner", name, "bold")
            for term in formula.replace(") + ", ")\n+ ").splitlines()[:12]:
                yield from _field("", term)
        if winner.mean is not None and result.fitted and not winner.entry.keys() >= {"mean", "sd"}:
            sd = "infinite" if winner.sd is None else number(winner.sd)
            yield from _field("", f"mean {number(winner.mean, digits)}, sd {sd}")
        yield from _field("Fit", sentences.verdict(result), _COLOURS.get(result.verdict, "yellow"))
        if result.tied:
            yield from _field("Tied", sentences.ties(result))
        if result.stray is not None and result.stray.share:
            yield from _field("Stray", sentences.stray(result, digits), "yellow")
    yield from _field("Data", sentences.data(result.sample))
    if winner is not None and (code := winner.scipy) and "Mixture" not in code:
        code = re.sub(r"\d+\.\d+(e[-+]\d+)?", lambda m: f"{float(m[0]):.{digits + 2}g}", code)
        if len(code) <= WIDTH - 8 and "rv_" not in code:
            yield Line(f"Python  {code}", "dim")


def _estimates(result: Result, digits: int, confidence: str) -> Iterator[Line]:
    rows = []
    for key, ends in list(result.intervals.items())[:_MOST_INTERVALS]:
        shown = digits_for(key, result.table[0].distribution, digits)
        rows.append([key, "", " to ".join(number(end, shown) for end in ends), ""])
    for quantile in result.quantiles:
        span = [number(end, digits) for end in (quantile.low, quantile.high) if end is not None]
        own = "" if quantile.data is None else f"data: {number(quantile.data, digits)} *"
        rows.append(
            [f"p{100 * quantile.p:.10g}", number(quantile.value, digits), " to ".join(span), own]
        )
    if not rows:
        return
    interval = f"{confidence} bootstrap interval" if any(row[2] for row in rows) else ""
    text = columns([["Estimates", "", interval, ""], *([f"  {row[0]}", *row[1:]] for row in rows)])
    yield from [Line(text[0], "bold"), *map(Line, text[1:])]
    if any(row[3] for row in rows):
        if result.stray is not None and result.stray.share:
            warning = (
                "This lies among the strays or is moved by them, and the winner leaves them out."
            )
        else:
            warning = "The data's own quantile clearly differs from the winner's."
        yield from wrapped(warning, "yellow", first="  * ", rest="    ")


def _failures(failed: Mapping[str, str]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for name, reason in failed.items():
        by_reason[reason].append(name)
    if by_reason:
        listed = "; ".join(f"{', '.join(names)} ({reason})" for reason, names in by_reason.items())
        yield f"Not fitted: {listed}."
