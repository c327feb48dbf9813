"""Writes the written answers and the reviews to one sheet, or to one for each marker."""

import glob
import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeVar

from cardclass.errors import CardclassError
from cardclass.feedback.display.commands import command_line
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.files import write_whole
from cardclass_grader.course.names import safe_file_name, words
from cardclass_grader.course.notebooks import grade_id, marking_guides, read_lesson, text_of
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.grading.pipeline import open_graded
from cardclass_grader.grading.publish import FeedbackFiles
from cardclass_grader.manual.keys import Item, items_of
from cardclass_grader.manual.workbook import Values, workbook
from cardclass_grader.submissions.main_file import read_if_possible

T = TypeVar("T")
#: What one row is about, and what to judge there.
_Task = tuple[Item, str]

_REVIEW, _FINISHED = "REVIEW:", "ALREADY MARKED"
_HOW = [
    "Fill in the tinted cells on the page Marks, save the file, and send it back. You may sort, "
    "filter and delete whole rows. Leave the last column as it is.",
    "A written answer: give a mark, and a comment if you like. The student sees both. "
    "A comment may use Markdown.",
    "A review has a row for each step, and the first says why. To agree with the marks, type yes "
    "beside it under seen. To overrule a step, also give it a mark. Work that could not be read "
    "needs a mark for every step. The student's code is on their feedback page.",
    f"A row that says {_FINISHED} needs nothing. A change there replaces somebody's mark.",
    "An empty cell changes nothing. To remove a mark or a comment, type clear in its place.",
    "To overrule a step of work that is not under review, give it a mark on the page Other steps.",
]


def export_sheets(
    assignment_id: str, course_dir: Path, out: Path, markers: Sequence[str] = ()
) -> list[str]:
    """Returns the lines to show."""
    paths = _paths(out, markers)
    with open_graded(course_dir, assignment_id) as pipeline:
        pipeline.update()
        context, grades = pipeline.context, pipeline.publish().grades
        items = list(
            items_of(_one_for_each_group(grades), context.assignment, pipeline.db.gradebook)
        )
        written, steps = _written(context, items), _steps(items)
        answers = [task for task in written if not _is_finished(task[0])]
        reviews = [_review(own) for own in steps if _is_open(own[0].grade)]
        finished = [
            *([(item, f"{_FINISHED}\n{text}")] for item, text in written if _is_finished(item)),
            *(_review(own) for own in steps if _was_reviewed(own)),
        ]
        # Finished work goes to no marker. The whole sheet has it, so that it can be corrected.
        to_correct, lines = [] if markers else finished, []
        if finished and markers:
            lines.append(f"Already marked, and only in a sheet without --markers: {len(finished)}.")
        if markers and not (answers or reviews):
            return [
                *lines,
                "No answer waits for a mark, and nobody needs a look. Nothing was written.",
            ]
        guide = [*_HOW, *_questions(context)]
        unasked = [own for own in steps if not (_is_open(own[0].grade) or _was_reviewed(own))]
        shares = _split(answers, len(paths)), _split(reviews, len(paths))
        for path, own_answers, own_reviews in zip(paths, *shares, strict=True):
            sheet, tasks = secrets.token_hex(4), chain(own_answers, *own_reviews, *to_correct)
            theirs = {item.grade.student for item, _ in own_answers}
            others = chain(
                *(own for own in unasked if own[0].grade.student in theirs or not markers)
            )
            pages = {
                "Marks": [_row(*task, sheet) for task in tasks],
                "Other steps": [_row(i, "\n".join(_what_the_checks_say(i)), sheet) for i in others],
            }
            write_whole(path, workbook(pages, guide))
            counts = f"written answers {len(own_answers)}, reviews {len(own_reviews)}"
            counts += f", already marked {len(to_correct)}" if to_correct else ""
            lines.append(f"Wrote {path}: {counts}.")
    if any(not item.marks.max_score for item, _ in written):
        lines.append(
            "A question that is worth 0 takes comments only. To give marks, set points = "
            "{ question = 5 } in cardclass.toml, delete the sheets, and export again."
        )
    command = command_line("import", context.id, "SHEET...", "--course", course_dir)
    return [*lines, f"Once marked: {command}"]


def _paths(out: Path, markers: Sequence[str]) -> list[Path]:
    if out.suffix.lower() != ".xlsx":
        raise CardclassError(f"A marking sheet is a workbook. Name it {out.stem}.xlsx.")
    paths = [out.with_stem(f"{out.stem}-{safe_file_name(name)}") for name in markers] or [out]
    if len({path.name.casefold() for path in paths}) < len(paths):
        raise CardclassError("Two markers have one name. Give each their own.")
    for path in paths:
        if path.exists():
            raise CardclassError(
                f"{path} exists, and may hold marks. Nothing was written: name another --out."
            )
    return paths


def _one_for_each_group(grades: Sequence[StudentGrade]) -> list[StudentGrade]:
    """A group shares what is entered by hand, so it is marked under the member who has that."""
    due = [grade for grade in grades if grade.status != "excused"]
    entered = {each.student for each in grades if each.entry.by_hand or each.entry.comments}
    students, marked = {each.student for each in due}, []
    for grade in due:
        members = {grade.student, *grade.partners} & students
        if grade.student in (members & entered or {min(members)}):
            marked.append(grade)
    return marked


