"""What an instructor does in Chromium: mark in Formgrader, and read the pages that come of it."""

import re
from dataclasses import dataclass

from playwright.sync_api import Page, expect

from tests.browser import Lab
from tests.grading.support import query
from tests.grading.term import A, Term

_LOADED = "formgrader.grades?.loaded && formgrader.comments?.loaded"


def enter(page, field, text):
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator(field).fill(text)
        page.locator(field).blur()


def click_in_row(page, row, column):
    """Press a button in one of Formgrader's lists, and close the box that reports its success."""
    page.locator("tr", has_text=row).locator(f".{column} a").click()
    expect(page.locator(".modal-title:visible")).to_contain_text("Success")
    page.locator(".modal-footer button:visible").click()
    expect(page.locator(".modal-backdrop")).to_have_count(0)


@dataclass
class Desk:
    """A term under `cardclass lab`. Each method that opens a page leaves it in `page`."""

    term: Term
    lab: Lab
    page: Page

    def open_work(self, student, assignment=A):
        ((submission,),) = query(
            self.term.course,
            "SELECT n.id FROM submitted_notebook n JOIN submitted_assignment s"
            " ON s.id = n.assignment_id JOIN assignment a ON a.id = s.assignment_id"
            " WHERE s.student_id = ? AND a.name = ?",
            student,
            assignment,
        )
        self.page.goto(self.lab.url(f"formgrader/submissions/{submission}/"))
        self.page.wait_for_function(_LOADED)
        return self.page

    def mark(self, student, *, step=None, question=None, comment=None):
        page = self.open_work(student)
        fields = {"input#check-sums": step, "input#question": question}
        for field, value in (fields | {"#question-comment": comment}).items():
            if value is not None:
                enter(page, field, str(value))

    def cell(self, name):
        return self.page.locator(".nbgrader_cell", has=self.page.locator(f"input#{name}"))

    def type_mark(self, keys, leaving):
        """Type over the question's mark, and leave by a key. Returns any objection."""
        said = []

        def hear(dialog):
            said.append(dialog.message)
            dialog.accept()

        self.page.on("dialog", hear)
        self.page.locator("input#question").select_text()
        self.page.keyboard.type(keys)
        self.page.keyboard.press(leaving)
        self.page.wait_for_function("$.active === 0")
        self.page.remove_listener("dialog", hear)
        return " ".join(said) or None

    def press(self, label):
        """Press one of the kit's buttons, and wait for the page that it leads to."""
        with self.page.expect_event("load"):
            self.page.get_by_role("button", name=label).click()
        self.page.wait_for_function(_LOADED)

    def row(self, listing, text):
        self.page.goto(self.lab.url(f"formgrader/{listing}"))
        return self.page.locator("tbody tr", has_text=text)

    def report(self):
        """The class report after an export."""
        self.term.refresh()
        self.page.goto((self.term.course / "grades" / f"{A}.html").as_uri())
        return self.page.locator("main")

    def feedback(self, name):
        """A student's page, reached from the class report."""
        self.report().locator("#students").get_by_role("link", name=name).click()
        self.page.wait_for_url(re.compile("/feedback/"))
        return self.page.locator("main")

    def to_look_at(self):
        return self.report().locator("#look td a").all_inner_texts()
