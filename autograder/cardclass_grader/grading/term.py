"""Gathers the grades of every assignment for the report on the term."""

from datetime import UTC, datetime
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.files import explaining_disk_errors, write_whole
from cardclass_grader.course.layout import existing_course
from cardclass_grader.course.reconcile import open_connection
from cardclass_grader.grading.pipeline import has_work, open_pipeline
from cardclass_grader.reports.term import term_page, term_rows, term_sheet


def write_term_report(course_dir: Path) -> list[str]:
    """Returns the lines to show."""
    course, now = existing_course(course_dir), datetime.now(UTC)
    with open_connection(course) as db:
        sources = (folder.name for folder in course.root.glob("source/*/"))
        names = [n for n in sorted({*db.assignments.names(), *sources}) if has_work(course, db, n)]
    gone = [name for name in names if not course.folder("source", name).is_dir()]
    if not (names := [name for name in names if name not in gone]):
        raise CardclassError(f"Nothing is graded in {course_dir}. Run `cardclass grade` first.")
    lines = [f"{name} is left out, since source/ no longer has it." for name in gone]
    grades, order = {}, {}
    # A student may have been filed under another id before a roster showed who they are.
    first_id: dict[str, str] = {}
    for name in names:
        with open_pipeline(course, name) as pipeline:
            pipeline.update()
            published = pipeline.publish()
            received = next(iter(pipeline.db.attempts().values())).received
            grades[name] = published.grades
            for person in pipeline.submissions.ownership().people.values():
                first = min(first_id.get(each, each) for each in person.filed_as)
                first_id |= dict.fromkeys(person.filed_as, first)
            order[name] = min(filter(None, (g.due for g in grades[name])), default=received or now)
            lines += [f"{name}: {each}" for each in (*published.warnings, *published.changes)]
    names.sort(key=order.__getitem__)
    for grade in (each for name in names for each in grades[name]):
        grade.student = first_id.get(grade.student, grade.student)
    rows = term_rows({name: grades[name] for name in names})
    not_due = {name: {g.student for g in grades[name] if g.due and g.due > now} for name in names}
    page, sheet = course.class_report("course"), course.grade_sheet("course")
    with explaining_disk_errors(course.root):
        write_whole(page, term_page(course.root.name, names, rows, not_due))
        write_whole(sheet, term_sheet(names, rows))
    unfinished = sum(row.cell(name) == "unfinished" for row in rows for name in names)
    return [
        *lines,
        f"{len(rows)} students in {', '.join(names)}. Grades that are not final: {unfinished}.",
        f"Report:   {course_dir / page.relative_to(course.root)}",
        f"Sheet:    {course_dir / sheet.relative_to(course.root)}",
    ]
