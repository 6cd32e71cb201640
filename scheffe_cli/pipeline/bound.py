"""Every bound that is proved for a finished pick: the theorems met with a tournament."""

from dataclasses import dataclass, replace

import numpy as np

from scheffe_cli.arrays import Bools, Floats, Ints, floats, sorted_places
from scheffe_cli.bounds import censored, support, upper
from scheffe_cli.bounds.allowances import Allowances
from scheffe_cli.bounds.censored import uneven_censoring
from scheffe_cli.bounds.discrepancy import Discrepancy
from scheffe_cli.bounds.evidence import MOST_CELLS, Examination, examine, few_cells, on_large_sets
from scheffe_cli.bounds.lower import Evidence
from scheffe_cli.bounds.statements import Bounds
from scheffe_cli.distributions.candidates import Candidates, Entry
from scheffe_cli.distributions.distribution import Distribution
from scheffe_cli.learners.candidate_set import Witness
from scheffe_cli.pipeline.play import Selection
from scheffe_cli.scheffe_sets.hypotheses import Hypotheses
from scheffe_cli.scheffe_sets.layer import Subset
from scheffe_cli.selection.tournament import TABLE_SIZE

# The top rows of the table are examined in full, fewer if each has very many cells. The others
# get a glance at a few order statistics, which only loosens their bounds.
_ROWS_IN_FULL = 32
_CELLS_IN_FULL = 2**18
_POINTS_AT_A_GLANCE = 128
_POINTS_FOR_ALL_GLANCES = 2**17
# An upper bound pays for all that could lie between its points, so it takes more of them.
_POINTS_FOR_RANGES = 8192
_POINTS_FOR_WITNESS = 32_768


@dataclass(frozen=True, eq=False)
class Proofs:
    bounds: Bounds
    lower: Floats
    """A lower bound on TV for each row of the table."""
    ks: Floats
    outside: float
    """The share of the data that is impossible under the first row."""
    evidence: Evidence
    """Against the first row."""
    family: str | None


def prove(selection: Selection) -> Proofs:
    sample, allowances = selection.tournament.sample, selection.allowances
    leader = selection.ranking[:1]
    examination, lower, ks = _against_rows(selection)
    evidence, discrepancy = examination.evidence, examination.discrepancy

    proved = Bounds(1 - allowances.delta, allowances.margin)
    if selection.pick.has_winner:
        proved = replace(proved, tv_lower=float(lower[0]), tv_upper=_upper(selection, examination))
    if selection.pick.has_winner and sample.labels is None:
        if len(discrepancy.points) < len(sample.values):
            discrepancy = Discrepancy.of(_subset(selection, leader), sample, _POINTS_FOR_RANGES)
        ranges = min(upper.range_upper(discrepancy, allowances), proved.tv_upper or 1.0)
        proved = replace(proved, range_upper=ranges)

    family = None
    if selection.candidate_set.witness is not None:
        witness = selection.candidate_set.witness(selection.leader)
        proved = replace(proved, certificate=_over_family(selection, witness), opt_over="family")
        family = witness.family
    else:
        proved = _over_candidates(selection, proved, lower)
    outside = 0.0
    if lower[0] and not uneven_censoring(sample):
        outside = float(support.impossible(_subset(selection, leader), sample).distance[0])
    return Proofs(proved, lower, ks, outside, evidence, family)


def against_leader(selection: Selection, allowances: Allowances) -> Evidence:
    """The evidence against the first row, for its verdict. Where limits differ by row it is
    approximate, as it also takes them to be independent of the values."""
    sample, leader = selection.tournament.sample, selection.ranking[:1]
    proved = _examine(selection, leader, allowances)
    if (censoring := uneven_censoring(sample)) is None:
        return proved.evidence
    candidate = selection.tournament.hypotheses.distribution(selection.leader)
    uncensored = replace(allowances, rank_error=0.0)
    readings = censored.readings(censoring, candidate)
    spread = (censored.imputed(proved.discrepancy, candidate, rows, sample.n) for rows in readings)
    weakest = min((on_large_sets(each, uncensored) for each in spread), key=lambda e: e.distance[0])
    return censored.against_estimate(weakest, sample).or_stronger(proved.evidence)


def _subset(selection: Selection, rows: Ints) -> Subset:
    return selection.tournament.hypotheses.entire.subset(rows)


def _fixed(selection: Selection, rows: Ints) -> Bools:
    return np.array(list(map(selection.candidate_set.is_given, rows.tolist())), dtype=bool)


def _examine(selection: Selection, rows: Ints, allowances: Allowances) -> Examination:
    subset, fixed = _subset(selection, rows), _fixed(selection, rows)
    return examine(subset, selection.tournament.sample, allowances, fixed)


