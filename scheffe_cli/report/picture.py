"""The data with the winner over them, in a few lines of text."""

import numpy as np

from scheffe_cli.report.histogram import histogram
from scheffe_cli.report.parameters import location_digits
from scheffe_cli.result import Result
from scheffe_cli.words import WIDTH, Line, display_width, number, padded, percent, plain

_HEIGHT = 5
_COLUMNS = WIDTH - 8
_BLOCKS = " ▁▂▃▄▅▆▇█"
_MARK = "•"
_MOST_LABELS = 6


def picture(result: Result) -> list[Line]:
    return _numbers(result) if result.sample.labels is None else _labels(result)


def _numbers(result: Result) -> list[Line]:
    bins = histogram(result.sample, _COLUMNS)
    if (censoring := result.sample.censoring) and censoring.common and censoring.exact is None:
        bins = bins.in_columns(_COLUMNS)
    # On a log axis the first bins of rounded data are wider than the rest.
    spans = np.diff(np.log(bins.edges)) if bins.logarithmic and bins.edges[0] > 0 else 1.0
    observed, expected = bins.observed / spans, bins.expected(result.rounded[0]) / spans
    # A lone spike runs off the top, rather than flatten all the rest.
    runner_up = np.sort(observed)[-2:][0] if len(observed) > 8 else 0
    tallest = min(observed.max(), 3 * runner_up or 1)
    top = max(tallest, min(expected.max(), 1.5 * tallest))
    eighths = np.ceil(observed / top * _HEIGHT * 8 - 1e-9).astype(int)
    marks = np.where(
        expected > top / 50, np.minimum(expected / top * _HEIGHT, _HEIGHT - 0.5), -1
    ).astype(int)
    width = max(min(_COLUMNS // len(eighths), 5), 1)
    rows = []
    for level in reversed(range(_HEIGHT)):
        cells = []
        for height, mark in zip(eighths.tolist(), marks.tolist(), strict=True):
            block = _BLOCKS[min(max(height - 8 * level, 0), 8)]
            cells.append((_MARK if mark == level else block).center(width, block))
        rows.append(Line(("  " + "".join(cells)).rstrip(), "cyan"))

    half = 0.0 if result.sample.lattice is None else result.sample.lattice.step / 2
    digits = location_digits(result.sample) - 1
    low, high = number(bins.edges[0] + half, digits), number(bins.edges[-1] - half, digits)
    legend = f"bars: data, {_MARK} winner" + ", log axis" * bins.logarithmic
    if bins.left_out >= 0.005:
        legend += f", {percent(bins.left_out)} off the scale"
    room = width * len(eighths) - len(low) - len(high)
    if room >= len(legend) + 4:
        return [*rows, Line(f"  {low}{legend.center(room)}{high}", "dim")]
    axis = f"  {low}{' ' * max(room, 1)}{high}"
    if len(axis) + 3 + len(legend) <= WIDTH:
        return [*rows, Line(f"{axis}   {legend}", "dim")]
    return [*rows, Line(axis, "dim"), Line(f"  {legend}", "dim")]


def _labels(result: Result) -> list[Line]:
    sample = result.sample
    assert sample.labels is not None
    codes = np.arange(float(len(sample.labels)))
    observed = sample.mass_at(codes)
    with np.errstate(all="ignore"):
        expected = result.rounded[0].mass_at(codes)
    largest = np.maximum(observed, expected)
    shown = np.argsort(-largest, kind="stable")[:_MOST_LABELS]
    names = [plain(sample.labels[code], 20) for code in shown]
    rows = []
    for name, code in zip(names, shown, strict=True):
        bar, mark = (round(share[code] / largest.max() * 36) for share in (observed, expected))
        cells = ("█" * bar).ljust(37)
        shares = f"{percent(observed[code]):>6}, {_MARK} {percent(expected[code])}"
        name = padded(name, max(map(display_width, names)))
        rows.append(Line(f"  {name} {cells[:mark]}{_MARK}{cells[mark + 1 :]} {shares}", "cyan"))
    more = f", {len(codes) - len(shown):,} rarer labels not shown" * (len(codes) > len(shown))
    return [*rows, Line(f"  bars: data, {_MARK} winner{more}", "dim")]
