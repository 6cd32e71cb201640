"""A spec entry in words, with as many digits as the data call for."""

from collections.abc import Mapping
from heapq import nlargest
from itertools import starmap
from math import ceil, log10
from typing import Any

from scheffe_cli.arrays import floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.words import number, percent, plain

_DIGITS = 4
MOST_LISTED = 8
_NOT_PARAMETERS = ("name", "family", "weight", "weights", "components", "extras")
# These measure a spread or a share, so they need no more digits when the data lie far from 0.
_SPREADS = frozenset({"sd", "sigma", "df", "xi", "skew", "weight", "weights", "probs"})


def location_digits(sample: Sample) -> int:
    """Enough to place a value to about a hundredth of the data's spread."""
    low, middle, high = sample.quantile(floats(0.1, 0.5, 0.9))
    if high == low:
        low, high = sample.values[[0, -1]]
    if middle == 0 or high == low:
        return _DIGITS if high != low else 15
    return max(_DIGITS, ceil(log10(abs(middle)) - log10(high / 2 - low / 2 or high) - log10(2)) + 3)


def digits_for(key: str, entry: Mapping[str, Any], digits: int) -> int:
    is_spread = not _SPREADS.isdisjoint(key.split(".")) or (key == "scale" and "loc" in entry)
    return _DIGITS if is_spread else digits


def stated(entry: Mapping[str, Any], digits: int) -> str:
    """As normal(mean=0, sd=1), or 0.3 × point(value=0) + 0.7 × gamma(...)."""
    return " + ".join(terms(entry, digits))


def terms(entry: Mapping[str, Any], digits: int) -> list[str]:
    """The entry as a sum: its components or its main part, and then its extras."""
    extras = entry.get("extras", [])
    own = {key: value for key, value in entry.items() if key not in _NOT_PARAMETERS}
    shares = _shares(own.pop("values"), own.pop("probs"), digits) if "values" in own else []
    named = (f"{key}={_value(value, digits_for(key, entry, digits))}" for key, value in own.items())
    given = ", ".join([*shares, *named])
    left: float = 1 - sum(extra["weight"] for extra in extras)
    if "components" not in entry:
        main = [(left, f"{entry['family']}({given})")]
    else:
        parts = zip(entry["weights"], entry["components"], strict=True)
        main = [(weight, _nested(part, digits)) for weight, part in parts]
        if given:
            main = [(1.0, f"({' + '.join(starmap(_weighted, main))}), {given}")]
        main = [(left * weight, text) for weight, text in main]
    weighted = main + [(extra["weight"], _nested(extra, digits)) for extra in extras]
    return [weighted[0][1]] if len(weighted) == 1 else list(starmap(_weighted, weighted))


def _shares(values: list[Any], probs: list[float], digits: int) -> list[str]:
    """A table's commonest values, in order, each with its share."""
    common = sorted(nlargest(MOST_LISTED, range(len(values)), key=probs.__getitem__))
    shown = [f"{percent(probs[at])} at {_value(values[at], digits + 3)}" for at in common]
    return shown + [f"and {len(values) - len(common):,} rarer"] * (len(values) > len(common))


def _weighted(weight: float, text: str) -> str:
    """To four places, so that the weights are seen to sum to 1."""
    shown = round(weight, 4) if 1e-3 <= weight <= 1 - 1e-3 else weight
    return f"{number(shown, 2 if weight < 1e-3 else 6)} × {text}"


def _nested(entry: Mapping[str, Any], digits: int) -> str:
    parts = terms(entry, digits)
    return parts[0] if len(parts) == 1 else f"({' + '.join(parts)})"


def _value(value: Any, digits: int) -> str:
    if isinstance(value, list):
        if len(value) > MOST_LISTED:
            first, last = (_value(item, digits) for item in (value[0], value[-1]))
            return f"[{first}, … {len(value) - 2:,} more …, {last}]"
        return f"[{', '.join(_value(item, digits) for item in value)}]"
    if isinstance(value, float):
        return number(value, digits)
    return "open" if value is None else plain(str(value), 24)
