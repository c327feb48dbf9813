"""Brings submitted/ up to date, so that each student has one folder, with their latest attempt.

The ledger says what is to be done before it is done, so that the next run can finish it.
"""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from cardclass_grader.grading.adopting import adopt_folders
from cardclass_grader.grading.identifying import Roll, Rows
from cardclass_grader.grading.intake import take_in
from cardclass_grader.grading.placing import Placer
from cardclass_grader.grading.register import Register
from cardclass_grader.model.students import GROUP, MOODLE, Identity
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest_files
from cardclass_grader.store.history import History
from cardclass_grader.store.layout import handed_in, write_timestamp
from cardclass_grader.store.ledger import Ledger, known_students, save_known_students


@dataclass
class Filed:
    warnings: list[str] = field(default_factory=list)
    #: The files of the download that belong to nobody.
    strays: list[str] = field(default_factory=list)
    #: The students whose folder was written.
    written: list[str] = field(default_factory=list)


class Filing:
    """The caller holds the course's lock."""

    def __init__(self, work: Coursework, roster: Rows, scratch: Path) -> None:
        self._work, self._roster, self._scratch = work, roster, scratch
        self._filed, self._given = Filed(), set[str]()
        self.ledger = Ledger.load(work.records.folder)
        if not self.ledger.placements and work.course.who_submitted(work.id):
            self._begin_history()
        self._carry_out()
        self._present = adopt_folders(work, self.ledger, scratch)

    def roll(self) -> Roll:
        return Roll(self._work, self._roster, self.ledger, self.ledger.placements)

    def take_in(self, download: Path) -> None:
        intake = take_in(self._work, download, self._scratch, self.ledger, self.roll().is_known)
        self._given = {delivery.attempt.key for delivery in intake.deliveries}
        self._filed.warnings += intake.warnings
        self._filed.strays = intake.strays

    def finish(self) -> Filed:
        placer = Placer(self._work, self.ledger, self.roll(), self._present, self._given)
        placer.place()
        self.ledger.save()
        known = known_students(self._work.course)
        kept = {student: who for student, who in known.items() if student not in self.ledger.heirs}
        self._carry_out()
        for student, id_here in placer.ids.items():
            ids = {kind: each for kind, each in student.ids.items() if kind not in (MOODLE, GROUP)}
            kept[id_here] = Identity(ids, student.name, id_here)
        if kept != known:
            save_known_students(self._work.course, kept)
        self._filed.warnings += placer.warnings
        return self._filed

    def _begin_history(self) -> None:
        history = History(self._work.records.folder)
        if not history.changes:
            with self._work.gradebook() as gradebook:
                register = Register(self._work, gradebook, self._roster)
                standings = [register.standing(student) for student in gradebook.students()]
            history.add(history.changes_in(standings, "the mark when this history began"))

    def _carry_out(self) -> None:
        work, ledger = self._work, self.ledger
        if ledger.heirs:
            with work.gradebook() as gradebook:
                gradebook.refile(ledger.heirs)
            for student, heir in ledger.heirs.items():
                self._retire(student)
                self._filed.warnings.append(f"The work that was filed as {student} is {heir}'s.")
            ledger.heirs = {}
            ledger.save()
        pending = {student: each for student, each in ledger.placements.items() if each.pending}
        for student, placement in pending.items():
            folder = work.folder("submitted", student)
            if not folder.is_dir() or digest_files(handed_in(folder)) != placement.files:
                staged = self._scratch / f"staged-{len(self._filed.written)}"
                kept = ledger.files_of(ledger.attempts[placement.attempt])
                shutil.copytree(kept, staged, copy_function=shutil.copyfile)
                self._set_aside(student)
                folder.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(staged, folder)
            if placement.submitted:
                write_timestamp(folder, placement.submitted)
            placement.pending = False
            self._filed.written.append(student)
        if pending:
            ledger.save()

    def _retire(self, student: str) -> None:
        self._set_aside(student)
        self._work.records.forget(student)
        for stage in ("submitted", "autograded", "feedback"):
            folder = self._work.folder(stage, student)
            shutil.rmtree(folder, ignore_errors=True)
            if folder.parent.is_dir() and not any(folder.parent.iterdir()):
                folder.parent.rmdir()

    def _set_aside(self, student: str) -> None:
        folder = self._work.folder("submitted", student)
        if folder.is_dir():
            shelf = self._work.records.folder / "replaced" / student
            shelf.mkdir(parents=True, exist_ok=True)
            numbers = [int(path.name) for path in shelf.iterdir() if path.name.isdecimal()]
            shutil.move(folder, shelf / str(max(numbers, default=0) + 1))
