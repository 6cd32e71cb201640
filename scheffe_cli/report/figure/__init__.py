"""The figure that --plot writes. Importing this module does not import matplotlib."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path

import numpy as np

from scheffe_cli.errors import InputError
from scheffe_cli.report.files import write_whole
from scheffe_cli.result import Result

FORMATS = (".png", ".svg", ".pdf")


def figure_format(path: str | PathLike[str]) -> str:
    """The format that the path's suffix asks for."""
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(
            f"cannot draw {str(path)!r}. End its name with one of {', '.join(FORMATS)}."
        )
    return suffix[1:]


def save_figure(results: Sequence[Result], path: str | PathLike[str]) -> None:
    """One result in full, or a small panel for each group."""
    file_format = figure_format(path)
    if not results:
        raise InputError("there is no result to draw.")
    with _quiet():
        from scheffe_cli.report.figure.page import rendered

        try:
            content = rendered(results, file_format)
        except (ArithmeticError, ValueError, IndexError) as error:
            raise InputError(
                f"cannot draw {str(path)!r}: the values are too extreme for an axis ({error}). "
                "Rescale them, or take their logarithms."
            ) from None
    write_whole(Path(path), content)


@contextmanager
def _quiet() -> Iterator[None]:
    """Font caches, missing glyphs and a faulty matplotlibrc are no concern of this run."""
    with ExitStack() as stack, warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for logger in map(logging.getLogger, ("matplotlib", "fontTools")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
