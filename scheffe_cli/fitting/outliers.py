"""The one finder of outliers. It sees only the data, so every candidate gets the same ones.

Any smooth tail, however long, is close to a generalised Pareto over a modest range of ranks.
Outliers are the outermost draws of a tail that no such curve can continue to.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np
from scipy import special

from scheffe_cli.arrays import Bools, Floats, Ints, floats, runs
from scheffe_cli.distributions.bounded import Uniform
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.distributions.tabular import Point
from scheffe_cli.fitting.bins import Bins
from scheffe_cli.fitting.score import DRAW_PRICE, family_price, group_price

# More than this share on one side is no longer a few outliers, but part of the shape.
_MOST_OUTLIERS = 0.12
# Each tail holds this many times the draws of the next, and judges from a twelfth to 0.4 of them.
_NESTING, _FEWEST, _MOST, _SHORTEST_TAIL = 3, 1 / 12, 0.4, 40
# The rest of the tail expects under this share of the outliers beyond the middle one of them.
_FAR = 0.04
# What outliers must gain together. A smooth tail reaches it about once in a hundred times.
_CUT_PRICE = 4.2
# About what a bin gains by chance when it is fitted by its own count.
_BIN_PRICE = 0.5
_SHAPES = floats(1e-6, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, 5, 8, 15, 40)[:, None, None]
_SCALES = np.geomspace(1 / 16, 4, 25)[:, None]
_MOST_SPLITS = 3
# The bulk ends where the data thin out to this many times what the outliers put there.
_STRAGGLERS = 8


@dataclass(frozen=True)
class Stray:
    share: float = 0.0
    ranges: tuple[tuple[float, float], ...] = ()
    """The least and the greatest value of each stretch of outliers."""

    @classmethod
    def of(cls, bins: Bins, share: float, outlying: Bools) -> "Stray":
        used = np.flatnonzero(bins.counts)
        starts, stops = runs(outlying[used]).T
        lows, highs = bins.first[used[starts]], bins.last[used[stops - 1]]
        return cls(share, tuple(zip(lows.tolist(), highs.tolist(), strict=True)))


@dataclass(frozen=True, eq=False)
class Outliers:
    """Groups of outliers, each with a distribution. One that spans the bulk lies under it too."""

    spikes: Bools
    """The bins in which a fit may put a point mass."""
    outlying: Bools
    models: tuple[Model, ...]
    masses: Floats
    """Shaped (groups, bins)."""
    credits: Floats
    """What a draw in each bin adds to each group's weight, times n."""

    @classmethod
    def none(cls, spikes: Bools) -> "Outliers":
        empty = np.zeros((0, len(spikes)))
        return cls(spikes, np.zeros_like(spikes), (), empty, empty)

    @property
    def ordinary(self) -> Bools:
        return ~(self.outlying | self.spikes)

    def weights(self, counts: Floats) -> Floats:
        """From counts shaped (m, rows) to weights shaped (m, groups)."""
        drawn = counts[:, : len(self.outlying)] @ self.credits.T
        return np.asarray(drawn / counts.sum(axis=1)[:, None])

    def expected(self, counts: Floats) -> Floats | float:
        return self.weights(counts) @ self.masses if self.models else 0.0


def find_outliers(bins: Bins, *, whole: bool = False) -> Outliers:
    """With `whole`, groups are flat or single values, so that they can be kept to whole numbers."""
    counts, own = bins.counts * ~bins.spikes, bins.own_fit * ~bins.spikes
    below = _far_bins(-bins.edges[::-1], counts[::-1], own[::-1])
    above = _far_bins(bins.edges, counts, own)
    places = np.arange(len(counts))
    far = (places < below) | (places >= len(counts) - above)
    if not far.any() or not counts[~far].any():
        return Outliers.none(bins.spikes)
    groups = _Groups(bins, counts, far, whole).best(np.flatnonzero(far * counts), _MOST_SPLITS)[1]
    models = tuple(model for model, _ in groups)
    masses = np.array([model.distribution().between(bins.edges) for model in models])
    credits = np.array([np.isin(places, own) for _, own in groups]) / (masses @ far)[:, None]
    # A group that reaches toward the bulk also accounts for the stragglers on its way.
    surplus = (_STRAGGLERS * (credits @ counts) @ masses - counts).clip(max=4) * ~far
    for side in (slice(None), slice(None, None, -1)):
        far[side][: np.r_[0, surplus[side].cumsum()].argmax()] = True
    return Outliers(bins.spikes, far & (counts > 0), models, masses, credits)


