"""Where a course keeps things: nbgrader's places, as its nbgrader_config.py sets them, and ours."""

import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from cardclass.errors import CardclassError
from cardclass_grader.course.configuration import CONFIG_NAME, read_config
from cardclass_grader.course.dates import TIMESTAMP_NAME
from cardclass_grader.course.files import digests_of, files_in, write_whole

#: The file in which nbgrader keeps the key to return a submission's feedback.
SECRET_NAME = "submission_secret.txt"

Stage = Literal["source", "release", "submitted", "autograded", "feedback"]

_STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"
_SQLITE = "sqlite:///"


@dataclass(frozen=True)
class Course:
    root: Path
    #: What the course sets on nbgrader's `CourseDirectory`.
    options: Mapping[str, Any]
    #: The name of the zone in which nbgrader's exchange stamps work.
    exchange_zone: str = "UTC"

    def folder(self, stage: Stage, assignment_id: str, student: str = ".") -> Path:
        structure: str = self.options.get("directory_structure", _STRUCTURE)
        step = self.options.get(f"{stage}_directory", stage)
        return self.root / structure.format(
            nbgrader_step=step, student_id=student, assignment_id=assignment_id
        )

    def notebook(self, stage: Stage, assignment_id: str, student: str = ".") -> Path:
        return self.folder(stage, assignment_id, student) / f"{assignment_id}.ipynb"

    def feedback_page(self, assignment_id: str, student: str) -> Path:
        return self.notebook("feedback", assignment_id, student).with_suffix(".html")

    def submitted_root(self, assignment_id: str) -> Path:
        """The folder that holds a folder for each student."""
        parts = self.folder("submitted", assignment_id, "*").parts
        return Path(*parts[: parts.index("*")])

    def who_submitted(self, assignment_id: str) -> list[str]:
        above = self.submitted_root(assignment_id)
        names = (folder.name for folder in above.iterdir()) if above.is_dir() else ()
        students = sorted(
            name
            for name in names
            if not name.startswith(".") and self.folder("submitted", assignment_id, name).is_dir()
        )
        for student in students:
            # Python keeps undecodable bytes as surrogates, which no gradebook or sheet can hold.
            if any("\udc80" <= char <= "\udcff" for char in student):
                raise CardclassError(
                    f"The name of the folder {student!a} in {above} is not text in this locale. "
                    "Rename it, or set PYTHONUTF8=1."
                )
        return students

    @property
    def gradebook(self) -> Path:
        url: str = self.options.get("db_url") or f"{_SQLITE}gradebook.db"
        if not url.startswith(_SQLITE):
            raise CardclassError(
                f"{self.root / CONFIG_NAME} names a gradebook that is not an SQLite file, and "
                "cardclass writes only to those. Grade in a course folder of its own."
            )
        return self.root / url.removeprefix(_SQLITE)

    @property
    def database(self) -> Path:
        return self.root / "cardclass.db"

    def attempt_folder(self, files: str = "") -> Path:
        """Where the files with this digest are kept, whoever handed them in."""
        return self.root / "attempts" / files

    def grade_sheet(self, assignment_id: str) -> Path:
        return self.root / "grades" / f"{assignment_id}.csv"

    def history_sheet(self, assignment_id: str) -> Path:
        return self.root / "grades" / f"{assignment_id}-history.csv"

    def class_report(self, assignment_id: str) -> Path:
        return self.root / "grades" / f"{assignment_id}.html"

    @property
    def work_folder(self) -> Path:
        """For the lock, and for files that are made again if they are lost."""
        return self.root / ".cardclass"


def handed_in(folder: Path) -> dict[str, Path]:
    """The student's own files in a folder of submitted/."""
    found = files_in(folder)
    return {name: found[name] for name in found if name not in (TIMESTAMP_NAME, SECRET_NAME)}


def open_course(course_dir: Path) -> Course:
    """The course in a folder, which has nbgrader's usual places until its config says otherwise."""
    root = course_dir.resolve()
    if root.exists() and not root.is_dir():
        raise CardclassError(f"{course_dir} is a file. Name a folder for the course.")
    config = read_config(root)
    return Course(root, dict(config.CourseDirectory), config.Exchange.get("timezone", "UTC"))


def course_of(coursedir: Any) -> Course:
    """The course that a running nbgrader has, as its `CourseDirectory`."""
    zone = coursedir.config.Exchange.get("timezone", "UTC")
    return Course(Path(coursedir.root).resolve(), coursedir.trait_values(config=True), zone)


def existing_course(course_dir: Path) -> Course:
    course = open_course(course_dir)
    if course.database.is_file() and not course.gradebook.is_file():
        raise CardclassError(
            f"{course.gradebook} is missing, with the marks and comments by hand. Put it back, or "
            "run `cardclass grade` to go on without them."
        )
    if not course.gradebook.is_file():
        raise CardclassError(
            f"{course_dir} has no gradebook, so nothing was graded there. "
            "Run `cardclass grade` first, or name another folder with --course."
        )
    return course


def write_timestamp(folder: Path, moment: datetime) -> None:
    # Always UTC: nbgrader misreads an offset.
    write_whole(folder / TIMESTAMP_NAME, f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC")


def read_note(folder: Path, name: str) -> str:
    """The text of nbgrader's timestamp or secret in a student's folder. Empty if it has none."""
    path = folder / name
    is_there = path.is_file() and not path.is_symlink()
    return path.read_text(encoding="utf-8-sig", errors="replace") if is_there else ""


def keep_files(course: Course, folder: Path, scratch: Path) -> tuple[str, str]:
    """Copy a student's files to attempts/, unless they are there. Returns their `digests_of`."""
    digests = digests_of(handed_in(folder))
    if not (kept := course.attempt_folder(digests[0])).is_dir():
        kept.parent.mkdir(exist_ok=True)
        copy_work(folder, scratch / digests[0]).rename(kept)
    return digests


def copy_work(folder: Path, target: Path) -> Path:
    """The copy has the modes of new files, so that a shared course stays shared."""
    for parent, _, names in os.walk(folder):
        (copy := target / Path(parent).relative_to(folder)).mkdir(parents=True, exist_ok=True)
        for path in (Path(parent, name) for name in names):
            is_note = path in (folder / TIMESTAMP_NAME, folder / SECRET_NAME)
            if stat.S_ISREG(path.lstat().st_mode) and not is_note:
                # One file that may not be read must not stop the class.
                with suppress(PermissionError):
                    shutil.copyfile(path, copy / path.name)
    return target
