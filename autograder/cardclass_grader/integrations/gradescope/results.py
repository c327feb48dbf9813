"""Marks one submission inside Gradescope, and writes its results.json.

python -m cardclass_grader.integrations.gradescope.results SOURCE [SUBMISSION RESULTS]

With SOURCE alone, it only makes sure that a file can be marked here.
"""

import json
import platform
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardclass.errors import CardclassError, Unreadable
from cardclass.feedback.display.grouping import groups_by_step
from cardclass.feedback.display.text import finding_text
from cardclass.results import Report, out_of
from cardclass_grader.course.files import files_in, write_whole
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.course.settings import load_settings
from cardclass_grader.course.suites import full_suite
from cardclass_grader.sandbox.pool import mark_each
from cardclass_grader.sandbox.system import confinement
from cardclass_grader.submissions.main_file import Chooser

_VETOED = "This work earns no marks while it fails a check that all the others depend on."


def main(source: Path, submission: Path | None = None, results: Path | None = None) -> None:
    assignment_id = (source / "assignment.txt").read_text(encoding="utf-8")
    course = source / "course"
    settings = load_settings(course)
    suite = full_suite(assignment_id, course)
    # Gradescope shows what is printed to the instructor alone.
    print(f"{assignment_id}: {len(suite.checks)} checks, on Python {platform.python_version()}.")
    print(confinement().description)
    limits = settings.limits
    blank = course / "source" / assignment_id / f"{assignment_id}.ipynb"
    if submission is None or results is None:
        ((_, trial),) = mark_each(assignment_id, course, [("", blank)], limits=limits, jobs=1)
        if isinstance(trial, Unreadable):
            raise trial
        print(f"The blank lesson was marked: {out_of(trial.score(), trial.max_score())}.")
        return
    lesson = read_lesson(blank)
    outcome: Report | Unreadable = Unreadable("No file was handed in. Hand in your notebook.")
    if files := files_in(submission):
        choice = Chooser(suite.assignment, lesson, limits).choose(files)
        jobs = [(choice.file, files[choice.file])]
        ((_, outcome),) = mark_each(assignment_id, course, jobs, limits=limits, jobs=1)
        if isinstance(outcome, Report):
            outcome.notes += [*choice.flags, *choice.notes]
            # These may quote a hidden check's input, or text that the code made while one ran.
            print(*outcome.flags, sep="\n")
    write_whole(results, json.dumps(_results(outcome), indent=1))


def _results(outcome: Report | Unreadable) -> dict[str, Any]:
    if isinstance(outcome, Unreadable):
        # Gradescope has no empty score, but the student sees this at once and can hand in again.
        return {"score": 0, "output": str(outcome), "output_format": "text", "tests": []}
    return {
        "score": outcome.score(),
        "output": "\n".join([*[_VETOED] * outcome.vetoed, *outcome.notes]),
        "output_format": "text",
        "tests": list(_tests(outcome)),
    }


def _outputs(report: Report) -> dict[str, str]:
    """By each check's id. Hidden ones are shown later, so they explain their causes anew."""
    outputs = {}
    for hidden in (False, True):
        results = [result for result in report.results if result.hidden == hidden]
        for groups in groups_by_step(replace(report, results=results)).values():
            for group in groups:
                first, again = group.first, f"For the same reason as “{group.first.claim}”"
                said = finding_text(first.finding) if first.finding and group.is_explained else ""
                outputs[first.id] = f"{said}\n{group.elsewhere}".strip()
                outputs |= {other.id: again for other in group.others}
    return outputs


def _tests(report: Report) -> Iterator[dict[str, Any]]:
    outputs = _outputs(report)
    for step_number, (step, heading) in enumerate(report.steps.items(), start=1):
        for number, result in enumerate(report.of_step(step), start=1):
            yield {
                "name": f"{heading}: {result.claim}",
                "number": f"{step_number}.{number}",
                "score": 0 if report.vetoed else result.earned,
                "max_score": result.points,
                "status": "passed" if result.status == "passed" else "failed",
                "output": outputs[result.id],
                "output_format": "text",
                "visibility": "after_published" if result.hidden else "visible",
            }


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except CardclassError as error:
        sys.exit(str(error))
