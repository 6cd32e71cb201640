"""The families that can be covered, each with the options that it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from math import inf, log
from numbers import Integral

import numpy as np

from scheffe_cli.covers import gaussians, mixtures, monotone, weights
from scheffe_cli.covers.cover import Cover
from scheffe_cli.distributions.domains import WHOLE_EDGES
from scheffe_cli.errors import InputError, suggestion

_LARGEST = 10**15
# Each option as it is typed, and what it says.
_USAGE = {
    "size": ("--size N", "the values are 1 to N"),
    "edges": ("--edges A,B,...", "a bucket holds the whole numbers from one edge up to the next"),
    "mean": ("--mean LO HI", "the range of the means"),
    "sd": ("--sd LO HI", "the range of the standard deviations"),
    "k": ("-k K", "the most components"),
}


@dataclass(frozen=True)
class Options:
    size: int | None = None
    edges: Sequence[float] | None = None
    mean: Sequence[float] | None = None
    sd: Sequence[float] | None = None
    k: int | None = None

    def check(self, subject: str, needed: Sequence[str]) -> None:
        for option in (field.name for field in fields(self)):
            usage, meaning = _USAGE[option]
            if (given := getattr(self, option) is not None) and option not in needed:
                takers = " and ".join(n for n, (keys, _) in _FAMILIES.items() if option in keys)
                raise InputError(
                    f"{subject} does not take {usage.split()[0]}, which is for {takers}. "
                    "Leave it out."
                )
            if not given and option in needed:
                raise InputError(f"{subject} needs {usage}: {meaning}.")


@dataclass(frozen=True)
class CoveredFamily:
    subject: str
    """One member in words, to follow "every"."""
    cover: Callable[[Fraction], Cover]
    log_lower: Callable[[Fraction], float]
    """The log of a size that no cover of the radius can be below."""


def covered_family(name: str, options: Options) -> CoveredFamily:
    if name not in _FAMILIES:
        raise InputError(f"there is no cover for {name!r}. {suggestion(name, _FAMILIES)}")
    needed, make = _FAMILIES[name]
    options.check(f"the {name} cover", needed)
    return make(*(getattr(options, option) for option in needed))


def _coin() -> CoveredFamily:
    return CoveredFamily("coin", weights.coin_cover, lambda e: weights.coin_cover(e).size.log)


def _categorical(size: int) -> CoveredFamily:
    size = _whole("--size", size)
    return CoveredFamily(
        f"distribution on 1 to {size:,}",
        lambda radius: weights.categorical_cover(size, radius),
        lambda radius: weights.log_volume_bound(size, radius),
    )


def _buckets(stated: Sequence[float]) -> CoveredFamily:
    edges = np.asarray(stated, dtype=np.float64).ravel()
    if len(edges) < 2 or not WHOLE_EDGES.allows(edges).all() or (np.diff(edges) <= 0).any():
        raise InputError(
            "--edges must be two or more rising whole numbers. For example, 1,51,101 makes the "
            "buckets 1 to 50 and 51 to 100."
        )
    count = len(edges) - 1
    buckets = "the one bucket" if count == 1 else f"each of the {count:,} buckets"
    return CoveredFamily(
        f"distribution that is flat on {buckets}",
        lambda radius: weights.buckets_cover(edges, radius),
        lambda radius: weights.log_volume_bound(count, radius),
    )


def _monotone(size: int) -> CoveredFamily:
    size = _whole("--size", size)
    return CoveredFamily(
        f"falling distribution on 1 to {size:,}",
        lambda radius: monotone.monotone_cover(size, radius),
        lambda radius: monotone.log_lower_bound(size, radius),
    )


def _gaussian(mean: Sequence[float], sd: Sequence[float]) -> CoveredFamily:
    box = _box(mean, sd)
    return CoveredFamily(
        f"normal distribution {_in_words(box)}",
        lambda radius: gaussians.gaussian_cover(box, radius),
        lambda radius: log(gaussians.packing_size(box, radius)),
    )


def _mixture(mean: Sequence[float], sd: Sequence[float], k: int) -> CoveredFamily:
    box, k = _box(mean, sd), _whole("-k", k)
    return CoveredFamily(
        f"mixture of up to {k:,} normal{'s' * (k > 1)} {_in_words(box)}",
        lambda radius: mixtures.mixture_cover(box, k, radius),
        _gaussian(mean, sd).log_lower,
    )


def _whole(flag: str, value: object) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or not 1 <= (number := int(value)) <= _LARGEST:  # type: ignore[call-overload]
        raise InputError(f"{flag} must be a whole number from 1 to 10^15, not {value}.")
    return int(number)


def _box(mean: Sequence[float], sd: Sequence[float]) -> gaussians.Box:
    if np.shape(mean) != (2,) or not -inf < mean[0] <= mean[1] < inf:
        raise InputError("--mean takes two finite numbers, the lower first, as in --mean -5 5.")
    if np.shape(sd) != (2,) or not 0 < sd[0] <= sd[1] < inf:
        raise InputError(
            "--sd takes two finite numbers above 0, the lower first, as in --sd 0.5 2."
        )
    return gaussians.Box((float(mean[0]), float(mean[1])), (float(sd[0]), float(sd[1])))


def _in_words(box: gaussians.Box) -> str:
    mean, sd = (f"{low:g} to {high:g}" for low, high in (box.mean, box.sd))
    return f"with mean {mean} and sd {sd}"


_FAMILIES: dict[str, tuple[tuple[str, ...], Callable[..., CoveredFamily]]] = {
    "coin": ((), _coin),
    "categorical": (("size",), _categorical),
    "buckets": (("edges",), _buckets),
    "monotone": (("size",), _monotone),
    "gaussian": (("mean", "sd"), _gaussian),
    "mixture": (("mean", "sd", "k"), _mixture),
}
FAMILY_NAMES = tuple(_FAMILIES)
