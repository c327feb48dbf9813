"""One course runs a term: two cohorts, a checkpoint, and a quiz that nbgrader marks.

Every grade below is worked out from the settings and the lesson's points, which are:
card 8.5, deck 6.5, draw 10.5, write-a-test 4.5, several-players 12.5, and 100 in all.
"""

import json
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup

from tests.browser import chromium, jupyter_lab, new_page
from tests.grading.desk import Desk, enter
from tests.grading.support import (
    answered,
    feedback,
    lesson_of,
    nbgrader,
    read_notebook,
    read_rows,
    sheet,
    write_files,
)
from tests.grading.term import Term, table
from tests.manual.test_team import fill, rows_of
from tests.samples import notebook_bytes, untouched_notebook, worked_notebook, wrong_answers
from tests.support import run

pytestmark = pytest.mark.slow

SETTINGS = """\
time_zone = "UTC"
roster = "roster.csv"

[extensions]
eve = 2

[assignments.week1]
lesson = "blackjoker"
steps = ["card", "deck", "draw"]
due = "2026-03-02 23:59"
penalty_per_day = "10%"
excused = ["fay"]

[assignments.blackjoker]
due = "2026-03-09 23:59"
penalty_per_day = "10%"
grace_minutes = 15
most_penalty = "30%"
attempts = "best"
points = { card = 20, question = 5 }

[assignments.blackjoker.cohorts.CSIT111]
off = ["several-players"]

[assignments.blackjoker.cohorts.CSIT811]
points = { several-players = 25 }
due = "2026-03-11 23:59"

[assignments.quiz]
due = "2026-03-16 23:59"
penalty_per_day = "25%"
"""
#: So the maximum of CSIT111 is 116.5 - 12.5 = 104, and of CSIT811 116.5 + 12.5 = 129.
SECTIONS = {
    **dict.fromkeys(["ann", "cy", "dee", "fay"], "CSIT111"),
    **dict.fromkeys(["bob", "eve"], "CSIT811 Spring"),
    "gus": "Evening",
}
#: Having handed nothing in, she has the first id of her row.
FAY = "4"
NAMES = {"ann": "=1+1 <b>Sample</b>"}
COLUMNS = {"week1": "Week1 (70)", "blackjoker": "BlackJoker (71)", "quiz": "Quiz (72)"}
ROSTER = table(
    [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *COLUMNS.values()],
        ["Points Possible", "", "", "", "", "25.5", "100", "4"],
        *(
            [NAMES.get(who, f"Sample, {who}"), at, "", who, section, "", "", ""]
            for at, (who, section) in enumerate(SECTIONS.items(), start=1)
        ),
    ]
)
LATER_STEPS = ["player", "has-blackjoker", "write-a-test", "opening", "turn", "ending"]


def work(*undone, mistakes=()):
    notebook, blank = worked_notebook("blackjoker", *mistakes), untouched_notebook("blackjoker")
    for at, cell in enumerate(notebook["cells"]):
        if cell["id"].startswith(tuple(f"answer-{step}" for step in undone)):
            notebook["cells"][at] = blank["cells"][at]
    return answered(notebook, "Because each hand is a list of its own.")


def quiz(answer):
    notebook = lesson_of(answer, "assert double(2) == 4", "double", points=4)
    question = {"grade": True, "solution": True, "points": 2, "grade_id": "why"}
    role = notebook["cells"][0]["metadata"]["nbgrader"] | question
    why = {"cell_type": "markdown", "id": "why", "metadata": {"nbgrader": role}}
    notebook["cells"].append(why | {"source": "Since it adds."})
    return notebook


def download(term, name, *attempts):
    """As Blackboard names them. An attempt is a student, a time in March, and a notebook."""
    files = {
        f"{name}_{who}_attempt_2026-03-{when}-00_{name}.ipynb": notebook_bytes(notebook)
        for who, when, notebook in attempts
    }
    return term.grade(files, name)


