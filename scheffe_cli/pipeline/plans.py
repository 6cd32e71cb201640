"""The commands differ only in how they make candidates. A plan holds that, and the rule to play."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from scheffe_cli import limits
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.distributions.family import Family
from scheffe_cli.distributions.real_line import Normal
from scheffe_cli.distributions.registry import family_named
from scheffe_cli.errors import InputError, suggestion
from scheffe_cli.io.cell_text import Kind
from scheffe_cli.io.spec import Spec, kind_of_data, load_spec
from scheffe_cli.learners.candidate_set import CandidateSet
from scheffe_cli.result import Scope
from scheffe_cli.selection import rules
from scheffe_cli.settings import Settings, require_fraction, whole_number

# Each maker imports its learner when it runs, so that no command pays for another's.
Maker = Callable[[Sample, Settings], CandidateSet]
CoverMaker = Callable[[float | None, Sample, Settings], CandidateSet]


@dataclass(frozen=True, eq=False)
class Plan:
    command: str
    method: str
    """The name under which the result reports the rule."""
    rule: rules.Rule
    make: Maker | Candidates
    """Candidates fixed beforehand, or how to make them from the sample."""
    kind: Kind = "numbers"
    counts_compete: bool = False
    """Whether fitted families of whole numbers may meet densities, which must then be rounded."""
    scope: Scope = "given"
    from_spec: bool = False


def choose(spec: Spec, epsilon: float | None, extras: bool = True) -> Plan:
    candidates = load_spec(spec)
    if len(candidates) != 2:
        raise InputError(
            f"choose takes exactly two candidates, and the spec has {len(candidates):,}. "
            "Use `scheffe tournament` for any number."
        )
    if (epsilon := require_fraction("--epsilon", epsilon)) is None:
        return _from_spec("choose", "scheffe", None, candidates, extras)
    return _from_spec("choose", "ties", rules.MatchWithTies(epsilon), candidates, extras)


def tournament(spec: Spec, method: str, epsilon: float | None, extras: bool = True) -> Plan:
    known = {
        "min-distance": None,
        "round-robin": rules.RoundRobin(),
        "never-loses": rules.NeverLoses(require_fraction("--epsilon", epsilon)),
    }
    _check_method(method, known, epsilon, "never-loses")
    return _from_spec("tournament", method, known[method], load_spec(spec), extras)


def fit(families: Sequence[str] | None, single: bool = False, extras: bool = True) -> Plan:
    names = families.replace(",", " ").split() if isinstance(families, str) else families
    make = partial(_fit_families, names, single, extras)
    scope: Scope = (
        "given" if names is not None else "shapes" if extras and not single else "families"
    )
    return Plan("fit", "fit", rules.PenalisedLikelihood(), make, "either", True, scope)


def learn_gaussian(method: str, epsilon: float | None, extras: bool = False) -> Plan:
    refined = partial(_gaussian, extras)
    return _learner("learn-gaussian", method, epsilon, extras, refined, _gaussian_by_cover)


def learn_mixture(
    k: int | None, method: str, epsilon: float | None, extras: bool = False, family: str = "normal"
) -> Plan:
    k = None if k is None else whole_number("-k", k)
    if k is not None and k not in range(1, limits.LEARNED_COMPONENTS + 1):
        raise InputError(f"-k must be from 1 to {limits.LEARNED_COMPONENTS}, not {k}.")
    components = family_named(family)
    if method == "cover" and components is not Normal:
        raise InputError("--method cover makes mixtures of normals only. Drop it, or --family.")
    refined, by_cover = partial(_mixture, k, components, extras), partial(_mixture_by_cover, k)
    plan = _learner("learn-mixture", method, epsilon, extras, refined, by_cover)
    return replace(plan, counts_compete=components.kind == "whole")


def learn_monotone(
    increasing: bool,
    low: float | None,
    high: float | None,
    method: str,
    epsilon: float | None,
    extras: bool = False,
) -> Plan:
    shape = {"increasing": increasing, "low": low, "high": high}
    refined, by_cover = (
        partial(_monotone, shape | {"extras": extras}),
        partial(_monotone_by_cover, shape),
    )
    return _learner("learn-monotone", method, epsilon, extras, refined, by_cover)


def _learner(
    command: str,
    method: str,
    epsilon: float | None,
    extras: bool,
    refined: Maker,
    by_cover: CoverMaker,
) -> Plan:
    known: dict[str, tuple[rules.Rule, Maker]] = {
        "refined": (rules.PenalisedLikelihood(), refined),
        "cover": (
            rules.MinimumDistance(),
            partial(by_cover, require_fraction("--epsilon", epsilon)),
        ),
    }
    _check_method(method, known, epsilon, "cover")
    if extras and method == "cover":
        raise InputError("the members of a cover have no extras. Drop --extras, or --method cover.")
    return Plan(command, method, *known[method])


def _check_method(
    method: str, known: Collection[str], epsilon: float | None, takes_epsilon: str
) -> None:
    if method not in known:
        raise InputError(f"unknown method {method!r}. {suggestion(method, known)}")
    if epsilon is not None and method != takes_epsilon:
        raise InputError(
            f"{method} has no use for --epsilon. Drop it, or add --method {takes_epsilon}."
        )


def _from_spec(
    command: str, method: str, rule: rules.Rule | None, candidates: Candidates, extras: bool
) -> Plan:
    """With no rule given, fixed candidates go by minimum distance and fitted ones as in `fit`."""
    kind = kind_of_data(candidates)
    if not any(entry.model.needs_fitting() for entry in candidates.entries):
        return Plan(
            command, method, rule or rules.MinimumDistance(), candidates, kind, from_spec=True
        )
    if rule is None:
        method, rule = "fit", rules.PenalisedLikelihood()
    make = partial(_fit_spec, candidates, extras)
    return Plan(command, method, rule, make, kind, counts_compete=True, from_spec=True)


def _fit_spec(candidates: Candidates, extras: bool, sample: Sample, _: Settings) -> CandidateSet:
    from scheffe_cli.learners.fit import fit_candidates

    return fit_candidates(candidates, sample, extras=extras)


def _fit_families(
    names: Sequence[str] | None, single: bool, extras: bool, sample: Sample, _: Settings
) -> CandidateSet:
    from scheffe_cli.learners.fit import fit_families

    return fit_families(sample, names, single=single, extras=extras)


def _gaussian(extras: bool, sample: Sample, _: Settings) -> CandidateSet:
    from scheffe_cli.learners.gaussian import learn_gaussian

    return learn_gaussian(sample, extras=extras)


def _gaussian_by_cover(epsilon: float | None, sample: Sample, settings: Settings) -> CandidateSet:
    from scheffe_cli.learners.textbook import gaussian_by_cover

    return gaussian_by_cover(sample, epsilon=epsilon, delta=settings.delta, seed=settings.seed)


def _mixture(
    k: int | None, family: type[Family], extras: bool, sample: Sample, _: Settings
) -> CandidateSet:
    from scheffe_cli.learners.mixture import learn_mixture

    return learn_mixture(sample, k, family, extras=extras)


def _mixture_by_cover(
    k: int | None, epsilon: float | None, sample: Sample, settings: Settings
) -> CandidateSet:
    from scheffe_cli.learners.textbook import mixture_by_cover

    return mixture_by_cover(sample, k, epsilon=epsilon, delta=settings.delta, seed=settings.seed)


def _monotone(shape: dict[str, Any], sample: Sample, _: Settings) -> CandidateSet:
    from scheffe_cli.learners.monotone import learn_monotone

    return learn_monotone(sample, **shape)


def _monotone_by_cover(
    shape: dict[str, Any], epsilon: float | None, sample: Sample, settings: Settings
) -> CandidateSet:
    from scheffe_cli.learners.textbook import monotone_by_cover

    return monotone_by_cover(sample, **shape, epsilon=epsilon, delta=settings.delta)
