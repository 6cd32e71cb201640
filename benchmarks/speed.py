"""Whole-process times against their targets, and beside the peers."""

import compileall
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import scheffe_cli
from benchmarks.families import CONTINUOUS
from benchmarks.measures import markdown
from benchmarks.timing import PEERS, PYTHON, SCHEFFE, TEN_CANDIDATES, Files, cost, grid

TEN = f"--families {','.join(CONTINUOUS)}"
# The families whose quantiles cost most, and one whose values are short.
COSTLY_DRAWS = [
    {"family": "beta", "a": 2, "b": 5},
    {"family": "inverse-gaussian", "mean": 1, "shape": 3},
    {"family": "skew-normal", "shape": 4, "loc": 0, "scale": 1},
    {"family": "log-pearson3", "mu": 1, "sigma": 0.5, "skew": 0.4},
    {"family": "negative-binomial", "size": 3, "mean": 40},
    {"family": "zipf", "exponent": 1.5},
]


def three_humps(n, random):
    part = random.choice(3, n, p=[0.5, 0.3, 0.2])
    return random.normal(np.array([0, 3.5, 8])[part], np.array([1, 0.7, 1.8])[part])


def verdict(met):
    return "met" if met else "**missed**"


def against_unit(work):
    """A table of (name, arguments, target in S, most megabytes), timed in units of S."""
    unit, rows = cost(f"{PYTHON} -c 'import scipy.stats'").seconds, []
    for name, arguments, target, megabytes in work:
        spent = cost(f"{SCHEFFE} {arguments}")
        met = spent.seconds <= target * unit and spent.megabytes <= megabytes
        rows.append([name, spent, f"{spent.seconds / unit:.2f} S", f"{target} S", verdict(met)])
    return f"S = {unit:.2f} s.\n\n{markdown(['Work', 'Cost', 'Time', 'Target', ''], rows)}"


def engine(files, random):
    normal, skewed = (
        files.table(x=random.normal(0.3, 1.7, 10**5)),
        files.table(x=random.gamma(3, 2, 10**5)),
    )
    million = files.spec({"family": "normal", "mean": grid(-5, 5, 1000), "sd": grid(0.5, 5, 1000)})
    positive = files.spec(
        {"family": "gamma", "shape": grid(1, 6, 58), "scale": grid(0.5, 4, 58)},
        {"family": "lognormal", "mu": grid(0.5, 2.5, 58), "sigma": grid(0.2, 1.2, 58)},
        {"family": "weibull", "shape": grid(1, 4, 57), "scale": grid(3, 10, 58)},
    )
    everyone = files.spec({"family": "normal", "mean": grid(-2, 2, 50), "sd": grid(1, 3, 40)})
    few = f"{files.table(x=random.gamma(3, 2, 1000))} --spec {files.spec(*TEN_CANDIDATES)}"
    work = [
        ("`--help`", "--help", 0.4),
        ("1,000 rows, 10 named candidates", f"tournament {few}", 0.8),
        ("10^5 rows, a grid of 10^6 normals", f"tournament {normal} --spec {million}", 3),
        (
            "The same, on data that no normal fits",
            f"tournament {files.table(x=three_humps(10**5, random))} --spec {million}",
            3,
        ),
        (
            "10^5 rows, 10^4 gammas, lognormals and Weibulls",
            f"tournament {skewed} --spec {positive}",
            3,
        ),
        (
            "10^5 rows, round robin of 2,000 normals",
            f"tournament {normal} --spec {everyone} --method round-robin",
            2,
        ),
    ]
    skewnorms = files.spec(
        {
            "family": "scipy.skewnorm",
            "a": grid(1, 8, 10),
            "loc": grid(0, 3, 10),
            "scale": grid(5.5, 7, 10),
        }
    )
    work.append(
        ("10^5 rows, 1,000 `scipy.skewnorm`s", f"tournament {skewed} --spec {skewnorms}", 3)
    )
    return against_unit((*row, 400) for row in work)


def fitting(files, random):
    work = []
    for n, size, target in ((1000, "1,000", 1.5), (10**6, "10^6", 2)):
        spiked = np.minimum(random.lognormal(3, 1, n) * (random.random(n) > 0.2), 200).round()
        shapes = {"gammas": random.gamma(3, 2, n), "of three humps": three_humps(n, random)}
        for name, x in (shapes | {"whole numbers with zeros and a cap": spiked}).items():
            work.append((f"`fit`, {size} {name}", f"fit {files.table(x=x)}", target))
            if n == 1000:
                resampled = f"{work[-1][1]} --quantiles 0.99 --bootstrap 1000"
                work.append(("The same with 1,000 resamples", resampled, 4))
    return against_unit((*row, 400) for row in work)


def sampling(files, _):
    entries = {entry["family"]: entry for entry in [*TEN_CANDIDATES, *COSTLY_DRAWS]}
    return against_unit(
        (f"`sample`, 10^7 from `{name}`", f"sample --spec {files.spec(entry)} -n 10000000", 3, 400)
        for name, entry in entries.items()
        if entry in COSTLY_DRAWS or name in ("normal", "gamma", "t")
    )


