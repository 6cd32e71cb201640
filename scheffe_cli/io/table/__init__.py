"""Samples from a CSV or Parquet file, or from standard input."""

from scheffe_cli.io.table.options import TableOptions
from scheffe_cli.io.table.reader import read_table

__all__ = ["TableOptions", "read_table"]
