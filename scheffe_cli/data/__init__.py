"""The data, and what each value stands for."""
