"""The manual's examples at a shell. `python tests/examples.py` rewrites the output shown."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout + done.stderr


def with_real_output(page):
    """The page's text, with what each command prints under it."""

    def run(block):
        commands = re.findall(r"^\$ (.*)", block[1], re.MULTILINE)
        steps = (f"$ {command}\n{shell(command, folder)}".rstrip("\n") for command in commands)
        return "```console\n" + "\n".join(steps) + "\n```"

    with TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "configs", Path(folder) / "configs")
        return re.sub(r"^```console\n(.*?)^```", run, page.read_text(), flags=re.M | re.S)


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:]) if sys.argv[1:] else PAGES:
        page.write_text(with_real_output(page))
