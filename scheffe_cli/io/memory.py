"""Samples from lists, arrays and Series."""

import math
from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.sample import Sample
from scheffe_cli.data.step_detection import check_resolution
from scheffe_cli.errors import InputError
from scheffe_cli.io import cells
from scheffe_cli.io.cells import Kind
from scheffe_cli.io.tally import in_order, labelled_sample, numeric_sample


def sample_from(
    data: ArrayLike,
    counts: ArrayLike | None = None,
    resolution: float | None = None,
    kind: Kind = "either",
) -> Sample:
    """The sample that a file with these values would give."""
    check_resolution(resolution)
    name = getattr(data, "name", None)
    column = None if name is None else str(name)
    items = _one_column(data, "data")
    weights = np.ones(len(items), np.int64) if counts is None else _counts(counts, len(items))
    values = _numbers(items)
    is_number = np.isfinite(values)
    n = int(is_number.sum()) if counts is None else sum(weights[is_number].tolist())
    others = _texts(items[~is_number], weights[~is_number])
    if cells.holds_labels(kind, n, others):
        return labelled_sample(others + _texts(items[is_number], weights[is_number]), kind, column)
    for text in others:
        if not cells.is_missing_number(text):
            index = next(i for i in np.flatnonzero(~is_number) if _text(items[i]) == text)
            raise InputError(f"data[{index}]: {cells.number_fault(text)}")
    drawn = is_number & (weights > 0)
    run = in_order(values[drawn], None if counts is None else weights[drawn])
    return numeric_sample([run], n, others.total(), column, resolution)


def _one_column(data: ArrayLike, name: str) -> NDArray[Any]:
    try:
        items = np.asarray(data)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths. Pass one column.") from None
    if items.dtype.kind == "U" and not isinstance(data, np.ndarray):
        items = np.asarray(data, dtype=object)  # Keeps a NaN among labels from becoming "nan".
    if items.ndim == 2 and items.shape[1] == 1:
        items = items[:, 0]
    if items.ndim != 1:
        found = f"shape {items.shape}" if items.ndim else f"a {type(data).__name__}"
        raise InputError(f"{name} must be one column (a list, array or Series), not {found}.")
    if items.dtype.kind in "mM":
        raise InputError(f"{name} holds dates or durations. Convert them to numbers, in one unit.")
    if isinstance(data, np.ma.MaskedArray):
        filler = np.array(np.nan if items.dtype.kind in "biuf" else None)
        return np.where(np.ma.getmaskarray(data).ravel(), filler, items)
    return items


def _numbers(items: NDArray[Any]) -> Floats:
    """Each item as a float; NaN where it is no number."""
    if items.dtype.kind in "biuf":
        return items.astype(np.float64, copy=False)
    return np.array([_number(item) for item in items.tolist()], dtype=np.float64)


def _number(item: object) -> float | None:
    if isinstance(item, Real | Decimal) and not isinstance(item, int):
        return float(item)
    return float(item) if isinstance(item, bool) else cells.number(_text(item))


def _text(item: object) -> str:
    """The item as a file would hold it. pandas.NA prints as a marker of missing values."""
    if isinstance(item, bytes):
        return item.decode(errors="backslashreplace").strip()
    is_gap = item is None or (isinstance(item, float) and math.isnan(item))
    return "" if is_gap else str(item).strip()


def _texts(items: NDArray[Any], weights: Ints) -> Counter[str]:
    texts: Counter[str] = Counter()
    for item, weight in zip(items.tolist(), weights.tolist(), strict=True):
        texts[_text(item)] += weight
    return texts


def _counts(counts: ArrayLike, length: int) -> Ints:
    items = _one_column(counts, "counts")
    if len(items) != length:
        raise InputError(f"There are {length} values but {len(items)} counts. Give one for each.")
    weights = _numbers(items)
    valid = (weights >= 0) & (weights <= limits.TOTAL_COUNT) & (weights == np.floor(weights))
    if not valid.all():
        index = int(valid.argmin())
        raise InputError(f"counts[{index}]: {cells.count_fault(_text(items[index]))}")
    return weights.astype(np.int64)
