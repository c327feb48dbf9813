"""Lateness is known, or it is in review. A due date and an extension each have one home."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from cardclass.assignment import Assignment, Step
from cardclass.errors import CardclassError
from cardclass.results import Report, Result
from cardclass_grader.course.dates import parse_timestamp
from cardclass_grader.course.gradebook import CellGrade, GradebookEntry
from cardclass_grader.course.records import StoredResult
from cardclass_grader.course.settings import AssignmentSettings
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.compute import MarkedWork, compute_grade
from cardclass_grader.grading.lateness import LatePolicy, Timing
from tests.grading.support import gradebook, write_files
from tests.grading.term import DUE, A, canvas_sheet, table, work

CHICAGO = ZoneInfo("America/Chicago")
#: The eve of summer time.
DEADLINE = datetime(2027, 3, 13, 23, 59, tzinfo=CHICAGO)
EXTENDED = {"extension": DEADLINE + timedelta(days=2)}


def forty_of_fifty(timing, extension=None, days_late=None, **rules):
    rules = AssignmentSettings().model_copy(update={"penalty_per_day": 10, **rules})
    policy = LatePolicy(DEADLINE, extension, days_late, rules)
    results = [Result("a", "s", "", 40, "passed"), Result("b", "s", "", 10, "failed")]
    result = StoredResult("", "", "", report=Report("a", {"s": "S"}, results))
    marked = MarkedWork(result, GradebookEntry({"check-s": CellGrade(50)}), timing=timing)
    assignment = Assignment("a", "A", [Step("s", "S", [])])
    return compute_grade(StudentGrade("7", "missing", 0), marked, assignment, policy)


@pytest.mark.parametrize(
    ("policy", "submitted", "flag", "days", "score", "status", "note"),
    [
        ({}, "2027-03-13 23:59:59-06:00", None, 0, 40, "graded", ""),
        ({}, "2027-03-14 00:00:00-06:00", None, 1, 35, "graded", "1 day late: 5 points off."),
        ({}, "2027-03-14 23:59:00-05:00", None, 1, 35, "graded", "1 day late"),
        ({}, "2027-03-15 00:10:00-05:00", None, 2, 30, "graded", "2 days late"),
        ({}, "2027-04-13 12:00:00-05:00", None, 31, 0, "graded", "40 points off"),
        (EXTENDED, "2027-03-15 23:00:00-05:00", None, 0, 40, "graded", "with the extension"),
        (EXTENDED, "2027-03-16 01:00:00-05:00", None, 1, 35, "graded", "even with the extension"),
        ({"grace_minutes": 15}, "2027-03-14 00:14:59-06:00", None, 0, 40, "graded", "grace period"),
        ({"grace_minutes": 15}, "2027-03-14 00:15:00-06:00", None, 1, 35, "graded", "1 day late"),
        ({"grace_minutes": 15}, "2027-03-15 00:10:00-05:00", None, 1, 35, "graded", "1 day late"),
        ({"most_penalty": 30}, "2027-04-13 12:00:00-05:00", None, 31, 25, "graded", "15 points"),
        ({}, None, False, 0, 40, "graded", ""),
        ({}, None, True, 1, 35, "review", "gives no time; counted as 1 day"),
        ({}, None, None, 0, 40, "review", "Nothing says when this was handed in"),
        (EXTENDED, None, True, 0, 40, "review", "extension"),
        ({"penalty_per_day": 0}, None, True, 1, 40, "graded", "gives no time"),
        ({"late_flag_days": 0}, None, True, 0, 40, "graded", "counted as 0 days"),
        ({"late_flag_days": 3}, None, True, 3, 25, "graded", "counted as 3 days"),
        ({"late_flag_days": 3, **EXTENDED}, None, True, 1, 35, "graded", "counted as 1 day"),
        ({"days_late": 3}, None, True, 3, 25, "graded", "as the instructor entered"),
    ],
)
def test_late_work(policy, submitted, flag, days, score, status, note):
    timing = Timing(submitted and datetime.fromisoformat(submitted), flag)
    grade = forty_of_fifty(timing, **policy)
    assert (grade.days_late, grade.score, grade.score_before_late) == (days, score, 40)
    assert (grade.status, bool(grade.notes)) == (status, bool(note))
    assert note in " ".join(grade.notes)


def test_work_with_no_time_is_on_time_if_the_course_had_it_by_the_due_date():
    minute = timedelta(minutes=1)
    grades = [forty_of_fifty(Timing(received=DEADLINE + by)) for by in (-minute, minute)]
    assert [grade.status for grade in grades] == ["graded", "review"]


def test_a_late_flag_is_not_uploaded_until_it_is_stated_what_it_costs(term):
    roster = canvas_sheet(("Ann", 1, "ann"), ("Bo", 2, "bo"))
    term.settings(DUE, roster)
    term.grade({"ann_LATE_1_91_sums.ipynb": work(3), "bo_2_92_sums.ipynb": work(3)})
    term.export("canvas")
    assert term.sent() == {"2": "3"} and "late_flag_days" in term.note("1")
    term.settings(f"{DUE}late_flag_days = 2", roster)
    term.export("canvas")
    assert term.sent() == {"1": "2.4", "2": "3"}


def handed_in_on_4_march(term, rules):
    term.settings(rules)
    term.grade({"Sums_ann_attempt_2027-03-04-12-00-00_sums.ipynb": work(3)})


def move_due_date(term, due):
    with gradebook(term.course) as book:
        book.update_or_create_assignment(A, duedate=due)


def due_in_gradebook(term):
    with gradebook(term.course) as book:
        return book.find_assignment(A).duedate


def test_a_due_date_from_formgrader_counts_and_the_conflict_is_named(term):
    handed_in_on_4_march(term, DUE)
    assert term.marks() == {"ann": "2.1"}
    move_due_date(term, "2027-03-09 23:59")
    for _ in range(2):
        said = term.grade()
        assert "due date as 2027-03-09 23:59 UTC, which counts, and cardclass.toml as" in said
        assert (term.marks(), due_in_gradebook(term).day) == ({"ann": "3"}, 9)
    move_due_date(term, None)
    assert "which counts" not in term.grade() and term.marks() == {"ann": "2.1"}


def test_the_gradebooks_due_date_follows_the_settings_until_a_person_moves_it(term):
    handed_in_on_4_march(term, DUE)
    term.settings(DUE.replace("03-01", "03-03"))
    assert "which counts" not in term.grade()
    assert (term.marks(), due_in_gradebook(term).day) == ({"ann": "2.7"}, 3)
    term.settings('penalty_per_day = "10%"')
    term.grade()
    assert (term.marks(), due_in_gradebook(term)) == ({"ann": "3"}, None)
    move_due_date(term, "2027-03-01 23:59")
    term.settings('penalty_per_day = "10%"\nextensions.ann = 1')
    assert "which counts" not in term.grade() and term.marks() == {"ann": "2.4"}


def test_an_extension_in_the_gradebook_counts_and_the_conflict_is_named(term):
    handed_in_on_4_march(term, DUE)
    with gradebook(term.course) as book:
        book.grant_extension(A, "ann", days=2)
    assert "which counts" not in term.grade() and term.marks() == {"ann": "2.7"}
    term.settings(f"{DUE}extensions.ann = 5")
    assert "ann's extension as 2027-03-03 23:59 UTC, which counts" in term.grade()
    assert term.marks() == {"ann": "2.7"}


def test_an_extension_for_nobody_or_from_no_date_is_named(term):
    handed_in_on_4_march(term, DUE)
    term.settings(f"{DUE}[assignments.{A}.extensions]\nbo@example.edu = 20 March 2027")
    assert "'bo@example.edu' under extensions, but no student" in term.grade()
    term.settings("extensions.ann = 2")
    with pytest.raises(CardclassError, match="Set due"):
        term.grade()


@pytest.mark.parametrize(
    ("stamp", "zones", "utc"),
    [
        ("2027-04-01 23:00:00.000000 CEST", [], "21:00"),
        ("2027-01-01 23:00:00.000000 CET", [CHICAGO], "22:00"),
        ("2027-01-01 23:00:00.000000 UTC", [], "23:00"),
        ("2027-01-01 23:00:00", [CHICAGO], "23:00"),
        ("2027-01-01 23:00:00.000000 -0500", [], "04:00"),
        ("2027-01-01 23:00:00.000000 +03", [], "20:00"),
        ("2027-01-01 23:00:00.000000 CST", [CHICAGO], "05:00"),
        ("2027-01-01 23:00:00.000000 CST", [ZoneInfo("Asia/Shanghai")], "15:00"),
        ("2027-11-07 01:30:00.000000 CST", [CHICAGO], "07:30"),
        ("2027-01-01 23:00:00.000000 CST", [], None),
        ("2027-01-01 23:00:00.000000 XYZ", [], None),
        ("soon", [], None),
    ],
)
def test_the_exchanges_stamps(stamp, zones, utc):
    moment = parse_timestamp(stamp, zones)
    assert (moment and f"{moment.astimezone(UTC):%H:%M}") == utc


@pytest.mark.parametrize("is_collected", [True, False])
def test_a_stamp_is_read_in_its_own_zone_or_is_reviewed(term, is_collected):
    term.settings('due = "2020-04-01 23:59 Europe/Berlin"\npenalty_per_day = "10%"')
    files = {}
    for student, zone in {"ann": "CEST", "bo": "UTC", "cy": "IST"}.items():
        files[f"{student}/{A}/timestamp.txt"] = f"2020-04-01 23:00:00.000000 {zone}"
        files[f"{student}/{A}/{A}.ipynb"] = work(3)
    folder = write_files(term.course / "submitted" if is_collected else term.folder / "in", files)
    term.grade(folder)
    assert term.marks() == {"ann": "3", "bo": "2.7", "cy": "3 review"}


def test_a_worksheet_in_an_unknown_language_that_may_say_late_is_reviewed(term):
    head = ["Tunniste", "Koko nimi", "Sähköpostiosoite", "Tila", "Arvosana", "Maksimiarvosana"]
    head += ["Arvosanaa voi muuttaa", "Viimeksi muokattu (palautus)"]
    statuses = {
        "Ann": "Lähetetty arvioitavaksi - 3 päivää myöhässä",
        "Bo": "Lähetetty arvioitavaksi",
    }
    rows = [
        [
            f"Osallistuja {n}",
            f"{name} Sample",
            f"{name}@example.edu",
            status,
            "",
            "3,00",
            "Kyllä",
            "-",
        ]
        for n, (name, status) in enumerate(statuses.items(), start=1)
    ]
    term.settings(DUE)
    term.grade({f"{row[1]}_{row[0][-1]}_assignsubmission_file/a.ipynb": work(3) for row in rows})
    term.export("moodle", table([head, *rows]))
    assert term.sent("Koko nimi", "Arvosana") == {"Bo Sample": "3"}
    assert "3 päivää myöhässä" in term.note("1")
