"""Compares programs in this process, without a course."""

from functools import cache

from cardclass.catalog import find_assignment
from cardclass.runtime.reading import parse_handin, read_handin
from cardclass_grader.comparing.gathering import Submission
from cardclass_grader.comparing.glance import Signs
from cardclass_grader.comparing.lesson import Lesson
from cardclass_grader.comparing.page import PairView
from cardclass_grader.comparing.pairs import Comparison, Piece
from cardclass_grader.comparing.traits import Profiler
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.course.notebooks import read_lesson
from tests import samples
from tests.marking import ROOT

#: This one was made by changing slots_and_equal_points.py.
DERIVED = "dealer_as_a_list"


def separate_answers(assignment):
    files = sorted((ROOT / "tests" / "answers" / assignment).glob("*.py"))
    return {file.stem: file.read_text(encoding="utf-8") for file in files if file.stem != DERIVED}


def handin_of(work):
    """`work` is a program's text, or a notebook."""
    data = work.encode() if isinstance(work, str) else samples.notebook_bytes(work)
    return parse_handin(data, "work.py")


@cache
def lesson_of(assignment):
    given, reference = samples.untouched_notebook(assignment), source_notebook(assignment)
    cells = read_lesson(reference)["cells"]
    return Lesson(
        handin_of(given).cells, read_handin(reference), cells, find_assignment(assignment)
    )


@cache
def profiler_of(assignment):
    return Profiler(lesson_of(assignment))


def listed(assignment, works):
    """The reasons for each pair that is listed, by its two names."""
    return listed_under(lesson_of(assignment), profiler_of(assignment), works)


def listed_under(lesson, profiler, works):
    def piece(name, handin):
        return Piece(
            Submission({name: ""}, None), profiler.profile(handin), Signs.of(handin, lesson)
        )

    pieces = [piece(name, handin_of(work)) for name, work in works.items()]
    pieces = [each for each in pieces if not each.profile.is_blank]
    comparison = Comparison(pieces, [], piece("reference", lesson.reference))
    return {
        (match.one.submission.id, match.other.submission.id): " ".join(
            PairView(match, comparison.rarity).reasons
        )
        for cluster in comparison.clusters
        for match in cluster
    }
