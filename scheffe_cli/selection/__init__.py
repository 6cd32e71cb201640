"""Matches between candidates, and the rules that pick a winner."""
