"""Candidates fitted from templates: a spec's `fit: true` entries, or every family that suits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf, nan

import numpy as np

from scheffe_cli import limits
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.candidates import Candidates, Entry
from scheffe_cli.distributions.family import Family
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.distributions.registry import NAMED_FAMILIES, family_named
from scheffe_cli.distributions.tabular import Categorical, Histogram, Point
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.coordinates import free_parameters
from scheffe_cli.fitting.fitter import FitError, Fitter, counted, free_template
from scheffe_cli.fitting.score import END_PRICE, family_price, group_price, parameter_price
from scheffe_cli.fitting.solution import Fit
from scheffe_cli.fitting.tables import fit_table, judge
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.learners.shapes import other_shapes
from scheffe_cli.progress import advance

# These get a fitted start too, and those of counts a start at 1.
_SHIFTED = ("exponential", "gamma", "lognormal", "weibull")
_FROM_ONE = ("geometric", "poisson", "negative-binomial")
# These are also tried cut off where the data stop abruptly: where their outermost fortieth spans
# under this share of the next tenth. A flat density gives 0.25, and a normal over 1.
_TRUNCATED, _ABRUPT = ("normal", "lognormal", "gamma"), 0.5
_CAP_PRICE = 1.0
# The beta-binomial's cost grows with its number of trials.
_MOST_TRIALS = 300


def fit_families(
    sample: Sample, names: Sequence[str] | None, *, single: bool, extras: bool
) -> CandidateSet:
    """The named families; or all that suit the data, and if those are refuted, other shapes."""
    families = _suitable(sample) if names is None else _named(sample, names)
    fitter = Fitter.of(sample, extras=extras, heaps=extras and names is None)
    fits: dict[str, Fit] = {}
    failed: dict[str, str] = {}
    for done, family in enumerate(families):
        advance("Fitting", done, len(families))
        found = []
        for template, price in islice(_templates(family, fitter), None if names is None else 1):
            try:
                found.append(_fit(template, fitter).charged(price))
            except (FitError, InputError) as error:
                failed.setdefault(family.name, str(error))
        if found:
            fits[family.name] = max(found, key=lambda fit: fit.score)
            failed.pop(family.name, None)
    singles = [name for name in fits if name != Categorical.name or sample.labels is not None]
    best = max(singles, key=lambda name: fits[name].score, default=None)
    if names is None and not single and sample.labels is None and len(sample.values) > 1:
        fits |= other_shapes(fitter, fits, None if best is None else fits[best])
    entries = [Entry(fit.model, name) for name, fit in fits.items()]
    made = _candidate_set(entries, dict(enumerate(fits.values())), failed, fitter)
    return replace(made, best_single=best)


def _named(sample: Sample, names: Sequence[str]) -> list[type[Family]]:
    families = list(dict.fromkeys(map(family_named, names)))
    if not families:
        raise InputError("--families is empty. Name at least one, as in --families normal,gamma.")
    for family in families:
        if issubclass(family, Mixture | Histogram):
            raise InputError(
                f"--families cannot take {family.name}, which needs more than a name. "
                "Write it in a spec with `fit: true`, and use `scheffe tournament`."
            )
        if sample.labels is not None and not issubclass(family, Categorical):
            raise InputError(f"the column holds labels, and {family.name} is for numbers.")
    return families


def _suitable(sample: Sample) -> list[type[Family]]:
    if sample.labels is not None:
        return [Categorical]
    if len(sample.values) == 1 and sample.censoring is None:
        return [Point]
    kinds = ["continuous", "whole"] if counted(sample) else ["continuous"]
    usable = [
        family
        for family in NAMED_FAMILIES.values()
        if family.kind in kinds
        and not issubclass(family, Histogram)
        and (family.name != "beta-binomial" or sample.quantile(np.full(1, 0.85)) <= _MOST_TRIALS)
    ]
    return sorted(usable, key=lambda family: family_price(free_template(family)))


def _templates(family: type[Family], fitter: Fitter) -> Iterator[tuple[Model, float]]:
    """The plain family and its variants, each with the price of what the data chose for it."""
    plain, bulk = free_template(family), fitter.bulk
    yield plain, 0
    if family.name in _FROM_ONE and 1 in (bulk.quantile(0), fitter.sample.values[0]):
        yield plain.with_values(shift=np.ones(1)), 0
    if family.name in _SHIFTED and bulk.skew > 0:
        yield plain.with_values(shift=np.full(1, nan)), 0
    if family.name in _TRUNCATED and fitter.sample.censoring is None:
        ends, prices = np.transpose([_abrupt_end(fitter, side) for side in (-1, 1)])
        if ends[0] <= 0 and family is not Normal:
            ends[0], prices[0] = -inf, 0
        if np.isfinite(ends).any():
            yield plain.with_values(truncate=ends[None]), prices.sum()


def _abrupt_end(fitter: Fitter, side: int) -> tuple[float, float]:
    """Where the data stop at a cap, or without thinning out first; and the price of saying so."""
    bins = fitter.bins
    at = np.flatnonzero(bins.counts * ~fitter.outliers.outlying)[::-side][0]
    outer, near, far = fitter.bulk.values[::-side][[0, 5, 25]]
    if fitter.outliers.spikes[at] and abs(bins.first[at] - outer) <= abs(outer - far):
        return bins.first[at], _CAP_PRICE
    if not fitter.outliers.spikes[at] and abs(outer - near) <= _ABRUPT * abs(near - far):
        return bins.edges[at + (side > 0)], group_price(bins.n) + END_PRICE
    return side * inf, 0


def fit_candidates(candidates: Candidates, sample: Sample, *, extras: bool) -> CandidateSet:
    """The list with its templates fitted. One that cannot be fitted leaves, with its reason."""
    templates = sum(len(entry.model) for entry in candidates.entries if entry.model.needs_fitting())
    if templates > limits.FITTED_CANDIDATES:
        raise InputError(
            f"at most {limits.FITTED_CANDIDATES} candidates can be fitted, not {templates:,}. "
            "Leave the grid's parameter out, so that it is fitted too."
        )
    fitter = Fitter.of(sample, extras=extras)
    entries: list[Entry] = []
    fits: dict[int, Fit] = {}
    failed: dict[str, str] = {}
    position = 0
    for entry in candidates.entries:
        if not entry.model.needs_fitting():
            entries.append(entry)
            position += len(entry.model)
            continue
        for row in range(len(entry.model)):
            advance("Fitting", len(fits) + len(failed), templates)
            name = entry.name_of(row, candidates.labels)
            try:
                fits[position] = _fit(entry.model.take(np.array([row])), fitter)
            except (FitError, InputError) as error:
                failed[name] = str(error)
            else:
                entries.append(Entry(fits[position].model, name))
                position += 1
    return _candidate_set(entries, fits, failed, fitter)


def _candidate_set(
    entries: list[Entry], fits: dict[int, Fit], failed: dict[str, str], fitter: Fitter
) -> CandidateSet:
    if not entries:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in list(failed.items())[:3])
        raise InputError(f"no candidate could be fitted ({reasons}). Try other families.")
    candidates = Candidates(entries, fitter.sample.labels)
    return CandidateSet(candidates, fits=fits, judge=partial(judge, fitter=fitter), failed=failed)


def _fit(template: Model, fitter: Fitter) -> Fit:
    sample = fitter.sample
    if issubclass(template.family, Categorical | Histogram):
        return fit_table(template, fitter)
    if any(node.family.kind == "continuous" and not node.components for node in template.walk()):
        # With fewer, a density could shrink onto the values without end.
        least = max(2, free_parameters(template) + (not sample.cells.exact))
        if len(sample.values) < least:
            raise FitError(f"it needs {least} distinct values, and there are {len(sample.values)}")
    fit = fitter.fit(template)
    if sample.labels is None:
        return fit
    on_labels = replace(fit, score=judge(fit.model, fitter).score)
    return on_labels.charged(fit.parameters * parameter_price(sample.n))
