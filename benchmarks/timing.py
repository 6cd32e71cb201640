"""Timing whole processes, and the files that they read."""

import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import duckdb
import yaml

PYTHON = shlex.quote(sys.executable)
SCHEFFE = shlex.quote(str(Path(sys.executable).with_name("scheffe")))
PEERS = Path(__file__).with_name("peers")

# Runs a shell command and prints its peak memory. A child of the benchmark itself would be
# charged with the benchmark's.
_WATCH = (
    "import resource, subprocess, sys, time; start = time.perf_counter(); "
    "status = subprocess.run(sys.argv[1], shell=True, stdout=subprocess.DEVNULL).returncode; "
    "usage = resource.getrusage(resource.RUSAGE_CHILDREN); "
    "print(status, time.perf_counter() - start, usage.ru_maxrss)"
)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def _once(command):
    clean = {key: value for key, value in os.environ.items() if not key.endswith("_NUM_THREADS")}
    done = subprocess.run(
        [sys.executable, "-S", "-c", _WATCH, command], capture_output=True, text=True, env=clean
    )
    status, seconds, kilobytes = map(float, done.stdout.split())
    if status:
        raise RuntimeError(f"{command} failed: {done.stderr[-500:]}")
    return Cost(seconds, kilobytes / 1024)


def cost(command, most=5):
    """The median of a few runs: as many as fit in about four seconds."""
    runs = [_once(command)]
    while len(runs) < most and sum(run.seconds for run in runs) < 4:
        runs.append(_once(command))
    return Cost(median(run.seconds for run in runs), max(run.megabytes for run in runs))


def seconds(function):
    """The least of up to three calls in this process, after imports."""
    times = []
    while len(times) < 3 and sum(times) < 2:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


class Files:
    def __init__(self, folder):
        self.folder, self.count = Path(folder), 0

    def _new(self, suffix):
        self.count += 1
        return self.folder / f"{self.count}{suffix}"

    def table(self, **columns):
        path = self._new(".csv")
        duckdb.connect().register("columns", columns).execute(f"COPY columns TO '{path}'")
        return path

    def spec(self, *entries):
        path = self._new(".yaml")
        path.write_text(
            yaml.dump(
                {"candidates": list(entries)}, Dumper=yaml.CSafeDumper, default_flow_style=None
            )
        )
        return path


def grid(low, high, count):
    return {"from": low, "to": high, "count": count}


TEN_CANDIDATES = [
    {"family": "normal", "mean": 6, "sd": 3.5},
    {"family": "lognormal", "mu": 1.6, "sigma": 0.6},
    {"family": "gamma", "shape": 3, "scale": 2},
    {"family": "weibull", "shape": 1.8, "scale": 6.8},
    {"family": "exponential", "scale": 6},
    {"family": "t", "df": 5, "loc": 5.5, "scale": 3},
    {"family": "logistic", "loc": 5.7, "scale": 1.9},
    {"family": "laplace", "loc": 5.3, "scale": 2.6},
    {"family": "gumbel", "loc": 4.4, "scale": 2.6},
    {"family": "uniform", "low": 0, "high": 12},
]
