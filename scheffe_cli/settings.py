"""The options that every command shares, checked once and made plain Python values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from numbers import Real
from typing import TypedDict

import numpy as np

from scheffe_cli import limits
from scheffe_cli.errors import InputError

# Below this, δ shared among many events is too small for a float.
LEAST_DELTA = 1e-300


class Options(TypedDict, total=False):
    """Keywords of every function in the Python API. Each means what its option means."""

    delta: float
    seed: int | None
    quantiles: Sequence[float]
    bootstrap: int
    expect: str | None
    max_tv: float | None
    independent: bool
    skip_missing: bool


@dataclass(frozen=True)
class Settings:
    delta: float = 0.05
    seed: int = 0
    quantiles: Sequence[float] = ()
    bootstrap: int = 0
    expect: str | None = None
    max_tv: float | None = None
    independent: bool = False
    """Whether the order of the rows means nothing."""
    skip_missing: bool = False
    """Whether `max_tv` judges only the values that are present."""

    def __post_init__(self) -> None:
        delta = _delta(self.delta)
        checked = {
            "delta": delta,
            "seed": whole_number("--seed", self.seed),
            "quantiles": _levels(self.quantiles),
            "bootstrap": _resamples(self.bootstrap, delta),
            "max_tv": None if self.max_tv is None else _tolerance(self.max_tv),
            "independent": _switch("independent", self.independent),
            "skip_missing": _switch("skip_missing", self.skip_missing),
        }
        if not isinstance(self.expect, str | None):
            raise InputError(f"--expect takes the name of a candidate, not {self.expect!r}.")
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def gated(self) -> bool:
        return self.expect is not None or self.max_tv is not None


def number(option: str, value: object) -> float:
    """As it would be typed, so that a float32's 0.05 is 0.05."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{option} takes a number, not {value!r}.")
    return float(str(value) if isinstance(value, np.floating | int) else value)


def whole_number(option: str, value: object) -> int:
    """None is 0, the default."""
    if value is None:
        return 0
    if not ((found := number(option, value)) >= 0 and found.is_integer()):
        raise InputError(f"{option} must be a whole number, 0 or more, not {value}.")
    return int(value if isinstance(value, int | np.integer) else found)


def fraction(option: str, value: object) -> float:
    if not 0 < (found := number(option, value)) < 1:
        raise InputError(f"{option} must be above 0 and below 1, such as 0.05, not {found:g}.")
    return found


def require_fraction(option: str, value: float | None) -> float | None:
    return None if value is None else fraction(option, value)


def _delta(value: object) -> float:
    if (delta := fraction("--delta", value)) < LEAST_DELTA:
        raise InputError(f"--delta must be at least {LEAST_DELTA:g}, not {delta:g}.")
    return delta


def _tolerance(value: object) -> float:
    if not 0 <= (found := number("--max-tv", value)) < 1:
        raise InputError(f"--max-tv must be 0 or more and below 1, such as 0.05, not {found:g}.")
    return abs(found)


def _levels(levels: object) -> tuple[float, ...]:
    if levels is None:
        return ()
    if (
        isinstance(levels, str)
        or not isinstance(levels, Iterable)
        or not getattr(levels, "ndim", 1)
    ):
        raise InputError(f"quantiles takes a list, as in [{levels}].")
    return tuple(fraction("each of --quantiles", level) for level in levels)


def _resamples(value: object, delta: float) -> int:
    if not (resamples := whole_number("--bootstrap", value)):
        return 0
    if not 20 <= resamples <= limits.RESAMPLES:
        raise InputError(
            f"--bootstrap takes from 20 to {limits.RESAMPLES:,} resamples, not {resamples}. "
            "1000 is usual."
        )
    if resamples < (needed := ceil(round(1 / delta, 6))):
        more = f"--bootstrap {needed} or more, or " * (needed <= limits.RESAMPLES)
        raise InputError(
            f"{resamples:,} resamples cannot show what happens with a chance of {delta:g}. "
            f"Give {more}a larger --delta."
        )
    return resamples


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} takes True or False, not {value!r}.")
    return bool(value)
