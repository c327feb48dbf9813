"""Grades a class: takes the work in, marks it, saves, publishes and exports the marks."""
