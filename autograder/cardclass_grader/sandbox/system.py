"""What this system offers for confining a student's code."""

import os
import sys
from dataclasses import dataclass

#: Set to 1, this takes the route of Windows anywhere: no fork, and no help from the kernel.
PORTABLE = "CARDCLASS_PORTABLE"

#: The first version of Landlock that covers each thing.
_LANDLOCK_SINCE = {"files": 1, "the network": 4, "signals to other processes": 6}
_WITH_FILES = "Code that gets round that still cannot read the course or change a grade."
_WITHOUT_FILES = (
    "Code that gets round that can read the course's files and the checks' memory, and change a "
    "grade."
)


@dataclass(frozen=True)
class Confinement:
    #: Whether the kernel guards files, the network and other processes.
    complete: bool
    description: str


def confinement() -> Confinement:
    """How well students' code is confined here, in a sentence or two for the instructor."""
    version = landlock_version()
    unguarded = [thing for thing, since in _LANDLOCK_SINCE.items() if version < since]
    if not unguarded:
        return Confinement(
            True,
            "Students' code ran apart from the checks, confined by the kernel (Landlock): it could "
            "use only its own folder and Python's libraries, with limits on time and memory.",
        )
    return Confinement(
        False,
        "Students' code is only partly confined on this system. It runs apart from the checks, "
        f"with limits on time and memory, but only Python itself guards {', '.join(unguarded)}. "
        f"{_WITH_FILES if version else _WITHOUT_FILES} For full confinement, grade on Linux 6.12 "
        "or later with Landlock.",
    )


def can_fork() -> bool:
    return hasattr(os, "fork") and os.environ.get(PORTABLE) != "1"


def landlock_version() -> int:
    """The kernel's version of Landlock, or 0 where there is none to use."""
    if sys.platform != "linux" or not can_fork():
        return 0
    import py_landlock

    try:
        return int(py_landlock.get_abi_version())
    except py_landlock.LandlockError:
        return 0
