"""The shapes from which a log-density is built. Each only rises, and is subtracted."""

from dataclasses import dataclass
from math import log

import numpy as np

from scheffe_cli.arrays import Bools, Floats
from scheffe_cli.learners.monotone.staircase import Staircase

_POWERS = np.array([0.15, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1.25, 1.5, 1.75, 2.5, 3, 4, 6, 10])
_KNOT_SHARES = np.r_[0.003, 0.01, 0.025, np.arange(1, 20) / 20, 0.975, 0.99, 0.997, 0.999, 0.9999]
_KNOTS_SPANNED = (1, 2, 3, 4, 6, 8, 11, 15, 20)
_BASE_PRICE = 1.5


@dataclass(frozen=True, eq=False)
class Basis:
    values: Floats
    """Shaped (terms, bins): each at the middle of each bin, standardised over the draws."""
    prices: Floats
    """In log-likelihood: a fixed part for the weight, and the rest for naming the term."""
    broad: Bools
    """Whether the term is a power or a logarithm, which spans the whole range."""


def basis_for(bins: Staircase, jumps: Floats) -> Basis:
    """Powers and logarithms for the whole range, and splines and jumps for its parts."""
    edges = bins.edges - bins.edges[0]
    shares = bins.cumulative / bins.cumulative[-1]
    knots = np.unique(edges[np.minimum(shares.searchsorted(_KNOT_SHARES), len(edges) - 1)])
    unit = knots[len(knots) // 2]
    t, end, knots = (edges[:-1] + bins.widths / 2) / unit, edges[-1] / unit, knots / unit
    scales = np.geomspace(knots[0] / 2, 4 * knots[-1], 40)[:, None]
    margins = end * np.r_[0, np.geomspace(1e-3, 1, 12)][:, None]
    jumps = np.union1d(jumps, bins.edges[1:3])
    kinds = [
        np.array([t, t**2, np.log(t)]),
        t ** _POWERS[:, None],
        np.log1p(t / scales),
        np.log1p((t / scales) ** 2),
        -np.log1p(scales / t),
        -np.log(np.maximum(end - t, 1e-15 * end) + margins),
        _bends(t, knots[:, None]),
        _ramps(t, np.r_[0, knots, end]),
        (bins.edges[:-1] >= jumps[:, None]).astype(np.float64),
    ]
    choices = [*map(len, kinds[:-1]), np.sqrt(bins.cumulative[-1])]
    prices = np.repeat([_BASE_PRICE + log(count) for count in choices], list(map(len, kinds)))
    values, weights = np.concatenate(kinds), np.diff(shares)
    values -= (values * weights).sum(axis=1, keepdims=True)
    spreads = np.sqrt((values**2 * weights).sum(axis=1))
    usable = np.isfinite(spreads) & (spreads > 1e-9)
    broad = np.arange(len(values)) < sum(map(len, kinds[:-3]))
    return Basis(values[usable] / spreads[usable, None], prices[usable], broad[usable])


def _bends(t: Floats, knots: Floats) -> Floats:
    """Terms that begin at a knot or die away there, sharply or gently."""
    past, short = np.maximum(t - knots, 0), np.maximum(knots - t, 0)
    logs = np.log(t / knots)
    return np.concatenate(
        [past, past**2, np.maximum(logs, 0), -short, -(short**2), -(short**3), np.minimum(logs, 0)]
    )


def _ramps(t: Floats, knots: Floats) -> Floats:
    """Cubic splines that improve from one knot to a later one, and are flat elsewhere."""
    starts = np.concatenate([knots[:-span] for span in _KNOTS_SPANNED])[:, None]
    ends = np.concatenate([knots[span:] for span in _KNOTS_SPANNED])[:, None]
    along = np.clip((t - starts) / (ends - starts), 0, 1)
    return np.asarray(along * along * (3 - 2 * along))
