"""The bytes of a file or pipe, their format, and their text."""

import gzip
import io
import re
import shutil
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import quoted
from scheffe_cli.io.table.options import TableOptions

_FORMAT_BYTES = 1024
# More than a bracket is asked for, as a column may be headed [ms], or hold [0-5).
_JSON = re.compile(
    r"""\ufeff?\s*((//|```).*\s+)?  # Invalid, but best reported as JSON.
    (\{\s*["}]|\[\s*([\[{"\]]|(-?[\d.]+([eE][-+]?\d+)?|null|NaN|true|false)\s*(,|]\s*$)))""",
    re.VERBOSE,
)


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
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(
                "The gzip data are damaged or cut short. Make the file again."
            ) from None


def _peekable(source: BinaryIO, stack: ExitStack) -> io.BufferedReader:
    stream: io.BufferedReader = io.BufferedReader(cast(io.RawIOBase, source))
    stack.callback(stream.detach)  # Standard input is not ours to close.
    return stream


def seekable(stream: io.BufferedReader, path: Path | None, copy: Path) -> Path:
    """A file with the stream's bytes. Some formats are read from the end, which pipes lack."""
    if path is not None and is_file_itself(stream, path):
        return path
    with copy.open("wb") as target:
        shutil.copyfileobj(stream, target)
    return copy


def is_file_itself(stream: io.BufferedReader, path: Path) -> bool:
    """Whether duckdb finds the same bytes at the path."""
    name = path.absolute().as_posix()
    # Its paths must be Unicode, and its patterns take a backslash for a separator.
    can_name = name.isprintable() and "\\" not in name
    return can_name and path.is_file() and isinstance(stream.raw, io.BufferedReader)


def format_of(stream: io.BufferedReader, options: TableOptions) -> str:
    start = stream.peek(_FORMAT_BYTES)[:_FORMAT_BYTES]
    # The magic word is followed by a binary field, which tells it from a column named PAR1.
    if re.match(rb"PAR1[\x00-\x08\x0e-\x1f]", start):
        return "parquet"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    is_json = _JSON.match(start.decode(_encoding(options), errors="ignore"))
    return "json" if is_json and options.delimiter is None else "text"


def _encoding(options: TableOptions) -> str:
    encoding = options.encoding or "utf-8"
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(encoding)} is unknown. Try utf-8, utf-16 or cp1252."
        ) from None
    return encoding


@contextmanager
def decoded(stream: io.BufferedReader, options: TableOptions) -> Iterator[io.TextIOWrapper]:
    """The text after --skip, with line feeds for line ends."""
    text = io.TextIOWrapper(stream, _encoding(options))
    try:
        deque(islice(text, min(options.skip or 0, sys.maxsize)), maxlen=0)
        yield text
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            near = f", near {error.object[max(error.start - 12, 0) : error.start + 12]!r}"
        raise InputError(
            f"This is not {text.encoding} text{near}. Name its encoding, such as --encoding cp1252 "
            "or --encoding utf-16. Unpack any archive but gzip."
        ) from None
    finally:
        text.detach()
