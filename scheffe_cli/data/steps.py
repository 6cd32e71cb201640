"""Arithmetic on lengths that are known only up to float noise."""

import math
from fractions import Fraction
from typing import NamedTuple

# A match is believed when the noise is this many times smaller than what it is matched to.
_CONFIDENCE = 100


class Length(NamedTuple):
    value: float
    error: float


def common_step(a: Length, b: Length) -> Length | None:
    """The greatest length that divides both, or None when it would be lost in their noise."""
    return _decimal_step(a, b) or _euclid(a, b)


def _decimal_step(a: Length, b: Length) -> Length | None:
    """Exact for decimals, however many steps long they are."""
    first, second = _as_decimal(a), _as_decimal(b)
    if first is None or second is None:
        return None
    exponent = min(first[1], second[1])
    digits = math.gcd(*(digits * 10 ** (power - exponent) for digits, power in (first, second)))
    return Length(float(f"{digits}e{exponent}"), 0.0) if digits else None


def _as_decimal(length: Length) -> tuple[int, int] | None:
    """The digits and exponent of a decimal that matches the length too well for chance."""
    error = max(length.error, math.ulp(length.value))
    exponent = math.ceil(math.log10(error * _CONFIDENCE))
    if not -300 < exponent < 300:
        return None
    rounded = round(length.value, -exponent)
    if abs(rounded - length.value) > error:
        return None
    return round(rounded / 10.0**exponent), exponent


def _euclid(a: Length, b: Length) -> Length | None:
    (long, long_error), (short, short_error) = max(a, b), min(a, b)
    while short > 10 * _CONFIDENCE * short_error and long < short * 1e15:
        rest = abs(math.remainder(long, short))
        rest_error = long_error + round(long / short) * max(short_error, math.ulp(short))
        if rest <= rest_error:
            return Length(short, short_error) if rest_error * _CONFIDENCE < short else None
        long, long_error, short, short_error = short, short_error, rest, rest_error
    return None


def simplest(length: Length) -> Fraction | None:
    """The decimal or fraction that matches a length too well for chance, if there is one."""
    digits, exponent = _as_decimal(length) or (0, 0)
    decimal = digits * Fraction(10) ** exponent or None
    if decimal and digits % _CONFIDENCE == 0:
        return decimal
    error = max(length.error, math.ulp(length.value))
    return _as_fraction(length.value, error, int((_CONFIDENCE * error) ** -0.5)) or decimal


def very_simple(length: Length) -> Fraction | None:
    """A decimal of three digits, or a fraction such as 1/60, that is within the error."""
    decimal = f"{length.value:.3g}"
    if abs(float(decimal) - length.value) <= length.error:
        return Fraction(decimal)
    return _as_fraction(length.value, min(length.error, 1e-8), 100)


def _as_fraction(value: float, error: float, largest_denominator: int) -> Fraction | None:
    fraction = Fraction(value).limit_denominator(max(largest_denominator, 1))
    return fraction if abs(fraction - value) <= error else None
