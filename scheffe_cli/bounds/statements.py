"""What a result says of the winner's distance from the truth."""

from dataclasses import dataclass
from math import inf, nextafter
from typing import Literal

from scheffe_cli.words import counted, number, percent, quoted

Verdict = Literal["good", "unsure", "close", "rough", "poor"]

# Fewer draws than this are easier to picture as a count than as a share.
_COUNTABLE = 100


@dataclass(frozen=True)
class Bounds:
    """All hold together with probability `confidence`; None is not proved for this run."""

    confidence: float
    margin: float
    """The allowance for sampling error on a single interval."""
    tv_lower: float | None = None
    """TV(p, winner) >= this."""
    tv_upper: float | None = None
    """TV(p, winner) <= this."""
    range_upper: float | None = None
    """The winner's probability for every range of values is within this of the truth's."""
    opt_lower: float | None = None
    """OPT >= this."""
    factor: int | None = None
    additive: float | None = None
    """TV(p, winner) <= factor * OPT + additive."""
    certificate: float | None = None
    """TV(p, winner) <= 2 * OPT + this."""
    opt_over: str = "candidates"


@dataclass(frozen=True)
class Judgement:
    """The verdict, and the distance that it rests on."""

    verdict: Verdict
    misfit: float
    """`tv_lower`, unless the basis says otherwise."""
    basis: Literal["proved", "rows as independent", "censoring as independent"] = "proved"
    """A fit is judged on these very rows, whatever their order; censored rows by an estimate."""


@dataclass(frozen=True)
class Miss:
    """The range or label that the evidence against the winner is about.

    With no such evidence, it is the one on which they differ most. Both ends are included, and
    None is no end.
    """

    low: float | None
    high: float | None
    expected: float
    observed: float
    label: str | None = None
    expected_count: float = 0.0
    observed_count: int = 0
    open_low: bool = False
    """Whether `low` is the float just above a value that the range leaves out."""
    open_high: bool = False

    @property
    def gap(self) -> float:
        return abs(self.observed - self.expected)

    def in_words(self, digits: int = 4) -> str:
        """Such as "none above 3.3, where 10 were expected"."""
        place, count = self._place(digits), self.observed_count
        if min(count, self.expected_count) >= _COUNTABLE:
            observed, expected = percent(self.observed), percent(self.expected)
            if observed == expected:
                observed, expected = f"{self.observed:.2%}", f"{self.expected:.2%}"
            return f"{observed} {place}, where {expected} was expected"
        mean = self.expected_count
        expected = f"{mean:,.0f}" if mean >= 9.5 else f"{mean:.2g}" if mean >= 0.001 else "none"
        verb = "was" if expected == "1" else "were"
        seen = counted(count, "value") if count else "none"
        return f"{seen} {place}, where {expected} {verb} expected"

    def _place(self, digits: int) -> str:
        if self.label is not None:
            return f"of {quoted(self.label)}"
        low = -inf if self.low is None else nextafter(self.low, -inf) if self.open_low else self.low
        high = inf if self.high is None else self.high
        high = nextafter(high, inf) if self.open_high else high
        while low < high and number(low, digits) == number(high, digits) and digits < 17:
            digits += 1
        start, end = number(low, digits), number(high, digits)
        if self.low is None:
            return (
                "in all" if self.high is None else f"{'below' if self.open_high else 'up to'} {end}"
            )
        if self.high is None:
            return f"above {start}" if self.open_low else f"from {start} up"
        if self.open_low:
            return f"between {start} and {end}" if self.open_high else f"above {start}, up to {end}"
        return f"at {start}" if low == high else f"from {start} to {'under ' * self.open_high}{end}"
