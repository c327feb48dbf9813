"""Formgrader's boxes save what was typed, or say that they did not."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser import jupyter_lab
from tests.grading.desk import enter
from tests.grading.support import set_question_points
from tests.grading.term import A, work
from tests.integrations.test_formgrader import browser, desk, served  # noqa: F401

pytestmark = pytest.mark.browser

MARK, EXTRA, COMMENT = "input#question", "#question_extra_credit", "#question-comment"
SAVES = re.compile(r"/api/(grade|comment)/")
FAILURES = {
    "does not answer": lambda route: route.abort("connectionrefused"),
    "error 500": lambda route: route.fulfill(status=500),
    "logged out": lambda route: route.fulfill(content_type="text/html", body="<h1>Sign in</h1>"),
}


@pytest.fixture
def marking(desk):  # noqa: F811
    """The first of two submissions, whose question has 12 of 20."""
    desk.term.grade({name: work(3, answer="Because.") for name in ("ann.ipynb", "bo.ipynb")})
    set_question_points(desk.term.course, A, 20)
    desk.mark("ann", question=12)
    return desk


def stored(marking):
    """The question's mark, extra credit and comment, as a fresh page shows them."""
    page = marking.open_work("ann")
    return [page.locator(box).input_value() for box in (MARK, EXTRA, COMMENT)]


def assert_held(page, cause):
    """Ctrl+. stays on the page, which says why."""
    submission = page.evaluate("submission_id")
    with page.expect_request(SAVES):
        page.keyboard.press("Control+.")
    page.wait_for_function("$.active === 0")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(f"Not saved.*{cause}"))
    assert page.evaluate("submission_id") == submission


@pytest.mark.parametrize("cause", FAILURES)
@pytest.mark.slow
def test_a_failed_save_is_shown_and_can_be_made_again(marking, cause):
    page = marking.page
    page.route(SAVES, FAILURES[cause])
    for box, text in ((MARK, "7"), (COMMENT, "Well put.")):
        page.locator(box).fill(text)
        assert_held(page, cause)
        expect(page.locator(f"{box}.unsaved")).to_have_value(text)
    page.keyboard.press("Escape")
    assert_held(page, cause)
    page.unroute(SAVES)
    page.get_by_role("button", name="Save again").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    assert stored(marking) == ["7", "", "Well put."]


def test_one_box_that_is_saved_does_not_hide_another_that_is_not(marking):
    page = marking.page
    page.route(re.compile("/api/comment/"), FAILURES["error 500"])
    page.locator(COMMENT).fill("Well put.")
    with page.expect_response(SAVES):
        page.locator("li.next a").click()
    page.locator(MARK).fill("7")
    assert_held(page, "error 500")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    page.unroute(re.compile("/api/comment/"))
    with page.expect_event("load"):
        page.keyboard.press("Control+.")
    assert stored(marking) == ["7", "", "Well put."]


def test_a_mark_outlasts_the_end_of_a_login(marking):
    page = marking.page
    cookies = page.context.cookies()
    page.context.clear_cookies()
    page.locator(MARK).fill("7")
    assert_held(page, "logged out")
    page.context.add_cookies(cookies)
    page.get_by_role("button", name="Save again").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    assert stored(marking)[0] == "7"


@pytest.mark.slow
def test_a_locked_gradebook_and_a_stopped_server_are_named(marking):
    page, course = marking.page, marking.term.course
    with jupyter_lab(course) as lab, closing(sqlite3.connect(course / "gradebook.db")) as other:
        page.goto(lab.url("api/status"))
        replace(marking, lab=lab).open_work("ann")
        other.execute("BEGIN IMMEDIATE")
        enter(page, MARK, "7")
        expect(page.get_by_role("alert")).to_contain_text("gradebook may be locked")
        other.rollback()
        page.get_by_role("button", name="Save again").click()
        expect(page.get_by_role("alert")).to_be_hidden()
    page.locator(MARK).fill("8")
    assert_held(page, "does not answer")
    expect(page.locator(MARK)).to_have_value("8")


def test_the_wheel_changes_no_mark(marking):
    page = marking.page
    # Chromium turns a number box only on a page that listens to the wheel.
    page.evaluate("$('input').on('wheel', () => { window.turns = (window.turns ?? 0) + 1 })")
    for turn, box in enumerate((MARK, EXTRA), start=1):
        page.locator(box).click()
        page.wait_for_function("!$('html, body').is(':animated')")
        page.locator(box).hover()
        page.mouse.wheel(0, 5)
        page.wait_for_function(f"window.turns >= {turn}")
        page.locator(box).blur()
    assert [page.locator(box).input_value() for box in (MARK, EXTRA)] == ["12", ""]
    assert stored(marking) == ["12", "", ""]


def test_only_a_plain_number_is_a_mark(marking):
    page = marking.page
    assert marking.type_mark(" 4,5", "Tab") is None
    submission = page.evaluate("submission_id")
    for slip in ("1/2", "8%", "1 5", "1e1", "0x5", "1,2,3", "+", "."):
        assert "plain number" in marking.type_mark(slip, "Control+.")
        expect(page.locator(MARK)).to_have_value("4.5")
    said = []
    page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.accept()))
    for box in (MARK, EXTRA):
        page.locator(box).select_text()
        page.keyboard.insert_text("1/2")  # All at once, as a paste is.
        page.keyboard.press("Tab")
    assert ["plain number" in message for message in said] == [True, True]
    assert page.evaluate("submission_id") == submission
    enter(page, EXTRA, ",5")
    assert stored(marking) == ["4.5", "0.5", ""]
