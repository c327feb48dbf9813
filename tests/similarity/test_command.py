"""`cardclass compare` on a real course, and the line that `grade` says."""

import csv
import json
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup

from cardclass_grader.course.files import digest_files, files_in
from cardclass_grader.course.lessons import source_notebook
from tests import samples
from tests.browser import chromium
from tests.similarity.disguises import disguised
from tests.similarity.support import lesson_of, separate_answers
from tests.support import ROOT, cardclass

ANSWERS = separate_answers("playlist")
HOSTILE = "</code><script>document.title = 'run'</script><img src=x onerror=alert(1)>"


def said(*arguments, status=0):
    ran = cardclass(*arguments)
    assert ran.returncode == status, ran.stderr
    return (ran.stdout + ran.stderr).decode(errors="replace")


def rows(course, assignment="playlist"):
    with (course / "grades" / f"{assignment}-alike.csv").open(
        encoding="utf-8-sig", newline=""
    ) as file:
        return list(csv.DictReader(file))


def pairs(course, assignment="playlist"):
    return {(row["student"], row["other"]) for row in rows(course, assignment)}


def copy_of(name):
    return disguised(ANSWERS[name], lesson_of("playlist").asked_for)


def all_but_the_comparison(course):
    files = files_in(course) | files_in(course / ".cardclass")
    return digest_files({name: path for name, path in files.items() if "-alike." not in name})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    handed_in, course = folder / "in", folder / "course"
    handed_in.mkdir()
    course.mkdir()
    escape = f"open({str(folder / 'escaped')!r}, 'w').close()\n"
    hostile = ANSWERS["recursive_menu"].replace("class Song:\n", f"class Song:\n    # {HOSTILE}\n")
    works = {
        "ann": ANSWERS["index_loops"],
        "bob": copy_of("index_loops") + escape,
        "cat": hostile,
        "dan": hostile,
        "eve": ANSWERS["slots_and_stdout"],
        "fin": ANSWERS["slots_and_stdout"],
        "gus": copy_of("with_dataclasses"),
        "hal": ANSWERS["bare_input_and_exit"],
    }
    for student, code in works.items():
        (handed_in / f"{student}.py").write_text(code, encoding="utf-8")
    for student in ("ida", "jon"):
        blank = samples.notebook_bytes(samples.untouched_notebook("playlist"))
        (handed_in / f"{student}.ipynb").write_bytes(blank)
    shutil.copy(source_notebook("playlist"), handed_in / "kim.ipynb")
    (handed_in / "lou.ipynb").write_bytes(b"%PDF-1.7")
    names = {"cat": f"=1+1 {HOSTILE}"}
    with (course / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        roster = [[each.stem, names.get(each.stem, "")] for each in handed_in.iterdir()]
        csv.writer(file).writerows([["id", "name"], *roster])
    (course / "cardclass.toml").write_text(
        'format = 1\nroster = "roster.csv"\n[assignments.playlist.groups]\nPair = ["eve", "fin"]\n'
    )
    grading = said("grade", "playlist", handed_in, "--course", course)
    before = all_but_the_comparison(course)
    said("compare", "playlist", "--course", course)
    shutil.copy(course / "grades" / "playlist-alike.html", folder / "page.html")
    return course, grading, before, rows(course)


def test_copies_are_listed_and_not_groups_or_blank_work(graded):
    found = {(row["student"], row["other"]) for row in graded[3]}
    assert found == {("ann", "bob"), ("cat", "dan"), ("kim", "reference")}


def test_grade_says_in_one_line_what_it_has_seen(graded):
    (line,) = (line for line in graded[1].splitlines() if "cardclass compare" in line)
    assert line.startswith(
        "2 submissions have answers identical to another's, and 1 submission holds the reference's"
    )


def test_grade_sees_the_same_in_work_that_it_need_not_mark_again(graded, tmp_path):
    course = shutil.copytree(graded[0], tmp_path / "course")
    seen = "2 submissions have answers identical to another's, and 1 submission holds"
    assert seen in said("grade", "playlist", "--course", course)


def test_nothing_else_changes_and_the_code_runs_confined(graded):
    course, _, before, _ = graded
    assert all_but_the_comparison(course) == before
    assert not (course.parent / "escaped").exists()


def test_the_page_explains_and_asks(graded):
    page = BeautifulSoup((graded[0].parent / "page.html").read_bytes(), "html.parser")
    assert "a reason to ask, not proof" in page.text
    assert [len(match.select(".questions")) for match in page.select(".match")].count(2) == 2
    assert all(len(each.select(".question")) >= 2 for each in page.select(".questions"))
    assert all(match.select(".why li") and match.select(".rare") for match in page.select(".match"))
    assert [row.td.text for row in page.select("#left-out tr")] == ["ida", "jon", "lou"]


def test_a_name_is_no_formula_in_the_sheet(graded):
    assert next(row["name"] for row in graded[3] if row["student"] == "cat").startswith("'=1+1")


@pytest.mark.browser
def test_the_page_works_offline_and_students_text_stays_text(graded):
    requested = []
    with chromium() as browser:
        page = browser.new_page(offline=True, viewport={"width": 420, "height": 800})
        page.on("request", lambda request: requested.append(request.url))
        page.goto((graded[0].parent / "page.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.locator("script, img").count() == 0 and len(requested) == 1
        for place in ("h2", ".listing"):
            assert page.locator(place, has_text=HOSTILE).count()
        assert page.evaluate("document.documentElement.scrollWidth") <= 420


def test_questions_for_any_student(graded):
    asked = said("compare", "playlist", "--course", graded[0], "--ask", "HAL", "--ask", "lou")
    assert asked.count("Answer: ") == 3 and "talk you through it" in asked.partition("lou")[2]
    assert "fits nobody" in said(
        "compare", "playlist", "--course", graded[0], "--ask", "x", status=2
    )


def test_earlier_terms_as_a_course_and_as_a_download(graded, tmp_path):
    course, old, download = graded[0], tmp_path / "spring", tmp_path / "autumn.zip"
    for student in ("old1", "old2"):
        (old / "submitted" / student / "playlist").mkdir(parents=True)
        file = old / "submitted" / student / "playlist" / "mine.py"
        file.write_text(ANSWERS["property_and_bare_except"], encoding="utf-8")
    file.write_text(ANSWERS["bare_input_and_exit"], encoding="utf-8")
    with zipfile.ZipFile(download, "w") as archive:
        archive.writestr("leesam_41_901_playlist.py", ANSWERS["with_dataclasses"])
        archive.writestr("raoben_42_902_playlist.py", ANSWERS["property_and_bare_except"])
    said("compare", "playlist", "--course", course, "--with", old, "--with", download)
    found = {(r["student"], r["other"], r["other_from"]) for r in rows(course) if r["other_from"]}
    assert found == {("hal", "old2", "spring"), ("gus", "41", "autumn.zip")}


def test_a_wrong_call_names_its_cause(graded, tmp_path):
    course = graded[0]
    for arguments, cause in [
        (["playlist", "--course", tmp_path], "cardclass grade"),
        (["twentyone", "--course", course], "has no work for twentyone"),
        (["playlist", "--course", course, "--with", tmp_path / "gone"], "does not exist"),
        (["playlist", "--course", course, "--with", tmp_path], "holds no submission"),
        (["playlist", "--course", course, "--with", course], "is this course"),
    ]:
        assert cause in said("compare", *arguments, status=2)


@pytest.mark.slow
def test_an_own_assignment(tmp_path):
    course = shutil.copytree(ROOT / "docs" / "examples", tmp_path / "course")
    source = course / "source" / "bank" / "bank.ipynb"
    cells = json.loads(source.read_bytes())["cells"]
    code = "\n".join("".join(c["source"]) for c in cells if "BEGIN SOLUTION" in str(c["source"]))
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "ann.py").write_text(disguised(code, ["run_bank"]), encoding="utf-8")
    (tmp_path / "in" / "bob.py").write_text(
        "class Account:\n    def __init__(self, who):\n        self.owner, self.balance = who, 0\n"
    )
    assert "compare" not in said("grade", "bank", tmp_path / "in", "--course", course)
    said("compare", "bank", "--course", course)
    assert pairs(course, "bank") == {("ann", "reference")}
    assert "in Account." in (course / "grades" / "bank-alike.html").read_text(encoding="utf-8")
