"""Numbers and users' text, as they appear in sentences."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import accumulate
from typing import Literal, NamedTuple
from unicodedata import combining, east_asian_width

WIDTH = 80
BLANK = "(blank)"
"""The name of the group whose cell is empty."""


Style = Literal["", "bold", "dim", "green", "yellow", "red", "cyan"]


class Line(NamedTuple):
    text: str
    style: Style = ""


def plain(text: str, width: int | None = None) -> str:
    """Users' text with control characters spelled out, so that it cannot steer a terminal."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    if width is None or display_width(text) <= width:
        return text
    # The end of a grid member's name is what tells it from its neighbours.
    start = _leading(text, width // 3)
    return f"{start}…{_leading(text[::-1], width - display_width(start) - 1)[::-1]}"


def display_width(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two and an accent none."""
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in ("W", "F")) for c in text)


def padded(text: str, width: int, *, flush_left: bool = True) -> str:
    spaces = " " * (width - display_width(text))
    return text + spaces if flush_left else spaces + text


def _leading(text: str, width: int) -> str:
    ends = accumulate(map(display_width, text[: 4 * width]))
    return text[: sum(end <= width for end in ends)]


def quoted(text: str) -> str:
    return f"'{plain(text, 70)}'"


def number(value: float, digits: int = 4) -> str:
    """Large values keep their whole digits rather than turn to powers of ten."""
    if 10**digits <= abs(value) + 0.5 < 1e15:
        return f"{value:.0f}"
    return f"{value + 0.0:.{min(digits, 17)}g}"


def above(bound: float, digits: int = 3) -> str:
    """An upper bound, rounded up so that what is printed is still true."""
    return _rounded(bound, digits, ROUND_CEILING)


def below(bound: float, digits: int = 3) -> str:
    return _rounded(bound, digits, ROUND_FLOOR)


def below_in_table(bound: float) -> str:
    """A lower bound to three places, so that a column lines up, unless that would make it 0."""
    if bound < 0.001:
        return "above 0" if 0 < bound < 1e-4 else below(bound, 2)
    return str(Decimal(repr(float(bound))).quantize(Decimal("0.001"), ROUND_FLOOR))


def roughly(count: float) -> str:
    """A number of samples, rounded up to two digits."""
    return f"{int(Context(2, ROUND_CEILING).create_decimal(repr(float(count)))):,}"


def percent(share: float) -> str:
    if 0.99 < share < 1:
        return f"{min(share, 0.9999):.2%}"
    return f"{float(f'{100 * share:.2g}') + 0.0:g}%" if abs(share) >= 1e-6 else "0%"


def confidence_level(confidence: float) -> str:
    return f"{100 * confidence:.6g}%".replace("100%", "over 99.9999%")


def _rounded(value: float, digits: int, direction: str) -> str:
    digits -= abs(value) < 0.1
    rounded = Context(digits, direction).plus(Decimal(repr(float(value))))
    return f"{rounded.normalize():f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listing(names: Sequence[str], most: int) -> str:
    """As "a, b and 3 more"."""
    shown = [*names[:most], *[f"{len(names) - most:,} more"] * (len(names) > most)]
    return ", ".join(shown[:-1]) + " and " * (len(shown) > 1) + shown[-1]


def wrapped(text: str, style: Style = "", first: str = "", rest: str = "  ") -> list[Line]:
    from textwrap import wrap

    # textwrap counts characters, so a wide one is followed by a filler while it works.
    text = "".join(c + "\0" * (display_width(c) == 2) for c in text)
    lines = wrap(text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
    return [Line(line.replace("\0", ""), style) for line in lines]


def labelled(label: str, text: str, style: Style = "", *, width: int) -> list[Line]:
    return wrapped(text, style, first=label.ljust(width), rest=" " * width)


def before_last_column(rows: list[list[str]], left: int = 1) -> list[str]:
    """All but each row's last cell, aligned and padded to where that cell starts."""
    return [line[:-1] for line in columns([[*row[:-1], "|"] for row in rows], left)]


def columns(rows: list[list[str]], left: int = 1) -> list[str]:
    """Rows in aligned columns: the first `left` of them flush left, and the rest flush right."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            padded(cell, width, flush_left=at < left)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
