"""A scipy.stats family's distinct shapes, at loc 0 and scale 1.

Where scipy has no formula, it integrates, sums or searches for one value at a time, with no limit
on time or memory. Those methods are never called: the work is done here, for all values at once.
"""

import warnings
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

import numpy as np
from scipy import special, stats
from scipy.optimize import elementwise

from scheffe_cli.arrays import Floats, Ints, floats
from scheffe_cli.distributions.integration import IntegratedCdf
from scheffe_cli.distributions.inversion import least_whole
from scheffe_cli.errors import InputError

# Past this level scipy's formulas may give nonsense, and the mass is too small to matter.
FAR = 1e-7
CHECKED_LEVELS = floats(FAR, 1e-4, 0.01, 0.5, 0.99, 1 - 1e-4, 1 - FAR)[:, None]
MOST_TERMS = 2**20
_NEGLIGIBLE_TAIL = 1e-10
_CDF_NOISE = 1e-14
# These have a CDF of their own, but it integrates or sums for each value, at least in a tail.
_SLOW_CDF = frozenset({"genhyperbolic", "geninvgauss", "skewnorm", "studentized_range", "zipfian"})
# scipy's time or memory for one value of these grows with one of their shapes.
LARGEST_SHAPE = {
    "irwinhall": ("n", 1e3),
    "ksone": ("n", 1e4),
    "kstwo": ("n", 1e6),
    "nchypergeom_fisher": ("M", 1e5),
    "nchypergeom_wallenius": ("M", 1e6),
    "nct": ("nc", 1e4),
    "ncf": ("nc", 1e7),
    "ncx2": ("nc", 1e7),
    "rice": ("b", 1e5),
    "studentized_range": ("k", 1e5),
    "hypergeom": ("M", 1e8),
    "zipfian": ("n", 1e7),
    "skellam": ("mu1 mu2", 1e8),
    "binom": ("n", 1e13),
    "nbinom": ("n", 1e13),
}
# Warning filters belong to the whole process, so threads must take turns to change them.
_ONE_AT_A_TIME = Lock()


@lru_cache(maxsize=4)
def shapes_of(oracle: Any, table: bytes, count: int) -> "Shapes":
    """A list is checked, played and reported from the same tables."""
    return Shapes(oracle, np.frombuffer(table).reshape(count, -1 if table else 0))


