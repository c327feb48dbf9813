"""The class report, the feedback page and the grade sheet."""

import csv
import io
import re
from html import unescape

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from cardclass.assignment import Assignment, Step
from cardclass.results import Difference, Finding, Report, Result, SourceLine
from cardclass.runtime.submission import Cell, Submission
from cardclass_grader.course.gradebook import CellGrade
from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.reports.class_page import class_report
from cardclass_grader.reports.feedback import feedback_page
from cardclass_grader.reports.highlight import highlighted_lines
from cardclass_grader.reports.sheet import grade_sheet
from tests.browser import chromium, new_page

ASSIGNMENT = Assignment("dice", "Dice", [Step("die", "A die", ["Die"])])
A_PDF = "The file is a PDF."
MARKUP = "</pre>\"'><script>document.title='ran'</script><img src=x onerror=alert(1)>"


def graded(student, *mistakes, **more):
    """A standing with four checks of 25 points, of which one fails for each mistake."""
    results = [Result(f"c{n}", "die", f"Claim {n}.", 25, "passed", n == 3) for n in range(4)]
    for result, mistake in zip(results, mistakes, strict=False):
        line = SourceLine("cell 2, line 2, in roll", "return 7")
        result.status, result.finding = "failed", Finding("gave 7", mistake=mistake, lines=[line])
    report = Report("dice", {"die": "Step 1: A die"}, results)
    marks = {"score_before_late": report.score(), "score": report.score()} | more
    return StudentGrade(student, "graded", 100, report=report, **marks)


def report_of(grades, confinement="", strays=(), **more):
    def page_of(student):
        return f"../feedback/{student}/dice/dice.html"

    return class_report(
        grades, ASSIGNMENT, confinement=confinement, strays=strays, page_of=page_of, **more
    )


def parsed(page):
    return BeautifulSoup(page, "html.parser")


def text(element):
    return " ".join(element.get_text(" ").split())


@pytest.fixture
def grades():
    return [
        graded("al b", name="Al"),
        graded("bo", "rare", "common"),
        graded("cy", "common", "common", "", score=15, days_late=1),
        StudentGrade(
            "di", "unreadable", 100, notes=[A_PDF], feedback_notes=[A_PDF], is_unseen_zero=True
        ),
        StudentGrade("ed", "missing", 100, notes=["Nothing was handed in."]),
    ]


def test_the_classs_figures_put_all_cohorts_on_one_scale():
    grades = [graded("al"), graded("bo", score=40), graded("cy", score=50)]
    for grade in grades[1:]:
        grade.max_score = 50
    page = parsed(report_of(grades))
    assert "100 median of 100" in text(page.select_one(".figures"))
    assert "Lowest 80, mean 93.3, highest 100. Each is scaled" in text(page.select_one("#spread"))


def test_the_class_report(grades):
    page = parsed(report_of(grades, confinement="Confined.", strays=["x.txt"]))

    assert text(page.select_one(".figures")) == "3 of 5 marked 50 median of 100 2 to look at"
    assert [text(row) for row in page.select("#look tr")] == [
        "unreadable di The file is a PDF.",
        "missing ed Nothing was handed in.",
    ]
    assert "x.txt" in text(page.select_one("#look"))
    assert page.select_one("svg")["aria-label"].endswith("0, 1, 0, 0, 0, 1, 0, 0, 0, 1")
    mistakes = page.select("#mistakes .row")
    assert [text(each.summary) for each in mistakes] == ["Common 2 students", "Rare 1 student"]
    assert [link.text for link in mistakes[0].select("a")] == ["bo", "cy"]
    assert "return 7" in text(mistakes[0])
    rates = [row.select("td")[-1].text for row in page.select("#checks table > tr")]
    assert rates == ["33%", "33%", "66%", "100%"]
    assert [link["href"] for link in page.select("#students a")] == [
        f"../feedback/{student}/dice/dice.html" for student in ("al%20b", "bo", "cy", "di")
    ]
    assert text(page.footer) == "Confined."


@pytest.mark.parametrize("count", [0, 2])
def test_a_class_without_any_score(grades, count):
    page = report_of(grades[5 - count :])
    assert "No work has a score yet." in page


def test_a_feedback_page():
    standing = graded("bo", "common", comments=[("Written question", "Well put.")])
    standing.cells = {"check-die": CellGrade(100, manual=80), "question": CellGrade(5)}
    cells = [
        Cell("code", "print('an example')", 1),
        Cell("code", "class Die:\n    return 7", 2),
        Cell("code", ASSIGNMENT.check_cell_source("die"), 3),
        Cell("markdown", "Because it is fair.", 4, "question"),
    ]
    page = parsed(
        feedback_page(standing, ASSIGNMENT, Submission(cells), {"question": cells[3].source})
    )

    assert "Claim 0." in text(page.select_one("#first"))
    assert [text(each) for each in page.select("#steps summary")] == [
        "Step 1: A die marked by hand 80 of 100",
        "Written question to be marked",
    ]
    assert "Because it is fair." in text(page.select_one("#steps"))
    assert "Well put." in text(page.select_one("#comments"))
    assert [each.text for each in page.select("#code pre")] == [cells[1].source, cells[0].source]
    assert page.select_one(".named").text == "    return 7"


def test_the_page_for_unreadable_work_says_why(grades):
    shown = text(parsed(feedback_page(grades[3], ASSIGNMENT, None)).main)
    assert shown.endswith("no mark Your work could not be read The file is a PDF.")


