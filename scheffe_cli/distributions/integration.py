"""The CDFs of many densities at once, as tables of polynomials found by adaptive quadrature."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import legendre, polynomial
from scipy import special

from scheffe_cli.arrays import Bools, Floats, Ints

_NODES = legendre.leggauss(12)[0]
_TO_LEGENDRE = np.linalg.inv(legendre.legvander(_NODES, len(_NODES) - 1))
# From a density at the nodes to the powers of its integral from -1.
_TO_INTEGRAL = polynomial.polyint(
    np.linalg.inv(polynomial.polyvander(_NODES, len(_NODES) - 1)), lbnd=-1
)
# Cells are cut on a scale t on which the support is the whole line, and every tail dies quickly.
_REACH = 256.0
_FIRST_EDGES = np.r_[-np.geomspace(_REACH, 1, 9), 0, np.geomspace(1, _REACH, 9)]
_CELL_ERROR = 1e-10
# A cell whose log density is this many times the highest seen is in a tail, however steep it is.
_FAR_BELOW = 100
_MOST_HALVINGS = 30
_MOST_CELLS_EACH = 400
_TOTAL_ERROR = 1e-7

LogDensity = Callable[[Floats, Ints], Floats]
"""At points whose last axis runs over the given members."""


class IntegratedCdf:
    """The CDF is NaN for a member whose mass does not add up to 1."""

    def __init__(self, logpdf: LogDensity, low: Floats, high: Floats) -> None:
        self._low, self._high = low, high
        owner, start, self._half, self._powers = self._cells(logpdf)
        self._start, self._keys = start, owner + 1j * start
        self._masses = np.maximum(self._powers.sum(axis=0), 0)
        running = np.cumsum(self._masses) - self._masses
        self._before = running - running[owner.searchsorted(owner)]
        self._totals = np.bincount(owner, self._masses, len(low))
        self._totals[~(np.abs(self._totals - 1) < _TOTAL_ERROR)] = np.nan

    def __call__(self, x: Floats, members: Ints) -> Floats:
        t = np.clip(np.nan_to_num(self._to_line(x, members)), -_REACH, _REACH)
        # Complex numbers sort by their real part first, so one search serves all the members.
        cell = self._keys.searchsorted(members + 1j * t, "right") - 1
        along = (t - self._start[cell]) / self._half[cell] - 1
        within = polynomial.polyval(along, self._powers[:, cell], tensor=False)
        below = self._before[cell] + np.clip(within, 0, self._masses[cell])
        return np.asarray(np.minimum(below / self._totals[members], 1))

    def _to_line(self, x: Floats, members: Ints) -> Floats:
        low, high = self._low[members], self._high[members]
        above, below = np.log(np.maximum(x - low, 0)), np.log(np.maximum(high - x, 0))
        return np.select(self._ends(members), [above - below, above, -below], np.arcsinh(x))

    def _from_line(self, t: Floats, members: Ints) -> tuple[Floats, Floats]:
        """The point at t, and the log of its speed."""
        low, high, ends = self._low[members], self._high[members], self._ends(members)
        between = low + (high - low) * special.expit(t)
        speed = np.log(high - low) + special.log_expit(t) + special.log_expit(-t)
        x = np.select(ends, [between, low + np.exp(t), high - np.exp(-t)], np.sinh(t))
        return x, np.select(ends, [speed, t, -t], np.log(np.cosh(t)))

    def _ends(self, members: Ints) -> list[Bools]:
        low, high = np.isfinite(self._low[members]), np.isfinite(self._high[members])
        return [low & high, low, high]

    def _cells(self, logpdf: LogDensity) -> tuple[Ints, Floats, Floats, Floats]:
        """Halve cells until a polynomial follows the density. Each one's owner, start, half of
        its width and powers, in order."""
        count = len(self._low)
        owner = np.arange(count).repeat(len(_FIRST_EDGES) - 1)
        start, half = np.tile(_FIRST_EDGES[:-1], count), np.tile(np.diff(_FIRST_EDGES) / 2, count)
        done, highest, tried = [], np.full(count, -np.inf), np.zeros(count)
        for halvings in range(_MOST_HALVINGS + 1):
            x, log_speed = self._from_line(start + half * (1 + _NODES[:, None]), owner)
            logs = np.nan_to_num(logpdf(x, owner) + log_speed, nan=-1e300, posinf=-1e300)
            heights = half * np.exp(logs)
            third, _, top = np.sort(logs, axis=0)[-3:]
            # A narrow peak may stand between nodes that all see next to nothing.
            np.maximum.at(highest, owner, top)
            hidden = (top - third > 2) & (top + (top - third) > np.log(_CELL_ERROR))
            hidden &= top > _FAR_BELOW * np.minimum(highest[owner], -1)
            rough = np.abs(_TO_LEGENDRE[-2:] @ heights).sum(axis=0) > _CELL_ERROR
            split = (rough | hidden) & (halvings < _MOST_HALVINGS)
            tried += np.bincount(owner, minlength=count)
            split &= tried[owner] < _MOST_CELLS_EACH
            done.append(np.vstack([owner, start, half, _TO_INTEGRAL @ heights])[:, ~split])
            if not split.any():
                break
            owner, half, start = np.tile(owner[split], 2), half[split], start[split]
            start, half = np.r_[start, start + half], np.tile(half / 2, 2)
        table = np.hstack(done)
        table = table[:, np.lexsort(table[1::-1])]
        return table[0].astype(np.int64), table[1], table[2], table[3:]
