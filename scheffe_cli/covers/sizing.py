"""How large a family's cover is, and what a tournament on it needs and promises."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf, log
from typing import Any

from scheffe_cli.bounds.allowances import samples_for_best_row
from scheffe_cli.covers.counting import Count
from scheffe_cli.covers.cover import Cover, as_typed, finest_radius
from scheffe_cli.covers.families import FAMILY_NAMES, Options, covered_family
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.errors import InputError
from scheffe_cli.io.spec import Spec, load_spec
from scheffe_cli.scheffe_sets.hypotheses import tolerance_for
from scheffe_cli.settings import require_fraction


@dataclass(frozen=True)
class CoverReport:
    family: str | None
    """None for a spec, which is taken as it stands."""
    subject: str | None
    """What is covered, in words that follow "every"."""
    construction: str
    epsilon: float
    delta: float
    size: int | None
    """Exact; None past 1,000 digits."""
    log_size: float
    log_size_lower: float | None
    """No cover of this radius has a smaller log size. The metric entropy lies between the two."""
    samples: int | None
    """The least n at which `tournament` reports additive <= epsilon; None if no n does."""
    least_additive: float
    """What the numerical tolerance alone adds. Epsilon must be above it."""
    error: float | None
    """With that many samples from a member of the family, the winner is within this TV of it."""
    playable: bool
    savable: bool
    _cover: Cover = field(repr=False, compare=False)
    _cover_at: Callable[[float], Cover] = field(repr=False, compare=False)

    def candidates(self) -> Candidates:
        """The members, for `tournament`."""
        if not self.playable:
            raise self._too_large("play", self._cover.most_played, self.playable_epsilon())
        return self._cover.members()

    def entries(self) -> Iterator[dict[str, Any]]:
        """The members as the entries of a spec, if that spec could be loaded again."""
        if not self.savable:
            raise self._too_large("save", self._cover.most_saved, self.savable_epsilon())
        members = self._cover.members()
        return ({"name": members.name(i), **members.spec_entry(i)} for i in range(len(members)))

    def playable_epsilon(self) -> float | None:
        """The least epsilon of two digits whose cover can be played."""
        return finest_radius(lambda epsilon: self._cover_at(epsilon).can_be_played())

    def savable_epsilon(self) -> float | None:
        return finest_radius(lambda epsilon: self._cover_at(epsilon).can_be_saved())

    def _too_large(self, verb: str, most: int, fitting: float | None) -> InputError:
        if self.family is None:
            remedy = "Keep the spec as it is, since a grid takes far less room than its members."
        elif fitting is None:
            remedy = (
                "No --epsilon would fit: narrow the family, or fit the data with `scheffe fit`."
            )
        else:
            remedy = f"--epsilon {fitting:g} would fit."
        return InputError(
            f"the cover has {self._cover.size} members, too many to {verb} "
            f"(the limit for these is {most:,}). {remedy}"
        )


def cover_size(
    family: str | None = None,
    *,
    epsilon: float,
    size: int | None = None,
    edges: Sequence[float] | None = None,
    mean: Sequence[float] | None = None,
    sd: Sequence[float] | None = None,
    k: int | None = None,
    spec: Spec | None = None,
    delta: float = 0.05,
) -> CoverReport:
    """Size a list with a member within TV epsilon of everything in the family, or a given list."""
    require_fraction("--epsilon", epsilon)
    require_fraction("--delta", delta)
    options = Options(size, edges, mean, sd, k)
    if family is not None and spec is None:
        covered = covered_family(family, options)
    elif family is None and spec is not None:
        options.check("--spec", needed=())
        covered, listed = None, _as_it_stands(load_spec(spec))
    else:
        raise InputError(
            f"give either a family ({', '.join(FAMILY_NAMES)}) or --spec FILE"
            f"{', not both' if family else ''}."
        )

    def cover_at(radius: float) -> Cover:
        return listed if covered is None else covered.cover(as_typed(radius))

    cover = cover_at(epsilon)
    count = cover.size
    least_additive = 0.0 if count.exact == 1 else 2 * tolerance_for(_members(count))
    samples = _samples(count, (epsilon - least_additive) / 2, delta)
    # Minimum distance gives 3 OPT + additive, and OPT is at most the radius.
    error = epsilon if count.exact == 1 else min(float(4 * as_typed(epsilon)), 1.0)
    return CoverReport(
        family=family,
        subject=covered.subject if covered else None,
        construction=cover.construction,
        epsilon=epsilon,
        delta=delta,
        size=count.exact,
        log_size=count.log,
        log_size_lower=min(covered.log_lower(as_typed(epsilon)), count.log) if covered else None,
        samples=samples,
        least_additive=least_additive,
        error=error if covered and samples is not None else None,
        playable=cover.can_be_played() or covered is None,
        savable=cover.can_be_saved(),
        _cover=cover,
        _cover_at=cover_at,
    )


def _members(count: Count) -> float:
    return inf if count.exact is None else count.exact


def _samples(count: Count, allowance: float, delta: float) -> int | None:
    if count.exact == 1:
        return 0
    if allowance <= 0:
        return None
    log_rivals = count.log if count.exact is None else log(count.exact - 1)
    return samples_for_best_row(log_rivals, allowance, delta)


def _as_it_stands(spec: Candidates) -> Cover:
    if any(entry.model.needs_fitting() for entry in spec.entries):
        raise InputError(
            "the spec has candidates with `fit: true`, and the samples needed can be planned only "
            "for candidates fixed before the data. Give their parameters, or a grid of them."
        )
    numbers = other_nodes = 1
    for entry in spec.entries:
        nodes = list(entry.model.walk())
        values = [value for node in nodes for value in node.values.values()]
        numbers = max(numbers, sum(value[0].size for value in values))
        other_nodes = max(other_nodes, 2 + 5 * len(nodes) + 2 * len(values))
    return Cover(Count.of(len(spec)), "as listed in the spec", lambda: spec, numbers, other_nodes)