class Shapes:
    """In each method `rows` says whose shape each point has, along the last axis."""

    def __init__(self, oracle: Any, table: Floats) -> None:
        self.oracle, self.whole = oracle, isinstance(oracle, stats.rv_discrete)
        limited, limit = LARGEST_SHAPE.get(oracle.name, ("", np.inf))
        names = (oracle.shapes or "").replace(",", " ").split()
        too_large = (np.abs(table) > limit) & np.isin(names, limited.split())
        self.table = np.where(too_large, np.nan, table)
        self._sums: dict[int, Floats] = {}
        everyone = np.arange(len(table))
        self.low, self.high = np.broadcast_arrays(*self.call("support", everyone), everyone)[:2]

    def call(self, method: str, rows: Ints, *arguments: Floats, **options: Any) -> Floats:
        shapes = list(self.table.T[:, rows])
        if method == "rvs" and self.whole:
            # numpy's generators refuse a count that is a float.
            shapes = [int(shape) if shape % 1 == 0 else shape for shape in shapes]
        try:
            with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
                found = getattr(self.oracle, method)(*arguments, *shapes, **options)
        except (ArithmeticError, ValueError, RuntimeError, TypeError, MemoryError) as error:
            raise self.refusal(f"scipy cannot compute its {method}") from error
        return np.asarray(found, dtype=np.float64)

    def refusal(self, cause: str) -> InputError:
        name = f"scipy.{self.oracle.name}"
        return InputError(f"{name}: {cause}. Use other parameters or another family.")

    def has_formula(self, method: str) -> bool:
        generic = stats.rv_discrete if self.whole else stats.rv_continuous
        return getattr(type(self.oracle), f"_{method}") is not getattr(generic, f"_{method}")

    @property
    def has_cdf(self) -> bool:
        return self.has_formula("cdf") and self.oracle.name not in _SLOW_CDF

    def logpdf(self, z: Floats, rows: Ints) -> Floats:
        if self.oracle.name == "zipfian":
            # scipy sums the whole series again for each value.
            distinct, owner = np.unique(rows, return_inverse=True)
            first = self.call("logpmf", distinct, np.ones(1))[owner]
            inside = (z >= 1) & (z <= self.high[rows])
            return np.where(inside, first - self.table[rows, 0] * np.log(z), -np.inf)
        return self.call("logpmf" if self.whole else "logpdf", rows, z)

    def cdf(self, z: Floats, rows: Ints) -> Floats:
        if self.has_cdf:
            return self.call("cdf", rows, z)
        if self.oracle.name == "zipf":
            # Its tail is too long to sum, and has a formula that scipy does not use.
            exponent = self.table[rows, 0]
            return np.asarray(1 - special.zeta(exponent, z + 1) / special.zeta(exponent, 1))
        return self._summed(z, rows) if self.whole else self._integrated(z, rows)

    def sf(self, z: Floats, rows: Ints) -> Floats:
        if self.has_cdf and self.has_formula("sf"):
            return self.call("sf", rows, z)
        above = 1 - self.cdf(z, rows)
        return np.where(above < _CDF_NOISE, 0, above)

    def ppf(self, q: Floats, rows: Ints) -> Floats:
        if self.has_formula("ppf"):
            return self.call("ppf", rows, q)
        q, rows = np.broadcast_arrays(q, rows)
        low, high = self.low[rows], self.high[rows]
        if self.whole:
            return least_whole(lambda k: self.cdf(k, rows), q, np.clip(0, low, high), low, high)

        def excess(z: Floats, level: Floats, own: Floats) -> Floats:
            return self.cdf(z, own.astype(np.int64)) - level

        left = np.where(np.isfinite(low), low, np.minimum(high, 1) - 2)
        right = np.where(np.isfinite(high), high, left + 2)
        found = elementwise.bracket_root(
            excess, left, right, xmin=low, xmax=high, factor=8, maxiter=100, args=(q, rows)
        )
        close: Any = {"xrtol": 1e-12, "fatol": 1e-15}
        return np.asarray(
            elementwise.find_root(excess, found.bracket, args=(q, rows), tolerances=close).x
        )

    @cached_property
    def checkpoints(self) -> Floats:
        """Each shape's quantiles at the checked levels."""
        return self.ppf(CHECKED_LEVELS, np.arange(len(self.table)))

    @cached_property
    def _integrated(self) -> IntegratedCdf:
        return IntegratedCdf(self.logpdf, self.low, self.high)

    def _summed(self, k: Floats, rows: Ints) -> Floats:
        """NaN past MOST_TERMS values, unless next to nothing is left there."""
        k, rows = np.broadcast_arrays(k, rows)
        found = np.full(k.shape, np.nan)
        for row in np.unique(rows[np.isfinite(self.low[rows])]).tolist():
            own = (rows == row) & ~np.isnan(k)
            places = np.maximum(k[own] - self.low[row], 0)
            sums = self._sums_through(row, places.max(initial=0))
            beyond = 1.0 if sums[-1] > 1 - _NEGLIGIBLE_TAIL else np.nan
            found[own] = np.append(sums, beyond)[np.minimum(places, len(sums)).astype(np.int64)]
        return found

    def _sums_through(self, row: int, place: float) -> Floats:
        sums = self._sums.get(row, np.zeros(0))
        last = min(place, self.high[row] - self.low[row], MOST_TERMS - 1)
        while len(sums) <= last and (total := sums[-1:].sum()) <= 1 - _NEGLIGIBLE_TAIL:
            values = self.low[row] + len(sums) + np.arange(max(len(sums), 64))
            masses = np.exp(self.logpdf(values, np.array([row])))
            sums = np.append(sums, np.minimum(total + masses.cumsum(), 1))
        # Only so many are kept that a long list of heavy tails stays small.
        if len(sums) * len(self.table) <= 16 * MOST_TERMS:
            self._sums[row] = sums
        return sums
