"""A comparison as text: one column in full, or a table with a line for each."""

from collections.abc import Iterator, Sequence
from functools import partial

from scheffe_cli.comparison.result import Comparison, Outcome, most_changed_first
from scheffe_cli.report import comparison_sentences as said
from scheffe_cli.report.comparison_numbers import change_row
from scheffe_cli.report.comparison_sentences import Sentences
from scheffe_cli.report.comparison_tables import CHANGE_HEADER, label_table, summary_table
from scheffe_cli.words import Line, Style, before_last_column, labelled, plain, wrapped

_COLOURS: dict[str, Style] = {"changed": "red", "same": "green", "unsure": "yellow"}
_GAP = Line("")
_NAME_WIDTH = 40
_SENTENCES = Sentences()
_field = partial(labelled, width=10)


def report(outcomes: Sequence[Outcome], *, statistics: bool = False) -> list[Line]:
    """With `statistics`, a table's report has every column's mean and quantiles too."""
    compared = most_changed_first(outcomes)
    if len(compared) == 1:
        lines = list(_in_full(compared[0]))
    else:
        lines = wrapped(said.heading(outcomes), "bold")
        lines += _summary(compared) if compared else []
        for found in compared if statistics else ():
            if found.changes:
                lines += [_GAP, Line(_SENTENCES.name(found), "bold"), *_statistics(found)]
    if notes := [*_SENTENCES.skipped(outcomes), *_SENTENCES.notes(compared)]:
        lines += [_GAP, *(line for note in notes for line in wrapped(note, "yellow"))]
    return lines


def _name(text: str) -> str:
    return plain(text, _NAME_WIDTH)


def _in_full(found: Comparison) -> Iterator[Line]:
    yield from _field("Verdict", f"{said.verdict(found)}.", _COLOURS[found.verdict])
    for at, miss in enumerate(found.misses):
        yield from _field("" if at else "Where", f"{_SENTENCES.where(miss, found)}.", "bold")
    for kind, names in _SENTENCES.labels(found):
        yield from _field(kind, names)
    name = _SENTENCES.name(found)
    yield from _field("Data", f"{name}: " * bool(name) + said.rows(found))
    if found.changes:
        yield from [_GAP, *_statistics(found)]
    if found.labels:
        yield from [_GAP, *_headed(_with_words_last(label_table(found, _name), 1))]
    yield from [_GAP, *wrapped(said.bounds_heading(found), "bold")]
    for sentence in said.bounds(found):
        yield from wrapped(sentence, first="- ")


def _statistics(found: Comparison) -> list[Line]:
    header = [_name(found.unit or ""), *CHANGE_HEADER]
    return _headed(_with_words_last([header, *map(change_row, found.changes)], 1))


def _summary(compared: Sequence[Comparison]) -> Iterator[Line]:
    table = summary_table(compared, _SENTENCES, _name)
    header, *body = _with_words_last(table, table[0].index("Verdict") + 1)
    yield from [Line(said.sizes(compared)), _GAP, Line(header, "bold")]
    for text, found in zip(body, compared, strict=True):
        yield Line(text, "" if found.verdict == "same" else _COLOURS[found.verdict])
    yield from [_GAP, *wrapped(said.legend(compared), "dim", rest="")]


def _with_words_last(rows: list[list[str]], left: int) -> list[str]:
    """Aligned, with the last column flush left and as long as it needs."""
    starts = before_last_column(rows, left)
    return [(start + row[-1]).rstrip() for start, row in zip(starts, rows, strict=True)]


def _headed(texts: list[str]) -> list[Line]:
    return [Line(texts[0], "bold"), *map(Line, texts[1:])]
