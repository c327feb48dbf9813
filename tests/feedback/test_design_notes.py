"""Each kind of note on design, on code that earns every mark."""

import pytest

from cardclass import catalog
from cardclass.checking.student import load_student
from cardclass.feedback.design.notes import design_notes
from cardclass.feedback.display.text import report_text
from cardclass.runtime.reader import parse_submission
from cardclass_grader.demo.samples import notebook_bytes, worked_notebook
from tests.grading.support import feedback
from tests.support import cardclass, mark

POINTS = '        if self.rank in ["J", "Q", "K", "A"]:\n            return 10\n'
RANKS = {"J": 10, "Q": 10, "K": 10, "A": 10, "2": 2}
DRAW = "self.cards.append(deck.draw_next_card())"
UNUSED = ("        total = 0\n", "        total = 0\n        count = len(self.cards)\n")
REACH = (DRAW, "self.cards.append(deck.cards.pop(0))")
LIMIT = ("if is_bust(dealer) or", "if dealer.hand_value() >= 21 or")
GLOBAL = ("    face_up = dealer", "    global face_up\n    face_up = dealer")


def chain(first, later, indent=""):
    branches = (
        f"        {indent}{(later if at else first) % rank}:\n            {indent}return {points}\n"
        for at, (rank, points) in enumerate(RANKS.items())
    )
    return POINTS, "        match self.rank:\n" * bool(indent) + "".join(branches)


def notes(assignment, *edits, steps=None):
    submission = parse_submission(notebook_bytes(worked_notebook(assignment, edits)), "work.ipynb")
    student, _ = load_student(submission, catalog.find_assignment(assignment))
    return design_notes(student, steps or [step.id for step in student.assignment.steps])


@pytest.mark.parametrize("assignment", catalog.LESSONS)
def test_the_reference_and_the_lessons_examples_get_none(assignment):
    assert notes(assignment) == []


CASES = {
    "global statement": ("blackjoker", [GLOBAL], "`face_up` is a global", "global face_up"),
    "global list": (
        "blackjoker",
        [("class Player:", "seen = []\nclass Player:"), (DRAW, f"{DRAW}; seen.append(self)")],
        "`self.seen`",
        "seen.append",
    ),
    "taking": ("blackjoker", [REACH], "has `draw_next_card`", "deck.cards.pop(0)"),
    "taking, by another name": (
        "blackjoker",
        [(DRAW, "d = deck; self.cards.append(d.cards[0]); del d.cards[0]")],
        "has `draw_next_card`",
        "del d.cards[0]",
    ),
    "adding": (
        "playlist",
        [("playlist.add_song(", "playlist.songs.append(")],
        "has `add_song`",
        "playlist.songs.append",
    ),
    "the kit's deck": (
        "house-of-cards",
        [("self.deck.draw_next_card()", "self.deck.cards.pop(0)")],
        "has `draw_next_card`",
        "self.deck.cards",
    ),
    "a private name": (
        "twentyone",
        [("hand = game.current", "hand = game.hands[game._turn]")],
        "Round's own use",
        "game._turn",
    ),
    "a limit twice": ("blackjoker", [LIMIT], "same limit", ">= 21"),
    "a list twice": (
        "house-of-cards",
        [
            ("in SUIT_NAMES:", 'in ["s", "c", "d", "h"]:'),
            ("in self.houses:", 'in ("h", "d", "c", "s"):'),
        ],
        "same list",
        '("h", "d"',
    ),
    "lines twice": (
        "playlist",
        [
            (
                f'{name} = ask_text("{prompt}: ")',
                f"while True:\n                {name} = input('{prompt}: ').strip()\n"
                f"                if {name}: break\n                "
                "print('Please type something.')",
            )
            for name, prompt in [("title", "Title of the song"), ("artist", "Name of the artist")]
        ],
        "same lines",
        "while True:",
    ),
    "elifs": (
        "blackjoker",
        [chain("if self.rank == %r", "elif self.rank == %r")],
        "5 branches",
        "J",
    ),
    "ifs": ("blackjoker", [chain("if self.rank == %r", "if self.rank == %r")], "5 branches", "J"),
    "ors and ins": (
        "blackjoker",
        [chain("if self.rank in ['X', %r]", "elif %r == self.rank or self.rank == 'X'")],
        "5 branches",
        "J",
    ),
    "cases": ("blackjoker", [chain("case %r", "case %r", "    ")], "5 branches", "J"),
    "unused": ("blackjoker", [UNUSED], "`count` is given a value", "count = len"),
}


@pytest.mark.parametrize("case", CASES)
def test_one_flaw_gets_one_note_with_its_line(case):
    assignment, edits, says, line = CASES[case]
    [note] = notes(assignment, *edits)
    assert says in note.text and line in note.lines[-1].text


def test_there_are_three_at_most_and_only_on_the_steps_that_pass():
    flaws = [UNUSED, REACH, LIMIT, GLOBAL, chain("if self.rank == %r", "if self.rank == %r")]
    kinds = [note.text.split()[1] for note in notes("blackjoker", *flaws)]
    assert kinds == ["is", "takes", "5"]
    assert len(notes("blackjoker", *flaws, steps=["card"])) == 1
    assert len(notes("blackjoker", *flaws, steps=["player"])) == 2
    assert notes("blackjoker", *flaws, steps=["deck"]) == []


def test_a_step_that_fails_gets_none():
    failing = ("total += card.points()", "total = card.points()")
    assert "note on design" in report_text(
        mark("blackjoker", worked_notebook("blackjoker", [GLOBAL]))
    )
    steps = catalog.visible_suite("blackjoker").adjusted({}, ["has-blackjoker"])
    assert mark(steps, worked_notebook("blackjoker", [UNUSED, failing])).design == []


@pytest.mark.slow
def test_the_feedback_has_them_until_the_course_turns_them_off(tmp_path):
    folder = tmp_path / "submitted" / "sample" / "blackjoker"
    folder.mkdir(parents=True)
    (folder / "blackjoker.ipynb").write_bytes(
        notebook_bytes(worked_notebook("blackjoker", [UNUSED]))
    )
    assert cardclass("init", tmp_path, "blackjoker").returncode == 0
    for off, is_shown in [("[]", True), ('["design-notes"]', False)]:
        (tmp_path / "cardclass.toml").write_text(f"[assignments.blackjoker]\noff = {off}\n")
        assert cardclass("grade", "blackjoker", "--course", tmp_path).returncode == 0
        page = feedback(tmp_path, "blackjoker", "sample")
        assert "Every check passes" in page
        assert ("is given a value" in page) is is_shown is ("nothing to fix" not in page)
