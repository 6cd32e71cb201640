"""Which columns --column, --counts and --by mean."""

from collections.abc import Sequence
from dataclasses import dataclass

from scheffe_cli.errors import InputError
from scheffe_cli.io.cells import quoted
from scheffe_cli.io.table.options import TableOptions


@dataclass(frozen=True)
class Columns:
    """Positions from 0."""

    values: int
    counts: int | None
    by: int | None


def is_position(choice: str, width: int) -> bool:
    return choice.isdecimal() and len(choice) < 10 and 1 <= int(choice) <= width


def named(choice: str, names: Sequence[str]) -> list[int]:
    """The columns with this name; failing that, with it in another letter case or after a #."""
    exact = [i for i, name in enumerate(names) if name == choice.strip()]
    loose = _loosely(choice)
    return exact or [i for i, name in enumerate(names) if loose and _loosely(name) == loose]


def _loosely(name: str) -> str:
    return " ".join(name.lstrip("#").split()).casefold()


def choose_columns(
    names: Sequence[str], options: TableOptions, unused: Sequence[int] = (), hint: str = ""
) -> Columns:
    """Find the columns among the first row's cells. Those in `unused` are known to be empty."""
    choices = {"--column": options.column, "--counts": options.counts, "--by": options.by}
    found = {
        option: _find(option, choice, names, options.header is not False, hint)
        for option, choice in choices.items()
        if choice is not None
    }
    if len(set(found.values())) < len(found):
        raise InputError(f"{' and '.join(found)} must each name a different column.")
    if "--column" not in found:
        left = [i for i in range(len(names)) if i not in found.values() and i not in unused]
        if not left:
            raise InputError(f"No column is left for the values: {_listing(names)}.{hint}")
        if len(left) > 1:
            raise InputError(
                f"There are {len(names)} columns: {_listing(names)}. "
                f"Pick one with --column NAME or NUMBER.{hint}"
            )
        found["--column"] = left[0]
    return Columns(found["--column"], found.get("--counts"), found.get("--by"))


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
        f"{option} {quoted(choice)} matches no column. The first row has {_listing(names)}. "
        f"Give a name from the header, or a number from 1 to {len(names)}.{hint}"
    )


def _listing(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:20])) + (", ..." if len(names) > 20 else "")
