"""The data's own mean and quantiles, beside the winner's."""

from dataclasses import dataclass

import numpy as np

from scheffe_cli.arrays import floats
from scheffe_cli.data.sample import Sample
from scheffe_cli.report.parameters import location_digits
from scheffe_cli.result import Result
from scheffe_cli.words import Line, columns, number

QUANTILES = {"median": 0.5, "p90": 0.9, "p99": 0.99}


@dataclass(frozen=True)
class Figure:
    """The data's figure lies from low to high, which differ only where they are censored."""

    low: float
    high: float

    @property
    def value(self) -> float | None:
        return self.low if self.low == self.high and np.isfinite(self.low) else None


@np.errstate(all="ignore")
def data_figures(sample: Sample) -> dict[str, Figure]:
    unknown = Figure(-np.inf, np.inf)
    figures = {"mean": unknown, "sd": unknown}
    if sample.censoring is None:
        figures = {key: Figure(x, x) for key, x in zip(figures, sample.moments, strict=True)}
    return figures | {name: data_quantile(sample, level) for name, level in QUANTILES.items()}


def data_quantile(sample: Sample, level: float) -> Figure:
    at = int(sample.position(np.array(level)))
    value = float(sample.values[at])
    if sample.censoring is None or sample.were_seen()[at]:
        return Figure(value, value)
    if sample.censoring.common:
        lower, upper = sample.cells.edges(floats(value))
        return Figure(float(lower[0]), float(upper[0]))
    return Figure(value, np.inf) if at else Figure(-np.inf, value)


def in_words(figure: Figure, digits: int) -> str:
    low, high = number(figure.low, digits), number(figure.high, digits)
    if figure.value is not None:
        return low
    if np.isfinite(figure.low):
        return f"{low} to {high}" if np.isfinite(figure.high) else f"over {low}"
    return f"under {high}" if np.isfinite(figure.high) else "-"


def summary(result: Result) -> list[Line]:
    sample, winner = result.sample, result.winner
    if winner is None or sample.labels is not None:
        return []
    figures, located = data_figures(sample), location_digits(sample)
    digits = [3 if key == "sd" else located for key in figures]
    modelled = [winner.mean, winner.sd, *winner.ppf(list(QUANTILES.values())).tolist()]
    rows = [
        [" " * 6, *figures],
        ["data", *map(in_words, figures.values(), digits)],
        [
            "winner",
            *(
                "infinite" if x is None else number(x, n)
                for x, n in zip(modelled, digits, strict=True)
            ),
        ],
    ]
    header, *body = columns(
        [[f"  {name}", *(f" {cell}" for cell in cells)] for name, *cells in rows]
    )
    return [Line(header, "bold"), *map(Line, body)]
