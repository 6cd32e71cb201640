import json
import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SCHEFFE = [sys.executable, "-m", "scheffe_cli"]


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out.count("\n") == 1, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def r():
    return np.random.default_rng(0)


@pytest.fixture
def write(tmp_path):
    """Write text, or numbers one a line, to a new file."""

    def to_file(content, name=None):
        path = tmp_path / (name or f"file{len(list(tmp_path.iterdir()))}")
        text = (
            content
            if isinstance(content, str)
            else "\n".join(map(str, np.asarray(content).tolist()))
        )
        path.write_text(text + "\n", encoding="utf-8")
        return path

    return to_file


def scheffe(*arguments):
    """Run a command in this process, which is quick, with errors handled as the program does."""
    from scheffe_cli import InputError
    from scheffe_cli.cli.main import app

    result = CliRunner().invoke(app, list(map(str, arguments)))
    if isinstance(result.exception, InputError):
        return Run(2, result.stdout, str(result.exception))
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    return Run(result.exit_code, result.stdout, result.stderr)


def process(*arguments, env=None, **options):
    """Run the real program."""
    done = subprocess.run(
        [*SCHEFFE, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        **options,
    )
    return Run(done.returncode, done.stdout, done.stderr)
