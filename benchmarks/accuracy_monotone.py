"""The monotone learner's error, as a share of Grenander's, who is told the true start."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize import isotonic_regression

import scheffe_cli
from scheffe_cli.arrays import Floats

Histogram = tuple[Floats, Floats]
"""Edges and probabilities, falling from 0. The whole number k is spread over [k, k + 1)."""


@dataclass(frozen=True)
class Shape:
    """A falling density that starts at 0: a mixture of scipy distributions, with weights."""

    parts: tuple[tuple[float, Any], ...]

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(sum(weight * part.cdf(x) for weight, part in self.parts))

    def draw(self, n: int, random: np.random.Generator) -> Floats:
        counts = random.multinomial(n, [weight for weight, _ in self.parts])
        pairs = zip(self.parts, counts, strict=True)
        return np.concatenate([part.rvs(size, random_state=random) for (_, part), size in pairs])

    def ends(self) -> Floats:
        return np.array([min(part.support()[1], part.isf(1e-9)) for _, part in self.parts])


def single(part: Any) -> Shape:
    return Shape(((1.0, part),))


def blend(*parts: tuple[float, Any]) -> Shape:
    return Shape(parts)


def stairs(ends: Iterable[float], weights: Iterable[float]) -> Shape:
    shares = np.array(list(weights)) / sum(weights)
    return Shape(tuple((w, stats.uniform(0, end)) for w, end in zip(shares, ends, strict=True)))


# The curves were tuned on the first five smooth shapes and on others that are not here.
# The uniform is left out of the staircases: its ratio, about 0.01, would flatter the mean.
SMOOTH = {
    "exponential": single(stats.expon()),
    "half-normal": single(stats.halfnorm()),
    "half-Cauchy": single(stats.halfcauchy()),
    "two exponentials": blend((0.5, stats.expon()), (0.5, stats.expon(0, 10))),
    "shoulder": blend((0.6, stats.halfgennorm(6)), (0.4, stats.expon(0, 2))),
    "Weibull 0.6": single(stats.weibull_min(0.6)),
    "Burr 0.9, 2": single(stats.burr12(0.9, 2)),
    "Gompertz": single(stats.gompertz(1.2)),
    "parabola": single(stats.beta(1, 3)),
    "beta 0.7, 1.5": single(stats.beta(0.7, 1.5)),
    "normal's tail": single(stats.truncnorm(1, np.inf, -1)),
    "triangle and tail": blend((0.6, stats.triang(0)), (0.4, stats.lomax(3, 0, 4))),
    "three half-normals": blend(*((1 / 3, stats.halfnorm(0, sd)) for sd in (1, 4, 16))),
}
STEPS = {
    "2 steps": stairs([1, 3], [1, 1]),
    "10 halvings": stairs(2.0 ** np.arange(10), [1] * 10),
    "3 low steps": stairs([1, 2, 4], [1, 1, 6]),
    "4 steps": stairs([0.3, 1, 1.7, 5], [2, 3, 1, 4]),
    "6 decades": stairs(10.0 ** np.arange(6), [1, 2, 3, 3, 2, 1]),
    "7 uneven steps": stairs([1, 2.5, 3, 6, 11, 13, 30], [2, 1, 3, 2, 4, 1, 3]),
}


def random_staircases(seed: int) -> dict[str, Shape]:
    """One for each number of steps, each step 1.2 to 5 times as long as the last."""
    random = np.random.default_rng(seed)
    return {
        f"{k} steps": stairs(np.cumprod(random.uniform(1.2, 5, k)), random.uniform(1, 4, k))
        for k in range(2, 9)
    }


def total_variation(fit: Histogram, shape: Shape, scale: float | None) -> float:
    """On each piece cut in 32, and at the shape's jumps. With a scale, on whole numbers."""
    edges, probs = fit
    inner = edges[:-1, None] + np.diff(edges)[:, None] * np.linspace(0, 1, 32, endpoint=False)
    points = np.r_[inner.ravel(), edges[-1], 0, shape.ends() * (scale or 1)]
    points = np.unique(np.r_[np.floor(points), np.ceil(points)] if scale else points)
    gap = np.interp(points, edges, np.r_[0, np.cumsum(probs)]) - shape.cdf(points / (scale or 1))
    return float(np.abs(np.diff(gap, prepend=0, append=0)).sum() / 2)


def grenander(x: Floats, *, whole: bool) -> Histogram:
    """Agrees to rounding error with the least concave majorant of R's fdrtool."""
    values, counts = np.unique(x[x >= 0] if whole else x[x > 0], return_counts=True)
    edges = np.r_[0, values + whole]
    widths = np.diff(edges)
    blocks = isotonic_regression(counts / widths, weights=widths, increasing=False).blocks
    return edges[blocks], np.add.reduceat(counts, blocks[:-1]) / counts.sum()


def learned(x: Floats, *, mirror: float | None = None) -> Histogram:
    """The winner. With a mirror it is learned from mirror - x as rising, and turned back."""
    rising = mirror is not None
    entry = scheffe_cli.learn_monotone(mirror - x if rising else x, increasing=rising).winner.entry
    edges, probs = np.array(entry["edges"], dtype=float), np.array(entry["probs"])
    if rising:
        return mirror + (entry["family"] == "buckets") - edges[::-1], probs[::-1]
    return edges, probs


