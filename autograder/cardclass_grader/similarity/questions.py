"""Has the sandbox work out questions for some students, and picks a few of each one's."""

from collections.abc import Container, Mapping
from contextlib import closing
from pathlib import Path

from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.sandbox import examine_each
from cardclass_grader.similarity.lesson import Lesson
from cardclass_grader.similarity.make_questions import Question, quiz

_A_FEW = 3
NO_QUESTION = "No call of this code could be run and written down. Ask them to talk you through it."


def questions_for(
    files: Mapping[str, Path], work: AssignmentContext, lesson: Lesson, jobs: int
) -> dict[str, list[Question]]:
    """By the same keys as `files`. None is about a line that the lesson gives."""

    def read(rows: list[list[str]], flags: list[str]) -> list[Question]:
        questions = (Question(*row) for row in rows)
        return [question for question in questions if question.line not in lesson.lines]

    examiner, limits = f"{quiz.__module__}:{quiz.__name__}", work.settings.limits
    answers = examine_each(
        examiner, read, work.id, work.course.root, files.items(), limits=limits, jobs=jobs
    )
    with closing(answers):
        return {key: each if isinstance(each, list) else [] for key, each in answers}


def a_few(questions: list[Question], shared_lines: Container[str] = ()) -> list[Question]:
    """Those about shared lines come first."""
    return sorted(questions, key=lambda question: question.line not in shared_lines)[:_A_FEW]
