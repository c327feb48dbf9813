"""Marks submissions in confined processes, so that none can forge a grade or harm the course.

    pool ──▶ worker (one a core) ─┬─▶ checker (one a submission): the checks, and the grade
                                  │      ▲ protocol
                                  └─▶ runner (one a submission): the student's code

The pool hands out files. A worker has a pair `forked` or `spawned` for each, and watches it through
`meter` and `journal`. `audit`, `os_limits` and `path_policy` confine the pair. `protocol` carries
its messages, and `encoding` their values, as `copies` or as `handles`.
"""
