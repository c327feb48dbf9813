"""Runs a suite of checks on a student's code, and reports the marks."""
