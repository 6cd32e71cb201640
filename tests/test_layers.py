"""The packages stand in one order, and no modules import each other in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "scheffe_cli"
LAYERS = [
    {"arrays", "cores", "errors", "limits", "progress", "settings", "status", "words"},
    {"data"},
    {"distributions"},
    {"scheffe_sets"},
    {"bounds"},
    {"selection"},
    {"io"},
    {"covers"},
    {"fitting"},
    {"learners"},
    {"result", "winner"},
    {"pipeline"},
    {"comparison"},
    {"report"},
    {"api", "api_compare"},
    {"cli"},
    {"__main__"},
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer}
# The mathematics reads nothing and prints nothing.
PURE = {"data", "distributions", "scheffe_sets", "bounds", "selection", "fitting", "learners"}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}
del MODULES["__init__"]


def imported(path):
    """Every import, those inside functions and those for type checkers included."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole.removeprefix("scheffe_cli.") in MODULES else node.module


IMPORTS = {name: set(imported(path)) for name, path in MODULES.items()}
OWN = {
    name: {each.removeprefix("scheffe_cli.") for each in found if each.startswith("scheffe_cli")}
    for name, found in IMPORTS.items()
}


def package_of(module):
    return module.partition(".")[0]


def test_no_module_imports_from_a_higher_layer():
    upward = [
        (name, other)
        for name, others in OWN.items()
        for other in others
        if HEIGHT[package_of(other)] > HEIGHT[package_of(name)]
    ]
    assert upward == []


def test_there_is_no_circle_of_imports():
    assert set(TopologicalSorter(OWN).static_order()) == set(MODULES)


def test_the_mathematics_neither_reads_nor_prints():
    outside = {"duckdb", "matplotlib", "pathlib", "rich", "sys", "typer", "yaml"}
    found = [
        (name, other)
        for name, others in IMPORTS.items()
        for other in others
        if package_of(name) in PURE and package_of(other) in outside
    ]
    assert found == []
