"""What is proved: one function for each theorem of docs/methods.md."""
