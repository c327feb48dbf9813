"""What differs on Windows, on macOS and in other builds of Python, as far as it shows here."""

import os

import pytest

from cardclass.errors import CardclassError
from tests.grading.support import write_files
from tests.runtime.support import CODE, edited
from tests.sandbox.support import (
    DOUBLE,
    SQUARE,
    cell_notes,
    make_course,
    mark_class,
    needs_fork,
    needs_landlock,
    with_spare,
)
from tests.support import cardclass


def course_that_runs(folder, code):
    """A course whose checks run `code` in every grading process, to make it another machine."""
    checks = make_course(folder) / "source" / "sums" / "sums_checks.py"
    checks.write_text(f"{checks.read_text(encoding='utf-8')}\n{code}", encoding="utf-8")
    return folder


@needs_landlock
def test_a_python_without_o_path_grades(tmp_path):
    course = course_that_runs(tmp_path, "import os\ndel os.O_PATH")
    assert mark_class(course, {"ann": (DOUBLE, SQUARE)})["ann"].all_passed


def test_waiting_is_counted_where_a_blocked_process_is_called_running(tmp_path):
    course = course_that_runs(
        tmp_path, "import psutil\npsutil.Process.status = lambda _: 'running'"
    )
    # It would wake long before the limit on wall time.
    waits = with_spare("import threading; threading.Event().wait(25)")
    report = mark_class(course, {"ann": waits}, portable=True)["ann"]
    assert report.all_passed and "was waiting" in cell_notes(report)[0]


@pytest.mark.parametrize(
    ("portable", "fault"),
    [
        (True, "import sys\nif 'spawned' in sys.argv[0]:\n    sys.exit('no such DLL')"),
        pytest.param(
            False,
            "import os\ndef refuse():\n    raise OSError('no such DLL')\nos.setsid = refuse",
            marks=needs_fork,
        ),
    ],
    ids=["spawned", "forked"],
)
def test_a_child_that_cannot_start_says_why(tmp_path, portable, fault):
    with pytest.raises(CardclassError, match=r"cannot run here: .*no such DLL"):
        mark_class(course_that_runs(tmp_path, fault), {"ann": (DOUBLE,)}, portable=portable)


def test_check_writes_to_the_pipe_of_windows(tmp_path):
    write_files(tmp_path, {"work.py": edited(("> 20", "> 22"))})
    environment = os.environ | {"PYTHONIOENCODING": "cp1252:surrogateescape"}
    ran = cardclass("check", "blackjoker", tmp_path / "work.py", env=environment)
    assert ran.returncode == 1 and b"Traceback" not in ran.stderr
    assert b"\n+ A card" in ran.stdout and b"\nx " in ran.stdout


def test_check_does_not_wait_for_a_students_timer(tmp_path):
    write_files(tmp_path, {"work.py": f"{CODE}import threading\nthreading.Timer(999, int).start()"})
    ran = cardclass("check", "blackjoker", tmp_path / "work.py")
    assert ran.returncode == 0 and b"Total" in ran.stdout
