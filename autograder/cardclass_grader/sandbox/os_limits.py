"""The limits that the kernel enforces, which hold whatever the student's code does to Python."""

import ctypes
import math
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from cardclass.limits import Limits
from cardclass_grader.sandbox.path_policy import PathPolicy
from cardclass_grader.sandbox.scratch import MB
from cardclass_grader.sandbox.system import landlock_version

#: A Python that was built for an old Linux, as some of conda-forge's are, lacks the name.
_O_PATH = getattr(os, "O_PATH", 0o10000000)
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_CAPABILITY_VERSION_3 = 0x20080522
#: Root may need this one to read a Python that another user installed. Landlock still applies.
_CAP_DAC_OVERRIDE = 1 << 1

_libc = ctypes.CDLL(None)


class OsLimits:
    """Prepared once in a worker, so that each child has only to step inside."""

    def __init__(self, path_policy: PathPolicy, scratch: Path, limits: Limits) -> None:
        self._limits = limits
        self._ruleset = _landlock_ruleset(path_policy, scratch) if landlock_version() else None
        self._worker = os.getpid()
        if sys.platform == "linux":
            # Whatever a child leaves running falls to the worker, which can then end it.
            _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def limit_resources(self) -> None:
        """Limit this process's resources, and tie its life to the worker's."""
        os.setsid()
        _lower(resource.RLIMIT_CORE, 0)
        # A little over the worker's limit for all files, so that it is the worker that says so.
        _lower(resource.RLIMIT_FSIZE, (self._limits.file_mb + 16) * MB)
        # The worker counts CPU time. This ends a child whose worker is gone.
        _lower(resource.RLIMIT_CPU, math.ceil(2 * self._limits.submission_seconds) + 10)
        if sys.platform == "linux":
            in_use = psutil.Process().memory_info().data
            _lower(resource.RLIMIT_DATA, in_use + self._limits.memory_mb * MB)
            _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        if os.getppid() != self._worker:
            os._exit(1)

    def confine(self) -> None:
        """Give up, for good, all but the open paths and the scratch folder."""
        if sys.platform == "linux" and os.geteuid() == 0:
            header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
            _libc.capset(header, (ctypes.c_uint32 * 6)(_CAP_DAC_OVERRIDE, _CAP_DAC_OVERRIDE))
        if self._ruleset is not None:
            import py_landlock.prctl

            py_landlock.prctl.set_no_new_privs()
            py_landlock.restrict_self(py_landlock.RulesetFd(self._ruleset), None)
            # The ruleset is shared with the worker: a rule added to it would reach later children.
            os.close(self._ruleset)


def _lower(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (int(value), int(value)))


def _landlock_ruleset(path_policy: PathPolicy, scratch: Path) -> int:
    """A ruleset that refuses all that Landlock can, apart from the files listed here."""
    import py_landlock
    from py_landlock import AccessFs, abi

    version = py_landlock.get_abi_version()
    supported = abi.get_supported_fs(version)
    ruleset = py_landlock.create_ruleset(
        py_landlock.RulesetAttr(
            supported, abi.get_supported_net(version), abi.get_supported_scope(version)
        )
    )

    def allow(path: Path, access: AccessFs) -> None:
        with suppress(FileNotFoundError, PermissionError):
            place = os.open(path, _O_PATH)
            py_landlock.add_rule(ruleset, py_landlock.PathBeneathAttr(access & supported, place))
            os.close(place)

    read = AccessFs.READ_FILE | AccessFs.READ_DIR
    for tree in path_policy.open_trees():
        allow(tree, read if os.path.isdir(tree) else AccessFs.READ_FILE)  # noqa: PTH112
    for folder in map(Path, path_policy.import_path):
        if folder.is_dir():
            allow(folder, AccessFs.READ_DIR)
    allow(Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    never = AccessFs.EXECUTE | AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK
    allow(scratch, supported & ~never)
    return int(ruleset)
