"""The manual's links resolve, and its examples run."""

import re

import pytest

import cardclass as kit
from cardclass import checking, tables
from tests import samples
from tests.support import ROOT, cardclass

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = ROOT / "docs" / "examples"


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


def test_the_code_in_the_guides_is_that_of_the_examples():
    files = "\n".join(path.read_text(encoding="utf-8") for path in EXAMPLES.rglob("*.py"))
    for name in ("writing-checks.md", "own-assignment.md"):
        text = (ROOT / "docs" / name).read_text(encoding="utf-8")
        blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
        assert blocks and all(block in files for block in blocks), name


def test_every_public_name_is_in_the_manual():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    public = [*kit.__all__, *checking.__all__, *tables.__all__]
    assert [name for name in public if not re.search(rf"`(cardclass\.)?{name}\b", manual)] == []


def test_every_command_and_option_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    listing = cardclass("--help").stdout.decode().partition("Commands:")[2]
    commands = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    assert "grade" in commands
    for command in commands:
        row = re.search(rf"^\| `{command}\b.*", reference, re.MULTILINE)
        assert row, command
        usage = cardclass(command, "--help").stdout.decode()
        options = set(re.findall(r"^  (--[\w-]+)", usage, re.MULTILINE)) - {"--help", "--course"}
        assert [option for option in options if option not in row[0]] == [], command


def test_the_private_check_and_deal_of_the_guide_count(tmp_path):
    notebook = tmp_path / "blackjoker.ipynb"
    notebook.write_bytes(samples.notebook_bytes(samples.worked_notebook("blackjoker")))
    ran = cardclass("check", "blackjoker", notebook, "--course", EXAMPLES)
    assert ran.returncode == 0 and ran.stdout.split()[-3:] == [b"103", b"of", b"103"]


def test_the_architecture_names_only_files_that_exist():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    homes = [ROOT, ROOT / "tests", ROOT / "course/cardclass", ROOT / "autograder/cardclass_grader"]
    of_a_course = {"attempts/", "submitted/", "autograded/"}
    named = set(re.findall(r"`(\w[\w/]*(?:/|\.py))`", text)) - of_a_course
    assert "grading/pipeline.py" in named
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []
