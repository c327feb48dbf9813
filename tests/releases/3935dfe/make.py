"""How term.tar.xz was made. It runs only in a checkout of 3935dfe: `python make.py FOLDER`.

FOLDER gets a course, the downloads that were graded into it, and a marking sheet that is half
imported and has since been filled in further.
"""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
from nbgrader.api import Gradebook

from tests import samples

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kai"]
SETTINGS = """\
format = 1
time_zone = "Europe/Berlin"
roster = "roster.csv"

[assignments.blackjoker]
due = "2026-03-01 23:59"
penalty_per_day = "10%"
groups = [["cy", "di"]]
excused = ["ed"]
points = { ten_of_clubs = 3 }

[assignments.blackjoker.extensions]
jo = 2

[assignments.bank]
due = "2026-03-08 23:59"
penalty_per_day = "10%"
"""
LIVE_OBJECTS = '''\
from cardclass.checking import check, expect


@check("player", points=2)
def test_live_objects(student):
    """A player draws the card that is on top of the deck."""
    card = student["Card"]("9", "h")
    deck = student.run("CardDeck()").value
    deck.cards.insert(0, card)
    player = student["Player"]("Sample")
    student.call(lambda: player.draw_a_card(deck))
    assert isinstance(player.cards[0], student["Card"]) and player.cards[0] is card
    student.swap("Card.points", lambda self: 7)
    expect(student.run("player.hand_value()", player=player), 7)
'''


def run(*arguments):
    subprocess.run([sys.executable, "-m", "cardclass", *map(str, arguments)], check=True)


def canvas_sheet(excused=""):
    rows = [
        f'"Sample, {name}",{101 + at},{name.lower()},A,{"EX" * (name == excused)},\n'
        for at, name in enumerate(NAMES)
    ]
    head = "Student,ID,SIS Login ID,Section,BlackJoker (71),Bank (72)\nPoints Possible,,,,20,10\n"
    return head + "".join(rows)


def notebook(*mistakes, answer="Each player needs a list of their own."):
    wrong = samples.wrong_answers("blackjoker")
    worked = samples.worked_notebook("blackjoker", *(wrong[name] for name in mistakes))
    next(cell for cell in worked["cells"] if cell["id"] == "question")["source"] = answer
    return samples.notebook_bytes(worked)


def grade(folder, assignment, name, files):
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry, content in files.items():
            archive.writestr(entry, content)
    run("grade", assignment, folder / name, "--course", folder / "course")


def fill(path, student, part, **values):
    book = openpyxl.load_workbook(path)
    headings = [cell.value for cell in book.active[1]]
    (row,) = (r for r in book.active.rows if r[0].value == student and part in r[2].value)
    for heading, value in values.items():
        row[headings.index(heading)].value = value
    book.save(path)


def make_course(course):
    shutil.copytree("docs/examples", course)
    (course / "checks/blackjoker/test_live.py").write_text(LIVE_OBJECTS)
    run("init", course, "blackjoker", "bank")
    (course / "cardclass.toml").write_text(SETTINGS)
    (course / "roster.csv").write_text(canvas_sheet())
    source = course / "source/blackjoker/blackjoker.ipynb"
    lesson = json.loads(source.read_bytes())
    question = next(cell for cell in lesson["cells"] if cell["id"] == "question")
    question["metadata"]["nbgrader"]["points"] = 5
    source.write_text(json.dumps(lesson, indent=1))


def grade_blackjoker(folder):
    first = {
        "sampleann_101_9001_blackjoker.ipynb": notebook("ace-is-eleven"),
        "samplebo_LATE_102_9002_blackjoker.ipynb": notebook("h-or-H"),
        "samplecy_103_9003_blackjoker.ipynb": notebook("forgot-self-dot"),
        "sampleflo_106_9004_blackjoker.ipynb": notebook("plays-blackjack"),
        "samplegus_107_9005_blackjoker.ipynb": notebook("plays-blackjack", answer="No idea."),
        "samplehal_108_9006_blackjoker.pdf": b"%PDF-1.7",
        "sampleida_109_9007_blackjoker.ipynb": notebook(answer="So that hands differ."),
        "samplejo_LATE_110_9008_blackjoker.ipynb": notebook(answer="It is shared."),
        "rubric.txt": b"Nobody's.",
    }
    grade(folder, "blackjoker", "1.zip", first)
    grade(folder, "blackjoker", "2.zip", {"sampleann_101_9020_blackjoker.ipynb": notebook()})
    grade(folder, "blackjoker", "3.zip", {"ida.ipynb": notebook("h-or-H", answer="By e-mail.")})


def mark_by_hand(folder):
    course, sheet = folder / "course", folder / "marks.xlsx"
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for student, cell, mark in (("101", "question", 4), ("103", "check-player", 9)):
            entry = book.find_grade(cell, "blackjoker", "blackjoker", student)
            entry.manual_score, entry.needs_manual_grade = mark, False
        comment = book.find_comment("question", "blackjoker", "blackjoker", "101")
        comment.manual_comment = "Très bien:\n\n    self.cards = []"
        book.find_submission_notebook("blackjoker", "blackjoker", "107").flagged = False
        book.db.commit()
    (folder / "fresh.csv").write_text(canvas_sheet(excused="Kai"))
    export = ["export", "blackjoker", "--course", course, "--to"]
    run(*export, "canvas", "--sheet", folder / "fresh.csv", "--out", folder / "upload.csv")
    run(*export, "marking", "--out", sheet)
    fill(sheet, "102", "Written", mark=3, comment="Nearly.")
    run("import", "blackjoker", sheet, "--course", course)
    fill(sheet, "103", "Written", mark=5, comment="Clear.")
    fill(sheet, "110", "Written", mark=2.5)
    fill(sheet, "106", "Step 1:", seen="restore")
    fill(sheet, "109", "Step 1:", seen="yes")
    (folder / "upload-feedback.zip").unlink()


def grade_bank(folder):
    right = (folder / "course/source/bank/bank.ipynb").read_bytes()
    files = {
        "Bank_ann_attempt_2026-03-08-10-00-00_bank.ipynb": right.replace(b"+= amount", b"= amount"),
        "Bank_ann_attempt_2026-03-10-10-00-00_bank.ipynb": right,
        "Bank_bo_attempt_2026-03-08-10-00-00_bank.ipynb": right.replace(b"+= amount", b"= amount"),
    }
    grade(folder, "bank", "4.zip", files)
    grade(folder, "bank", "5.zip", {"cy.ipynb": right})


if __name__ == "__main__":
    top = Path(sys.argv[1])
    make_course(top / "course")
    grade_blackjoker(top)
    grade_bank(top)
    mark_by_hand(top)
