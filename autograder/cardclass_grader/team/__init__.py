"""Marking by a team: sheets that are dealt out, filled in, and read back."""