def _written(context: AssignmentContext, items: Sequence[Item]) -> list[_Task]:
    feedback, by_question = FeedbackFiles(context), defaultdict(list)
    for item in (each for each in items if each.step is None):
        if context.is_plain:
            text = _cell_text(context, item)
        else:
            submission = read_if_possible(item.grade.file, context.settings.limits)
            text = feedback.written(submission).get(item.cell, "")
        if text or (item.marks.max_score and item.marks.auto is None):
            by_question[item.cell].append((item, text or "(No answer could be read.)"))
    return [
        answers[at]
        for answers in by_question.values()
        for at in order_by_similarity([text for _, text in answers])
    ]


def _cell_text(context: AssignmentContext, item: Item) -> str:
    """An answer in a plain assignment, as nbgrader found it. Empty if it was left as given."""
    notebook, _, name = item.cell.rpartition("/")
    paths = context.folder("autograded", item.grade.student).glob(
        f"{glob.escape(notebook) or '*'}.ipynb"
    )
    cells = (cell for path in paths for cell in read_lesson(path)["cells"])
    return next((text_of(c) for c in cells if grade_id(c) == name and item.marks.auto is None), "")


def _is_finished(answer: Item) -> bool:
    marks = answer.marks
    if not marks.max_score:
        return bool(answer.comment)
    return marks.manual is not None and marks.manual <= marks.max_score and not marks.is_stale


def _steps(items: Sequence[Item]) -> list[list[Item]]:
    by_student = defaultdict(list)
    for item in items:
        if item.step and item.marks.max_score:
            by_student[item.grade.student].append(item)
    return list(by_student.values())


def _is_open(grade: StudentGrade) -> bool:
    """Unreadable work stays open once it is confirmed, since it still has no score."""
    return grade.needs_attention or grade.score is None


def _was_reviewed(steps: Sequence[Item]) -> bool:
    """Whether a person has overruled a step, or has let a 0 or a veto stand."""
    grade = steps[0].grade
    by_hand = any(item.marks.is_by_hand for item in steps)
    return not _is_open(grade) and bool(by_hand or not grade.score or grade.withheld)


def _review(steps: Sequence[Item]) -> list[_Task]:
    texts = [list(_what_the_checks_say(item)) for item in steps]
    texts[0][:0] = _why(steps[0].grade)
    return [(item, "\n".join(lines)) for item, lines in zip(steps, texts, strict=True)]


def _why(grade: StudentGrade) -> Iterator[str]:
    notes = " ".join([*["It earns 0."] * grade.is_unseen_zero, *grade.notes]) or "No check passed."
    yield f"{_REVIEW} {notes}" if _is_open(grade) else _FINISHED
    if grade.score is None:
        yield "It has no score until every step has a mark."
    if withheld := sum(grade.withheld.values()):
        yield f"To give the {withheld:g} points all the same, type restore under seen."


def _what_the_checks_say(item: Item) -> Iterator[str]:
    """All that "checks gave" rests on."""
    if report := item.grade.report:
        results = report.of_step(item.step)
        yield from (f"Failed: {r.claim}" for r in results if r.status == "failed")
        others = Counter(r.status for r in results if r.status not in ("passed", "failed"))
        yield from (f"Checks {status}: {count}." for status, count in others.items())
        if refund := sum(result.refund for result in results):
            yield f"Points given back, since one slip has cost enough already: {refund:g}."
        if report.vetoed:
            yield f"By itself, this step would earn {report.earned(item.step):g}."


def _row(item: Item, text: str, sheet: str) -> Values:
    return {
        "student": item.grade.student,
        "name": item.grade.name,
        "part": item.title,
        "what to judge": text,
        "checks gave": item.marks.auto,
        "out of": item.marks.max_score,
        "mark": item.marks.manual,
        **({"comment": item.comment} if item.comment_cell else {}),
        **({"seen": None} if item.step and text.startswith(_REVIEW) else {}),
        "key": str(replace(item.key, sheet=sheet)),
    }


def _split(things: Sequence[T], count: int) -> list[Sequence[T]]:
    """Into consecutive parts, so that like answers go to one marker."""
    size = len(things)
    return [things[size * at // count : size * (at + 1) // count] for at in range(count)]


def _questions(context: AssignmentContext) -> Iterator[str]:
    """Each question as the lesson asks it, and its model answer and marking guide."""
    for source in map(read_lesson, context.source_notebooks()):
        guides = marking_guides(source)
        for above, cell in pairwise(source["cells"]):
            if grade_id(cell) in guides:
                yield from (text_of(above), guides[grade_id(cell)])


def order_by_similarity(texts: Sequence[str]) -> list[int]:
    """Puts like answers side by side, so that a marker gives them like marks.

    Each index is followed by that of the nearest of the rest. Rare words count for most.
    """
    sets = [frozenset(words(text)) for text in texts]
    counts = Counter(word for each in sets for word in each)
    weights = {word: math.log(1 + len(sets) / count) for word, count in counts.items()}
    sizes = [math.fsum(weights[word] for word in each) for each in sets]

    def similarity(one: int, other: int) -> float:
        shared = math.fsum(weights[word] for word in sets[one] & sets[other])
        return shared / (sizes[one] + sizes[other] - shared) if shared else 0

    rest, order = sorted(range(len(texts)), key=lambda at: (sizes[at], texts[at])), list[int]()
    while rest:
        order.append(max(rest, key=lambda at: similarity(order[-1], at)) if order else rest[0])
        rest.remove(order[-1])
    return order
