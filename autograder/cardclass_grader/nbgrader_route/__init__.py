"""The module path that a course's nbgrader_config.py names. It never changes."""
