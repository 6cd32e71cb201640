"""The main panel for numbers: the data's histogram, with the candidates over it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.report.figure.regions import hatch_strays, shade_deciding_set
from scheffe_cli.report.figure.rulers import Ruler, bulk_ruler, padded
from scheffe_cli.report.figure.style import (
    BARS,
    COMPONENT,
    MUTED,
    PENS,
    SMALL,
    Pen,
    corner_note,
    width_of,
)
from scheffe_cli.report.histogram import Histogram, on_cell_edges
from scheffe_cli.result import Result
from scheffe_cli.words import percent

_CURVE_POINTS = 500
_MOST_SPIKES = 60
_MOST_COMPONENTS = 12
# Up to this many cells, each is a dot: for counts, and for a density that rounding has coarsened.
_DOTTED_COUNTS, _DOTTED_CELLS = 45, 16


def unrounded(distribution: Distribution) -> Distribution:
    return Distribution(tuple(replace(term, rounding=None) for term in distribution.terms))


def components(result: Result) -> list[Distribution]:
    """The weighted parts of a winning mixture. Its atoms are drawn as spikes instead."""
    terms = result.rounded[0].part("continuous", "whole").terms
    if result.winner is None or not 1 < len(terms) <= _MOST_COMPONENTS:
        return []
    return [Distribution((term,)) for term in terms]


@dataclass(frozen=True, eq=False)
class DensityPanel:
    """Heights are mass over width on the axis, so that areas are true on a log axis too."""

    result: Result
    bins: Histogram
    shown: Sequence[Distribution]

    @property
    def sample(self) -> Sample:
        return self.result.sample

    @cached_property
    def ruler(self) -> Ruler:
        return bulk_ruler(self.sample, self.bins)

    @cached_property
    def cells(self) -> float:
        """How many of the data's cells the bins cover."""
        if self.sample.lattice is None:
            return np.inf
        return float(np.rint(np.ptp(self.bins.edges) / self.sample.lattice.step))

    @property
    def bar_per_cell(self) -> bool:
        return self.cells == len(self.bins.observed) and not self.bins.logarithmic

    @cached_property
    def log_heights(self) -> bool:
        """A tail that falls from the very start over decades shows only on log-log axes."""
        if not self.bins.logarithmic or len(self.spikes):
            return False
        return bool((self.bins.observed / np.diff(self.ruler.place(self.bins.edges))).argmax() < 2)

    @cached_property
    def spikes(self) -> Floats:
        """Values with a probability of their own, which no density can show."""
        sample, levels = self.sample, np.linspace(0.001, 0.999, 500)
        found = [term.ppf(levels) for each in self.shown for term in self._split(each)[1].terms]
        if sample.lattice is None and sample.censoring is None:
            common = sample.quantile(levels)
            found.append(common[sample.mass_at(common) >= np.clip(3 / sample.n, 0.05, 1)])
        points = np.unique(np.concatenate([floats(), *found]))
        low, high = padded(self.ruler.place(self.bins.edges), 0.5)
        points = points[(self.ruler.place(points) >= low) & (self.ruler.place(points) <= high)]
        masses = np.max([sample.mass_at(points), *(d.mass_at(points) for d in self.shown)], 0)
        return np.sort(points[np.argsort(-masses, kind="stable")[:_MOST_SPIKES]])

    def _split(self, whole: Distribution) -> tuple[Distribution, Distribution]:
        """The part that is drawn as a curve, and the part that is drawn as spikes."""
        if self.sample.censoring is not None:
            return whole.part("continuous", "whole"), whole.part("atoms")
        if self.sample.lattice is None:
            return whole.part("continuous"), whole.part("whole", "atoms")
        if self.bar_per_cell or not whole.has("continuous"):
            return whole, whole.part()
        return whole.part("continuous", "whole"), whole.part("atoms")

    def draw(self, axes: Axes, ticks: int) -> None:
        low, high = self._limits()
        axes.set_xlim(low, high)
        self.ruler.mark(axes.xaxis, low, high, ticks)
        bars = self._bar_heights()
        parts = [(part, COMPONENT) for part in components(self.result)]
        peaks = [
            self._curve(axes, self._split(each)[0], pen)
            for each, pen in [*zip(self.shown, PENS, strict=False), *parts]
        ]
        floor = self._scale_heights(axes, bars, peaks[: len(self.shown)], ticks // 2 + 1)
        edges, heights = self.ruler.place(self.bins.edges), np.maximum(self._raised(bars), floor)
        axes.stairs(heights, edges, baseline=floor, fill=True, color=BARS, lw=0, gid="data")
        if len(bars) <= 6 * ticks:
            axes.vlines(edges[1:-1], floor, np.minimum(heights[1:], heights[:-1]), "white", lw=0.5)
        shade_deciding_set(axes, self.result, self.ruler, self.spikes)
        hatch_strays(axes, self.result, self.ruler)
        self._note_what_is_off_the_scale(axes)
        if len(self.spikes):
            self._draw_spikes(axes.twinx(), ticks // 2 + 1)

    @property
    def height_title(self) -> str:
        if self.bar_per_cell:
            return "probability"
        if self.log_heights:
            return "density (log scale)"
        return "density per decade" if self.bins.logarithmic else "density"

    def _limits(self) -> tuple[float, float]:
        """The bins, and a little more where a candidate goes on and no data would be hidden."""
        low, high = padded(self.ruler.place(np.r_[self.bins.edges, self.spikes]), 0.02)
        if self.bins.logarithmic:
            return low, high
        tails = self.ruler.place(
            np.concatenate([d.ppf(floats(0.01, 0.99)) for d in self.shown[:2]])
        )
        before, after = self._off_the_scale
        spare = (high - low) / 4
        return (
            low if before else float(np.clip(np.nanmin(tails), low - spare, low)),
            high if after else float(np.clip(np.nanmax(tails), high, high + spare)),
        )

    def _widths(self, edges: Floats) -> Floats:
        if self.bar_per_cell and self.sample.lattice is not None:
            return np.diff(edges) / self.sample.lattice.step
        return np.diff(edges if self.log_heights else self.ruler.place(edges))

    def _raised(self, heights: Floats) -> Floats:
        return np.log10(np.maximum(heights, 1e-320)) if self.log_heights else heights

    def _bar_heights(self) -> Floats:
        edges = self.bins.edges
        in_spikes = np.histogram(self.spikes, edges, weights=self.sample.mass_at(self.spikes))[0]
        rest = self.bins.observed - in_spikes
        return np.where(rest > 1e-14, rest, 0) / self._widths(edges)

    def _curve(self, axes: Axes, part: Distribution, pen: Pen) -> float:
        """Draw the mass of many thin slices, which misses no narrow peak. Return the top."""
        if not part.terms:
            return 0.0
        edges = np.unique(self.ruler.value(np.linspace(*axes.get_xlim(), _CURVE_POINTS + 1)))
        if self.bins.logarithmic:
            edges = edges[edges >= self.bins.edges[0]]
        counts = part.has("whole") or part.has("atoms")
        dotted = self.cells <= (_DOTTED_COUNTS if counts else _DOTTED_CELLS)
        if (lattice := self.sample.lattice) and (counts or dotted or self.bins.logarithmic):
            edges = on_cell_edges(edges, lattice)
        else:
            part = unrounded(part)
        heights = np.maximum(np.diff(part.before(edges)), 0) / self._widths(edges)
        places, look = self.ruler.place(edges[:-1] / 2 + edges[1:] / 2), pen.line()
        if dotted:
            look = pen.dots(min(1, 8 * width_of(axes) / self.cells)) | pen.line(lw=0.6)
        drawn = np.where(heights > 0, heights, np.nan) if dotted or self.log_heights else heights
        name = "component" if pen is COMPONENT else "candidate"
        axes.plot(places, self._raised(drawn), **look, gid=name)
        return float(heights[np.isfinite(heights)].max(initial=0))

    def _scale_heights(self, axes: Axes, bars: Floats, peaks: list[float], ticks: int) -> float:
        """Leave room for the curves, but not so much that a pole flattens the data."""
        tallest = bars.max() or max(peaks)
        top = max(tallest, min(peaks[0], 1.7 * tallest), min(max(peaks), 1.3 * tallest))
        if self.log_heights:
            floor, top = np.log10(bars[bars > 0].min() / 5), np.log10(top * 5)
        else:
            floor, top = 0.0, 1.13 * top
        axes.set_ylim(floor, top or 1)
        Ruler("log" if self.log_heights else "linear").mark(axes.yaxis, floor, top or 1, ticks)
        axes.yaxis.set_visible(bool(top or floor))
        return float(floor)

    @property
    def _off_the_scale(self) -> tuple[float, float]:
        before = float(self.sample.before(self.bins.edges[:1])[0])
        if self.sample.censoring is not None and not self.sample.were_seen()[0]:
            before = min(max(before, self.sample.counts[0] / self.sample.n), self.bins.left_out)
        return before, round(self.bins.left_out - before, 12)

    def _note_what_is_off_the_scale(self, axes: Axes) -> None:
        before, after = (
            count if (count := round(share * self.sample.n)) < 100 else percent(share)
            for share in self._off_the_scale
        )
        if before:
            corner_note(axes, "left", f"← {before} below")
        if after:
            corner_note(axes, "right", f"{after} above →")

    def _draw_spikes(self, axes: Axes, ticks: int) -> None:
        places, observed = self.ruler.place(self.spikes), self.sample.mass_at(self.spikes)
        axes.vlines(places, 0, observed, MUTED, lw=2, gid="data-spikes")
        top = observed.max()
        for each, pen in zip(self.shown, PENS, strict=False):
            masses = each.mass_at(self.spikes)
            axes.plot(places[masses > 0], masses[masses > 0], **pen.dots(1.3), gid="spikes")
            top = max(top, masses.max())
        axes.set_ylim(0, 1.13 * top or 1)
        Ruler().mark(axes.yaxis, *axes.get_ylim(), ticks)
        axes.spines["right"].set_visible(True)
        axes.set_ylabel("spike probability", size=SMALL if ticks < 4 else None)
