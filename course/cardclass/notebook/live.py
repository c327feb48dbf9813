"""Marks the code of a running notebook."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from cardclass.checking.checker import Checker
from cardclass.checking.students import load_student
from cardclass.checking.suite import Suite
from cardclass.feedback.design.notes import add_design_notes
from cardclass.feedback.display.html import notice_html, step_html
from cardclass.marking.explanations import Explainer, needs_explaining
from cardclass.marking.runner import Runner
from cardclass.marking.usual_rules import note_usual_rules
from cardclass.notebook.history import submission_of
from cardclass.notebook.shell import cells_run, live_student
from cardclass.results import Report
from cardclass.runtime.loaded import Loaded
from cardclass.runtime.loader import Watch
from cardclass.runtime.slice import excerpt
from cardclass.runtime.statements import parse_code
from cardclass.runtime.write_guard import in_a_scratch_folder

_SEARCHING = "Looking for the line to change…"


def live_report(suite: Suite, steps: Collection[str] | None, explained: bool = False) -> Report:
    """With `explained`, a step's result is shown at once, while its faulty line is searched for."""
    checks = None if steps is None else [check for check in suite.checks if check.step in steps]
    submission, wanted = submission_of(cells_run()), suite.assignment.names
    code = parse_code(submission)
    student = live_student(suite.assignment.id)
    student.assignment = suite.assignment
    defined_in = {statement.defines: statement.cell.number for statement in code.statements}
    broken = ((name, part.cell.number) for part in code.unparsed for name in part.binds)
    if any(name in wanted and defined_in.get(name, 0) <= cell for name, cell in broken):
        # The kernel still has what that cell held before, which is not what would be handed in.
        with in_a_scratch_folder():
            student, _ = load_student(
                excerpt(submission, code, wanted), suite.assignment, suite.limits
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
