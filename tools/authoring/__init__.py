"""Keeps what is derived in step with its home: `python -m tools.authoring`."""
