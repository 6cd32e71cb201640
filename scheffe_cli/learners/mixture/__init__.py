"""A mixture of normal distributions from the data."""

from scheffe_cli.learners.mixture.finalists import learn_mixture

__all__ = ["learn_mixture"]
