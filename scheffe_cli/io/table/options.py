"""What the user says about how to read a table."""

from dataclasses import dataclass

from scheffe_cli.data.step_detection import check_resolution
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import Kind, quoted
from scheffe_cli.io.censoring import check_options

ALIGNED = " "
"""The delimiter of aligned columns, whose runs of spaces and tabs count as one."""
UNSPLIT = "\x1f"
"""The delimiter of a lone column, whose cells may hold any of the usual ones."""
_NAMED_DELIMITERS = {"whitespace": ALIGNED, "tab": "\t", "\\t": "\t"}


@dataclass(frozen=True)
class TableOptions:
    column: str | None = None
    counts: str | None = None
    by: str | None = None
    delimiter: str | None = None
    decimal_comma: bool | None = None
    skip: int | None = None
    encoding: str | None = None
    header: bool | None = None
    resolution: float | None = None
    """None: detect the step. 0: the values are exact."""
    censored: str | None = None
    event: str | None = None
    upper: str | None = None
    cumulative: bool = False
    sheet: str | None = None

    @property
    def companions(self) -> dict[str, str]:
        """The columns that say something of each value, by the name of their option."""
        names = ("counts", "by", "censored", "event", "upper")
        return {name: choice for name in names if (choice := getattr(self, name)) is not None}

    @property
    def separator(self) -> str | None:
        """The character that `delimiter` stands for."""
        if self.delimiter is None:
            return None
        return _NAMED_DELIMITERS.get(self.delimiter.lower(), self.delimiter)

    def check(self) -> None:
        check_resolution(self.resolution)
        check_options({*self.companions, *["cumulative"] * self.cumulative})
        if self.skip is not None and self.skip < 0:
            raise InputError(f"--skip takes a number of lines, 0 or more, not {self.skip}.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or mark in '"\r\n\0' or not mark.isascii()):
            raise InputError(
                f"--delimiter takes one character such as ';', or tab or whitespace, "
                f"not {quoted(mark)}."
            )


@dataclass(frozen=True)
class Request:
    """What to read from each file."""

    options: TableOptions
    columns: tuple[str, ...] | None
    """The names or numbers of the columns of values. None: the only one there is. Empty: all."""
    kind: Kind

    @property
    def choices(self) -> list[str]:
        return [*(self.columns or ()), *self.options.companions.values()]
