"""A comparison's numbers in words: the digits that matter, and bounds rounded outwards."""

from math import ceil, floor, inf, isinf, log10

from scheffe_cli.comparison.result import Change
from scheffe_cli.words import above, below, number


def at_least(bound: float) -> str:
    return f"{below(100 * bound, 2)}%"


def at_most(bound: float) -> str:
    return f"{above(100 * min(bound, 1), 2)}%"


def share(part: float, apart: float = 1.0) -> str:
    """As a percentage, with digits that tell it from 0, from 100 and from one so far apart."""
    sizes = [size for size in (part, 1 - part, 3 * apart) if size > 1e-15]
    places = max(0, ceil(-log10(100 * min(sizes)) + 1 - 1e-9))
    digits = f"{100 * part:.{places}f}"
    return (digits.rstrip("0").rstrip(".") if places else digits) + "%"


def shares(before: float, after: float) -> tuple[str, str]:
    return share(before, abs(after - before)), share(after, abs(after - before))


def exactly(value: float) -> str:
    return f"{value + 0.0:.0f}" if value.is_integer() and abs(value) < 2**53 else number(value, 15)


def _places(change: Change) -> int | None:
    """The decimal places that give the sampling error two digits, or else the change three."""
    low, high = _ends(change)
    gap = (change.after or 0) - (change.before or 0)
    scale = next((size for size in (high / 2 - low / 2, abs(gap) / 10) if 0 < size < inf), None)
    return None if scale is None else 1 - floor(log10(scale))


def values(change: Change) -> tuple[str, str]:
    """The statistic before and after."""
    places = _places(change)
    return (
        _value(change.before, change.before_range, places),
        _value(change.after, change.after_range, places),
    )


def _value(value: float | None, limits: tuple[float, float] | None, places: int | None) -> str:
    if limits is not None and value is None:
        return f"under {exactly(limits[1])}" if isinf(limits[0]) else f"over {exactly(limits[0])}"
    if value is None:
        return "unknown"
    if limits is not None:
        return f"about {number(value, 3)}"
    if places is None or not value:
        return number(value, 6)
    return number(value, min(max(3, floor(log10(abs(value))) + 1 + places), 15))


def has_moved(change: Change) -> bool:
    low, high = _ends(change)
    return low > 0 or high < 0


def _ends(change: Change) -> tuple[float, float]:
    return -inf if change.low is None else change.low, inf if change.high is None else change.high


def _signed(value: float | str, digits: int = 3) -> str:
    return "+" * (float(value) > 0) + number(float(value), digits)


def interval(change: Change) -> str:
    low, high = _ends(change)
    if isinf(low) and isinf(high):
        return "unknown" if None in (change.before, change.after) else "too few rows to tell"
    if isinf(low):
        return f"at most {_signed(above(high))}"
    if isinf(high):
        return f"at least {_signed(below(low))}"
    if low == high:
        return "exactly " * (not change.approximate) + _signed(low, 6)
    return f"{_signed(below(low))} to {_signed(above(high))}"


def _moved(change: Change) -> str:
    if (before := change.before) is None or (after := change.after) is None:
        return ""
    places, (low, high) = _places(change), _ends(change)
    gap = after - before if places is None else round(after - before, max(places, 0))
    # A ratio says nothing where the statistic cannot be told from 0.
    if not gap or min(before, after) <= (0 if isinf(high - low) else (high - low) / 2):
        return _signed(gap)
    if (ratio := after / before) >= 10 or ratio <= 0.1:
        return f"{_signed(gap)} ({number(ratio, 2)} times)"
    return _signed(gap) + f" ({_signed(100 * (ratio - 1), 2)}%)" * (abs(ratio - 1) >= 1e-4)


def change_row(change: Change) -> list[str]:
    """The statistic's name, before, after, the change, and its interval."""
    remark = " (approximate)" * (change.approximate and (change.low, change.high) != (None, None))
    return [change.of, *values(change), _moved(change), interval(change) + remark]


def share_row(before: float, after: float) -> list[str]:
    """To a tenth of a percent at least, so that a column reads evenly."""
    return [share(before, 0.02), share(after, 0.02)]
