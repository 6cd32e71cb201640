"""One column before and after, from its samples to its result."""

from collections.abc import Sequence
from dataclasses import replace

from scheffe_cli.comparison import gates
from scheffe_cli.comparison.cells import comparable
from scheffe_cli.comparison.changes import MeanShift, QuantileShift, Shift
from scheffe_cli.comparison.evidence import Evidence, shares_of_delta
from scheffe_cli.comparison.labels import label_distance
from scheffe_cli.comparison.numbers import number_distance
from scheffe_cli.comparison.pooled import Pooled
from scheffe_cli.comparison.result import Comparison, Side
from scheffe_cli.comparison.settings import CompareSettings
from scheffe_cli.data.dependence import effective_n
from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.io.table import NoSamples
from scheffe_cli.status import Gate
from scheffe_cli.words import quoted

Read = Sample | InputError
"""A column read without detecting a step. `NoSamples` is one whose rows are all missing."""
AS_TYPED: frozenset[str] = frozenset()
"""The kind that has the reader take every cell for a label."""
# With more distinct cells than this, a column is measurements that were written badly.
_MOST_CODES = 300


def compare_columns(
    before: Read, after: Read, settings: CompareSettings, among: int = 1
) -> Comparison:
    """`among` comparisons share δ."""
    samples = [column for column in (before, after) if isinstance(column, Sample)]
    _check(samples)
    sides = _side(before, "before", settings), _side(after, "after", settings)
    (delta, chances), rounding, shifts = shares_of_delta(settings, among), None, {}
    numeric = all(sample.labels is None for sample in samples)
    if numeric and len(samples) == 2:
        first, second, rounding = comparable(*samples, stated=settings.resolution is not None)
        sides = replace(sides[0], sample=first), replace(sides[1], sample=second)
        pooled = Pooled(first, second)
        found = number_distance(Evidence(*sides, delta), pooled, rounded_alike=rounding is None)
        shifts = _shifts(pooled, sides, chances)
    else:
        found = label_distance(Evidence(*sides, settings.delta / among))
    changes = {level: shift.change() for level, shift in shifts.items()}

    checks, scope = [], _scope(samples, rounding, settings.resolution) if numeric else None
    if settings.max_tv is not None:
        checks.append(gates.max_tv(found, settings.max_tv, sides, scope))
    for limit in settings.limits if numeric else ():
        if shifts:
            checks.append(gates.max_shift(shifts[limit.level], changes[limit.level], limit))
        else:
            checks.append(Gate(3, f"{limit.option}: cannot tell, as a side has no values."))
    return Comparison(
        column=next((sample.column for sample in reversed(samples)), None),
        group=None,
        before=sides[0],
        after=sides[1],
        bounds=replace(found.bounds, confidence=1 - settings.delta),
        misses=found.misses,
        changes=tuple(changes.values()),
        labels=found.labels,
        unit=next((sample.unit for sample in samples if sample.unit), None),
        rounding=rounding,
        scope=scope,
        gates=tuple(checks),
        notes=tuple(dict.fromkeys(note for sample in samples for note in sample.notes)),
    )


def may_be_labels(before: Read, after: Read) -> bool:
    """Whether they cannot be compared as they were read, but may be if read as labels.

    Text that has crept into the numbers of just one file is a fault, and stays one.
    """
    kinds = {_kind(before), _kind(after)}
    return kinds in ({"faulty"}, {"faulty", "labels"}, {"numbers", "labels"})


def _kind(read: Read) -> str:
    if isinstance(read, Sample):
        return "numbers" if read.labels is None else "labels"
    return "empty" if isinstance(read, NoSamples) else "faulty"


def as_labels(
    read: tuple[Read, Read], typed: tuple[Read, Read], settings: CompareSettings
) -> tuple[Read, Read]:
    """The columns as they were typed, if they are codes such as "3", "4" and "5 or more"."""
    faults = [each for each in read if isinstance(each, InputError)]
    samples = [each for each in typed if isinstance(each, Sample)]
    few = len(samples) == 2 and all(len(s.values) <= min(_MOST_CODES, s.n / 2) for s in samples)
    if faults and (settings.limits or not few):
        return faults[0], faults[0]
    if settings.limits:
        fault = InputError(f"{settings.limits[0].option} needs numbers, but one side holds text.")
        return fault, fault
    note = f"Compared as labels, not numbers: {faults[0] if faults else 'one side holds text.'}"
    before, after = (
        replace(each, notes=(*each.notes, note)) if isinstance(each, Sample) else each
        for each in typed
    )
    return before, after


def require_numbers(compared: Sequence[Comparison], settings: CompareSettings) -> None:
    """A limit on a statistic passes over labels, but must have something to judge."""
    if settings.limits and compared and all(each.labels and not each.changes for each in compared):
        raise InputError(
            f"{settings.limits[0].option} needs a column of numbers, and these are labels. "
            "Judge them with --max-tv."
        )


def _check(samples: list[Sample]) -> None:
    if any(sample.censoring is not None and not sample.censoring.common for sample in samples):
        raise InputError(
            "The censoring limits differ from row to row, and compare needs them to be the same: "
            "one timeout, one detection limit, or fixed buckets. Censor every row at a common "
            "limit, or use fit on each file."
        )
    if len(units := [*dict.fromkeys(s.unit for s in samples if s.unit is not None)]) > 1:
        raise InputError(
            f"The unit was {quoted(units[0])} before and is {quoted(units[1])} after. "
            "Convert one file to the other's unit."
        )


def _scope(samples: list[Sample], rounding: str | None, step: float | None) -> str | None:
    rounding = f"steps of {step:g}" if step else rounding
    limits = [f"after rounding to {rounding}"] * bool(rounding)
    limits += ["taking each bucket or censored range as a whole"] * any(
        sample.censoring is not None for sample in samples
    )
    return " and ".join(limits) or None


def _side(column: Read, name: str, settings: CompareSettings) -> Side:
    if isinstance(column, Sample):
        worth = column.n if settings.independent else effective_n(column)
        return Side(column.n, column.missing, worth, column.censoring is not None, column)
    if not isinstance(column, NoSamples):
        raise column
    if not column.missing:
        raise InputError(f"There are no rows {name}. Give at least one, with a count above 0.")
    return Side(0, column.missing, 0)


def _shifts(
    pooled: Pooled, sides: tuple[Side, Side], chances: dict[float | None, float]
) -> dict[float | None, Shift]:
    sizes = sides[0].effective_n, sides[1].effective_n
    return {
        level: MeanShift.of(pooled, sizes, chance)
        if level is None
        else QuantileShift(pooled, sizes, level, chance)
        for level, chance in chances.items()
    }
