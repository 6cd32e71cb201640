"""Specs that version 0.1 saved or showed open whole. The files are as it wrote them."""

from math import prod
from pathlib import Path

import numpy as np
import pytest
import yaml
from oracle import Reference

from scheffe_cli import candidate
from scheffe_cli.io.spec import load_spec

FILES = sorted(Path(__file__).with_name("specs_0.1").glob("*.yaml"))


def members(entry):
    """How many candidates an entry stands for."""
    lists = ("values", "probs", "edges", "weights", "truncate", "components")
    sizes = [
        value["count"] if isinstance(value, dict) else len(value)
        for key, value in entry.items()
        if key not in lists and isinstance(value, dict | list)
    ]
    return prod(sizes) * prod(map(members, entry.get("components", [])))


def test_there_are_specs_to_open():
    assert len(FILES) == 28


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_candidate_keeps_its_name_and_its_distribution(path):
    written = yaml.safe_load(path.read_text(encoding="utf-8"))["candidates"]
    opened = load_spec(path)
    assert len(opened) == sum(map(members, written))
    for entry, read in zip(written, opened.entries, strict=True):
        assert read.model.needs_fitting() == entry.get("fit", False)
        if members(entry) > 1 or entry.get("fit"):
            continue
        ours = candidate(opened, entry.get("name") or read.name_of(0, opened.labels))
        if opened.labels:
            assert ours.pdf(entry["values"]) == pytest.approx(entry["probs"])
        else:
            x = ours.ppf(np.linspace(0.01, 0.99, 15))
            assert ours.cdf(x) == pytest.approx(Reference(entry).cdf(x), abs=1e-9)
