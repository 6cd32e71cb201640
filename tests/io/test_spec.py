"""Reading and writing specs."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml
from conftest import process
from hypothesis import given
from hypothesis import strategies as st
from members import COMPOSITES, MEMBERS
from oracle import entry, normal

from scheffe_cli import InputError, limits
from scheffe_cli.io.spec import load_spec
from scheffe_cli.io.spec.schema import spec_schema
from scheffe_cli.report.spec import spec_text

ROOT = Path(__file__).parents[2]


@pytest.fixture
def load(write):
    return lambda *lines: load_spec(
        write("candidates:\n" + "".join(f"  - {line}\n" for line in lines))
    )


def names(candidates):
    return [candidates.name(at) for at in range(len(candidates))]


def test_names_default_to_the_family_and_its_parameters(load):
    assert names(
        load("{family: normal, sd: 1, mean: 0}", "{family: poisson, mean: 2.5, shift: 1}")
    ) == [
        "normal(mean=0,sd=1)",
        "poisson(mean=2.5,shift=1)",
    ]


def test_a_grid_includes_both_ends_and_names_its_members(load):
    grid = load("{name: grid, family: normal, mean: {from: 10, to: 30, count: 201}, sd: [2, 4, 8]}")
    assert (len(grid), grid.name(0), grid.name(10), grid.name(602)) == (
        603,
        "grid[mean=10,sd=2]",
        "grid[mean=10.3,sd=4]",
        "grid[mean=30,sd=8]",
    )
    assert grid.spec_entry(10) == normal(10.3, 4)
    assert (grid.index_of("grid[mean=10.3,sd=4]"), grid.index_of("grid[mean=10.35,sd=4]")) == (
        10,
        None,
    )


def test_a_component_may_hold_a_grid(load):
    grid = load(
        "{name: m, family: mixture, weights: [.5, .5], "
        "components: [{family: point, value: 0}, {family: poisson, mean: [1, 2]}]}"
    )
    assert names(grid) == ["m[2.mean=1]", "m[2.mean=2]"]
    assert grid.spec_entry(1)["components"][1]["mean"] == 2


def test_numbers_and_labels_are_read_as_typed(load):
    assert load("{family: normal, mean: 010, sd: 1e-3}").spec_entry(0) == normal(10, 0.001)
    table = load("{family: categorical, values: [yes, no, NA, 010], probs: [.25, .25, .25, .25]}")
    assert table.spec_entry(0)["values"] == ["yes", "no", "NA", "010"]


def test_an_open_end_is_null_or_infinity(load):
    for ends in ("[0, .inf]", "[0, null]", "[0, inf]"):
        assert load(f"{{family: normal, mean: 0, sd: 1, truncate: {ends}}}").spec_entry(0)[
            "truncate"
        ] == [0, None]


def test_anchors_and_merges_save_typing(load):
    assert (
        names(load("&base {family: normal, mean: 0, sd: 1}", "{<<: *base, sd: 2}"))[1]
        == "normal(mean=0,sd=2)"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spec_saved_on_windows_is_the_same_spec(tmp_path, encoding):
    text = "candidates:\r\n  - name: café\r\n    family: normal\r\n    mean: 0\r\n    sd: 1\r\n"
    (path := tmp_path / "spec.yaml").write_bytes(text.encode(encoding))
    assert names(load_spec(path)) == ["café"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{family: nromal, mean: 0, sd: 1}", "Did you mean 'normal'"),
        ("{family: scipy.skewnrom, a: 1}", "Did you mean 'scipy.skewnorm'"),
        ("{family: normal, maen: 0, sd: 1}", "Did you mean 'mean'"),
        ("{family: normal, mean:0, sd: 1}", "space after the colon"),
        ("{family: normal, mean: 0}", "needs sd .* `fit: true`"),
        ("{family: normal, mean: 0, sd: -1}", "sd must be a number above 0, not '-1'"),
        ("{family: normal, mean: .nan, sd: 1}", "mean must be a finite number"),
        ("{family: normal, mean: 1e999, sd: 1}", "mean must be a finite number"),
        ("{family: normal, mean: 0, sd: 1, sd: 2}", "'sd' is given twice"),
        ("{family: normal, mean: [1, 1], sd: 1}", "repeats a value"),
        ("{family: normal, mean: {from: 0, to: 1}, sd: 1}", "from, to and count"),
        ("{family: normal, mean: 0, sd: 1, truncate: [2, 1]}", "low not above high"),
        ("{family: exponential, scale: 1, truncate: [-2, -1]}", "leaves no probability"),
        (
            "{family: uniform, low: [0, 2], high: 1, name: u}",
            r"low must be below high, in 'u\[low=2\]'",
        ),
        ("{family: binomial, n: 2.5, p: .5}", "whole number"),
        ("{family: binomial, n: {from: 1, to: 2, count: 3}, p: .5}", "Change its count"),
        ("{family: categorical, values: [1, 2], probs: [.5, .4]}", "sum to 0.9"),
        ("{family: categorical, values: [1, 1], probs: [.5, .5]}", "must not repeat"),
        ("{family: histogram, edges: [0, 1], probs: [.5, .5]}", "must be 1"),
        ("{family: histogram, fit: true}", "needs edges"),
        ("{family: mixture, weights: [1]}", "needs components"),
        ("{family: scipy.beta, a: -1, b: 1}", "does not accept"),
        ("{mean: 0}", "needs a family"),
        ("normal", "must be a mapping"),
        ("{family: point, value: 0}", "used twice"),
        ("{family: normal, mean: !!python/object/apply:os.getpid [], sd: 1}", "must be a list"),
        ("{family: normal", "not valid YAML"),
    ],
)
def test_a_fault_is_refused_with_its_line_and_remedy(load, line, message):
    with pytest.raises(InputError, match=rf"line [3-5]: .*{message}"):
        load("{family: point, value: 0}", line)


def test_labels_and_numbers_do_not_mix(load):
    with pytest.raises(InputError, match="also has labels"):
        load("{family: point, value: heads}", "{family: normal, mean: 0, sd: 1}")


@pytest.mark.parametrize(
    "text", ["", "- 1", "candidates: []", "candidate:\n- {}", "a: 1\n---\nb: 2"]
)
def test_a_file_that_is_no_spec_is_refused(write, text):
    with pytest.raises(InputError, match="candidates"):
        load_spec(write(text))


TOO_LARGE = {
    "aliases": "a0: &a0 [1, 1, 1, 1]\n"
    + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)),
    "nesting": "candidates: " + "[" * 100_000,
    "grid": "candidates: [{family: t, df: &g {from: 1, to: 2, count: 1e6}, loc: *g, scale: *g}]",
    "axis": "candidates: [{family: poisson, mean: {from: 1, to: 2, count: 1e12}}]",
    "components": "candidates: [{family: mixture, fit: true, components: [&c {family: t}"
    + ", *c" * 300
    + "]}]",
}


@pytest.mark.parametrize("text", TOO_LARGE.values(), ids=TOO_LARGE)
def test_a_spec_past_a_limit_is_refused_in_little_memory(write, text):
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))

    run = process("tournament", write([1.5]), "--spec", write(text), preexec_fn=cap)
    assert (run.status, run.out) == (2, "")
    assert any(words in run.err for words in ("limited to", "from 1 to", "maximum nesting"))


def test_a_file_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "SPEC_BYTES", 2**20)
    with pytest.raises(InputError, match="limited to 1 MiB"):
        load_spec(write("#" * 2**20))


def test_the_most_labels_fit_in_a_spec():
    assert 2 * limits.LABELS + 100 < limits.SPEC_NODES
    assert 200 * limits.LABELS < limits.SPEC_BYTES


@pytest.mark.parametrize("limit", ["SPEC_NODES", "SPEC_BYTES"])
def test_a_spec_is_saved_just_when_it_can_be_read_back(tmp_path, monkeypatch, limit):
    saved = [entry("categorical", name="é", values=["a", "b"], probs=[0.5, 0.5])]
    (path := tmp_path / "spec.yaml").write_bytes(spec_text(saved).encode())
    least = {"SPEC_NODES": 16, "SPEC_BYTES": path.stat().st_size}[limit]
    monkeypatch.setattr(limits, limit, least)
    assert spec_text(saved)
    assert len(load_spec(path)) == 1
    monkeypatch.setattr(limits, limit, least - 1)
    for attempt in (lambda: spec_text(saved), lambda: load_spec(path)):
        with pytest.raises(InputError, match="limited to"):
            attempt()


def test_specs_are_saved_and_read_without_libyaml(tmp_path):
    script = """
