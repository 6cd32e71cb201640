"""Cells that widen with the value: significant digits, and the formats of floats."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import log

import numpy as np

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.cells import Cells


@dataclass(frozen=True)
class Precision(Cells):
    """The points m × base^e with at most `digits` digits in m. A tie rounds to the even m."""

    base: int
    digits: int
    least_exponent: int
    format: str | None = None
    exact: bool = False
    stated: bool = False
    declared: bool = field(default=False, compare=False)
    """Whether the type of the array or column says so."""

    @property
    def name(self) -> str:
        return self.format or f"{self.digits} significant digits"

    @property
    def whole(self) -> bool:
        return self.least_exponent >= 0

    def no_finer_than(self, step: float) -> "Precision":
        """For values that were rounded to a step first, if that is a power of the base."""
        exponent = round(log(step, self.base))
        if float(self.base) ** exponent != step:
            return self
        return replace(self, least_exponent=max(exponent, self.least_exponent))

    def edges(self, x: Floats) -> tuple[Floats, Floats]:
        # Every candidate is asked about the same points.
        x = np.asarray(x, dtype=np.float64)
        return _remembered_edges(self, x.tobytes(), x.shape)

    @np.errstate(all="ignore")
    def round(self, x: Floats) -> Floats:
        multiple, power, _, _ = self._locate(x)
        rounded = self._value(multiple, power)
        return np.where(np.isfinite(rounded), rounded, x)

    @np.errstate(all="ignore")
    def nearest(self, x: Floats) -> Floats:
        """`round`, but quicker, and perhaps on the other side for an x at an edge."""
        return self._value(*self._guess(x))

    @cached_property
    def _scales(self) -> tuple[Floats, Floats, Floats]:
        """Each power as a factor and a divisor, as 10^-k is no float; and the least x to use it."""
        exponents = np.arange(self.least_exponent, int(log(np.finfo(float).max, self.base)))
        factors, divisors = float(self.base) ** np.maximum([exponents, -exponents], 0)
        with np.errstate(over="ignore"):
            starts = self.base ** (self.digits - 1) * factors[1:-1] / divisors[1:-1]
        return factors, divisors, starts[np.isfinite(starts)]

    def _value(self, multiple: Floats, power: Ints) -> Floats:
        factors, divisors, _ = self._scales
        return multiple * factors[power] / divisors[power]

    def _guess(self, x: Floats) -> tuple[Floats, Ints]:
        factors, divisors, starts = self._scales
        power = starts.searchsorted(np.abs(x), "right")
        return np.rint(x * divisors[power] / factors[power]), power

    def _locate(self, x: Floats) -> tuple[Floats, Ints, Floats, Floats]:
        multiple, power = self._guess(x)
        lower, upper = self._edge(multiple - 0.5, power), self._edge(multiple + 0.5, power)
        if (wrong := ((x >= upper) | (x < lower)) & np.isfinite(x)).any():
            multiple = multiple + wrong * np.where(x < lower, -1, 1)
            lower, upper = self._edge(multiple - 0.5, power), self._edge(multiple + 0.5, power)
        return multiple, power, lower, upper

    def _edge(self, half: Floats, power: Ints) -> Floats:
        """The least float of the cell above a half multiple, which may belong to the next power."""
        bottom, top, size = self.base ** (self.digits - 1), self.base**self.digits, np.abs(half)
        up, down = (size > top) & (size < np.inf), (size < bottom) & (power > 0)
        if up.any() or down.any():
            half = np.copysign(np.where(up, bottom + 0.5, np.where(down, top - 0.5, size)), half)
            power = power + up - down
        edge = self._value(half, power)
        even_below = np.floor(half / 2) == np.floor(half) / 2
        return np.where(even_below & np.isfinite(edge), np.nextafter(edge, np.inf), edge)


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def _remembered_edges(cells: Precision, x: bytes, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    return cells._locate(np.frombuffer(x).reshape(shape))[2:]


def significant_digits(digits: int) -> Precision:
    return Precision(10, digits, -290)


FLOAT_FORMATS = {
    "bfloat16": Precision(2, 8, -133, "bfloat16"),
    "float16": Precision(2, 11, -24, "float16"),
    "float32": Precision(2, 24, -149, "float32"),
}

# Arithmetic leaves the last digits of a double in doubt: 0.1 + 0.2 is meant as 0.3, and samplers
# return the end of a support for draws a few floats short of it. Decimal cells have the numbers
# that people type in their middles.
DOUBLES = replace(significant_digits(14), format="float64", exact=True)
