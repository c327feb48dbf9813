"""What cardclass remembers of each student that nbgrader's gradebook has no place for."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardclass.assignment import check_cell_id
from cardclass.errors import Unreadable
from cardclass.results import Report
from cardclass_grader.store.gradebook import GradebookEntry
from cardclass_grader.store.layout import Course
from cardclass_grader.store.storage import read_json, write_json

#: What reading a file of the wrong shape raises. Grading again makes the file anew.
_DAMAGED = (KeyError, TypeError)


@dataclass
class Receipt:
    """What a download said about a student's attempt, in a course that has no ledger yet."""

    #: The digest of the files in submitted/ that `notes` are about.
    files: str = ""
    name: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)
    late_flag: bool | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Record:
    """How a submission was marked."""

    #: The digests of the submitted files, and of all else that the outcome rests on.
    files: str
    basis: str
    #: The file that was marked, from the student's folder in submitted/.
    file: str = ""
    #: Either the marks, or why there are none.
    report: Report | None = None
    unreadable: str = ""

    def with_outcome(self, outcome: Report | Unreadable) -> "Record":
        if isinstance(outcome, Unreadable):
            return replace(self, unreadable=str(outcome))
        return replace(self, report=outcome)

    @property
    def flags(self) -> list[str]:
        return self.report.flags if self.report else []

    def step_scores(self) -> dict[str, float]:
        """The score of each check cell."""
        if self.report is None:
            return {}
        return {check_cell_id(step): self.report.score(step) for step in self.report.steps}

    def explains(self, entry: GradebookEntry) -> bool:
        """False if something else, or a run that was killed, has since marked the work."""
        auto = {cell: grade.auto for cell, grade in entry.grades.items()}
        if self.report is None:
            return all(score is None for score in auto.values())
        return all(auto.get(cell, 0) == score for cell, score in self.step_scores().items())


class Records:
    """The stored files of one assignment."""

    def __init__(self, course: Course, assignment_id: str) -> None:
        self.folder = course.store / "assignments" / assignment_id

    def receipt(self, student: str) -> Receipt:
        with suppress(*_DAMAGED):
            return Receipt(**read_json(self._path("receipts", student)))
        return Receipt()

    def record(self, student: str) -> Record | None:
        return _record_in(self._path("records", student))

    def save_record(self, student: str, record: Record) -> None:
        write_json(self._path("records", student), vars(record))

    def is_seen(self, student: str) -> bool:
        """Whether a person has looked at the work as it was last marked."""
        seen = read_json(self._path("seen", student)).get("files")
        return bool(seen and (record := self.record(student)) and record.files == seen)

    def save_seen(self, student: str) -> None:
        if record := self.record(student):
            write_json(self._path("seen", student), {"files": record.files})

    def forget(self, student: str) -> None:
        for kind in ("records", "receipts", "seen"):
            self._path(kind, student).unlink(missing_ok=True)

    def strays(self) -> dict[str, list[str]]:
        """The files that belong to nobody, by the name of their download."""
        stored = read_json(self.folder / "strays.json")
        return dict(stored.get("downloads") or {"": stored.get("files", [])})

    def save_strays(self, download: str, files: list[str]) -> None:
        earlier = {name: each for name, each in self.strays().items() if name and each}
        write_json(self.folder / "strays.json", {"downloads": earlier | {download: files}})

    def imported(self) -> dict[str, list[dict[str, dict[str, str]]]]:
        """For each marking sheet, what had been entered from it after each import."""
        return dict(read_json(self.folder / "imported.json").get("sheets", {}))

    def save_imported(self, sheets: dict[str, list[dict[str, dict[str, str]]]]) -> None:
        write_json(self.folder / "imported.json", {"sheets": sheets})

    def trial(self) -> Record | None:
        """How the source notebook was marked."""
        return _record_in(self.folder / "trial.json")

    def save_trial(self, record: Record) -> None:
        write_json(self.folder / "trial.json", vars(record))

    def released_source(self) -> str | None:
        """The digest of the source from which the release was made. None if none was begun."""
        return read_json(self.folder / "release.json").get("source")

    def save_released_source(self, source: str) -> None:
        write_json(self.folder / "release.json", {"source": source})

    def _path(self, kind: str, student: str) -> Path:
        return self.folder / kind / f"{student}.json"


def _record_in(path: Path) -> Record | None:
    data = read_json(path)
    with suppress(*_DAMAGED):
        return Record(**{**data, "report": data["report"] and Report.from_json(data["report"])})
    return None
