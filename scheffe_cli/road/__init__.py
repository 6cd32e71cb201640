"""The one road of every command: make candidates, play, pick, bound, and gather the result."""
