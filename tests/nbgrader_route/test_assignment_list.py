"""A student's way through the exchange in JupyterLab: fetch, validate, submit, read feedback."""

import shutil

import pytest
from playwright.sync_api import expect

from cardclass_grader.grading.pipeline import grade
from tests.browser import Notebook, chromium, jupyter_lab, new_page
from tests.grading.support import nbgrader, students_config, write_files
from tests.samples import worked_notebook

pytestmark = [pytest.mark.browser, pytest.mark.slow]

A = "playlist"
ANSWER = "Each playlist needs <its own> list."


@pytest.fixture(scope="module")
def served(blank_course, tmp_path_factory):
    """A workbook that holds only the exchange's config, under `cardclass lab`."""
    folder = tmp_path_factory.mktemp("exchange")
    course = shutil.copytree(blank_course, folder / "course")
    nbgrader(course, "release_assignment", A)
    config = {"nbgrader_config.py": students_config(course / "exchange")}
    workbook = write_files(folder / "workbook", config)
    with chromium() as browser, jupyter_lab(workbook) as lab:
        page = new_page(browser)
        page.goto(lab.url(""))
        page.wait_for_selector(".jp-NotebookPanel")
        yield course, workbook, page


def open_notebook(page, path):
    notebook = Notebook(page)
    notebook.command("docmanager:open", path=path)
    page.wait_for_function(
        """path => {
            const context = window.jupyterapp.shell.currentWidget.context
            return context?.path === path && context.isReady && context.sessionContext.isReady
        }""",
        arg=path,
    )
    return notebook


def open_assignment_list(page):
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.locator(".lm-Menu").get_by_text("Assignment List").click()
    page.locator("#refresh_assignments_list").click()


def validate(page, place):
    """Press the Validate button in `place`, and return what its dialog says."""
    page.locator(place).get_by_text("Validate", exact=True).click()
    said = page.locator(".jp-Dialog").inner_text()
    page.locator(".jp-Dialog").get_by_role("button", name="OK").click()
    return said


def test_the_workbook_opens_on_the_lessons_and_the_list_fetches_and_validates(served):
    _, workbook, page = served
    shutil.rmtree(workbook / A, ignore_errors=True)
    expect(page.get_by_role("tab", name="start-here.ipynb")).to_be_visible()
    open_assignment_list(page)
    page.get_by_role("button", name="Fetch", exact=True).click()
    page.locator("#fetched_assignments_list").get_by_text(A).first.click()
    write_files(workbook, {f"{A}/{A}.ipynb": worked_notebook(A)})
    assert "Success" in validate(page, "#fetched_assignments_list")


def test_the_toolbars_validate_tells_a_perfect_notebook_from_a_blank_one(served):
    notebook = open_notebook(served[2], f"{A}.ipynb")
    toolbar = ".jp-NotebookPanel-toolbar:visible"
    blank = validate(notebook.page, toolbar)
    assert f'check("{A}", "song")' in blank and "Step 2" in blank and "Success" not in blank
    for cell in worked_notebook(A)["cells"]:
        if cell["id"].startswith("answer-"):
            notebook.write(cell["id"], cell["source"])
    assert "Success" in validate(notebook.page, toolbar)


def test_a_copy_with_its_answer_in_a_new_cell_is_submitted_and_gets_its_feedback(served):
    course, workbook, page = served
    shutil.rmtree(workbook / A, ignore_errors=True)
    write_files(workbook, {f"{A}/{A}-Copy1.ipynb": worked_notebook(A)})
    notebook = open_notebook(page, f"{A}/{A}-Copy1.ipynb")
    page.locator(".jp-MarkdownCell:visible", has_text="YOUR ANSWER HERE").click()
    page.keyboard.type("bm\n", delay=200)
    expect(page.locator(".jp-MarkdownCell.jp-mod-active .cm-content:visible")).to_be_focused()
    page.keyboard.insert_text(ANSWER)
    notebook.save()
    open_assignment_list(page)
    page.get_by_role("button", name="Submit").click()
    submitted = page.locator("#submitted_assignments_list")
    expect(submitted).to_contain_text(A)

    nbgrader(course, "collect", A)
    grade(course, A)
    nbgrader(course, "release_feedback", A)

    submitted.get_by_role("button", name="Fetch Feedback").click()
    submitted.get_by_text("view feedback").click()
    page.locator(".jp-DirListing-item", has_text=f"{A}-Copy1.html").dblclick()
    shown = page.frame_locator(".jp-HTMLViewer iframe")
    expect(shown.locator("header")).to_contain_text("100 of 100 points")
    expect(shown.locator("#steps blockquote")).to_have_text(ANSWER)
