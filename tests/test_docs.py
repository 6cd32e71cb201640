"""The manual's commands run, and print what it says they do."""

import re
import shutil

import pytest
import yaml
from examples import PAGES, ROOT, shell, with_real_output
from typer.main import get_command

from scheffe_cli import limits
from scheffe_cli.cli.main import app
from scheffe_cli.distributions.registry import NAMED_FAMILIES
from scheffe_cli.io.spec import load_spec

MANUAL = "\n".join(page.read_text() for page in PAGES)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    return tmp_path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in p.read_text()], ids=lambda p: p.name
)
def test_every_command_shown_runs_and_prints_what_is_shown(page):
    assert with_real_output(page) == page.read_text()


def test_the_command_in_each_example_spec_runs(folder):
    shell("scheffe sample --spec configs/latency.yaml -n 2000 > latency.csv", folder)
    shell(
        "(echo waiting; scheffe sample --spec configs/geyser.yaml --name flat -n 99) > waits.csv",
        folder,
    )
    for path in sorted(ROOT.glob("configs/*.yaml")):
        command = "\n".join(re.findall(r"^#   (.*)", path.read_text(), re.MULTILINE))
        assert "Win table" in shell(command, folder) or ">" in command


def test_the_python_and_yaml_shown_are_valid():
    for code in blocks(MANUAL, "python"):
        exec(code, {})
    assert [len(load_spec(yaml.safe_load(text))) for text in blocks(MANUAL, "yaml")] == [610, 1]


def test_every_command_option_family_and_limit_is_in_the_manual():
    wanted = {f"`{name}`" for name in NAMED_FAMILIES}
    for name, command in get_command(app).commands.items():
        wanted |= {f"`{name}`", *(p.opts[0] for p in command.params if p.opts[0].startswith("-"))}
    assert {word for word in wanted if word not in MANUAL} == set()
    stated = (
        (ROOT / "docs/limits.md")
        .read_text()
        .replace("10^15", f"{10**15:,}")
        .replace("32 MiB", f"{2**25:,}")
    )
    assert [
        key for key, value in vars(limits).items() if key.isupper() and f" {value:,} " not in stated
    ] == []


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
