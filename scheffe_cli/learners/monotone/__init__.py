"""A falling or rising distribution from the data. Inside, rising data are mirrored so all fall."""

from scheffe_cli.learners.monotone.learner import learn_monotone
from scheffe_cli.learners.monotone.support import monotone_range

__all__ = ["learn_monotone", "monotone_range"]
