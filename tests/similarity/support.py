"""Compares programs in this process, without a course."""

from functools import cache

from cardclass.catalog import find_assignment
from cardclass.runtime.reader import parse_submission, read_submission
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.course.notebooks import read_lesson
from cardclass_grader.similarity.collect import Entry
from cardclass_grader.similarity.features import Profiler
from cardclass_grader.similarity.lesson import Lesson
from cardclass_grader.similarity.page import reasons
from cardclass_grader.similarity.pairs import Comparison
from tests import samples
from tests.support import ROOT

#: This one was made by changing slots_and_equal_points.py.
DERIVED = "dealer_as_a_list"


def separate_answers(assignment):
    files = sorted((ROOT / "tests" / "answers" / assignment).glob("*.py"))
    return {file.stem: file.read_text(encoding="utf-8") for file in files if file.stem != DERIVED}


def submission_of(work):
    """`work` is a program's text, or a notebook."""
    data = work.encode() if isinstance(work, str) else samples.notebook_bytes(work)
    return parse_submission(data, "work.py")


@cache
def lesson_of(assignment):
    given, reference = samples.untouched_notebook(assignment), source_notebook(assignment)
    cells = read_lesson(reference)["cells"]
    return Lesson(
        submission_of(given).cells, read_submission(reference), cells, find_assignment(assignment)
    )


@cache
def profiler_of(assignment):
    return Profiler(lesson_of(assignment))


def profile_of(assignment, work, name=""):
    return profiler_of(assignment).profile(Entry({name: ""}, None), submission_of(work))


def listed(assignment, works):
    """The reasons for each pair that is listed, by its two names."""
    profiles = [profile_of(assignment, work, name) for name, work in works.items()]
    entry, lesson = Entry({"reference": ""}, None), lesson_of(assignment)
    reference = profiler_of(assignment).profile(entry, lesson.reference)
    comparison = Comparison([each for each in profiles if not each.is_blank], [], reference)
    return {
        (pair.one.entry.id, pair.other.entry.id): " ".join(reasons(pair))
        for cluster in comparison.clusters
        for pair in cluster
    }
