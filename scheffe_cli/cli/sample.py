"""The sample command."""

import sys
from typing import Annotated

from typer import Option

from scheffe_cli.cli.options import Spec

_BLOCK = 1 << 18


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
    import numpy as np

    from scheffe_cli.api import candidate
    from scheffe_cli.progress import advance

    source, random = candidate(spec, name), np.random.default_rng(seed)
    cells = {label: _line(label) for label in source.labels or ()}
    for done in range(0, n, _BLOCK):
        if not sys.stdout.isatty():
            advance("Drawing", done, n)
        draws = source.sample(min(_BLOCK, n - done), random).tolist()
        if source.labels is None:
            text = "\n".join(map(repr, draws)) + "\n"
            sys.stdout.write(text.replace(".0\n", "\n"))
        else:
            sys.stdout.write("".join(map(cells.__getitem__, draws)))


def _line(label: str) -> str:
    """Quoted if a reader could take part of it for a delimiter or a comment."""
    if set(label).isdisjoint(',;|#"\t\r\n'):
        return label + "\n"
    return '"' + label.replace('"', '""') + '"\n'