def peers(files, random):
    def python(name, path):
        return f"{PYTHON} {PEERS / 'python_peers.py'} {name} {path}"

    def r(name, path):
        return f"Rscript {PEERS / 'r_peers.R'} {name} {path}" if shutil.which("Rscript") else None

    def fitters(path, target):
        return [
            ("scipy.stats loop", python("scipy_loop", path), target),
            ("scipy.stats loop, `floc=0`", python("scipy_loop_from_zero", path), target),
            ("fitter", python("with_fitter", path), target),
            ("distfit", python("with_distfit", path), target),
            ("fitdistrplus", r("fitdistrplus", path), None),
        ]

    small, large = (files.table(x=random.gamma(3, 2, n)) for n in (1000, 10**6))
    humps, falling = (
        files.table(x=three_humps(10**6, random)),
        files.table(x=random.exponential(size=10**7)),
    )
    work = [
        ("Ten families, 1,000 rows", f"fit {small} {TEN}", fitters(small, 2)),
        ("Ten families, 10^6 rows", f"fit {large} {TEN}", fitters(large, 30)),
        (
            "Three normals, 10^6 rows",
            f"learn-mixture {humps} -k 3",
            [
                ("scikit-learn", python("three_normals", humps), 3),
                ("mclust", r("mclust", humps), None),
            ],
        ),
        (
            "Choosing k, 10^6 rows",
            f"learn-mixture {humps}",
            [("scikit-learn, BIC over 1 to 6", python("bic_search", humps), 8)],
        ),
        (
            "Monotone, 10^7 rows",
            f"learn-monotone {falling}",
            [("fdrtool", r("fdrtool", falling), 2)],
        ),
    ]
    rows = []
    for name, arguments, rivals in work:
        ours = cost(f"{SCHEFFE} {arguments}")
        for rival, command, target in rivals:
            if command is not None:
                theirs = cost(command)
                ratio = theirs.seconds / ours.seconds
                aim = "" if target is None else f"{target}, {verdict(ratio >= target)}"
                rows.append([name, ours, rival, theirs, f"{ratio:.1f}", aim])
    return markdown(["Work", "scheffe", "Peer", "Its cost", "Times as fast", "Target"], rows)


def overheads(files, random):
    ten, lone = files.spec(*TEN_CANDIDATES), files.spec(TEN_CANDIDATES[2])
    large, huge = (files.table(x=random.gamma(3, 2, n)) for n in (10**6, 10**7))
    groups = files.table(g=np.arange(10**6) % 1000, x=random.gamma(3, 2, 10**6))
    one = files.table(x=random.gamma(3, 2, 1000))
    work = [
        (
            "Reading 10^7 rows and judging one candidate",
            f"tournament {huge} --spec {lone}",
            "a bare duckdb read and numpy sort",
            f"{PYTHON} {PEERS / 'python_peers.py'} read_and_sort {huge}",
            1.5,
        ),
        (
            "`fit`, the default list, 10^6 rows",
            f"fit {large}",
            "ten families",
            f"{SCHEFFE} fit {large} {TEN}",
            2,
        ),
        (
            "1,000 groups of 1,000 rows, ten candidates",
            f"tournament {groups} -c x --by g --spec {ten}",
            "one such group",
            f"{SCHEFFE} tournament {one} --spec {ten}",
            10,
        ),
    ]
    rows = []
    for name, arguments, base, command, target in work:
        ours = cost(f"{SCHEFFE} {arguments}")
        ratio = ours.seconds / cost(command).seconds
        rows.append(
            [name, ours, f"{ratio:.2f} times {base}", f"{target}, {verdict(ratio <= target)}"]
        )
    spent = cost(f"{SCHEFFE} fit {huge} --families gamma --quantiles 0.99 --bootstrap 1000")
    met = verdict(spent.seconds <= 5)
    rows.append(["1,000 resamples of a gamma fit, 10^7 rows", spent, "", f"5 s, {met}"])
    return markdown(["Work", "Cost", "Against", "Target"], rows)


def largest(files, random):
    ten, rows = files.spec(*TEN_CANDIDATES), []
    parts = " ".join(
        str(files.table(x=random.gamma(3, 2, 10**7), g=random.integers(1000, size=10**7)))
        for _ in range(10)
    )
    work = [
        ("from a pipe", f"tail -q -n +2 {parts} | cut -d, -f1 | {SCHEFFE} tournament", 1000),
        ("in ten files and 1,000 groups", f"{SCHEFFE} tournament {parts} -c x --by g", 1500),
    ]
    for name, command, megabytes in work:
        spent = cost(f"{command} --spec {ten}")
        target = f"{megabytes:,} MB, {verdict(spent.megabytes <= megabytes)}"
        rows.append([f"10^8 distinct rows {name}, ten candidates", spent, target])
    return markdown(["Work", "Cost", "Target"], rows)


def measured(part, seed=1000):
    # pip compiles what it installs, as it did for the peers; an editable install may be left out.
    compileall.compile_dir(Path(scheffe_cli.__file__).parent, quiet=1)
    with TemporaryDirectory() as folder:
        return part(Files(folder), np.random.default_rng(seed))
