"""What the checker and the runner have in common: each moves into the job's folder, for good."""

import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cardclass_grader.sandbox.audit import Auditor
from cardclass_grader.sandbox.launch import own_folder_variables
from cardclass_grader.sandbox.path_policy import PathPolicy


@dataclass(frozen=True)
class Walls:
    path_policy: PathPolicy
    #: These add the kernel's limits and its guards, where there are any.
    bound: Callable[[], None] = lambda: None
    confine: Callable[[], None] = lambda: None

    def enter(self, folder: Path, flag: Callable[[str], None]) -> None:
        """`flag` is told of what is refused from now on."""
        os.chdir(folder)
        os.environ.update(own_folder_variables(folder))
        tempfile.tempdir = str(folder)
        sys.argv[:] = [""]
        sys.dont_write_bytecode = True
        self.confine()
        Auditor(self.path_policy, folder, flag).install()
