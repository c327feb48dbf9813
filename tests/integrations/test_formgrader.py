"""Marking by hand in the real Formgrader, from `cardclass lab` to the LMS's sheet."""

import json
import re
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from cardclass_grader.grading.compute import READ_BY_HAND
from cardclass_grader.grading.pipeline import grade
from tests.browser import chromium, jupyter_lab, new_page
from tests.grading.desk import Desk, click_in_row, enter
from tests.grading.support import (
    answered,
    code_cell,
    feedback,
    pasted,
    read_rows,
    set_question_points,
    sheet,
    stripped,
    write_files,
)
from tests.grading.term import PENALTY, A, Term, canvas_sheet, make_course, reuse_reports, work
from tests.samples import worked_notebook
from tests.support import cardclass, run

pytestmark = [pytest.mark.browser, pytest.mark.slow]

CANVAS_SHEET = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Playlist (71)\n"
    "    Points Possible,,,,,105\n"
    '"Sample, Ann",4021,,ann,A,\n'
    '"Sample, Bob",4022,,bob,A,\n'
)
COMMENT = "It costs $5 or $10:\n\n- one\n- two\n\n```\nif a:\n    b()\n```"
VETO = """\
from cardclass.checking import check, fail

@check("sums", points=0, veto=True)
def test_not_from_memory(student):
    "The result is worked out."
    if student.run("double(7)").value == 4:
        fail("The result is always 4.")
"""
STUDENT_LISTS = (f"manage_submissions/{A}", f"gradebook/{A}/{A}", "manage_students")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def served(tiny_course, tmp_path_factory):
    course = shutil.copytree(tiny_course[0], tmp_path_factory.mktemp("served") / "course")
    with jupyter_lab(course) as lab:
        yield course, lab


