"""Probability distributions, in batches: one object holds many members of one shape."""
