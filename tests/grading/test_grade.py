"""What `cardclass grade` takes, what it says, and what a rerun does."""

import contextlib
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.grading.compute import NEWER_WORK, STALE_HAND_MARK
from cardclass_grader.grading.pipeline import grade
from tests.grading.support import (
    answered,
    feedback,
    gradebook,
    grades_in,
    scores,
    set_question_points,
    sheet,
    slipped_notebook,
    write_files,
)
from tests.samples import notebook_bytes, untouched_notebook, worked_notebook
from tests.support import CARDCLASS, cardclass

A = "playlist"


def attempt(student, when, notebook):
    """A file of a Blackboard download, which has times."""
    return {f"Playlist_{student}_attempt_2027-03-{when}-00_playlist.ipynb": notebook}


def mark_by_hand(course, student, cell, score, comment=None):
    """As Formgrader does."""
    with gradebook(course) as book:
        found = book.find_grade(cell, A, A, student)
        found.manual_score, found.needs_manual_grade = score, False
        if comment:
            book.find_comment(cell, A, A, student).manual_comment = comment
        book.db.commit()


def test_a_zip_is_graded_into_a_new_course(tmp_path):
    files = {"ann.ipynb": worked_notebook(A), "bob/x.ipynb": untouched_notebook(A), "list.txt": ""}
    archive = shutil.make_archive(tmp_path / "in", "zip", write_files(tmp_path / "in", files))
    done = cardclass("grade", A, archive, "--course", "new", "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert b"playlist: 2 graded." in done.stdout
    assert b"Belongs to nobody: list.txt" in done.stdout
    course = tmp_path / "new"
    assert scores(course, A) == {"ann": 100, "bob": 0}
    assert "list.txt" in (course / "grades" / f"{A}.html").read_text("utf-8")
    assert len(list(course.glob("release/*/*.ipynb"))) == 4


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["playlists", "in"], "no assignment 'playlists'"),
        ([A, "absent"], "absent does not exist"),
        ([A], "holds nothing for playlist"),
        ([A, "."], "holds the course itself"),
        ([A, "in", "--jobs", "0"], "--jobs"),
    ],
)
def test_a_wrong_call_is_refused_in_a_line_or_two_and_makes_nothing(tmp_path, arguments, says):
    (tmp_path / "in").mkdir()
    done = cardclass("grade", *arguments, "--course", "new", cwd=tmp_path)
    assert done.returncode == 2
    assert says in done.stderr.decode()
    assert len(done.stderr.splitlines()) <= 2
    assert not (tmp_path / "new").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(course, tmp_path):
    folder = write_files(tmp_path / "in", {"ann.ipynb": worked_notebook(A)})
    ours, theirs = os.openpty()
    command = [CARDCLASS, "grade", A, folder, "--course", course]
    environment = {**os.environ, "TERM": "xterm"}
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment):
        os.close(theirs)
        with io.FileIO(ours) as terminal, contextlib.suppress(OSError):
            while piece := terminal.read(4096):
                shown += piece
    assert b"Grading playlist" in shown
    assert b"1/1" in shown


@pytest.mark.slow
def test_a_rerun_marks_only_what_changed(course, tmp_path):
    files = {"ann.ipynb": worked_notebook(A), "bob.ipynb": slipped_notebook(A)}
    folder = write_files(tmp_path / "in", files)
    assert grade(course, A, folder).marked == 2
    page = course / "feedback" / "ann" / A / f"{A}.html"
    written = page.stat().st_mtime_ns
    assert grade(course, A, folder).marked == grade(course, A).marked == 0

    write_files(folder, {"bob.ipynb": worked_notebook(A)})
    assert grade(course, A, folder).marked == 1
    assert scores(course, A) == {"ann": 100, "bob": 100}
    assert page.stat().st_mtime_ns == written
    assert notebook_bytes(slipped_notebook(A)) in map(Path.read_bytes, course.glob("attempts/*/*"))

    shutil.rmtree(course / "autograded" / "ann")
    assert grade(course, A).marked == 1
    write_files(course, {"cardclass.toml": "[limits]\nsteps = 300000"})
    assert grade(course, A).marked == 2
    assert grade(course, A, force=True).marked == 2


def test_the_roster_and_late_penalties_apply_without_marking_again(course, tmp_path):
    worked = worked_notebook(A)
    files = attempt("ann", "01-12-00", worked) | attempt("bob", "03-08-00", worked)
    write_files(course, {"cardclass.toml": 'time_zone = "UTC"'})
    grade(course, A, write_files(tmp_path / "in", files))
    settings = (
        'time_zone = "UTC"\nroster = "roster.csv"\n'
        '[assignments.playlist]\ndue = "2027-03-01 23:59"\npenalty_per_day = "10%"'
    )
    roster = 'Username,Name\nann,"Sample, Ann"\nbob,Bob Sample\ncy,Cy Sample\n'
    write_files(course, {"cardclass.toml": settings, "roster.csv": roster})
    assert grade(course, A).marked == 0
    rows = sheet(course, A)
    assert scores(course, A) == {"ann": 100, "bob": 80, "cy": None}
    assert (rows["bob"]["score_before_late"], rows["cy"]["status"]) == ("100", "missing")
    assert "2 days late" in feedback(course, A, "bob")
    with gradebook(course) as book:
        assert book.find_submission(A, "bob").late_submission_penalty == 20
        assert book.find_student("ann").first_name == "Ann"


