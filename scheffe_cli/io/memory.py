"""Samples from lists, arrays and Series."""

import math
from datetime import timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scheffe_cli.data.sample import Sample
from scheffe_cli.data.step_detection import check_resolution
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import EXACT_INTEGERS, Kind
from scheffe_cli.io.censoring import check_options
from scheffe_cli.io.column import Column, NeedsTextsError, sample_of
from scheffe_cli.io.rows import Entries, RowError, Rows
from scheffe_cli.io.tally import check_size
from scheffe_cli.io.texts import Texts, decimal_mark
from scheffe_cli.settings import number


class DataKeywords(TypedDict, total=False):
    """The keywords of `sample_from` that users give. Each array has an item for each value."""

    counts: ArrayLike | None
    resolution: float | None
    censored: ArrayLike | None
    event: ArrayLike | None
    upper: ArrayLike | None
    cumulative: bool
    decimal_comma: bool | None


def sample_from(
    data: ArrayLike,
    counts: ArrayLike | None = None,
    resolution: float | None = None,
    kind: Kind = "either",
    *,
    censored: ArrayLike | None = None,
    event: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    cumulative: bool = False,
    decimal_comma: bool | None = None,
) -> Sample:
    """The sample that a file with these values would give."""
    resolution = None if resolution is None else number("--resolution", resolution)
    check_resolution(resolution)
    given = {"counts": counts, "censored": censored, "event": event, "upper": upper}
    arrays = {part: _one_column(each, part) for part, each in given.items() if each is not None}
    check_options({*arrays, *["cumulative"] * bool(cumulative)})
    items = _one_column(data, "data")
    for part, array in arrays.items():
        if len(array) != len(items):
            found = f"{len(array)} counts" if part == "counts" else f"{len(array)} in {part}"
            raise InputError(f"There are {len(items)} values but {found}. Give one for each.")
    check_size(len(items), 0)
    name = getattr(data, "name", None)
    column = Column(
        None if name is None else str(name),
        kind,
        resolution,
        cumulative,
        storage=items.dtype.name if items.dtype.name in ("float16", "float32") else None,
        unit="s" if items.dtype.kind == "m" else None,
    )
    mark = decimal_mark(decimal_comma)
    others = {part: _entries(array, mark) for part, array in arrays.items()}
    try:
        try:
            return sample_of([Rows({"data": _entries(items, mark), **others})], column)
        except NeedsTextsError:
            typed = _with_texts(np.full(len(items), np.nan), slice(None), items, mark)
            return sample_of([Rows({"data": typed, **others})], column)
    except RowError as error:
        raise InputError(f"{error.part}[{error.row}]: {error}") from None


def _one_column(data: ArrayLike, name: str) -> NDArray[Any]:
    try:
        items = np.asarray(data)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths. Pass one column.") from None
    # numpy makes a NaN among labels into "nan", and long whole numbers beside a NaN into floats.
    was_converted = getattr(getattr(data, "dtype", None), "kind", None) != items.dtype.kind
    is_long = was_converted and items.dtype.kind == "f" and (abs(items) >= EXACT_INTEGERS).any()
    if is_long or (was_converted and items.dtype.kind == "U"):
        items = np.asarray(data, dtype=object)
    if items.ndim == 2 and items.shape[1] == 1:
        items = items[:, 0]
    if items.ndim != 1:
        found = f"shape {items.shape}" if items.ndim else f"a {type(data).__name__}"
        raise InputError(f"{name} must be one column (a list, array or Series), not {found}.")
    if items.dtype.kind == "O" and any(isinstance(item, timedelta) for item in items[:100]):
        items = _durations(items, name)
    if items.dtype.kind == "M" or items.dtype.name in ("timedelta64[Y]", "timedelta64[M]"):
        raise InputError(f"{name} holds dates or months. Convert them to numbers or durations.")
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        items = items.astype(items.dtype if items.dtype.kind in "fm" else object)
        items[np.ma.getmaskarray(data).ravel()] = None
    return items


def _durations(items: NDArray[Any], name: str) -> NDArray[Any]:
    if not all(isinstance(item, timedelta) or _text(item) in ("", "NaT") for item in items):
        raise InputError(f"{name} mixes durations with other values. Give them all in one form.")
    return np.array([item if isinstance(item, timedelta) else None for item in items], "m8[us]")


def _entries(items: NDArray[Any], mark: str | None) -> Entries:
    """Infinities and whole numbers too long for a float go as texts, as they do in a file."""
    if items.dtype.kind == "m":
        return Entries(items / np.timedelta64(1, "s"))
    if items.dtype.kind in "biuf":
        plain = items.astype(np.float64)
        is_text = np.isinf(plain) if items.dtype.kind == "f" else abs(plain) >= EXACT_INTEGERS
    else:
        plain = np.array([_plain(item) for item in items.tolist()], dtype=np.float64)
        is_text = ~np.isfinite(plain)
    return _with_texts(plain, is_text, items, mark) if is_text.any() else Entries(plain)


def _with_texts(plain: NDArray[Any], where: Any, items: NDArray[Any], mark: str | None) -> Entries:
    places: dict[str, int] = {}
    codes = np.full(len(plain), -1, np.int32)
    codes[where] = [places.setdefault(_text(item), len(places)) for item in items[where].tolist()]
    plain[where] = np.nan
    return Entries(plain, codes, Texts(list(places), mark))


def _plain(item: object) -> float:
    if isinstance(item, str) or not isinstance(item, Real | Decimal | np.bool_):
        return math.nan
    is_long = isinstance(item, Integral) and abs(int(item)) >= EXACT_INTEGERS
    return math.nan if is_long else float(item)


def _text(item: object) -> str:
    """The item as a file would hold it. pandas.NA prints as a marker of missing values."""
    if isinstance(item, bytes):
        return item.decode(errors="backslashreplace")
    is_gap = item is None or (isinstance(item, float) and math.isnan(item))
    return "" if is_gap else str(item)
