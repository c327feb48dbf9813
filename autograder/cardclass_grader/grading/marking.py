"""Marks the work that has no result yet, and shows each result in the gradebook and autograded/."""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice

from cardclass.assignment import check_cell_id
from cardclass.diagnosis.errors import ran_away
from cardclass.results import Report
from cardclass.runtime.reading import Handin
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.digests import kit_version
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.layout import SECRET_NAME, handed_in, read_note, write_timestamp
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.reconcile import reconcile
from cardclass_grader.course.records import Owner, StoredResult
from cardclass_grader.grading.preparing import release, set_points
from cardclass_grader.grading.repair import Repairer
from cardclass_grader.grading.trial import Trial, try_source
from cardclass_grader.sandbox import mark_each
from cardclass_grader.sandbox.pool import Answer
from cardclass_grader.submissions.main_file import Choice, Chooser, read_if_possible

_NO_FILE = "No file was handed in that could be marked."
#: How many results share a transaction: enough to hide its cost, few enough to lose little.
_GROUP = 8


@dataclass(frozen=True)
class Marked:
    student: str
    owner: Owner
    #: What the marked file holds, if it can be read.
    handin: Handin | None


class Marking:
    """The students whose result is out of date. The caller holds the course's lock."""

    def __init__(
        self, context: AssignmentContext, db: Database, force: bool, only: Collection[str] = ()
    ) -> None:
        self._context, self._db = context, db
        self._owners, self._reviews = db.owners.read(), db.reviews.read()
        #: By the digest of their files, since the same files get the same result.
        self._students: dict[str, list[str]] = defaultdict(list)
        #: Of those files, the ones that have a result.
        self._stored: dict[str, int] = {}
        self.warnings: list[str] = []
        for student, owner in self._owners.items():
            is_there = context.folder("submitted", student).is_dir()
            if is_there and (not only or student in only) and (force or self._is_due(student)):
                self._students[owner.files].append(student)
                if not force and (stored := db.find_result(owner.files, context.checks)):
                    self._stored[owner.files] = stored

    def _is_due(self, student: str) -> bool:
        context, owner = self._context, self._owners[student]
        result = self._db.result(owner.result)
        return not (
            result
            and (result.files, result.checks) == (owner.files, context.checks)
            and owner.is_saved
            and self._db.gradebook.entry(student)
            and context.notebook("autograded", student).is_file()
        )

    def __len__(self) -> int:
        return sum(map(len, self._students.values()))

    def run(self, jobs: int) -> Iterator[Marked]:
        """Yields each student as soon as their result is saved."""
        context = self._context
        set_points(context)
        lesson = read_lesson(context.notebook("source"))
        chooser, choices = Chooser(context.assignment, lesson, context.settings.limits), {}
        for digest, (student, *_) in self._students.items():
            if digest not in self._stored:
                files = handed_in(context.folder("submitted", student))
                choices[digest] = chooser.choose(files) if files else None
        # The workers start at once, and go on while the lesson is tried and released.
        with closing(self._start(choices, jobs)) as answers:
            trial = try_source(context, self._db)
            self.warnings += trial.warnings
            release(context, self._db)
            repairer = Repairer(context.assignment, read_lesson(context.notebook("release")))
            results = self._results(choices, answers, trial)
            while group := list(islice(results, _GROUP)):
                yield from self._save(group, repairer)

    def _start(self, choices: dict[str, Choice | None], jobs: int) -> Generator[Answer, None, None]:
        context, limits = self._context, self._context.settings.limits
        files = [
            (digest, context.folder("submitted", self._students[digest][0]) / choice.file)
            for digest, choice in choices.items()
            if choice
        ]
        # Compiling the lesson ahead pays only where a worker has several files to mark.
        released = context.notebook("release") if len(files) > jobs else None
        root = context.course.root
        return mark_each(context.id, root, files, limits=limits, jobs=jobs, released=released)

    def _results(
        self, choices: dict[str, Choice | None], answers: Iterator[Answer], trial: Trial
    ) -> Iterator[StoredResult]:
        yield from filter(None, map(self._db.result, self._stored.values()))
        blank = StoredResult("", self._context.checks, kit_version())
        for digest in (digest for digest, choice in choices.items() if not choice):
            yield replace(blank, files=digest, unreadable=_NO_FILE)
        for digest, outcome in answers:
            choice = choices[digest]
            assert choice
            result = replace(blank, files=digest, file=choice.file).with_outcome(outcome)
            if report := result.report:
                trial.excuse(report, self._context.suite)
                report.notes = [*choice.notes, *report.notes, *_runaways(report)]
                report.flags += choice.flags
            yield result

    def _save(self, results: list[StoredResult], repairer: Repairer) -> list[Marked]:
        """The notebooks come first, so that a student who counts as saved has one."""
        context, db, ready = self._context, self._db, []
        for result in results:
            students, report = self._students[result.files], result.report
            file = context.folder("submitted", students[0]) / result.file
            handin = read_if_possible(file, context.settings.limits) if result.file else None
            notes = [*report.flags, *report.notes] if report else [result.unreadable]
            repaired = repairer.repair(handin.cells if handin else [], report, notes)
            for student in students:
                self._write_autograded(student, json.dumps(repaired.notebook, ensure_ascii=False))
            ready.append((result, handin, repaired.unanswered if report else frozenset()))
        saved, steps = [], context.assignment.steps
        with db.transaction():
            # Somebody may have marked in Formgrader since the run began.
            everyone = [student for result in results for student in self._students[result.files]]
            if known := list(filter(db.gradebook.entry, everyone)):
                reconcile(db, known)
            for result, handin, unanswered in ready:
                key = self._stored.get(result.files) or db.add_result(result)
                scores: dict[str, float] = dict.fromkeys(unanswered, 0)
                if report := result.report:
                    scores |= {check_cell_id(s.id): report.score(s.id) for s in steps}
                for student in self._students[result.files]:
                    owner = replace(self._owners[student], result=key, is_saved=True)
                    db.gradebook.save_scores(student, owner.submitted, scores, unanswered)
                    db.owners.write({student: owner})
                    if (
                        student not in known
                    ):  # Or its lowered flag would end any review that is open.
                        db.set_reviews(student, self._reviews.get(student, []))
                    saved.append(Marked(student, owner, handin))
        return saved

    def _write_autograded(self, student: str, notebook: str) -> None:
        path = self._context.notebook("autograded", student)
        write_whole(path, notebook)
        # `nbgrader release_feedback` fails without these two, which only the exchange provides.
        write_timestamp(path.parent, self._owners[student].submitted or datetime.now(UTC))
        secret = read_note(self._context.folder("submitted", student), SECRET_NAME)
        write_whole(path.parent / SECRET_NAME, secret or secrets.token_hex(32))


def _runaways(report: Report) -> list[str]:
    """A note on the first place where a check had to stop the code, if there is one."""
    for finding in (result.finding for result in report.results):
        if finding and ran_away(finding) and finding.lines:
            return [f"Code that ran without end was stopped ({finding.lines[-1].place})."]
    return []
