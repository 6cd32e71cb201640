"""A spec entry in words, with as many digits as the data call for."""

from collections.abc import Mapping
from math import ceil, log10
from typing import Any

from scheffe_cli.arrays import floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.words import number, plain

_DIGITS = 4
_MOST_LISTED = 8
# These measure a spread or a share, so they need no more digits when the data lie far from 0.
_SPREADS = frozenset({"sd", "sigma", "df", "xi", "weights", "probs"})


def location_digits(sample: Sample) -> int:
    """Enough to place a value to about a hundredth of the data's spread."""
    low, middle, high = sample.quantile(floats(0.1, 0.5, 0.9))
    if middle == 0 or high == low:
        return _DIGITS if high != low else 15
    return max(_DIGITS, ceil(log10(abs(middle)) - log10(high / 2 - low / 2 or high) - log10(2)) + 3)


def digits_for(key: str, entry: Mapping[str, Any], digits: int) -> int:
    is_spread = not _SPREADS.isdisjoint(key.split(".")) or (key == "scale" and "loc" in entry)
    return _DIGITS if is_spread else digits


def stated(entry: Mapping[str, Any], digits: int) -> str:
    """As normal(mean=0, sd=1), or 0.3 × point(value=0) + 0.7 × gamma(...)."""
    hidden = ("name", "family", "weights", "components")
    given = ", ".join(
        f"{key}={_value(value, digits_for(key, entry, digits))}"
        for key, value in entry.items()
        if key not in hidden
    )
    if "components" not in entry:
        return f"{entry['family']}({given})"
    parts = zip(entry["weights"], entry["components"], strict=True)
    terms = [
        f"{number(weight, 3)} × "
        + ("({})" if "components" in part else "{}").format(stated(part, digits))
        for weight, part in parts
    ]
    return " + ".join(terms) + (f", {given}" if given else "")


def _value(value: Any, digits: int) -> str:
    if isinstance(value, list):
        if len(value) > _MOST_LISTED:
            first, last = (_value(item, digits) for item in (value[0], value[-1]))
            return f"[{first}, … {len(value) - 2:,} more …, {last}]"
        return f"[{', '.join(_value(item, digits) for item in value)}]"
    if isinstance(value, float):
        return number(value, digits)
    return "open" if value is None else plain(str(value), 24)
