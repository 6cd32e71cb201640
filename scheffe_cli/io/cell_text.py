"""What the text of a cell means: a number, a label, a missing value or a mistake."""

import math
import re
import unicodedata
from typing import Literal

from scheffe_cli.io.notation import Meaning, notation_of

Kind = Literal["numbers", "either"] | frozenset[str]
"""What a column holds: numbers, whichever of the two it mostly holds, or a spec's labels."""

MISSING_LABELS = frozenset({"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "\\n"})
# These are real answers among labels, but can only be gaps among numbers.
_GAPS = {"none", "nat", "-", "--", "–", "—", "?", "."}
_SPREADSHEET_ERRORS = {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}
MISSING_NUMBERS = MISSING_LABELS | _GAPS | _SPREADSHEET_ERRORS
EXACT_INTEGERS = 2**53
"""Floats keep whole numbers apart below this."""

_NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
# A digit before any letter (1.2.3, but not 1st, 4xx or 18-24), or a number in a later column.
_MEANT_AS_NUMBER = re.compile(
    r"^[\W_]*\d(?!\d*(st|nd|rd|th|xx)\b|[\d.]*\s*(-|–|to)\s*[\d.]+\D*$)|\s\s-?\d|\s-?\d+[.,]\d+$"
)


def quoted(text: str) -> str:
    """A user's text, safe and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def number(text: str) -> float | None:
    """The finite number that the text spells plainly, with a decimal point, if any."""
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace("−", "-"))
    return value if math.isfinite(value) else None


def is_number(text: str) -> bool:
    """Whether the text is a number in any notation that we read."""
    return notation_of(text) is not None


def is_missing_number(text: str) -> bool:
    return text.lower() in MISSING_NUMBERS


def is_word(text: str) -> bool:
    has_letters = any(map(str.isalpha, text))
    return has_letters and not is_number(text) and other_meaning(text) == Meaning.WORD


def other_meaning(text: str) -> Meaning:
    """What a text that is no number means."""
    if is_missing_number(text):
        return Meaning.MISSING
    if _INFINITY.fullmatch(text):
        return Meaning.INFINITE
    return Meaning.MALFORMED if _MEANT_AS_NUMBER.search(text) else Meaning.WORD


def label(text: str, kind: Kind) -> str | None:
    """The label in a cell, the same for all texts that look the same; None if it is missing."""
    if isinstance(kind, frozenset) and text in kind:
        return text
    if text.lower() in MISSING_LABELS:
        return None
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")
