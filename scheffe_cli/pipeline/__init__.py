"""The steps of every command, joined: make candidates, play, pick and bound."""
