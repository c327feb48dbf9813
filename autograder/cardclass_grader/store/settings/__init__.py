"""A course's settings, which stand in its cardclass.toml."""
