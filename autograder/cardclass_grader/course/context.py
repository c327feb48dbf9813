"""One assignment of one course, with all that a run needs to know of it. It is loaded once."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from dateutil import tz

import cardclass
import cardclass_grader
from cardclass.assignment import Assignment
from cardclass.marking.suite import Suite
from cardclass.scheme import SUFFIX
from cardclass_grader.course.dates import TIMESTAMP_NAME, parse_timestamp
from cardclass_grader.course.files import digest, digest_files, files_in
from cardclass_grader.course.layout import Course, Stage, read_note
from cardclass_grader.course.notebooks import read_lesson, role_of, text_of
from cardclass_grader.course.settings import AssignmentSettings, Settings, load_settings
from cardclass_grader.course.suites import Weights, weighted_suite


@dataclass(frozen=True)
class AssignmentContext:
    course: Course
    settings: Settings
    suite: Suite

    @classmethod
    def load(cls, course: Course, assignment_id: str) -> "AssignmentContext":
        settings = load_settings(course.root)
        weights = Weights.of(settings, assignment_id)
        return cls(course, settings, weighted_suite(assignment_id, course.root, weights))

    @property
    def assignment(self) -> Assignment:
        return self.suite.assignment

    @property
    def id(self) -> str:
        return self.assignment.id

    @cached_property
    def rules(self) -> AssignmentSettings:
        return self.settings.assignment(self.id)

    @cached_property
    def weights(self) -> str:
        """A digest of the settings that change a result."""
        weights = asdict(Weights.of(self.settings, self.id))
        return digest([json.dumps([weights, self.settings.changed_limits], sort_keys=True)])

    @cached_property
    def checks(self) -> str:
        """A digest of the course's own checks, answers and weights.

        Nothing of the kit's is in it, so that an upgrade alone moves no grade.
        """
        lesson, root = self.notebook("source"), self.course.root
        cells = read_lesson(lesson)["cells"] if lesson.is_file() else []
        code = (cell for cell in cells if cell["cell_type"] == "code")
        answers = [text_of(cell) for cell in code if role_of(cell).get("solution")]
        beside, private = files_in(lesson.parent), files_in(root / "checks" / self.id)
        for rewritten in (lesson.name, f"{self.id}{SUFFIX}"):
            beside.pop(rewritten, None)
        pythons = [name.removeprefix(str(root)) for name in self.settings.python]
        return digest([digest_files(beside), digest_files(private), answers, pythons, self.weights])

    def result_key(self, files: str) -> str:
        return f"{files}-{self.checks}"

    def folder(self, stage: Stage, student: str = ".") -> Path:
        return self.course.folder(stage, self.id, student)

    def notebook(self, stage: Stage, student: str = ".") -> Path:
        return self.course.notebook(stage, self.id, student)

    def time_handed_in(self, student: str) -> datetime | None:
        zones = [self.rules.zone, tz.gettz(self.course.exchange_zone)]
        text = read_note(self.folder("submitted", student), TIMESTAMP_NAME)
        return parse_timestamp(text, zones) if text else None


@cache
def kit_version() -> str:
    """The release's number, and a digest of the code that marks, which may change without it."""
    folders = Path(cardclass.__path__[0]), Path(cardclass_grader.__path__[0], "hidden")
    code = ({str(p.relative_to(top)): p for p in top.rglob("*.py")} for top in folders)
    return f"{metadata.version('cardclass')}+{digest(map(digest_files, code))[:7]}"
