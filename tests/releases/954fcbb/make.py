"""How stored.tar.xz was made. It runs only in a checkout of 954fcbb: `python make.py FOLDER`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from cardclass_grader import samples

#: The catalogued mistakes of each sample student, besides one who makes none.
CLASSES = {
    "playlist": "init-misspelt total-prints list-in-class-body prompt-misspelt zero-accepted",
    "blackjoker": "ace-is-eleven forgot-self-dot mutable-default-hand h-or-H plays-blackjack",
    "house-of-cards": "closed-at-31 not-emptied never-saved capitals-refused",
    "twentyone": "pictures-count-ten bank-dealt-first player-wins-a-tie loses-minus-ten",
}
SETTINGS = """\
format = 1
time_zone = "UTC"

[assignments.playlist]
off = ["capitals_are_kept"]
points = { song_keeps_facts = 7 }

[assignments.twentyone]
penalty_per_day = "10%"
days_late = { sample-right = 2 }
"""


def run(*arguments, **options):
    command = [sys.executable, "-m", "cardclass", *map(str, arguments)]
    subprocess.run(command, check=True, **options)


def hand_in(course, assignment, student, content):
    folder = course / "submitted" / f"sample-{student}" / assignment
    folder.mkdir(parents=True)
    (folder / f"{assignment}.ipynb").write_bytes(content)


def make_course(course):
    shutil.copytree("docs/examples", course)
    run("init", course)
    (course / "cardclass.toml").write_text(SETTINGS)
    for assignment, mistakes in CLASSES.items():
        wrong = samples.wrong_answers(assignment)
        for student, made in {"right": [], **{m: [wrong[m]] for m in mistakes.split()}}.items():
            notebook = samples.worked_notebook(assignment, *made)
            hand_in(course, assignment, student, samples.notebook_bytes(notebook))
    hand_in(course, "playlist", "pdf", b"%PDF-1.7\n")
    tally = (course / "source/tally/tally.ipynb").read_bytes()
    hand_in(course, "tally", "right", tally)
    hand_in(course, "tally", "slip", tally.replace(b"+= 1", b"= 1"))
    for assignment in (*CLASSES, "tally"):
        run("grade", assignment, "--course", course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        whose = ("blackjoker", "blackjoker", "sample-ace-is-eleven")
        grade = gradebook.find_grade("check-card", *whose)
        grade.manual_score, grade.needs_manual_grade = 9, False
        gradebook.find_comment("answer-card", *whose).manual_comment = "Look up the ace again."
        gradebook.db.commit()
    run("grade", "blackjoker", "--course", course)


def make_workbook(workbook):
    workbook.mkdir()
    for lesson in ("start-here", *CLASSES):
        notebook = nbformat.reads(json.dumps(samples.worked_notebook(lesson)), as_version=4)
        NotebookClient(notebook, resources={"metadata": {"path": workbook}}).execute()
        nbformat.write(notebook, workbook / f"{lesson}.ipynb")
    win = Path("sample_io/house-of-cards/first-win")
    moves = (win / "stdin.txt").read_text().splitlines()[:-1]
    for name in ("Sample Zoë", "Sample Ann"):
        options = ["--deck", win / "deck.txt", "--hall", workbook / "hall_of_fame.json"]
        typed = "\n".join([*moves, name, ""]).encode()
        run("play", "house-of-cards", *options, input=typed, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    make_course(Path(sys.argv[1], "course"))
    make_workbook(Path(sys.argv[1], "workbook"))
