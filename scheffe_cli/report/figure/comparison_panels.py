"""Two samples on one pair of axes, with the place that has changed shaded."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from scipy import special

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.comparison.cells import span
from scheffe_cli.comparison.pooled import Pooled
from scheffe_cli.comparison.result import Comparison, Miss
from scheffe_cli.data.prepare import with_cells
from scheffe_cli.data.ranges import Ranges
from scheffe_cli.data.sample import Sample
from scheffe_cli.report.figure.labels import name_bars
from scheffe_cli.report.figure.rulers import Ruler, bulk_ruler, full_ruler, padded
from scheffe_cli.report.figure.style import BARS, PENS, SET_BAND, SMALL, corner_note
from scheffe_cli.report.histogram import Histogram, histogram
from scheffe_cli.words import percent

BEFORE: dict[str, Any] = {"facecolor": BARS, "lw": 0}
AFTER: dict[str, Any] = {"facecolor": PENS[0].colour + "22", "edgecolor": PENS[0].colour, "lw": 1.2}
_MOST_BINS, _POINTS = 60, 1000
# A change of a smaller share than this is too low to see among the bars.
_VISIBLE = 0.02
_PERCENT = FuncFormatter(lambda share, _: f"{100 * share:.8g}%")


@dataclass(frozen=True, eq=False)
class Overlay:
    found: Comparison
    pooled: Pooled

    @classmethod
    def of(cls, found: Comparison) -> Self | None:
        """None unless both sides hold numbers, and more than a few distinct ones."""
        before, after = found.before.sample, found.after.sample
        if before is None or after is None or found.labels:
            return None
        return cls(found, Pooled(before, after))

    @property
    def samples(self) -> tuple[Sample, Sample]:
        return self.pooled.before, self.pooled.after

    @cached_property
    def blend(self) -> Sample:
        """Equal parts of both, from their least values to their greatest, to lay out the axes."""
        levels = np.linspace(0, 1, min(*(sample.n for sample in self.samples), 10 * _POINTS) + 1)
        drawn = np.concatenate([sample.quantile(levels) for sample in self.samples])
        values, counts = np.unique(drawn, return_counts=True)
        steps = [sample.lattice.step for sample in self.samples if sample.lattice is not None]
        return with_cells(Sample(values, np.r_[0, counts.cumsum()]), max(steps, default=None))

    @cached_property
    def bins(self) -> Histogram:
        bins = histogram(self.blend, _MOST_BINS)
        if any(isinstance(sample.cells, Ranges) for sample in self.samples):
            return self._whole_ranges(bins)
        if self.miss is None or bins.logarithmic:
            return bins
        # A change that lies a little way beyond the bulk is brought into view.
        edges, (low, high) = bins.edges, _ends(self.miss)
        least, most = self.blend.quantile(floats(0.0005, 0.9995))
        width, count = edges[1] - edges[0], len(edges)
        more = floats(edges[0] - least, most - edges[-1]) // width + 1
        more = np.where((high < edges[1], low > edges[-2]) & (more < 2 * count), more.clip(0), 0)
        edges = edges[0] + width * np.arange(-more[0], count + more[1])
        return Histogram(edges, np.diff(self.blend.before(edges)), False) if more.any() else bins

    def _whole_ranges(self, bins: Histogram) -> Histogram:
        """Bins that cut no bucket. Open ranges are left to the notes in the corners."""
        lower, upper = self.pooled.edges(bins.edges)
        edges = np.where(np.isinf(lower), upper, lower)
        if any(s.censoring is not None and s.censoring.exact is None for s in self.samples):
            edges = np.ravel(self.pooled.edges(self.blend.values))
        if len(edges := np.unique(edges[np.isfinite(edges)])) < 2:
            return bins
        widths = np.diff(edges)
        logarithmic = bins.logarithmic or bool(edges[0] > 0 and widths[-1] > 10 * widths[0])
        return Histogram(edges, np.diff(self.blend.before(edges)), logarithmic)

    @cached_property
    def miss(self) -> Miss | None:
        return next((miss for miss in self.found.misses if not miss.missing), None)

    @property
    def hides_change(self) -> bool:
        """Whether the bars would leave out the change, or show it too small to see."""
        if self.miss is None:
            return False
        low, high = _ends(self.miss)
        outside = low >= self.bins.edges[-1] or high <= self.bins.edges[0]
        return bool(outside or abs(self.miss.after - self.miss.before) < _VISIBLE)

    def draw_shares(self, axes: Axes, ticks: int, *, named: bool = True) -> None:
        """A wider bin is drawn lower, so that areas are true."""
        edges, ruler = self.bins.edges, bulk_ruler(self.blend, self.bins)
        places = ruler.place(edges)
        widths = np.diff(places) / np.median(np.diff(places))
        cdfs = np.array([sample.before(edges) for sample in self.samples])
        heights = np.diff(cdfs) / widths
        for height, look, name in zip(heights, (BEFORE, AFTER), ("before", "after"), strict=True):
            axes.stairs(height, places, fill=True, gid=name, zorder=2, **look)
        axes.set_ylim(0, 1.15 * heights.max())
        _mark_shares(axes, "share of values")
        self._finish(axes, ruler, places, ticks, named, np.diff(places).min() / 2)
        for side, (before, after) in (("left", cdfs[:, 0]), ("right", 1 - cdfs[:, -1])):
            if max(before, after) > 0.002:
                text = f"{percent(before)} before and {percent(after)} after"
                if side == "left":
                    corner_note(axes, "left", f"← {text}")
                else:
                    corner_note(axes, "right", f"{text} →")

    def draw_cumulative(self, axes: Axes, ticks: int, *, named: bool = True) -> None:
        """On a scale of log odds, where a rare change in a tail is as plain as a common one."""
        ruler = full_ruler(self.blend, self.bins)
        ends = ruler.place(self.blend.values[[0, -1]])
        reach = np.log(2 * max(sample.n for sample in self.samples))
        pens = (BARS, 3.0), (PENS[0].colour, 1.2)
        for sample, (colour, width) in zip(self.samples, pens, strict=True):
            at = np.unique(sample.position(special.expit(np.linspace(-reach, reach, _POINTS))))
            odds = special.logit(np.r_[0, sample.cumulative[at + 1] / sample.n])
            # The share rises at a value, and somewhere across a bucket or a rounded value's cell.
            x = np.ravel(span(sample, sample.values[at]), "F")
            y = np.repeat(odds.clip(-reach, reach), 2)[1:-1]
            known = np.isfinite(x)
            axes.plot(ruler.place(x[known]), y[known], color=colour, lw=width)
        decades = int(reach / np.log(10))
        stride = 1 + decades // (ticks // 2 + 1)
        rare = 10.0 ** -np.arange(stride, decades + 1, stride)
        shares = np.r_[rare[::-1], 0.5, 1 - rare]
        axes.set_yticks(special.logit(shares), [_PERCENT(share) for share in shares])
        axes.set_ylim(-reach, reach)
        axes.set_ylabel("share at or below", size=SMALL)
        self._finish(axes, ruler, ends, ticks, named, 0.0)

    def _finish(
        self, axes: Axes, ruler: Ruler, places: Floats, ticks: int, named: bool, reach: float
    ) -> None:
        """`reach` widens the shading of whole numbers to their bars."""
        low, high = padded(places, 0.02)
        axes.set_xlim(low, high)
        ruler.mark(axes.xaxis, low, high, ticks)
        name = (self.found.column or "value") if named else "value"
        title = ruler.title(name + f" ({self.found.unit})" * bool(self.found.unit), 3)
        if named or ruler.origin or ruler.unit != 1 or ruler.remark:
            axes.set_xlabel(title + f" ({ruler.remark})" * bool(ruler.remark), size=SMALL)
        if self.miss is None:
            return
        ends = _ends(self.miss)
        censored = self.found.before.censored or self.found.after.censored
        if reach and not censored and (lattice := self.blend.lattice) is not None:
            ends += floats(-0.5, 0.5) * lattice.step
        start, end = np.where(np.isinf(ends), ends, ruler.place(np.nan_to_num(ends)))
        least = (high - low) / 150
        if end - start < 2 * least:
            start, end = start - least, end + least
        if start < high and end > low:
            axes.axvspan(max(start, low), min(end, high), zorder=0, gid="change", **SET_BAND)


def draw_bars(axes: Axes, found: Comparison, most: int) -> None:
    """For the labels that have changed the most, and the missing rows."""
    bars = [(share.label, share.before, share.after) for share in found.labels[:most]]
    bars.sort(key=lambda bar: float(bar[0]) if found.changes else -bar[1] - bar[2])
    changed = [at for at, bar in enumerate(bars) if any(_holds(m, bar[0]) for m in found.misses)]
    if most and (hidden := len(found.labels) - len(bars)):
        corner_note(axes, "right", f"{hidden:,} more changed less")
    if found.before.missing or found.after.missing:
        changed += [len(bars)] * any(miss.missing for miss in found.misses)
        before, after = (side.missing / side.rows for side in (found.before, found.after))
        bars.append(("(missing)", before, after))
    names, *heights = zip(*bars, strict=True)
    places = np.arange(len(bars))
    for offset, height, look in zip((-0.19, 0.19), heights, (BEFORE, AFTER), strict=True):
        axes.bar(places + offset, height, 0.35, zorder=2, **look)
    for at in changed:
        axes.axvspan(at - 0.47, at + 0.47, zorder=0, gid="change", **SET_BAND)
    axes.set(xlim=(-0.5, len(bars) - 0.5), ylim=(0, 1.15 * np.max(heights)))
    _mark_shares(axes, "share of rows")
    name_bars(axes, list(names))


def _holds(miss: Miss, name: str) -> bool:
    if miss.low is None and miss.high is None:
        return miss.label == name
    low, high = _ends(miss)
    return bool(low <= float(name) <= high)


def _ends(miss: Miss) -> Floats:
    low, high = miss.low, miss.high
    return floats(-np.inf if low is None else low, np.inf if high is None else high)


def _mark_shares(axes: Axes, title: str) -> None:
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(_PERCENT)
    axes.set_ylabel(title, size=SMALL)
