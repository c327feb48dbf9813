"""A run that is killed, or runs out of disk, or finds the course in use, loses nothing."""

import copy
import errno
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.course import connection, lock
from cardclass_grader.course.files import files_in
from cardclass_grader.course.layout import open_course
from cardclass_grader.grading import autograde
from cardclass_grader.grading.pipeline import grade
from tests.grading.support import (
    answered,
    code_cell,
    query,
    scores,
    sheet,
    slipped_notebook,
    write_files,
)
from tests.samples import worked_notebook
from tests.support import CARDCLASS, cardclass, mark

A = "playlist"


@pytest.fixture
def many(tmp_path):
    """They differ, since the same files are marked only once."""
    files = {
        f"student{n:02}.ipynb": answered(worked_notebook(A), f"Reason {n}.") for n in range(20)
    }
    return write_files(tmp_path / "in", files)


def assert_whole(course):
    """The gradebook is sound, and holds each student's marks entirely or not at all."""
    assert query(course, "PRAGMA integrity_check") == [("ok",)]
    totals = query(course, "SELECT sum(auto_score) FROM grade GROUP BY notebook_id")
    assert totals == [(100,)] * len(query(course, "SELECT id FROM submitted_assignment"))


def kill_once(course, pattern, *arguments):
    """Start `grade`, and kill it as soon as the course holds a file like `pattern`."""
    assert not any(course.glob(pattern))
    command = [CARDCLASS, "grade", A, *arguments, "--course", course, "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while not any(course.glob(pattern)):
            assert run.poll() is None, f"the run ended before it wrote {pattern}"
            time.sleep(0.005)
        run.kill()
    assert run.returncode != 0 and not (course / "grades").exists(), "the kill came too late"


@pytest.mark.slow
def test_a_rerun_finishes_after_kills_at_each_stage(many, tmp_path):
    course = tmp_path / "new"
    kill_once(course, "submitted/*", many)
    kill_once(course, "release/playlist", many)
    # The last student's code waits until it is stopped, so the run cannot end before the kill.
    waits = worked_notebook(A)
    waits["cells"] += [code_cell("import threading\nthreading.Event().wait()")] * 2
    write_files(many, {"student19.ipynb": waits})
    kill_once(course, "feedback/*", many)
    assert_whole(course)
    saved = len(query(course, "SELECT id FROM submitted_assignment"))
    assert 0 < saved < 20
    write_files(many, {"student19.ipynb": worked_notebook(A)})
    outcome = grade(course, A, many)
    assert 20 - saved <= outcome.marked < 20
    assert list(scores(course, A).values()) == [100] * 20
    assert len(list(course.glob("feedback/*/playlist/playlist.html"))) == 20
    assert len(list(course.glob("release/*/*.ipynb"))) == 4


def test_a_full_disk_at_any_write_is_said_and_a_rerun_finishes(course, tmp_path, monkeypatch):
    """A resubmission is graded with each write in turn failing halfway."""
    folder = write_files(tmp_path / "in", {"ann.ipynb": slipped_notebook(A)})
    grade(course, A, folder)
    write_files(folder, {"ann.ipynb": worked_notebook(A), "bob.ipynb": worked_notebook(A)})
    report = mark(A, worked_notebook(A))
    # The marking itself is not the subject here, and would take most of the time.
    monkeypatch.setattr(
        autograde,
        "mark_each",
        lambda _, course, files, **options: ((name, copy.deepcopy(report)) for name, _ in files),
    )
    write_bytes = Path.write_bytes
    for room in count():
        trial = shutil.copytree(course, tmp_path / f"trial{room}")
        writes = count()

        def until_full(path, data, room=room, writes=writes):
            if next(writes) < room:
                return write_bytes(path, data)
            write_bytes(path, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", until_full)
            try:
                grade(trial, A, folder)
                break
            except CardclassError as error:
                assert "disk is full" in str(error)
        assert "ann" in sheet(trial, A)
        grade(trial, A, folder)
        assert_whole(trial)
        assert scores(trial, A) == {"ann": 100, "bob": 100}
        for stage in ("autograded", "feedback"):
            assert len(files_in(trial / stage)) == 6
            assert all(b"a slip" not in p.read_bytes() for p in files_in(trial / stage).values())
        assert not list(trial.rglob("*.part"))
    assert room >= 15


def test_a_gradebook_that_cannot_grow_stays_whole(course, many):
    resource = pytest.importorskip("resource")
    size = (course / "gradebook.db").stat().st_size

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size + 30_000, resource.RLIM_INFINITY))

    done = cardclass("grade", A, many, "--course", course, preexec_fn=limit_file_size)
    assert done.returncode == 2
    assert done.stderr.decode().startswith(f"The disk is full at {course}.")
    assert_whole(course)
    grade(course, A)
    assert list(scores(course, A).values()) == [100] * 20


def test_a_second_run_waits_for_the_first(course, tmp_path):
    folder = write_files(tmp_path / "in", {"ann.ipynb": worked_notebook(A)})
    with lock.changing(open_course(course)):
        command = [CARDCLASS, "grade", A, folder, "--course", course]
        second = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert b"Waiting for another run" in second.stderr.readline()
        assert not (course / "submitted").exists()
    second.communicate()
    assert scores(course, A) == {"ann": 100}


def test_a_second_run_gives_up_clearly(course, many, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE_SECONDS", 0.1)
    with lock.changing(open_course(course)), pytest.raises(CardclassError, match="still working"):
        grade(course, A, many)


@pytest.mark.parametrize("kind", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_gradebook_is_refused_clearly(course, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(connection, "PATIENCE_SECONDS", 0.1)
    folder = write_files(tmp_path / "in", {"ann.ipynb": worked_notebook(A)})
    with closing(sqlite3.connect(course / "gradebook.db")) as formgrader:
        formgrader.execute(f"BEGIN {kind}")
        with pytest.raises(CardclassError, match="locked by another program, such as Formgrader"):
            grade(course, A, folder)
    grade(course, A, folder)
    assert scores(course, A) == {"ann": 100}


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE alembic_version SET version_num = '0123456789ab'",
        "DELETE FROM alembic_version",
        "DROP TABLE alembic_version; DROP TABLE course",
    ],
)
def test_a_gradebook_of_an_unknown_revision_is_refused_and_left_alone(course, many, change):
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        db.executescript(change)
    before = (course / "gradebook.db").read_bytes()
    export = ["export", A, "--to", "feedback", "--out", course / "out.zip", "--course"]
    for command in (["init"], ["grade", A, many, "--course"], export):
        ran = cardclass(*command, course)
        assert ran.returncode == 2 and b"schema revision" in ran.stderr
    assert (course / "gradebook.db").read_bytes() == before


def test_the_installed_nbgrader_has_the_known_revision(course):
    assert query(course, "SELECT * FROM alembic_version") == [(connection.SCHEMA_REVISION,)]