def mark_answers(term, name, marks, part="Written question"):
    path = term.folder / f"{name}-marks.xlsx"
    term.export("marking", out=path, assignment=name)
    for student, mark in marks.items():
        fill(path, student, part, mark=mark)
    assert "Not entered" not in term.run("import", path, assignment=name)
    return rows_of(path)


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    term = Term(tmp_path_factory.mktemp("whole") / "course")
    term.said = {}
    write_files(term.course, {"cardclass.toml": SETTINGS, "roster.csv": ROSTER})
    solution = "def double(n):\n    ### BEGIN SOLUTION\n    return n * 2\n    ### END SOLUTION"
    write_files(term.course, {"source/quiz/quiz.ipynb": quiz(solution)})
    term.said["init"] = run("init", term.course, "blackjoker", "week1")
    nbgrader(term.course, "generate_assignment", "quiz")

    early, slip = (*LATER_STEPS, "several-players"), [wrong_answers("blackjoker")["ace-is-eleven"]]
    download(
        term,
        "week1",
        *((who, "02-12-00", work(*early)) for who in ("ann", "bob")),
        ("cy", "03-12-00", work(*early)),
        ("dee", "02-12-00", work("deck", *early)),
        ("eve", "04-12-00", work(*early)),
        ("gus", "02-12-00", work(*early, mistakes=slip)),
    )
    download(
        term,
        "blackjoker",
        ("ann", "10-00-10", work("several-players")),
        ("bob", "11-12-00", work("several-players")),
        ("cy", "09-12-00", work("write-a-test", "several-players")),
        ("dee", "09-12-00", work(*early)),
        ("eve", "13-12-00", work()),
        ("gus", "09-12-00", work(mistakes=slip)),
        ("zed", "09-12-00", work()),
    )
    again = ("cy", "10-12-00", work("several-players")), ("dee", "14-12-00", work())
    download(term, "blackjoker", *again)
    mark_answers(term, "blackjoker", {"ann": 5, "bob": 3, "cy": 4, "dee": 5, "eve": 5, "zed": 5})

    right, wrong = quiz("def double(n):\n    return 2 * n"), quiz("def double(n):\n    return 0")
    term.said["quiz"] = download(
        term,
        "quiz",
        ("ann", "16-12-00", right),
        ("bob", "17-12-00", right),
        ("cy", "16-12-00", wrong),
        ("dee", "16-12-00", right),
        ("eve", "18-12-00", right),
    )
    term.said["quiz export"] = term.export("canvas", assignment="quiz")
    nbgrader(term.course, "autograde", "quiz")
    term.quiz_rows = mark_answers(term, "quiz", {"ann": 2, "bob": 1, "cy": 1, "eve": 2}, "why")
    term.said["report"] = run("report", "--course", term.course)
    return term


def grades(term, name):
    rows = sheet(term.course, name).items()
    return {who: f"{r['score']}/{r['max_score']} {r['status']}" for who, r in rows if who != "gus"}


def page_of(term, name, student):
    return " ".join(BeautifulSoup(feedback(term.course, name, student), "html.parser").text.split())


def test_the_checkpoint_counts_its_own_steps_by_its_own_date(term):
    assert grades(term, "week1") == {
        "ann": "25.5/25.5 graded",
        "bob": "25.5/25.5 graded",
        "cy": "22.95/25.5 graded",  # One day late.
        "dee": "8.5/25.5 graded",
        "eve": "25.5/25.5 graded",  # Two days after, which she has for the whole term.
        FAY: "/25.5 excused",
    }
    assert "25.5 of 25.5" in page_of(term, "week1", "ann")


def test_each_cohort_is_graded_out_of_its_own_maximum(term):
    assert grades(term, "blackjoker") == {
        "ann": "104/104 graded",  # Within the grace period.
        "bob": "102/129 graded",  # 129 - 25 - 2, by his cohort's date.
        "cy": "98.5/104 graded",  # 94.5 + 4, since the later 99 would lose 10.4.
        "dee": "72.8/104 graded",  # Five days late, of which 30% count.
        "eve": "129/129 graded",  # Her two days count from her cohort's date.
        FAY: "/104 missing",
        "zed": "116.5/116.5 review",
    }
    assert "blackjoker is worth 116.5; CSIT111: 104; CSIT811: 129" in term.said["init"]
    rows = sheet(term.course, "blackjoker")
    assert rows["gus"]["status"] == "review" and "in no cohort" in rows["gus"]["note"]
    assert "Not found on the roster" in rows["zed"]["note"]


def test_the_feedback_says_which_attempt_counted_and_why(term):
    said = page_of(term, "blackjoker", "cy")
    assert "Attempt 1 (9 March, 12:00) comes to 94.5, and counts." in said
    assert "Attempt 2 (10 March, 12:00) comes to 88.6." in said
    assert "31.2 points off, which is the most" in page_of(term, "blackjoker", "dee")


