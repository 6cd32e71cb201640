"""The data, and how they were rounded."""
