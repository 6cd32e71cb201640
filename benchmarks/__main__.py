"""Measure the sections named, or all of them, and write each into docs/benchmarks.md."""

import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    accuracy_fit,
    accuracy_gaussian,
    accuracy_mixture,
    accuracy_monotone,
    accuracy_peers,
    audit,
    censoring,
    compare,
    intervals,
    mutations,
    power,
    real_columns,
    scaling,
    speed,
)

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"


def machine():
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    packages = [
        "scheffe",
        "numpy",
        "scipy",
        "duckdb",
        "scikit-learn",
        "fitter",
        "distfit",
        "lifelines",
    ]
    versions = [
        f"Python {platform.python_version()}",
        *(f"{name} {version(name)}" for name in packages),
    ]
    if shutil.which("Rscript"):
        script = (
            "cat(paste('R', getRversion()), sapply(c('fitdistrplus', 'mclust', 'fdrtool', "
            "'survival', 'data.table'), function(p) paste(p, packageVersion(p))), sep = ', ')"
        )
        versions.append(subprocess.check_output(["Rscript", "-e", script], text=True))
    processor = model[1] if model else platform.machine()
    hardware = f"{os.cpu_count()} cores of {processor}, {memory:.0f} GiB, {platform.system()}"
    return f"{hardware}.\n{', '.join(versions)}."


SECTIONS = {
    "machine": machine,
    "engine": lambda: speed.measured(speed.engine),
    "fitting": lambda: speed.measured(speed.fitting),
    "sampling": lambda: speed.measured(speed.sampling),
    "peers": lambda: speed.measured(speed.peers),
    "overheads": lambda: speed.measured(speed.overheads),
    "largest": lambda: speed.measured(speed.largest),
    "compare-speed": lambda: speed.measured(compare.speed),
    "censored-speed": lambda: speed.measured(censoring.speed),
    "commands": lambda: speed.measured(scaling.commands),
    "awkward": lambda: speed.measured(scaling.awkward),
    "real-columns": real_columns.tables,
    "fit": accuracy_fit.tables,
    "naming": accuracy_peers.tables,
    "gaussian": accuracy_gaussian.tables,
    "mixture": accuracy_mixture.tables,
    "monotone": accuracy_monotone.tables,
    "censoring": censoring.tables,
    "intervals": intervals.tables,
    "power": power.tables,
    "compare": compare.tables,
    "audit": audit.tables,
    "mutations": mutations.tables,
}


def main():
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"No section {', '.join(unknown)}. Choose from: {', '.join(SECTIONS)}.")
    for name in sys.argv[1:] or SECTIONS:
        print(tables := SECTIONS[name](), end="\n\n", flush=True)
        start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
        before, rest = PAGE.read_text().split(start)
        PAGE.write_text(f"{before}{start}{tables.strip()}\n{end}{rest.split(end)[1]}")


if __name__ == "__main__":
    main()
