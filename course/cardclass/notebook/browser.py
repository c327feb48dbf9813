"""What differs in the site, where the kernel is Pyodide and runs inside the student's browser."""

import builtins
import json
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from cardclass.notebook.shell import prepare_shell

IN_BROWSER = sys.platform == "emscripten"

#: How much of C's stack Python may use. From about 100 KB on, Chromium's own stack runs out first.
_STACK_BYTES = 70_000
#: Python is slower here, and its CPU clock runs on while other programs have the processor.
_SLOWNESS = 5


def prepare() -> None:
    """The site's kernel calls this as it starts."""
    _limit_stack()
    _send_none_as_null()
    time.process_time = lambda: time.monotonic() / _SLOWNESS
    # Each look into the student's folder is a round trip to the page, so imports go there last.
    sys.path[:] = sorted(sys.path, key=lambda folder: not folder)
    shell = import_module("IPython").get_ipython()
    # Even without a lesson's first cell: a flooded page cannot take the click on Restart.
    shell.events.register("pre_execute", prepare_shell)
    shell.events.register("pre_execute", lambda: _do_as_ipykernel(shell))


def where_work_lives() -> str:
    said = (
        "It is saved as you type, but clearing the browser's data or closing a private window "
        "deletes it. At the end of each sitting, click Download in the toolbar. To bring that file "
        "back, here or on another computer, drag it into the list of files on the left."
    )
    if Path.cwd().parts[1:2] != ("drive",):
        said += (
            " In this window your code cannot keep files, such as a hall of fame. Reload the page "
            "in an ordinary window, at an address that starts with https."
        )
    return said


def _do_as_ipykernel(shell: Any) -> None:
    """Name the notebook's file, as the page has told it, and ask by way of the kernel."""
    kernel = shell.kernel
    shell.user_ns["__session__"] = kernel.get_parent().get("metadata", {}).get("notebook")
    kernel._input_request = shell.input
    builtins.input = lambda prompt="": kernel._input_request(str(prompt))


def _limit_stack() -> None:
    """Make a `__str__` or a property that calls itself a RecursionError, and not Pyodide's end.

    Plain functions use none of this stack, and keep Python's usual limit.
    """
    c = import_module("pyodide_js")._module
    lowest = c._emscripten_stack_get_base() - _STACK_BYTES
    c._PyUnstable_ThreadState_SetStackProtection(c._PyThreadState_Get(), lowest, _STACK_BYTES)


def _send_none_as_null() -> None:
    """The kernel sends None as `undefined`, so that a hidden button would never show again."""
    comm, parse = import_module("pyodide_kernel.comm").Comm, import_module("js").JSON.parse
    publish = comm.publish_msg

    def publish_msg(self: object, kind: str, data: object = None, **more: object) -> None:
        publish(self, kind, parse(json.dumps(data or {}, default=str)), **more)

    comm.publish_msg = publish_msg
