"""The options that commands share, defined once."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from scheffe_cli.cli.startup import defer_unused_numpy

if TYPE_CHECKING:
    from scheffe_cli.io.table import TableOptions

DATA, FILE, OUTPUT, GATES = "Data", "Ambiguous files", "Output", "Gates"
RANGES = "Censored and binned data"
# Without a metavar, the help shows a flag as if it took a value.
FLAG = " "

Spec = Annotated[Path, Option("--spec", metavar="FILE", help="The candidates, in YAML.")]
Delta = Annotated[
    float,
    Option(
        metavar="D", help="All bounds hold together with probability 1-D.", rich_help_panel=OUTPUT
    ),
]
Seed = Annotated[
    int, Option(metavar="N", help="Seed for all that is random.", rich_help_panel=OUTPUT)
]
Json = Annotated[
    bool, Option("--json", metavar=FLAG, help="Print JSON on one line.", rich_help_panel=OUTPUT)
]
Learning = Annotated[
    Literal["refined", "cover"],
    Option(help="refined is the most accurate; cover is the textbook algorithm."),
]
Radius = Annotated[
    float | None,
    Option(metavar="E", help="The cover's radius. Default: the finest that plays in seconds."),
]


def option(panel: str, metavar: str, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


Plot = Annotated[Path | None, option(OUTPUT, "FILE", "Write a figure: .png, .svg or .pdf.")]
Independent = Annotated[
    bool,
    option(
        DATA,
        FLAG,
        "The rows' order means nothing: do not widen the bounds for dependence.",
        "--independent",
    ),
]


@dataclass(frozen=True)
class Reading:
    """How to read a table. Each field is an option of every command that reads one."""

    counts: Annotated[
        str | None, option(DATA, "COLUMN", "Each row stands for this many samples.")
    ] = None
    by: Annotated[str | None, option(DATA, "COLUMN", "Give one result for each group.")] = None
    resolution: Annotated[
        float | None,
        option(DATA, "STEP", "Values were rounded to STEP; 0 means exact. Default: detect."),
    ] = None
    censored: Annotated[
        str | None,
        option(RANGES, "COLUMN", "Where it is 1, true or yes, the value is a lower limit."),
    ] = None
    event: Annotated[
        str | None,
        option(RANGES, "COLUMN", "Where it is 0, false or no, the value is a lower limit."),
    ] = None
    upper: Annotated[
        str | None, option(RANGES, "COLUMN", "Each row lies between its value and this one.")
    ] = None
    cumulative: Annotated[
        bool,
        option(RANGES, FLAG, "Each count is of all values up to the row's.", "--cumulative"),
    ] = False
    sheet: Annotated[str | None, option(FILE, "NAME", "The sheet of a workbook.")] = None
    delimiter: Annotated[str | None, option(FILE, "TEXT", "One character, tab, or whitespace.")] = (
        None
    )
    decimal_comma: Annotated[
        bool | None,
        option(FILE, FLAG, "Read 1,500 as 1.5, or as 1500.", "--decimal-comma/--decimal-point"),
    ] = None
    skip: Annotated[int | None, option(FILE, "N", "Skip this many lines first.")] = None
    encoding: Annotated[str | None, option(FILE, "NAME", "Such as utf-16 or cp1252.")] = None
    header: Annotated[
        bool | None,
        option(FILE, FLAG, "Whether the first row names the columns.", "--header/--no-header"),
    ] = None

    def table_options(self, column: str | None = None) -> "TableOptions":
        from scheffe_cli.io.table import TableOptions

        return TableOptions(column, **{name: getattr(self, name) for name in _fields(Reading)})


@dataclass(frozen=True)
class _Samples:
    samples: Annotated[
        list[Path] | None,
        Argument(
            metavar="SAMPLES...",
            help="CSV, Parquet, JSON or .xlsx files, read as one; - or nothing for standard input.",
            show_default=False,
            readable=False,
        ),
    ] = None
    column: Annotated[
        str | None,
        option(DATA, "COLUMN", "The column: its name, or its number from 1.", "--column", "-c"),
    ] = None


@dataclass(frozen=True)
class Shared(Reading, _Samples):
    """Each field becomes an argument or option of every command that judges one column."""

    independent: Independent = False
    json: Json = False
    save: Annotated[Path | None, option(OUTPUT, "FILE", "Write the winner as a spec.")] = None
    plot: Plot = None
    quantiles: Annotated[
        str | None, option(OUTPUT, "P,P,...", "Quantiles of the winner, such as 0.5,0.99.")
    ] = None
    bootstrap: Annotated[
        int,
        option(OUTPUT, "N", "Intervals for fitted parameters and quantiles, from N resamples."),
    ] = 0
    delta: Delta = 0.05
    seed: Seed = 0
    max_tv: Annotated[
        float | None,
        option(
            GATES,
            "T",
            "Exit 1 if the winner is shown to be farther than T; with 0, to differ at all.",
        ),
    ] = None
    skip_missing: Annotated[
        bool,
        option(
            GATES,
            FLAG,
            "Let --max-tv ignore missing values, which otherwise count against every candidate.",
            "--skip-missing",
        ),
    ] = False
    expect: Annotated[
        str | None, option(GATES, "NAME", "Exit 1 if a rival clearly beats this candidate.")
    ] = None


def _fields(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each parameter that is a dataclass, in place of that parameter."""
    own = _fields(command)
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}

    @wraps(command)
    def whole(**given: Any) -> None:
        defer_unused_numpy()
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in _fields(group)})
        command(**given)

    shown = [_fields(groups[name]).values() if name in groups else [own[name]] for name in own]
    return signed(whole, chain.from_iterable(shown))


def signed(
    function: Callable[..., None], parameters: Iterable[inspect.Parameter]
) -> Callable[..., None]:
    """The function with these parameters, which is where Typer looks for its options."""
    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    function.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
    return function


def numbers(text: str | None, name: str) -> list[float]:
    from scheffe_cli.errors import InputError

    try:
        return [] if text is None else [float(item) for item in text.split(",")]
    except ValueError:
        raise InputError(f"{name} takes numbers with commas between, not {text!r}.") from None
