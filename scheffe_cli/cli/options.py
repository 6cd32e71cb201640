"""The options that commands share, defined once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Context, Option

if TYPE_CHECKING:
    from scheffe_cli.pipeline.plans import Plan

_DATA, _FILE, _OUTPUT, _GATES = "Data", "Ambiguous files", "Output", "Gates"
# Without a metavar, the help shows a flag as if it took a value.
FLAG = " "

Spec = Annotated[Path, Option("--spec", metavar="FILE", help="The candidates, in YAML.")]
Delta = Annotated[
    float,
    Option(
        metavar="D", help="All bounds hold together with probability 1-D.", rich_help_panel=_OUTPUT
    ),
]
Seed = Annotated[
    int, Option(metavar="N", help="Seed for all that is random.", rich_help_panel=_OUTPUT)
]
Json = Annotated[
    bool, Option("--json", metavar=FLAG, help="Print JSON on one line.", rich_help_panel=_OUTPUT)
]
Learning = Annotated[
    Literal["refined", "cover"],
    Option(help="refined is the most accurate; cover is the textbook algorithm."),
]
Radius = Annotated[
    float | None,
    Option(metavar="E", help="The cover's radius. Default: the finest that plays in seconds."),
]


def _option(panel: str, metavar: str, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


@dataclass(frozen=True)
class Shared:
    """Each field becomes an argument or option of every command that reads samples."""

    samples: Annotated[
        Path | None,
        Argument(
            metavar="SAMPLES",
            help="A CSV or Parquet file; - or nothing for standard input.",
            show_default=False,
        ),
    ] = None
    column: Annotated[
        str | None,
        _option(_DATA, "COLUMN", "The column: its name, or its number from 1.", "--column", "-c"),
    ] = None
    counts: Annotated[
        str | None, _option(_DATA, "COLUMN", "Each row stands for this many samples.")
    ] = None
    by: Annotated[str | None, _option(_DATA, "COLUMN", "Give one result for each group.")] = None
    resolution: Annotated[
        float | None,
        _option(_DATA, "STEP", "Values were rounded to STEP; 0 means exact. Default: detect."),
    ] = None
    delimiter: Annotated[
        str | None, _option(_FILE, "TEXT", "One character, tab, or whitespace.")
    ] = None
    decimal_comma: Annotated[bool, _option(_FILE, FLAG, "Read 1,5 as 1.5.", "--decimal-comma")] = (
        False
    )
    skip: Annotated[int | None, _option(_FILE, "N", "Skip this many lines first.")] = None
    encoding: Annotated[str | None, _option(_FILE, "NAME", "Such as utf-16 or cp1252.")] = None
    header: Annotated[
        bool | None,
        _option(_FILE, FLAG, "Whether the first row names the columns.", "--header/--no-header"),
    ] = None
    json: Json = False
    save: Annotated[Path | None, _option(_OUTPUT, "FILE", "Write the winner as a spec.")] = None
    plot: Annotated[
        Path | None, _option(_OUTPUT, "FILE", "Write a figure: .png, .svg or .pdf.")
    ] = None
    quantiles: Annotated[
        str | None, _option(_OUTPUT, "P,P,...", "Quantiles of the winner, such as 0.5,0.99.")
    ] = None
    bootstrap: Annotated[
        int,
        _option(_OUTPUT, "N", "Intervals for fitted parameters and quantiles, from N resamples."),
    ] = 0
    delta: Delta = 0.05
    seed: Seed = 0
    max_tv: Annotated[
        float | None, _option(_GATES, "T", "Exit 1 if the winner is shown to be farther than T.")
    ] = None
    expect: Annotated[
        str | None, _option(_GATES, "NAME", "Exit 1 if a rival clearly beats this candidate.")
    ] = None


def reads_samples(command: Callable[..., "Plan"]) -> Callable[..., None]:
    """Turn a function from its own options to a plan into a whole command."""
    own = inspect.signature(command).parameters
    shared = inspect.signature(Shared).parameters

    @wraps(command)
    def whole(context: Context, **given: Any) -> None:
        from scheffe_cli.cli.execute import execute

        options = Shared(**{name: given.pop(name) for name in shared})
        execute(context, lambda: command(**given), options, given.get("spec"))

    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=Context)
    parameters = [p.replace(kind=context.kind) for p in (context, *own.values(), *shared.values())]
    whole.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    whole.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return whole


def numbers(text: str | None, option: str) -> list[float]:
    from scheffe_cli.errors import InputError

    try:
        return [] if text is None else [float(item) for item in text.split(",")]
    except ValueError:
        raise InputError(f"{option} takes numbers with commas between, not {text!r}.") from None
