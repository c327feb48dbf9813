"""What a screen reader and a weak eye get from our markup, in real JupyterLab."""

import os
import re
import shutil
import subprocess
import tarfile

import pytest
from playwright.sync_api import expect

from cardclass import catalog
from cardclass_grader.demo.samples import worked_notebook
from tests import samples
from tests.browser import chromium, jupyter_lab
from tests.grading.support import code_cell
from tests.tables.support import source_of

pytestmark = [pytest.mark.browser, pytest.mark.slow]

SLIPS = [("total += song.duration", "total = song.duration"), ("Thank you.", "Thanks.")]
AXE = "axe-core@4.14.1"
OURS = (
    ".cardclass-result, .cardclass-watch, .cc-live, .jp-RenderedMermaid, .jp-MarkdownCell details"
)
_SERIOUS = """async ours => {
    document.querySelectorAll("details").forEach(each => { each.open = true })
    const { violations, passes } = await axe.run(ours)
    return [
        violations.filter(each => ["serious", "critical"].includes(each.impact)).flatMap(
            each => each.nodes.map(node => `${node.failureSummary} ${node.html.slice(0, 200)}`)
        ),
        passes.find(each => each.id === "color-contrast")?.nodes.length ?? 0,
    ]
}"""


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    if not (npm := shutil.which("npm")):
        (pytest.fail if os.getenv("CARDCLASS_REQUIRE_BROWSER") else pytest.skip)("axe needs npm")
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run([npm, "pack", AXE, "--silent"], cwd=folder, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    """A lesson with slips in it, in a window that shows all of it: axe skips what is not shown."""
    lesson = worked_notebook("playlist", SLIPS)
    wanted = (
        "diagram",
        "start",
        "check-song",
        "check-total",
        "check-menu",
        "watch-total",
        "summary",
    )
    cells = [c for c in lesson["cells"] if c["id"] in wanted or c["id"].startswith("answer-")]
    for program in catalog.kit_programs():
        code = f"{source_of(program.name)}\ncardclass.table({program.name!r})"
        cells.append({**code_cell(code), "id": f"table-{program.name}"})
    faulty = source_of("house-of-cards", ("self.score = 0", "self.score = 1 / 0"))
    cells.append({**code_cell(f"{faulty}\ncardclass.table('house-of-cards')"), "id": "fault"})
    for cell in cells:
        cell["metadata"]["jupyter"] = {"source_hidden": cell["cell_type"] == "code"}
    folder = tmp_path_factory.mktemp("workbook")
    (folder / "a.ipynb").write_bytes(samples.notebook_bytes({**lesson, "cells": cells}))
    with chromium() as browser, jupyter_lab(folder) as lab:
        notebook = lab.open(browser, "a.ipynb", width=900, height=9500)
        notebook.run_all()
        expect(notebook.page.locator(".cc-live .cc-felt")).to_have_count(
            len(catalog.kit_programs()) + 1
        )
        yield notebook


def test_a_diagram_has_a_name_and_follows_in_words(notebook):
    diagram = notebook.cell("diagram")
    expect(diagram.get_by_role("img", name="Class diagram of Playlist and Song")).to_be_visible()
    diagram.get_by_text("The diagram in words", exact=True).click()
    expect(diagram.get_by_role("listitem").first).to_contain_text("Playlist has songs.")


def test_results_are_a_heading_and_a_list_and_say_how_each_went(notebook):
    result = notebook.output("check-total")
    expect(result.get_by_role("heading")).to_have_accessible_name(
        re.compile(r"failed Step \d.* of ")
    )
    checks = [c for c in catalog.visible_suite("playlist").checks if c.step == "total"]
    expect(result.get_by_role("listitem")).to_have_count(len(checks))
    expect(result.get_by_role("listitem").get_by_role("img", name="failed").first).to_be_visible()


def test_the_arrow_in_watch_does_not_shift_its_line(notebook):
    watch = notebook.output("watch-total")
    left_of_code = """({ parentElement: own }) => [own, own.nextElementSibling].map(line => {
        const range = new Range()
        range.setStart(line.lastChild, 4)
        return range.getBoundingClientRect().left
    })"""
    current, other = watch.get_by_role("img", name="this line").evaluate(left_of_code)
    assert current == pytest.approx(other, abs=0.5) and other > 0


@pytest.mark.installs
def test_axe_finds_nothing_serious_in_either_theme(notebook, axe):
    page = notebook.page
    for program, typed in [
        ("playlist", "\n".join(["A\nB\n60"] * 10)),
        ("blackjoker", "Al"),
        ("twentyone", "Al\n5"),
    ]:
        table = notebook.output(f"table-{program}").locator(".cc-live")
        table.get_by_role("textbox").first.focus()
        page.keyboard.type(typed + "\n")
        # Keys typed ahead are dropped once the focus leaves, so the songs must be in by then.
        expect(page.locator(".cc-live .cc-track")).to_have_count(10)
        table.get_by_role("button", name="▸ What your program printed").click()
        expect(table.get_by_role("button", name="▾ What your program printed")).to_be_visible()
    page.evaluate(axe)
    # Without this, axe takes most of the page for hidden, and skips its contrast.
    page.add_style_tag(content="html, body { height: 100vh }")
    found = {}
    for theme in ("Light", "Dark"):
        notebook.set_theme(theme)
        found[theme], contrasts_measured = page.evaluate(_SERIOUS, OURS)
        assert contrasts_measured > 80
    assert found == {"Light": [], "Dark": []}