import sys, pathlib
sys.modules["yaml._yaml"] = None
import yaml
from scheffe_cli.io.spec import load_spec
from scheffe_cli.report.spec import spec_text
assert not yaml.__with_libyaml__
saved = {"family": "categorical", "values": ["010", "caf\\xe9", "no"], "probs": [0.5, 0.25, 0.25]}
pathlib.Path(sys.argv[1]).write_bytes(spec_text([saved]).encode())
assert load_spec(sys.argv[1]).spec_entry(0) == saved
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "spec.yaml"], check=True, cwd=ROOT)


def test_every_kind_of_entry_survives_saving(write):
    original = load_spec(
        [{"name": f"h{at}", **spec} for at, spec in enumerate(MEMBERS + COMPOSITES)]
    )
    entries = [
        {"name": original.name(at), **original.spec_entry(at)} for at in range(len(original))
    ]
    again = load_spec(write(spec_text(entries)))
    assert [again.spec_entry(at) for at in range(len(again))] == [
        original.spec_entry(at) for at in range(len(original))
    ]
    jsonschema.validate({"candidates": entries}, spec_schema())


AWKWARD = st.sampled_from(
    ["1e3", "010", "no", "null", "a: b", "- x", "#", "*a", "!!x", "é\x1b[31m", "x\ny"]
)


@given(
    st.lists(
        AWKWARD | st.text(min_size=1).map(str.strip).filter(bool),
        min_size=1,
        max_size=4,
        unique=True,
    )
)
def test_any_name_or_label_survives_saving(tmp_path_factory, labels):
    saved = entry("categorical", values=labels, probs=(np.ones(len(labels)) / len(labels)).tolist())
    (path := tmp_path_factory.mktemp("spec") / "s.yaml").write_bytes(
        spec_text([{"name": labels[0], **saved}]).encode()
    )
    again = load_spec(path)
    assert (again.name(0), again.spec_entry(0)) == (labels[0], saved)


def test_the_published_schema_is_the_generated_one():
    assert json.loads((ROOT / "docs/spec.schema.json").read_text()) == spec_schema()


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.name)
def test_each_example_loads_and_meets_the_schema(path):
    assert len(load_spec(path))
    jsonschema.validate(yaml.safe_load(path.read_text()), spec_schema())


@pytest.mark.parametrize("bad", [normal(sd=-1), entry("normal", mean=0, sdd=1), entry("nromal")])
def test_the_schema_catches_what_the_reader_refuses(bad):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"candidates": [bad]}, spec_schema())
