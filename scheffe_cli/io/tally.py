"""Draws, from a file or from memory, counted into a Sample."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError

DISTINCT_VALUES = 12_000_000
"""With more distinct values than this, only evenly spaced order statistics are kept."""
ORDER_STATISTICS = 2**20

Run = tuple[Floats, Ints | None]
"""Values, and how many draws each stands for (None: one each)."""


class _Piece(NamedTuple):
    """A stretch of a Sample: distinct values, and the draws below each and below the end."""

    values: Floats
    cumulative: Ints


def in_order(values: Floats, counts: Ints | None) -> Run:
    """The run sorted, in place where it can be: fresh memory costs as much as sorting."""
    if counts is None:
        values.sort()
        return values, None
    order = np.argsort(values)
    return values[order], counts[order]


def tallied(runs: Iterable[Run], n: int) -> tuple[Sample, bool]:
    """The sample of n draws that arrive in ascending order, and whether any of them were equal."""
    stride = -(-n // ORDER_STATISTICS)
    pieces: list[_Piece] = []
    distinct, seen, last, thinned = 0, 0, np.nan, 0
    for run in runs:
        piece = counted(*run, seen)
        distinct += len(piece.values) - int(piece.values[0] == last)
        seen, last = int(piece.cumulative[-1]), piece.values[-1]
        pieces.append(piece)
        if distinct > DISTINCT_VALUES:
            pieces[thinned:] = [_order_statistics(each, stride, n) for each in pieces[thinned:]]
            thinned = len(pieces)
    values, cumulative = _joined(pieces)
    values += 0.0  # Makes -0.0 into 0.0.
    rank_error = (stride - 1) / n if thinned else 0.0
    return Sample(values, cumulative, rank_error=rank_error), distinct < n


class NoSamples(InputError):  # noqa: N818
    """There are no rows, or every one of them is missing."""

    def __init__(self, message: str, missing: int = 0) -> None:
        super().__init__(message)
        self.missing = missing


def check_size(n: int, missing: int) -> None:
    if n > limits.TOTAL_COUNT:
        raise InputError(f"The counts sum to {n:,}, past the limit of {limits.TOTAL_COUNT:,}.")
    if n == 0 and missing:
        reason = f"There are no samples: every value is blank or NA ({missing:,} in all)."
        raise NoSamples(reason, missing)
    if n == 0:
        raise NoSamples("There are no samples. Give at least one value, with a count above 0.")


def counted(values: Floats, counts: Ints | None, seen: int = 0) -> _Piece:
    is_new = np.ones(len(values) + 1, dtype=bool)
    np.not_equal(values[1:], values[:-1], out=is_new[1:-1])
    if counts is None and is_new.all():
        return _Piece(values, np.arange(seen, seen + len(is_new)))
    cumulative = np.flatnonzero(is_new) if counts is None else np.append(0, counts.cumsum())[is_new]
    cumulative += seen
    return _Piece(values[is_new[:-1]], cumulative)


def _order_statistics(piece: _Piece, stride: int, n: int) -> _Piece:
    """The draws of rank 1, 1 + stride, ... and n, each standing for those since the one before."""
    low, high = piece.cumulative[[0, -1]].tolist()
    ranks = np.arange(low + 1 + -low % stride, high + 1, stride)
    if high == n:
        ranks = np.append(ranks, n)
    previous = (low - 1) // stride * stride + 1 if low else 0
    values = piece.values[piece.cumulative.searchsorted(ranks) - 1]
    return counted(values, np.diff(ranks, prepend=previous), previous)


def _joined(pieces: list[_Piece]) -> _Piece:
    """One piece of them all. The list is emptied on the way, to free its memory."""
    if len(pieces) == 1:
        return pieces.pop()
    most = sum(len(piece.values) for piece in pieces)
    values, cumulative, end = np.empty(most), np.zeros(most + 1, np.int64), 0
    while pieces:
        piece = pieces.pop(0)
        start = end - int(end > 0 and values[end - 1] in piece.values[:1])
        end = start + len(piece.values)
        values[start:end], cumulative[start + 1 : end + 1] = piece.values, piece.cumulative[1:]
    return _Piece(values[:end], cumulative[: end + 1])
