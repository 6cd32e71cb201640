"""What the user asks of a comparison, checked once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from typing import Literal, Self

from scheffe_cli.errors import InputError
from scheffe_cli.settings import Settings
from scheffe_cli.words import quoted

Direction = Literal["increase", "decrease"]
Amounts = str | Sequence[str] | Mapping[str, str | float]
"""Limits, as "p99=10%", as a list of those, or as {"p99": "10%", "mean": 5}."""

_USUAL_LEVELS = (0.5, 0.9, 0.99)


def statistic_name(level: float | None) -> str:
    """None stands for the mean."""
    if level is None:
        return "mean"
    return "median" if level == 0.5 else f"p{(Decimal(repr(level)) * 100).normalize():f}"


@dataclass(frozen=True)
class Limit:
    """One --max-increase or --max-decrease."""

    direction: Direction
    level: float | None
    """The quantile, or None for the mean."""
    amount: float
    relative: bool
    """Whether the amount is a share of the statistic before."""
    option: str
    """As it was typed, for messages."""


@dataclass(frozen=True)
class CompareSettings:
    delta: float = 0.05
    levels: tuple[float, ...] = _USUAL_LEVELS
    max_tv: float | None = None
    limits: tuple[Limit, ...] = ()
    independent: bool = False
    resolution: float | None = None

    @classmethod
    def of(
        cls, shared: Settings, increase: Amounts, decrease: Amounts, resolution: float | None
    ) -> Self:
        limits = (*_limits("increase", increase), *_limits("decrease", decrease))
        levels = {*map(float, shared.quantiles)} or {*_USUAL_LEVELS}
        levels |= {limit.level for limit in limits if limit.level is not None}
        ordered = tuple(sorted(levels))
        return cls(shared.delta, ordered, shared.max_tv, limits, shared.independent, resolution)

    @property
    def gated(self) -> bool:
        return self.max_tv is not None or bool(self.limits)


def _limits(direction: Direction, amounts: Amounts) -> Iterator[Limit]:
    option = f"--max-{direction}"
    if isinstance(amounts, Mapping):
        amounts = [f"{name}={amount}" for name, amount in amounts.items()]
    if not isinstance(amounts, Sequence) or isinstance(amounts, str):
        amounts = [str(amounts)]
    for text in map(str, amounts):
        name, equals, amount = (part.strip() for part in text.partition("="))
        if not equals:
            raise InputError(
                f"{option} takes a statistic and an amount, such as p99=10% or mean=5, "
                f"not {quoted(text)}."
            )
        level, relative = _level(option, name), amount.endswith("%")
        size = _size(option, amount) / (100 if relative else 1)
        yield Limit(direction, level, size, relative, f"{option} {name}={amount}")


def _level(option: str, name: str) -> float | None:
    if name.lower() in ("mean", "median"):
        return None if name.lower() == "mean" else 0.5
    if match := re.fullmatch(r"[pP]([0-9]+\.?[0-9]*|\.[0-9]+)", name):
        level = float(Decimal(match[1]) / 100)
        if 0 < level < 1:
            return level
    raise InputError(
        f"{option} knows no statistic {quoted(name)}. Use mean, median, or p and a percentage "
        "above 0 and below 100, such as p99.9."
    )


def _size(option: str, amount: str) -> float:
    try:
        size = float(amount.removesuffix("%"))
    except ValueError:
        size = -1.0
    if size < 0 or not isfinite(size):
        raise InputError(
            f"{option} takes an amount of 0 or more, as a plain number in the column's units or "
            f"as a percentage such as 10%, not {quoted(amount)}."
        )
    return size
