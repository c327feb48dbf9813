"""Marking by hand in the real Formgrader, from `cardclass lab` to the LMS's sheet."""

import json
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from cardclass_grader.grading.batch import grade
from tests.browser import chromium, jupyter_lab, new_page
from tests.grading.support import (
    answered,
    code_cell,
    feedback,
    gradebook,
    pasted,
    read_rows,
    set_question_points,
    sheet,
    stripped,
    write_files,
)
from tests.grading.term import PENALTY, Term, canvas_sheet, work
from tests.grading.term import A as SUMS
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
        enter(page, "input#question", "4")
        enter(page, "#question-comment", "Clearly put.")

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


NAME = "Robert <Bob> <script>window.ran=1</script> Smith"
COMMENT = "It costs $5 or $10:\n\n- one\n- two\n\n```\nif a:\n    b()\n```"


@pytest.fixture(scope="module")
def served(tiny_course, tmp_path_factory):
    """A graded class under `cardclass lab`, in a browser that reaches only that server."""
    term = Term(shutil.copytree(tiny_course[0], tmp_path_factory.mktemp("served") / "course"))
    term.settings(PENALTY, canvas_sheet((NAME, 101, "bob"), ("Zero Sample", 102, "zero")))
    bobs = work(3, answer="Because.")
    term.grade({"bob_LATE_101_9001_sums.ipynb": bobs, "zero_102_9002_sums.ipynb": work(0)})
    with chromium() as browser, jupyter_lab(term.course) as lab:
        yield term, lab, browser


def marking_page(served, student):
    term, lab, browser = served
    with gradebook(term.course) as book:
        submission = book.find_submission_notebook(SUMS, SUMS, student).id
    page = new_page(browser)
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
    page.goto(lab.url("api/status"))  # The cookie that Formgrader sets holds for one page only.
    page.goto(lab.url(f"formgrader/submissions/{submission}/"))
    page.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")
    return page


def enter(page, field, text):
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator(field).fill(text)
        page.locator(field).blur()


@pytest.mark.browser
def test_a_question_that_is_raised_while_formgrader_runs_takes_its_mark(served):
    term, lab, _ = served
    marking_page(served, "101").close()
    set_question_points(term.course, SUMS, 5)
    page = marking_page(served, "101")
    expect(page.locator(".nbgrader_cell", has=page.locator("#question"))).to_contain_text("/ 5")
    page.get_by_role("button", name="To the question").click()
    expect(page.locator("input#question")).to_be_focused()
    enter(page, "input#question", "4")
    page.reload()
    expect(page.locator("input#question")).to_be_focused()
    term.export("canvas")
    row = sheet(term.course, SUMS)["101"]
    assert [row[key] for key in ("status", "score", "max_score")] == ["graded", "6.2", "8"]
    for listing in (f"manage_submissions/{SUMS}", f"gradebook/{SUMS}/{SUMS}", "manage_students"):
        page.goto(lab.url(f"formgrader/{listing}"))
        expect(page.locator("tr", has_text="<Bob>")).to_contain_text("6.2 / 8")


@pytest.mark.browser
def test_a_name_is_text(served):
    page = marking_page(served, "101")
    assert page.evaluate("window.ran") is None
    assert NAME.removesuffix(" Smith") in page.locator("a.name-shown").text_content()


@pytest.mark.browser
def test_a_look_is_ended_offline_by_the_button_and_the_key_still_flags(served):
    term, page = served[0], marking_page(served, "102")
    assert term.to_look_at() == ["Zero Sample"]
    page.get_by_role("button", name="Mark as seen").click()
    expect(page.get_by_role("button", name="Flag for review")).to_be_visible()
    term.refresh()
    assert term.to_look_at() == []
    page.keyboard.press("Control+Shift+F")
    expect(page.get_by_role("button", name="Mark as seen")).to_be_visible()
    term.refresh()
    assert term.marks()["102"] == "0 review"
    page.get_by_role("button", name="Mark as seen").click()
    expect(page.get_by_role("button", name="Flag for review")).to_be_visible()
    term.refresh()
    assert (term.marks()["102"], term.to_look_at()) == ("0", [])


@pytest.mark.browser
def test_a_name_in_the_class_report_opens_the_feedback_inside_jupyterlab(served):
    _, lab, browser = served
    page = new_page(browser)
    page.goto(lab.url(f"lab/tree/grades/{SUMS}.html"))
    report = page.frame_locator(".jp-HTMLViewer iframe")
    with page.expect_response(re.compile("/feedback/")) as reply:
        report.locator("#students").get_by_text("Zero Sample").click()
    assert reply.value.status == 200
    expect(report.locator("header")).to_contain_text("Feedback for Zero Sample")
    for site, status in (("same-origin", 200), ("same-site", 403), ("cross-site", 403)):
        answer = page.request.get(reply.value.url, headers={"Sec-Fetch-Site": site})
        assert answer.status == status


@pytest.mark.browser
def test_a_comment_that_goes_to_canvas_reads_as_it_was_typed(served):
    term, lab, browser = served
    enter(marking_page(served, "101"), "#question-comment", COMMENT)
    term.export("canvas")
    with zipfile.ZipFile(term.folder / "upload-feedback.zip") as archive:
        (name,) = (each for each in archive.namelist() if "_101_" in each)
        returned = json.loads(archive.read(name))
    # Once this later output is typeset, the feedback has had its turn.
    formula = {"output_type": "display_data", "metadata": {}, "data": {"text/html": "$x$"}}
    returned["cells"].append(code_cell("") | {"id": "formula", "outputs": [formula]})
    write_files(term.course, {"returned.ipynb": returned})
    notebook = lab.open(browser, "returned.ipynb")
    expect(notebook.output("formula").locator("mjx-container")).to_have_count(1)
    shown = notebook.output("feedback")
    assert shown.locator("mjx-container").count() == 0
    assert "It costs $5 or $10:" in shown.inner_text()
    assert shown.locator("blockquote li").all_inner_texts() == ["one", "two"]
    assert "if a:\n    b()" in shown.inner_text()
    assert "3      return 2 * n" in shown.inner_text()
