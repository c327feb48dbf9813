"""Runs a module of the kit in another Python, which need not have the kit installed.

    python guest.py MODULE ARGUMENT...

The folders in CARDCLASS_LIBRARIES are the grader's own. The kit must come from there, so that it
is the same version. Any other library comes from there only if this Python lacks it.
"""

import os
import runpy
import sys
from importlib import import_module

if __name__ == "__main__":
    own, lent = list(sys.path), os.environ["CARDCLASS_LIBRARIES"].split(os.pathsep)
    sys.path[:] = [*(entry for entry in own if not entry.endswith("-packages")), *lent]
    import_module("cardclass")
    import_module("cardclass_grader")
    sys.path[:] = [*own, *lent]
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
