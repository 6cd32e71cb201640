"""Birgé's buckets on 1..N, which widen as fast as flattening a falling distribution allows.

All arithmetic is on whole numbers, so that no bucket hangs on a rounding.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, isqrt

import numpy as np

from scheffe_cli.arrays import Ints

# After this many buckets, widths are reconsidered only once the position has grown by 1/_STRIDE.
# That adds 0.2% to a count of millions, and finds it in a few thousand steps.
_ONE_BY_ONE = 1024
_STRIDE = 256


def flattening_error(start: int, end: int) -> tuple[int, int]:
    """The most TV that flattening (start, end] can cost, as a numerator and a denominator.

    The worst case is the uniform on 1..m, with m next to the geometric mean of the two ends.
    """
    m = max(isqrt(start * end), start + 1)
    if m * (m + 1) < start * end:
        m += 1
    return (m - start) * (end - m), (end - start) * m


class _Widths:
    def __init__(self, error: Fraction) -> None:
        self.above, self.below = error.numerator, error.denominator
        self.growth = (self.below + self.above) ** 2, (self.below - self.above) ** 2

    def widest(self, start: int) -> int:
        """Of a bucket after `start` whose flattening error is within the allowed one."""
        # This end would do even if m could be any real number, so it is short by very little.
        end = max(start + 1, start * self.growth[0] // self.growth[1])
        while self._allows(start, end + 1):
            end += 1
        return end - start

    def _allows(self, start: int, end: int) -> bool:
        numerator, denominator = flattening_error(start, end)
        return numerator * self.below <= self.above * denominator


@dataclass(frozen=True)
class Partition:
    size: int
    runs: tuple[tuple[int, int], ...]
    """Each a width and how many buckets in a row have it. The last bucket stops at `size`."""
    count: int

    def ends(self) -> Ints:
        widths, repeats = zip(*self.runs, strict=True)
        return np.minimum(np.repeat(widths, repeats).cumsum(), self.size)


def birge_buckets(size: int, error: Fraction) -> Partition:
    """The fewest buckets with at most this flattening error: each is as wide as it may be."""
    widths = _Widths(error)
    # Two values after s cost 1 / (2s + 2), so until then every value is a bucket.
    start = count = min(size, ceil(1 / (2 * error)) - 1)
    runs = [(1, count)]
    while start < size:
        width = min(widths.widest(start), size - start)
        stretch = min(start // _STRIDE, size - start) if count >= _ONE_BY_ONE else 0
        repeats = max(1, stretch // width)
        runs.append((width, repeats))
        start, count = start + width * repeats, count + repeats
    return Partition(size, tuple(runs), count)


def rough_buckets(size: int, error: Fraction) -> list[tuple[int, int]]:
    """Runs of buckets from 1, as many as fit, that each have more than this flattening error."""
    widths = _Widths(error)
    start, runs = 0, []
    while True:
        width, repeats = widths.widest(start) + 1, 1
        if (stretch := min(start // _STRIDE, size - start)) >= 4 * width:
            # A width that is rough at the end of the stretch is rougher still before it.
            width = widths.widest(start + stretch) + 1
            repeats = stretch // width
        if (start := start + width * repeats) > size:
            return runs
        runs.append((width, repeats))