@dataclass(frozen=True)
class Setting:
    n: int
    largest: float | None = None
    """For whole numbers: the value at which the shape's last ten-thousandth begins."""
    rising: bool = False


SETTINGS = {
    "real, falling": Setting(10**5),
    "real, rising": Setting(10**5, rising=True),
    "whole numbers to 10^9, falling": Setting(10**5, 1e9),
    "whole numbers to 10^9, rising": Setting(10**5, 1e9, rising=True),
    "whole numbers to 10^4, falling": Setting(10**5, 1e4),
    "real, falling, few draws": Setting(10**3),
}


def error_ratio(shape: Shape, setting: Setting, seeds: range, stream: int) -> float:
    """Our mean error over Grenander's, on the same samples."""
    scale = setting.largest and setting.largest / max(part.isf(1e-4) for _, part in shape.parts)
    errors = []
    for seed in seeds:
        x = shape.draw(setting.n, np.random.default_rng([seed, stream]))
        x = np.floor(x * scale) if scale else x
        ours = learned(x, mirror=(setting.largest or 0.0) if setting.rising else None)
        fits = ours, grenander(x, whole=bool(scale))
        errors.append([total_variation(fit, shape, scale) for fit in fits])
    ours, theirs = np.mean(errors, axis=0)
    return float(ours / theirs)


# In units of the clean sample's median.
OUTLIERS: dict[str, Callable[[int, np.random.Generator], Floats]] = {
    "tied at a value before the start": lambda m, random: np.full(m, -5.0),
    "spread before the start": lambda m, random: random.uniform(-3, 0, m),
    "packed just before the start": lambda m, random: random.uniform(-0.1, 0, m),
    "Cauchy, on both sides": lambda m, random: 5 * random.standard_cauchy(m),
    "tight cluster in the bulk": lambda m, random: random.normal(random.uniform(0, 2), 0.01, m),
    "loose cluster in the bulk": lambda m, random: random.normal(random.uniform(1, 4), 0.3, m),
    "far cluster": lambda m, random: random.normal(1000, 10, m),
    "spread far past the bulk": lambda m, random: random.uniform(0, 1000, m),
}
SHARES = (0.01, 0.04, 0.1)


def added_errors(shape: Shape, seed: int) -> Floats:
    """What each kind and share of outliers adds to the error, as a multiple of the share."""
    random = np.random.default_rng(seed)
    x = shape.draw(10**5, random)
    clean, median = total_variation(learned(x), shape, None), np.median(x)

    def added(outliers: Callable[[int, np.random.Generator], Floats], share: float) -> float:
        extra = median * outliers(round(len(x) * share / (1 - share)), random)
        return (total_variation(learned(np.r_[x, extra]), shape, None) - clean) / share

    return np.array([[added(kind, share) for share in SHARES] for kind in OUTLIERS.values()])


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    header = list(header)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _summary(ratios: Mapping[str, float]) -> list[str]:
    worst = max(ratios, key=ratios.__getitem__)
    return [f"{stats.gmean(list(ratios.values())):.2f}", f"{ratios[worst]:.2f} ({worst})"]


def tables(seeds: int = 3, first_seed: int = 3000) -> str:
    chosen = range(first_seed, first_seed + seeds)
    clean = []
    for place, (title, setting) in enumerate(SETTINGS.items()):
        row = [title, f"{setting.n:,}"]
        for shapes in (SMOOTH, STEPS, random_staircases(first_seed + place)):
            streams = enumerate(shapes.items(), start=100 * place)
            row += _summary({name: error_ratio(s, setting, chosen, i) for i, (name, s) in streams})
        clean.append(row)
    tried = [SMOOTH["exponential"], SMOOTH["Weibull 0.6"], SMOOTH["parabola"], STEPS["4 steps"]]
    added = np.array([added_errors(shape, first_seed + i) for i, shape in enumerate(tried)])
    dirty = [
        [kind, *(f"{mean:z.2f} ({most:z.2f})" for mean, most in zip(*pair, strict=True))]
        for kind, *pair in zip(OUTLIERS, added.mean(axis=0), added.max(axis=0), strict=True)
    ]
    return "\n\n".join(
        [
            f"Error as a share of Grenander's, who is told the true start: geometric means over "
            f"{len(SMOOTH)} smooth shapes, {len(STEPS)} staircases and 7 staircases drawn at "
            f"random for each row, with {seeds} samples of each.",
            _table(
                ["Data", "n", "Smooth", "Worst", "Steps", "Worst", "Random steps", "Worst"], clean
            ),
            f"Error added by a share η of outliers among 100,000 draws, in multiples of η: "
            f"the mean over {len(tried)} shapes, and the worst.",
            _table(["Outliers", *(f"η = {share:.0%}" for share in SHARES)], dirty),
        ]
    )


if __name__ == "__main__":
    print(tables())
