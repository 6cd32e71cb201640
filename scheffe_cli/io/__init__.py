"""Reading: tables become a Sample, and specs become Candidates."""
