"""A cover's size, as text and as JSON."""

from collections.abc import Iterator
from math import ceil, exp, log
from typing import Any

from scheffe_cli.covers.counting import Count, power_of_ten
from scheffe_cli.covers.sizing import CoverReport
from scheffe_cli.report.strict_json import SCHEMA
from scheffe_cli.words import Line, Style, above, below, wrapped

_LABEL_WIDTH = 9
_LOG_WRITTEN_OUT = log(1e9)


def cover_dict(report: CoverReport) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "command": "cover-size",
        "family": report.family,
        "epsilon": report.epsilon,
        "delta": report.delta,
        "size": None if report.size is None else str(report.size),
        "log_size": report.log_size,
        "log_size_lower": report.log_size_lower,
        "samples": report.samples,
        "error": report.error,
        "playable": report.playable,
        "savable": report.savable,
    }


def cover_text(report: CoverReport, *, saved: bool = False) -> list[Line]:
    return [
        line
        for label, text, style in _fields(report, saved)
        for line in wrapped(text, style, first=label.ljust(_LABEL_WIDTH), rest=" " * _LABEL_WIDTH)
    ]


def _fields(report: CoverReport, saved: bool) -> Iterator[tuple[str, str, Style]]:
    size = f"{Count(report.log_size, report.size)} candidate{'s' * (report.size != 1)}"
    if report.log_size_lower is None:
        yield "List", f"{size}, {report.construction}", "bold"
    else:
        yield "Cover", f"{size}: {report.construction}", "bold"
        reach = f"Every {report.subject} is within {report.epsilon:g} of one of them"
        yield "Reach", f"{reach}, in TV distance (the share of probability misplaced).", ""
        yield "Least", _least(report.log_size_lower, report.log_size), ""
    yield "Samples", _samples(report), "yellow" if report.samples is None else ""
    if report.samples is not None:
        yield "Promise", _promise(report), ""
    if saved:
        yield "Use", "Saved. Play it with `scheffe tournament SAMPLES --spec FILE`.", "green"
    elif report.family is not None:
        yield "Use", _use(report), "green" if report.savable else "yellow"


def _least(lower: float, upper: float) -> str:
    if lower == upper:
        return f"No smaller list can do that. Its log size, the metric entropy, is {upper:.4g}."
    if lower < _LOG_WRITTEN_OUT:
        least = f"{ceil(exp(lower) * (1 - 1e-12)):,}"
    else:
        least = f"about {power_of_ten(lower)}"
    # Sizes past a million digits have logs that are better read with an exponent.
    between = (below(lower), above(upper)) if upper < 1e6 else (f"{lower:.3g}", f"{upper:.3g}")
    return (
        f"Any such list needs {least} or more. The log of the least size, the metric entropy, "
        f"is between {between[0]} and {between[1]}."
    )


def _samples(report: CoverReport) -> str:
    if report.samples is None:
        return (
            f"No number is enough: the matches' numerical tolerance alone adds "
            f"{report.least_additive:g}, so --epsilon must be above that."
        )
    if report.samples == 0:
        return "None, as there is nothing to choose."
    return f"{Count.of(report.samples)} for `scheffe tournament` to add at most {report.epsilon:g}"


def _promise(report: CoverReport) -> str:
    confidence = f"With {100 * (1 - report.delta):.10g}% confidence"
    if report.error is None:
        return (
            f"{confidence}, the winner is then at most 3 times as far from the truth as the best "
            f"candidate, plus {report.epsilon:g}, in TV distance."
        )
    if report.error >= 1:
        return "None at this size: the error may be 4 times --epsilon, and no distance passes 1."
    if report.size == 1:
        return f"If the data come from this family, the candidate is within {report.error:g}."
    return (
        f"{confidence}, if the data come from this family, the winner is then within "
        f"{report.error:g} of the truth: 3 times the reach, plus what the samples add."
    )


def _use(report: CoverReport) -> str:
    if report.savable:
        return "Small enough to play: write it with --save FILE, for `tournament --spec FILE`."
    saving = report.savable_epsilon()
    instead = "" if saving is None else f" It can be saved from --epsilon {saving:g}."
    if report.playable:
        return f"Small enough to play from Python, but too large for --save.{instead}"
    if (playing := report.playable_epsilon()) is None:
        return "Too large to play, at any --epsilon."
    return f"Too large to play. It would play from --epsilon {playing:g}.{instead}"
