"""Rows that are known only to lie in a range: censored values, and the bins of a histogram.

A range is [low, high), so an excluded low end or an included high end is the next float up.
"""

from typing import NamedTuple

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import quoted
from scheffe_cli.io.notation import Meaning
from scheffe_cli.io.rows import RowError, Rows, first

_CODES = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


class CensoredRows(NamedTuple):
    lows: Floats
    highs: Floats
    counts: Ints


def check_options(given: set[str]) -> None:
    """`given` names the options that were used."""
    ways = [name for name in ("censored", "event", "upper", "cumulative") if name in given]
    if len(ways) > 1:
        raise InputError(f"--{ways[0]} and --{ways[1]} both say which values are exact. Use one.")
    if "cumulative" in given and "counts" not in given:
        raise InputError("--cumulative needs --counts, to name the column of counts.")


def ends_of(rows: Rows) -> tuple[Floats, Floats] | None:
    """The ends of each row's range, equal for an exact value. None if all values are exact."""
    data = rows.data
    if "upper" in rows.parts:
        return _between(rows)
    status = next((part for part in ("censored", "event") if part in rows.parts), None)
    if status is None and (data.codes is None or not _is_limit(rows, "data").any()):
        return None
    values, meanings = data.numbers, data.meanings
    is_below = (meanings == Meaning.BELOW) | (meanings == Meaning.AT_MOST)
    is_above = (meanings == Meaning.ABOVE) | (meanings == Meaning.AT_LEAST)
    if status is not None:
        censored = _is_censored(rows, status)
        if (index := first(is_below | (is_above & ~censored))) is not None:
            raise rows.error(
                index,
                "data",
                f"{quoted(data.text(index))} disagrees with --{status}, which tells exact values "
                "from lower limits. Mark the limits in the cells or in that column, not in both.",
            )
        is_above = censored
    is_past = (meanings == Meaning.AT_MOST) | (meanings == Meaning.ABOVE)
    limits = np.where(is_past, _next(values), values) if is_past.any() else values
    return np.where(is_below, -np.inf, limits), np.where(is_above, np.inf, limits)


def _is_limit(rows: Rows, part: str) -> Bools:
    meanings = rows.parts[part].meanings
    return (meanings >= Meaning.BELOW) & (meanings <= Meaning.AT_LEAST)


def _next(x: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.where(np.isinf(x), x, np.nextafter(x, np.inf))


def _is_censored(rows: Rows, part: str) -> Bools:
    entries = rows.parts[part]
    status = np.where(entries.meanings == Meaning.NUMBER, entries.numbers, np.nan)
    if entries.codes is not None:
        codes, which = np.unique(entries.codes, return_inverse=True)
        texts = ["" if code < 0 else entries.texts.texts[code].lower() for code in codes]
        words = np.array([_CODES.get(text, np.nan) for text in texts])
        status = np.fmax(status, words[which])
    if (index := first((status != 0) & (status != 1) & ~rows.is_missing)) is not None:
        meaning = "is only a lower limit" if part == "censored" else "is exact"
        recode = (
            " For a status coded 1 (censored) and 2 (event), as in R, subtract 1 and use --event."
        )
        raise rows.error(
            index,
            part,
            f"{quoted(entries.text(index))} is no code for --{part}, which takes 1, true or yes "
            f"where the value {meaning}, and 0, false or no elsewhere."
            + (recode if status[index] == 2 else ""),
        )
    censored: Bools = status == (1 if part == "censored" else 0)
    return censored


def _between(rows: Rows) -> tuple[Floats, Floats]:
    data, upper = rows.data, rows.parts["upper"]
    _refuse_limits(rows, "data", "--upper")
    _refuse_limits(rows, "upper", "--upper")
    lows = np.where(np.isnan(data.numbers), -np.inf, data.numbers)
    highs = np.where(np.isnan(upper.numbers), np.inf, upper.numbers)
    if (index := first((highs < lows) | (lows == np.inf) | (highs == -np.inf))) is not None:
        raise rows.error(
            index,
            "upper",
            f"the upper end {quoted(upper.text(index))} is below the lower end "
            f"{quoted(data.text(index))}. --column takes the lower ends, and --upper the upper.",
        )
    return lows, highs


def _refuse_limits(rows: Rows, part: str, option: str) -> None:
    if (index := first(_is_limit(rows, part))) is not None:
        text = quoted(rows.parts[part].text(index))
        raise rows.error(
            index, part, f"{text} is a limit, but {option} takes plain ends. An open end is inf."
        )


def with_upper_ends(ranges: CensoredRows) -> CensoredRows:
    """Bins such as 1 to 5 and 6 to 10 hold their upper ends; 0 to 5 and 5 to 10 cannot."""
    adjoin = np.isin(ranges.highs, ranges.lows).any()
    return ranges if adjoin else ranges._replace(highs=_next(ranges.highs))


def buckets(rows: Rows) -> CensoredRows:
    """The bins of counts that are each of all values up to and including the row's."""
    assert rows.counts is not None
    _refuse_limits(rows, "data", "--cumulative")
    edges = rows.data.numbers
    if (index := first(rows.is_missing | (edges == -np.inf))) is not None:
        raise rows.error(index, "data", "the bucket has no upper end. Write +Inf for the last.")
    order = np.argsort(edges, kind="stable")
    edges, totals = edges[order], rows.counts[order]
    if (at := first(edges[1:] == edges[:-1])) is not None:
        raise rows.error(
            int(order[at + 1]),
            "data",
            f"the bucket {quoted(rows.data.text(order[at]))} comes twice. Keep one histogram, "
            "or tell several apart with --by.",
        )
    if (at := first(totals[1:] < totals[:-1])) is not None:
        raise rows.error(
            int(order[at + 1]),
            "counts",
            f"the count falls from {totals[at]:,} to {totals[at + 1]:,}, but cumulative counts "
            "never fall. For counts of single bins, drop --cumulative and use --upper.",
        )
    edges = _next(edges)
    return CensoredRows(np.r_[-np.inf, edges[:-1]], edges, np.diff(totals, prepend=0))


def check_not_buckets(rows: Rows, name: str | None) -> None:
    """Prometheus calls the upper ends `le`. They must not pass for values."""
    if (name or "").lower() != "le" or rows.counts is None or "upper" in rows.parts:
        return
    totals = rows.counts[np.argsort(rows.data.numbers)]
    if len(rows) > 1 and (totals[1:] >= totals[:-1]).all():
        raise rows.error(
            0,
            "data",
            f"a column named {quoted(name or '')} with counts that only rise holds the upper ends "
            "of cumulative buckets. Use --cumulative, or rename it if it holds values.",
        )


def check_informative(ranges: CensoredRows, row: int) -> None:
    """For rows of which none is exact, the first of them at `row`."""
    for side, ends in (("lower", ranges.highs), ("upper", ranges.lows)):
        if np.isinf(ends).all():
            raise RowError(
                row,
                "data",
                f"every row from here on is censored: it gives only a{'n' * (side == 'upper')} "
                f"{side} limit, so nothing says where the values lie. Some must be exact. Check "
                "that --censored and --event are not swapped.",
            )
