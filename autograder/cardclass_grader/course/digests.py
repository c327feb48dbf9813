"""What a stored result rests on, besides the student's files."""

from dataclasses import asdict
from functools import cache
from importlib import metadata
from pathlib import Path

import cardclass
import cardclass_grader
from cardclass.limits import Limits
from cardclass.scheme import SUFFIX
from cardclass_grader.course.files import digest, digest_files, files_in
from cardclass_grader.course.layout import Course
from cardclass_grader.course.notebooks import read_lesson, role_of, text_of
from cardclass_grader.course.settings import Settings


def checks_digest(course: Course, settings: Settings, assignment_id: str) -> str:
    """Of the course's own checks, answers and weights.

    Nothing of the kit's is in it, so that an upgrade alone moves no grade.
    """
    lesson = course.notebook("source", assignment_id)
    cells = read_lesson(lesson)["cells"] if lesson.is_file() else []
    answers = [text_of(c) for c in cells if c["cell_type"] == "code" and role_of(c).get("solution")]
    beside = files_in(lesson.parent)
    for made_by_the_kit in (lesson.name, f"{assignment_id}{SUFFIX}"):
        beside.pop(made_by_the_kit, None)
    private = files_in(course.root / "checks" / assignment_id)
    pythons = [name.removeprefix(str(course.root)) for name in settings.python]
    own = [digest_files(beside), digest_files(private), answers, pythons]
    return digest([*own, weights_digest(settings, assignment_id)])


def weights_digest(settings: Settings, assignment_id: str) -> str:
    rules, limits = settings.assignment(assignment_id), changed_limits(settings)
    weights = [sorted(rules.points.items()), sorted(rules.off), rules.most_per_slip]
    return digest([*weights, sorted(limits.items())])


def changed_limits(settings: Settings) -> dict[str, float]:
    usual = asdict(Limits())
    return {name: value for name, value in asdict(settings.limits).items() if value != usual[name]}


@cache
def kit_version() -> str:
    """The release's number, and a digest of the code that marks, which may change without it."""
    folders = Path(cardclass.__path__[0]), Path(cardclass_grader.__path__[0], "hidden")
    code = ({str(p.relative_to(top)): p for p in top.rglob("*.py")} for top in folders)
    return f"{metadata.version('cardclass')}+{digest(map(digest_files, code))[:7]}"
