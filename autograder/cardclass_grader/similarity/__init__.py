"""`cardclass compare`: which work is alike in ways that are rare in its class.

    collect ──▶ answers ──▶ features ──▶ neighbours, scoring ──▶ pairs ──▶ page
                                                              questions ──┘

docs/comparing.md gives the method. Nothing here writes a mark, or anything that a student sees.
"""
