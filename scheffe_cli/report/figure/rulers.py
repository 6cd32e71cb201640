"""Where a value goes on an axis, and how the axis is marked."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import MaxNLocator

from scheffe_cli.arrays import Floats, floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.report.figure.style import NORMAL, SMALL, inches, shortened, width_of
from scheffe_cli.report.histogram import LARGEST, Histogram
from scheffe_cli.words import number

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
        return self._bent(np.clip((x - self.origin) / self.unit, -LARGEST, LARGEST))

    def value(self, place: Floats) -> Floats:
        return np.nan_to_num(self._straightened(place) * self.unit + self.origin)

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
        places, texts = self._bent(readings), list(map(_tick, readings))
        if isinstance(axis, XAxis):
            texts = _uncrowded(texts, places / (high - low) * width_of(axis.axes))
        axis.set_ticks(places, texts)

    def _powers(self, low: float, high: float, most: int) -> Floats:
        least, greatest = np.clip(self._straightened(floats(low, high)), 1 / LARGEST, LARGEST)
        if self.knee:
            least = self.knee * (1 if high - low < most / 2 else 2)
        exponents = np.arange(np.floor(np.log10(least)), np.log10(greatest) + 1e-9)
        stride = int(np.ceil((np.log10(greatest) - np.log10(least)) / most)) or 1
        powers = 10.0 ** exponents[exponents % stride == 0]
        if 3 * (high - low) <= most or high - low < 1.5:
            powers = np.outer(powers, [1, 2, 5]).ravel()
        if not self.knee:
            return np.asarray(powers)
        powers = powers[self._bent(powers) >= 0.7 * (high - low) / most]
        return np.concatenate([-powers[::-1], [0.0], powers])

    def _round_readings(self, low: float, high: float, most: int) -> Floats:
        """Evenly spaced from the centre, each rounded as far as it can be without moving much."""
        gap = (high - low) / (most - 0.5)
        places = gap * np.arange(np.ceil(low / gap - 0.1), high / gap + 0.1)
        windows = np.clip(places[:, None] + gap * floats(-0.25, 0.25), low, high)
        return floats(*(_roundest(*window) for window in self._straightened(windows)))


def _roundest(low: float, high: float) -> float:
    """A number with as few digits as any between the two."""
    if low <= 0 <= high:
        return 0.0
    if high < 0:
        return -_roundest(-high, -low)
    top = int(np.log10(min(high, 1e307))) + 1
    for step in (factor * 10.0**power for power in range(top, top - 18, -1) for factor in (1, 0.5)):
        if (multiple := np.ceil(low / step) * step) <= high:
            return float(multiple)
    return low


def _uncrowded(texts: list[str], centres: Floats) -> list[str]:
    """Blank each label that would touch a shorter one. The centres are in inches."""
    reaches = [inches(text, SMALL) / 2 + 0.02 for text in texts]
    even = len(centres) > 2 and np.ptp(np.diff(centres)) < 1e-6
    kept: list[int] = []
    # On an even scale, the first come first served leaves an even pattern.
    for at in sorted(range(len(texts)), key=lambda at: at if even else reaches[at]):
        if all(abs(centres[at] - centres[other]) > reaches[at] + reaches[other] for other in kept):
            kept.append(at)
    return [text if at in kept else "" for at, text in enumerate(texts)]


def _tick(reading: float) -> str:
    """In full, or as a power of ten where that is clearly shorter."""
    size = abs(reading)
    digits, exponent = f"{size:.9e}".split("e")
    digits, power = digits.rstrip("0").rstrip("."), str(int(exponent)).translate(_SUPERSCRIPTS)
    short, full = f"10{power}" if digits == "1" else f"{digits}×10{power}", number(size, 10)
    return "−" * bool(reading < 0) + (
        short if "e" in full or len(full) > max(len(short), 5) else full
    )


def bulk_ruler(sample: Sample, bins: Histogram) -> Ruler:
    """For the range that the bins cover."""
    low, high = bins.edges[[0, -1]]
    if bins.logarithmic:
        return Ruler("log", knee=0.0 if low > 0 else bins.edges[1])
    span = high - low
    origin = _roundest(low - span, high) if abs(low) > 300 * span else 0.0
    unit = 1.0 if 1e-3 < span < 1e5 else 1e3 ** np.clip(np.log10(span) // 3, -102, 102)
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
