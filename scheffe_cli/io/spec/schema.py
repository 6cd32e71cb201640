"""A JSON Schema of specs for editors, made from the families' own declarations.

`python -m scheffe_cli.io.spec.schema` prints it.
"""

import json
from math import isfinite
from typing import Any

from scheffe_cli.distributions.domains import LOCATION, PROBABILITY, VALUE, VALUES, Domain
from scheffe_cli.distributions.family import Family
from scheffe_cli.distributions.model import Mixture
from scheffe_cli.distributions.registry import NAMED_FAMILIES, family_named

Schema = dict[str, Any]

_CANDIDATES: Schema = {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/candidate"}}


def spec_schema() -> Schema:
    families: list[type[Family]] = [*map(family_named, sorted([*NAMED_FAMILIES, "mixture"]))]
    domains = [LOCATION, *(domain for family in families for domain in family.parameters.values())]
    names = [{"enum": [family.name for family in families]}, {"pattern": r"^scipy\.\w+$"}]
    weight = _reference(PROBABILITY)
    entry = {
        "type": "object",
        "required": ["family"],
        "properties": {
            "family": {"type": "string", "anyOf": names},
            "name": {"type": ["string", "number"]},
            "fit": {"type": "boolean", "description": "Fit the parameters that are left out."},
            "shift": {"anyOf": [_reference(LOCATION), {"const": "fit"}]},
            "extras": {
                "description": "Weighted parts; the main part holds the weight that they leave.",
                "type": "array",
                "items": {"$ref": "#/$defs/entry", "properties": {"weight": weight}},
            },
            "truncate": {
                "description": "[low, high], applied after the shift; null is an open end.",
                "type": "array",
                "items": {"type": ["number", "null"]},
                "minItems": 2,
                "maxItems": 2,
            },
        },
        "allOf": [_family(family) for family in families],
    }
    candidate = {"$ref": "#/$defs/entry", "not": {"required": ["weight"]}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "scheffe spec",
        "type": "object",
        "required": ["candidates"],
        "properties": {"candidates": _CANDIDATES},
        "additionalProperties": False,
        "$defs": {
            "candidate": candidate,
            "entry": entry,
            **{_key(d): _parameter(d) for d in domains},
        },
    }


def _family(family: type[Family]) -> Schema:
    own = {key: _reference(domain) for key, domain in family.parameters.items()}
    own |= {"components": _CANDIDATES} if family is Mixture else {}
    keys = ["family", "name", "fit", "shift", "truncate", "extras", "weight", *own]
    return {
        "if": {"properties": {"family": {"const": family.name}}},
        "then": {"properties": own, "propertyNames": {"enum": keys}},
    }


def _key(domain: Domain) -> str:
    return "-".join(domain.meaning.replace(",", "").split())


def _reference(domain: Domain) -> Schema:
    return {"$ref": f"#/$defs/{_key(domain)}"}


def _parameter(domain: Domain) -> Schema:
    one: Schema = {"type": "integer" if domain.whole else "number"}
    if domain in (VALUE, VALUES):
        one = {"type": ["number", "string", "boolean"]}
    if isfinite(domain.least):
        one["exclusiveMinimum" if domain.open_below else "minimum"] = domain.least
    if isfinite(domain.most):
        one["maximum"] = domain.most
    several = {"type": "array", "minItems": 1, "items": one}
    if domain.listed:
        return {"description": domain.meaning, **several}
    grid = {
        "type": "object",
        "required": ["from", "to", "count"],
        "properties": {"from": one, "to": one, "count": {"type": "integer", "minimum": 1}},
        "additionalProperties": False,
    }
    return {"description": f"{domain.meaning}, or a grid of them", "anyOf": [one, several, grid]}


if __name__ == "__main__":
    print(json.dumps(spec_schema(), indent=1))
