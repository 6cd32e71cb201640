"""The sample command."""

import sys
from typing import Annotated

from typer import Option

from scheffe_cli.cli.options import Spec
from scheffe_cli.cli.startup import defer_unused_numpy


def sample(
    spec: Spec,
    n: Annotated[int, Option("-n", metavar="N", min=0, help="How many values.")],
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Which candidate, if there are several.")
    ] = None,
    seed: Annotated[
        int, Option(metavar="N", min=0, help="The same seed gives the same values.")
    ] = 0,
) -> None:
    """Draw values from a candidate, one a line.

    Example: scheffe sample --spec configs/geyser.yaml --name two-humps -n 500
    """
    defer_unused_numpy()
    import duckdb

    from scheffe_cli.api import candidate
    from scheffe_cli.progress import advance

    source, database, done = candidate(spec, name), duckdb.connect(config={"threads": 1}), 0
    lines = list(map(_line, source.labels or ()))
    for draws in source.sample_blocks(n, seed):
        if not sys.stdout.isatty():
            advance("Drawing", done := done + len(draws), n)
        if source.labels is None:
            # The shortest digits that read back exactly, ten times as fast as Python finds them.
            database.register("draws", {"x": draws})
            [(listed,)] = database.sql("SELECT to_json(list(x)) FROM draws").fetchall()
            sys.stdout.write(f"{listed[1:-1]},".replace(",", "\n").replace(".0\n", "\n"))
        else:
            sys.stdout.write("".join(map(lines.__getitem__, draws.astype(int).tolist())))


def _line(label: str) -> str:
    """Quoted if a reader could take part of it for a delimiter or a comment."""
    if set(label).isdisjoint(',;|#"\t\r\n'):
        return label + "\n"
    return '"' + label.replace('"', '""') + '"\n'
