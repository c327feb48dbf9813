"""Marking by hand in the real Formgrader, from `cardclass lab` to the LMS's sheet."""

import re

import pytest
from playwright.sync_api import expect

from cardclass_grader.grading.batch import grade
from tests.browser import chromium, jupyter_lab, new_page
from tests.grading.support import (
    answered,
    feedback,
    pasted,
    read_rows,
    set_question_points,
    stripped,
    write_files,
)
from tests.marking import cardclass
from tests.samples import worked_notebook

A = "playlist"
CANVAS_SHEET = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Playlist (71)\n"
    "    Points Possible,,,,,105\n"
    '"Sample, Ann",4021,,ann,A,\n'
    '"Sample, Bob",4022,,bob,A,\n'
)


def click_in_row(page, student, column):
    page.locator("tr", has_text=student).locator(f".{column} a").click()
    expect(page.locator(".modal-title:visible")).to_contain_text("Success")
    page.locator(".modal-footer button:visible").click()
    expect(page.locator(".modal-backdrop")).to_have_count(0)


@pytest.mark.browser
def test_a_mark_entered_in_formgrader_survives_a_regrade_and_reaches_the_export(course, tmp_path):
    set_question_points(course, A, 5)
    from_colab = stripped(answered(worked_notebook(A), "A list keeps <the order>."))
    download = write_files(tmp_path / "in", {"sampleann_4021_9_playlist.ipynb": from_colab})
    (ann,) = grade(course, A, download).standings
    write_files(course, {f"submitted/4022/{A}/{A}.ipynb": pasted(worked_notebook(A))})

    with chromium() as browser, jupyter_lab(course) as lab:
        page = new_page(browser)
        page.goto(lab.url(""))
        expect(page.get_by_role("heading", name="Manage Assignments")).to_be_visible()
        expect(page.locator(".alert:visible")).to_have_count(0)
        page.goto(lab.url(f"formgrader/gradebook/{A}/{A}"))
        page.get_by_text("Submission #1").click()
        question = page.locator(".nbgrader_cell", has=page.locator("input#question"))
        expect(question).to_contain_text("A list keeps <the order>.")
        expect(page.locator("input.score").first).to_have_attribute(
            "placeholder", re.compile(r"\d")
        )
        for field, text in (("input#question", "4"), ("#question-comment", "Clearly put.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()

        page.goto(lab.url(f"formgrader/manage_submissions/{A}"))
        click_in_row(page, "4022", "autograde")
        expect(page.locator("tr", has_text="4022")).to_contain_text("100 / 105")
        click_in_row(page, ann.student, "generate-feedback")
        assert "Clearly put." in feedback(course, A, ann.student)

    assert grade(course, A, download, force=True).standings[0].score == 104
    write_files(tmp_path, {"canvas.csv": CANVAS_SHEET})
    options = ["--to", "canvas", "--sheet", "canvas.csv", "--out", "upload.csv"]
    done = cardclass("export", A, "--course", course, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rows = read_rows(tmp_path / "upload.csv")
    assert [float(row["Playlist (71)"]) for row in rows] == [105, 104, 100]
    assert "Clearly put." in feedback(course, A, ann.student)
