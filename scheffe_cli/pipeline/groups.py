"""One result for each group, on the cores that this process is allowed."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from multiprocessing import active_children, get_context

from scheffe_cli.cores import allowed_cores
from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.candidates import Candidates, Entry
from scheffe_cli.errors import InputError
from scheffe_cli.pipeline.plans import Plan
from scheffe_cli.pipeline.run import run
from scheffe_cli.progress import advance, watcher
from scheffe_cli.result import Result
from scheffe_cli.settings import Settings
from scheffe_cli.words import BLANK

Group = tuple[str, Sample | InputError]
Outcome = tuple[str, Result | InputError]

# Starting a process costs as much as this many groups against a short fixed list, or fitted.
_LIGHT_GROUPS_PER_PROCESS, _FITTED_GROUPS_PER_PROCESS = 150, 4
# Groups travel to a worker in lots of at most so many, or of about so many values.
_LOT_GROUPS, _LOT_VALUES = 32, 1_000_000


@dataclass(frozen=True, eq=False)
class _Job:
    plan: Plan
    settings: Settings
    own_candidates: bool
    """Whether each group is judged against the candidate of its own name alone."""

    def __call__(self, group: Group) -> Outcome:
        name, sample = group
        silenced = watcher.set(None)
        try:
            if isinstance(sample, InputError):
                return name, sample
            return name, run(self._plan_for(name), sample, self.settings, name)
        except InputError as error:
            return name, error.with_traceback(None)
        finally:
            watcher.reset(silenced)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return _named_entries(self.plan)

    def _plan_for(self, name: str) -> Plan:
        if not self.own_candidates:
            return self.plan
        if (entry := self._entries.get(name or BLANK)) is None:
            raise InputError(
                "the spec's candidates are named after groups, but none after this one. "
                "Add one, or save the spec again from data that have this group."
            )
        assert isinstance(self.plan.make, Candidates)
        return replace(self.plan, make=Candidates([entry], self.plan.make.labels))


def _named_entries(plan: Plan) -> dict[str, Entry]:
    entries = plan.make.entries if isinstance(plan.make, Candidates) else ()
    return {entry.name: entry for entry in entries if isinstance(entry.name, str)}


def absent_groups(plan: Plan, names: Sequence[str]) -> list[str]:
    """The groups that the spec has a candidate for, and the data no rows."""
    entries, present = _named_entries(plan), {name or BLANK for name in names}
    return [] if present.isdisjoint(entries) else [name for name in entries if name not in present]


def run_groups(
    plan: Plan, names: Sequence[str], groups: Iterable[Group], settings: Settings
) -> Iterator[Outcome]:
    """In the order given. Gates share δ among the groups, so that all pass together."""
    if settings.gated:
        settings = replace(settings, delta=settings.delta / len(names))
    named = not _named_entries(plan).keys().isdisjoint(name or BLANK for name in names)
    job = _Job(plan, settings, own_candidates=named and settings.max_tv is not None)
    light = isinstance(plan.make, Candidates) and (len(plan.make) <= 50 or job.own_candidates)
    worthwhile = len(names) // (_LIGHT_GROUPS_PER_PROCESS if light else _FITTED_GROUPS_PER_PROCESS)
    if (processes := min(allowed_cores(), worthwhile)) < 2:
        outcomes: Iterable[Outcome] = map(job, groups)
    else:
        most = min(len(names) // (8 * processes) + 1, _LOT_GROUPS)
        outcomes = _in_workers(job, _lots(groups, most), processes)
    for done, outcome in enumerate(outcomes):
        advance("Groups", done, len(names))
        yield outcome


def _lots(groups: Iterable[Group], most: int) -> Iterator[list[Group]]:
    lot, values = [], 0
    for name, sample in groups:
        lot.append((name, sample))
        values += len(sample.values) if isinstance(sample, Sample) else 0
        if len(lot) == most or values >= _LOT_VALUES:
            yield lot
            lot, values = [], 0
    yield lot


def _in_workers(job: _Job, lots: Iterable[list[Group]], processes: int) -> Iterator[Outcome]:
    """Only a few lots are under way at a time, so that memory does not grow with the groups."""
    others = set(active_children())
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _start_worker, (job,))
    pending: deque[Future[list[Outcome]]] = deque()
    try:
        for lot in lots:
            pending.append(pool.submit(_work, lot))
            if len(pending) > 2 * processes:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor:
        raise InputError(
            "a worker for --by was killed, perhaps for lack of memory. Free some, or allow fewer "
            "cores, as with `taskset -c 0`."
        ) from None
    finally:
        # An interrupted run does not wait for the lots under way.
        for worker in set(active_children()) - others if pending else ():
            worker.terminate()
        pool.shutdown(cancel_futures=True)


_job: _Job


def _start_worker(job: _Job) -> None:
    """The job is sent once, so that a worker's groups share its Scheffé sets."""
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(lot: list[Group]) -> list[Outcome]:
    return list(map(_job, lot))
