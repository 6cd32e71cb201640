"""Laying the panels out on a page, in inches from its top left corner."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, ScaledTranslation

from scheffe_cli.report.figure import captions, checks, table
from scheffe_cli.report.figure.density import DensityPanel
from scheffe_cli.report.figure.labels import LabelPanels
from scheffe_cli.report.figure.rulers import full_ruler
from scheffe_cli.report.figure.style import (
    LARGE,
    MUTED,
    NORMAL,
    PENS,
    SMALL,
    folded,
    house_style,
    inches,
    shortened,
)
from scheffe_cli.report.histogram import histogram
from scheffe_cli.result import Result
from scheffe_cli.words import BLANK

MOST_PANELS = 24
_WIDTH, _MARGIN = 7.2, 0.15
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
# Room for a panel's ticks and axis title.
_GUTTER = 0.6
_MOST_BINS, _MOST_BARS = 80, 20
_NO_DATES: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class _Page:
    """Filled from the top down, and cut to length at the end."""

    def __init__(self) -> None:
        self.figure = Figure(figsize=(_WIDTH, 1))
        self.top = _MARGIN
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}
        scale = self.figure.dpi_scale_trans
        corner = ScaledTranslation(0, 1, self.figure.transFigure)  # type: ignore[arg-type]
        self._inches = Affine2D().scale(1, -1) + scale + corner

    def text(self, left: float, text: str, size: float, **look: Any) -> None:
        self.top += size / 72
        self.figure.text(left, self.top, text, size=size, transform=self._inches, **look)
        self.top += 0.42 * size / 72

    def title(self, text: str) -> None:
        self.text(_MARGIN, shortened(text, _TEXT_WIDTH, LARGE, bold=True), LARGE, weight="bold")

    def paragraphs(self, texts: Sequence[str], size: float, **look: Any) -> None:
        for text in texts:
            for line in folded(text, _TEXT_WIDTH, size, 4):
                self.text(_MARGIN, line, size, **look)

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
        room, widest = _TEXT_WIDTH - 0.42 * len(names), 3.0
        while sum(min(inches(name[:200], SMALL), widest) for name in names) > room:
            widest *= 0.95
        legend = self.figure.legend(
            handles,
            [" "] * len(names),
            loc="upper left",
            ncols=len(names),
            bbox_to_anchor=(_MARGIN, top),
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
        length = self.top + _MARGIN
        self.figure.set_size_inches(_WIDTH, length)
        for axes, (left, top, width, height) in self._boxes.items():
            bottom = 1 - (top + height) / length
            axes.set_position((left / _WIDTH, bottom, width / _WIDTH, height / length))
        return self.figure


def rendered(results: Sequence[Result], file_format: str) -> bytes:
    content = BytesIO()
    with house_style():
        drawn(results).savefig(content, format=file_format, metadata=_NO_DATES.get(file_format))
    return content.getvalue()


def drawn(results: Sequence[Result]) -> Figure:
    if len(results) == 1 and results[0].group is None:
        return _in_full(results[0])
    return _small_multiples(results)


def _in_full(result: Result) -> Figure:
    page, sample, shown = _Page(), result.sample, result.rounded[: len(PENS)]
    title, lines = captions.headline(result)
    page.title(title)
    page.paragraphs(lines, NORMAL)
    legend_top = page.top + 0.1
    page.top += 0.35
    main = page.panel(_MARGIN + _GUTTER, _TEXT_WIDTH - _GUTTER, 2.3)
    page.top += 2.3 + 0.75
    pitch = (_TEXT_WIDTH + 0.06) / 3
    side = pitch - _GUTTER - 0.06
    cdf, qq, pp = (page.panel(_MARGIN + _GUTTER + at * pitch, side, side) for at in range(3))
    page.top += side + 0.55

    if sample.labels is not None:
        labels = LabelPanels(result, shown)
        labels.draw(main, _MOST_BARS)
        main.set_ylabel("probability")
        labels.draw_checks(cdf, qq, pp)
    else:
        bins, name = histogram(sample, _MOST_BINS), sample.column or "value"
        density, ruler = DensityPanel(result, bins, shown), full_ruler(sample, bins)
        if len(density.spikes):
            page.narrow(main, 0.45)
        density.draw(main, 10)
        remark = " (log scale)" * bins.logarithmic
        main.set(xlabel=density.ruler.title(name, 4) + remark, ylabel=density.height_title)
        checks.draw_cdf(cdf, result, shown, ruler)
        cdf.set_xlabel(ruler.title(name, 1.1))
        checks.draw_qq(qq, result, shown, ruler)
        checks.draw_pp(pp, *checks.cdfs_at_data(result, shown))

    names = [row.name for row in result.table[: len(shown)]]
    page.legend(
        captions.legend_entries([result], names, page.figure.axes),
        legend_top,
    )
    height = table.table_height(result)
    table.draw_table(page.panel(_MARGIN, _TEXT_WIDTH, height), result, _TEXT_WIDTH)
    page.top += height + 0.07
    page.paragraphs([*table.table_notes(result), *captions.notes(result)], SMALL, color=MUTED)
    return page.finished()


def _small_multiples(every_result: Sequence[Result]) -> Figure:
    page, results = _Page(), every_result[:MOST_PANELS]
    title = f"{len(every_result):,} group{'s' * (len(every_result) > 1)}"
    if left_out := len(every_result) - len(results):
        title = f"The first {len(results)} of {title} ({left_out:,} not shown)"
    column = results[0].sample.column
    page.title(title if column is None else f"{title}: {column}")
    legend_top = page.top + 0.05
    page.top += 0.32
    across = min(len(results), 2 if len(results) <= 4 else 3)
    pitch = (_TEXT_WIDTH + 0.15) / across
    height = min(0.42 * pitch, 2.2)
    for row in range(ceil(len(results) / across)):
        top = page.top
        for at, result in enumerate(results[row * across : (row + 1) * across]):
            page.top = top
            _group_panel(page, result, _MARGIN + at * pitch, pitch - 0.15, height)
        page.top += height + 0.45
    names = ["winner", *["rival"] * any(r.deciding_set is not None for r in results)]
    page.legend(captions.legend_entries(results, names, page.figure.axes), legend_top)
    page.paragraphs(captions.group_notes(results), SMALL, color=MUTED)
    return page.finished()


def _group_panel(page: _Page, result: Result, left: float, width: float, height: float) -> None:
    name = shortened(result.group or BLANK, width, NORMAL, bold=True)
    page.text(left, name, NORMAL, weight="bold")
    winner, facts = captions.group_lines(result, width)
    page.text(left, shortened(winner, width, SMALL), SMALL)
    page.text(left, shortened(facts, width, SMALL), SMALL, color=MUTED)
    page.top += 0.04
    axes = page.panel(left + 0.5, width - 0.5, height)
    sample = result.sample
    shown = result.rounded[: 1 + (result.deciding_set is not None)]
    if sample.labels is not None:
        LabelPanels(result, shown).draw(axes, int(3.5 * width))
        axes.set_ylabel("probability", size=SMALL)
        return
    density = DensityPanel(result, histogram(sample, _MOST_BINS // 2), shown)
    if len(density.spikes):
        page.narrow(axes, 0.4)
    density.draw(axes, 5)
    axes.set_ylabel(density.height_title, size=SMALL)
    ruler = density.ruler
    if ruler.origin or ruler.unit != 1 or ruler.remark:
        axes.set_xlabel(ruler.remark or ruler.title("value", 1), size=SMALL, labelpad=1)
