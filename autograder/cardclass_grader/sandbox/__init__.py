"""Marks submissions in confined processes, so that none can harm the course or stop the batch.

    pool ──▶ worker (one a core; loads the checks once) ──▶ child (one a submission; confined)

The pool hands out files, a worker supervises its child, and only the child runs a student's code.
"""

from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.sandbox.system import Confinement, confinement

__all__ = ["Confinement", "confinement", "mark_each"]
