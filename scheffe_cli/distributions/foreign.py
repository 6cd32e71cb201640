"""Any scipy.stats family, as `scipy.NAME`. Importing scipy.stats is slow, so it waits until now."""

import warnings
from collections.abc import Iterator
from copy import copy
from functools import cache
from threading import Lock
from typing import Any, ClassVar, Self

import numpy as np

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.distributions.domains import LOCATION, POSITIVE, REAL, WHOLE_LOWER_END, Domain
from scheffe_cli.distributions.family import Family, Guess, Number, Rule, ScipyCall
from scheffe_cli.distributions.sketch import Sketch
from scheffe_cli.errors import InputError, suggestion

_CHECKED_LEVELS = floats(1e-4, 0.01, 0.5, 0.99, 1 - 1e-4)
_SLACK = 1e-6
_NEAR_LOCATION = np.outer([-1, 1], np.geomspace(1e-7, 3, 24)).reshape(-1, 1)
# Warning filters belong to the whole process, so threads must take turns to change them.
_ONE_AT_A_TIME = Lock()
_WHOLE_LOCATION = Domain(
    "a whole number", "held", WHOLE_LOWER_END.least, WHOLE_LOWER_END.most, whole=True
)


class _Foreign(Family):
    oracle: ClassVar[Any]
    checkpoints: Floats | None = None
    """Each member's quantiles at the checked levels, which every later CDF must agree with."""

    def _keywords(self) -> dict[str, Floats]:
        return {key: getattr(self, key) for key in self.parameters}

    def _call(self, method: str, *arguments: Any) -> Any:
        try:
            with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
                return getattr(self.oracle, method)(*arguments, **self._keywords())
        except (ArithmeticError, ValueError, RuntimeError, TypeError, MemoryError) as error:
            raise self._refusal(f"scipy cannot compute its {method}") from error

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self.name}: {cause}. Use other parameters or another family.")

    def rules(self) -> Iterator[Rule]:
        yield (
            ~np.isnan(self.support()[0]),
            f"scipy does not accept these parameters for {self.name}",
        )

    def support(self) -> tuple[Number, Number]:
        low, high = self._call("support")
        return np.asarray(low, float), np.asarray(high, float)

    def logpdf(self, x: Floats) -> Floats:
        return np.asarray(self._call("logpmf" if self.kind == "whole" else "logpdf", x), float)

    def cdf(self, x: Floats) -> Floats:
        return self._checked(x, np.asarray(self._call("cdf", x), float))

    def sf(self, x: Floats) -> Floats:
        above = np.asarray(self._call("sf", x), float)
        self._checked(x, 1 - above)
        return above

    def _checked(self, x: Floats, below: Floats) -> Floats:
        """Some of scipy's CDFs integrate numerically, and far out in a tail return nonsense."""
        if self.checkpoints is not None:
            for level, point in zip(_CHECKED_LEVELS, self.checkpoints.T, strict=True):
                agrees = np.where(x >= point, below >= level - _SLACK, below <= level + _SLACK)
                if not np.all(agrees):
                    where = np.broadcast_to(x, agrees.shape)[~agrees][0]
                    raise self._refusal(f"scipy's CDF is wrong at {where:g}")
        return below

    def ppf(self, q: Floats) -> Floats:
        return np.asarray(self._call("ppf", q), float)

    def rough_ppf(self, q: Floats) -> Floats:
        # Farther out, generic quantile searches run for minutes or fail.
        quantiles = self.ppf(np.clip(q, 1e-7, 1 - 1e-7))
        if self.kind == "whole":
            return quantiles
        # An unknown density may dip or soar between its quantiles, most often at its location.
        given = self._keywords()
        between = (
            quantiles[:-1] + share * np.diff(quantiles, axis=0) for share in (0.25, 0.5, 0.75)
        )
        near = given["loc"] + given["scale"] * _NEAR_LOCATION + 0 * quantiles[0]
        return np.concatenate([quantiles, *between, near])

    def moments(self) -> tuple[Number, Number]:
        mean, variance = self._call("stats")
        return mean, variance

    def verified(self) -> Self:
        checked = copy(self)
        checked.checkpoints = self.ppf(_CHECKED_LEVELS[:, None]).T
        return checked

    def as_scipy(self) -> ScipyCall:
        return self.oracle.name, self._keywords()

    @classmethod
    def guess(cls, data: Sketch) -> Guess:
        """The best of a few shapes, each moved and stretched onto the data's quartiles."""
        shapes = [key for key in cls.parameters if key not in ("loc", "scale")]
        ladder = floats(0.1, 0.3, 0.6, 1, 2, 3, 6, 12, 30, -1, -3)
        picks = np.random.default_rng(0).choice(ladder, (len(shapes), 16 * len(shapes) + 1))
        trials = dict(zip(shapes, picks, strict=True)) | {
            k: floats(v) for k, v in cls.defaults.items()
        }
        levels = np.linspace(0.02, 0.98, 9)
        target = floats(*map(data.quantile, levels))[:, None]
        quantiles = cls(trials).ppf(levels[:, None])
        if cls.kind == "continuous":
            trials["scale"] = (target[6] - target[2]) / (quantiles[6] - quantiles[2])
            trials["loc"] = target[4] - trials["scale"] * quantiles[4]
            quantiles = trials["loc"] + trials["scale"] * quantiles
        best = np.nan_to_num(np.abs(quantiles - target).sum(axis=0), nan=np.inf).argmin()
        return {key: float(value[best % len(value)]) for key, value in trials.items()}


@cache
def foreign_family(name: str) -> type[Family]:
    """The family that scipy.stats calls `name`."""
    from scipy import stats

    kinds = (stats.rv_continuous, stats.rv_discrete)
    known = {key: value for key, value in vars(stats).items() if isinstance(value, kinds)}
    # poisson_binom takes a list as its shape, and vonmises repeats for ever along the line.
    known = {key: value for key, value in known.items() if key not in ("poisson_binom", "vonmises")}
    if name not in known:
        hint = suggestion(f"scipy.{name}", (f"scipy.{key}" for key in known))
        raise InputError(f"scipy.stats has no usable family {name!r}. {hint}")
    oracle: Any = known[name]
    whole = isinstance(oracle, stats.rv_discrete)
    shapes = dict.fromkeys((oracle.shapes or "").replace(",", " ").split(), REAL)
    placing = {"loc": _WHOLE_LOCATION} if whole else {"loc": LOCATION, "scale": POSITIVE}
    attributes = {
        "name": f"scipy.{name}",
        "__module__": __name__,
        "oracle": oracle,
        "kind": "whole" if whole else "continuous",
        "parameters": shapes | placing,
        "defaults": {"loc": 0.0} if whole else {"loc": 0.0, "scale": 1.0},
    }
    return type(f"scipy_{name}", (_Foreign,), attributes)


def __getattr__(name: str) -> type[Family]:
    """Lets pickle find these families again in another process."""
    if not name.startswith("scipy_"):
        raise AttributeError(name)
    return foreign_family(name.removeprefix("scipy_"))
