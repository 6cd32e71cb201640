"""The options that every command shares, checked once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from scheffe_cli import limits
from scheffe_cli.errors import InputError


class Options(TypedDict, total=False):
    """Keywords of every function in the Python API. Each means what its option means."""

    delta: float
    seed: int
    quantiles: Sequence[float]
    bootstrap: int
    expect: str | None
    max_tv: float | None


@dataclass(frozen=True)
class Settings:
    delta: float = 0.05
    seed: int = 0
    quantiles: Sequence[float] = ()
    bootstrap: int = 0
    expect: str | None = None
    max_tv: float | None = None

    def __post_init__(self) -> None:
        require_fraction("--delta", self.delta)
        require_fraction("--max-tv", self.max_tv)
        if not isinstance(self.quantiles, Iterable):
            raise InputError(f"quantiles takes a list, as in [{self.quantiles}].")
        for level in self.quantiles:
            require_fraction("each of --quantiles", level)
        if self.seed < 0:
            raise InputError(f"--seed must be 0 or more, not {self.seed}.")
        if self.bootstrap and not 20 <= self.bootstrap <= limits.RESAMPLES:
            raise InputError(
                f"--bootstrap takes from 20 to {limits.RESAMPLES:,} resamples, not "
                f"{self.bootstrap}. 1000 is usual."
            )

    @property
    def gated(self) -> bool:
        return self.expect is not None or self.max_tv is not None


def require_fraction(option: str, value: float | None) -> None:
    if value is not None and not 0 < value < 1:
        raise InputError(f"{option} must be above 0 and below 1, such as 0.05, not {value:g}.")
