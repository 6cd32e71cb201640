"""What the text of a cell means: a number, a label, a missing value or a mistake."""

import math
import re
from collections.abc import Mapping
from typing import Literal

from scheffe_cli import limits

Kind = Literal["numbers", "either"] | frozenset[str]
"""What a column holds: numbers, whichever of the two it mostly holds, or a spec's labels."""

MISSING_LABELS = frozenset({"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "\\n"})
# These are real answers among labels, but can only be gaps among numbers.
MISSING_NUMBERS = MISSING_LABELS | {"none", "-", "--", "–", "—", "?", "."}

_NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([,.'’_\s]\d{3})+([.,]\d+)?")
# A digit before any letter ($5, 12 ms, but not 1st or 4xx), or a number in a later aligned column.
_MEANT_AS_NUMBER = re.compile(r"^[\W_]*\d(?!\d*(st|nd|rd|th|xx)\b)|\s\s-?\d|\s-?\d+[.,]\d+$")


def quoted(text: str) -> str:
    """A user's text, safe and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def number(text: str) -> float | None:
    """The finite number that the text spells with a decimal point, if any."""
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace("−", "-"))
    return value if math.isfinite(value) else None


def is_number(text: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    return number(text.replace(",", ".")) is not None


def is_meant_as_number(text: str) -> bool:
    """Whether the text is a number in any form, even one that we do not read."""
    return bool(_MEANT_AS_NUMBER.search(text) or _INFINITY.fullmatch(text))


def is_missing_number(text: str) -> bool:
    return text.lower() in MISSING_NUMBERS


def is_missing_label(text: str, kind: Kind) -> bool:
    return text.lower() in MISSING_LABELS and not (isinstance(kind, frozenset) and text in kind)


def holds_labels(kind: Kind, numbers: float, texts: Mapping[str, int]) -> bool:
    """Whether a column holds labels, given how many draws are numbers and what the rest say."""
    if isinstance(kind, frozenset) or kind == "numbers":
        return kind != "numbers"
    lead = -numbers
    for text, count in texts.items():
        if not is_missing_number(text):
            lead += -count if is_meant_as_number(text) else count
    return lead > 0


def number_fault(text: str, decimal_comma: bool = False) -> str:
    """Why a cell cannot be read as a number, and the remedy."""
    fault = f"{quoted(text)} is not a number"
    if _INFINITY.fullmatch(text) or (_NUMBER.fullmatch(text) and number(text) is None):
        return f"{quoted(text)} is not finite. Remove it, or write NA to skip it."
    if decimal_comma and "." in text:
        return f"{fault} with a decimal comma. Use one decimal mark and no thousands separators."
    if is_number(text):
        return f"{fault}. For decimal commas use --decimal-comma; remove any thousands separators."
    if _THOUSANDS.fullmatch(text):
        return f"{fault}. Save the numbers without thousands separators."
    if len(words := text.split()) > 1 and any(map(is_number, words)):
        return f"{fault}. Remove any units; for aligned columns use --delimiter whitespace."
    if is_meant_as_number(text):
        return f"{fault}. Save plain numbers, without units, currency signs or date formats."
    return f"{fault}. Correct it, or write NA to skip it."


def count_fault(text: str) -> str:
    return (
        f"the count {quoted(text)} is not a whole number from 0 to {limits.TOTAL_COUNT:,}. "
        "--counts takes how many samples each row stands for."
    )
