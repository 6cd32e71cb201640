"""The compare command."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from scheffe_cli.cli import output
from scheffe_cli.cli.options import (
    DATA,
    FLAG,
    GATES,
    OUTPUT,
    Delta,
    Independent,
    Plot,
    Reading,
    numbers,
    option,
    with_options,
)
from scheffe_cli.errors import InputError
from scheffe_cli.progress import advance

if TYPE_CHECKING:
    from scheffe_cli.comparison.result import Outcome

_LIMIT = "STAT=AMOUNT"


@dataclass(frozen=True)
class _Asked:
    independent: Independent = False
    json: Annotated[
        bool, option(OUTPUT, FLAG, "Print a line of JSON for each column and group.", "--json")
    ] = False
    markdown: Annotated[
        bool, option(OUTPUT, FLAG, "Print Markdown, for a pull request.", "--markdown")
    ] = False
    plot: Plot = None
    quantiles: Annotated[
        str | None, option(OUTPUT, "P,P,...", "The quantiles to compare. Default: 0.5,0.9,0.99.")
    ] = None
    delta: Delta = 0.05
    max_tv: Annotated[
        float | None,
        option(GATES, "T", "Exit 1 if a change larger than T is shown; with 0, any change."),
    ] = None
    max_increase: Annotated[
        list[str] | None,
        option(GATES, _LIMIT, "Exit 1 if it is shown to rise by more, as in p99=10% or mean=5."),
    ] = None
    max_decrease: Annotated[
        list[str] | None, option(GATES, _LIMIT, "Exit 1 if it is shown to fall by more.")
    ] = None


@with_options
def compare(
    before: Annotated[
        Path, Argument(metavar="BEFORE", help="A table; - for standard input.", readable=False)
    ],
    after: Annotated[Path, Argument(metavar="AFTER", help="The other table.", readable=False)],
    *,
    column: Annotated[
        list[str] | None,
        option(DATA, "COLUMN", "Only this column; may be repeated.", "--column", "-c"),
    ] = None,
    reading: Reading,
    asked: _Asked,
) -> None:
    """Say whether data have changed, by how much, and where.

    Example: scheffe compare main.csv branch.csv -c ms --max-increase p99=10%
    """
    from scheffe_cli.comparison.settings import CompareSettings
    from scheffe_cli.comparison.tables import compare_tables
    from scheffe_cli.report.figure import figure_format
    from scheffe_cli.settings import Settings
    from scheffe_cli.status import worst_status

    first, second = (None if path == Path("-") else path for path in (before, after))
    if first is None and second is None:
        raise InputError("only one of the two tables can come from standard input. Name a file.")
    if asked.json and asked.markdown:
        raise InputError("--json and --markdown are two forms of one report. Choose one.")
    if asked.plot is not None:
        figure_format(asked.plot)
    output.check_targets([asked.plot], [path or Path("/dev/stdin") for path in (first, second)])
    shared = Settings(
        asked.delta,
        quantiles=numbers(asked.quantiles, "--quantiles"),
        max_tv=asked.max_tv,
        independent=asked.independent,
    )
    limits = asked.max_increase or (), asked.max_decrease or ()
    settings = CompareSettings.of(shared, *limits, reading.resolution)
    outcomes = compare_tables(
        first, second, reading.table_options(), column or (), settings, drawn=bool(asked.plot)
    )
    _write(outcomes, asked)
    raise Exit(worst_status(outcome.status for outcome in outcomes))


def _write(outcomes: Sequence["Outcome"], asked: _Asked) -> None:
    from scheffe_cli.report.comparison_data import as_dict
    from scheffe_cli.report.comparison_markdown import markdown
    from scheffe_cli.report.comparison_sentences import Sentences
    from scheffe_cli.report.comparison_text import report
    from scheffe_cli.report.figure import save_comparison
    from scheffe_cli.report.strict_json import json_line

    if asked.plot is not None:
        advance("Drawing", 0)
        save_comparison(outcomes, asked.plot)
    statistics = asked.quantiles is not None
    if asked.json:
        output.say("\n".join(json_line(as_dict(outcome)) for outcome in outcomes))
    elif asked.markdown:
        output.say(markdown(outcomes, statistics=statistics))
    else:
        output.show(report(outcomes, statistics=statistics))
    for message in Sentences().complaints(outcomes):
        output.complain(message)
