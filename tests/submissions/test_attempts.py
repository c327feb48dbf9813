"""Of all that a student has handed in, the latest is marked, or a person is told."""

import shutil

import pytest

from cardclass.errors import CardclassError
from tests.grading.support import gradebook, read_rows, write_files
from tests.grading.term import BLANK, PENALTY, A, canvas_sheet, moodle_row, moodle_sheet, work

#: The name of a student's nth attempt in each system. On time is n = 1.
NAMES = {
    "canvas": lambda id, n, file="sums.ipynb": f"s{'_LATE' * (n > 1)}_{id}_{n}{id}0_{file}",
    "moodle": lambda id, n, file="sums.ipynb": f"Sample {id}_{id}_assignsubmission_file/{file}",
    "blackboard": lambda id, n, file="sums.ipynb": (
        f"Sums_{id}_attempt_2027-03-0{n}-12-00-00_{file}"
    ),
    "brightspace": lambda id, n, file="sums.ipynb": (
        f"{id}-9 - Sample {id} - Mar {n}, 2027 1200 PM/{file}"
    ),
    "plain": lambda id, n, file="sums.ipynb": f"{id}/{file}",
}
each_system = pytest.mark.parametrize("system", NAMES)


def test_canvass_numbered_files_are_one_attempt(term):
    files = {
        "lee_101_9001_sums.ipynb": work(3),
        "lee_101_9002_screenshot-1.png": b"one",
        "lee_101_9003_screenshot-2.png": b"two",
        "kim_102_9004_sums.ipynb": work(3),
        "kim_102_9005_sums-2.ipynb": BLANK,
    }
    term.grade(files)
    assert term.marks() == {"101": "3", "102": "3"}
    names = sorted(path.name for path in (term.course / "submitted/101" / A).iterdir())
    assert names == ["screenshot-1.png", "screenshot-2.png", "sums.ipynb"]


@each_system
def test_all_files_of_an_attempt_are_kept_under_their_own_names(term, system):
    files = {"sums.ipynb": work(3), "sums-2.ipynb": BLANK, "helper.py": b"x = 1", "a-1.png": b""}
    term.grade({NAMES[system](101, 1, name): content for name, content in files.items()})
    assert term.marks() == {"101": "3"}
    assert {*files} <= {path.name for path in (term.course / "submitted/101" / A).iterdir()}


@each_system
def test_e_mailed_work_stands_when_a_later_download_only_adds_a_student(term, system):
    first = {NAMES[system](101, 1): work(0)}
    term.grade(first)
    term.grade({"101.ipynb": work(3)})
    said = term.grade(first | {NAMES[system](102, 1): work(2)})
    assert term.marks() == {"101": "3", "102": "2"}
    assert "101: the course has a later attempt" in said
    assert "went from no mark to 2: new work (download3.zip)" in said


@each_system
def test_an_older_download_does_not_replace_a_newer(term, system):
    term.grade(term.zipped({NAMES[system](101, 2): work(3)}, day=2))
    term.grade(term.zipped({NAMES[system](101, 1): work(0)}, day=1))
    # A plain file's date is only a hint.
    assert term.marks() == {"101": "3 review" if system == "plain" else "3"}
    assert work(0) in term.kept()


def test_where_nothing_gives_the_order_a_person_is_told_until_the_flag_is_off(term):
    for points in (3, 1):
        term.grade({NAMES["moodle"](101, 1): work(points)})
    assert term.marks() == {"101": "1 review"}
    assert "download2.zip was marked, and not the one from download1.zip" in term.note("101")
    with gradebook(term.course) as book:
        submission = book.find_submission_notebook(A, A, "101")
        assert submission.flagged
        submission.flagged = False
        book.db.commit()
    term.grade()
    assert term.marks() == {"101": "1"}


def test_a_new_upload_after_an_e_mail_and_an_e_mail_that_scores_less_are_reviewed(term):
    term.grade({NAMES["canvas"](101, 1): work(1), NAMES["canvas"](102, 1): work(3)})
    term.grade({"101.ipynb": work(3), "102.ipynb": work(1)})
    assert term.marks() == {"101": "3", "102": "1 review"}
    term.grade({NAMES["canvas"](101, 2): work(2)})
    assert term.marks()["101"] == "2 review"
    term.grade({"101.ipynb": work(3, "again")})
    assert term.marks()["101"] == "3"


def test_deleting_the_folder_takes_an_older_attempt_or_drops_the_student(term):
    older = term.zipped({NAMES["canvas"](101, 1): work(1)})
    term.grade({NAMES["canvas"](101, 2): work(3), NAMES["canvas"](102, 1): work(3)})
    shutil.rmtree(term.course / "submitted")
    term.grade(older)
    term.grade()
    assert term.marks()["101"] == "1"
    assert [path.name for path in (term.course / "submitted").iterdir()] == ["101"]


@pytest.mark.parametrize(
    ("system", "mark"),
    [("blackboard", "2.1"), ("brightspace", "2.1"), ("canvas", "2.7"), ("moodle", "2.1")],
)
def test_a_still_later_file_by_e_mail_is_still_late(term, system, mark):
    worksheet = moodle_sheet(moodle_row(101, "Sample 101", "Submitted - 2 days 12 hours late"))
    term.settings(PENALTY, worksheet if system == "moodle" else None)
    term.grade({NAMES[system](101, 4): work(1)})
    term.grade({"101.ipynb": work(3)})
    assert term.marks() == {"101": mark}


