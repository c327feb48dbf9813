"""One assignment of one course, with all that a run needs to know of it. It is loaded once."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from dateutil import tz

import cardclass
import cardclass_grader
from cardclass import catalog
from cardclass.assignment import Assignment, check_cell_id
from cardclass.checking.suite import DESIGN_NOTES, Suite
from cardclass.errors import CardclassError
from cardclass.scheme import SUFFIX
from cardclass_grader.course.dates import TIMESTAMP_NAME, parse_timestamp
from cardclass_grader.course.files import digest, digest_files, files_in
from cardclass_grader.course.layout import Course, Stage, read_note
from cardclass_grader.course.notebooks import (
    answer_code,
    question_points,
    read_lesson,
    role_of,
    text_of,
)
from cardclass_grader.course.settings import (
    SETTINGS_FILE,
    AssignmentSettings,
    Settings,
    load_settings,
)
from cardclass_grader.course.suites import QUESTION, Weights, weighted_suite


@dataclass(frozen=True)
class AssignmentContext:
    course: Course
    settings: Settings
    id: str
    #: With the weights of `cohort`, or else with the assignment's own.
    suite: Suite
    cohort: str = ""

    @classmethod
    def load(cls, course: Course, assignment_id: str, cohort: str = "") -> "AssignmentContext":
        settings = load_settings(course.root)
        suite = Suite(Assignment(assignment_id, assignment_id, []))
        if not is_plain(course, assignment_id):
            if not settings.assignment(assignment_id).lesson:
                _require_own_checks(course, assignment_id)
            weights = Weights.of(settings, assignment_id, cohort)
            suite = weighted_suite(settings.lesson_of(assignment_id), course.root, weights)
        return cls(course, settings, assignment_id, suite, cohort)

    @property
    def lesson(self) -> str:
        """Several assignments may share one."""
        return self.suite.assignment.id

    @property
    def is_plain(self) -> bool:
        """Whether nbgrader marks it, and cardclass has no checks for it."""
        return not self.suite.assignment.steps

    def require_checks(self) -> "AssignmentContext":
        if self.is_plain:
            raise CardclassError(
                f"{self.id} is a plain nbgrader assignment, with no checks of ours."
            )
        return self

    @cached_property
    def assignment(self) -> Assignment:
        lesson = self.suite.assignment
        title = lesson.title if self.id == self.lesson else f"{lesson.title}: {self.id}"
        return replace(lesson, id=self.id, title=title)

    @cached_property
    def rules(self) -> AssignmentSettings:
        return self.settings.assignment(self.id).of_cohort(self.cohort)

    @cached_property
    def cohorts(self) -> dict[str, "AssignmentContext"]:
        return {name: self.load(self.course, self.id, name) for name in self.rules.cohorts}

    @cached_property
    def questions(self) -> dict[str, float]:
        """What each written question is worth: nothing in a checkpoint, unless `points` says so."""
        lesson = self.course.notebook("source", self.lesson)
        points = question_points(read_lesson(lesson)) if lesson.is_file() else {}
        if self.rules.steps and self.id != self.lesson:
            points = dict.fromkeys(points, 0)
        if QUESTION in self.rules.points and lesson.is_file() and QUESTION not in points:
            raise CardclassError(f"{lesson} has no written question with the id {QUESTION}.")
        return {cell: self.rules.points.get(cell, worth) for cell, worth in points.items()}

    @property
    def step_points(self) -> dict[str, float]:
        """By the id of each step's check cell."""
        return {check_cell_id(s.id): self.suite.points(s.id) for s in self.assignment.steps}

    @property
    def max_score(self) -> float:
        return round(self.suite.points() + sum(self.questions.values()), 6)

    @cached_property
    def weights(self) -> str:
        """A digest of the settings that change a result, without those left at their default."""
        weights = asdict(Weights.of(self.settings, self.id, self.cohort))
        weights["off"] = [each for each in weights["off"] if each != DESIGN_NOTES]
        limits = self.settings.changed_limits
        weights |= {name: limits[name] for name in limits if not name.startswith("zip_")}
        return digest([json.dumps({k: v for k, v in weights.items() if v}, sort_keys=True)])

    @cached_property
    def checks(self) -> str:
        """A digest of the course's own checks, answers and weights.

        Nothing of the kit's is in it, so that an upgrade alone moves no grade.
        """
        lesson, root = self.course.notebook("source", self.lesson), self.course.root
        answers = answer_code(read_lesson(lesson)) if lesson.is_file() else []
        beside, private = files_in(lesson.parent), files_in(root / "checks" / self.lesson)
        for rewritten in (lesson.name, f"{self.lesson}{SUFFIX}"):
            beside.pop(rewritten, None)
        if self.lesson in catalog.LESSONS:  # Their checks read no handout.
            beside = {name: path for name, path in beside.items() if path.suffix == ".py"}
        pythons = [name.removeprefix(str(root)) for name in self.settings.python]
        return digest([digest_files(beside), digest_files(private), answers, pythons, self.weights])

    def result_key(self, files: str) -> str:
        return f"{files}-{self.checks}"

    def folder(self, stage: Stage, student: str = ".") -> Path:
        return self.course.folder(stage, self.id, student)

    def notebook(self, stage: Stage, student: str = ".") -> Path:
        return self.course.notebook(stage, self.id, student)

    def source_notebooks(self) -> list[Path]:
        """A plain assignment may have several, under any names."""
        found = sorted(self.folder("source").glob("[!.]*.ipynb")) if self.is_plain else []
        return found or [self.notebook("source")]

    def time_handed_in(self, student: str) -> datetime | None:
        zones = [self.rules.zone, tz.gettz(self.course.exchange_zone)]
        text = read_note(self.folder("submitted", student), TIMESTAMP_NAME)
        return parse_timestamp(text, zones) if text else None


def is_plain(course: Course, assignment_id: str) -> bool:
    """Whether it is an ordinary nbgrader assignment, even one with the name of a lesson."""
    folder = course.folder("source", assignment_id)
    notebooks = list(folder.glob("[!.]*.ipynb"))
    if not notebooks or assignment_id in catalog.own_assignments(folder):
        return False
    try:
        cells = [cell for path in notebooks for cell in read_lesson(path)["cells"]]
    except CardclassError:
        return False  # So that the damage is named.
    # An ordinary one may use the kit too, but gives no points for the kit's checks.
    if assignment_id not in catalog.LESSONS:
        cells = [cell for cell in cells if role_of(cell).get("grade")]
    return not any("cardclass.check(" in text_of(cell) for cell in cells)


def _require_own_checks(course: Course, assignment_id: str) -> None:
    """A checkpoint's notebook stays in source/ when its settings are renamed or removed."""
    notebook = course.notebook("source", assignment_id)
    known = (*catalog.LESSONS, *catalog.own_assignments(notebook.parent))
    if notebook.is_file() and assignment_id not in known:
        read_lesson(notebook)  # If it is damaged, that is the cause.
        raise CardclassError(
            f"{notebook} has check cells, but no {assignment_id}{catalog.OWN}.py beside it, and no "
            f"lesson under [assignments.{assignment_id}] in {SETTINGS_FILE}. Put that back, or "
            "move its folder away to leave the assignment out."
        )


@cache
def kit_version() -> str:
    """The release's number, and a digest of the code that marks, which may change without it."""
    folders = Path(cardclass.__path__[0]), Path(cardclass_grader.__path__[0], "hidden")
    code = ({str(p.relative_to(top)): p for p in top.rglob("*.py")} for top in folders)
    return f"{metadata.version('cardclass')}+{digest(map(digest_files, code))[:7]}"
