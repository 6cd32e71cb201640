"""The lines of a text table, in a form that duckdb reads safely and more than once.

All but the plainest text is copied to a scratch file as UTF-8. That treats pipes, gzip, encodings
and line ends alike, and lets the line of a bad cell be found afterwards.
"""

import csv
import io
import re
from bisect import bisect
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from pathlib import Path

from scheffe_cli import limits
from scheffe_cli.errors import InputError
from scheffe_cli.io.table.options import ALIGNED, TableOptions
from scheffe_cli.io.table.source import decoded
from scheffe_cli.progress import advance

_BLOCK = 2**18


def text_blocks(stream: io.BufferedReader, options: TableOptions) -> Generator[str, None, None]:
    """The text in blocks of whole lines that each end in a line feed."""
    with decoded(stream, options) as text:
        while block := text.read(_BLOCK):
            rest = text.readline(limits.LINE)
            # Text in UTF-16 is full of NULs; fixed-width exports leave a few after their cells.
            if "\0" in block[:2]:
                raise UnicodeError
            if len(rest) == limits.LINE:
                raise InputError(f"A line has over {limits.LINE:,} characters. Put one row a line.")
            block = (block + rest).replace("\ufeff", "").removesuffix("\n") + "\n"
            yield _single_spaced(block) if options.separator == ALIGNED else block


def _single_spaced(block: str) -> str:
    block = block.replace("\t", " ")
    while "  " in block:
        block = block.replace("  ", " ")
    return block.replace("\n ", "\n").replace(" \n", "\n").removeprefix(" ")


def write_rows(blocks: Iterable[str], delimiter: str, target: Path, size: int | None) -> bool:
    """Write the text, emptying each line that holds only spaces and delimiters.

    Returns whether it is plain.
    """
    padding, blank_row = _blank_rows(delimiter)
    written, plain = 0, True
    with target.open("wb") as file:
        for block in blocks:
            data = block.encode(errors="replace")
            if any(mark in data for mark in padding):
                data = blank_row.sub(b"\n", b"\n" + data)[1:]
            written += file.write(data)
            advance("Reading", written, size if size and written <= size else None)
            plain = plain and _is_plain(data)
    return plain


def needs_no_copy(path: Path, delimiter: str, has_header: bool) -> bool:
    """Whether the rows are plain, and a copy would hold the same bytes."""
    padding, blank_row = _blank_rows(delimiter)
    size = path.stat().st_size
    with path.open("rb") as file:
        if has_header and b"\r" in file.readline(limits.LINE):
            return False
        while data := file.read(_BLOCK):
            data += (rest := file.readline(limits.LINE))
            advance("Reading", file.tell(), size)
            if len(rest) == limits.LINE or b"\r" in data or not _is_plain(data):
                return False
            if any(mark in data for mark in padding) and blank_row.search(b"\n%b\n" % data):
                return False
    return True


def _blank_rows(delimiter: str) -> tuple[bytes, re.Pattern[bytes]]:
    padding = f" \t{delimiter}".encode()
    return padding, re.compile(b"\n[%b]+(?=\n)" % re.escape(padding))


def _is_plain(data: bytes) -> bool:
    """Whether it is free of whatever duckdb's own parsing of numbers gets wrong."""
    return data.isascii() and b"_" not in data and not (b"+" in data and b"+-" in data)


def records(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row that is not an empty line, with the count of lines up to its end."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.LINE))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader if row)


def file_records(file: Path, delimiter: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    with file.open(encoding="utf-8") as text:
        yield from records(islice(text, skip, None), delimiter)


class LineFinder:
    """The line of each row, which duckdb numbers from 0 without blank lines or quoted breaks.

    However many groups ask, the file is read once.
    """

    def __init__(self, found: Iterator[tuple[int, list[str]]]) -> None:
        self._found, self._passed = found, 0
        self._rows, self._leads = [0], [1]
        """From each of these rows on, the line's number is so far ahead of the row's."""

    def line(self, row: int) -> int:
        for line, _ in islice(self._found, max(row + 1 - self._passed, 0)):
            if line - self._passed != self._leads[-1]:
                self._rows.append(self._passed)
                self._leads.append(line - self._passed)
            self._passed += 1
        return row + self._leads[bisect(self._rows, row) - 1]
