"""Finite lists that hold a near neighbour of every member of a family: their sizes and members."""
