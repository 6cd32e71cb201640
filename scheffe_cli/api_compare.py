"""`compare` in the Python API, on the same path as the command line."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from numpy.typing import ArrayLike

from scheffe_cli.comparison import result
from scheffe_cli.comparison.columns import (
    AS_TYPED,
    Read,
    as_labels,
    compare_columns,
    may_be_labels,
    require_numbers,
)
from scheffe_cli.comparison.settings import Amounts, CompareSettings
from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import Kind
from scheffe_cli.io.memory import sample_from
from scheffe_cli.io.table import NoSamples
from scheffe_cli.report.comparison_data import as_dict
from scheffe_cli.report.comparison_markdown import markdown
from scheffe_cli.report.comparison_text import report
from scheffe_cli.report.figure import save_comparison
from scheffe_cli.settings import Settings

Pair = tuple[ArrayLike | None, ArrayLike | None]
"""One array for the values before, and one for those after. Either may be None."""


class Comparison(result.Comparison):
    """A comparison that can report itself."""

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        return as_dict(self)

    def to_markdown(self) -> str:
        """What --markdown prints."""
        return markdown([self])

    def plot(self, path: str | PathLike[str]) -> None:
        """Write the figure that --plot writes."""
        save_comparison([self], path)

    def __str__(self) -> str:
        return "\n".join(line.text for line in report([self]))


def compare(
    before: ArrayLike,
    after: ArrayLike,
    *,
    quantiles: Sequence[float] = (),
    max_tv: float | None = None,
    max_increase: Amounts | None = None,
    max_decrease: Amounts | None = None,
    delta: float = 0.05,
    independent: bool = False,
    resolution: float | None = None,
    counts: Pair | None = None,
    censored: Pair | None = None,
    event: Pair | None = None,
    upper: Pair | None = None,
    cumulative: bool = False,
) -> Comparison:
    """Whether a column has changed, by how much, and where."""
    shared = Settings(delta, quantiles=quantiles, max_tv=max_tv, independent=independent)
    settings = CompareSettings.of(shared, max_increase or (), max_decrease or (), resolution)
    given = {"counts": counts, "censored": censored, "event": event, "upper": upper}
    pairs = {name: _pair(name, pair) for name, pair in given.items() if pair is not None}

    def read(at: int, kind: Kind) -> Read:
        arrays: dict[str, Any] = {name: pair[at] for name, pair in pairs.items()}
        data, step = (before, after)[at], resolution or 0.0
        try:
            return sample_from(data, resolution=step, kind=kind, cumulative=cumulative, **arrays)
        except NoSamples as empty:
            return empty
        except InputError as error:
            return InputError(f"{('before', 'after')[at]}: {error}")

    columns = read(0, "either"), read(1, "either")
    if may_be_labels(*columns):
        columns = as_labels(columns, (read(0, AS_TYPED), read(1, AS_TYPED)), settings)
    found = compare_columns(*columns, settings)
    require_numbers([found], settings)
    return Comparison(**vars(found))


def _pair(name: str, pair: Pair) -> Pair:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{name} takes a pair of arrays, as in {name}=(before, after).")
    return pair
