"""Colours, type and the fitting of text. Lines differ in dash and marker as well as in colour."""

from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from scheffe_cli.words import plain

SMALL, NORMAL, LARGE = 7.0, 8.0, 11.0
INK, MUTED, RULE = "#1a1a1a", "#595959", "#b3b3b3"
BARS = "#c6c6c6"
# The colours are from Okabe and Ito's palette for colour-blind readers.
STRAY = "#cc79a7"
STRAY_BAND: dict[str, Any] = {"facecolor": "none", "edgecolor": STRAY, "hatch": "//", "lw": 0.5}
# The outline keeps the pale band visible in grey.
SET_BAND: dict[str, Any] = {"facecolor": "#faf2b9", "edgecolor": "#b5a642", "lw": 0.5}


class Pen(NamedTuple):
    colour: str
    dashes: Any
    width: float
    marker: str
    size: float
    filled: bool
    layer: float

    def line(self, **changes: Any) -> dict[str, Any]:
        look = {"color": self.colour, "ls": self.dashes, "lw": self.width, "zorder": self.layer}
        return look | changes

    def dots(self, scale: float = 1.0) -> dict[str, Any]:
        face = self.colour if self.filled else "none"
        marks = {"marker": self.marker, "ms": self.size * scale, "mfc": face, "mew": 0.8}
        return self.line(ls="none", **marks)


# The rivals' dashes go over the winner's line, so that all show where they coincide.
PENS = (
    Pen("#005a8f", "-", 1.7, "o", 3.6, True, 4),
    Pen("#d55e00", (0, (4, 2.2)), 1.1, "s", 5.2, False, 5),
    Pen("#009e73", (0, (1, 1.5)), 1.3, "^", 5.6, False, 6),
)
COMPONENT = Pen("#005a8f", "-", 0.6, "", 0, False, 3)

_SETTINGS = {
    "font.size": NORMAL,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.labelpad": 3,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": NORMAL,
    "axes.titleweight": "bold",
    "hatch.linewidth": 0.5,
    "legend.fontsize": SMALL,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.fonttype": "none",
    "svg.hashsalt": "scheffe",
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in [("labelsize", SMALL), ("color", MUTED), ("major.size", 2.5)]
    },
}


def house_style() -> AbstractContextManager[None]:
    """Every setting is stated, so that the user's matplotlibrc has no say."""
    settings: dict[Any, Any] = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"
    }
    settings.update(_SETTINGS)
    return matplotlib.rc_context(settings)


def width_of(axes: Axes) -> float:
    """In inches."""
    return axes.bbox.width / axes.figure.dpi


def corner_note(axes: Axes, side: Literal["left", "right"], text: str) -> None:
    x, box = float(side == "right"), {"facecolor": "white", "lw": 0, "pad": 1, "alpha": 0.8}
    look = {"ha": side, "va": "top", "size": SMALL, "color": MUTED, "zorder": 7, "bbox": box}
    axes.text(0.01 + 0.98 * x, 0.985, text, look, transform=axes.transAxes)


def inches(text: str, size: float, *, bold: bool = False) -> float:
    font = FontProperties(size=size, weight="bold" if bold else "normal")
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) / 72


def shortened(text: str, room: float, size: float, *, bold: bool = False) -> str:
    """Users' text, made plain and cut to so many inches."""
    length = 200
    while length > 4 and (width := inches(cut := plain(text, length), size, bold=bold)) > room:
        length = min(len(cut) - 1, int(len(cut) * room / width) + 1)
    return plain(text, max(length, 4))


def folded(text: str, room: float, size: float, most_lines: int) -> list[str]:
    """Lines of at most so many inches. A mixture breaks between its components if it can."""
    text = plain(text, 1000)
    lines: list[str] = []
    while len(lines) < most_lines - 1 and (width := inches(text, size)) > room:
        fits = int(0.96 * len(text) * room / width)
        if (cut := text.rfind(" + ", fits // 2, fits + 2)) < 0:
            cut = max(text.rfind(" ", 0, fits), fits // 2)
        lines.append(shortened(text[:cut], room, size))
        text = text[cut:].lstrip()
    return [*lines, shortened(text, room, size)]
