"""One run of `cardclass compare`, from the course's folder to the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cardclass.errors import CardclassError, Unreadable
from cardclass.runtime.reader import read_submission
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.lock import changing
from cardclass_grader.course.names import id_key, name_key
from cardclass_grader.grading.pipeline import cores
from cardclass_grader.reports.render import render
from cardclass_grader.similarity import collect
from cardclass_grader.similarity.collect import REFERENCE, Entry
from cardclass_grader.similarity.features import Profiler
from cardclass_grader.similarity.lesson import Lesson, released_cells
from cardclass_grader.similarity.make_questions import Question
from cardclass_grader.similarity.page import PairView, members_of, sheet, to_show
from cardclass_grader.similarity.pairs import Comparison, Piece
from cardclass_grader.similarity.questions import NO_QUESTION, a_few, questions_for
from cardclass_grader.similarity.quick_scan import Signs


@dataclass
class Compared:
    page: Path
    sheet: Path
    #: How many submissions were compared, of this class and of earlier ones.
    current: int = 0
    earlier: int = 0
    #: Those that were not, each with the reason.
    left_out: list[tuple[Entry, str]] = field(default_factory=list)
    clusters: list[list[PairView]] = field(default_factory=list)
    #: Those that are not listed, and of which a disguised copy would not be either.
    too_plain: list[Entry] = field(default_factory=list)

    @property
    def pairs(self) -> int:
        return sum(map(len, self.clusters))


def compare(work: AssignmentContext, terms: Sequence[Path]) -> Compared:
    report = work.course.class_report(work.id)
    path = report.with_name(f"{work.id}-alike.html")
    compared = Compared(path, path.with_suffix(".csv"))
    with changing(work.course) as scratch:
        entries = _this_class(work)
        earlier = [each for term in terms for each in collect.earlier_class(term, work, scratch)]
        courses = filter(None, map(collect.course_in, terms))
        lesson = Lesson.of(work, [c for course in courses for c in released_cells(course, work)])
        reader = _PieceReader(work, lesson, compared.left_out)
        current, old = reader.pieces(entries), reader.pieces(earlier)
        comparison = Comparison(current, old, reader.reference())
        compared.current, compared.earlier = len(current), len(old)
        compared.clusters = [
            [PairView(match, comparison.rarity) for match in cluster]
            for cluster in comparison.clusters
        ]
        listed = {piece for cluster in compared.clusters for piece in members_of(cluster)}
        compared.too_plain = [p.entry for p in comparison.too_plain if p not in listed]
        write_whole(compared.page, _page(compared, set(current), work, lesson))
        write_whole(compared.sheet, sheet(compared.clusters))
    return compared


def ask(work: AssignmentContext, students: Sequence[str]) -> list[tuple[Entry, list[Question]]]:
    """A few questions for each of these students, who are named by their id or their name."""
    entries = _this_class(work)
    chosen = [_work_of(student, entries, work) for student in students]
    files = {each.id: each.file for each in chosen if each.file}
    questions = questions_for(files, work, Lesson.of(work), cores())
    return [(each, a_few(questions.get(each.id, []))) for each in chosen]


def _this_class(work: AssignmentContext) -> list[Entry]:
    if not work.course.who_submitted(work.id):
        raise CardclassError(
            f"{work.course.root} has no work for {work.id}. Run `cardclass grade {work.id}` first."
        )
    return collect.this_class(work)


def _work_of(student: str, entries: list[Entry], work: AssignmentContext) -> Entry:
    by_id = [each for each in entries if id_key(student) in map(id_key, each.students)]
    names = {each: map(name_key, filter(None, each.students.values())) for each in entries}
    found = [each for each in by_id if student in each.students] or by_id
    found = found or [each for each in entries if name_key(student) in names[each]]
    if len(found) != 1:
        raise CardclassError(
            f"{student!r} fits {'several students' if found else 'nobody'} with work for "
            f"{work.id}. Give an id from {work.course.grade_sheet(work.id)}."
        )
    return found[0]


def _page(compared: Compared, current: set[Piece], work: AssignmentContext, lesson: Lesson) -> str:
    shown = to_show(compared.clusters)
    pieces = current & {piece for view in shown for piece in (view.match.one, view.match.other)}
    files = {p.entry.id: p.entry.file for p in pieces if p.entry.file}
    questions = questions_for(files, work, lesson, cores())
    asked = {
        view: [
            (piece, a_few(questions[piece.entry.id], view.rare_lines(piece)))
            for piece in (view.match.one, view.match.other)
            if piece in current
        ]
        for view in shown
    }
    return render(
        "alike.html",
        assignment=work.assignment,
        compared=compared,
        asked=asked,
        members_of=members_of,
        no_question=NO_QUESTION,
    )


class _PieceReader:
    def __init__(
        self, work: AssignmentContext, lesson: Lesson, left_out: list[tuple[Entry, str]]
    ) -> None:
        self._work, self._lesson, self._left_out = work, lesson, left_out
        self._profiler = Profiler(lesson)

    def reference(self) -> Piece:
        submission = self._lesson.reference
        entry = Entry({REFERENCE: ""}, None)
        return Piece(entry, self._profiler.profile(submission), Signs.of(submission, self._lesson))

    def pieces(self, entries: Sequence[Entry]) -> list[Piece]:
        found = []
        for entry in entries:
            try:
                found.append(self._piece(entry))
            except Unreadable as error:
                self._left_out.append((entry, str(error)))
        return found

    def _piece(self, entry: Entry) -> Piece:
        if entry.file is None:
            raise Unreadable("No file was handed in.")
        submission = read_submission(entry.file, self._work.settings.limits)
        profile = self._profiler.profile(submission, entry.report)
        if profile.is_blank:
            raise Unreadable("No answer to this assignment was found in it.")
        return Piece(entry, profile, Signs.of(submission, self._lesson))
