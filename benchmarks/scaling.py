"""How time and memory grow, on ordinary inputs and on awkward ones."""

from functools import partial

import numpy as np

import scheffe_cli
from benchmarks.measures import markdown
from benchmarks.speed import three_humps
from benchmarks.timing import SCHEFFE, TEN_CANDIDATES, cost, grid, seconds

SIZES = (10**2, 10**4, 10**6, 10**7)


def commands(files, random):
    skewed, falling = partial(random.gamma, 3, 2), partial(random.exponential, 1)
    work = {
        "choose": (skewed, TEN_CANDIDATES[1:3]),
        "tournament": (skewed, TEN_CANDIDATES),
        "fit": (skewed, None),
        "learn-gaussian": (partial(random.normal, 0, 1), None),
        "learn-mixture": (partial(three_humps, random=random), None),
        "learn-monotone": (falling, None),
    }
    rows = []
    for command, (draw, spec) in work.items():
        function = getattr(scheffe_cli, command.replace("-", "_"))
        option, argument = (f"--spec {files.spec(*spec)}", [spec]) if spec else ("", [])
        cells = []
        for n in SIZES:
            path = files.table(x=(x := draw(n)))
            from_file = cost(f"{SCHEFFE} {command} {path} {option}", most=3)
            piped = cost(f"cat {path} | {SCHEFFE} {command} {option}", most=1)
            in_python = seconds(partial(function, x, *argument))
            cells.append(f"{from_file.seconds:.2f} / {piped.seconds:.2f} / {in_python:.2f}")
            path.unlink()
        rows.append([f"`{command}`", *cells, f"{from_file.megabytes:.0f} MB"])
    one = files.spec(TEN_CANDIDATES[2])
    drawn = [
        (
            cost(f"{SCHEFFE} sample --spec {one} -n {n}", most=1),
            seconds(partial(scheffe_cli.sample, one, n)),
        )
        for n in SIZES
    ]
    rows.append(
        [
            "`sample`",
            *(f"{c.seconds:.2f} / - / {s:.2f}" for c, s in drawn),
            f"{drawn[-1][0].megabytes:.0f} MB",
        ]
    )
    return markdown(
        ["Command", *(f"10^{len(str(n)) - 1} rows" for n in SIZES), "Most memory"], rows
    )


def _awkward_inputs(random, scale):
    """Each input at full size or, with scale 0.1, at a tenth of it: (name, columns, spec)."""
    skewed = {"x": random.gamma(3, 2, 10**5)}
    side = round(100 * scale**0.5)
    parts = [
        {"family": "gamma", "shape": grid(2, 5, side), "scale": 2},
        {"family": "lognormal", "mu": grid(1, 2.5, side), "sigma": 0.5},
    ]
    yield (
        "10^4 mixtures of a gamma and a lognormal",
        skewed,
        [{"family": "mixture", "weights": [0.7, 0.3], "components": parts}],
    )
    labels = np.char.add("w", np.arange(round(10**5 * scale)).astype(str))
    tables = [
        {
            "name": f"t{at}",
            "family": "categorical",
            "values": labels.tolist(),
            "probs": random.dirichlet(np.full(len(labels), 5)).tolist(),
        }
        for at in range(2)
    ]
    yield (
        "10^5 labels, two tables",
        {"x": random.choice(labels, 10 * len(labels), p=tables[0]["probs"]).astype(object)},
        tables,
    )
    means = grid(1e9 - 1e5, 1e9 + 1e5, round(1000 * scale))
    yield (
        "1,000 Poissons of mean 10^9",
        {"x": random.poisson(1e9, 10**5)},
        [{"family": "poisson", "mean": means}],
    )
    cells = round(10**6 * scale)
    yield (
        "10^6 cells of rounded data, ten candidates",
        {"x": np.round(random.gamma(3, 2, 3 * cells) * cells / 15) * 15 / cells},
        TEN_CANDIDATES,
    )
    written = [
        {"family": "gamma", "shape": shape, "scale": size}
        for shape, size in random.uniform(1, 5, (round(10**4 * scale), 2)).tolist()
    ]
    yield "a written-out spec of 10^4 gammas", skewed, written
    needles = {"family": "normal", "mean": grid(0, 1, round(10**4 * scale)), "sd": 1e-4}
    yield "10^4 candidates, all about equally far", {"x": random.random(10**5)}, [needles]


def awkward(files, random):
    rows = {}
    for scale in (0.1, 1):
        for name, columns, spec in _awkward_inputs(random, scale):
            spent = cost(
                f"{SCHEFFE} tournament {files.table(**columns)} --spec {files.spec(*spec)}", most=1
            )
            rows.setdefault(name, [name]).append(spent)
    return markdown(["`tournament` on", "A tenth of the size", "Full size"], rows.values())