def _against_rows(selection: Selection) -> tuple[Examination, Floats, Floats]:
    """The examination of the first row, and each row's lower bound and KS distance."""
    sample, allowances = selection.tournament.sample, selection.allowances
    ranking, censoring = selection.ranking, uneven_censoring(sample)
    cells = 1 if allowances.all_fitted else len(sample.values)
    affordable = _CELLS_IN_FULL // cells if few_cells(sample) else _ROWS_IN_FULL
    top, rest = np.split(ranking, [np.clip(affordable, 1, _ROWS_IN_FULL)])

    # In list order, since a whole short list keeps what it has worked out from group to group.
    full, back = _examine(selection, np.sort(top), allowances), sorted_places(top)
    lower, ks = full.evidence.distance[back], np.abs(full.discrepancy.path).max(axis=1)[back]
    if len(rest):
        glanced = _at_a_glance(selection, np.sort(rest))[:, sorted_places(rest)]
        lower, ks = np.concatenate([[lower, ks], glanced], axis=1)
    if censoring:
        brackets, rows = censored.Brackets.of(sample, censoring), ranking[:TABLE_SIZE]
        cdfs = _subset(selection, rows).evaluate(Distribution.before, brackets.cuts[:, None])
        bracketed = censored.on_brackets(brackets, cdfs.T, allowances)
        lower[: len(rows)] = np.maximum(lower[: len(rows)], bracketed)
    return full.take(back[:1]), np.fmax(lower, 0), ks


def _at_a_glance(selection: Selection, rows: Ints) -> Floats:
    sample, allowances = selection.tournament.sample, selection.allowances
    subset = _subset(selection, rows)
    points = min(_POINTS_AT_A_GLANCE, max(_POINTS_FOR_ALL_GLANCES // len(rows), 8))
    found = Discrepancy.of(subset, sample, points)
    lower = on_large_sets(found, allowances).distance
    if selection.candidate_set.fixed and not allowances.rank_error:
        outside = support.impossible(subset, sample, lower)
        lower = np.maximum(lower, support.on_impossible_values(outside, allowances).distance)
    return np.array([lower, np.abs(found.path).max(axis=1)])


def _upper(selection: Selection, examination: Examination) -> float | None:
    """Only where the winner has no density left after rounding that the user stated."""
    sample, allowances = selection.tournament.sample, selection.allowances
    winner = selection.tournament.hypotheses.distribution(selection.leader)
    stated = sample.cells.stated and not sample.cells.exact
    too_fine = allowances.rank_error or len(sample.values) > MOST_CELLS
    # Where values were moved to a detected step, the draws chose the cells.
    if too_fine or ((winner.has("continuous") or sample.moved) and not stated):
        return None
    fixed = _fixed(selection, selection.ranking[:1])[0]
    if fixed and (cells := examination.cells) is not None:
        overlaps = np.minimum(cells.observed, cells.expected[0])
    else:
        overlaps = np.minimum(sample.counts / sample.n, winner.mass_at(sample.values))
    if fixed:
        return upper.discrete_upper(overlaps, allowances)
    numbered = None if sample.lattice is None else sample.lattice.cell(sample.values)
    return upper.fitted_discrete_upper(overlaps, numbered, allowances)


def _over_family(selection: Selection, witness: Witness) -> float:
    sample = selection.tournament.sample
    alone = Hypotheses(Candidates([Entry(witness.model)]), sample.cells).entire
    found = Discrepancy.of(alone.subset(np.arange(1)), sample, _POINTS_FOR_WITNESS)
    return upper.family_certificate(found, witness.pieces, selection.allowances) + witness.distance


def _over_candidates(selection: Selection, proved: Bounds, lower: Floats) -> Bounds:
    allowances, pick, promise = selection.allowances, selection.pick, selection.promise
    size, pieces = selection.tournament.hypotheses.size, floats(selection.tournament.most_pieces)
    least = float(lower.min())
    if len(lower) < size:
        # Those that are not listed are known only by their scores: OPT >= W_* - ε_*.
        least = min(least, max(pick.least_score - float(allowances.played_row(pieces)[0]), 0.0))
    proved = replace(proved, opt_lower=least)
    if size == 1 or not pick.has_winner:
        return proved

    if size > TABLE_SIZE and not selection.fits:
        # Its whole row has been played, and its score is the largest overclaim there.
        overclaims = selection.scores[:1]
    else:
        row = selection.whole_row(selection.leader)[1]
        overclaims, pieces = row.overclaim, row.pieces
    certificate = upper.row_certificate(overclaims, pieces, allowances)
    return replace(
        proved, certificate=certificate, factor=promise.factor, additive=promise.additive
    )
