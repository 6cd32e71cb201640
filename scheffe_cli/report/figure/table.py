"""The win table, with a bar for each candidate's lower bound."""

from typing import Any

from matplotlib.axes import Axes

from scheffe_cli.report.figure.style import BARS, MUTED, NORMAL, PENS, RULE, SMALL, shortened
from scheffe_cli.report.headline import confidence
from scheffe_cli.report.win_table import COLUMNS, caption, shown_columns
from scheffe_cli.result import Result
from scheffe_cli.words import below

ROW = 0.175
_MOST_ROWS = 8
_COLUMN = 0.62
_BOUNDS = 1.75
_NAME_START = 0.42


def table_height(result: Result) -> float:
    """In inches, with the header."""
    return ROW * (min(len(result.table), _MOST_ROWS) + 1)


def table_notes(result: Result) -> list[str]:
    shown, count = min(len(result.table), _MOST_ROWS), max(result.candidates, len(result.table))
    return [
        f"The first {shown} of {count:,} candidates. " * (shown < count) + caption(result),
        "TV distance is the share of probability misplaced. "
        f"The bounds hold with {confidence(result)} confidence.",
    ]


def draw_table(axes: Axes, result: Result, width: float) -> None:
    """Across, the axes count inches; down, they count rows, with the header as row 0."""
    rows = result.table[:_MOST_ROWS]
    axes.set(xlim=(0, width), ylim=(len(rows) + 0.5, -0.5))
    axes.set_axis_off()
    axes.hlines([-0.5, 0.5, len(rows) + 0.5], 0, width, [MUTED, RULE, MUTED], lw=0.6, clip_on=False)
    titled = (COLUMNS[key] for key in shown_columns(result) if key not in ("tv_lower", "aic"))
    columns = {f"{top} {title}".strip(): list(map(cell, rows)) for top, title, cell in titled}

    def write(x: float, row: int, text: str, **look: Any) -> None:
        axes.text(x, row + 0.04, text, va="center", **look)

    start = width - _BOUNDS
    write(0, 0, "Win table", weight="bold")
    write(start, 0, "TV from the truth, at least", size=SMALL, color=MUTED)
    for at, (title, cells) in enumerate(reversed(columns.items())):
        x = start - 0.25 - _COLUMN * at
        write(x, 0, title, ha="right", size=SMALL, color=MUTED)
        for rank, cell in enumerate(cells, start=1):
            write(x, rank, cell, ha="right")
    room = start - 0.25 - _COLUMN * len(columns) - _NAME_START
    longest = max(0.05, *(row.tv_lower for row in rows))
    for rank, row in enumerate(rows, start=1):
        bold, tie = rank == 1 and result.winner is not None, " (tied)" * (row.name in result.tied)
        name = shortened(row.name, room - 0.4 * bool(tie), NORMAL, bold=bold) + tie
        write(_NAME_START, rank, name, weight="bold" if bold else "normal")
        write(start, rank, below(row.tv_lower if row.tv_lower > 1e-5 else 0))
        length = (_BOUNDS - 0.5) * row.tv_lower / longest
        axes.barh(rank, length, 0.55, start + 0.5, color=BARS, gid="lower-bound")
        if rank <= len(PENS):
            axes.plot([0.02, _NAME_START - 0.1], [rank, rank], **PENS[rank - 1].line())
