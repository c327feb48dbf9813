"""Writes the written answers and the reviews to one sheet, or to one for each marker."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeVar

from cardclass.errors import CardclassError
from cardclass_grader.grading.batch import refresh
from cardclass_grader.grading.feedback_files import FeedbackFiles
from cardclass_grader.grading.marking import read_if_possible
from cardclass_grader.lms.names import safe_file_name
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.layout import existing_course
from cardclass_grader.store.notebooks import grade_id, marking_guides, read_lesson, text_of
from cardclass_grader.store.storage import explaining_disk_errors, write_whole
from cardclass_grader.team.items import Item, items_of
from cardclass_grader.team.likeness import order_by_likeness
from cardclass_grader.team.workbook import Values, workbook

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
]


def write_sheets(
    assignment_id: str, course_dir: Path, out: Path, markers: Sequence[str] = ()
) -> list[str]:
    """Returns the lines to show."""
    work = Coursework.load(existing_course(course_dir), assignment_id)
    paths = _paths(out, markers)
    refresh(work)
    with work.gradebook() as gradebook:
        items = _one_for_each_group(list(items_of(work, gradebook)))
    written, steps = _written(work, items), _steps(items)
    answers = [task for task in written if not _is_finished(task[0])]
    reviews = [_review(own) for own in steps if _is_open(own[0].standing)]
    finished = [
        *([(item, f"{_FINISHED}\n{text}")] for item, text in written if _is_finished(item)),
        *(_review(own) for own in steps if _is_settled(own)),
    ]
    # Finished work is dealt to nobody. The whole sheet has it, so that it can be corrected.
    to_correct, lines = [] if markers else finished, []
    if finished and markers:
        lines.append(f"Already marked, and only in a sheet without --markers: {len(finished)}.")
    if not (answers or reviews or to_correct):
        return [*lines, "No answer waits for a mark, and nobody needs a look. Nothing was written."]
    guide = [*_HOW, *_questions(work)]
    shares = _dealt(answers, len(paths)), _dealt(reviews, len(paths))
    for path, own_answers, own_reviews in zip(paths, *shares, strict=True):
        sheet, tasks = secrets.token_hex(4), chain(own_answers, *own_reviews, *to_correct)
        with explaining_disk_errors(path):
            write_whole(path, workbook([_row(*task, sheet) for task in tasks], guide))
        counts = f"written answers {len(own_answers)}, reviews {len(own_reviews)}"
        counts += f", already marked {len(to_correct)}" if to_correct else ""
        lines.append(f"Wrote {path}: {counts}.")
    if any(not item.grade.max_score for item, _ in written):
        lines.append(
            "A question that is worth 0 takes comments only. To give marks, set its points on any "
            "submission's page in Formgrader, delete the sheets, and export again."
        )
    return [*lines, f"Once marked: cardclass import {work.id} SHEET... --course {course_dir}"]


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


def _one_for_each_group(items: Sequence[Item]) -> list[Item]:
    """A group shares what is entered by hand, so it is marked under the member who has that."""
    entered = {i.standing.student for i in items if i.grade.is_by_hand or i.comment}

    def is_marked(item: Item) -> bool:
        members = {item.standing.student, *item.partners}
        return item.standing.student in (members & entered or {min(members)})

    return [item for item in items if is_marked(item) and item.standing.status != "excused"]


def _written(work: Coursework, items: Sequence[Item]) -> list[_Task]:
    feedback, by_question = FeedbackFiles(work), defaultdict(list)
    for item in (each for each in items if each.step is None):
        handin = read_if_possible(item.standing.file, work.settings.limits)
        text = feedback.written(handin).get(item.cell, "")
        if text or (item.grade.max_score and item.grade.auto is None):
            by_question[item.cell].append((item, text or "(No answer could be read.)"))
    return [
        answers[at]
        for answers in by_question.values()
        for at in order_by_likeness([text for _, text in answers])
    ]


def _is_finished(answer: Item) -> bool:
    grade = answer.grade
    if not grade.max_score:
        return bool(answer.comment)
    return grade.manual is not None and grade.manual <= grade.max_score and not grade.unresolved


def _steps(items: Sequence[Item]) -> list[list[Item]]:
    by_student = defaultdict(list)
    for item in items:
        if item.step and item.grade.max_score:
            by_student[item.standing.student].append(item)
    return list(by_student.values())


def _is_open(standing: Standing) -> bool:
    """A look alone gives unreadable work no score."""
    return standing.needs_look or standing.score is None


def _is_settled(steps: Sequence[Item]) -> bool:
    """Whether a person has overruled a step, or has let a 0 or a veto stand."""
    standing = steps[0].standing
    by_hand = any(item.grade.is_by_hand for item in steps)
    return not _is_open(standing) and bool(by_hand or standing.is_seen or standing.withheld)


def _review(steps: Sequence[Item]) -> list[_Task]:
    texts = [list(_what_the_checks_say(item)) for item in steps]
    texts[0][:0] = _why(steps[0].standing)
    return [(item, "\n".join(lines)) for item, lines in zip(steps, texts, strict=True)]


def _why(standing: Standing) -> Iterator[str]:
    notes = " ".join(standing.notes) or "No check passed."
    yield f"{_REVIEW} {notes}" if _is_open(standing) else _FINISHED
    if standing.score is None:
        yield "It has no score until every step has a mark."
    if withheld := sum(standing.withheld.values()):
        yield f"To give the {withheld:g} points all the same, type restore under seen."


def _what_the_checks_say(item: Item) -> Iterator[str]:
    """All that "checks gave" rests on."""
    if report := item.standing.report:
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
        "student": item.standing.student,
        "name": item.standing.name,
        "part": item.title,
        "what to judge": text,
        "checks gave": item.grade.auto,
        "out of": item.grade.max_score,
        "mark": item.grade.manual,
        **({"comment": item.comment} if item.comment_cell else {}),
        **({"seen": None} if item.step and text.startswith(_REVIEW) else {}),
        "key": str(replace(item.key, sheet=sheet)),
    }


def _dealt(things: Sequence[T], count: int) -> list[Sequence[T]]:
    """In runs, so that like answers go to one marker."""
    size = len(things)
    return [things[size * at // count : size * (at + 1) // count] for at in range(count)]


def _questions(work: Coursework) -> Iterator[str]:
    """Each question as the lesson asks it, and its model answer and marking guide."""
    source = read_lesson(work.notebook("source"))
    guides = marking_guides(source)
    for above, cell in pairwise(source["cells"]):
        if grade_id(cell) in guides:
            yield from (text_of(above), guides[grade_id(cell)])
