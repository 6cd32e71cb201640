"""Draws, from a file or from memory, counted into a Sample."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from scheffe_cli import limits
from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.errors import InputError
from scheffe_cli.inputs.cells import Kind, is_missing_label
from scheffe_cli.samples.rounding import find_lattice
from scheffe_cli.samples.sample import Sample

DISTINCT_VALUES = 12_000_000
"""With more distinct values than this, only evenly spaced order statistics are kept."""
ORDER_STATISTICS = 2**20

Run = tuple[Floats, Ints | None]
"""Values, and how many draws each stands for (None: one each)."""


def in_order(values: Floats, counts: Ints | None) -> Run:
    if counts is None:
        return np.sort(values), None
    order = np.argsort(values)
    return values[order], counts[order]


def numeric_sample(
    runs: Iterable[Run], n: int, missing: int, column: str | None, resolution: float | None
) -> Sample:
    """The sample of n draws that arrive in ascending order, a run at a time."""
    _check_size(n, missing)
    stride = -(-n // ORDER_STATISTICS)
    # Each piece holds values, and the rank of the last draw of each.
    pieces: list[tuple[Floats, Ints]] = []
    distinct, seen, last, thinned = 0, 0, np.nan, 0
    for values, counts in runs:
        ranks = np.arange(1, len(values) + 1) if counts is None else np.cumsum(counts)
        ranks += seen
        values, ranks = _merge_ties(values, ranks)
        pieces.append((values, ranks))
        distinct += len(values) - int(values[0] == last)
        seen, last = int(ranks[-1]), values[-1]
        while distinct > DISTINCT_VALUES and thinned < len(pieces):
            pieces[thinned] = _order_statistics(*pieces[thinned], stride, n, pieces[:thinned])
            thinned += 1
    if len(pieces) > 1:
        pieces = [_merge_ties(*map(np.concatenate, zip(*pieces, strict=True)))]
    values, ranks = pieces.pop()
    sample = Sample(
        values + 0.0,  # Makes -0.0 into 0.0.
        np.concatenate(([0], ranks)),
        column=column,
        missing=missing,
        rank_error=(stride - 1) / n if thinned else 0.0,
    )
    # Thinning makes every value look repeated.
    if resolution is None and distinct == n:
        return sample
    return replace(sample, lattice=find_lattice(sample, resolution))


def labelled_sample(texts: Mapping[str, int], kind: Kind, column: str | None) -> Sample:
    """The sample in which each text was seen so many times."""
    labels = sorted(text for text, n in texts.items() if n and not is_missing_label(text, kind))
    counts = [texts[label] for label in labels]
    missing = sum(texts.values()) - sum(counts)
    _check_size(sum(counts), missing)
    if len(labels) > limits.LABELS:
        raise InputError(too_many_labels())
    codes = np.arange(len(labels), dtype=np.float64)
    cumulative = np.cumsum([0, *counts], dtype=np.int64)
    return Sample(codes, cumulative, labels=tuple(labels), column=column, missing=missing)


def too_many_labels() -> str:
    return f"There are more than {limits.LABELS:,} different labels. Check --column."


def _check_size(n: int, missing: int) -> None:
    if n > limits.TOTAL_COUNT:
        raise InputError(f"The counts sum to {n:,}, past the limit of {limits.TOTAL_COUNT:,}.")
    if n == 0 and missing:
        raise InputError(f"There are no samples: every value is blank or NA ({missing:,} in all).")
    if n == 0:
        raise InputError("There are no samples. Give at least one value, with a count above 0.")


def _merge_ties(values: Floats, ranks: Ints) -> tuple[Floats, Ints]:
    is_last = np.append(values[1:] != values[:-1], True)
    return (values, ranks) if is_last.all() else (values[is_last], ranks[is_last])


def _order_statistics(
    values: Floats, ranks: Ints, stride: int, n: int, earlier: list[tuple[Floats, Ints]]
) -> tuple[Floats, Ints]:
    """The draws of rank 1, 1 + stride, ... and n that lie in this piece."""
    taken = max((int(kept[-1]) for _, kept in earlier if len(kept)), default=1 - stride)
    wanted = np.arange(taken + stride, ranks[-1] + 1, stride)
    if ranks[-1] == n:
        wanted = np.append(wanted, n)
    return (
        _merge_ties(values[ranks.searchsorted(wanted)], wanted)
        if len(wanted)
        else (values[:0], wanted)
    )
