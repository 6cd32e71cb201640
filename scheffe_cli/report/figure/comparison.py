"""The figure of a comparison: one column in full, or a small panel for each."""

from collections.abc import Sequence
from math import ceil

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from scheffe_cli.comparison.result import Comparison, Outcome, most_changed_first
from scheffe_cli.report import comparison_sentences as said
from scheffe_cli.report.comparison_numbers import change_row
from scheffe_cli.report.figure.comparison_panels import AFTER, BEFORE, Overlay, draw_bars
from scheffe_cli.report.figure.sheet import GUTTER, MARGIN, MOST_PANELS, TEXT_WIDTH, Page
from scheffe_cli.report.figure.style import (
    MUTED,
    NORMAL,
    SET_BAND,
    SMALL,
    folded,
    shortened,
)

_SENTENCES = said.Sentences()
_MOST_BARS = 16


def drawn(outcomes: Sequence[Outcome]) -> Figure:
    compared = most_changed_first(outcomes)
    return _in_full(compared[0]) if len(compared) == 1 else _small_multiples(outcomes, compared)


def _legend(page: Page, compared: Sequence[Comparison], top: float) -> None:
    entries: list[tuple[Artist, str]] = [(Patch(**BEFORE), "before"), (Patch(**AFTER), "after")]
    if any(found.misses for found in compared):
        entries.append((Patch(**SET_BAND), "where it has changed"))
    page.legend(entries, top)


def _in_full(found: Comparison) -> Figure:
    page, name, verdict = Page(), _SENTENCES.name(found), said.verdict(found)
    page.title(f"{name}: {verdict}" if name else verdict.capitalize())
    page.paragraphs([f"{_SENTENCES.where(miss, found)}." for miss in found.misses], NORMAL)
    _legend(page, [found], page.top + 0.1)
    page.top += 0.5
    left, width = MARGIN + GUTTER, TEXT_WIDTH - GUTTER
    main = page.panel(left, width, 2.1)
    if (overlay := Overlay.of(found)) is None:
        draw_bars(main, found, _MOST_BARS)
        page.top += 2.1 + 0.65
    else:
        if found.before.missing or found.after.missing:
            page.narrow(main, 1.3)
            draw_bars(page.panel(left + width - 0.7, 0.7, 2.1), found, 0)
        overlay.draw_shares(main, 10)
        page.top += 2.1 + 0.8
        tails = page.panel(left, width, 1.9)
        overlay.draw_cumulative(tails, 10)
        tails.set_title("All the values, with the tails magnified")
        page.top += 1.9 + 0.55
    moved = [
        "{}: {} before, {} after; true change {}.".format(*row[:3], row[4])
        for row in map(change_row, found.changes)
        if row[1] != "unknown"
    ]
    notes = [f"{said.rows(found)}.", *moved, *_SENTENCES.notes([found])]
    page.paragraphs(notes, SMALL, color=MUTED)
    return page.finished()


def _small_multiples(outcomes: Sequence[Outcome], compared: Sequence[Comparison]) -> Figure:
    page, shown = Page(), compared[:MOST_PANELS]
    page.title(said.heading(outcomes)[:-1])
    _legend(page, shown, page.top + 0.05)
    page.top += 0.32
    across = 2 if len(shown) <= 4 else 3
    pitch = (TEXT_WIDTH + 0.15) / across
    height = 0.42 * pitch
    for row in range(ceil(len(shown) / across)):
        top = page.top
        for at, found in enumerate(shown[row * across : (row + 1) * across]):
            page.top = top
            _small_panel(page, found, MARGIN + at * pitch, pitch - 0.15, height)
        page.top += height + 0.55
    hidden = len(compared) - len(shown)
    more = f" The {hidden:,} that changed least are not shown." * bool(hidden)
    page.paragraphs([f"Each panel has its own axes.{more}"], SMALL, color=MUTED)
    return page.finished()


def _small_panel(page: Page, found: Comparison, left: float, width: float, height: float) -> None:
    name = shortened(_SENTENCES.name(found), width, NORMAL, bold=True)
    page.text(left, name, NORMAL, weight="bold")
    finding = _SENTENCES.where(found.miss, found) if found.miss else said.verdict(found)
    for line in [*folded(finding, width, SMALL, 2), ""][:2]:
        page.text(left, line, SMALL, color=MUTED)
    page.top += 0.04
    axes, overlay = page.panel(left + 0.5, width - 0.5, height), Overlay.of(found)
    if overlay is None or (found.miss and found.miss.missing):
        draw_bars(axes, found, int(2.5 * width) * (overlay is None))
    elif overlay.hides_change:
        overlay.draw_cumulative(axes, 4, named=False)
    else:
        overlay.draw_shares(axes, 4, named=False)
