"""One result for each group, on all cores."""

import os
import signal
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from multiprocessing import get_context

from scheffe_cli.data.sample import Sample
from scheffe_cli.distributions.candidates import Candidates
from scheffe_cli.errors import InputError
from scheffe_cli.pipeline.plans import Plan
from scheffe_cli.pipeline.run import run
from scheffe_cli.progress import advance, watcher
from scheffe_cli.result import Result
from scheffe_cli.settings import Settings

Group = tuple[str, Sample | InputError]

# Starting a process costs as much as this many groups against a short fixed list.
_LIGHT_GROUPS_PER_PROCESS = 150
_job: "partial[Result | InputError]"


def run_groups(
    plan: Plan, groups: Mapping[str, Sample | InputError], settings: Settings
) -> Iterator[tuple[str, Result | InputError]]:
    """In the order given. Gates share δ among the groups, so that all pass together."""
    if settings.gated:
        settings = replace(settings, delta=settings.delta / len(groups))
    job = partial(_run_group, plan, settings)
    light = isinstance(plan.make, Candidates) and len(plan.make) <= 50
    worthwhile = len(groups) // (_LIGHT_GROUPS_PER_PROCESS if light else 4)
    for done, pair in enumerate(zip(groups, _outcomes(job, groups, worthwhile), strict=True)):
        advance("Groups", done, len(groups))
        yield pair


def _outcomes(
    job: "partial[Result | InputError]", groups: Mapping[str, Sample | InputError], worthwhile: int
) -> Iterator[Result | InputError]:
    processes = min(os.cpu_count() or 1, worthwhile)
    if processes < 2:
        yield from map(job, groups.items())
        return
    with get_context("spawn").Pool(processes, _start_worker, (job,)) as pool:
        yield from pool.imap(_work, groups.items(), min(len(groups) // (8 * processes) + 1, 32))


def _run_group(plan: Plan, settings: Settings, group: Group) -> Result | InputError:
    name, sample = group
    silenced = watcher.set(None)
    try:
        return sample if isinstance(sample, InputError) else run(plan, sample, settings, name)
    except InputError as error:
        return error
    finally:
        watcher.reset(silenced)


def _start_worker(job: "partial[Result | InputError]") -> None:
    """The job is sent once, so that a worker's groups share its Scheffé sets."""
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(group: Group) -> Result | InputError:
    return _job(group)
