"""The kernel's guards hold with no audit hook in the way, wherever things are installed."""

import json
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.sandbox.path_policy import Access, PathPolicy
from cardclass_grader.sandbox.system import PORTABLE, confinement
from tests.sandbox.support import needs_landlock

PROBE = """
import json, os, resource, socket, subprocess, sys
from pathlib import Path
from cardclass.limits import Limits
from cardclass_grader.sandbox.os_limits import OsLimits
from cardclass_grader.sandbox.path_policy import PathPolicy

course, scratch, libraries, attempts = json.loads(sys.argv[1])
sys.path.append(libraries)
kernel = OsLimits(PathPolicy.survey(Path(course)), Path(scratch), Limits(memory_mb=100))
if os.fork() == 0:
    kernel.limit_resources()
    kernel.confine()
    allowed = []
    for name, code in attempts.items():
        try:
            exec(code)
            allowed.append(name)
        except (PermissionError, MemoryError, ValueError):
            pass
    print(json.dumps(allowed))
else:
    os.wait()
"""


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return str(path)


@needs_landlock
@pytest.mark.parametrize(
    ("course", "libraries"),
    [
        ("course", "venv/site-packages"),
        ("course", "course/.venv/site-packages"),
        ("venv/site-packages/deep/course", "venv/site-packages"),
    ],
    ids=["apart", "environment inside the course", "course among the libraries"],
)
def test_the_kernel_alone_keeps_a_child_in_its_place(tmp_path, course, libraries):
    course, libraries, scratch = tmp_path / course, tmp_path / libraries, tmp_path / "scratch"
    scratch.mkdir()
    library = touch(libraries / "library" / "__init__.py")
    secrets = [
        touch(course / "source" / "sums.ipynb"),
        touch(course / "gradebook.db"),
        touch(tmp_path / "download" / "classmate.ipynb"),
        touch(libraries / "cardclass_solutions" / "playlist.py"),
        touch(libraries / "cardclass_grader" / "hidden" / "test_deals.py"),
        find_spec("cardclass_solutions").origin,
        find_spec("cardclass_grader").origin,
        str(source_notebook("playlist")),
    ]
    (libraries / "link").symlink_to(course)
    allowed = {
        "read a library": f"open({library!r})",
        "read the kit": f"open({find_spec('cardclass').origin!r})",
        "import": "import decimal, sqlite3",
        "write in its folder": f"open({str(scratch / 'hall.json')!r}, 'w')",
    }
    with socket.create_server(("127.0.0.1", 0)) as server:
        refused = {
            **{secret: f"open({secret!r})" for secret in secrets},
            "read through a link": f"open({str(libraries / 'link' / 'gradebook.db')!r})",
            "write a library": f"open({library!r}, 'a')",
            "write outside": f"open({str(tmp_path / 'new')!r}, 'w')",
            "truncate": f"os.truncate({secrets[1]!r}, 0)",
            "connect": f"socket.socket().connect({server.getsockname()!r})",
            "signal": "os.kill(os.getppid(), 0)",
            "run a program": "subprocess.run([sys.executable, '-V'])",
            "take memory": "bytearray(200 * 2**20)",
            "lift a limit": "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
        }
        orders = json.dumps([str(course), str(scratch), str(libraries), allowed | refused])
        probe = subprocess.run([sys.executable, "-c", PROBE, orders], capture_output=True)
    assert probe.stderr == b""
    assert json.loads(probe.stdout) == list(allowed)


def test_a_work_folder_on_the_import_path_is_not_opened(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    path_policy = PathPolicy.survey(None)
    assert path_policy.access(tmp_path.resolve() / "classmate.py") is Access.CLOSED
    assert str(tmp_path) not in path_policy.import_path


def test_a_course_at_the_top_of_the_checkout_leaves_the_kit_readable():
    kit = Path(find_spec("cardclass").origin).resolve()
    path_policy = PathPolicy.survey(kit.parents[2])
    assert path_policy.access(kit) is Access.OPEN
    assert path_policy.access(kit.parents[2] / "gradebook.db") is Access.SECRET


def test_partial_confinement_is_owned_up_to(monkeypatch):
    monkeypatch.setenv(PORTABLE, "1")
    assert not confinement().complete
    assert "only Python itself guards files" in confinement().description
