"""Where a value goes on an axis, and how the axis is marked."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.report.figure.style import NORMAL, shortened
from scheffe_cli.report.histogram import Histogram
from scheffe_cli.report.words import number
from scheffe_cli.samples.sample import Sample

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# The tails are compressed once the data reach over this many times the width of their bulk.
_FAR = 3.0


@dataclass(frozen=True)
class Ruler:
    """Values are first read as (x - origin) / unit, which keeps the numbers on the axis short.

    With a knee, the axis is linear within it of the centre, and logarithmic beyond.
    """

    kind: Literal["linear", "log", "compressed"] = "linear"
    origin: float = 0.0
    unit: float = 1.0
    centre: float = 0.0
    knee: float = 0.0
    whole: bool = False

    def place(self, x: Floats) -> Floats:
        """On a log axis, a step of 1 is a factor of ten."""
        return self._bent((x - self.origin) / self.unit)

    def value(self, place: Floats) -> Floats:
        return self._straightened(place) * self.unit + self.origin

    def _bent(self, reading: Floats) -> Floats:
        if self.knee:
            return np.asarray(np.arcsinh((reading - self.centre) / self.knee) / np.log(10))
        return reading if self.kind == "linear" else np.log10(np.maximum(reading, 1e-320))

    def _straightened(self, place: Floats) -> Floats:
        if self.knee:
            return np.asarray(self.centre + self.knee * np.sinh(place * np.log(10)))
        return place if self.kind == "linear" else 10.0**place

    def title(self, name: str, room: float) -> str:
        text = shortened(name, room, NORMAL)
        if self.origin:
            text += f" {'−' if self.origin > 0 else '+'} {abs(self.origin):.15g}"
        return text if self.unit == 1 else f"{text}, in units of {_tick(self.unit)}"

    @property
    def remark(self) -> str:
        return {"linear": "", "log": "log scale", "compressed": "tails compressed"}[self.kind]

    def mark(self, axis: Axis, low: float, high: float, most: int) -> None:
        """Up to about `most` ticks between two places."""
        if self.kind == "linear":
            locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.whole, min_n_ticks=1)
            readings = np.round(locator.tick_values(low, high), 12)
        elif self.kind == "log":
            readings = self._powers(low, high, most)
        else:
            readings = self._round_readings(low, high, most)
        readings = readings[(self._bent(readings) >= low) & (self._bent(readings) <= high)]
        axis.set_ticks(self._bent(readings), list(map(_tick, readings)))

    def _powers(self, low: float, high: float, most: int) -> Floats:
        least, greatest = np.clip(self._straightened(floats(low, high)), 1e-300, 1e300)
        if self.knee:
            least = self.knee * (1 if high - low < most / 2 else 2)
        exponents = np.arange(np.floor(np.log10(least)), np.log10(greatest) + 1e-9)
        stride = int(np.ceil(np.log10(greatest / least) / most)) or 1
        powers = 10.0 ** exponents[exponents % stride == 0]
        if 3 * (high - low) <= most or high - low < 1.5:
            powers = np.outer(powers, [1, 2, 5]).ravel()
        if not self.knee:
            return powers
        powers = powers[self._bent(powers) >= (high - low) / most / 2]
        return np.r_[-powers[::-1], 0.0, powers]

    def _round_readings(self, low: float, high: float, most: int) -> Floats:
        """Evenly spaced from the centre, each rounded as far as it can be without moving much."""
        gap = (high - low) / (most - 0.5)
        readings = []
        for place in gap * np.arange(np.ceil(low / gap - 0.3), high / gap + 0.3):
            ends = np.clip(place + gap * floats(-0.2, 0.2), low, high)
            readings.append(roundest(*self._straightened(ends)))
        return np.array(readings)


def roundest(low: float, high: float) -> float:
    """A number with as few digits as any between the two."""
    if low <= 0 <= high:
        return 0.0
    top = int(np.log10(max(-low, high))) + 1
    for step in (factor * 10.0**power for power in range(top, top - 18, -1) for factor in (1, 0.5)):
        if (multiple := np.ceil(low / step) * step) <= high:
            return float(multiple)
    return low


def _tick(reading: float) -> str:
    if reading == 0 or 1e-3 <= abs(reading) < 1e5:
        return number(reading, 10).replace("-", "−")
    digits, exponent = f"{abs(reading):.9e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    if len(digits) > 3 and 1e-5 < abs(reading) < 1e8:
        return number(reading, 10).replace("-", "−")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return "−" * bool(reading < 0) + (power if digits == "1" else f"{digits}×{power}")


def bulk_ruler(sample: Sample, bins: Histogram) -> Ruler:
    """For the range that the bins cover."""
    low, high = bins.edges[[0, -1]]
    if bins.logarithmic:
        return Ruler("log", knee=0.0 if low > 0 else bins.edges[1])
    span = high - low
    origin = roundest(low - span, high) if abs(low) > 300 * span else 0.0
    unit = 1.0 if 1e-3 < span < 1e5 else 10.0 ** (3 * np.floor(np.log10(span) / 3))
    return Ruler("linear", origin, unit, whole=unit == 1 and sample.is_whole)


def full_ruler(sample: Sample, bins: Histogram) -> Ruler:
    """For all the data, however far the last of them lie."""
    bulk = bulk_ruler(sample, bins)
    least, most = sample.values[[0, -1]]
    if bulk.kind == "log":
        return bulk if least > 0 or bulk.knee else Ruler("log", knee=bins.edges[0])
    low, high, median = bulk.place(np.r_[bins.edges[[0, -1]], sample.quantile(floats(0.5))])
    if most - least <= _FAR * (high - low) * bulk.unit:
        return bulk
    return Ruler("compressed", bulk.origin, bulk.unit, median, (high - low) / 6)


def padded(places: Floats, share: float = 0.04) -> tuple[float, float]:
    low, high = float(places.min()), float(places.max())
    margin = share * (high - low) or 0.5
    return low - margin, high + margin
