"""One run of `cardclass compare`, from the course's folder to the page."""

from collections.abc import Container, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cardclass.errors import CardclassError, Unreadable
from cardclass.runtime.reader import read_submission
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.lock import changing
from cardclass_grader.course.names import id_key, name_key
from cardclass_grader.grading.pipeline import cores
from cardclass_grader.reports.render import render
from cardclass_grader.sandbox.pool import examine_each
from cardclass_grader.similarity import collect, page
from cardclass_grader.similarity.collect import Entry
from cardclass_grader.similarity.features import Profile, Profiler
from cardclass_grader.similarity.lesson import Lesson, released_cells
from cardclass_grader.similarity.pairs import Comparison, Pair
from cardclass_grader.similarity.questions import NO_QUESTION, Question, quiz

_A_FEW = 3


@dataclass
class Compared:
    page: Path
    #: How many submissions were compared, of this class and of earlier ones.
    current: int
    earlier: int
    #: Those that were not, each with the reason.
    left_out: list[tuple[Entry, str]]
    clusters: list[list[Pair]]
    too_plain: list[Profile]

    @property
    def sheet(self) -> Path:
        return self.page.with_suffix(".csv")

    @property
    def pairs(self) -> int:
        return sum(map(len, self.clusters))


def compare(context: AssignmentContext, terms: Sequence[Path]) -> Compared:
    """Writes the page and the sheet. `terms` are earlier courses or downloads."""
    path = context.course.class_report(context.id).with_name(f"{context.id}-alike.html")
    with changing(context.course) as scratch:
        entries = _this_class(context)
        entries += [
            each for term in terms for each in collect.earlier_class(term, context, scratch)
        ]
        courses = filter(None, map(collect.course_in, terms))
        lesson = Lesson.of(
            context, [c for course in courses for c in released_cells(course, context)]
        )
        profiler, left_out = Profiler(lesson), []
        current: list[Profile] = []
        earlier: list[Profile] = []
        for entry in entries:
            try:
                (earlier if entry.term else current).append(_profile(entry, profiler, context))
            except Unreadable as error:
                left_out.append((entry, str(error)))
        reference = profiler.profile(Entry({"reference": ""}, None), lesson.reference)
        found = Comparison(current, earlier, reference)
        compared = Compared(
            path, len(current), len(earlier), left_out, found.clusters, found.too_plain
        )
        write_whole(compared.page, _page(compared, set(current), context, lesson))
        write_whole(compared.sheet, page.sheet(compared.clusters))
    return compared


def ask(context: AssignmentContext, students: Sequence[str]) -> list[tuple[Entry, list[Question]]]:
    """A few questions for each of these students, who are named by their id or their name."""
    entries = _this_class(context)
    chosen = [_work_of(student, entries, context) for student in students]
    questions = _questions_for(chosen, context, Lesson.of(context))
    return [(each, _a_few(questions.get(each.id, []))) for each in chosen]


def _this_class(context: AssignmentContext) -> list[Entry]:
    if not context.course.who_submitted(context.id):
        raise CardclassError(
            f"{context.course.root} has no work for {context.id}. "
            f"Run `cardclass grade {context.id}` first."
        )
    return collect.this_class(context)


def _work_of(student: str, entries: list[Entry], context: AssignmentContext) -> Entry:
    by_id = [each for each in entries if id_key(student) in map(id_key, each.students)]
    names = {each: map(name_key, filter(None, each.students.values())) for each in entries}
    found = [each for each in by_id if student in each.students] or by_id
    found = found or [each for each in entries if name_key(student) in names[each]]
    if len(found) != 1:
        raise CardclassError(
            f"{student!r} fits {'several students' if found else 'nobody'} with work for "
            f"{context.id}. Give an id from {context.course.grade_sheet(context.id)}."
        )
    return found[0]


def _profile(entry: Entry, profiler: Profiler, context: AssignmentContext) -> Profile:
    if entry.file is None:
        raise Unreadable("No file was handed in.")
    profile = profiler.profile(entry, read_submission(entry.file, context.settings.limits))
    if profile.is_blank:
        raise Unreadable("No answer to this assignment was found in it.")
    return profile


def _page(
    compared: Compared, current: set[Profile], context: AssignmentContext, lesson: Lesson
) -> str:
    shown = page.to_show(compared.clusters)
    entries = [side.entry for side in page.members_of(shown) if side in current]
    questions = _questions_for(entries, context, lesson)
    asked = {
        pair: [
            (side, _a_few(questions[side.entry.id], page.rare_lines(pair, side)))
            for side in (pair.one, pair.other)
            if side in current
        ]
        for pair in shown
    }
    return render(
        "alike.html",
        assignment=context.assignment,
        compared=compared,
        asked=asked,
        page=page,
        no_question=NO_QUESTION,
    )


def _questions_for(
    entries: Iterable[Entry], context: AssignmentContext, lesson: Lesson
) -> dict[str, list[Question]]:
    """Has the sandbox work them out, by each entry's id. None is about a line of the lesson's."""

    def read(rows: list[list[str]], flags: list[str]) -> list[Question]:
        questions = (Question(*row) for row in rows)
        return [question for question in questions if question.line not in lesson.lines]

    files = {entry.id: entry.file for entry in entries if entry.file}
    examiner, limits = f"{quiz.__module__}:{quiz.__name__}", context.settings.limits
    answers = examine_each(
        examiner, read, context.id, context.course.root, files.items(), limits=limits, jobs=cores()
    )
    with closing(answers):
        return {key: each if isinstance(each, list) else [] for key, each in answers}


def _a_few(questions: list[Question], shared_lines: Container[str] = ()) -> list[Question]:
    """Those about shared lines come first."""
    return sorted(questions, key=lambda question: question.line not in shared_lines)[:_A_FEW]
