"""A comparison in GitHub's Markdown, for a pull request or a job's summary."""

import re
from collections.abc import Iterator, Sequence

from scheffe_cli.comparison.result import Comparison, Outcome, most_changed_first
from scheffe_cli.report import comparison_sentences as said
from scheffe_cli.report.comparison_numbers import change_row
from scheffe_cli.report.comparison_sentences import Sentences
from scheffe_cli.report.comparison_tables import CHANGE_HEADER, label_table, summary_table
from scheffe_cli.words import plain

_NAME_WIDTH = 70


def _code(text: str) -> str:
    """Only a code span keeps text from becoming a link, a mention, an emoji or a formula."""
    text = plain(text) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{text}{padding}{fence}"


def _name(text: str) -> str:
    return _code(plain(text, _NAME_WIDTH))


_SENTENCES = Sentences(_name, _code)


def markdown(outcomes: Sequence[Outcome], *, statistics: bool = False) -> str:
    """A table's changed columns get their mean and quantiles; with `statistics`, all do."""
    compared = most_changed_first(outcomes)
    if len(compared) == 1:
        blocks = list(_in_full(compared[0]))
    else:
        blocks = [f"### {said.heading(outcomes)[:-1]}"]
        blocks += _summary(compared, statistics) if compared else []
    notes = [*_gates(outcomes), *_SENTENCES.skipped(outcomes), *_SENTENCES.notes(compared)]
    return "\n\n".join([*blocks, *notes])


def _in_full(found: Comparison) -> Iterator[str]:
    name, verdict = _SENTENCES.name(found), said.verdict(found)
    yield f"### {name}: {verdict}" if name else f"### {verdict.capitalize()}"
    yield from (f"**{_SENTENCES.where(miss, found)}.**" for miss in found.misses)
    yield from (f"{kind}: {names}." for kind, names in _SENTENCES.labels(found))
    yield f"{said.rows(found)}."
    if found.changes:
        unit = "" if found.unit is None else _name(found.unit)
        yield _table([[unit, *CHANGE_HEADER], *map(change_row, found.changes)], 1)
    if found.labels:
        yield _table(label_table(found, _name), 1)
    yield said.bounds_heading(found)
    yield "\n".join(f"- {sentence}" for sentence in said.bounds(found))


def _summary(compared: Sequence[Comparison], statistics: bool) -> Iterator[str]:
    table = summary_table(compared, _SENTENCES, _name)
    yield said.sizes(compared)
    yield _table(table, table[0].index("Verdict") + 1)
    yield said.legend(compared)
    rows = [
        ["" if at else _SENTENCES.name(found), *change_row(change)]
        for found in compared
        if statistics or found.verdict == "changed"
        for at, change in enumerate(found.changes)
    ]
    if rows:
        yield _table([["Column", "Statistic", *CHANGE_HEADER], *rows], 2)


def _gates(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Of several columns, only those that did not pass."""
    gates = [(outcome, gate) for outcome in outcomes for gate in outcome.gates]
    if len(outcomes) == 1:
        lines = [f"- {gate.message}" for _, gate in gates]
    else:
        lines = [f"- {_SENTENCES.name(each)}: {g.message}" for each, g in gates if g.status]
    if lines:
        yield "\n".join(["**Gates**", "", *lines])
    elif gates and not any(outcome.status for outcome in outcomes):
        yield "**Every gate passed.**"


def _table(rows: list[list[str]], left: int) -> str:
    """The first `left` columns and the last are words, and the others numbers."""
    width = len(rows[0])
    rule = ["---" if at < left or at == width - 1 else "---:" for at in range(width)]
    # A bar ends a cell even inside a code span.
    escaped = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (escaped[0], rule, *escaped[1:]))
