"""How often the other fitting tools name the true family, at their defaults and at their best."""

import logging
import shutil
import subprocess
import warnings
from tempfile import TemporaryDirectory

import numpy as np

import scheffe_cli
from benchmarks.accuracy_fit import spoiled, trimmed
from benchmarks.families import CONTINUOUS
from benchmarks.measures import markdown
from benchmarks.peers import python_peers
from benchmarks.timing import PEERS, Files

R_NAMES = [
    "norm",
    "lnorm",
    "gamma",
    "weibull",
    "exp",
    "student",
    "logis",
    "laplace",
    "pareto",
    "unif",
]


def fitdistrplus(samples):
    numbers = np.repeat(np.arange(len(samples)), [len(x) for x in samples])
    with TemporaryDirectory() as folder:
        path = Files(folder).table(sample=numbers, x=np.concatenate(samples))
        command = ["Rscript", PEERS / "r_peers.R", "fitdistrplus_by_sample", path]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return printed.split("answer:")[1].split()


def tables(seeds=2, first_seed=1000):
    samples = {"clean": [], "outliers": []}
    for seed in range(first_seed, first_seed + seeds):
        for number, make in enumerate(CONTINUOUS.values()):
            random = np.random.default_rng([seed, number])
            truth = make(random)
            samples["clean"].append(x := truth.rvs(5000, random_state=random))
            samples["outliers"].append(spoiled(x, truth, "outliers", random))
    samples["trimmed"] = list(map(trimmed, samples["outliers"]))

    def each(pick):
        return lambda group: list(map(pick, group))

    ours = each(lambda x: scheffe_cli.fit(x, families=list(CONTINUOUS)).winner.name)
    tools = {
        "scipy.stats loop, lowest BIC": (each(python_peers.scipy_loop), python_peers.TEN),
        "The same with `floc=0`": (each(python_peers.scipy_loop_from_zero), python_peers.TEN),
        "fitter": (each(python_peers.with_fitter), python_peers.TEN),
        "distfit": (each(python_peers.with_distfit), python_peers.TEN),
    }
    if shutil.which("Rscript"):
        tools["fitdistrplus, lowest BIC"] = (fitdistrplus, R_NAMES)

    def named(pick, names, group):
        return sum(
            answer == name for answer, name in zip(pick(group), list(names) * seeds, strict=True)
        )

    logging.disable()
    with warnings.catch_warnings(action="ignore"):
        rows = [
            [
                "scheffe",
                *(named(ours, CONTINUOUS, samples[how]) for how in ("clean", "outliers")),
                "",
            ]
        ]
        rows += [
            [tool, *(named(*how, group) for group in samples.values())]
            for tool, how in tools.items()
        ]
    header = [
        f"Named, of {10 * seeds}",
        "Clean",
        "2% far outliers",
        "The same, trimmed at 3 IQR first",
    ]
    return markdown(header, rows)