def test_an_e_mailed_file_may_be_given_alone_or_put_beside_the_download(term):
    download = write_files(term.folder / "in", {NAMES["canvas"](n, 1): work(0) for n in (101, 102)})
    term.grade(download)
    term.grade(write_files(term.folder, {"101.ipynb": work(3)}) / "101.ipynb")
    said = term.grade(write_files(download, {"102.ipynb": work(2), "stranger.ipynb": work(1)}))
    assert term.marks() == {"101": "3", "102": "2"}
    assert "Belongs to nobody: stranger.ipynb" in said


def test_a_folder_that_is_replaced_by_hand_stays_late_until_its_time_is_deleted(term):
    term.settings(PENALTY)
    term.grade({NAMES["blackboard"](101, 4): work(1)})
    folder = term.course / "submitted/101" / A
    shutil.rmtree(folder)
    write_files(folder, {"sums.ipynb": work(3)})
    for _ in range(2):
        term.grade()
        assert term.marks() == {"101": "2.1"}
    (folder / "timestamp.txt").unlink()
    term.grade()
    assert term.marks() == {"101": "3"}


@pytest.mark.parametrize("as_roster", [True, False])
def test_what_moodles_worksheet_says_is_heeded(term, as_roster):
    worksheet = moodle_sheet(
        moodle_row(1, "Ann Sample", "Submitted for grading - 3 days 2 hours late"),
        moodle_row(2, "Bo Sample", "Draft (not submitted)"),
        moodle_row(3, "Cy Sample", changeable="No"),
        moodle_row(4, "Di Sample", "Gönderildi - 3 gün sonrası"),
        moodle_row(5, "Ed Sample", "Submitted for grading - 3 days 2 hours late"),
        moodle_row(6, "Flo Sample", modified="Friday, 5 March 2027, 6:30 PM"),
    )
    term.settings(PENALTY + "extensions.ed = 3", worksheet if as_roster else None)
    names = enumerate(["Ann", "Bo", "Cy", "Di", "Ed", "Flo"], start=1)
    term.grade({f"{name} Sample_{n}_assignsubmission_file/a.ipynb": work(3) for n, name in names})
    term.settings(PENALTY + 'extensions."ed@example.edu" = 3', worksheet if as_roster else None)
    said = term.export("moodle", None if as_roster else worksheet)
    sent = {name.split()[0]: mark for name, mark in term.sent("Full name", "Grade").items()}
    assert sent == {"Ann": "1.8", "Bo": "3", "Cy": "3", "Ed": "2.7"}
    assert [term.marks()[student] for student in "46"] == ["3 review"] * 2
    assert "4 days late" in term.note("1") and "draft" in term.note("2")
    assert "cannot be changed in Moodle; unlock it, or it is passed over: Cy Sample (3)" in said


def test_every_run_says_whose_mark_moved_and_why_and_the_course_keeps_it(term, monkeypatch):
    monkeypatch.undo()  # Reused reports would not follow the weights.
    assert "changed" not in term.grade({NAMES["canvas"](101, 1): work(1)})
    said = term.grade({NAMES["canvas"](101, 2): work(2)})
    assert "s (101) rose from 1 to 2: new work (download2.zip); days late from 0 to 1." in said
    assert "changed" not in term.grade().replace("unchanged", "")
    term.settings(PENALTY)
    assert "fell from 2 to 1.7: the settings changed the late penalty." in term.grade()
    term.settings(PENALTY + "points.double_two = 2")
    assert (
        "rose from 1.7 to 2.6: the settings changed; the maximum went from 3 to 4." in term.grade()
    )
    check = "from cardclass.checking import check\n@check('sums')\ndef test_x(student):\n    'X.'\n"
    write_files(term.course, {"checks/sums/more.py": check})
    assert "rose from 2.6 to 3.5: the checks changed; the maximum went from 4 to 5." in term.grade()
    term.mark_by_hand("101", 5)
    assert "rose from 3.5 to 4.5: a mark by hand." in term.export(
        "canvas", canvas_sheet(("S", 101, "s"))
    )

    history = read_rows(term.course / "grades" / f"{A}-history.csv")
    assert [row["after"] for row in history] == ["1", "2", "1.7", "2.6", "3.5", "4.5"]
    assert "A mark by hand" in (term.course / "grades" / f"{A}.html").read_text("utf-8")


def test_files_without_an_owner_stay_listed(term):
    copies = {"Copy of sums.ipynb": work(3), "Copy of sums(1).ipynb": work(1)}
    with pytest.raises(CardclassError, match=r"Copy of sums\(1\).ipynb, Copy of sums.ipynb"):
        term.grade(copies)
    assert term.grade(copies | {"ann.ipynb": work(2)}).count("Belongs to nobody") == 2
    term.grade({"bo.ipynb": work(2)})
    assert term.marks() == {"ann": "2", "bo": "2"}
    report = (term.course / "grades" / f"{A}.html").read_text("utf-8")
    assert "download2.zip: Copy of sums(1).ipynb" in report
