"""Sample runs, and comparing a student's conversation with one."""
