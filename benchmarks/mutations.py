"""Break each formula on purpose, in a copy of the project, and see whether a test notices."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measures import markdown

ROOT = Path(__file__).parent.parent
# Only the tests with values worked out by hand, and those beside them.
TESTS = [
    *(f"tests/bounds/test_{name}.py" for name in ("allowances", "theorems", "censored")),
    "tests/pipeline/test_gates.py::test_each_way_of_passing_by_hand",
    *(f"tests/bounds/test_{name}.py" for name in ("rank_pairs", "kuiper")),
    "tests/pipeline/test_bound.py",
]

# For each file under scheffe_cli/: what is broken, the right code, and the wrong code.
MUTATIONS = {
    "bounds/kuiper.py": [
        ("Halve the limit law's tail", "return 2 * sum(", "return sum("),
        ("Forget the last step's ceiling", "1 - (1 - fraction) ** arrivals[:, -1]", "1"),
    ],
    "bounds/deviations.py": [
        ("No union over sets", "log(sets) - log(chance)", "-log(chance)"),
        ("Half-lines on one side only", "log(2) - log(chance)", "-log(chance)"),
        ("Halve the mean of the K-norm", "(2 * pieces + 0.25)", "(pieces / 2)"),
        ("No union over K", "np.log(pieces * (pieces - 1))", "0"),
        ("A binomial limit off by one", "betainccinv(count + 1,", "betainccinv(count,"),
    ],
    "bounds/allowances.py": [
        ("Shares of δ that sum to more", '"rank pairs": 0.23', '"rank pairs": 0.33'),
        ("Every event takes all of δ", "[event] * self.delta", "[event] * 0 + self.delta"),
        ("No union over candidates", "self.chance(event) / self.size", "self.chance(event)"),
        ("M sets for M(M - 1)", "self.size * (self.size - 1)", "self.size"),
        ("K intervals for the price of one", "one_by_one = pieces *", "one_by_one ="),
        ("Hoeffding for fitted sets", "if not self.fixed:", "if False:"),
        ("Thinning at one end", "ends = 2 *", "ends = 1 *"),
    ],
    "bounds/rank_pairs.py": [
        ("Each side takes the whole share", "pairs.shares / 2", "pairs.shares"),
        ("Each pair takes its kind's share", "weights.sum() / counts", "weights.sum()"),
    ],
    "bounds/quantiles.py": [("A quantile's two tails not shared", "chance / 2", "chance")],
    "bounds/lower.py": [
        (
            "Add the half-lines' allowance",
            "gap - allowances.half_lines",
            "gap + allowances.half_lines",
        ),
        ("Halve the margin", "- allowances.margin", "- allowances.margin / 2"),
        (
            "The allowance of one interval fewer",
            "epsilons[done - 1])",
            "epsilons[max(done - 2, 0)])",
        ),
        ("Open intervals for closed", "summed(closed, +1", "summed(opened, +1"),
        ("Add pairs that overlap", "(last[left] <= first[best]) |", "(left != best) |"),
    ],
    "bounds/counts.py": [
        ("Every value takes all the chance", "chance * least / 2", "chance / 2"),
        ("Forget the mean of TV(μ, h)", "- by_chance - allowance", "- allowance"),
        ("Forget the cells left out", "np.maximum(1 - masses.sum(axis=1), 0)", "0"),
    ],
    "bounds/support.py": [
        ("No allowance for impossible values", "distance=least", "distance=counts")
    ],
    "bounds/upper.py": [
        ("`range_upper` without the margin", "lowest) + allowances.margin", "lowest)"),
        (
            "`range_upper` on the grid alone",
            "found.observed[1::2] - found",
            "found.observed[::2] - found",
        ),
        ("Subtract `tv_upper`'s allowance", "sum()) + allowance", "sum()) - allowance"),
        ("A quarter of the cells for a half", "span / 2", "span / 4"),
        ("A score that can be negative", "np.maximum(overclaims, 0)", "overclaims"),
        ("One hidden end for two", "2 * pieces * found.hidden()", "pieces * found.hidden()"),
    ],
    "bounds/censored.py": [
        ("Possibly for surely", "least = brackets.surely", "least = brackets.possibly"),
        ("Trust the estimate", "np.maximum(over, under).max()", "0"),
    ],
    "bounds/missing.py": [("Missing values cost nothing", "most + (1 - most) * upper", "upper")],
    "selection/rules.py": [
        ("Minimum distance: factor 2", "Promise(3,", "Promise(2,"),
        ("Minimum distance: one allowance", "additive = 2 *", "additive = 1 *"),
        ("Round robin: factor 3", "Promise(9,", "Promise(3,"),
        ("Round robin: four allowances", "9, 8 *", "9, 4 *"),
        ("Never-loses: within 5e", "round(6 * accuracy", "round(5 * accuracy"),
        ("Never-loses: half the samples' error", "excess = 2 *", "excess = 1 *"),
    ],
    "pipeline/bound.py": [("Raise `opt_lower`", "least_score - float", "least_score + float")],
    "pipeline/gates.py": [("Pass at twice the margin", "margin <= limit / 2", "margin <= limit")],
}


def first_failure(copy):
    """The name of the first test that fails, if any does."""
    command = [sys.executable, "-B", "-m", "pytest", "-xq", "--tb=no", "-p", "no:cacheprovider"]
    output = subprocess.run([*command, *TESTS], cwd=copy, capture_output=True, text=True).stdout
    failed = [line for line in output.splitlines() if line.startswith(("FAILED", "ERROR"))]
    return failed[0].split()[1].split("::")[-1].split("[")[0] if failed else None


def outcomes():
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in ("scheffe_cli", "tests", "benchmarks"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        if failure := first_failure(copy):
            sys.exit(f"{failure} fails with nothing broken.")
        for name, mutations in MUTATIONS.items():
            source = (path := copy / "scheffe_cli" / name).read_text()
            for fault, right, wrong in mutations:
                if right not in source:
                    sys.exit(f"{name} no longer has {right!r}.")
                path.write_text(source.replace(right, wrong))
                yield name, fault, first_failure(copy)
            path.write_text(source)


def tables():
    found = list(outcomes())
    rows = [
        [
            f"`{name}`",
            "; ".join(
                fault if test else f"**{fault} (missed)**"
                for at, fault, test in found
                if at == name
            ),
        ]
        for name in MUTATIONS
    ]
    caught = sum(test is not None for _, _, test in found)
    return markdown(
        ["File", f"Deliberate faults: a test failed for {caught} of {len(found)}"], rows
    )


if __name__ == "__main__":
    missed = 0
    for name, fault, test in outcomes():
        missed += test is None
        print(f"{name}: {fault}: {test or 'MISSED'}", flush=True)
    sys.exit(bool(missed))
