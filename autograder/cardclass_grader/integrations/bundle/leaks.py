"""Finds what students must not get among the files that lie beside a lesson.

nbgrader takes the answers out of a notebook's marked cells, and hands out all else as it is.
"""

import json
import mimetypes
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from cardclass import catalog
from cardclass.errors import Unreadable
from cardclass.results import Report
from cardclass.text_files import decode
from cardclass_grader import hidden
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import files_in
from cardclass_grader.course.notebooks import text_of
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.course.suites import plain_tests_in
from cardclass_grader.sandbox.pool import mark_each

_MARKER = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
#: A shorter line, such as "return total", is anybody's. So are one or two longer ones.
_TELLING_LENGTH, _TELLING_LINES = 16, 3


class Secrets:
    """A file is known by its lines, so that a copy under any name is found."""

    def __init__(self, contexts: Sequence[AssignmentContext]) -> None:
        root, settings = contexts[0].course.root, contexts[0].settings
        public = _lines(each.notebook("release") for each in contexts)
        public |= _lines(path for each in contexts for path in _checks_and_runs(each))
        rosters = {settings.roster, *(rules.roster for rules in settings.assignments.values())}
        kinds = {
            "answers": [context.notebook("source") for context in contexts],
            "private checks": [*files_in(root / "checks").values()],
            "hidden checks": [*files_in(Path(hidden.__file__).parent).values()],
            "the roster": [path for path in rosters if path],
            "the course's settings": [root / SETTINGS_FILE],
        }
        self._secrets = [
            (kind, _text(path).strip(), _lines([path]) - public)
            for kind, paths in kinds.items()
            for path in paths
        ]

    def found_in(self, path: Path, context: AssignmentContext) -> str:
        """What a released file holds that is secret, in words, or else ""."""
        text, lines = _text(path).strip(), _lines([path])
        if _MARKER.search(text):
            return "a part that is marked as secret"
        kind = (mimetypes.guess_type(path.name)[0] or "").partition("/")[0]
        if ("\0" in text or text.startswith("%PDF")) and kind not in ("image", "audio", "video"):
            return "what cannot be searched for answers, as a zip or a PDF does"
        if not text or path in _checks_and_runs(context):
            return ""
        for kind, whole, secret in self._secrets:
            if text == whole or len(secret & lines) >= min(_TELLING_LINES, len(secret) or 1):
                return kind
        return ""


def marks_for_nothing(context: AssignmentContext) -> list[str]:
    """A warning for each step that the students' copy solves. That may be meant."""
    files = [("", context.notebook("release"))]
    ((_, report),) = mark_each(
        context.id, context.course.root, files, limits=context.settings.limits, jobs=1
    )
    if not isinstance(report, Report):
        return []
    return [
        f"{context.id}: the students' copy already earns all the marks of “{heading}”. If its "
        "answer is to be secret, mark the cell as an autograded answer, and release again."
        for step, heading in report.steps.items()
        if 0 < report.earned(step) == report.max_score(step)
    ]


def _checks_and_runs(context: AssignmentContext) -> list[Path]:
    """An own assignment's visible checks and sample runs, without which it does not work."""
    needed = rf"{re.escape(context.id + catalog.OWN)}(/.*)?\.py|sample_io/.*\.(txt|json)"
    files = files_in(context.folder("release")).items()
    tests = plain_tests_in(context.folder("release"))
    return [*tests, *(path for name, path in files if re.fullmatch(needed, name))]


def _lines(paths: Iterable[Path]) -> set[str]:
    lines = (line.strip() for path in paths for line in _text(path).splitlines())
    return {line for line in lines if len(line) >= _TELLING_LENGTH}


def _text(path: Path) -> str:
    """A file's text, or the text of its cells if it is a notebook."""
    data = path.read_bytes() if path.is_file() else b""
    try:
        text = decode(data).content
    except Unreadable:
        return "\0"
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return "\n".join(map(text_of, json.loads(text)["cells"]))
    return text
