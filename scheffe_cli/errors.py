"""The one error that users are meant to see."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad usage, data or spec, or a limit passed. The message gives the cause and the remedy."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them when none is near."""
    from difflib import get_close_matches

    known = list(choices)
    if nearest := get_close_matches(word.lower(), known, n=1, cutoff=0.7):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(known[:40])}{', ...' if len(known) > 40 else ''}."
