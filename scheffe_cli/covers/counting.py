"""Counts that may have more digits than a computer has memory."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb, floor, log, log1p, pi
from typing import Self

EXACT_DIGITS = 1000
_LOG_EXACT = EXACT_DIGITS * log(10)


@dataclass(frozen=True)
class Count:
    log: float
    exact: int | None
    """None past 1,000 digits."""

    @classmethod
    def of(cls, exact: int) -> Self:
        return cls(log(exact), exact if exact < 10**EXACT_DIGITS else None)

    @classmethod
    def near(cls, log_count: float, count: Callable[[], int]) -> Self:
        """Counts exactly only when the estimate says that this is cheap."""
        return cls.of(count()) if log_count < _LOG_EXACT + 1 else cls(log_count, None)

    def at_most(self, limit: int) -> bool:
        return self.exact is not None and self.exact <= limit

    def __str__(self) -> str:
        if self.at_most(10**15):
            return f"{self.exact:,}"
        return f"about {power_of_ten(self.log)}"


def power_of_ten(log_count: float) -> str:
    """A large number from its natural log, with no more digits than the log can give."""
    digits = log_count / log(10)
    if digits >= 1e6:
        return f"10^({digits:.3g})".replace("e+0", "e").replace("e+", "e")
    mantissa, carry = f"{10 ** (digits % 1):.1e}".split("e")
    return f"{mantissa}e{floor(digits) + int(carry)}"


def log_binomial(n: int, r: int) -> float:
    """ln C(n, r), where n may be too large for a float. Differences of lgamma would cancel."""
    r = min(r, n - r)
    if r < 64:
        return log(comb(n, r))
    share = r / n
    rest = r * (1 - share) * (-log1p(-share) / share if share else 1.0)
    entropy = r * (log(n) - log(r)) + rest
    stirling = _stirling_error(n) - _stirling_error(r) - _stirling_error(n - r)
    return entropy - log(2 * pi * r * (1 - share)) / 2 + stirling


def _stirling_error(n: int) -> float:
    return 1 / (12 * n) - 1 / (360 * n**3)


def binomial(n: int, r: int) -> Count:
    return Count.near(log_binomial(n, r), lambda: comb(n, r))
