"""A term that 3935dfe graded opens with every grade, comment and line of history."""

import json
import shutil
from pathlib import Path

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.course import migration
from tests.grading.support import feedback, query, read_rows, sheet
from tests.grading.term import Term
from tests.releases.conftest import unpack

LESSON, OWN = "blackjoker", "bank"
BY_HAND = "SELECT id, manual_score FROM grade UNION SELECT id, manual_comment FROM comment"


@pytest.fixture
def term(tmp_path):
    unpack(Path(__file__).parent / "3935dfe/term.tar.xz", tmp_path)
    (tmp_path / "upload.csv").unlink()
    return Term(tmp_path / "course")


def stored(term):
    grades = {
        (assignment, student): [text for column, text in row.items() if column != "note"]
        for assignment in (LESSON, OWN)
        for student, row in sheet(term.course, assignment).items()
    }
    history = [read_rows(term.course / "grades" / f"{name}-history.csv") for name in (LESSON, OWN)]
    files = {path: path.read_bytes() for path in term.course.glob("submitted/*/*/*")}
    return grades, history, query(term.course, BY_HAND), files


@pytest.mark.parametrize("command", ["export", "grade", "downloads"])
def test_nothing_moves_and_nothing_is_marked_again(term, command):
    before = stored(term)
    assert len(before[0]) == 22 and len(before[1][0]) == 17
    shutil.rmtree(term.course / "grades")
    for assignment, downloads in {LESSON: "312", OWN: "54"}.items():
        if command == "export":
            assert "Changed" not in term.export("canvas", assignment=assignment)
        for download in {"export": [], "grade": [None], "downloads": downloads}[command]:
            said = term.grade(download and term.folder / f"{download}.zip", assignment)
            assert " 0 marked now" in said and "Marks changed" not in said
    assert stored(term) == before
    assert "Très bien" in feedback(term.course, LESSON, "101")
    assert "rubric.txt" in (term.course / "grades" / f"{LESSON}.html").read_text("utf-8")
    assert not (term.course / ".cardclass/assignments").exists()


def test_the_sheet_that_was_out_imports_and_the_final_grades_go_up(term):
    said = term.run("import", term.folder / "marks.xlsx", assignment=LESSON)
    assert "marks 12, comments 1, seen 2" in said and "Not entered" not in said
    term.export("canvas", assignment=LESSON, out=term.upload)
    out_of_111 = {"101": 110, "102": 87.3, "103": 97, "104": 97, "110": 108.5}
    marks = {student: f"{round(score * 20 / 111, 2):g}" for student, score in out_of_111.items()}
    assert term.sent(column="BlackJoker (71)") == marks | {"105": "EX", "111": "EX"}
    assert term.marks(LESSON)["106"] == "101"


def test_an_old_download_can_be_undone(term):
    assert "Took 3.zip back" in term.run("undo", assignment=LESSON)
    assert term.marks(LESSON)["109"] == "106"


@pytest.mark.slow
def test_the_private_check_on_live_objects_and_the_own_assignment_still_work(term):
    for assignment in (LESSON, OWN):
        before = term.marks(assignment)["101"]
        assert "source notebook fails" not in term.run("grade", "--force", assignment=assignment)
        assert term.marks(assignment)["101"].removesuffix(" review") == before
    assert "A player draws the card that is on top" in feedback(term.course, LESSON, "101")


@pytest.mark.slow
def test_weights_that_changed_before_the_upgrade_count(term):
    settings = term.course / "cardclass.toml"
    settings.write_text(settings.read_text().replace("ten_of_clubs = 3", "ten_of_clubs = 4"))
    term.grade(assignment=LESSON)
    assert term.marks(LESSON)["101"] == "111"


@pytest.mark.slow
def test_a_copy_that_lost_the_hidden_folder_uploads_nothing(term):
    shutil.rmtree(term.course / ".cardclass")
    with pytest.raises(CardclassError, match=r"cardclass\.db is missing"):
        term.export("canvas", assignment=OWN)
    term.grade(assignment=OWN)
    term.export("canvas", assignment=LESSON)
    assert set(term.sent(column="BlackJoker (71)").values()) == {"EX"}


@pytest.mark.slow
def test_an_upgrade_that_fails_changes_nothing_and_can_be_repeated(term, monkeypatch):
    before, ledger = stored(term), term.course / ".cardclass/assignments" / LESSON / "ledger.json"
    whole = ledger.read_bytes()
    newer = json.dumps(json.loads(whole) | {"format": 2})
    for damage, says in (
        ("{", "damaged"),
        ('{"format": 1, "attempts": 1}', "damaged"),
        (newer, "newer"),
    ):
        ledger.write_text(damage)
        with pytest.raises(CardclassError, match=says):
            term.grade(assignment=OWN)
    ledger.write_bytes(whole)
    with monkeypatch.context() as patch:  # As if it were killed once the database is written.
        patch.setattr(migration, "_move_away", lambda folder: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            term.grade(assignment=OWN)
    for assignment in (LESSON, OWN):
        term.grade(assignment=assignment)
    assert stored(term) == before