def test_a_students_text_stays_text_and_nothing_comes_from_the_network():
    standing = graded(MARKUP, MARKUP, name=MARKUP, comments=[(MARKUP, MARKUP)])
    standing.tell(MARKUP)
    standing.status, standing.cells = (
        "review",
        {"question": CellGrade(1, 1), MARKUP: CellGrade(1, 1)},
    )
    standing.report.results[0].finding = Finding(
        *[MARKUP] * 4,
        lines=[SourceLine(MARKUP, MARKUP)],
        difference=Difference([(MARKUP, MARKUP)], *[MARKUP] * 5),
    )
    submission = Submission([Cell("code", MARKUP, 1), Cell("markdown", MARKUP, 2, "question")])
    for page in (
        parsed(feedback_page(standing, ASSIGNMENT, submission, {"question": MARKUP})),
        parsed(report_of([standing], confinement=MARKUP, strays=[MARKUP])),
    ):
        assert MARKUP in page.main.text
        assert not page.select("script, img, link, iframe, [src], [onerror]")
        assert all(link["href"].startswith("../feedback/") for link in page.select("[href]"))


@pytest.mark.parametrize(
    ("comment", "html"),
    [
        ("**Good**, *but* see `x`", "<strong>Good</strong>, <em>but</em> see <code>x</code>"),
        ("- one\n- two", "<li>one</li>\n<li>two</li>"),
        ("```\nif a < b:\n    go()\n```", "<pre><code>if a &lt; b:\n    go()\n</code></pre>"),
        (
            "__init__ gave <Song>, 2*3*4 and n**2 + m**2",
            "__init__ gave &lt;Song&gt;, 2*3*4 and n**2 +",
        ),
        ("def f():\n  return 1", "def f():<br>\n\xa0\xa0return 1"),
        ("[x](javascript:alert(1))", "[x](javascript:alert(1))"),
    ],
)
def test_a_comment_is_markdown_in_which_python_stays_as_typed(comment, html):
    assert html in feedback_page(graded("al", comments=[("Die", comment)]), ASSIGNMENT, None)


@pytest.mark.parametrize(
    ("note", "code"),
    [
        ("It has changed. Run `cardclass grade`.", ["cardclass grade"]),
        ("“`Card.value` is <b>” fails (cell 2), and so does `a / b`.", ["Card.value", "a / b"]),
        ("my `best` work.ipynb was renamed.", []),
        ("`final`.py was graded.", []),
        ("`old`/notes was passed over.", []),
        ("It may be O`Neil's or D`Arcy's.", []),
    ],
)
def test_backticks_in_a_note_are_code_unless_they_are_part_of_a_name(note, code):
    page = parsed(report_of([], warnings=[note]))
    assert [each.text for each in page.select("#look code")] == code
    assert page.select_one("#look li").text == (note.replace("`", "") if code else note)


@pytest.mark.parametrize("hand_marks", [(100, None), (100, 0)])
def test_a_veto_that_is_overruled_is_not_given_as_the_mark(hand_marks):
    standing = graded("al", "plays another game")
    report = standing.report
    report.steps["more"] = "Step 2: More"
    report.results.append(Result("m", "more", "More.", 5, "passed"))
    report.vetoed, report.flags = True, ["This is another game."]
    standing.tell(*report.flags)
    standing.cells = {
        f"check-{step}": CellGrade(report.max_score(step), 0, mark)
        for step, mark in zip(report.steps, hand_marks, strict=True)
    }
    page = parsed(feedback_page(standing, ASSIGNMENT, None))
    assert "die: 100 of 100" in text(page.select_one("#overruled"))
    assert "give no points" not in text(page) and not page.select("#first")
    assert ("another game" in text(page)) == ("earns nothing" in text(page)) == (None in hand_marks)


@pytest.mark.browser
def test_a_long_name_leaves_the_scores_in_view():
    long = graded("x" * 60, name="Wolfeschlegelstein" * 12, notes=["y" * 300])
    with chromium() as browser:
        page = new_page(browser, width=900)
        page.set_content(report_of([long]))
        score = page.locator("#students td.num").bounding_box()
        assert score["x"] + score["width"] < 900
        assert page.evaluate("document.documentElement.scrollWidth") <= 900


PIECES = ["def ", "f", "'", '"""', "\n", "#", "\\", "<b>", "&lt;", " ", "1", "if", "é"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_colouring_changes_no_character_and_closes_each_line(source):
    lines = highlighted_lines(source)
    assert all(line.count("<span") == line.count("</span>") for line in lines)
    assert unescape(re.sub("</?span.*?>", "", "\n".join(lines))) == source.rstrip()


def test_the_grade_sheet(grades):
    rows = list(csv.DictReader(io.StringIO(grade_sheet(grades).decode("utf-8-sig"))))
    marks = [(row["status"], row["score_before_late"], row["score"]) for row in rows]
    assert marks[2:] == [("graded", "25", "15"), ("unreadable", "", ""), ("missing", "", "")]
    assert (rows[3]["student"], rows[3]["note"]) == ("di", "The file is a PDF.")


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "\r=1", "x;=1"])
def test_no_formula_runs_in_the_grade_sheet(formula, separator):
    sheet = grade_sheet([graded(formula, name=formula, notes=[formula])]).decode()
    cells = [cell for row in csv.reader(io.StringIO(sheet), delimiter=separator) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
