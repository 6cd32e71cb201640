"""Candidates made from the data: one binned fitter, and the learners built on it."""
