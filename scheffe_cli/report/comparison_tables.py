"""The rows of a comparison's tables, header first, for the text and the Markdown to lay out."""

from collections.abc import Callable, Sequence

from scheffe_cli.comparison.result import Comparison
from scheffe_cli.report.comparison_numbers import at_most, share_row
from scheffe_cli.report.comparison_sentences import MOST_LABELS, Sentences, size, upper_bound
from scheffe_cli.words import BLANK

CHANGE_HEADER = ["Before", "After", "Change", "True change"]
Naming = Callable[[str], str]


def summary_table(
    compared: Sequence[Comparison], sentences: Sentences, name: Naming
) -> list[list[str]]:
    grouped = compared[0].group is not None
    header = ["Column", *["Group"] * grouped, "Verdict", *["Rows before", "Rows after"] * grouped]
    rows = [[*header, "At least", "At most", "Where" * any(map(sentences.findings, compared))]]
    for found in compared:
        group = [name(found.group or BLANK)] * grouped
        sizes = [f"{side.rows:,}" for side in (found.before, found.after)] * grouped
        least = size(found) or "over 0%" * (found.verdict == "changed")
        # A change in many places can add up to more than that on any one range.
        most = at_most(upper := upper_bound(found)) + " a range" * (upper < found.bounds.tv_lower)
        findings = [least, most, sentences.findings(found)]
        rows.append([name(found.column or ""), *group, found.verdict, *sizes, *findings])
    return rows


def label_table(found: Comparison, name: Naming) -> list[list[str]]:
    """The labels that have changed the most, and one line for all the others."""
    # One line for a lone other label would hide its name and save nothing.
    count = MOST_LABELS + (len(found.labels) == MOST_LABELS + 1)
    shown, others = found.labels[:count], found.labels[count:]
    rows = [["Value" if found.changes else "Label", "Before", "After", ""]]
    for label, before, after in shown:
        remark = "new" if not before else "" if after else "vanished"
        rows.append([name(label), *share_row(before, after), remark])
    if others:
        before, after = sum(each.before for each in others), sum(each.after for each in others)
        rows.append([f"({len(others):,} others)", *share_row(before, after), ""])
    if found.before.missing or found.after.missing:
        missing = (side.missing / side.rows for side in (found.before, found.after))
        rows.append(["(missing)", *share_row(*missing), ""])
    return rows
