"""Unmarked notes on the design of code that works."""
