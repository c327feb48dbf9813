"""Finds the faulty line by experiment.

Small edits of a copy of the student's code are tried, the likeliest first, until one makes a failed
check pass and breaks no other. That proves the line, and the kind of edit names the cause.
The search runs beside the student's code, so it knows only the visible checks.
"""
