"""Mutation testing of the reference, with the grading checks as the tests."""
