"""Any scipy.stats family, as `scipy.NAME`. Importing this imports scipy.stats, which is slow."""

from collections.abc import Iterator, Mapping
from copy import copy
from functools import cache
from math import inf, nan
from typing import Any, ClassVar, Self

import numpy as np
from scipy import stats

from scheffe_cli.arrays import Floats, Ints, floats, take_rows
from scheffe_cli.distributions.domains import LOCATION, POSITIVE, REAL, WHOLE_LOWER_END, Domain
from scheffe_cli.distributions.family import Family, Guess, Number, Rule, ScipyCall
from scheffe_cli.distributions.scipy_shapes import (
    CHECKED_LEVELS,
    FAR,
    LARGEST_SHAPE,
    MOST_TERMS,
    shapes_of,
)
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.errors import InputError, suggestion

MOST_TABULATED = 10_000
_SLACK = 1e-6
# A start leaves this share of the interquartile range between the data and an end.
_MARGIN = 0.01
_NEAR_LOCATION = np.outer([-1, 1], np.geomspace(1e-7, 3, 24)).reshape(-1, 1)
_TRIED_SHAPES = floats(0.1, 0.3, 0.6, 1, 2, 3, 6, 12, 30, -1, -3)
_WHOLE_LOCATION = Domain(
    "a whole number", "held", WHOLE_LOWER_END.least, WHOLE_LOWER_END.most, whole=True
)
# poisson_binom takes a list as its shape, and vonmises repeats for ever along the line.
_NOT_OFFERED = ("poisson_binom", "vonmises")
# One value takes scipy about a millisecond, and a fit needs a hundred thousand.
_TOO_SLOW_TO_FIT = ("ksone", "kstwo", "levy_stable", "studentized_range")


class _ScipyFamily(Family):
    oracle: ClassVar[Any]
    shape_names: ClassVar[list[str]]
    exact_tails = False

    def __init__(self, values: Mapping[str, Floats]) -> None:
        self.loc, self.scale = values["loc"], values.get("scale", np.ones(1))
        columns = np.broadcast_arrays(np.zeros(1), *(values[key] for key in self.shape_names))
        table, rows = np.unique(np.stack(columns, axis=1), axis=0, return_inverse=True)
        self.shapes = shapes_of(self.oracle, table[:, 1:].tobytes(), len(table))
        self.rows, self.checked = rows.ravel(), False

    def take(self, rows: Ints) -> Self:
        taken = copy(self)
        taken.loc, taken.scale = take_rows(self.loc, rows), take_rows(self.scale, rows)
        taken.rows = take_rows(self.rows, rows)
        return taken

    def rules(self) -> Iterator[Rule]:
        shapes, limit = self.shapes, LARGEST_SHAPE.get(self.oracle.name)
        if not shapes.has_cdf and len(shapes.table) > MOST_TABULATED:
            raise shapes.refusal(f"a grid is limited to {MOST_TABULATED:,} shapes")
        accepted = ~np.isnan(shapes.low) & ~np.isnan(shapes.table).any(axis=1)
        proviso = (
            f", whose {limit[0].replace(' ', ' or ')} is limited to {limit[1]:,.0f}"
            if limit
            else ""
        )
        yield (
            accepted[self.rows],
            f"scipy does not accept these parameters for {self.name}{proviso}",
        )
        if not accepted.all():
            return
        everyone, points = np.arange(len(shapes.table)), shapes.checkpoints
        # A quantile is known only to within a float, or a whole number.
        step = 1 if shapes.whole else 1e-14 * np.abs(points) + 1e-300
        before = np.where(points - step < shapes.low, 0, shapes.cdf(points - step, everyone))
        through = shapes.cdf(points if shapes.whole else points + step, everyone)
        sound = (before <= CHECKED_LEVELS + _SLACK) & (through >= CHECKED_LEVELS - _SLACK)
        summed = shapes.whole and not shapes.has_cdf
        cause = f"spread over more than {MOST_TERMS:,} values" if summed else "beyond scipy's reach"
        yield (
            np.asarray(sound.all(axis=0))[self.rows],
            f"with these parameters {self.name} is {cause}",
        )

    def verified(self) -> Self:
        verified = copy(self)
        verified.checked = True
        return verified

    def _z(self, x: Floats) -> Floats:
        return (x - self.loc) / self.scale

    def _x(self, z: Floats) -> Floats:
        return self.loc + self.scale * z

    def support(self) -> tuple[Number, Number]:
        return self._x(self.shapes.low[self.rows]), self._x(self.shapes.high[self.rows])

    def logpdf(self, x: Floats) -> Floats:
        return self.shapes.logpdf(self._z(x), self.rows) - np.log(self.scale)

    def cdf(self, x: Floats) -> Floats:
        return self._checked(x, self.shapes.cdf(self._z(x), self.rows), upper=False)

    def sf(self, x: Floats) -> Floats:
        return self._checked(x, self.shapes.sf(self._z(x), self.rows), upper=True)

    def _checked(self, x: Floats, tail: Floats, *, upper: bool) -> Floats:
        """Held between the levels of the checkpoints on either side, or refused if far off."""
        if not self.checked:
            return tail
        z = self._z(x)
        passed = sum(z >= point[self.rows] for point in self.shapes.checkpoints)
        levels = np.r_[0, CHECKED_LEVELS[:, 0], 1]
        least, most = levels[passed], levels[passed + 1]
        least, most = (1 - most, 1 - least) if upper else (least, most)
        agrees = (tail >= least - _SLACK) & (tail <= most + _SLACK)
        if (wrong := ~agrees & (most - least > 2 * FAR)).any():
            where = np.broadcast_to(x, wrong.shape)[wrong][0]
            raise self.shapes.refusal(f"scipy's CDF is wrong at {where:g}")
        return np.where(agrees, np.clip(tail, 0, 1), np.rint(most))

    def ppf(self, q: Floats) -> Floats:
        if q.shape[-1] > 1 or q.ndim == 1:
            return self._x(self.shapes.ppf(q, self.rows))
        distinct, owner = np.unique(self.rows, return_inverse=True)
        return self._x(self.shapes.ppf(q, distinct)[..., owner])

    def rough_ppf(self, q: Floats) -> Floats:
        quantiles = self.ppf(np.clip(q, FAR, 1 - FAR))
        if self.kind == "whole":
            return quantiles
        # An unknown density may dip or soar between its quantiles, most often at its location.
        between = (
            quantiles[:-1] + share * np.diff(quantiles, axis=0) for share in (0.25, 0.5, 0.75)
        )
        logs = self.shapes.logpdf(floats(-1e-7, 0, 1e-7)[:, None], np.unique(self.rows))
        smooth = (np.ptp(logs, axis=0) < 1e-4).all()
        near = self._x(np.zeros((1, 1)) if smooth else _NEAR_LOCATION) + 0 * quantiles[0]
        return np.concatenate([quantiles, *between, near])

    def draw(self, levels: Floats, random: np.random.Generator) -> Floats:
        if not self.shapes.has_formula("rvs"):
            return self.ppf(levels)
        return self._x(self.shapes.call("rvs", self.rows[0], size=len(levels), random_state=random))

    def moments(self) -> tuple[Number, Number]:
        if not (self.shapes.has_formula("stats") or self.shapes.has_formula("munp")):
            return nan, nan
        moments = self.shapes.call("stats", self.rows)
        mean, variance = np.where(np.isfinite(moments), moments, inf)
        return self._x(mean), self.scale**2 * variance

    def as_scipy(self) -> ScipyCall:
        given = dict(zip(self.shape_names, self.shapes.table[self.rows].T, strict=True))
        given |= {"loc": self.loc, "scale": self.scale}
        return self.oracle.name, {key: given[key] for key in self.parameters}

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        """The best of a few shapes: for a density, each moved onto the data's quartiles."""
        if cls.oracle.name in _TOO_SLOW_TO_FIT:
            raise InputError(f"{cls.name} is too slow to fit. Give all its parameters.")
        ladder = _TRIED_SHAPES
        if cls.kind == "whole":
            ladder = np.r_[ladder, 0, data.mean, np.ceil(data.quantile(1) * floats(1.01, 2, 4))]
        count = len(cls.shape_names)
        picks = np.random.default_rng(0).choice(ladder, (count, 32 * count + 1))
        trials = dict(zip(cls.shape_names, picks, strict=True))
        trials |= {key: floats(value) for key, value in cls.defaults.items()}
        levels = np.linspace(0.02, 0.98, 9)
        target = floats(*map(data.quantile, levels))[:, None]
        if cls.kind == "whole":
            errors = -np.fmax(cls(trials).logpdf(np.rint(target)), -1e3).sum(axis=0)
        else:
            quantiles = cls(trials).ppf(levels[:, None])
            trials["scale"] = (target[6] - target[2]) / (quantiles[6] - quantiles[2])
            trials["loc"] = target[4] - trials["scale"] * quantiles[4]
            errors = np.abs(trials["loc"] + trials["scale"] * quantiles - target).sum(axis=0)
            trials |= _spanning(cls(trials), data)
        best = np.nan_to_num(errors, nan=np.inf).argmin()
        return {key: float(value[best % len(value)]) for key, value in trials.items()}


