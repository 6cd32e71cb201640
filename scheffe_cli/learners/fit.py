"""Candidates fitted from templates: a spec's `fit: true` entries, or every family that suits."""

from collections.abc import Sequence
from dataclasses import replace
from math import log, nan

import numpy as np

from scheffe_cli import limits
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.candidates import Candidates, Entry
from scheffe_cli.distributions.counts import Geometric
from scheffe_cli.distributions.domains import COUNT
from scheffe_cli.distributions.family import Family
from scheffe_cli.distributions.model import Mixture, Model
from scheffe_cli.distributions.registry import NAMED_FAMILIES, family_named
from scheffe_cli.distributions.tabular import Categorical, Histogram, Point
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.bins import Bins, bin_sample
from scheffe_cli.fitting.coordinates import free_parameters, free_slots
from scheffe_cli.fitting.fitter import Fit, FitError, fit_model
from scheffe_cli.fitting.tables import fit_table, judge_on_labels
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.progress import advance


def templates_for(sample: Sample, names: Sequence[str] | None) -> Candidates:
    """The named families, or all that suit the data, with every parameter left to be fitted."""
    families = _suitable(sample) if names is None else [family_named(name) for name in names]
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
    entries = [Entry(_template(family), family.name) for family in dict.fromkeys(families)]
    if names is None and Geometric in families and sample.values[0] == 1:
        # Trials up to a success are counted as often as the failures before it.
        from_one = _template(Geometric).with_values(shift=np.ones(1))
        entries.append(Entry(from_one, "geometric(shift=1)"))
    return Candidates(entries, sample.labels)


def _suitable(sample: Sample) -> list[type[Family]]:
    if sample.labels is not None:
        return [Categorical]
    if len(sample.values) == 1:
        return [Point]
    lattice = sample.lattice
    step_suits = lattice is None or lattice.step == 1 or (lattice.stated and lattice.step % 1 == 0)
    kinds = ["continuous", "whole"] if step_suits and sample.is_whole else ["continuous"]
    usable = (f for f in NAMED_FAMILIES.values() if not issubclass(f, Histogram))
    return sorted((f for f in usable if f.kind in kinds), key=lambda family: family.penalty)


def _template(family: type[Family]) -> Model:
    held = {k: v for k, v in family.defaults.items() if family.parameters[k].motion == "held"}
    free = {key: [nan] if domain.listed else nan for key, domain in family.parameters.items()}
    return Model.single(family, **(free | held))


def fit_candidates(candidates: Candidates, sample: Sample) -> CandidateSet:
    """The list with its templates fitted. One that cannot be fitted leaves, with its reason."""
    templates = sum(len(entry.model) for entry in candidates.entries if entry.model.needs_fitting())
    if templates > limits.FITTED_CANDIDATES:
        raise InputError(
            f"at most {limits.FITTED_CANDIDATES} candidates can be fitted, not {templates:,}. "
            "Leave the grid's parameter out, so that it is fitted too."
        )
    bins = bin_sample(sample)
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
                fits[position] = _fit(entry.model.take(np.array([row])), sample, bins)
            except (FitError, InputError) as error:
                failed[name] = str(error)
            else:
                entries.append(Entry(fits[position].model, name))
                position += 1
    if not entries:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in list(failed.items())[:3])
        raise InputError(f"no candidate could be fitted ({reasons}). Try other families.")
    fitted = Candidates(entries, sample.labels)
    return CandidateSet(
        fitted, fits=fits, judge=lambda model: _fit(model, sample, bins), failed=failed
    )


def _fit(template: Model, sample: Sample, bins: Bins) -> Fit:
    if not template.needs_fitting():
        return (
            fit_model(template, bins)
            if sample.labels is None
            else judge_on_labels(template, sample)
        )
    if issubclass(template.family, Categorical | Histogram):
        fit = fit_table(template, sample, bins)
    else:
        _require_distinct(template, sample)
        fit = fit_model(template, bins)
        if sample.labels is not None:
            fit = replace(fit, merit=judge_on_labels(fit.model, sample, fit.parameters).merit)
    # A whole-number end is found exactly, so it cannot chase noise as BIC supposes.
    exact = sum(slot.domain.whole and slot.domain is not COUNT for slot in free_slots(template))
    penalty = sum(node.family.penalty for node in template.walk())
    return replace(fit, merit=fit.merit + exact * log(sample.n) / 2 - penalty)


def _require_distinct(template: Model, sample: Sample) -> None:
    """With fewer, a density could shrink onto the values without end."""
    if any(node.family.kind == "continuous" and not node.components for node in template.walk()):
        least = max(2, free_parameters(template) + (sample.lattice is not None))
        if len(sample.values) < least:
            raise FitError(f"it needs {least} distinct values, and there are {len(sample.values)}")
