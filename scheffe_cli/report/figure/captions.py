"""The figure's words, and its legend."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from scheffe_cli.report import sentences
from scheffe_cli.report.figure.density import components
from scheffe_cli.report.figure.regions import stray_ranges
from scheffe_cli.report.figure.style import (
    BARS,
    COMPONENT,
    PENS,
    SET_BAND,
    SMALL,
    STRAY_BAND,
    inches,
)
from scheffe_cli.report.headline import error, fit, winner
from scheffe_cli.report.parameters import location_digits, stated
from scheffe_cli.result import Result
from scheffe_cli.words import below, percent, quoted


def formula(result: Result) -> str:
    assert result.winner is not None
    return stated(result.winner.entry, location_digits(result.sample))


def headline(result: Result) -> tuple[str, list[str]]:
    """The title, and the sentences under it."""
    if result.winner is None:
        return "No winner", ["Every candidate lost a match. The first in the table are drawn."]
    title, lines = winner(result), [f"Fit: {fit(result)} {error(result)}"]
    if title != formula(result):
        lines.insert(0, formula(result))
    if result.tied:
        lines.append(f"Tied: {sentences.ties(result)}")
    return f"Winner: {title}", lines


def notes(result: Result) -> list[str]:
    sample = result.sample
    lines = [f"Data: {sentences.data(sample)}."]
    if len(stray_ranges(result)):
        lines.append(f"Hatched: {sentences.outliers(result, location_digits(sample))}.")
    if result.deciding_set is not None and result.matches:
        match = result.matches[0]
        lines.append(
            f"Deciding set: where {quoted(match.first)} is the likelier. It expects "
            f"{match.first_mass:.1%} there, its rival {match.second_mass:.1%}, "
            f"and the data have {match.observed:.1%}."
        )
    return lines


def group_lines(result: Result, room: float) -> tuple[str, str]:
    """A group's winner, and how well it fits."""
    size = f"n = {result.sample.n:,}"
    if result.winner is None:
        return "no winner", size
    facts = [size, result.verdict or "unsure"]
    if result.bounds.tv_lower:
        facts.append(f"off by at least {below(result.bounds.tv_lower, 2)}")
    if result.stray is not None and result.stray.share:
        facts.append(f"{percent(result.stray.share)} outliers")
    name = formula(result)
    # A formula is given whole or not at all, since a number cut short would mislead.
    if not result.fitted or inches(name, SMALL) > room:
        name = result.winner.name
    return name, ", ".join(facts)


def group_notes(results: Sequence[Result]) -> list[str]:
    firsts = {
        result.matches[0].first
        for result in results
        if result.deciding_set is not None and result.matches
    }
    which = quoted(min(firsts)) if len(firsts) == 1 else "the candidate listed first"
    return [
        "Each panel has its own axes."
        + f" Deciding set: where {which} is the likelier." * bool(firsts)
    ]


def legend_entries(
    results: Sequence[Result], names: Sequence[str], panels: Sequence[Axes]
) -> list[tuple[Artist, str]]:
    """Keys for what the panels show. The titled ones, CDF, QQ and PP, have dots of their own."""
    markers = {
        line.get_marker() for axes in panels if not axes.get_title("left") for line in axes.lines
    }
    censoring = results[0].sample.censoring
    estimated = censoring is not None and not censoring.common
    data = f"data: {sentences.estimator(censoring)} estimate" if censoring and estimated else "data"
    entries: list[tuple[Artist, str]] = [(Patch(color=BARS, lw=0), data)]
    for name, pen in zip(names, PENS, strict=False):
        look = (pen.dots() if pen.marker in markers else {}) | pen.line()
        entries.append((Line2D([], [], **look), name))
    if any(components(result) for result in results if result.sample.labels is None):
        entries.insert(2, (Line2D([], [], **COMPONENT.line()), "its components"))
    if any(result.deciding_set is not None for result in results):
        entries.append((Patch(**SET_BAND), "deciding set"))
    if any(patch.get_gid() == "stray" for axes in panels for patch in axes.patches):
        entries.append((Patch(**STRAY_BAND), "outliers"))
    return entries