def _spanning(members: _ScipyFamily, data: Sketch) -> dict[str, Floats]:
    """A loc and a scale that move each finite end of the support just past the data."""
    low, high = members.support()
    down = np.maximum(low - data.quantile(0) + data.iqr * _MARGIN, 0)
    up = np.maximum(data.quantile(1) + data.iqr * _MARGIN - high, 0)
    stretch = 1 + (down + up) / (high - low)
    anchor = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high, 0))
    moved = np.where(np.isfinite(low), -down, up)
    return {
        "loc": anchor + moved + (members.loc - anchor) * stretch,
        "scale": members.scale * stretch,
    }


@cache
def scipy_family(name: str) -> type[Family]:
    """The family that scipy.stats calls `name`."""
    kinds = (stats.rv_continuous, stats.rv_discrete)
    known = {k: v for k, v in vars(stats).items() if isinstance(v, kinds) and k not in _NOT_OFFERED}
    if name not in known:
        hint = suggestion(f"scipy.{name}", (f"scipy.{key}" for key in known))
        raise InputError(f"scipy.stats has no usable family {name!r}. {hint}")
    oracle: Any = known[name]
    whole = isinstance(oracle, stats.rv_discrete)
    shape_names = (oracle.shapes or "").replace(",", " ").split()
    placing = {"loc": _WHOLE_LOCATION} if whole else {"loc": LOCATION, "scale": POSITIVE}
    attributes = {
        "name": f"scipy.{name}",
        "__module__": __name__,
        "oracle": oracle,
        "shape_names": shape_names,
        "kind": "whole" if whole else "continuous",
        "parameters": dict.fromkeys(shape_names, REAL) | placing,
        "defaults": {"loc": 0.0} if whole else {"loc": 0.0, "scale": 1.0},
    }
    return type(f"scipy_stats_{name}", (_ScipyFamily,), attributes)


def __getattr__(name: str) -> type[Family]:
    """Lets pickle find these families again in another process."""
    if not name.startswith("scipy_stats_"):
        raise AttributeError(name)
    return scipy_family(name.removeprefix("scipy_stats_"))
