"""The figure that --plot writes. Importing this module does not import matplotlib."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from scheffe_cli.errors import InputError
from scheffe_cli.report.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scheffe_cli.comparison.result import Outcome
    from scheffe_cli.result import Result

FORMATS = (".png", ".svg", ".pdf")
_NO_DATES: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_format(path: str | PathLike[str]) -> str:
    """The format that the path's suffix asks for."""
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(
            f"cannot draw {str(path)!r}. End its name with one of {', '.join(FORMATS)}."
        )
    return suffix[1:]


def save_figure(results: Sequence["Result"], path: str | PathLike[str]) -> None:
    """One result in full, or a small panel for each group."""
    if not results:
        raise InputError("there is no result to draw.")

    def draw() -> "Figure":
        from scheffe_cli.report.figure.page import drawn

        return drawn(results)

    _save(draw, path)


def save_comparison(outcomes: Sequence["Outcome"], path: str | PathLike[str]) -> None:
    """One column in full, or a small panel for each."""

    def draw() -> "Figure":
        from scheffe_cli.report.figure.comparison import drawn

        return drawn(outcomes)

    _save(draw, path)


def _save(draw: Callable[[], "Figure"], path: str | PathLike[str]) -> None:
    file_format, content = figure_format(path), BytesIO()
    with _quiet():
        from scheffe_cli.report.figure.style import house_style

        try:
            with house_style():
                draw().savefig(content, format=file_format, metadata=_NO_DATES.get(file_format))
        except (ArithmeticError, ValueError, IndexError) as error:
            raise InputError(
                f"cannot draw {str(path)!r}: the values are too extreme for an axis ({error}). "
                "Rescale them, or take their logarithms."
            ) from None
    write_whole(Path(path), content.getvalue())


@contextmanager
def _quiet() -> Iterator[None]:
    """Font caches, missing glyphs and a faulty matplotlibrc are no concern of this run."""
    with ExitStack() as stack, warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for logger in map(logging.getLogger, ("matplotlib", "fontTools")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
