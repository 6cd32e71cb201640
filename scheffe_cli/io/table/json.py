"""JSON lines and JSON arrays. Each record is a row, and each nested key a column, named a.b."""

import io
import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scheffe_cli import limits
from scheffe_cli.errors import InputError
from scheffe_cli.io.table.columns import choose_columns
from scheffe_cli.io.table.database import Database, file_literal, literal
from scheffe_cli.io.table.options import Request
from scheffe_cli.io.table.scan import Field, Scan, chosen, explained, with_heads
from scheffe_cli.io.table.source import decoded

Keys = tuple[str, ...]


def json_scan(database: Database, stream: io.BufferedReader, copy: Path, request: Request) -> Scan:
    with decoded(stream, request.options) as text, copy.open("w", encoding="utf-8") as target:
        target.write(text.read(1).removeprefix("\ufeff"))
        shutil.copyfileobj(text, target)
    records = f"""read_json_objects({file_literal(copy)}, format = 'auto',
        hive_partitioning = false, maximum_object_size = {limits.JSON_RECORD_BYTES})"""
    with explained(_malformed):
        leaves, count = _structure(database, records)
        lists = [keys for keys, is_list in leaves.items() if is_list]
        prefix: Keys = ()
        if count == 1 and len(lists) == 1:  # The records are wrapped, as in {"data": [...]}.
            prefix = lists[0]
            items = f"json_extract(json_extract(json, {_path(prefix)}), '$[*]')"
            records = f"(SELECT unnest({items}) AS json FROM {records})"
            leaves, count = _structure(database, records)
        if not leaves:
            raise InputError("There are no samples: the JSON holds no values.")
        paths = list(leaves)
        names = [".".join(keys or prefix) for keys in paths]
        columns = choose_columns(names, request)
        used = [*columns.values, *columns.companions.values()]
        fields = [Field(i, name or None, "") for i, name in enumerate(names)]
        for place, i in enumerate(used, 1):
            fields[i] = replace(fields[i], sql=f"cells[{place}]")
        wanted = ", ".join(_path(paths[i]) for i in used)
        rows = f"(SELECT json_extract_string(json, [{wanted}]) AS cells FROM {records})"
        scan = Scan(rows, *chosen(fields, columns), _malformed, lambda row: f"record {row + 1}")
        return with_heads(database, scan)


def _structure(database: Database, records: str) -> tuple[dict[Keys, bool], int]:
    """The keys that lead to a value in any record, whether it is a list, and how many records."""
    found = database.execute(f"""
        SELECT json_structure(json) AS structure, count(*) AS n FROM {records}
        GROUP BY 1 ORDER BY n DESC, structure""")
    leaves: dict[Keys, bool] = {}
    count = 0
    while row := found.fetchone():
        leaves |= _leaves(json.loads(row[0]), ())
        count += row[1]
        if len(leaves) > limits.JSON_KEYS:
            raise InputError(
                f"There are more than {limits.JSON_KEYS:,} different keys. Write a record for each "
                "sample, as pandas does with orient='records'."
            )
    # A null in place of an object is not a column of its own.
    branches = {keys[:depth] for keys in leaves for depth in range(len(keys))}
    return {keys: is_list for keys, is_list in leaves.items() if keys not in branches}, count


def _leaves(structure: object, keys: Keys) -> Iterator[tuple[Keys, bool]]:
    if isinstance(structure, dict):
        for key, value in structure.items():
            yield from _leaves(value, (*keys, key))
    else:
        yield keys, isinstance(structure, list)


def _path(keys: Keys) -> str:
    """As a JSON pointer, in which no character of a key is a wildcard."""
    steps = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]
    return literal("".join(steps) or "$")


def _malformed(failure: str) -> InputError:
    if "maximum_object_size" in failure:
        return InputError(
            f"A JSON record has over {limits.JSON_RECORD_BYTES:,} bytes, or is never closed. "
            "Write the records as one array, or one a line."
        )
    found = re.search(r"in (?:line|record/value) (\d+)", failure)
    return InputError(
        f"The JSON is not valid{f' near record {found[1]}' if found else ''}. Look for a comment, "
        "a code fence, a last comma or a cut-off end. For a text table, give --delimiter."
    )
