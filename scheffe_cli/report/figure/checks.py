"""The CDF, QQ and PP panels, drawn from a fixed number of order statistics."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from scheffe_cli.arrays import Floats
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.report.figure.density import unrounded
from scheffe_cli.report.figure.regions import hatch_strays, is_stray
from scheffe_cli.report.figure.rulers import Ruler, padded
from scheffe_cli.report.figure.style import BARS, MUTED, PENS, RULE, SMALL, STRAY
from scheffe_cli.result import Result

_EVEN_RANKS, _TAIL_RANKS = 300, 60
_CURVE_POINTS = 300
TICKS = 6


def spread_ranks(count: int) -> Floats:
    """Ranks from 1 to count: all of them if they are few, and otherwise closest in the tails."""
    tail = np.geomspace(1, max(count / 30, 1), _TAIL_RANKS)
    return np.unique(np.rint(np.r_[tail, np.linspace(1, count, _EVEN_RANKS), count + 1 - tail]))


def _levels(result: Result) -> Floats:
    n = result.sample.n
    return np.clip((spread_ranks(n) - 0.5) / n, 1e-15, 1 - 1e-15)


def _known_points(sample: Sample, levels: Floats) -> tuple[Floats, Floats]:
    """Levels and the data's quantiles at them. Of a range, only the ends are known."""
    at = sample.position(levels)
    if sample.censoring is None:
        return levels, sample.values[at]
    seen = sample.were_seen()[at]
    ends = np.r_[sample.cells.lows, sample.cells.highs] if isinstance(sample.cells, Ranges) else []
    ends = np.unique(ends)[np.isfinite(np.unique(ends))]
    levels, values = np.r_[levels[seen], sample.before(ends)], np.r_[sample.values[at][seen], ends]
    order = np.lexsort((levels, values))
    return levels[order].clip(1e-15, 1 - 1e-15), values[order]


def draw_cdf(axes: Axes, result: Result, shown: Sequence[Distribution], ruler: Ruler) -> None:
    sample = result.sample
    levels, values = _known_points(sample, _levels(result))
    low, high = padded(ruler.place(values))
    x = np.unique(np.r_[values, ruler.value(np.linspace(low, high, _CURVE_POINTS))])
    places = np.repeat(ruler.place(x), 2)

    def steps(cdf_below: Floats, cdf_at: Floats) -> Floats:
        return np.column_stack([cdf_below, cdf_at]).ravel()

    data = steps(sample.below(x), sample.cdf(x))
    if sample.censoring is not None:
        data = np.interp(places, ruler.place(values), levels, np.nan, np.nan)
        shown = list(map(unrounded, shown))
    draw_cumulative(axes, places, data, [steps(each.below(x), each.cdf(x)) for each in shown])
    axes.set_xlim(low, high)
    ruler.mark(axes.xaxis, low, high, TICKS)
    hatch_strays(axes, result, ruler)
    entitle(axes, "CDF", ruler.remark)


def draw_cumulative(axes: Axes, places: Floats, data: Floats, curves: Sequence[Floats]) -> None:
    axes.plot(places, data, color=BARS, lw=3.6, solid_joinstyle="miter", gid="data")
    for curve, pen in zip(curves, PENS, strict=False):
        axes.plot(places, curve, **pen.line(lw=1.0), gid="candidate")
    axes.set(ylim=(-0.03, 1.03), ylabel="cumulative probability")
    Ruler().mark(axes.yaxis, 0, 1, TICKS)


def draw_qq(axes: Axes, result: Result, shown: Sequence[Distribution], ruler: Ruler) -> None:
    levels, values = _known_points(result.sample, _levels(result))
    observed = ruler.place(values)
    expected = [ruler.place(unrounded(each).ppf(levels)) for each in shown]
    # The first candidate's quantiles widen the frame, but not without limit.
    low, high = padded(observed, 1.0)
    framed = expected[0][(expected[0] >= low) & (expected[0] <= high)]
    draw_against(axes, expected, observed, ruler, padded(np.r_[observed, framed]))
    stray = is_stray(result, values)
    axes.plot(expected[0][stray], observed[stray], "x", color=STRAY, ms=4.5, mew=1, zorder=7)
    axes.set(xlabel="candidate's quantile", ylabel="data's quantile")
    entitle(axes, "QQ", ruler.remark)


def draw_pp(axes: Axes, expected: Sequence[Floats], observed: Floats) -> None:
    draw_against(axes, expected, observed, Ruler(), (-0.03, 1.03))
    axes.set(xlabel="candidate's CDF", ylabel="data's CDF")
    entitle(axes, "PP")


def cdfs_at_data(result: Result, shown: Sequence[Distribution]) -> tuple[list[Floats], Floats]:
    sample = result.sample
    levels, values = _known_points(sample, _levels(result))
    if sample.censoring is not None:
        return [each.before(values) for each in shown], levels
    values = np.unique(values)
    return [each.cdf(values) for each in shown], sample.cdf(values)


def draw_against(
    axes: Axes,
    expected: Sequence[Floats],
    observed: Floats,
    ruler: Ruler,
    limits: tuple[float, float],
    *,
    joined: bool = True,
) -> None:
    """The data against each candidate, which is right where it keeps to the diagonal."""
    axes.plot(limits, limits, color=RULE, lw=0.7, zorder=1)
    for places, pen in zip(expected, PENS, strict=False):
        points = np.unique(np.c_[places, observed], axis=0)
        if pen is PENS[0] or not joined or len(points) <= 20:
            look = pen.dots(0.9 if len(points) <= 40 else 0.45)
        else:
            look = pen.line(lw=1.0, zorder=2)
        axes.plot(*points.T, **look, gid="candidate")
    axes.set(xlim=limits, ylim=limits)
    for axis in (axes.xaxis, axes.yaxis):
        ruler.mark(axis, *limits, TICKS)


def entitle(axes: Axes, title: str, remark: str = "") -> None:
    axes.set_title(title)
    axes.set_title(remark, loc="right", size=SMALL, weight="normal", color=MUTED)
