"""The cover-size command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scheffe_cli.cli import output
from scheffe_cli.cli.options import Delta, Json, numbers

_FAMILY, _OUTPUT = "The family", "Output"


def cover_size(
    epsilon: Annotated[
        float, Option(metavar="E", help="The radius: how near, in TV, a candidate must be.")
    ],
    family: Annotated[
        str | None,
        Argument(
            metavar="FAMILY",
            help="coin, categorical, buckets, monotone, gaussian or mixture.",
            show_default=False,
        ),
    ] = None,
    size: Annotated[
        int | None,
        Option(metavar="N", help="categorical, monotone: values 1 to N.", rich_help_panel=_FAMILY),
    ] = None,
    edges: Annotated[
        str | None,
        Option(metavar="A,B,...", help="buckets: each is A <= x < B.", rich_help_panel=_FAMILY),
    ] = None,
    mean: Annotated[
        tuple[float, float] | None,
        Option(metavar="LO HI", help="gaussian, mixture: the means.", rich_help_panel=_FAMILY),
    ] = None,
    sd: Annotated[
        tuple[float, float] | None,
        Option(metavar="LO HI", help="gaussian, mixture: the sds.", rich_help_panel=_FAMILY),
    ] = None,
    k: Annotated[
        int | None,
        Option("-k", metavar="K", help="mixture: the most components.", rich_help_panel=_FAMILY),
    ] = None,
    spec: Annotated[
        Path | None,
        Option("--spec", metavar="FILE", help="Size these candidates, in place of a family."),
    ] = None,
    json: Json = False,
    save: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the cover as a spec.", rich_help_panel=_OUTPUT),
    ] = None,
    delta: Delta = 0.05,
) -> None:
    """Count the candidates and samples needed to learn a whole family.

    Example: scheffe cover-size coin --epsilon 0.01 --save coins.yaml
    """
    from scheffe_cli.covers import sizing
    from scheffe_cli.report.cover import cover_dict, cover_text
    from scheffe_cli.report.files import write_whole
    from scheffe_cli.report.spec import spec_text
    from scheffe_cli.report.strict_json import json_line

    output.check_targets([save], [spec])
    report = sizing.cover_size(
        family,
        epsilon=epsilon,
        size=size,
        edges=None if edges is None else numbers(edges, "--edges"),
        mean=mean,
        sd=sd,
        k=k,
        spec=spec,
        delta=delta,
    )
    if save is not None:
        write_whole(save, spec_text(report.entries()).encode())
    if json:
        output.say(json_line(cover_dict(report)))
    else:
        output.show(cover_text(report, saved=save is not None))
