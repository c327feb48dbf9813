"""Right answers earn everything, and each wrong one is named and costs no more than it should."""

import re

import pytest

from cardclass.assignment import python_name
from cardclass.catalog import ASSIGNMENTS, visible_suite
from cardclass.feedback.display.text import report_text, result_text
from tests import samples
from tests.support import ROOT, lost, lost_besides_games, mark, suite_of

RIGHT = sorted(path for path in ROOT.glob("tests/answers/*/*") if path.suffix == ".py")


def wrong_answers_with(field):
    """All but the first eight of each lesson are left to the slow tests."""
    cases = []
    for assignment in ASSIGNMENTS:
        chosen = [w for w in samples.wrong_answers(assignment).values() if getattr(w, field)]
        for at, wrong in enumerate(chosen):
            marks = [pytest.mark.slow] if at >= 8 else []
            cases.append(
                pytest.param(assignment, wrong, id=f"{assignment}-{wrong.id}", marks=marks)
            )
    return cases


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_worked_notebook_earns_everything(assignment):
    report = mark(assignment, samples.worked_notebook(assignment))
    assert report.all_passed, report_text(report)
    assert (report.score(), report.notes, report.flags) == (100, [], [])
    assert {result.hidden for result in report.results} == {True, False}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_untouched_notebook_earns_nothing_and_is_not_started(assignment):
    report = mark(assignment, samples.untouched_notebook(assignment))
    assert (report.score(), report.flags) == (0, [])
    assert [note.partition(".")[0] for note in report.notes] == ["No step is begun in this file"]
    started = [r for r in report.results if r.status != "not started" and r.points]
    assert not started, "\n".join(map(result_text, started))


@pytest.mark.parametrize("path", RIGHT, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_right_answer_earns_everything(path):
    report = mark(path.parent.name, path.read_text(encoding="utf-8"))
    assert report.score() == 100 and report.all_passed, report_text(report)
    assert not report.flags and not any(result.second_try for result in report.results)


@pytest.mark.parametrize(("assignment", "wrong"), wrong_answers_with("says"))
def test_wrong_answer_is_named(assignment, wrong):
    report = mark(assignment, samples.worked_notebook(assignment, wrong))
    feedback = "\n".join(map(result_text, lost(report)))
    assert report.score() < 100
    # The student's first sight is of the visible checks, where one of them fails.
    failed = sorted(lost(report) or report.results, key=lambda r: (r.status != "failed", r.hidden))
    assert wrong.says in f"{result_text(failed[0])} {failed[0].finding.mistake}", feedback
    assert not re.search(r"<locals>|<lambda>|\{[Ss]tep:|stand.in", feedback)
    assert not [flag for flag in report.flags if "Blackjack" not in flag]
    besides_games = lost_besides_games(report)
    if wrong.slip:
        assert report.score() >= 90 or not failed[0].finding.slip, feedback
        assert sum(r.points - r.score for r in besides_games) <= 100 / 3, feedback
    if wrong.failed is not None:
        assert len(besides_games) == wrong.failed, feedback


@pytest.mark.parametrize(("assignment", "wrong"), wrong_answers_with("fails"))
def test_the_visible_check_whose_claim_is_broken_fails(assignment, wrong):
    report = mark(visible_suite(assignment), samples.worked_notebook(assignment, wrong))
    assert {result.id: result.status for result in report.results}[wrong.fails] == "failed"


def test_members_that_broken_code_may_use_are_not_called_unused():
    code = samples.answer_code(samples.worked_notebook("blackjoker"))
    report = mark("blackjoker", code.replace("int(self.rank)", "int(self.rank))"))
    assert lost(report) and "each_member_is_used" not in [result.id for result in lost(report)]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_hints_name_steps_by_their_ids(assignment):
    files = [*ROOT.glob(f"*/*/*/{python_name(assignment)}/*.py")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    named = set(re.findall(r"\{[Ss]tep:(.*?)\}", text))
    assert named and named <= {step.id for step in suite_of(assignment).assignment.steps}
    assert not re.findall(r"[Ss]teps? \d.*", text)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_there_are_enough_answers(assignment):
    assert sum(path.parent.name == assignment for path in RIGHT) >= 4
    wrong = samples.wrong_answers(assignment).values()
    assert len(wrong) >= 15 and all(each.says or each.fails for each in wrong)