@pytest.fixture
def desk(served, browser, tiny_course, monkeypatch):
    """The served course as it was at first, in a browser that reaches only its server."""
    (course, lab), (blank, reports) = served, tiny_course
    for folder in filter(lambda path: path.is_dir(), course.iterdir()):
        shutil.rmtree(folder)
    shutil.copytree(blank, course, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.db"))
    shutil.copy(blank / "cardclass.db", course)
    # The server holds the gradebook open, so its file has to stay.
    first, used = (sqlite3.connect(each / "gradebook.db") for each in (blank, course))
    with closing(first), closing(used):
        first.backup(used)
    reuse_reports(monkeypatch, reports)
    term = Term(course)
    term.settings()
    with closing(new_page(browser)) as page:
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.goto(lab.url("api/status"))  # The cookie that Formgrader sets holds for one page only.
        yield Desk(term, lab, page)


def out_of(term, student):
    row = sheet(term.course, A)[student]
    return f"{row['score']} of {row['max_score']}, {row['status']}"


def raise_the_question(page, lesson, points):
    """From Formgrader's first page, as the guide says."""
    with page.expect_popup() as folder:
        page.get_by_role("link", name=lesson).click()
    with closing(folder.value), folder.value.expect_popup() as notebook:
        folder.value.locator(".jp-DirListing-item", has_text=f"{lesson}.ipynb").dblclick()
    with closing(notebook.value) as tab:
        tab.wait_for_selector(".jp-Notebook .jp-Cell")
        tab.get_by_role("menuitem", name="Nbgrader").click()
        tab.locator(".lm-Menu").get_by_text("Create assignment").click()
        cell = tab.locator(".nbgrader-CellWidget", has=tab.locator("option[value=manual]:checked"))
        cell.locator(".nbgrader-CellPoints input").fill(str(points))
        tab.keyboard.press("Tab")
        with tab.expect_response(
            lambda reply: reply.request.method == "PUT" and f"{lesson}.ipynb" in reply.url
        ):
            tab.keyboard.press("Control+s")


def test_a_question_raised_in_create_assignment_is_marked_regraded_and_exported(
    course, browser, tmp_path
):
    lesson = "playlist"
    from_colab = stripped(answered(worked_notebook(lesson), "A list keeps <the order>."))
    download = write_files(tmp_path / "in", {"sampleann_4021_9_playlist.ipynb": from_colab})
    (ann,) = grade(course, lesson, download).grades
    write_files(course, {"submitted/4022/playlist/playlist.ipynb": pasted(worked_notebook(lesson))})

    with jupyter_lab(course) as lab, closing(new_page(browser)) as page:
        page.goto(lab.url(""))
        expect(page.get_by_role("heading", name="Manage Assignments")).to_be_visible()
        expect(page.locator(".alert:visible")).to_have_count(0)
        raise_the_question(page, lesson, 5)
        page.goto(lab.url(f"formgrader/gradebook/{lesson}/{lesson}"))
        page.get_by_text("Submission #1").click()
        question = page.locator(".nbgrader_cell", has=page.locator("input#question"))
        expect(question).to_contain_text("A list keeps <the order>.")
        expect(page.locator(".text_cell_render td").first).not_to_have_css("padding-left", "0px")
        expect(page.locator("input.score").first).to_have_attribute(
            "placeholder", re.compile(r"\d")
        )
        enter(page, "input#question", "4")
        enter(page, "#question-comment", "Clearly put.")

        page.goto(lab.url(f"formgrader/manage_submissions/{lesson}"))
        click_in_row(page, "4022", "autograde")
        expect(page.locator("tr", has_text="4022")).to_contain_text("100 / 105")
        click_in_row(page, ann.student, "generate-feedback")
        page.goto((course / "feedback" / ann.student / lesson / f"{lesson}.html").as_uri())
        expect(page.locator("#comments")).to_contain_text("Clearly put.")
        marked = page.locator("#steps .row", has_text="A list keeps <the order>.")
        expect(marked).to_contain_text("4 of 5")

    assert grade(course, lesson, download, force=True).grades[0].score == 104
    write_files(tmp_path, {"canvas.csv": CANVAS_SHEET})
    options = ["--to", "canvas", "--sheet", "canvas.csv", "--out", "upload.csv"]
    done = cardclass("export", lesson, "--course", course, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rows = read_rows(tmp_path / "upload.csv")
    assert [float(row["Playlist (71)"]) for row in rows] == [105, 104, 100]
    assert "Clearly put." in feedback(course, lesson, ann.student)


def test_a_question_is_given_points_and_marked_beside_its_guide(desk):
    desk.term.grade({"ann.ipynb": work(3, answer="Because.")})
    page = desk.open_work("ann")
    expect(desk.cell("question")).to_contain_text("A guide.")
    assert "MathJax" not in page.locator("#question-comment").get_attribute("placeholder")
    assert "worth 0 until" in desk.type_mark("4", "Tab")
    page.once("dialog", lambda prompt: prompt.accept("5"))
    desk.press("Set the question's points")
    expect(desk.cell("question")).to_contain_text("/ 5")
    page.get_by_role("button", name="To the question").click()
    expect(page.locator("input#question")).to_be_focused()
    enter(page, "input#question", "4")
    page.reload()
    expect(page.locator("input#question")).to_be_focused()
    desk.term.refresh()
    assert out_of(desk.term, "ann") == "7 of 8, graded"


def test_a_slip_in_a_mark_is_refused_and_a_decimal_comma_is_read(desk):
    desk.term.grade({name: work(3, answer="Because.") for name in ("ann.ipynb", "bo.ipynb")})
    set_question_points(desk.term.course, A, 5)
    expect(desk.row(f"gradebook/{A}", A).locator(".avg-score")).to_have_text("3 / 8")
    page = desk.open_work("ann")
    assert desk.type_mark("4,5", "Tab") is None
    for slip, leaving in (("50", "Control+."), ("-1", "Tab"), ("4e", "Tab")):
        assert "from 0 to 5" in desk.type_mark(slip, leaving)
        expect(page.locator("input#question")).to_have_value("4.5")
    desk.term.refresh()
    assert desk.term.marks() == {"ann": "7.5", "bo": "3"}


def test_the_marking_page_says_what_is_wrong_with_the_settings_and_still_takes_marks(desk):
    desk.term.grade({"ann.ipynb": work(3)})
    desk.term.settings('off = ["typo"]')
    desk.mark("ann", step=1)
    expect(desk.page.locator("#cardclass-bar")).to_contain_text("'typo' is unknown")
    desk.term.settings()
    expect(desk.feedback("ann").locator("header")).to_contain_text("1 of 3 points")


def test_totals_and_averages_have_the_late_penalty_taken_off(desk):
    desk.term.settings(PENALTY, canvas_sheet(("Ann Sample", 101, "ann"), ("Bo Sample", 102, "bo")))
    desk.term.grade({"ann_LATE_101_9001_sums.ipynb": work(3), "bo_102_9002_sums.ipynb": work(2)})
    assert out_of(desk.term, "101") == "2.7 of 3, graded"
    for listing in STUDENT_LISTS:
        expect(desk.row(listing, "Ann").locator(".score")).to_have_text("2.7 / 3")
    for listing in ("manage_students/101", f"manage_students/101/{A}"):
        expect(desk.row(listing, A).locator(".score")).to_have_text("2.7 / 3")
    for listing in ("gradebook", f"gradebook/{A}"):
        expect(desk.row(listing, A).locator(".score, .avg-score")).to_have_text("2.35 / 3")


def test_a_name_is_text_and_follows_the_roster(desk):
    for first in ("Robert <Bob> <script>window.ran=1</script>", "Bob"):
        desk.term.settings(roster=f"id,name\nbob,{first} Smith\n")
        desk.term.grade({"bob.ipynb": work(3)})
        assert f"Smith, {first}" in desk.open_work("bob").locator("a.name-shown").text_content()
        assert desk.page.evaluate("window.ran") is None
        for listing in STUDENT_LISTS:
            expect(desk.row(listing, "Smith")).to_contain_text(f"Smith, {first}")
            assert desk.page.evaluate("window.ran") is None
        expect(desk.feedback("Smith").locator("header")).to_contain_text(f"{first} Smith")


def test_a_flag_and_other_notes_for_the_instructor_stay_out_of_the_feedback(desk):
    desk.term.settings(PENALTY.replace("2027", "2020"), "id\nsomebody-else\n")
    desk.term.grade({"ann.ipynb": work(3), "bo.ipynb": work(3)})
    desk.mark("ann", step=3)
    desk.term.grade({"ann.ipynb": work(2)})
    desk.term.run("confirm", "bo")
    desk.open_work("bo").get_by_role("button", name="Flag for review").click()
    expect(desk.page.get_by_role("button", name="Mark as seen")).to_be_visible()
    private = ["Formgrader", "roster", "no time of handing in", "Confirm", "scores less"]
    report = desk.report().inner_text()
    assert [each for each in private if each not in report] == []
    for student in ("ann", "bo"):
        shown = desk.feedback(student).text_content()
        assert [each for each in [*private, "review", "flag"] if each in shown] == []


def test_no_score_is_above_a_lowered_maximum_and_no_mark_is_lost(desk, monkeypatch):
    monkeypatch.undo()  # The reused reports know nothing of a step that is off.
    term = desk.term
    set_question_points(term.course, A, 5)
    term.grade({"ann.ipynb": work(1, answer="Because.")})
    desk.mark("ann", step=3, question=5)
    term.refresh()
    set_question_points(term.course, A, 2)
    for listing in STUDENT_LISTS:
        expect(desk.row(listing, "/").locator(".score")).to_have_text("5 / 5")
    assert "fell from 8 to 5: the maximum went from 8 to 5" in term.refresh()
    assert out_of(term, "ann") == "5 of 5, review"
    expect(desk.feedback("ann").locator(".row", has_text="Because.")).to_contain_text("2 of 2")
    expect(desk.open_work("ann").locator("#cardclass-bar")).to_contain_text("of 5, which counts")
    desk.press("Mark as seen")
    expect(desk.page.locator("input#question")).to_have_value("2")
    term.settings('off = ["sums"]')
    term.grade()
    assert out_of(term, "ann") == "2 of 2, graded"
    expect(desk.row("manage_students", "ann").locator(".score")).to_have_text("2 / 2")
    expect(desk.feedback("ann").locator("header")).to_contain_text("2 of 2 points")
    assert "of 3" not in desk.page.inner_text("main")
    term.settings()
    term.grade()
    assert out_of(term, "ann").startswith("5 of 5")


def test_unreadable_work_keeps_its_mark_by_hand_when_the_question_gets_points(desk):
    term = desk.term
    term.grade({"ann.pdf": b"%PDF", "bo.pdf": b"%PDF"})
    desk.mark("ann", step=2)
    set_question_points(term.course, A, 5)
    lms_sheet = canvas_sheet(("Ann", 1, "ann"), ("Bo", 2, "bo"))
    said = term.export("canvas", lms_sheet, provisional=True)
    assert "though not final:\n  A written answer still to mark: Ann (ann)." in said
    assert term.sent() == {"1": "0.75"}
    for student in ("ann", "bo"):
        desk.mark(student, question=4)
    desk.press("Mark as seen")
    assert desk.to_look_at() == ["Bo"]
    expect(desk.page.locator("#look")).to_contain_text("marked by hand in part")
    assert term.marks() == {"ann": "6", "bo": "unreadable"}
    expect(desk.feedback("Ann").locator("header")).to_contain_text("6 of 8 points")
    expect(desk.page.locator("#notes li")).to_have_text([READ_BY_HAND])


def test_the_feedback_agrees_with_a_mark_that_overrules_the_checks(desk):
    desk.term.grade({"ann.ipynb": work(3), "bo.ipynb": work(1)})
    for student, mark, untrue in (("ann", 0, "nothing to fix"), ("bo", 3, "first thing to fix")):
        expect(desk.feedback(student)).to_contain_text(untrue)
        desk.mark(student, step=mark)
        expect(desk.feedback(student).locator("#overruled")).to_contain_text(f"{mark} of 3")
        assert untrue not in desk.page.content()


def test_the_feedback_agrees_when_vetoed_points_are_restored(desk, monkeypatch):
    monkeypatch.undo()
    write_files(desk.term.course, {f"checks/{A}/more.py": VETO})
    desk.term.grade({"ann.ipynb": work(1)})
    expect(desk.feedback("ann")).to_contain_text("The checks give no points")
    desk.open_work("ann")
    desk.press("Restore 1 point")
    expect(desk.page.locator("input#check-sums")).to_have_value("1")
    expect(desk.feedback("ann").locator("header")).to_contain_text("1 of 3 points")
    assert "give no points" not in desk.page.content() and desk.term.marks() == {"ann": "1"}


def test_agreeing_with_a_zero_ends_the_look_offline(desk):
    desk.term.grade({"flagged.ipynb": work(3)})
    desk.term.grade({"flagged.ipynb": work(0), "plain.ipynb": work(0)})
    assert desk.to_look_at() == ["flagged", "plain"]
    page = desk.open_work("flagged")
    page.keyboard.press("Control+Shift+F")
    expect(page.get_by_role("button", name="Flag for review")).to_be_visible()
    desk.open_work("plain")
    desk.press("Mark as seen")
    assert desk.to_look_at() == []

    desk.open_work("plain").keyboard.press("Control+Shift+F")
    expect(page.get_by_role("button", name="Mark as seen")).to_be_visible()
    assert desk.to_look_at() == ["plain"]
    desk.open_work("plain")
    desk.press("Mark as seen")
    assert (desk.to_look_at(), desk.term.marks()) == ([], {"flagged": "0", "plain": "0"})


def test_code_in_a_note_is_set_as_code_and_a_files_name_keeps_its_backticks(desk):
    desk.term.grade({"ann/my `best` work.ipynb": work(3), "bo.ipynb": work(3)})
    expect(desk.feedback("ann").locator("#notes")).to_contain_text("my `best` work.ipynb")
    expect(desk.report().locator("#students")).to_contain_text("my `best` work.ipynb")
    expect(desk.page.locator("#look code, #students code")).to_have_count(0)
    write_files(desk.term.course, {f"submitted/bo/{A}/{A}.ipynb": work(2)})
    expect(desk.open_work("ann").locator("#cardclass-bar")).to_contain_text("my `best` work.ipynb")
    expect(desk.open_work("bo").locator("#cardclass-bar code")).to_have_text("cardclass grade")


def test_a_name_in_the_class_report_opens_the_feedback_inside_jupyterlab(desk):
    desk.term.grade({"ann.ipynb": work(3)})
    page = desk.page
    page.goto(desk.lab.url(f"lab/tree/grades/{A}.html"))
    report = page.frame_locator(".jp-HTMLViewer iframe")
    with page.expect_response(re.compile("/feedback/")) as reply:
        report.locator("#students").get_by_text("ann").click()
    assert reply.value.status == 200
    expect(report.locator("header")).to_contain_text("Feedback for ann")
    for site, status in (("same-origin", 200), ("same-site", 403), ("cross-site", 403)):
        answer = page.request.get(reply.value.url, headers={"Sec-Fetch-Site": site})
        assert answer.status == status


def test_the_terms_report_leads_through_the_class_report_to_the_feedback(desk):
    desk.term.grade({"ann.ipynb": work(3)})
    run("report", "--course", desk.term.course)
    desk.page.goto(desk.lab.url("lab/tree/grades/course.html"))
    report = desk.page.frame_locator(".jp-HTMLViewer iframe:visible")
    report.locator("#plot").get_by_role("link", name=A).click()
    report.locator("#students").get_by_role("link", name="ann").click()
    expect(report.locator("header")).to_contain_text("Feedback for ann")


def test_under_a_hubs_frame_policy_only_a_courses_pages_may_be_framed(tmp_path, browser):
    Term(make_course(tmp_path / "course")).grade({"ann.ipynb": work(3)})
    settings = {"headers": {"Content-Security-Policy": "frame-ancestors 'none'"}}
    config = f"c.ServerApp.tornado_settings = {settings}"
    write_files(tmp_path, {"other.html": "", "hub.py": config})
    command = [sys.executable, "-m", "jupyterlab", f"--config={tmp_path / 'hub.py'}"]
    with jupyter_lab(tmp_path, command) as lab, new_page(browser) as page:
        page.goto(lab.url(f"lab/tree/course/grades/{A}.html"))
        report = page.frame_locator(".jp-HTMLViewer iframe")
        report.locator("#students").get_by_text("ann").click()
        expect(report.locator("header")).to_contain_text("Feedback for ann")
        for name, framers in ((f"course/grades/{A}.html", "'self'"), ("other.html", "'none'")):
            policy = page.request.get(lab.url(f"files/{name}")).headers["content-security-policy"]
            assert policy == f"frame-ancestors {framers}; sandbox allow-scripts"


def test_a_comment_is_markdown_on_the_page_and_reads_as_typed_through_canvas(desk, browser):
    term = desk.term
    term.settings(roster=canvas_sheet(("Ann Sample", 101, "ann")))
    term.grade({"ann_101_9001_sums.ipynb": work(3, answer="Because.")})
    desk.mark("101", comment=COMMENT)
    expect(desk.feedback("Ann").locator("#comments li")).to_have_text(["one", "two"])
    term.export("canvas")
    with zipfile.ZipFile(term.folder / "upload-feedback.zip") as archive:
        (name,) = (each for each in archive.namelist() if "_101_" in each)
        returned = json.loads(archive.read(name))
    # Once this later output is typeset, the feedback has had its turn.
    formula = {"output_type": "display_data", "metadata": {}, "data": {"text/html": "$x$"}}
    returned["cells"].append(code_cell("") | {"id": "formula", "outputs": [formula]})
    write_files(term.course, {"returned.ipynb": returned})
    notebook = desk.lab.open(browser, "returned.ipynb")
    expect(notebook.output("formula").locator("mjx-container")).to_have_count(1)
    shown = notebook.output("feedback")
    assert shown.locator("mjx-container").count() == 0
    assert "It costs $5 or $10:" in shown.inner_text()
    assert shown.locator("blockquote li").all_inner_texts() == ["one", "two"]
    assert "if a:\n    b()" in shown.inner_text()
    assert "3      return 2 * n" in shown.inner_text()
    notebook.close()
