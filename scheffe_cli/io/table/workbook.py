"""Spreadsheets. A sheet is written out as text, so that its header is found as in a CSV."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from scheffe_cli.errors import InputError
from scheffe_cli.io.cell_text import is_number, quoted
from scheffe_cli.io.table.columns import listing, named
from scheffe_cli.io.table.options import Request
from scheffe_cli.io.table.scan import HEAD_ROWS, Scan
from scheffe_cli.io.table.text import text_scan


def workbook_scan(path: Path, copy: Path, request: Request) -> Scan:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        if not (names := workbook.sheet_names):
            raise CalamineError
        name = _sheet_name(workbook, request)
        rows = _rows(workbook, name)
    except CalamineError:
        raise InputError(
            "This is no workbook that can be read: it is damaged, has a password, or is another "
            "kind of archive. Save it again as .xlsx or CSV, or unpack it."
        ) from None
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_texts, rows))
    del rows
    stream: io.BufferedReader[Any] = io.BufferedReader(io.BytesIO(text.getvalue().encode()))
    options = replace(request.options, delimiter=",", encoding=None)
    try:
        scan = text_scan(stream, None, copy, replace(request, options=options), line_name="row")
    except InputError as error:
        others = f" This is the sheet {quoted(name)}; --sheet picks from {listing(names)}."
        raise InputError(f"{error}{others if len(names) > 1 else ''}") from None
    is_surprise = request.options.sheet is None and name != names[0]
    notes = (f"The sheet {quoted(name)} was read; --sheet picks another.",) * is_surprise
    return replace(scan, notes=notes + scan.notes)


def _sheet_name(workbook: Any, request: Request) -> str:
    """The one asked for, or else the first that has the named columns, or any number."""
    names: list[str] = workbook.sheet_names
    if (choice := request.options.sheet) is not None:
        if matches := named(choice, names):
            return names[matches[0]]
        raise InputError(f"--sheet {quoted(choice)} matches no sheet. There are {listing(names)}.")
    wanted = [choice for choice in request.choices if not choice.isdecimal()]
    for name in names if len(names) > 1 else ():
        rows = _rows(workbook, name, HEAD_ROWS)
        cells = [cell.strip() for row in rows for cell in _texts(row)]
        if all(named(each, cells) for each in wanted) if wanted else any(map(is_number, cells)):
            return name
    return names[0]


def _rows(workbook: Any, name: str, most: int | None = None) -> list[list[Any]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    return list(sheet.to_python(skip_empty_area=False, nrows=most))


def _texts(row: list[Any]) -> Iterator[str]:
    for cell in row:
        if isinstance(cell, float):
            yield repr(cell).removesuffix(".0")
        elif isinstance(cell, timedelta):
            yield f"{cell.total_seconds()} s"
        else:
            yield " ".join(str(cell).splitlines())  # So that a line of the text is a row.
