"""Keeps what is derived in step with its home: `python -m tests.authoring`."""
