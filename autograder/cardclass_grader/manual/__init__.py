"""Marking by hand outside Formgrader: marking sheets that go out and come back."""
