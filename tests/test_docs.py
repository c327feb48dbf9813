"""The manual's links resolve, and its examples run."""

import csv
import io
import re
import shutil

import pytest

from tests import samples
from tests.marking import ROOT, cardclass

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = ROOT / "docs" / "examples"


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_code_in_the_guides_is_that_of_the_examples():
    files = "\n".join(path.read_text(encoding="utf-8") for path in EXAMPLES.rglob("*.py"))
    for name in ("writing-checks.md", "own-assignment.md"):
        text = (ROOT / "docs" / name).read_text(encoding="utf-8")
        blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
        assert blocks and all(block in files for block in blocks), name


def test_an_assignment_of_ones_own_is_checked_graded_and_exported(tmp_path):
    course, handed_in = tmp_path / "course", tmp_path / "class"
    shutil.copytree(EXAMPLES, course)
    assert cardclass("init", course, "tally").returncode == 0
    worked = (course / "source/tally/tally.ipynb").read_text(encoding="utf-8")
    handed_in.mkdir()
    (handed_in / "right.ipynb").write_text(worked, encoding="utf-8")
    (handed_in / "slip.ipynb").write_text(worked.replace("+= 1", "= 1"), encoding="utf-8")
    released = shutil.copy(course / "release/tally/tally.ipynb", handed_in / "untouched.ipynb")

    assert cardclass("check", "tally", course / "source/tally/tally.ipynb").returncode == 0
    assert cardclass("check", "tally", course / "release/tally/tally.ipynb").returncode == 1
    assert "count +=" not in released.read_text(encoding="utf-8")
    assert cardclass("grade", "tally", handed_in, "--course", course).returncode == 0

    sheet = (course / "grades/tally.csv").read_text(encoding="utf-8-sig")
    scores = {row["student"]: float(row["score"]) for row in csv.DictReader(io.StringIO(sheet))}
    assert scores == {"right": 10, "slip": 5, "untouched": 0}
    assert "Every click adds 1." in (course / "grades/tally.html").read_text(encoding="utf-8")

    (tmp_path / "lms.csv").write_text("Username,Tally [Total Pts: 20 Score] |1\nright,\nslip,\n")
    options = ["--to", "blackboard", "--sheet", "lms.csv", "--out", "upload.csv"]
    assert cardclass("export", "tally", "--course", course, *options, cwd=tmp_path).returncode == 0
    assert (tmp_path / "upload.csv").read_text().split("\n")[1:3] == ["right,20", "slip,10"]

    (course / "cardclass.toml").write_text("[assignments.tally.points]\nclick_adds_one = 5\n")
    stale = cardclass("export", "tally", "--course", course, *options, cwd=tmp_path)
    assert b"weights changed" in stale.stdout


def test_the_private_check_and_deal_of_the_guide_count(tmp_path):
    notebook = tmp_path / "blackjoker.ipynb"
    notebook.write_bytes(samples.notebook_bytes(samples.worked_notebook("blackjoker")))
    ran = cardclass("check", "blackjoker", notebook, "--course", EXAMPLES)
    assert ran.returncode == 0 and ran.stdout.split()[-3:] == [b"103", b"of", b"103"]
