"""`cardclass demo`, as an instructor first runs it."""

import csv
import os
import re
import shlex
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from cardclass.errors import CardclassError
from cardclass_grader.demo.sample_class import claim, make_class
from tests.browser import chromium


def run(command, folder):
    # As in an environment that is not activated.
    environment = os.environ | {"PATH": os.defpath}
    options = {"capture_output": True, "text": True, "cwd": folder, "env": environment}
    done = subprocess.run(command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "my démo"
    return folder, run([sys.executable, "-m", "cardclass", "demo", folder.name], folder.parent)


@pytest.mark.skipif(sys.platform == "win32", reason="has no modes")
def test_it_is_closed_to_other_accounts_as_any_course_is(demo):
    assert demo[0].stat().st_mode & 0o077 == 0


def test_the_class_is_graded_and_exported(demo):
    folder, said = demo
    assert said.rstrip().endswith(str(folder / "grades" / "blackjoker.html"))
    sheet = {row["name"].split()[-1]: row for row in rows(folder / "grades" / "blackjoker.csv")}
    assert {name: row["status"] for name, row in sheet.items() if row["status"] != "graded"} == {
        "Kit": "review",
        "Mo": "unreadable",
        "Pia": "missing",
    }
    assert (sheet["Ada"]["score"], sheet["Fay"]["score"]) == ("105", "100")
    assert float(sheet["Hana"]["score"]) == float(sheet["Hana"]["score_before_late"]) - 10.5
    upload = rows(folder / "to-canvas" / "grades.csv")[1:]
    marks = {row["Student"].split()[-1]: float(row["BlackJoker (71)"]) for row in upload}
    final = ["Ada", "Ben", "Cleo", "Dev", "Gus", "Hana", "Ivo", "Lena"]
    most = dict.fromkeys(final, 92.5) | dict.fromkeys(["Ada", "Dev", "Hana"], 105)
    assert marks == {n: round(float(sheet[n]["score"]) * 20 / most[n], 2) for n in final}
    for held in ("In review: Sample, Kit", "still to mark: Sample, Eli", "Missing: Sample, Pia"):
        assert held in said.partition("Left out:")[2]


def test_the_report_names_mistakes_that_several_students_share(demo):
    report = (demo[0] / "grades" / "blackjoker.html").read_text(encoding="utf-8")
    counts = BeautifulSoup(report, "html.parser").select("#mistakes summary .num")
    assert len(counts) >= 6
    assert int(counts[2].text.split()[0]) >= 3


def test_the_written_question_waits_for_its_marks(demo):
    assert "12 still to be marked by hand" in demo[1]
    sheet = rows(demo[0] / "grades" / "blackjoker.csv")
    assert {row["max_score"] for row in sheet} == {"92.5", "105"}


def test_the_copied_pair_is_listed_and_nobody_else(demo):
    (pair,) = rows(demo[0] / "grades" / "blackjoker-alike.csv")
    assert (pair["name"].split()[-1], pair["other_name"].split()[-1]) == ("Eli", "Omar")
    assert "togehter" in pair["why"] and "stnad" in pair["why"]


@pytest.mark.slow
def test_it_can_run_again_and_its_commands_work_as_printed(demo):
    folder, said = demo
    (folder / "mine.txt").write_text("my notes", encoding="utf-8")
    before = rows(folder / "grades" / "blackjoker.csv")
    claim(folder)
    make_class(folder)
    printed = [line for line in said.splitlines() if not re.search(r"[.:] ", line)]
    commands = [shlex.split(line) for line in printed if " --course " in line]
    graded, exported, compared, dealt = (run(command, folder.parent) for command in commands)
    assert "0 marked now" in graded
    assert "8 marks" in exported
    assert "1 pair is worth a look" in compared
    assert "written answers 6, reviews 2, already marked 7" in dealt and "worth 0" not in dealt
    assert rows(folder / "grades" / "blackjoker.csv") == before
    assert (folder / "mine.txt").exists()


def test_it_leaves_alone_a_folder_that_is_not_its_own(tmp_path):
    (tmp_path / "cardclass.toml").write_text("format = 1", encoding="utf-8")
    for taken in (tmp_path, tmp_path / "cardclass.toml"):
        with pytest.raises(CardclassError, match="new or empty folder"):
            claim(taken)
    assert [path.name for path in tmp_path.iterdir()] == ["cardclass.toml"]


@pytest.mark.browser
def test_the_pages_work_offline_and_fit_a_narrow_window(demo):
    requested = []
    with chromium() as browser:
        page = browser.new_page(offline=True, viewport={"width": 420, "height": 800})
        page.on("request", lambda request: requested.append(request.url))
        page.goto((demo[0] / "grades" / "blackjoker.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 420
        page.locator("#students").get_by_text("Sample, Ben").click()
        assert "An ace counts 10." in page.locator("#first").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 420
    assert [url.partition(":")[0] for url in requested] == ["file", "file"]
