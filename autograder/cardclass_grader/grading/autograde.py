"""Marks files that have no result yet, and shows results in the gradebook and autograded/."""

import json
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from cardclass.assignment import check_cell_id
from cardclass.feedback.errors import ran_away
from cardclass.results import Report
from cardclass.runtime.submission import Submission
from cardclass_grader.course.context import AssignmentContext, kit_version
from cardclass_grader.course.database import Database
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.layout import SECRET_NAME, handed_in, read_note, write_timestamp
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.reconcile import reconcile
from cardclass_grader.course.records import Owner, StoredResult
from cardclass_grader.grading.restore_cells import CellRestorer
from cardclass_grader.grading.validate_solution import Validation
from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.submissions.main_file import Chooser, read_if_possible

_NO_FILE = "No file was handed in that could be marked."
#: How many results share a transaction: enough to hide its cost, few enough to lose little.
_GROUP = 8


def is_shown(context: AssignmentContext, db: Database, student: str, owner: Owner) -> bool:
    """Whether the gradebook and autograded/ have today's result for the student's attempt."""
    return bool(
        owner.is_saved
        and owner.result == context.result_key(owner.files)
        and db.result(owner.result)
        and db.gradebook.entry(student)
        and context.notebook("autograded", student).is_file()
    )


def results_for(
    context: AssignmentContext,
    db: Database,
    wanted: Collection[str],
    jobs: int,
    get_ready: Callable[[], Validation],
) -> Generator[StoredResult, None, None]:
    """The result for each of these digests of files. It is marked if the database has none.

    `get_ready` validates and releases the lesson, which is slow, while the workers run.
    """
    stored = {files: db.result(context.result_key(files)) for files in wanted}
    limits, folder = context.settings.limits, context.course.attempt_folder
    chooser = Chooser(context.assignment, read_lesson(context.notebook("source")), limits)
    new = {files: handed_in(folder(files)) for files in wanted if not stored[files]}
    choices = {files: chooser.choose(paths) for files, paths in new.items() if paths}
    paths = [(files, folder(files) / choice.file) for files, choice in choices.items()]
    # Compiling the lesson ahead pays only where a worker has several files to mark.
    released = context.notebook("release") if len(paths) > jobs else None
    root = context.course.root
    blank = StoredResult("", context.checks, kit_version(), points=context.step_points)
    answers = mark_each(
        context.id, root, paths, limits=limits, jobs=jobs, released=released, cohort=context.cohort
    )
    with closing(answers):
        validation = get_ready()
        yield from filter(None, stored.values())
        yield from (replace(blank, files=f, unreadable=_NO_FILE) for f in new if not new[f])
        for files, outcome in answers:
            result = replace(blank, files=files, file=choices[files].file).with_outcome(outcome)
            if report := result.report:
                validation.excuse(report, context.suite)
                report.notes = [*choices[files].notes, *report.notes, *_runaways(report)]
                report.flags += choices[files].flags
            yield result


def save_results(
    context: AssignmentContext,
    db: Database,
    results: Iterator[StoredResult],
    owners: Mapping[str, Owner],
) -> Iterator[tuple[str, Submission | None]]:
    """Gives each of `owners` their result, and then yields them with what their file holds."""
    students, restorer = defaultdict(list), None
    for student, owner in owners.items():
        students[owner.files].append(student)
    while group := list(islice(results, _GROUP)):
        restorer = restorer or CellRestorer(
            context.assignment, read_lesson(context.notebook("release"))
        )
        # The notebooks come first, so that a student who counts as saved has one.
        saved = {}
        for result, student in ((r, s) for r in group for s in students[r.files]):
            saved[student] = result, *_write_autograded(context, student, result, restorer)
        with db.transaction():
            # Somebody may have marked in Formgrader since the run began.
            if known := list(filter(db.gradebook.entry, saved)):
                reconcile(db, known)
            db.results.write({context.result_key(result.files): result for result in group})
            db.result.cache_clear()
            for student, (result, _, unanswered) in saved.items():
                owner, scores = owners[student], dict.fromkeys(unanswered, 0.0)
                if report := result.report:
                    steps = context.assignment.steps
                    scores |= {check_cell_id(step.id): report.score(step.id) for step in steps}
                db.gradebook.save_scores(student, owner.submitted, scores, unanswered)
                owner.result, owner.is_saved = context.result_key(result.files), True
                db.owners.write({student: owner})
                # The lowered flag of a new entry would end any review that is open.
                db.set_reviews(student, db.reviews.get(student) or [])
        yield from ((student, submission) for student, (_, submission, _) in saved.items())


def _write_autograded(
    context: AssignmentContext, student: str, result: StoredResult, restorer: CellRestorer
) -> tuple[Submission | None, frozenset[str]]:
    """Returns what the marked file holds, and the cells that are not answered."""
    folder, path = context.folder("submitted", student), context.notebook("autograded", student)
    submission = read_if_possible(folder / result.file, context.settings.limits)
    report = result.report
    notes = [*report.flags, *report.notes] if report else [result.unreadable]
    restored = restorer.restore(submission.cells if submission else [], report, notes)
    write_whole(path, json.dumps(restored.notebook, ensure_ascii=False))
    # `nbgrader release_feedback` fails without these two, which only the exchange provides.
    write_timestamp(path.parent, context.time_handed_in(student) or datetime.now(UTC))
    write_whole(path.parent / SECRET_NAME, read_note(folder, SECRET_NAME) or secrets.token_hex(32))
    return submission, restored.unanswered if report else frozenset()


def _runaways(report: Report) -> list[str]:
    """A note on the first place where a check had to stop the code, if there is one."""
    for finding in (result.finding for result in report.results):
        if finding and ran_away(finding) and finding.lines:
            return [f"Code that ran without end was stopped ({finding.lines[-1].place})."]
    return []
