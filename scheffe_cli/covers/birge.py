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


def _widest(start: int, error: Fraction) -> int:
    """The width of the longest bucket after `start` that has at most this flattening error."""
    above, below = error.numerator, error.denominator
    # This end would do even if m could be any real number, so it is short by very little.
    end = max(start + 1, start * (below + above) ** 2 // (below - above) ** 2)
    while True:
        numerator, denominator = flattening_error(start, end + 1)
        if numerator * below > above * denominator:
            return end - start
        end += 1


@dataclass(frozen=True)
class Partition:
    runs: tuple[tuple[int, int], ...]
    """Each a width and how many buckets in a row have it. The first run is of single values."""
    count: int

    def ends(self) -> Ints:
        widths, repeats = zip(*self.runs, strict=True)
        return np.repeat(widths, repeats).cumsum()


def birge_buckets(size: int, error: Fraction) -> Partition:
    """The fewest buckets with at most this flattening error: each is as wide as it may be."""
    # Two values after s cost 1 / (2s + 2), so until then every value is a bucket.
    start = count = min(size, ceil(1 / (2 * error)) - 1)
    runs = [(1, count)]
    while start < size:
        width = min(_widest(start, error), size - start)
        stretch = min(start // _STRIDE, size - start) if count >= _ONE_BY_ONE else 0
        repeats = max(1, stretch // width)
        runs.append((width, repeats))
        start, count = start + width * repeats, count + repeats
    return Partition(tuple(runs), count)
