"""Measurements beside the peers. `make bench` runs them all and writes docs/benchmarks.md."""
