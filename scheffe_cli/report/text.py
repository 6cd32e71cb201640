"""The text report."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from scheffe_cli.report import headline, sentences
from scheffe_cli.report.estimates import estimates
from scheffe_cli.report.headline import LABEL_WIDTH
from scheffe_cli.report.parameters import MOST_LISTED, location_digits, terms
from scheffe_cli.report.picture import picture
from scheffe_cli.report.summary import summary
from scheffe_cli.report.win_table import win_table
from scheffe_cli.result import Result
from scheffe_cli.winner import Winner
from scheffe_cli.words import WIDTH, Line, Style, labelled, listing, plain, wrapped

_COLOURS: dict[str | None, Style] = {"good": "green", "close": "green", "poor": "red"}
_MOST_TERMS, _MOST_FAILURES = 12, 10


@np.errstate(all="ignore")
def report(result: Result) -> list[Line]:
    notes = [*result.sample.notes, *result.notes, *_failures(result)]
    sections = [
        list(_headline(result)),
        list(_details(result)),
        summary(result),
        list(_picture(result)),
        list(estimates(result)),
        win_table(result),
        list(_bounds(result)),
        [line for note in notes for line in wrapped(plain(note), "yellow")],
    ]
    return [line for section in sections if section for line in (Line(""), *section)][1:]


_field = partial(labelled, width=LABEL_WIDTH)


def _headline(result: Result) -> Iterator[Line]:
    yield from _field("Winner", headline.winner(result), "bold" if result.winner else "red")
    if result.winner is not None:
        yield from _field("Fit", headline.fit(result), _COLOURS.get(result.verdict, "yellow"))
        yield from _field("Error", headline.error(result))
    yield from _field("Next", headline.next_step(result))


def _details(result: Result) -> Iterator[Line]:
    digits = location_digits(result.sample)
    if (winner := result.winner) is not None:
        formula = terms(winner.entry, digits)
        is_long_table = len(winner.entry.get("edges", ())) > MOST_LISTED and not winner.model.extras
        if formula != [headline.winner(result)] and not is_long_table:
            for at, term in enumerate(formula[:_MOST_TERMS]):
                yield from _field("" if at else "Model", "+ " * bool(at) + term)
        if (more := len(formula) - _MOST_TERMS) > 0:
            yield from _field("", f"+ {more:,} more; --json lists them all.", "dim")
        yield from _python(winner, digits)
        if single := sentences.best_single(result):
            yield from _field("Simpler", single)
        if result.tied:
            yield from _field("Tied", sentences.ties(result))
        if stray := sentences.left_out(result, digits):
            yield from _field("Outlier", stray, "yellow")
    yield from _field("Data", sentences.data(result.sample))
    if dependence := sentences.dependence(result):
        yield from _field("Rows", dependence, "yellow")


def _python(winner: Winner, digits: int) -> Iterator[Line]:
    """One short line. Longer ones are for the JSON."""
    code = winner.main.scipy or ""
    code = re.sub(r"\d+\.\d+(e[-+]\d+)?", lambda m: f"{float(m[0]):.{digits + 2}g}", code)
    if code and len(code) <= WIDTH - LABEL_WIDTH and "rv_" not in code:
        line = "Python".ljust(LABEL_WIDTH) + code
        remark = "# the main part only" * bool(winner.model.extras)
        if len(line) + 2 + len(remark) <= WIDTH or not remark:
            yield Line(f"{line}  {remark}".rstrip(), "dim")
        else:
            yield from [Line(line, "dim"), *_field("", remark, "dim")]


def _picture(result: Result) -> Iterator[Line]:
    if result.winner is None:
        return
    yield from picture(result)
    if (miss := result.miss) is not None and miss.expected != miss.observed:
        chance = "; just chance" * (result.verdict in ("good", "unsure"))
        found = miss.in_words(location_digits(result.sample))
        yield from wrapped(f"Largest miss: {found}{chance}.", first="  ", rest="    ")


def _bounds(result: Result) -> Iterator[Line]:
    title = f"With {headline.confidence(result)} confidence"
    yield from wrapped(f"{title}, in TV distance (the share of probability misplaced):", "bold")
    for sentence in sentences.bounds(result):
        yield from wrapped(sentence, first="- ")


def _failures(result: Result) -> Iterator[str]:
    """Only of candidates that the user asked for by name."""
    by_reason = defaultdict(list)
    for name, reason in result.failed.items() if result.scope == "given" else ():
        by_reason[reason].append(name)
    for reason, names in by_reason.items():
        yield f"Not fitted: {listing(names, _MOST_FAILURES)} ({reason.removesuffix('.')})."
