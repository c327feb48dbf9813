"""A course's site, as a student meets it in Chromium with every other host blocked."""

import copy
import json
import os
import re
import shutil
import time

import pytest
from playwright.sync_api import expect

from cardclass_grader.demo.samples import worked_notebook
from tests import samples
from tests.browser import PATIENCE_SECONDS, chromium
from tests.grading.support import starting_with, write_files
from tests.integrations.course import (
    BANK,
    EDIT,
    REWEIGHTED,
    SETTINGS,
    STEP_OFF,
    contents,
    make_course,
    secrets_in,
    total,
    visible_results,
)
from tests.integrations.site import ONLY_LOOPBACK, PANEL, Visitor, hit_and_stand, serve
from tests.support import ROOT, cardclass

pytestmark = [pytest.mark.browser, pytest.mark.installs, pytest.mark.slow]


def answers_of(notebook):
    cells = (cell for cell in notebook["cells"] if cell["id"].startswith("answer-"))
    return {cell["id"]: "".join(cell["source"]) for cell in cells}


def publish(course, site):
    ran = cardclass("release", site, "--course", course, "--site")
    assert ran.returncode == 0 and b"the site lacks" not in ran.stdout, ran


def holds_no_secret_and_is_small(site):
    assert secrets_in(site) == []
    assert [name for name, data in contents(site) if str(ROOT).encode() + b"/" in data] == []
    assert sum(path.stat().st_size for path in site.rglob("*")) < 50_000_000


def fails_a_check_and_mends_it(notebook):
    notebook.run("start")
    expect(notebook.output("start")).to_contain_text("stored in this browser only")
    for slip, said in [
        ("return f'{self}'", "RecursionError.*One small change"),
        ("while True: pass", "stopped"),
    ]:
        wrong = starting_with(samples.worked_notebook("blackjoker"), "__str__", slip)
        notebook.write("answer-card", answers_of(wrong)["answer-card"])
        notebook.run("answer-card", "check-card")
        expect(notebook.output("check-card")).to_contain_text(re.compile(f"✗.*{said}", re.DOTALL))
    for cell, code in answers_of(samples.worked_notebook("blackjoker")).items():
        notebook.write(cell, code)
        notebook.run(cell)
    notebook.run("check-card", f"check-{STEP_OFF}")
    expect(notebook.output("check-card")).to_contain_text("7.5 of 7.5")
    expect(notebook.output("check-card")).not_to_contain_text("✗")
    expect(notebook.output(f"check-{STEP_OFF}")).to_contain_text("not marked in your course")


def gets_out_of_endless_loops(notebook):
    notebook.write("table", "open('kept.txt', 'w').close()\nwhile True: print('again' * 100)")
    notebook.run("table")
    expect(notebook.output("table")).to_contain_text("kept printing")
    notebook.write("table", "print('looping')\nwhile True: pass")
    notebook.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
    expect(notebook.output("table")).to_have_text("looping")
    notebook.page.locator("[data-jp-item-name=restart]:visible").click()
    notebook.page.get_by_role("button", name="Confirm Kernel Restart").click()
    notebook.write("table", "import os\nsorted(os.listdir())")
    notebook.run("table")
    expect(notebook.output("table")).to_contain_text("kept.txt")


def stored(student, text):
    """The names of the notebooks in the browser's storage that hold `text`."""
    return student.page.evaluate(
        """async text => {
            const files = jupyterapp.serviceManager.contents
            const names = (await files.get("")).content.map(each => each.path)
            const all = await Promise.all(names.map(name => files.get(name, {content: true})))
            return all.filter(each => JSON.stringify(each.content).includes(text)).map(f => f.name)
        }""",
        text,
    )


def types_and_waits(student, notebook, text):
    notebook.write("table", f"# {text}")
    student.page.wait_for_function(f"() => !{PANEL}.model.dirty")


def loses_nothing_to_a_second_tab_or_an_upload(student, download):
    first, other = student.open("blackjoker.ipynb"), copy.copy(student)
    other.page = student.page.context.new_page()
    other.page.goto(f"{student.host.url}lab/index.html?path=blackjoker.ipynb")
    second = other.ready("blackjoker.ipynb")
    types_and_waits(student, first, "in the first tab")
    types_and_waits(other, second, "in the second tab")
    expect(other.page.get_by_text("also changed in another tab").first).to_be_visible()
    assert stored(other, "in the first tab")
    assert stored(other, "in the second tab") == ["blackjoker.ipynb"]
    student.page.close()

    other.upload(download)
    other.page.get_by_role("button", name="Overwrite").click()
    expect(second.cell("table")).to_contain_text("typed just before the click")
    (kept,) = stored(other, "in the second tab")
    types_and_waits(other, second, "after the upload")
    assert kept != "blackjoker.ipynb" and stored(other, "after the upload") == ["blackjoker.ipynb"]
    assert stored(other, "in the first tab") and not other.page.get_by_role("dialog").count()


