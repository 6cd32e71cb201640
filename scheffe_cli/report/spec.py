"""Entries as a spec file."""

from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from scheffe_cli import limits
from scheffe_cli.errors import InputError


def spec_text(entries: Iterable[Mapping[str, Any]]) -> str:
    """YAML that `load_spec` reads back. A spec too large for that is refused."""
    spec = {"candidates": list(entries)}
    _require(_size(spec) <= limits.SPEC_NODES, f"{limits.SPEC_NODES:,} values")
    text = yaml.dump(
        spec,
        Dumper=_Dumper,
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=100,
    )
    _require(len(text.encode()) <= limits.SPEC_BYTES, f"{limits.SPEC_BYTES >> 20} MiB")
    return text


def _size(value: object) -> int:
    if isinstance(value, Mapping):
        return 1 + len(value) + sum(map(_size, value.values()))
    return 1 + sum(map(_size, value)) if isinstance(value, list) else 1


def _require(within: bool, limit: str) -> None:
    if not within:
        raise InputError(
            f"a spec is limited to {limit}, so this one could not be read back. "
            "Save fewer candidates, groups or labels at a time."
        )


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Anything but a plain word is quoted, so that a label such as 1e3 stays a label."""
        is_word = text[:1].isalpha() and text.replace("-", "").replace(".", "").isalnum()
        return yaml.ScalarNode("tag:yaml.org,2002:str", text, style=None if is_word else '"')


_Dumper.add_representer(str, _Dumper.represent_text)
