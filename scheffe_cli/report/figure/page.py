"""The figure of a result: one in full, or a small panel for each group."""

from collections.abc import Sequence
from math import ceil

from matplotlib.figure import Figure

from scheffe_cli.report.figure import captions, checks, table
from scheffe_cli.report.figure.density import DensityPanel
from scheffe_cli.report.figure.labels import LabelPanels
from scheffe_cli.report.figure.rulers import full_ruler
from scheffe_cli.report.figure.sheet import GUTTER, MARGIN, MOST_PANELS, TEXT_WIDTH, Page
from scheffe_cli.report.figure.style import (
    MUTED,
    NORMAL,
    PENS,
    SMALL,
    shortened,
)
from scheffe_cli.report.histogram import histogram
from scheffe_cli.result import Result
from scheffe_cli.words import BLANK

_MOST_BINS, _MOST_BARS = 80, 20


def drawn(results: Sequence[Result]) -> Figure:
    if len(results) == 1 and results[0].group is None:
        return _in_full(results[0])
    return _small_multiples(results)


def _in_full(result: Result) -> Figure:
    page, sample, shown = Page(), result.sample, result.rounded[: len(PENS)]
    title, lines = captions.headline(result)
    page.title(title)
    page.paragraphs(lines, NORMAL)
    legend_top = page.top + 0.1
    page.top += 0.35
    main = page.panel(MARGIN + GUTTER, TEXT_WIDTH - GUTTER, 2.3)
    page.top += 2.3 + 0.75
    pitch = (TEXT_WIDTH + 0.06) / 3
    side = pitch - GUTTER - 0.06
    cdf, qq, pp = (page.panel(MARGIN + GUTTER + at * pitch, side, side) for at in range(3))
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
    table.draw_table(page.panel(MARGIN, TEXT_WIDTH, height), result, TEXT_WIDTH)
    page.top += height + 0.07
    page.paragraphs([*table.table_notes(result), *captions.notes(result)], SMALL, color=MUTED)
    return page.finished()


def _small_multiples(every_result: Sequence[Result]) -> Figure:
    page, results = Page(), every_result[:MOST_PANELS]
    title = f"{len(every_result):,} group{'s' * (len(every_result) > 1)}"
    if left_out := len(every_result) - len(results):
        title = f"The first {len(results)} of {title} ({left_out:,} not shown)"
    column = results[0].sample.column
    page.title(title if column is None else f"{title}: {column}")
    legend_top = page.top + 0.05
    page.top += 0.32
    across = min(len(results), 2 if len(results) <= 4 else 3)
    pitch = (TEXT_WIDTH + 0.15) / across
    height = min(0.42 * pitch, 2.2)
    for row in range(ceil(len(results) / across)):
        top = page.top
        for at, result in enumerate(results[row * across : (row + 1) * across]):
            page.top = top
            _group_panel(page, result, MARGIN + at * pitch, pitch - 0.15, height)
        page.top += height + 0.45
    names = ["winner", *["rival"] * any(r.deciding_set is not None for r in results)]
    page.legend(captions.legend_entries(results, names, page.figure.axes), legend_top)
    page.paragraphs(captions.group_notes(results), SMALL, color=MUTED)
    return page.finished()


def _group_panel(page: Page, result: Result, left: float, width: float, height: float) -> None:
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
