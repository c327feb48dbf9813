"""The batch goes on, says when the fault is no student's, and leaves nothing behind."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from cardclass.errors import CardclassError, Unreadable
from cardclass.limits import Limits
from cardclass_grader.sandbox import scratch
from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.sandbox.system import PORTABLE
from tests.sandbox.support import (
    DOUBLE,
    SQUARE,
    cell_notes,
    eventually,
    hand_in,
    mark_class,
    needs_landlock,
    processes_in,
    with_spare,
)

PATIENT = Limits(check_seconds=1000, submission_seconds=1000)
BLOCKS = "open('begun', 'w'); import threading; threading.Event().wait()"
GRADE = """
import sys
from pathlib import Path
from cardclass.limits import Limits
from cardclass_grader.sandbox.pool import mark_each

limits = Limits(check_seconds=1000, submission_seconds=1000)
list(mark_each("sums", Path(sys.argv[1]), [("ann", Path(sys.argv[2]))], limits=limits, jobs=1))
"""


def wait_until_blocked(temporary):
    eventually(lambda: list(temporary.glob("*/work/*/begun")))


def test_every_file_is_answered_and_nothing_is_left(course, temporary):
    files = [hand_in(course, f"student{n}", DOUBLE, SQUARE) for n in range(7)]
    files[2][1].write_bytes(b"%PDF-1.7")
    files[3][1].unlink()
    reports = dict(mark_each("sums", course, iter(files), limits=Limits(), jobs=2))
    assert "a PDF" in str(reports.pop("student2"))
    assert isinstance(reports.pop("student3"), Unreadable)
    assert [report.score() for report in reports.values()] == [3] * 5
    assert processes_in(temporary) == []
    assert list(temporary.iterdir()) == []


def test_no_files_start_no_worker(course, temporary):
    marking = mark_each("sums", course, [], limits=Limits(), jobs=2)
    assert list(temporary.iterdir()) == []
    assert list(marking) == []


def test_a_submission_finds_nothing_of_the_one_before(course, temporary):
    litter = (
        "import os, random\nrandom.litter = 1\nopen('litter', 'w')\n"
        "for _ in range(60):\n    os.mkdir('d' * 30); os.chdir('d' * 30)\nos.chmod('.', 0)"
    )
    look = "import os, random\nassert not os.listdir() and not hasattr(random, 'litter')"
    everyone = {"ann": with_spare(litter), "bob": with_spare(look)}
    reports = mark_class(course, everyone, limits=Limits(), jobs=1)
    assert cell_notes(reports["ann"]) == cell_notes(reports["bob"]) == []
    assert list(temporary.iterdir()) == []


def test_the_order_of_a_set_is_the_same_in_every_worker(course):
    cells = "def double(n):\n    return ''.join(set('abcdefghijklmnop'))", SQUARE
    first, second = (mark_class(course, {"ann": cells})["ann"] for _ in range(2))
    assert first.results[0].status == "failed"
    assert first == second


def test_a_broken_check_file_is_the_courses_fault(course):
    (course / "source" / "sums" / "sums_checks.py").write_text("1 / 0", encoding="utf-8")
    with pytest.raises(CardclassError, match=r"sums_checks\.py, line 1: ZeroDivisionError"):
        mark_class(course, {"ann": (DOUBLE, SQUARE)})


def test_a_worker_that_cannot_start_says_why(course):
    checks = course / "source" / "sums" / "sums_checks.py"
    checks.write_text("raise SystemExit('no luck')", encoding="utf-8")
    with pytest.raises(CardclassError, match="failed: no luck"):
        mark_class(course, {"ann": (DOUBLE, SQUARE)})


def test_a_full_disk_is_an_error_and_not_a_lost_mark(tmp_path, monkeypatch):
    scratch.require_room(tmp_path)
    monkeypatch.setattr(scratch.shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    with pytest.raises(CardclassError, match="is full"):
        scratch.require_room(tmp_path)


@needs_landlock
def test_a_worker_that_dies_is_replaced_and_takes_its_child_along(course, temporary):
    files = [hand_in(course, "ann", BLOCKS), hand_in(course, "bob", DOUBLE, SQUARE)]
    marking = mark_each("sums", course, files, limits=PATIENT, jobs=1)
    wait_until_blocked(temporary)
    hand_in(course, "ann", DOUBLE, SQUARE)
    min(processes_in(temporary), key=lambda process: len(process.info["cwd"])).kill()
    assert [report.score() for _, report in marking] == [3, 3]
    eventually(lambda: not processes_in(temporary))


def test_closing_the_iterator_ends_every_process(course, temporary):
    marking = mark_each("sums", course, [hand_in(course, "ann", BLOCKS)], limits=PATIENT, jobs=1)
    wait_until_blocked(temporary)
    marking.close()
    eventually(lambda: not processes_in(temporary))
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("portable", ["0", "1"], ids=["fork", "portable"])
def test_no_process_outlives_a_killed_grader(course, temporary, monkeypatch, portable):
    monkeypatch.setenv(PORTABLE, portable)
    _, path = hand_in(course, "ann", BLOCKS)
    with subprocess.Popen([sys.executable, "-c", GRADE, course, path]) as grader:
        try:
            wait_until_blocked(temporary)
            # The worker, a checker and a runner, and with `fork` the runner's parent.
            assert len(processes_in(temporary)) == (3 if portable == "1" else 4)
        finally:
            grader.kill()
    eventually(lambda: not processes_in(temporary))
    assert list(temporary.iterdir()) == []


@needs_landlock
def test_a_process_that_got_past_the_audit_hook_ends_with_its_submission(course, temporary):
    # ctypes is let through while a module is imported, since numpy needs that.
    daemon = "import ctypes\nc = ctypes.CDLL(None)\nif c.fork() == 0:\n    c.setsid(); c.sleep(60)"
    cell = f"import pathlib, sys\npathlib.Path('d.py').write_text({daemon!r})\n"
    cell += "sys.path.append('.')\nimport d\nsum(range(10**6))"
    files = [hand_in(course, "ann", *with_spare(cell)), hand_in(course, "bob", BLOCKS)]
    marking = mark_each("sums", course, files, limits=PATIENT, jobs=1)
    _, report = next(marking)
    assert (report.score(), cell_notes(report)) == (3, [])
    wait_until_blocked(temporary)
    assert len(processes_in(temporary)) == 4  # as for any runner that is blocked
    marking.close()


def test_a_file_that_wrecks_its_journal_does_not_stop_the_batch(course):
    wreck = (
        "import contextlib, os\nfor number in range(3, 30):\n"
        "    with contextlib.suppress(OSError):\n"
        "        os.ftruncate(number, 0)\n        os.abort()"
    )
    reports = mark_class(course, {"ann": [wreck], "bob": (DOUBLE, SQUARE)}, jobs=1)
    assert reports["bob"].all_passed


def test_when_no_child_can_run_no_file_is_blamed(course):
    checks = course / "source" / "sums" / "sums_checks.py"
    with checks.open("a", encoding="utf-8") as file:
        file.write("import faulthandler\nfaulthandler.enable = lambda *_, **__: 1 / 0")
    with pytest.raises(CardclassError, match="cannot run here: ZeroDivisionError") as raised:
        mark_class(course, {"ann": (DOUBLE, SQUARE)})
    assert not isinstance(raised.value, Unreadable)
