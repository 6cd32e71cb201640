"""A file or pipe, turned into something that duckdb can read safely and more than once.

Text is copied to a scratch file as UTF-8. That gives pipes, gzip, encodings and line ends one
road, and lets the line of a bad cell be found afterwards.
"""

import csv
import gzip
import io
import re
import sys
import zlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

from scheffe_cli.errors import InputError
from scheffe_cli.io.cells import quoted
from scheffe_cli.io.table.options import ALIGNED, TableOptions
from scheffe_cli.progress import advance

LONGEST_LINE = 2_000_000
_BLOCK = 2**18


@contextmanager
def opened(path: Path | None) -> Iterator[io.BufferedReader]:
    """The bytes of a file, or of standard input, unpacked if they are gzip."""
    with ExitStack() as stack:
        if path is None and sys.stdin is None:
            raise InputError("It is closed. Name a file of samples.")
        try:
            source = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"{reason}. Give the path of a local file of samples.") from None
        stream = _peekable(source, stack)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = _peekable(cast(BinaryIO, gzip.GzipFile(fileobj=stream)), stack)
        yield stream


def _peekable(source: BinaryIO, stack: ExitStack) -> io.BufferedReader:
    stream: io.BufferedReader = io.BufferedReader(cast(io.RawIOBase, source))
    stack.callback(stream.detach)  # Standard input is not ours to close.
    return stream


@contextmanager
def unpacking_explained() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("The gzip data are damaged or cut short. Make the file again.") from None


def is_parquet(stream: io.BufferedReader) -> bool:
    # The magic word is followed by a binary field, which tells it from a column named PAR1.
    return re.match(rb"PAR1[\x00-\x08\x0e-\x1f]", stream.peek(5)) is not None


def text_blocks(stream: io.BufferedReader, options: TableOptions) -> Generator[str, None, None]:
    """The text after --skip, in blocks of whole lines that each end in a line feed."""
    encoding = options.encoding or "utf-8"
    try:
        text = io.TextIOWrapper(stream, encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(encoding)} is unknown. Try utf-8, utf-16 or cp1252."
        ) from None
    try:
        deque(islice(text, min(options.skip or 0, sys.maxsize)), maxlen=0)
        while block := text.read(_BLOCK):
            rest = text.readline(LONGEST_LINE)
            if "\0" in block:
                raise UnicodeError
            if len(rest) == LONGEST_LINE:
                raise InputError(
                    f"A line has over {LONGEST_LINE:,} characters. Put one row a line."
                )
            block = (block + rest).replace("\ufeff", "").removesuffix("\n") + "\n"
            yield _single_spaced(block) if options.separator == ALIGNED else block
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            near = f", near {error.object[max(error.start - 12, 0) : error.start + 12]!r}"
        raise InputError(
            f"This is not {encoding} text{near}. Name its encoding, such as --encoding cp1252 or "
            "--encoding utf-16. Save a spreadsheet as CSV, and unpack any archive but gzip."
        ) from None
    finally:
        text.detach()


def _single_spaced(block: str) -> str:
    block = block.replace("\t", " ")
    while "  " in block:
        block = block.replace("  ", " ")
    return block.replace("\n ", "\n").replace(" \n", "\n").removeprefix(" ")


def write_rows(blocks: Iterable[str], delimiter: str, target: Path, size: int | None) -> bool:
    """Write the text, emptying each line that holds only spaces and delimiters.

    Returns whether it is plain: free of whatever duckdb's own parsing of numbers gets wrong.
    """
    padding = f" \t{delimiter}"
    blank_row = re.compile(f"\n[{re.escape(padding)}]+(?=\n)")
    written, is_plain = 0, True
    with target.open("wb") as file:
        for block in blocks:
            if any(mark in block for mark in padding):
                block = blank_row.sub("\n", "\n" + block)[1:]
            written += file.write(block.encode(errors="replace"))
            advance("Reading", written, size if size and written <= size else None)
            is_plain = is_plain and block.isascii() and "_" not in block
            is_plain = is_plain and not ("+" in block and "+-" in block)
    return is_plain


def records(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row that is not an empty line, with the count of lines up to its end."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_LINE))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader if row)


def lines_of(rows: Iterable[int], file: Path, delimiter: str) -> dict[int, int]:
    """The line of each row, which duckdb numbers from 0 without blank lines or quoted breaks."""
    lines, passed = {}, 0
    with file.open(encoding="utf-8") as text:
        remaining = records(text, delimiter)
        for row in sorted(set(rows)):
            lines[row], _ = next(islice(remaining, row - passed, None), (row + 1, None))
            passed = row + 1
    return lines
