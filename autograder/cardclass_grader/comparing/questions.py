"""Has the sandbox work out questions for some students, and picks a few of each one's."""

import json
from collections.abc import Container, Mapping
from contextlib import closing, suppress
from pathlib import Path

from cardclass.results import Report
from cardclass_grader.comparing.lesson import Lesson
from cardclass_grader.comparing.quizzing import Question, quiz
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.sandbox import mark_each
from cardclass_grader.sandbox.vetting import plain_text

_A_FEW = 3
NO_QUESTION = "No call of this code could be run and written down. Ask them to talk you through it."


def questions_for(
    files: Mapping[str, Path], work: AssignmentContext, lesson: Lesson, jobs: int
) -> dict[str, list[Question]]:
    """By the same keys as `files`. None is about a line that the lesson gives."""
    examiner = f"{quiz.__module__}:{quiz.__name__}"
    limits = work.settings.limits
    answers = mark_each(
        work.id, work.course.root, files.items(), limits=limits, jobs=jobs, examiner=examiner
    )
    with closing(answers):
        notes = {key: each.notes if isinstance(each, Report) else [] for key, each in answers}
    found = {key: filter(None, map(_question_in, each)) for key, each in notes.items()}
    return {key: [q for q in each if q.line not in lesson.lines] for key, each in found.items()}


def a_few(questions: list[Question], shared_lines: Container[str] = ()) -> list[Question]:
    """Those about shared lines come first."""
    return sorted(questions, key=lambda question: question.line not in shared_lines)[:_A_FEW]


def _question_in(note: str) -> Question | None:
    # A student's code may have had a hand in the note.
    with suppress(ValueError, TypeError, RecursionError):
        return Question(*map(plain_text, json.loads(note)))
    return None
