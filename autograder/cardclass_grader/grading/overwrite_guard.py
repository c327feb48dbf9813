"""Keeps `export --out` from writing over anything but an earlier export."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.configuration import CONFIG_NAME
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.layout import Stage
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.lms.roster import read_roster

_STAGES: tuple[Stage, ...] = ("source", "release", "submitted", "autograded", "feedback")
_FEEDBACK = re.compile(r".*-feedback\.html|feedback_.*\.ipynb", re.DOTALL)


def require_free(out: Path, context: AssignmentContext, sheet: Path | None = None) -> None:
    """`sheet` is the LMS's, if `out` is to be that sheet filled in. Otherwise it is to be a zip."""
    for what, path in _in_use(context, sheet):
        is_same = out.exists() and path.exists() and out.samefile(path)
        if is_same or out.resolve().is_relative_to(path.resolve()):
            raise CardclassError(f"{out} is {what}. Nothing was written: name another --out.")
    if sheet and out.suffix.lower() in (".xlsx", ".xls"):
        raise CardclassError(f"The upload is a CSV file. Name it so, not {out.name}.")
    if out.is_dir() or (out.is_file() and not _is_export(out, sheet)):
        raise CardclassError(
            f"{out} exists, and is not an earlier export of this kind. Nothing was written: "
            "name another --out."
        )


def _in_use(context: AssignmentContext, sheet: Path | None) -> Iterator[tuple[str, Path]]:
    course, settings = context.course, context.settings
    rules = settings.assignments.values()
    if sheet:
        yield "the sheet that is to be filled in", sheet
    lists = [settings.roster, *(path for r in rules for path in (r.roster, r.groups))]
    yield from (("a roster of the course", path) for path in lists if isinstance(path, Path))
    yield "the course's gradebook", course.gradebook
    for path in (course.database, course.attempt_folder(), course.work_folder):
        yield "part of the course", path
    for name in (SETTINGS_FILE, CONFIG_NAME, "checks", "exchange"):
        yield "part of the course", course.root / name
    for stage in _STAGES:
        yield "part of the course", course.root / course.options.get(f"{stage}_directory", stage)
    for each in (folder.name for folder in context.folder("source").parent.glob("*/")):
        for path in (
            course.grade_sheet(each),
            course.history_sheet(each),
            course.class_report(each),
        ):
            yield "one of the course's own reports", path


def _is_export(path: Path, sheet: Path | None) -> bool:
    if not path.stat().st_size:
        return True
    if zipfile.is_zipfile(path):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            is_ours = "run_autograder" in names or all(map(_FEEDBACK.fullmatch, names))
            return is_ours and not sheet
    # An upload has the headings of the sheet that it was made from, and no other.
    with suppress(CardclassError):
        if sheet:
            headings = [{*read_roster(each).headings.cells} for each in (path, sheet)]
            return headings[0] <= headings[1]
    return False
