"""Numbers and users' text, as they appear in sentences."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Literal, NamedTuple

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
    if width is None or len(text) <= width:
        return text
    # The end of a grid member's name is what tells it from its neighbours.
    return text[: width // 3] + "…" + text[len(text) - (width - width // 3 - 1) :]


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
    """A lower bound to three places, so that a column lines up."""
    return str(Decimal(repr(float(bound))).quantize(Decimal("0.001"), ROUND_FLOOR))


def roughly(count: float) -> str:
    """A number of samples, rounded up to two digits."""
    return f"{int(Context(2, ROUND_CEILING).create_decimal(repr(float(count)))):,}"


def percent(share: float) -> str:
    if 0.99 < share < 1:
        return f"{share:.2%}"
    return f"{float(f'{100 * share:.2g}') + 0.0:g}%" if abs(share) >= 1e-6 else "0%"


def _rounded(value: float, digits: int, direction: str) -> str:
    digits -= abs(value) < 0.1
    rounded = Context(digits, direction).plus(Decimal(repr(float(value))))
    return f"{rounded.normalize():f}"


def wrapped(text: str, style: Style = "", first: str = "", rest: str = "  ") -> list[Line]:
    from textwrap import wrap

    lines = wrap(text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
    return [Line(line, style) for line in lines]


def columns(rows: list[list[str]], left: int = 1) -> list[str]:
    """Rows in aligned columns: the first `left` of them flush left, and the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if at < left else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
