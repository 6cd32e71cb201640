"""Array types, and the few array idioms that every part shares."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def floats(*values: float) -> Floats:
    return np.array(values, dtype=np.float64)


def take_rows(array: _Array, rows: Ints) -> _Array:
    """Rows of a batch. An array of one row is shared by all members, and stays as it is."""
    return array if len(array) == 1 else array[rows]  # type: ignore[return-value]


def sorted_places(indices: Ints) -> Ints:
    """Where each lands when they are sorted: it puts results for sorted indices back in order."""
    return np.argsort(np.argsort(indices))


def sliver(x: Floats) -> Floats:
    """The least useful step from x. Near 0 it leaves room to divide by a scale."""
    return np.maximum(np.spacing(np.abs(x)), 1e-280)


def tidy(x: Floats) -> Floats:
    """Remove float noise past the 14th digit, so that 0.1 + 0.2 is the 0.3 that a user types."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(13 - np.floor(np.log10(np.abs(x))), 0, 22)
        rounded = np.rint(x * scale) / scale
        return np.where(np.abs(rounded - x) <= 4 * np.spacing(np.abs(x)), rounded, x)


def runs(mask: Bools) -> Ints:
    """Where each run of true items starts and stops, shaped (runs, 2)."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
