"""What the JSON of every command shares."""

import json
from collections.abc import Mapping
from typing import Any

SCHEMA = 1


def json_line(content: Mapping[str, Any]) -> str:
    return json.dumps(content, allow_nan=False)