def test_the_one_notebook_says_for_whom_a_step_counts(term):
    release = term.course / "release" / "blackjoker"
    scheme = json.loads((release / "blackjoker.marking.json").read_bytes())
    assert (scheme["off"], scheme["only_for"]) == ([], {"several-players": "CSIT811"})
    cells = read_notebook(release / "blackjoker.ipynb")["cells"]
    points = {cell["id"]: cell["metadata"].get("nbgrader", {}).get("points") for cell in cells}
    assert (points["check-card"], points["check-ending"], points["question"]) == (20, 26, 5)


def test_a_plain_assignment_is_marked_by_nbgrader_and_finished_here(term):
    assert "run: nbgrader autograde quiz" in term.said["quiz"]
    assert "nbgrader autograde quiz" in term.said["quiz export"]
    assert [row["what to judge"] for row in term.quiz_rows].count("Since it adds.") == 5
    assert grades(term, "quiz") == {
        "ann": "6/6 graded",
        "bob": "3.5/6 graded",  # 4 + 1, less a quarter of 6.
        "cy": "1/6 graded",
        "dee": "4/6 graded",  # Her answer is not marked yet.
        "eve": "6/6 graded",
        FAY: "/6 missing",
    }


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        (
            "week1",
            {"ann": "25.5", "bob": "25.5", "cy": "22.95", "dee": "8.5", "eve": "25.5", "fay": "EX"},
        ),
        ("blackjoker", {"ann": "100", "bob": "79.07", "cy": "94.71", "dee": "70", "eve": "100"}),
        ("quiz", {"ann": "4", "bob": "2.33", "cy": "0.67", "eve": "4"}),
    ],
)
def test_each_upload_fills_its_own_column_with_final_grades(term, name, sent):
    term.export("canvas", assignment=name)
    uploaded = term.sent("SIS Login ID", COLUMNS[name])
    assert bool(uploaded.pop("gus", None)) == (name == "week1")
    assert uploaded == sent
    if name != "quiz":
        with zipfile.ZipFile(term.folder / "upload-feedback.zip") as archive:
            assert len(archive.namelist()) == len(sent)


def test_the_terms_sheet_tells_missing_excused_and_unfinished_from_a_score(term):
    rows = {row.pop("student"): row for row in read_rows(term.course / "grades/course.csv")}
    assert list(rows["ann"]) == ["name", "week1", "blackjoker", "quiz", "total"]
    assert rows["ann"]["name"].startswith("'=")
    assert rows.pop("gus")["blackjoker"] == "unfinished"
    assert {who: " ".join(list(row.values())[1:]) for who, row in rows.items()} == {
        "ann": "25.5 104 6 135.5",
        "bob": "25.5 102 3.5 131",
        "cy": "22.95 98.5 1 122.45",
        "dee": "8.5 72.8 unfinished 81.3",
        "eve": "25.5 129 6 160.5",
        FAY: "excused missing missing 0",
        "zed": "missing unfinished missing 0",
    }


def test_the_terms_page_names_who_needs_a_word(term):
    page = BeautifulSoup((term.course / "grades/course.html").read_bytes(), "html.parser")
    rows = (row.select("td") for row in page.select("#behind tr"))
    behind = {who.text.split()[-1]: why.text for who, why in rows}
    assert behind[FAY] == "Missing: blackjoker, quiz."
    assert behind["cy"] == "Fell to 17% in quiz, from a mean of 92%."
    assert not {"ann", "eve"} & behind.keys()
    assert [each.text for each in page.select("#recurring .who small")] == ["gus"]
    assert len(page.select("#plot svg rect")) == 3
    assert NAMES["ann"] in page.select_one("#students").text
    assert not page.select("script[src], link[href], img[src^=http]")


@pytest.mark.browser
def test_formgrader_agrees_with_the_feedback_for_each_cohort(term, tmp_path):
    term = Term(shutil.copytree(term.course, tmp_path / "course"))
    with jupyter_lab(term.course) as lab, chromium() as browser:
        desk = Desk(term, lab, new_page(browser))
        desk.page.goto(lab.url("api/status"))
        for student, score in {"ann": "104 / 104", "bob": "102 / 129", "dee": "72.8 / 104"}.items():
            assert score.replace("/", "of") in page_of(term, "blackjoker", student)
            for listing in ("manage_submissions/blackjoker", "gradebook/blackjoker/blackjoker"):
                assert score in desk.row(listing, score).text_content()
            desk.open_work(student, "blackjoker")
            most = "25" if student == "bob" else "0"
            assert f"/ {most}" in desk.cell("check-several-players").inner_text()
        desk.open_work("bob", "blackjoker")
        enter(desk.page, "input#check-several-players", "20")
    term.export("canvas", assignment="blackjoker")
    assert grades(term, "blackjoker")["bob"] == "122/129 graded"
