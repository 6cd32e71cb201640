"""The distinct texts of a column, each judged once. Files of every format and arrays share this."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.io.cell_text import Kind, is_number, label, other_meaning, quoted
from scheffe_cli.io.notation import SEPARATORS, Meaning, Notation, notation_of, patterns_of

Meanings = NDArray[np.uint8]
# Beside numbers that all have three decimals, a whole number or two may be codes, such as 0 and -1.
_SUSPECT_WHOLE_NUMBERS = 3


class Readings(NamedTuple):
    """One entry for each text, and a last one for the code -1, which is a plain number's."""

    numbers: Floats
    meanings: Meanings
    units: Ints
    """Places in `unit_names`."""
    unit_names: list[str]
    """The first is the empty name of a bare number."""


class Texts:
    def __init__(self, texts: list[str], mark: str | None = None, semicolons: bool = False) -> None:
        """`mark` is the decimal mark, if known. Among `semicolons` either mark is common."""
        self.texts = [text.strip() for text in texts]
        self._given_mark, self._semicolons = mark, semicolons
        self._labels: dict[Kind, tuple[list[str], Floats]] = {}

    @cached_property
    def _patterns(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, pattern in enumerate(patterns_of(self.texts)):
            places.setdefault(pattern, []).append(place)
        return places

    @cached_property
    def _notations(self) -> dict[str, Notation]:
        found = zip(self._patterns, map(notation_of, self._patterns), strict=True)
        return {pattern: notation for pattern, notation in found if notation}

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark: that of the first number that makes sense with only one."""
        notations = self._notations.values()
        shown = next((each.marks for each in notations if len(each.marks) == 1), None)
        only_commas = self._semicolons and {each.punctuation for each in notations} == {","}
        return self._given_mark or shown or ("," if only_commas else None)

    @cached_property
    def is_ambiguous(self) -> bool:
        """Whether a mark may be a thousands separator, and no cell tells."""
        punctuation = {each.punctuation for each in self._notations.values()}
        if self.mark is not None or "," in punctuation:
            return self.mark is None
        bare = {
            self.texts[place]
            for pattern, notation in self._notations.items()
            if not notation.punctuation and "." in punctuation
            for place in self._patterns[pattern]
        }
        return len(bare) >= (1 if self._semicolons else _SUSPECT_WHOLE_NUMBERS)

    @property
    def questions_points(self) -> bool:
        """Whether these texts cast doubt on other cells, which were read with a decimal point."""
        has_commas = any("," in each.punctuation for each in self._notations.values())
        return self._given_mark is None and (self.mark == "," or (has_commas and not self.mark))

    @cached_property
    def readings(self) -> Readings:
        size, mark = len(self.texts) + 1, self.mark or "."
        numbers, meanings = np.full(size, np.nan), np.zeros(size, np.uint8)
        units, unit_names = np.zeros(size, np.int64), {"": 0}
        for pattern, places in self._patterns.items():
            notation = self._notations.get(pattern)
            if notation is None:
                meanings[places] = meaning = other_meaning(pattern)
                if meaning == Meaning.INFINITE:
                    numbers[places] = float(pattern)
            elif mark not in notation.marks or (self.is_ambiguous and notation.punctuation):
                meanings[places] = Meaning.MALFORMED
            else:
                texts = [self.texts[place] for place in places]
                numbers[places] = values = _values(texts, notation, mark)
                meanings[places] = np.where(np.isinf(values), Meaning.MALFORMED, notation.meaning)
                # A pattern hides the digits of a unit, as in m2 and m3.
                has_digits = any(map(str.isdigit, notation.unit))
                names = map(_unit, texts) if has_digits else [notation.unit]
                units[places] = [_unit_code(name, unit_names) for name in names]
        return Readings(numbers, meanings, units, list(unit_names))

    def holds_labels(self, kind: Kind) -> bool:
        """Whether a column with just these cells would."""
        if kind != "either":
            return kind != "numbers"
        meanings = np.bincount(self.readings.meanings[:-1], minlength=len(Meaning))
        return are_labels(meanings, len(self.texts) - meanings[Meaning.MISSING])

    def labels(self, kind: Kind) -> tuple[list[str], Floats]:
        """The labels in order, and the place among them of each text's; NaN for a missing one."""
        if kind not in self._labels:
            found = [label(text, kind) for text in self.texts]
            names = sorted({name for name in found if name is not None})
            places: dict[str | None, int] = {name: place for place, name in enumerate(names)}
            self._labels[kind] = (
                names,
                np.array([places.get(name, np.nan) for name in found], float),
            )
        return self._labels[kind]

    def fault(self, code: int) -> str:
        """Why a text cannot be read as a number, and the remedy."""
        text = self.texts[code]
        fault = f"{quoted(text)} is not a number"
        if np.isinf(self.readings.numbers[code]):
            buckets = " For the last of cumulative buckets, use --counts and --cumulative."
            return f"{quoted(text)} is not finite. Remove it, or write NA to skip it." + (
                buckets if text.startswith("+") else ""
            )
        if is_number(text) and self.is_ambiguous:
            return (
                f"{quoted(text)} may have a thousands separator or a decimal mark. "
                "Say which mark is decimal with --decimal-point or --decimal-comma."
            )
        if is_number(text):
            name = "comma" if self.mark == "," else "point"
            return f"{fault} with a decimal {name}. Use one decimal mark in the whole column."
        if len(words := text.split()) > 1 and any(map(is_number, words)):
            return f"{fault}. Correct it; for aligned columns use --delimiter whitespace."
        if other_meaning(text) == Meaning.MALFORMED:
            return f"{fault}. Correct it, or save dates and times as plain numbers."
        return f"{fault}. Correct it, or write NA to skip it."


NO_TEXTS = Texts([])


def are_labels(meanings: Floats | Ints, present: int) -> bool:
    """Whether so many cells of each meaning are mostly words, or all bands such as <40 and 40+."""
    below = meanings[Meaning.BELOW] + meanings[Meaning.AT_MOST]
    above = meanings[Meaning.ABOVE] + meanings[Meaning.AT_LEAST]
    words = meanings[Meaning.WORD]
    return bool(2 * words > present or (below and above and below + above + words == present))


def decimal_mark(decimal_comma: bool | None) -> str | None:
    return None if decimal_comma is None else "," if decimal_comma else "."


def _values(texts: list[str], notation: Notation, mark: str) -> Floats:
    digits = "\n".join([text[notation.number] for text in texts])
    for separator in SEPARATORS + ("," if mark == "." else "."):
        digits = digits.replace(separator, "")
    values = np.fromiter(map(float, digits.replace(",", ".").split()), float, len(texts))
    return -values if notation.is_negative else values


def _unit(text: str) -> str:
    notation = notation_of(text)
    return notation.unit if notation else ""


def _unit_code(name: str, codes: dict[str, int]) -> int:
    """1 day and 2 days have one unit; m and ms are two."""
    stem = name.removesuffix("s")
    spellings = (stem, stem + "s") if len(stem) > 2 else ()
    known = next((each for each in spellings if each in codes), name)
    return codes.setdefault(known, len(codes))
