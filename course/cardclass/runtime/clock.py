"""The process's CPU time, cheaply."""

import time

#: Asking the system is slow, and the guard wants the time some thousand times a student.
_FRESH_SECONDS = 0.02

_asked_at, _last = float("-inf"), 0.0


def cpu_seconds() -> float:
    """It may lag by a few hundredths of a second."""
    global _asked_at, _last
    if (now := time.monotonic()) - _asked_at > _FRESH_SECONDS:
        _asked_at, _last = now, time.process_time()
    return _last