def _far_bins(edges: Floats, counts: Floats, own_fit: Floats) -> int:
    """How many of the last bins hold outliers. The tails tried shrink toward the far end."""
    beyond, total = np.r_[counts[::-1].cumsum()[::-1], 0], counts.sum()
    alone = np.r_[
        (special.xlogy(counts, own_fit) - _BIN_PRICE * (counts > 0))[::-1].cumsum()[::-1], 0
    ]
    size = total / 2
    while True:
        starts = np.flatnonzero((beyond >= size) & (np.r_[counts, 0] > 0))[-2:]
        # One bin says nothing of how fast a tail falls, so a bin that is most of it gets company.
        start = int(starts[0 if 2 * counts[starts[-1]] > beyond[starts[-1]] else -1])
        tail, last = beyond[start:], size < _NESTING * _SHORTEST_TAIL
        excess = edges[start:] - edges[start]
        hazard = excess / (_SCALES * excess[np.count_nonzero(tail > tail[0] / 2)])
        hazard = (np.log1p(_SHAPES * hazard) / _SHAPES).reshape(-1, len(tail))
        logs = np.log(-np.expm1(hazard[:, :-1] - hazard[:, 1:])) - hazard[:, :-1]
        smooth = np.where(counts[start:] > 0, counts[start:] * logs, 0).cumsum(axis=1)
        smooth = np.nan_to_num(smooth, nan=-np.inf)

        # Entry i is for a cut after the tail's bin i.
        out, curve = tail[1:], smooth.argmax(axis=0)
        kept = tail[0] - out
        value = smooth.max(axis=0) + special.xlogy(kept, kept) + alone[start + 1 :]
        value -= DRAW_PRICE * out + _CUT_PRICE * (out > 0)
        middle = (-tail).searchsorted(-out / 2, "right").clip(max=len(out)) - 1
        far = kept * np.exp(-hazard[curve, middle]) < _FAR * out
        far &= kept > counts[start]
        allowed = (far & (out <= min(_MOST * tail[0], _MOST_OUTLIERS * total + 1))) | (out == 0)
        cut = int(np.where(allowed, value, -np.inf).argmax())
        if allowed[cut] and out[cut] >= (1 if last else _FEWEST * size):
            return len(out) - cut - 1
        if last:
            return 0
        size /= _NESTING


@dataclass(frozen=True, eq=False)
class _Groups:
    bins: Bins
    counts: Floats
    far: Bools
    whole: bool

    def best(self, used: Ints, splits: int) -> tuple[float, list[tuple[Model, Ints]]]:
        """One distribution for these bins, or if it pays, more on each side of the widest gap."""
        value, model = max(self._options(used), key=lambda option: option[0])
        value -= group_price(self.bins.n)
        if splits and len(used) > 1:
            bulk = self.bins.sketch(self.counts * ~self.far)
            lows, highs = (
                np.arcsinh((ends[used] - bulk.median) / bulk.iqr)
                for ends in (self.bins.first, self.bins.last)
            )
            at = int((lows[1:] - highs[:-1]).argmax()) + 1
            left, right = self.best(used[:at], splits - 1), self.best(used[at:], splits - 1)
            if left[0] + right[0] > value:
                return left[0] + right[0], left[1] + right[1]
        return value, [(model, used)]

    def _options(self, used: Ints) -> Iterator[tuple[float, Model]]:
        bins, counts = self.bins, self.counts[used]
        low, high, drawn = bins.first[used[0]], bins.last[used[-1]], counts.sum()
        if low == high:
            yield drawn * log(bins.own_fit[used[0]]), Model.single(Point, value=low)
            return
        margin = (high / 2 - low / 2) / (drawn - 1)
        low, high = bins.edges[used[0]] - margin, bins.edges[used[-1] + 1] + margin
        if self.whole:
            low, high = np.ceil(low) - 0.5, np.floor(high) + 0.5
        if bins.first[np.flatnonzero(bins.counts)[0]] >= 0:
            low = max(low, min(0, bins.edges[used[0]]))
        models = [Model.single(Uniform, low=low, high=high)]
        if not self.whole:
            data = bins.sketch(self.counts * np.isin(np.arange(len(self.far)), used), spread=True)
            models.append(Model.single(Normal, mean=data.mean, sd=data.sd))
        for model in models:
            masses = model.distribution().between(bins.edges)
            value = counts @ np.log(drawn * masses[used] / masses[self.far].sum())
            yield float(np.nan_to_num(value, nan=-np.inf)) - family_price(model), model
