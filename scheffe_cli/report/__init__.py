"""One Result, as text, JSON, a spec or a figure."""
