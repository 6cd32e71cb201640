"""A table's cells as one sample a group, or the reason that a group has none."""

from collections.abc import Iterator

from scheffe_cli.data.sample import Sample
from scheffe_cli.errors import InputError
from scheffe_cli.io.cells import (
    Kind,
    count_fault,
    holds_labels,
    is_missing_number,
    number_fault,
)
from scheffe_cli.io.table.cells import Cells, Group
from scheffe_cli.io.table.database import Database
from scheffe_cli.io.table.scan import Scan
from scheffe_cli.io.tally import labelled_sample, numeric_sample, too_many_labels
from scheffe_cli.progress import advance

Outcomes = dict[str | None, Sample | InputError]
_ABOVE_THE_DATA = " If it is no sample, check --column, or pass it with --header or --skip N."


def samples_of(database: Database, scan: Scan, kind: Kind, resolution: float | None) -> Outcomes:
    cells = Cells(database, scan, parse_numbers=not isinstance(kind, frozenset))
    groups = cells.groups
    if not groups:
        raise InputError("There are no samples: the table has no rows.")
    if scan.ends_in_total() and (row := cells.last_row_if_sum()) is not None:
        place = scan.places([row])[row]
        raise InputError(f"{place}: this is the total of the rows above, not a sample. Remove it.")
    labelled = {
        name for name, each in groups.items() if holds_labels(kind, each.numbers, each.texts)
    }
    outcomes = _bad_cells(scan, groups, labelled)
    if not cells.has_all_texts:
        first_fault = next(iter(outcomes.values()), None)
        raise first_fault if isinstance(first_fault, InputError) else InputError(too_many_labels())

    for name, group, start in _with_first_rows(groups):
        if name not in outcomes and name not in labelled:
            runs, missing = cells.runs(start, start + group.rows), group.texts.total()
            try:
                outcomes[name] = numeric_sample(runs, group.numbers, missing, scan.name, resolution)
            except InputError as error:
                outcomes[name] = error.with_traceback(None)

    # Numbers among labels are labels too, and are wanted as they were typed.
    if any(groups[name].numbers for name in labelled):
        cells = Cells(database, scan, parse_numbers=False, only=labelled)
        if not cells.has_all_texts:
            raise InputError(too_many_labels())
    for name in labelled - outcomes.keys():
        try:
            outcomes[name] = labelled_sample(cells.groups[name].texts, kind, scan.name)
        except InputError as error:
            outcomes[name] = error.with_traceback(None)
    return {name: outcomes[name] for name in groups}


def _with_first_rows(groups: dict[str | None, Group]) -> Iterator[tuple[str | None, Group, int]]:
    start = 0
    for done, (name, group) in enumerate(groups.items()):
        if done:
            advance("Grouping", done, len(groups))
        yield name, group, start
        start += group.rows


def _bad_cells(scan: Scan, groups: dict[str | None, Group], labelled: set[str | None]) -> Outcomes:
    """The first bad cell of each group that has one."""
    faults: dict[str | None, tuple[int, str]] = {}
    for name, group in groups.items():
        text = next((text for text in group.texts if not is_missing_number(text)), None)
        if group.bad_count is not None:
            faults[name] = group.bad_count[0], count_fault(group.bad_count[1])
        elif text is not None and name not in labelled:
            row = group.first_rows[text]
            advice = _ABOVE_THE_DATA if row < 3 and scan.columns.by is None else ""
            faults[name] = row, number_fault(text, scan.decimal_comma) + advice
    places = scan.places(row for row, _ in faults.values())
    return {name: InputError(f"{places[row]}: {fault}") for name, (row, fault) in faults.items()}
