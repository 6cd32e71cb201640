"""Entries as a spec file."""

from collections.abc import Iterable, Mapping
from typing import Any

import yaml


def spec_text(entries: Iterable[Mapping[str, Any]]) -> str:
    return yaml.dump(
        {"candidates": list(entries)},
        Dumper=_Dumper,
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=100,
    )


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Anything but a plain word is quoted, so that a label such as 1e3 stays a label."""
        is_word = text[:1].isalpha() and text.replace("-", "").replace(".", "").isalnum()
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_word else '"')


_Dumper.add_representer(str, _Dumper.represent_text)
