"""What a comparison means, in sentences that the text, the Markdown and the figure share."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from unicodedata import category

from scheffe_cli.comparison.result import Comparison, Miss, Outcome, Side, Skipped
from scheffe_cli.report.comparison_numbers import (
    at_least,
    at_most,
    exactly,
    has_moved,
    shares,
    values,
)
from scheffe_cli.words import BLANK, confidence_level, counted, listing, plain, quoted

MOST_LABELS = 10
_LEAST_PRINTED = 1e-4
_NAMED_IN_A_LINE, _NAMED_IN_FULL = 3, 20


def confidence(found: Comparison) -> str:
    return confidence_level(found.bounds.confidence)


def bounds_heading(found: Comparison) -> str:
    return f"With {confidence(found)} confidence" + f", {found.scope}" * bool(found.scope) + ":"


def upper_bound(found: Comparison) -> float:
    """On any range of numbers, or on any set of labels."""
    return found.bounds.range_upper or found.bounds.tv_upper or 1.0


def size(found: Comparison) -> str | None:
    """The lower bound, unless it is so slight beside the upper that it would mislead."""
    lower = found.bounds.tv_lower
    return at_least(lower) if lower >= min(_LEAST_PRINTED, upper_bound(found) / 100) else None


def verdict(found: Comparison) -> str:
    if found.verdict == "same":
        return "no change shows"
    if found.verdict == "unsure":
        return "unsure: no change shows, but these rows could show only a gross one"
    if (least := size(found)) is None:
        return "changed, though these rows cannot show by how much"
    return f"changed, in at least {least} of the rows"


def bounds(found: Comparison) -> Iterator[str]:
    proved, sizes = found.bounds, {}
    if least := size(found):
        sizes["at least"] = least
    elif found.verdict == "changed":
        yield "The difference is more than chance."
    # Among very many values, the bound for ranges is the only upper one that says anything.
    if proved.tv_upper is not None and proved.tv_upper <= max(0.5, 2 * upper_bound(found)):
        sizes["at most"] = at_most(proved.tv_upper)
    if sizes:
        moved = " and ".join(f"{side} {text}" for side, text in sizes.items())
        distance = " and ".join(f"{k} {Decimal(text[:-1]) / 100:f}" for k, text in sizes.items())
        yield (
            f"Undoing {'the' if found.verdict == 'changed' else 'any'} change would take moving "
            f"{moved} of the rows (a total variation distance of {distance})."
        )
    most = at_most(upper_bound(found))
    if proved.range_upper is not None and most not in (sizes.get("at most"), "100%"):
        yield f"No range of values has gained or lost more than {most} of the rows."
    if upper_bound(found) >= 1 and found.verdict != "changed":
        yield "A change of any size could hide in these rows."


def rows(found: Comparison) -> str:
    def side(each: Side, name: str) -> str:
        remarks = [f"{each.missing:,} missing"] * bool(each.missing)
        if each.effective_n < each.n:
            remarks.append(f"worth about {counted(each.effective_rows, 'independent one')}")
        return f"{counted(each.rows, 'row')} {name}" + f" ({'; '.join(remarks)})" * bool(remarks)

    return f"{side(found.before, 'before')}, {side(found.after, 'after')}"


def is_dependent(found: Comparison) -> bool:
    return any(side.effective_n < side.n for side in (found.before, found.after))


def heading(outcomes: Sequence[Outcome]) -> str:
    compared = [each for each in outcomes if isinstance(each, Comparison)]
    grouped = any(each.group is not None for each in outcomes)
    several = len({each.column for each in compared}) > 1
    noun = "column" if not grouped else "comparison" if several else "group"
    changed, unsure = (sum(each.verdict == v for each in compared) for v in ("changed", "unsure"))
    total = counted(len(compared), noun)
    text = f"{changed:,} of {total} changed" if changed else f"No change shows in {total}"
    if not compared:
        text = "Nothing could be compared"
    others = [f"too few rows to tell in {unsure:,}"] * bool(unsure)
    for kind, words in (("new", "new"), ("vanished", "vanished"), ("error", "could not be read")):
        if count := sum(each.verdict == kind for each in outcomes):
            others.append(f"{count:,} {words}")
    return "; ".join([text, *others]) + "."


def sizes(compared: Sequence[Comparison]) -> str:
    before, after = (
        sum({each.group: getattr(each, side).rows for each in compared}.values())
        for side in ("before", "after")
    )
    return f"{counted(before, 'row')} before, {after:,} after."


def legend(compared: Sequence[Comparison]) -> str:
    return (
        f"With {confidence(compared[0])} confidence in all lines together: it would take moving "
        '"at least" that share of the rows to undo the change, and no range of values or set of '
        'labels has gained or lost more than "at most".'
    )


@dataclass(frozen=True)
class Sentences:
    """Those that hold users' text, which each medium keeps from being taken for anything else."""

    quote: Callable[[str], str] = quoted
    literal: Callable[[str], str] = plain

    def name(self, outcome: Outcome) -> str:
        column = [] if outcome.column is None else [self.quote(outcome.column)]
        group = [] if outcome.group is None else [f"group {self.quote(outcome.group or BLANK)}"]
        return ", ".join(column + group)

    def amount(self, text: str, unit: str | None) -> str:
        if unit is None:
            return text
        if category(unit[-1]) == "Sc" and text[0].isdigit():
            return self.literal(unit + text)
        return f"{text} {unit}" if unit.isalpha() else self.literal(f"{text} {unit}")

    def where(self, miss: Miss, found: Comparison) -> str:
        before, after = shares(miss.before, miss.after)
        if miss.missing or miss.label is not None:
            place = "missing" if miss.label is None else self.quote(miss.label)
            return f"{after} are now {place}; before, {before}"
        among = " of values" * bool(found.before.missing or found.after.missing)
        return f"{after}{among} are now {self._range(miss, found.unit)}; before, {before}"

    def _range(self, miss: Miss, unit: str | None) -> str:
        low, high = (
            None if end is None else self.amount(exactly(end), unit)
            for end in (miss.low, miss.high)
        )
        if high is None:
            return f"{low} or more" if miss.at_ends else f"above {low}"
        if low is None:
            return f"{high} or less" if miss.at_ends else f"below {high}"
        return f"exactly {low}" if low == high else f"from {low} to {high}"

    def listed(self, names: Sequence[str], most: int) -> str:
        return listing([*map(self.quote, names[:most]), *names[most:]], most)

    def labels(self, found: Comparison, most: int = _NAMED_IN_FULL) -> Iterator[tuple[str, str]]:
        """Among numbers, a rare value that comes or goes is no news unless they have changed."""
        for kind, names in (("New", found.new_labels), ("Vanished", found.vanished_labels)):
            if names and (found.misses or not found.changes):
                yield kind, self.listed(names, most)

    def findings(self, found: Comparison) -> str:
        """All that matters about a column, on one line."""
        parts = [self.where(miss, found) for miss in found.misses]
        moved = [each for each in found.changes if not each.approximate and has_moved(each)]
        if moved and parts:
            change = next((each for each in moved if each.of == "median"), moved[-1])
            parts.append("Its {} was {}, now {}".format(change.of, *values(change)))
        parts += [f"{kind}: {names}" for kind, names in self.labels(found, _NAMED_IN_A_LINE)]
        return ". ".join(parts)

    def skipped(self, outcomes: Sequence[Outcome]) -> Iterator[str]:
        lists = defaultdict(list)
        for each in outcomes:
            if not isinstance(each, Skipped) or each.verdict == "error":
                continue
            name = self.quote(each.column or each.group or BLANK)
            if each.verdict == "left out":
                lists["Left out"].append(f"{name} ({each.reason})")
            else:
                noun = "groups" if each.column is None else "columns"
                lists[f"{each.verdict.capitalize()} {noun}"].append(name)
        for title, names in sorted(lists.items(), key=lambda item: item[0] == "Left out"):
            remedy = " Name one with --column to compare it." * (title == "Left out")
            yield f"{title}: {', '.join(names)}.{remedy}"
        for each in outcomes:
            if isinstance(each, Skipped) and each.verdict == "error":
                yield f"Not compared: {self.name(each)}: {self.literal(each.reason)}"

    def complaints(self, outcomes: Sequence[Outcome]) -> Iterator[str]:
        """For standard error: a lone column's gates, or else whatever kept the status from 0."""
        for each in outcomes:
            name = f"{self.name(each)}: " * (len(outcomes) > 1)
            yield from (name + gate.message for gate in each.gates if gate.status or not name)
            if isinstance(each, Skipped) and each.verdict == "error":
                yield name + each.reason
        gated = len(outcomes) > 1 and any(each.gates for each in outcomes)
        if gated and not any(each.status for each in outcomes):
            yield "every gate passed."

    def notes(self, compared: Sequence[Comparison]) -> Iterator[str]:
        """Each once, with the columns that it is about."""
        about: dict[str, dict[str, None]] = defaultdict(dict)
        for found in compared:
            for note in self._notes(found):
                about[note][found.column or ""] = None
        columns = {found.column for found in compared}
        for note, names in about.items():
            if len(names) == len(columns):
                yield note
            else:
                yield f"{self.listed([*names], _NAMED_IN_FULL)}: {note[0].lower()}{note[1:]}"

    def _notes(self, found: Comparison) -> Iterator[str]:
        # Where most rows have moved, as to another unit, the rounding is beside the point.
        if found.rounding is not None and found.bounds.tv_lower < 0.5:
            yield (
                "The files are rounded differently, so both are compared at the coarser rounding "
                f"({found.rounding}). With --resolution 0 the rounding counts as a change."
            )
        if found.before.censored or found.after.censored:
            yield "A change within a bucket, or beyond a censoring limit, cannot be seen."
        if is_dependent(found):
            yield (
                "Rows depend on their neighbours, so the bounds are widened, and approximate. "
                "If their order means nothing, say --independent."
            )
        yield from map(self.literal, found.notes)
