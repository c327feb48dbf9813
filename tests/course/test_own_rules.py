"""A course changes a lesson's numbers or words, by editing only the notebook and the settings."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass.feedback.display.text import report_text
from cardclass.limits import Limits
from cardclass.tables.table import Table
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.grading import prepare
from cardclass_grader.integrations.gradescope.archive import write_autograder
from cardclass_grader.sandbox.pool import mark_each
from tests.samples import answer_code
from tests.support import cardclass, lost
from tests.tables.support import play, run_cell

PLEASE = {"Please type something.": "Tapez quelque chose."}
#: For each lesson: its rules, the edits of its answers, and what old work is told.
NUMBERS = {
    "blackjoker": (
        {"bust_above": 22, "dealer_stands_on": 18},
        {"> 20": "> 22", "< 17": "< 18"},
        "a bust is a total above 22, not 20; the dealer stands on 18, not 17",
    ),
    "house-of-cards": (
        {"target": 33, "hearts_bonus": 45, "joker_bonus": 75, "six_cards_bonus": 60},
        {"> 31": "> 33", "== 31": "== 33", '"31 in': '"33 in', '"h": 40': '"h": 45'}
        | {'100, f"J': '75, f"J', '50, f"Six': '60, f"Six'},
        "a house pays at 33, not 31",
    ),
    "twentyone": (
        {"jack": 2, "queen": 4, "king": 10, "bank_stands_on": 16, "starting_chips": 250},
        {'"J": 1, "Q": 2, "K": 3': '"J": 2, "Q": 4, "K": 10', "<= 16": "<= 15", "= 100": "= 250"},
        "K counts 10, not 3",
    ),
}
WORDS = {
    "playlist": {
        **PLEASE,
        "Title: {self.title} Artist: {self.artist}": "{self.artist} chante {self.title},",
        "Duration(seconds):": "durée :",
        "The playlist is empty.": "La liste est vide.",
        "Please enter your choice:": "Votre choix ? ",
        "Title of the song: ": "Titre : ",
        "Total play time:": "Temps total :",
    },
    "blackjoker": {
        **PLEASE,
        "Welcome to the game of BlackJoker!": "Bienvenue !",
        "What's your name? ": "Votre nom ? ",
        "{self.name}'s hand: {hand} Total:": "Main de {self.name} : {hand}, soit",
        "Dealer's hand: {face_up} Total:": "Le croupier montre {face_up}, soit",
        'Player("Dealer")': 'Player("Croupier")',
        "Hit(H or h) or Stand(S or s):": "Carte (h) ou non (s) ? ",
        "Dealer busts!": "Le croupier saute !",
        " busts!": " saute !",
        "Dealer wins!": "Le croupier gagne.",
        "{player.name} wins": "Bravo, {player.name}",
    },
    "house-of-cards": {
        '"Spades"': '"Pique"',
        '"Hearts"': '"Cœur"',
        "{name}: closed |": "{name}: fermée |",
        "31 in {name}!": "{name} fait 31 !",
        "{name} is closed.": "{name} est fermée.",
        "Card: {game.card} ({game.cards_left} left)": "Il en reste {game.cards_left} : {game.card}",
        "Which house (s, c, d or h)? ": "Quelle maison ? ",
        "You win! Score:": "Gagné avec",
        "That house is closed.": "Pas celle-là.",
    },
    "twentyone": {
        "Table {number}: ": "À la table {number} : ",
        "Bank's hand": "La banque",
        "{player.name}, your bet (1-{player.chips})? ": "Mise de {player.name} ({player.chips}) ? ",
        "Hit (h) or stand (s)? ": "Carte ou non ? ",
        "wins {hand.bet}": "gagne {hand.bet}",
        '"Chips: "': '"Jetons : "',
        "Another round (y or n)? ": "Encore (y, n) ? ",
    },
}


def make_course(folder, lesson, rules, edits):
    notebook = json.loads(source_notebook(lesson).read_text(encoding="utf-8"))
    for old, new in edits.items():
        cells = [
            c
            for c in notebook["cells"]
            if c["cell_type"] == "code" and "cardclass" in c["metadata"]
        ]
        assert any(old in "".join(cell["source"]) for cell in cells), old
        for cell in cells:
            cell["source"] = "".join(cell["source"]).replace(old, new)
    (path := folder / "source" / lesson / f"{lesson}.ipynb").parent.mkdir(parents=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    settings = "".join(f"{name} = {number}\n" for name, number in rules.items())
    with (folder / "cardclass.toml").open("a", encoding="utf-8") as file:
        file.write(f"[assignments.{lesson}.rules]\n{settings}")
    return path


@dataclass
class Changed:
    course: object
    lesson: str
    warnings: list
    reports: dict


def changed(folder, lesson, rules, edits, faults=()):
    source = make_course(course := folder / "course", lesson, rules, edits)
    warnings = prepare.init(course, [lesson])[lesson]
    work = {"new": source.read_text(encoding="utf-8")}
    work["old"] = source_notebook(lesson).read_text(encoding="utf-8")
    for old, new in faults:
        assert old in work["new"]
        work["faulty"] = work["new"].replace(old, new)
    for name, text in work.items():
        (folder / name).mkdir()
        (folder / name / "work.ipynb").write_text(text, encoding="utf-8")
    files = [(name, folder / name / "work.ipynb") for name in work]
    reports = dict(mark_each(lesson, course, files, limits=Limits(), jobs=1))
    return Changed(course, lesson, warnings, reports)


def assert_follows(change, told):
    new, old = change.reports["new"], change.reports["old"]
    assert (new.score(), new.flags) == (100, []), report_text(new)
    assert not any(result.second_try for result in new.results)
    assert old.score() < 100 and not old.flags and told in old.first_to_fix().finding.hint
    assert not [warning for warning in change.warnings if "fails" in warning]
    # What students get goes by the course too.
    theirs = shutil.copytree(
        change.course / "release" / change.lesson, change.course.with_name("s")
    )
    for name, status in [("new", 0), ("old", 1)]:
        shutil.copy(change.course.with_name(name) / "work.ipynb", theirs)
        checked = cardclass("check", change.lesson, theirs / "work.ipynb")
        assert checked.returncode == status and (told.encode() in checked.stdout) == bool(status)


def at_the_table(change, deal, *moves):
    released, work = change.course / "release" / change.lesson, change.course.with_name("new")
    code = answer_code(json.loads((work / "work.ipynb").read_bytes()))
    game = catalog.find_game(change.lesson, released)
    return play(Table(game, run_cell(code), deal, [], 0), *moves)


#: A deal, the moves, and what the table then shows.
ON_THE_TABLE = {
    "blackjoker": ("9c 8h Kh 6s 5d 2c", [("answer", "Al"), "hit", "stand"], "Al wins"),
    "house-of-cards": ("Ks Qs As 2s 5d", "hhhh", "33 in Hearts! +45"),
    "twentyone": ("Ks 10d 7s 6d", [("seat", "Al"), ("bet", "200"), "stand"], "450"),
}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", NUMBERS)
def test_other_numbers(tmp_path, lesson):
    rules, edits, told = NUMBERS[lesson]
    change = changed(tmp_path, lesson, rules, edits)
    assert_follows(change, told)
    assert f"{min(rules)} is {rules[min(rules)]}, but these cells" in " ".join(change.warnings)
    assert "{rule:" not in report_text(change.reports["old"])
    deal, moves, shown = ON_THE_TABLE[lesson]
    assert shown in at_the_table(change, deal, *moves)


#: A fault in a class, which the program's checks get past with their stand-ins.
FAULTS = {
    "playlist": ("self.songs.append(song)", "pass"),
    "blackjoker": ("return int(self.rank)", "return len(self.rank) + len(self.suit)"),
    "house-of-cards": ("self.score += bonus", "pass"),
    "twentyone": ("hand.player.chips += self.winnings(hand)", "pass"),
}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", WORDS)
def test_other_words(tmp_path, lesson):
    change = changed(tmp_path, lesson, {}, WORDS[lesson], [FAULTS[lesson]])
    assert_follows(change, "the lines are worded in another way")
    old = change.reports["old"]
    assert not [result.id for result in lost(old) if "whole" in result.id]
    assert "another version of the lesson" in " ".join(old.notes)
    faulty = change.reports["faulty"]
    assert any(result.second_try for result in faulty.results)
    assert not [result.id for result in lost(faulty) if "wording" in result.id]
    if lesson == "blackjoker":
        shown = at_the_table(change, "9c 8h Kh 6s 2d", ("answer", "Al"), "hit", "stand")
        assert "Dealer 17 [9 of Clubs] [8 of Hearts]" in shown and "Bravo, Al" in shown
        deal = ("--deal", "9c 8h Kh 6s", "--course", change.course)
        assert b"Le croupier gagne." in cardclass("play", lesson, *deal, stdin=b"Al\ns\n").stdout


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"bust_above": 24}, "bust_above must be from 20 to 23"),
        ({"bust_over": 22}, "'bust_over' is unknown. Did you mean bust_above?"),
        ({"bust_above": 21.5}, "not a whole number"),
    ],
)
def test_a_number_that_spoils_the_game_is_refused(tmp_path, rules, words):
    make_course(tmp_path, "blackjoker", rules, {})
    with pytest.raises(CardclassError, match=words):
        prepare.init(tmp_path, ["blackjoker"])


def test_a_right_answer_that_busts_above_21_is_not_taken_for_blackjack(tmp_path):
    ace = ("            return 10", "            return 10 + self.rank.count('A')")
    change = changed(tmp_path, "blackjoker", {"bust_above": 21}, {"> 20": "> 21"}, [ace])
    assert change.reports["new"].score() == 100
    assert 0 < change.reports["faulty"].score() < 100


@pytest.mark.parametrize("edits", [{"> 20": "> 22"}, {">= dealer": "> dealer"}])
def test_a_notebook_that_plays_by_other_rules_than_the_settings_is_named(tmp_path, edits):
    make_course(tmp_path, "blackjoker", {}, edits | PLEASE)
    warnings = prepare.init(tmp_path, ["blackjoker"])["blackjoker"]
    assert any("the source notebook fails" in warning for warning in warnings)


def test_gradescope_marks_by_the_courses_rules_and_words(tmp_path):
    rules, edits, _ = NUMBERS["blackjoker"]
    make_course(course := tmp_path / "course", "blackjoker", rules, edits | WORDS["blackjoker"])
    write_autograder("blackjoker", course, tmp_path / "autograder.zip")
    shutil.unpack_archive(tmp_path / "autograder.zip", source := tmp_path / "source")
    (work := tmp_path / "work").mkdir()
    shutil.copy(course / "source/blackjoker/blackjoker.ipynb", work)
    marking = [sys.executable, "-P", "-m", "cardclass_grader.integrations.gradescope.results"]
    subprocess.run(
        [*marking, source, work, results := tmp_path / "results.json"],
        env=os.environ | {"PYTHONPATH": str(source / "kit")},
        check=True,
    )
    assert json.loads(results.read_bytes())["score"] == 100
