"""--by: each group against its own candidate, on the cores that are allowed."""

import os
from dataclasses import dataclass

import pytest
from conftest import scheffe

from scheffe_cli import InputError
from scheffe_cli.io.memory import sample_from
from scheffe_cli.pipeline import groups, plans
from scheffe_cli.settings import Settings


def table(r, **means):
    rows = (f"{name},{x}" for name, mean in means.items() for x in r.normal(mean, 1, 3000))
    return "site,ms\n" + "\n".join(rows)


def test_a_gate_judges_each_group_against_the_candidate_of_its_name(r, write, tmp_path):
    saved, reading = tmp_path / "saved.yaml", ["-c", "ms", "--by", "site"]
    scheffe("learn-gaussian", write(table(r, fast=10, slow=20)), *reading, "--save", saved)

    def gate(**means):
        path = write(table(r, **means))
        return scheffe("tournament", path, *reading, "--spec", saved, "--max-tv", 0.15)

    assert gate(fast=10, slow=20).status == 0
    slowed = gate(fast=20, slow=20)
    assert (slowed.status, "'fast'" in slowed.err, "'slow'" in slowed.err) == (1, True, False)
    assert "no check, for 'slow'" in gate(fast=10).err
    unknown = gate(fast=10, new=10)
    assert (unknown.status, "group 'new'" in unknown.err) == (2, True)


def run_all(samples):
    named = {str(at): sample for at, sample in enumerate(samples)}
    plan = plans.tournament([{"family": "normal", "fit": True}], "min-distance", None)
    return list(groups.run_groups(plan, list(named), named.items(), Settings()))


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs affinity")
def test_one_allowed_core_starts_no_worker(r, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    monkeypatch.setattr(groups, "ProcessPoolExecutor", None)
    assert len(run_all([sample_from(r.normal(size=50))] * 12)) == 12


@dataclass
class EndsItsReader:
    def __reduce__(self):
        return os._exit, (1,)


def test_a_dead_worker_is_reported(r, monkeypatch):
    monkeypatch.setattr(groups, "allowed_cores", lambda: 2)
    with pytest.raises(InputError, match="worker for --by was killed"):
        run_all([sample_from(r.normal(size=50))] * 11 + [EndsItsReader()])
