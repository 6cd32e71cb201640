"""The panels for labels, which have no order but that of their probabilities."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from scheffe_cli.arrays import Floats
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.report.figure import checks
from scheffe_cli.report.figure.regions import in_set, shade
from scheffe_cli.report.figure.rulers import Ruler, padded
from scheffe_cli.report.figure.style import (
    BARS,
    PENS,
    SMALL,
    corner_note,
    inches,
    shortened,
    width_of,
)
from scheffe_cli.result import Result
from scheffe_cli.words import percent

_MANY_LABELS = 50


class LabelPanels:
    def __init__(self, result: Result, shown: Sequence[Distribution]) -> None:
        self.result, sample = result, result.sample
        assert sample.labels is not None
        self.labels = sample.labels
        codes = np.arange(float(len(self.labels)))
        self.observed = sample.mass_at(codes)
        self.expected = [each.mass_at(codes) for each in shown]

    def draw(self, axes: Axes, most: int) -> None:
        """Bars for the labels that the data or the first candidate make the most of."""
        codes = np.argsort(-np.maximum(self.observed, self.expected[0]), kind="stable")[:most]
        codes = codes[np.argsort(-self.observed[codes], kind="stable")]
        places = np.arange(float(len(codes)))
        axes.bar(places, self.observed[codes], 0.7, color=BARS, gid="data")
        for masses, pen in zip(self.expected, PENS, strict=False):
            axes.plot(places, masses[codes], **pen.dots(1.2), clip_on=False, gid="candidate")
        top = 1.15 * max(shares[codes].max() for shares in (self.observed, *self.expected))
        axes.set(xlim=(-0.5, len(codes) - 0.5), ylim=(0, top))
        Ruler().mark(axes.yaxis, 0, top, 4)
        name_bars(axes, [self.labels[code] for code in codes])
        if (sets := self.result.deciding_set) is not None:
            shade(axes, np.r_[places, len(codes)] - 0.5, in_set(sets, codes.astype(float), None))
        if more := len(self.labels) - len(codes):
            text = f"{more:,} more hold {percent(1 - self.observed[codes].sum())} →"
            corner_note(axes, "right", text)

    def draw_checks(self, cdf: Axes, qq: Axes, pp: Axes) -> None:
        """In the first candidate's order, since sorting by the data would flatter their noise."""
        order = np.argsort(-np.round(self.expected[0], 15), kind="stable")
        count = len(order)
        ranks = np.union1d(checks.spread_ranks(count), np.rint(np.geomspace(1, count, 100)))
        picked = ranks.astype(int) - 1
        observed, *expected = (
            np.cumsum(shares[order])[picked] for shares in (self.observed, *self.expected)
        )
        ruler = Ruler("log") if count > _MANY_LABELS else Ruler(whole=True)
        places = ruler.place(ranks)
        checks.draw_cumulative(
            cdf, np.repeat(places, 2), _steps(observed), list(map(_steps, expected))
        )
        cdf.set(xlim=padded(places), xlabel="labels, likeliest first")
        ruler.mark(cdf.xaxis, *padded(places), checks.TICKS)
        checks.entitle(cdf, "CDF", ruler.remark)
        self._draw_shares(qq, order[picked].tolist())
        checks.draw_pp(pp, expected, observed)

    def _draw_shares(self, axes: Axes, codes: list[int]) -> None:
        """Labels have no quantiles, so each one's share is set against its probability."""
        ruler = Ruler()
        if len(self.labels) > _MANY_LABELS:
            ruler = Ruler("log", knee=0.5 / self.result.sample.n)
        observed, *expected = (
            ruler.place(shares[codes]) for shares in (self.observed, *self.expected)
        )
        limits = padded(np.concatenate([[0], observed, *expected]))
        checks.draw_against(axes, expected, observed, ruler, limits, joined=False)
        axes.set(xlabel="candidate's probability", ylabel="data's share")
        checks.entitle(axes, "Each label", ruler.remark)


def name_bars(axes: Axes, names: list[str]) -> None:
    room = 0.92 * width_of(axes) / len(names)
    upright = room > 0.65 or all(inches(name[:99], SMALL) <= room for name in names)
    texts = [shortened(name, room if upright else 0.65, SMALL) for name in names]
    axes.set_xticks(range(len(names)), texts)
    if not upright:
        for text in axes.get_xticklabels():
            text.set(rotation=30, ha="right", rotation_mode="anchor")


def _steps(cumulative: Floats) -> Floats:
    return np.append(0.0, np.repeat(cumulative, 2)[:-1])
