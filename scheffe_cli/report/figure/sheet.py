"""A page that panels and text are laid out on, in inches from its top left corner."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, ScaledTranslation

from scheffe_cli.report.figure.style import LARGE, SMALL, folded, inches, shortened

MOST_PANELS = 24
_WIDTH, MARGIN = 7.2, 0.15
TEXT_WIDTH = _WIDTH - 2 * MARGIN
# Room for a panel's ticks and axis title.
GUTTER = 0.6


class Page:
    """Filled from the top down, and cut to length at the end."""

    def __init__(self) -> None:
        self.figure = Figure(figsize=(_WIDTH, 1))
        self.top = MARGIN
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}
        scale = self.figure.dpi_scale_trans
        corner = ScaledTranslation(0, 1, self.figure.transFigure)  # type: ignore[arg-type]
        self._inches = Affine2D().scale(1, -1) + scale + corner

    def text(self, left: float, text: str, size: float, **look: Any) -> None:
        self.top += size / 72
        self.figure.text(left, self.top, text, size=size, transform=self._inches, **look)
        self.top += 0.42 * size / 72

    def title(self, text: str) -> None:
        self.text(MARGIN, shortened(text, TEXT_WIDTH, LARGE, bold=True), LARGE, weight="bold")

    def paragraphs(self, texts: Sequence[str], size: float, **look: Any) -> None:
        for text in texts:
            for line in folded(text, TEXT_WIDTH, size, 4):
                self.text(MARGIN, line, size, **look)

    def panel(self, left: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes((left / _WIDTH, 0, width / _WIDTH, 1))
        self._boxes[axes] = left, self.top, width, height
        return axes

    def narrow(self, axes: Axes, by: float) -> None:
        left, top, width, height = self._boxes[axes]
        self._boxes[axes] = left, top, width - by, height
        axes.set_position((left / _WIDTH, 0, (width - by) / _WIDTH, 1))

    def legend(self, entries: list[tuple[Artist, str]], top: float) -> None:
        """In one row: the candidates' names share the room that the keys leave."""
        handles, names = zip(*entries, strict=True)
        room, widest = TEXT_WIDTH - 0.42 * len(names), 3.0
        while sum(min(inches(name[:200], SMALL), widest) for name in names) > room:
            widest *= 0.95
        legend = self.figure.legend(
            handles,
            [" "] * len(names),
            loc="upper left",
            ncols=len(names),
            bbox_to_anchor=(MARGIN, top),
            bbox_transform=self._inches,
            borderaxespad=0,
            borderpad=0,
            columnspacing=1.4,
            handlelength=2.2,
            handletextpad=0.5,
        )
        # Named afterwards, since some versions drop an entry that starts with an underscore.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(shortened(name, widest, SMALL))

    def finished(self) -> Figure:
        length = self.top + MARGIN
        self.figure.set_size_inches(_WIDTH, length)
        for axes, (left, top, width, height) in self._boxes.items():
            bottom = 1 - (top + height) / length
            axes.set_position((left / _WIDTH, bottom, width / _WIDTH, height / length))
        return self.figure
