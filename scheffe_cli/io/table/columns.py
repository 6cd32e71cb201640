"""Which columns --column, --counts, --by and the like mean."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import quoted
from scheffe_cli.io.table.options import Request


@dataclass(frozen=True)
class Columns:
    """Positions from 0."""

    values: list[int]
    companions: dict[str, int]


def is_position(choice: str, width: int) -> bool:
    return choice.isdecimal() and len(choice) < 10 and 1 <= int(choice) <= width


def named(choice: str, names: Sequence[str]) -> list[int]:
    """The columns with this name; failing that, with it in another letter case or after a #."""
    exact = [i for i, name in enumerate(names) if name == choice.strip()]
    loose = loosely(choice)
    return exact or [i for i, name in enumerate(names) if loose and loosely(name) == loose]


def loosely(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.lstrip("#").split())).casefold()


def choose_columns(
    names: Sequence[str], request: Request, unused: Sequence[int] = (), hint: str = ""
) -> Columns:
    """Find the columns among the first row's cells. Those in `unused` are known to be empty."""
    options, by_name = request.options, request.options.header is not False
    chosen = [_find("--column", each, names, by_name, hint) for each in request.columns or ()]
    values = list(dict.fromkeys(chosen))
    companions = {
        option: _find(f"--{option}", choice, names, by_name, hint)
        for option, choice in options.companions.items()
    }
    taken = {*values, *companions.values()}
    if len(taken) < len(values) + len(companions):
        listed = " and ".join(f"--{name}" for name in ["column"] * bool(values) + [*companions])
        raise InputError(f"{listed} must each name a different column.")
    values = values or [i for i in range(len(names)) if i not in taken and i not in unused]
    if not values:
        raise InputError(f"No column is left for the values: {listing(names)}.{hint}")
    if request.columns is None and len(values) > 1:
        if named("le", names) and not options.cumulative:
            hint = " For cumulative buckets use --column le --counts COLUMN --cumulative."
        raise InputError(
            f"There are {len(names)} columns: {listing(names)}. "
            f"Pick one with --column NAME or NUMBER.{hint}"
        )
    return Columns(values, companions)


def _find(option: str, choice: str, names: Sequence[str], by_name: bool, hint: str) -> int:
    if is_position(choice, len(names)):
        return int(choice) - 1
    matches = named(choice, names) if by_name else []
    if len(matches) == 1:
        return matches[0]
    if matches:
        positions = " or ".join(str(i + 1) for i in matches[:10])
        raise InputError(f"Several columns are named {quoted(choice)}. Use {option} {positions}.")
    raise InputError(
        f"{option} {quoted(choice)} matches no column. The first row has {listing(names)}. "
        f"Give a name from the header, or a number from 1 to {len(names)}.{hint}"
    )


def listing(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:20])) + (", ..." if len(names) > 20 else "")
