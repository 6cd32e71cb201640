"""Settings are plain Python values, or a plain refusal."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from scheffe_cli import InputError, learn_gaussian
from scheffe_cli.settings import Settings


def test_any_kind_of_number_becomes_a_plain_one(r):
    given = {
        "delta": np.float32(0.05),
        "seed": None,
        "quantiles": np.array([0.5, 0.9], dtype=np.float32),
        "bootstrap": 100.0,
        "max_tv": np.float16(0.5),
        "independent": np.True_,
    }
    plain = Settings(0.05, 0, (0.5, 0.9), 100, max_tv=0.5, independent=True)
    assert json.dumps(asdict(Settings(**given))) == json.dumps(asdict(plain))
    assert json.dumps(learn_gaussian(r.normal(size=200), **given).to_dict())
    assert Settings(seed=2**70 + 1).seed == 2**70 + 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"delta": "0.05"}, "takes a number"),
        ({"delta": None}, "takes a number"),
        ({"delta": float("nan")}, "above 0 and below 1"),
        ({"delta": 5e-324}, "at least 1e-300"),
        ({"seed": 1.5}, "whole number"),
        ({"seed": -1}, "0 or more"),
        ({"bootstrap": True}, "takes a number"),
        ({"bootstrap": float("inf")}, "whole number"),
        ({"bootstrap": 5}, "from 20 to"),
        ({"bootstrap": 20, "delta": 0.001}, "--bootstrap 1000 or more"),
        ({"bootstrap": 1000, "delta": 1e-300}, "Give a larger --delta"),
        ({"quantiles": 0.5}, "takes a list"),
        ({"quantiles": np.array(0.5)}, "takes a list"),
        ({"max_tv": -0.1}, "0 or more"),
        ({"expect": 3}, "name of a candidate"),
        ({"skip_missing": "no"}, "True or False"),
    ],
)
def test_anything_else_is_refused_with_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        Settings(**given)
