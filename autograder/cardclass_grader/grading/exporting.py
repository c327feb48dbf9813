"""Writes what goes back to the LMS, and says what the instructor should know before uploading."""

from collections.abc import Sequence
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass.marking.suite import Suite
from cardclass_grader.grading.batch import refresh
from cardclass_grader.grading.overwriting import require_free
from cardclass_grader.grading.publishing import Published
from cardclass_grader.lms.enrolments import enrolments
from cardclass_grader.lms.feedback_zip import feedback_zip, is_delivered
from cardclass_grader.lms.upload import fill_sheet, listed, read_sheet
from cardclass_grader.model.lateness import lateness_in_all
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.layout import existing_course
from cardclass_grader.store.storage import explaining_disk_errors, write_whole

_SHEETS = {
    "canvas": "Grades > Export",
    "moodle": "the assignment's Download grading worksheet",
    "blackboard": "the gradebook's Download",
    "brightspace": "Grades > Enter Grades > Export",
}
_FEEDBACK_GOES = {
    "canvas": "the assignment's Re-Upload Submissions",
    "moodle": "the assignment's Upload multiple feedback files in a zip",
    "brightspace": "the assignment's Add Feedback Files",
}


def export_marks(
    assignment_id: str,
    course_dir: Path,
    system: str,
    out: Path,
    sheet: Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
) -> list[str]:
    """Write the filled sheet and the feedback zip. Returns the lines to show."""
    work = Coursework.load(existing_course(course_dir), assignment_id)
    is_roster = sheet is None
    sheet = sheet or work.rules.roster
    if sheet is None:
        raise CardclassError(
            f"The marks go into {system.capitalize()}'s own sheet. "
            f"Get it from {_SHEETS[system]}, and name it with --sheet."
        )
    if sheet.resolve() == work.course.grade_sheet(assignment_id).resolve():
        raise CardclassError(
            f"{sheet} is cardclass's own sheet. Get {system.capitalize()}'s from {_SHEETS[system]}."
        )
    zip_path = out.with_name(f"{out.stem}-feedback.zip")
    require_free(out, work, sheet)
    require_free(zip_path, work)
    roster, _ = read_sheet(sheet, system, work.assignment, column, out_of)
    # Marks and comments may have been entered in Formgrader since the last grading.
    published = refresh(work, (sheet, enrolments(roster, work.assignment, column)))
    standings = published.standings
    upload = fill_sheet(
        sheet, system, standings, work.assignment, column_name=column, out_of=out_of
    )
    if is_roster and system == "canvas" and upload.marks < len(roster.members):
        upload.warnings.append(
            "The roster served as the sheet, and Canvas puts a row without a new mark back to what "
            "the roster has. If you have entered this assignment's marks there since, use --sheet."
        )
    with explaining_disk_errors(out):
        write_whole(out, upload.content)
    return [
        f'Wrote {out}: {upload.marks} marks out of {upload.maximum:g}, under "{upload.heading}".',
        *_write_feedback(work, system, standings, zip_path),
        *upload.warnings,
        *lateness_in_all(standings),
        *_still_to_do(standings, work.suite),
        *_news(published),
    ]


def export_feedback(assignment_id: str, course_dir: Path, out: Path) -> list[str]:
    """Write the feedback zip alone, a folder a student. Returns the lines to show."""
    work = Coursework.load(existing_course(course_dir), assignment_id)
    require_free(out, work)
    published = refresh(work)
    wrote = _write_feedback(work, "plain", published.standings, out)
    return [*wrote, *_still_to_do(published.standings, work.suite), *_news(published)]


def _news(published: Published) -> list[str]:
    return [*published.warnings, *(f"Changed: {change}" for change in published.changes)]


def _write_feedback(
    work: Coursework, system: str, standings: Sequence[Standing], out: Path
) -> list[str]:
    paths = {each.student: work.course.feedback_page(work.id, each.student) for each in standings}
    ready = [s for s in standings if s.file and paths[s.student].is_file()]
    with explaining_disk_errors(out):
        pages = ((each, paths[each.student].read_text(encoding="utf-8")) for each in ready)
        write_whole(out, feedback_zip(system, work.id, pages))
    wrote = f"Wrote {out}: feedback for {len(ready)}"
    by_hand = [each for each in ready if not is_delivered(system, each)]
    if len(by_hand) == len(ready):
        return [f"{wrote}, a folder a student, to send."]
    lines = [f"{wrote}, for {_FEEDBACK_GOES[system]}."]
    if by_hand:
        lines.append(f"The LMS cannot place this feedback, so send it yourself: {listed(by_hand)}.")
    return lines


def _still_to_do(standings: Sequence[Standing], suite: Suite) -> list[str]:
    weights = {check.id: check.points for check in suite.checks}
    groups = {
        "Marked before the checks or their weights changed, so run `cardclass grade` again": [
            each
            for each in standings
            if each.report and {r.id: r.points for r in each.report.results} != weights
        ],
        "Still to be marked by hand, and counted as 0 for now": [
            each for each in standings if each.needs_hand_marking
        ],
        "To review, as the class report explains": [s for s in standings if s.status == "review"],
    }
    return [f"{what}: {listed(students)}." for what, students in groups.items() if students]
