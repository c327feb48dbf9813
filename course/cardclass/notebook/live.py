"""Marks the code of a running notebook."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from markupsafe import Markup

from cardclass import catalog
from cardclass.assignment import Assignment
from cardclass.checking.checker import Checker
from cardclass.checking.student import Student, load_student
from cardclass.checking.suite import Suite
from cardclass.feedback.design.notes import add_design_notes
from cardclass.feedback.display.grouping import groups_by_step
from cardclass.feedback.display.html import notice_html, step_html
from cardclass.marking.explanations import Explainer, needs_explaining, note_usual_rules
from cardclass.marking.runner import Runner
from cardclass.notebook.shell import cells_run, live_names
from cardclass.objects.failed_call import watch_check
from cardclass.objects.stepper import offer_html
from cardclass.results import Report
from cardclass.runtime.loader import Loaded, Watch
from cardclass.runtime.own_files import add_own_files, with_own_modules
from cardclass.runtime.slice import slice_answers
from cardclass.runtime.source import defined_names
from cardclass.runtime.statements import parse_code
from cardclass.runtime.submission import Cell, Submission
from cardclass.runtime.write_guard import in_a_scratch_folder
from cardclass.text_files import read_text

_SEARCHING = "Looking for the line to change…"

#: Each costs two more runs of its check, and some room in the saved notebook.
_MOST_WATCHED = 3


def live_student(assignment: Assignment) -> Student:
    """The classes and functions as the cells that have been run have left them."""
    limits = catalog.find_scheme(assignment.id, Path.cwd()).all_limits()
    return Student(assignment, with_own_modules(live_names(), Path.cwd()), limits)


def live_report(suite: Suite, steps: Collection[str] | None, explained: bool = False) -> Report:
    """With `explained`, a step's result is shown at once, while its faulty line is searched for."""
    checks = None if steps is None else [check for check in suite.checks if check.step in steps]
    submission, wanted = _cells_as_a_file(), suite.assignment.names
    code = parse_code(submission)
    student = live_student(suite.assignment)
    defined_in = {statement.defines: statement.cell.number for statement in code.statements}
    broken = ((name, part.cell.number) for part in code.unparsed for name in part.binds)
    if any(name in wanted and defined_in.get(name, 0) <= cell for name, cell in broken):
        # The kernel still has what that cell held before, which is not what would be handed in.
        with in_a_scratch_folder():
            student, _ = load_student(
                slice_answers(submission, code, wanted), suite.assignment, suite.limits
            )
    checker = Checker(suite, student)
    report = checker.report(checks)
    runner = Runner(suite)
    may_hide_work = runner.take(submission, student, Loaded(code)).may_hide_work
    if explained and submission.cells and needs_explaining(report, may_hide_work):
        with _meanwhile("".join(step_html(report, step) for step in report.steps)):
            Explainer(checker, runner, Watch()).explain(report)
    note_usual_rules(report, checker, Watch())
    if explained and suite.gives_design_notes:
        add_design_notes(report, student)
    return report


@contextmanager
def _meanwhile(html: str) -> Iterator[None]:
    from IPython.display import display

    waiting = {"text/html": html + str(notice_html("not started", _SEARCHING))}
    handle = display(waiting | {"text/plain": _SEARCHING}, raw=True, display_id=True)
    yield
    handle.update({"text/html": "", "text/plain": ""}, raw=True)


def _cells_as_a_file() -> Submission:
    """The latest run of each cell, which can be loaded apart from the live code."""
    cells: list[Cell] = []
    later_texts: set[str] = set()
    later_names: list[set[str]] = []
    for number, text in reversed(list(enumerate(cells_run()))):
        names = set(defined_names(text))
        # The kernel does not say which cell it ran, but an edited cell defines much the same names.
        is_outdated = bool(names) and any(2 * len(names & n) >= len(names) for n in later_names)
        if text.strip() and text not in later_texts and not is_outdated:
            cells.insert(0, Cell("code", text, 0, file=f"cell [{number}]"))
            later_names.append(names)
        later_texts.add(text)
    for position, cell in enumerate(cells, start=1):
        cell.number = position
    submission = Submission(cells)
    add_own_files(submission, Path.cwd() / "notebook.ipynb", read_text)
    return submission


def watch_buttons(suite: Suite, report: Report, step: str) -> dict[str, Markup]:
    """A way to step through the failing call, by the id of the first check of each cause."""
    student, offers = live_student(suite.assignment), {}
    failed = [each.first for each in groups_by_step(report)[step] if each.first.status == "failed"]
    for result in failed[:_MOST_WATCHED]:
        finding = result.finding
        # After a syntax error the kernel holds older code than the finding is about.
        if finding is None or finding.is_syntax_error:
            continue
        if watched := watch_check(suite.by_id[result.id], student, finding):
            offers[result.id] = offer_html(watched)
    return offers