def test_an_older_download_does_not_replace_a_later_attempt(course, tmp_path):
    late = write_files(tmp_path / "late", attempt("ann", "02-12-00", worked_notebook(A)))
    early = write_files(tmp_path / "early", attempt("ann", "01-12-00", untouched_notebook(A)))
    grade(course, A, late)
    outcome = grade(course, A, early)
    assert scores(course, A) == {"ann": 100}
    assert "later attempt" in outcome.warnings[0]

    write_files(course, {f"submitted/ann/{A}/timestamp.txt": "2027-04-01 08:00:00.000000 UTC"})
    (ann,) = grades_in(course, A)
    assert (ann.status, ann.notes[0]) == ("review", NEWER_WORK)


def test_a_file_that_the_instructor_mended_is_not_replaced_by_the_same_download(course, tmp_path):
    folder = write_files(tmp_path / "in", {"ann.ipynb": b"", "bob.py": "x = 1"})
    grade(course, A, folder)
    mended = {f"submitted/{name}/{A}/{A}.ipynb": worked_notebook(A) for name in ("ann", "bob")}
    write_files(course, mended)
    assert grades_in(course, A)[1].notes[0] == NEWER_WORK
    outcome = grade(course, A, folder)
    assert scores(course, A) == {"ann": 100, "bob": 100}
    assert "the change stands" in outcome.warnings[0]


@pytest.mark.slow
def test_marks_and_comments_by_hand_survive_every_regrade(course, tmp_path):
    set_question_points(course, A, 5)
    files = {
        "ann.ipynb": answered(slipped_notebook(A), "Because."),
        "bob.ipynb": worked_notebook(A),
    }
    folder = write_files(tmp_path / "in", files)
    ann, bob = grade(course, A, folder).grades
    assert (ann.needs_hand_marking, bob.needs_hand_marking, bob.max_score) == (True, False, 105)

    mark_by_hand(course, "ann", "question", 4, "Well <b>put</b>.")
    assert grade(course, A).grades[0].score == ann.score + 4
    assert "Well &lt;b&gt;put" in feedback(course, A, "ann")
    again = grade(course, A, force=True).grades[0]
    assert (again.status, again.score, again.needs_hand_marking) == ("graded", ann.score + 4, False)

    write_files(folder, {"ann.ipynb": answered(worked_notebook(A), "For another reason.")})
    newer = grade(course, A, folder).grades[0]
    assert (newer.status, newer.score, newer.notes) == ("review", 104, [STALE_HAND_MARK])
    assert newer.comments == [("Written question", "Well <b>put</b>.")]
    mark_by_hand(course, "ann", "question", 5)
    assert grade(course, A).grades[0].status == "graded"


def test_unreadable_work_has_a_score_once_all_of_it_is_marked_by_hand(course, tmp_path):
    grade(course, A, write_files(tmp_path / "in", {"ann.pdf": b"%PDF-1.7"}))
    with gradebook(course) as book:
        *cells, last = [c.name for c in book.find_notebook(A, A).grade_cells if c.max_score]
    for cell in cells:
        mark_by_hand(course, "ann", cell, 1)
    assert (grade(course, A).grades[0].status, scores(course, A)) == (
        "unreadable",
        {"ann": None},
    )
    mark_by_hand(course, "ann", last, 1)
    assert grade(course, A).grades[0].score == len(cells) + 1


def test_taking_formgraders_flag_off_ends_a_review(course, tmp_path):
    files = {"ann/a.ipynb": worked_notebook(A), "ann/b.ipynb": slipped_notebook(A)}
    files["bob.ipynb"] = untouched_notebook(A)
    ann, bob = grade(course, A, write_files(tmp_path / "in", files)).grades
    assert (ann.status, bob.status) == ("review", "graded")
    with gradebook(course) as book:
        for submission in book.notebook_submissions(A, A):
            submission.flagged = not submission.flagged
        book.db.commit()
    ann, bob = grade(course, A, force=True).grades
    assert (ann.status, bob.status) == ("graded", "review")
    assert "Several files" in ann.notes[0]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are any bytes")
def test_a_students_folder_whose_name_is_not_text_is_named(course):
    write_files(course, {os.fsdecode(b"submitted/Zo\xeb/playlist/work.py"): "x = 1"})
    with pytest.raises(CardclassError, match=r"Zo.* is not text in this locale"):
        grade(course, A)


def test_a_link_to_the_answers_is_not_followed(course):
    folder = course / "submitted" / "ann" / A
    folder.mkdir(parents=True)
    (folder / f"{A}.ipynb").symlink_to(course / "source" / A / f"{A}.ipynb")
    (ann,) = grade(course, A).grades
    assert ann.status == "unreadable"
    assert "SOLUTION" not in feedback(course, A, "ann")


def test_the_wrong_download_is_refused_and_changes_nothing(course, tmp_path):
    names = [f"sample{number}.ipynb" for number in range(3)]
    grade(course, A, write_files(tmp_path / "right", dict.fromkeys(names, worked_notebook(A))))
    wrong = write_files(tmp_path / "wrong", dict.fromkeys(names, worked_notebook("twentyone")))

    with pytest.raises(CardclassError, match="is for twentyone"):
        grade(course, A, wrong)

    assert [(each.status, each.score) for each in grades_in(course, A)] == [("graded", 100)] * 3


def test_a_due_date_that_wipes_marks_out_is_pointed_at(course, tmp_path):
    settings = f'[assignments.{A}]\ndue = "2026-03-01 23:59 UTC"\npenalty_per_day = "10%"\n'
    (course / "cardclass.toml").write_text(f'time_zone = "UTC"\n{settings}')
    download = write_files(tmp_path / "download", attempt("sample", "01-12-00", worked_notebook(A)))

    ran = cardclass("grade", A, download, "--course", course)

    assert b"by up to 365 days. That leaves 1 with 0: check the due date" in ran.stdout


def test_swapped_arguments_are_named(course):
    ran = cardclass("grade", "class.zip", A, "--course", course)
    assert ran.returncode == 2 and b"The assignment comes first" in ran.stderr
