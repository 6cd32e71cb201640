"""A spec as a tree that remembers its lines. Every scalar stays as typed, and nothing is run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import yaml

from scheffe_cli import limits
from scheffe_cli.errors import InputError


@dataclass(slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node]"
    place: str
    quoted: bool = False
    size: int = 1
    """How many nodes this one stands for, with aliases expanded."""
    depth: int = 0

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def shown(self) -> str:
        if isinstance(self.value, str):
            return repr(self.value[:40]) if self.value else "nothing"
        return "a list" if isinstance(self.value, list) else "a mapping"


def parse_yaml(text: bytes, source: str) -> Node:
    """Bytes, so that the YAML library deals with byte-order marks and UTF-16."""
    try:
        events = yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        documents = [
            _Composer(events, source).node(next(events), 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{source}, line {line}: this is not valid YAML ({error.problem}). "
            "Check the brackets, and indent with spaces."
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{source} is not UTF-8 text. Save it as UTF-8.") from None
    if len(documents) != 1:
        found = "has several YAML documents" if documents else "is empty"
        raise InputError(f"{source} {found}. A spec is one `candidates:` list.")
    return documents[0]


class _Composer:
    """Builds from events, since the library's composer has no limits and hides repeated keys."""

    def __init__(self, events: Iterator[Any], source: str) -> None:
        self.events, self.source = events, source
        self.anchors: dict[str, Node] = {}
        self.line, self.place = -1, ""

    def node(self, event: Any, depth: int) -> Node:
        if (line := event.start_mark.line) != self.line:
            self.line, self.place = line, f"{self.source}, line {line + 1}"
        node = Node("", self.place)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise node.fault(f"no anchor &{event.anchor} is complete before this alias.")
            return self.anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            node.value, node.quoted = event.value, bool(event.style)
        else:
            _check_size(node, depth)
            items = []
            while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
                items.append(_adopted(node, self.node(inner, depth + 1)))
            node.value = items if isinstance(event, yaml.SequenceStartEvent) else _mapping(items)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node


def _mapping(items: list[Node]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise key.fault("a key must be plain text.")
        if key.value in own:
            raise key.fault(f"the key {key.shown()} is given twice. Keep one.")
        own[key.value] = value
    if (merged := own.pop("<<", None)) is None:
        return own
    if not isinstance(merged.value, dict):
        raise merged.fault("<< takes the alias of one mapping.")
    return merged.value | own


def from_python(value: object, place: str = "spec", depth: int = 0) -> Node:
    """The tree that the same spec would give as YAML."""
    node = Node("", place)
    _check_size(node, depth)
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        node.value = {
            str(key): _adopted(node, from_python(item, f"{place}[{key!r}]", depth + 1))
            for key, item in value.items()
        }
    elif isinstance(value, list | tuple | range):
        node.value = [
            _adopted(node, from_python(item, f"{place}[{at}]", depth + 1))
            for at, item in enumerate(value)
        ]
    else:
        node.value = "null" if value is None else str(value)
        node.quoted = not (value is None or isinstance(value, Real))
    return node


def _adopted(parent: Node, child: Node) -> Node:
    parent.size += child.size
    parent.depth = max(parent.depth, child.depth + 1)
    _check_size(parent, parent.depth)
    return child


def _check_size(node: Node, depth: int) -> None:
    if depth > limits.SPEC_DEPTH:
        raise node.fault(f"nesting is limited to {limits.SPEC_DEPTH} levels. Flatten the spec.")
    if node.size > limits.SPEC_NODES:
        raise node.fault(
            f"a spec is limited to {limits.SPEC_NODES:,} values, with aliases expanded. "
            "Use a grid in place of a written-out list."
        )