def test_a_student_works_returns_after_a_new_release_and_hands_in(tmp_path):
    course, site = make_course(tmp_path / "course"), tmp_path / "site"
    publish(course, site)
    holds_no_secret_and_is_small(site)
    with chromium(ONLY_LOOPBACK) as browser, serve(site) as host:
        student = Visitor(browser, host)
        expect(student.arrive().cell("title")).to_contain_text("Start here")
        notebook = student.open("blackjoker.ipynb")
        expect(notebook.cell("title")).to_contain_text(EDIT)
        fails_a_check_and_mends_it(notebook)
        table = hit_and_stand(notebook, "10d Ks Ah 4c 5d", "What's your name?")
        expect(table).to_contain_text("Dealer wins!")
        gets_out_of_endless_loops(notebook)
        student.page.wait_for_function(f"() => !{PANEL}.model.dirty")  # Nobody pressed Save.

        settings = SETTINGS.replace(f"{REWEIGHTED} = 7.5", f"{REWEIGHTED} = 12")
        publish(write_files(course, {"cardclass.toml": settings}), site)
        student.page.reload()
        notebook = student.ready("blackjoker.ipynb")
        notebook.run("start", *answers_of(samples.worked_notebook("blackjoker")), "summary")
        expect(notebook.output("summary")).to_contain_text("Every check passes")
        summary = notebook.output("summary").inner_text()
        notebook.write("table", "# typed just before the click")
        download = student.download(tmp_path)
        assert "typed just before the click" in download.read_text(encoding="utf-8")

        brought = tmp_path / "from home.ipynb"
        brought.write_text(json.dumps({**json.loads(BANK), "metadata": {}}), encoding="utf-8")
        student.upload(brought)
        notebook = student.open(brought.name)
        notebook.run_all()
        expect(notebook.output("check-account")).to_contain_text("17 of 17")
        assert len(student.asked) > 50 and student.asked_elsewhere() == []
        loses_nothing_to_a_second_tab_or_an_upload(student, download)

    (tmp_path / "handed-in").mkdir()
    shutil.copy(download, tmp_path / "handed-in" / "sample.ipynb")
    ran = cardclass("grade", "blackjoker", tmp_path / "handed-in", "--course", course)
    assert ran.returncode == 0, ran.stderr
    results = visible_results(course, "blackjoker")
    assert {result["status"] for result in results} == {"passed"} and total(results) in summary
    assert "12" in [f"{result['points']:g}" for result in results]
    assert b"Before you hand in" not in cardclass("check", "blackjoker", download).stdout
    assert json.loads(download.read_bytes())["metadata"]["kernelspec"]["name"] == "python"


@pytest.fixture(scope="module")
def kits_site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    assert cardclass("release", site, "--site").returncode == 0
    with chromium(ONLY_LOOPBACK) as browser, serve(site) as host:
        yield site, browser, host


@pytest.fixture
def student(kits_site):
    visitor = Visitor(*kits_site[1:])
    yield visitor
    visitor.page.context.close()


def test_python_waits_for_a_site_that_is_being_published(kits_site, student):
    [wheel] = kits_site[0].glob("static/pyodide/cardclass-*.whl")
    whole = wheel.read_bytes()
    notice = student.page.locator(".jp-toast-message", has_text="Python starts as soon as")
    try:
        wheel.unlink()
        student.host.sent.clear()
        student.page.goto(student.host.url)
        expect(notice).to_be_visible()
        wheel.write_bytes(whole[:1000])
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wheel not in student.host.sent:
            assert time.monotonic() < deadline
            student.page.wait_for_timeout(200)
    finally:
        wheel.write_bytes(whole)
        # A host's dates count whole seconds.
        os.utime(wheel, (time.time() + 2,) * 2)
    notebook = student.ready("start-here.ipynb")
    notebook.run("start")
    expect(notebook.output("start")).to_contain_text("is ready")
    expect(notice).to_be_hidden()


def test_a_student_is_reminded_of_work_that_is_newer_than_the_download(student, tmp_path):
    page = student.page
    page.add_init_script("navigator.storage.persist = () => { window.askedToKeep = true }")
    notebook = student.arrive()
    assert page.evaluate("window.askedToKeep")
    marked = page.locator("[data-jp-item-name=download]:visible").get_by_text("Download")
    is_marked = "node => getComputedStyle(node, '::after').content.includes('new work')"
    reminder = page.locator(".jp-toast-message", has_text="only in this browser")
    page.wait_for_function("() => Object.keys(localStorage).some(key => key.endsWith('.ipynb'))")
    assert not marked.evaluate(is_marked)

    notebook.write("start", "# my work")
    page.wait_for_function(is_marked, arg=marked.element_handle())
    assert not reminder.count()
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 21 * 60 * 1000 }")
    expect(reminder).to_be_visible()
    notebook.save()
    page.reload()
    expect(reminder).to_be_visible()
    page.evaluate(f"() => {PANEL}.context.rename('mine.ipynb')")
    reminder = reminder.filter(has_text="mine.ipynb")
    expect(reminder).to_be_visible()
    student.download(tmp_path)
    expect(reminder).to_be_hidden()
    assert not marked.evaluate(is_marked)


def test_a_second_copy_of_a_lesson_is_checked_as_itself(student, tmp_path):
    student.arrive()
    kept = "from sys import stdout\n"
    kept += "def run_playlist(input=input, print=lambda text: stdout.write(text + '\\n'))"
    lesson = worked_notebook("playlist", [("def run_playlist()", kept)])
    (path := tmp_path / "playlist (1).ipynb").write_bytes(samples.notebook_bytes(lesson))
    student.upload(path)
    notebook = student.open(path.name)
    notebook.run(*answers_of(lesson), "summary")
    expect(notebook.output("summary")).to_contain_text("Every check passes")
    expect(notebook.output("summary")).to_contain_text("A written question has no answer")
    notebook.write("question", "Each playlist makes its own list.")
    notebook.save()
    notebook.run("summary")
    expect(notebook.output("summary")).to_contain_text("Every check passes")
    expect(notebook.output("summary")).not_to_contain_text("written question")

    notebook.write("summary", "input('Who? ') * 2")
    notebook.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
    notebook.output("summary").locator("input").fill("Ann")
    notebook.page.keyboard.press("Enter")
    expect(notebook.output("summary")).to_contain_text("AnnAnn")
