"""How people write a number: with separators, a unit or currency sign, or as a limit."""

import re
from enum import IntEnum
from typing import NamedTuple


class Meaning(IntEnum):
    NUMBER = 0
    BELOW = 1
    AT_MOST = 2
    ABOVE = 3
    AT_LEAST = 4
    MISSING = 5
    INFINITE = 6
    MALFORMED = 7
    """Meant as a number, but not one that can be read."""
    WORD = 8


_LIMITS = {
    None: Meaning.NUMBER,
    "<": Meaning.BELOW,
    "<=": Meaning.AT_MOST,
    "≤": Meaning.AT_MOST,
    ">": Meaning.ABOVE,
    ">=": Meaning.AT_LEAST,
    "≥": Meaning.AT_LEAST,
    "+": Meaning.AT_LEAST,
}
SEPARATORS = "'’ \xa0\u2007\u2009\u202f"
"""Marks between thousands that are never a decimal mark."""
_SIGNS = "$¢£¤¥฿\u20a0-\u20c0"
_CODES = "AUD|BRL|CAD|CHF|CNY|DKK|EUR|GBP|INR|JPY|MXN|NOK|NZD|PLN|SEK|USD|ZAR|kr\\.?|Rs\\.?"
CURRENCY = f"[A-Z]{{0,3}}[{_SIGNS}]|{_CODES}"
_LETTER = rf"(?:[^\W\d_]|[{_SIGNS}%‰°℃℉\u3380-\u33df])"
# Digits belong to a unit only as in m2, s^-1 and cfu/100ml. 1st and 4xx are labels.
_UNIT = rf"(?!(?:st|nd|rd|th|xx)\b)/?{_LETTER}(?:[ ]?{_LETTER}|[/·.]|\^-?\d|/\d+|(?<=m)\d$){{0,20}}"
_WRITTEN = re.compile(
    rf"""(?P<limit>[<>]=?|[≤≥])?\s*(?P<bracket>\()?
    (?P<sign>[-+−])?(?:(?P<currency>{CURRENCY})\s*(?(sign)|(?P<late_sign>[-−])?))?
    (?P<number>(?P<digits>[.,]?[0-9](?:[.,{SEPARATORS}]?[0-9])*\.?)(?:[eE][-+]?[0-9]+)?)
    (?(limit)|(?P<plus>\+)?)(?:\s*(?P<unit>{_UNIT}))?(?(bracket)\))""",
    re.VERBOSE,
)


def _digits_with(mark: str, other: str) -> re.Pattern[str]:
    threes = rf"[1-9]\d{{0,2}}(?P<gap>[{other}{SEPARATORS}])\d{{3}}(?:(?P=gap)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return re.compile(rf"(?:\d*|{threes}|{lakhs})(?:[{mark}]\d*)?")


_DIGITS = {".": _digits_with(".", ","), ",": _digits_with(",", ".")}


class Notation(NamedTuple):
    number: slice
    """Where the digits and the exponent are in the text."""
    is_negative: bool
    meaning: Meaning
    unit: str
    marks: str
    """The decimal marks with which the digits make sense: '.', ',' or both."""
    punctuation: str
    """Those of the two marks that it holds."""


def notation_of(text: str) -> Notation | None:
    """How the text spells a number, if it does."""
    if (found := _WRITTEN.fullmatch(text)) is None:
        return None
    digits, sign = found["digits"], found["sign"] or found["late_sign"]
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    if not marks or (sign and found["bracket"]):
        return None
    return Notation(
        slice(*found.span("number")),
        bool(found["bracket"]) or sign not in (None, "+"),
        _LIMITS[found["limit"] or found["plus"]],
        (found["currency"] or "") + (found["unit"] or ""),
        marks,
        "".join(mark for mark in _DIGITS if mark in digits),
    )


def patterns_of(texts: list[str]) -> list[str]:
    """The texts with each digit but a leading 0 made a 1: a million numbers have few patterns."""
    joined = "\0".join([text.replace("\0", "\1") for text in texts]).encode(errors="replace")
    joined = re.sub(rb"0(?<![0-9.,]0)", b"\xff", joined)
    patterns = joined.translate(bytes.maketrans(b"023456789\xff", b"1111111110"))
    return patterns.decode().split("\0") if texts else []
