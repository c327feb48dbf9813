"""Finds the faulty line by experiment.

Small edits of a copy of the student's code are tried, the likeliest first, until one makes a failed
check pass and breaks no other. That proves the line, and the kind of edit names the cause.
"""

from cardclass.marking.search.explaining import explain_failures, needs_explaining
from cardclass.marking.search.verifying import SEARCH

__all__ = ["SEARCH", "explain_failures", "needs_explaining"]
