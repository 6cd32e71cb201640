"""What the user says about how to read a table."""

from dataclasses import dataclass

from scheffe_cli.data.step_detection import check_resolution
from scheffe_cli.errors import InputError
from scheffe_cli.io.cells import quoted

ALIGNED = " "
"""The delimiter of aligned columns, whose runs of spaces and tabs count as one."""
_NAMED_DELIMITERS = {"whitespace": ALIGNED, "tab": "\t", "\\t": "\t"}


@dataclass(frozen=True)
class TableOptions:
    column: str | None = None
    counts: str | None = None
    by: str | None = None
    delimiter: str | None = None
    decimal_comma: bool = False
    skip: int | None = None
    encoding: str | None = None
    header: bool | None = None
    resolution: float | None = None
    """None: detect the step. 0: the values are exact."""

    @property
    def separator(self) -> str | None:
        """The character that `delimiter` stands for."""
        if self.delimiter is None:
            return None
        return _NAMED_DELIMITERS.get(self.delimiter.lower(), self.delimiter)

    def check(self) -> None:
        check_resolution(self.resolution)
        if self.skip is not None and self.skip < 0:
            raise InputError(f"--skip takes a number of lines, 0 or more, not {self.skip}.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or mark in '"\r\n\0' or not mark.isascii()):
            raise InputError(
                f"--delimiter takes one character such as ';', or tab or whitespace, "
                f"not {quoted(mark)}."
            )
