"""Distributions as a person would say them: "two lognormals, and 4% at exactly 0"."""

import re
from math import isfinite

from scheffe_cli.arrays import floats
from scheffe_cli.distributions.half_line import GeneralisedPareto
from scheffe_cli.distributions.model import Model
from scheffe_cli.distributions.tabular import Categorical, Point
from scheffe_cli.words import listing, number, percent

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_PEOPLE = re.compile("poisson|weibull|pareto|gumbel|laplace|cauchy|burr|pearson|zipf|bernoulli")
_MOST_SPELLED, _MOST_NAMED = 3, 6


def main_name(model: Model) -> str:
    """Of the main part. For one family it is the family's name, as in a spec."""
    families = [part.family for part in model.components]
    if len(set(families)) == 1:
        plural = "s" * (len(families) > 1)
        return f"{_counted(len(families))} {families[0].name}{plural}"
    if families[1:] == [GeneralisedPareto] and "truncate" in model.components[0].values:
        return f"{families[0].name} with a Pareto tail"
    return model.family.name


def spoken(model: Model) -> str:
    """The whole distribution in a phrase, without the parameters of its main part."""
    phrase = main_name(model)
    if model.family is Categorical:
        phrase = f"a table of {model.values['values'].shape[1]:,} values"
    elif phrase.endswith("tail"):
        phrase += f" above {_value(model.components[1], 'shift')}"
    elif phrase == "mixture":
        phrase = "a mixture of " + listing([spoken(part) for part in model.components], _MOST_NAMED)
    phrase = _PEOPLE.sub(lambda match: match[0].title(), phrase.replace("pearson3", "pearson III"))
    if "shift" in model.values:
        phrase += f" starting at {_value(model, 'shift')}"
    if "truncate" in model.values:
        ends = zip(("from", "up to"), model.values["truncate"][0].tolist(), strict=True)
        phrase += "".join(f" {word} {number(end)}" for word, end in ends if isfinite(end))
    points = [extra for extra in model.extras if extra.family is Point]
    clauses = [_group(extra) for extra in model.extras if extra.family is not Point]
    if len(points) <= _MOST_SPELLED:
        clauses = [*map(_group, points), *clauses]
    else:
        share = percent(sum(float(point.values["weight"][0]) for point in points))
        clauses.insert(0, f"{share} at {_counted(len(points))} exact values")
    return f"{phrase}, and {listing(clauses, _MOST_NAMED)}" if clauses else phrase


def _group(extra: Model) -> str:
    share = percent(float(extra.values["weight"][0]))
    if extra.family is Point:
        return f"{share} at exactly {_value(extra, 'value', 7)}"
    if extra.family is Categorical:
        return f"{share} at {_counted(extra.values['values'].shape[1])} exact values"
    if extra.family.name.endswith("uniform"):
        return f"{share} from {_value(extra, 'low')} to {_value(extra, 'high')}"
    return f"{share} around {number(float(extra.distribution().ppf(floats(0.5))[0]))}"


def _value(model: Model, key: str, digits: int = 4) -> str:
    return number(float(model.values[key][0]), digits)


def _counted(count: int) -> str:
    return _NUMBERS[count - 1] if count <= len(_NUMBERS) else str(count)
