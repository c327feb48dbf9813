"""Marks the attempts, computes the grades, and publishes and exports them."""
