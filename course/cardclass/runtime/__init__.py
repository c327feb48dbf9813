"""Reads a student's file, and runs its code so that it cannot hang, end or flood the caller."""
