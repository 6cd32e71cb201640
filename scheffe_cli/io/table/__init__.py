"""Samples from tables: text, Parquet, JSON or a workbook, in files or on standard input."""

from scheffe_cli.io.table.options import TableOptions
from scheffe_cli.io.table.reader import open_table, read_table
from scheffe_cli.io.tally import NoSamples

__all__ = ["NoSamples", "TableOptions", "open_table", "read_table"]
