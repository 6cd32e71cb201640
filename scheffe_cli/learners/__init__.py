"""The ways of making candidates from the data."""
