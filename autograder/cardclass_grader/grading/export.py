"""Writes what goes back to the LMS, and says what the instructor should know before uploading."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import digest, write_whole
from cardclass_grader.course.layout import Course, existing_course
from cardclass_grader.course.records import PLAIN, Enrolment, Identity
from cardclass_grader.course.settings import load_settings
from cardclass_grader.course.student_grade import StudentGrade, listed
from cardclass_grader.grading.overwrite_guard import require_free
from cardclass_grader.grading.pipeline import Pipeline, open_graded
from cardclass_grader.grading.publish import HOLDS, FeedbackFiles, Published
from cardclass_grader.lms.systems import SYSTEMS
from cardclass_grader.lms.upload import Upload, feedback_zip, is_delivered
from cardclass_grader.submissions.roster import match_rows


def export_marks(
    assignment_id: str,
    course_dir: Path,
    system: str,
    out: Path,
    sheet: Path | None = None,
    column_name: str | None = None,
    out_of: float | None = None,
    provisional: bool = False,
) -> list[str]:
    """Write the filled sheet and the feedback zip. Returns the lines to show."""
    path = _sheet_to_fill(existing_course(course_dir), assignment_id, system, sheet)
    with open_graded(course_dir, assignment_id) as pipeline:
        context, zip_path = pipeline.context, out.with_name(f"{out.stem}-feedback.zip")
        require_free(out, context, path)
        require_free(zip_path, context)
        upload = Upload(path, system, context.assignment, column_name, out_of)
        _note_the_sheet(pipeline, path, upload.enrolments, is_roster=sheet is None)
        pipeline.update()
        published = pipeline.publish()
        grades = published.grades
        identities = [Identity(each.lms_ids or {PLAIN: each.student}, each.name) for each in grades]
        places = zip(grades, match_rows(upload.enrolments, identities), strict=True)
        filled = upload.fill(list(places), provisional)
        write_whole(out, filled.content)
        marks = f"{filled.marks} mark{'s' * (filled.marks != 1)} out of {filled.maximum:g}"
        return [
            f'Wrote {out}: {marks}, under "{upload.heading}".',
            *_write_feedback(published, system, zip_path, provisional),
            *filled.warnings,
            *published.lateness(),
            *_news(published, course_dir, provisional),
        ]


def export_feedback(
    assignment_id: str, course_dir: Path, out: Path, provisional: bool = False
) -> list[str]:
    """Write the feedback zip alone, a folder a student. Returns the lines to show."""
    with open_graded(course_dir, assignment_id) as pipeline:
        require_free(out, pipeline.context)
        pipeline.update()
        published = pipeline.publish()
        wrote = _write_feedback(published, PLAIN, out, provisional)
        return [*wrote, *_news(published, course_dir, provisional)]


def _sheet_to_fill(course: Course, assignment_id: str, system: str, sheet: Path | None) -> Path:
    menu = SYSTEMS[system].sheet_menu
    if (sheet := sheet or load_settings(course.root).assignment(assignment_id).roster) is None:
        raise CardclassError(
            f"The marks go into {system.capitalize()}'s own sheet. "
            f"Get it from {menu}, and name it with --sheet."
        )
    if sheet.resolve() == course.grade_sheet(assignment_id).resolve():
        raise CardclassError(
            f"{sheet} is cardclass's own sheet. Get {system.capitalize()}'s from {menu}."
        )
    return sheet


def _note_the_sheet(pipeline: Pipeline, path: Path, rows: list[Enrolment], is_roster: bool) -> None:
    """Refuse one that does not fit. Keep what a fresh one says, also for the exports after this."""
    db = pipeline.db
    with db.transaction():
        state = db.state()
        if not is_roster:
            # A sheet may have only one section of the class.
            ids, kinds = {row.chief_id for row in rows}, {row.kind for row in rows}
            others = [r for r in state.sheet if r.kind in kinds and r.chief_id not in ids]
            db.set_state(sheet=[*rows, *others], roster_then=digest(pipeline.submissions.roster))
        pipeline.submissions.ownership().require_fit(path, rows)


def _news(published: Published, course_dir: Path, provisional: bool) -> Iterator[str]:
    with_a_score = {"review", "zero", "unmarked"} if provisional else set()
    if included := published.not_final(course_dir, with_a_score):
        yield from ("Included, though not final:", *included)
    if left_out := published.not_final(course_dir, HOLDS.keys() - with_a_score):
        yield from ("Left out:", *left_out)
    yield from published.warnings
    yield from (f"Changed: {change}" for change in published.changes)


def _write_feedback(published: Published, system: str, out: Path, provisional: bool) -> list[str]:
    context = published.context
    final = [each for each in published.grades if each.file and (provisional or not each.hold)]
    paths = {each.student: FeedbackFiles(context).pages(each.student) for each in final}
    ready = [each for each in final if paths[each.student]]
    pages = (_page(context, each, paths[each.student]) for each in ready)
    write_whole(out, feedback_zip(system, context.id, zip(ready, pages, strict=True)))
    wrote = f"Wrote {out}: feedback for {len(ready)}"
    if len(ready) < len(final):
        return [f"{wrote}. For the others, run `nbgrader generate_feedback {context.id}` first."]
    by_hand = [each for each in ready if not is_delivered(system, each)]
    if len(by_hand) == len(ready):
        return [f"{wrote}, a folder a student, to send." if ready else f"{wrote}."]
    lines = [f"{wrote}, for {SYSTEMS[system].feedback_menu}."]
    if by_hand:
        lines.append(f"The LMS cannot place this feedback, so send it yourself: {listed(by_hand)}.")
    return lines


def _page(context: AssignmentContext, grade: StudentGrade, paths: Sequence[Path]) -> str:
    """nbgrader's own pages lack lateness, and what was entered since or under a partner."""
    page = "".join(path.read_text(encoding="utf-8") for path in paths)
    if not context.is_plain:
        return page
    said = f"Your grade: {grade.score:g} of {grade.max_score:g}. It overrules any other score here."
    lines = [" ".join([said, *grade.feedback_notes]), *(f"{t}: {c}" for t, c in grade.comments)]
    start = "<main>" if "<main>" in page else "<body>"
    head = "".join(f"<p><b>{escape(line)}</b></p>" for line in lines)
    return page.replace(start, start + head, 1)
