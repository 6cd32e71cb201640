"""Candidates from a YAML spec."""

from scheffe_cli.io.spec.reader import Spec, kind_of_data, load_spec

__all__ = ["Spec", "kind_of_data", "load_spec"]
