"""Scheffé sets, matches, selection rules and bounds. docs/methods.md has the proofs."""
