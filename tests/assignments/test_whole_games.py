"""Whole games: dealt for each course, played with no help, and paid by how many go right."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from cardclass.catalog import ASSIGNMENTS
from cardclass.checking import Assignment, Program, Step, whole_games
from cardclass.checking.suite import Suite
from cardclass.feedback.display.text import report_text
from cardclass.marking.games import record_games, with_games
from cardclass.runtime.reader import parse_submission
from cardclass_grader.course.suites import full_suite
from tests.samples import wrong_answers
from tests.support import ROOT, answer, cardclass, mark, suite_of


def games_of(suite):
    return [run for check in suite.checks if check.games for run in check.games.runs]


def deals_of(suite):
    return [str(run.deal) for run in games_of(suite)]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_they_are_about_a_fifth_of_the_points_and_have_no_help(assignment):
    checks = [check for check in suite_of(assignment).checks if check.games]
    assert 18 <= sum(check.points for check in checks) <= 20
    assert all(check.hidden and not (check.stand_ins or check.needs) for check in checks)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize("seed", ["a", "b", "c"])
def test_right_answers_play_the_games_of_any_seed(assignment, seed):
    suite, right = suite_of(assignment), parse_submission(answer(assignment).encode(), "a.py")
    suite = with_games(suite, record_games(suite, [right], seed))
    for path in ROOT.glob(f"tests/answers/{assignment}/*.py"):
        assert mark(suite, path.read_text(encoding="utf-8")).score() == 100, path


@pytest.mark.parametrize(
    ("assignment", "wrong", "fair"),
    [
        ("blackjoker", "running-total", 80),
        ("blackjoker", "own-deck", 78),
        ("twentyone", "winnings-pay", 86),
    ],
)
def test_a_game_that_cannot_be_played_earns_85_at_most(assignment, wrong, fair):
    edits = wrong_answers(assignment)[wrong].edits
    report = mark(assignment, answer(assignment, *edits))
    assert fair - 10 <= report.score() <= 85
    games = next(result for result in report.results if result.id.startswith("whole_"))
    first = report.first_to_fix()
    has_its_cause = games.finding.slip == first.finding.slip != 0
    assert has_its_cause or games.finding.hint.startswith(f"First fix: “{first.claim}”")


def test_one_proved_slip_that_spoils_every_game_costs_10_and_says_so_plainly():
    report = mark("blackjoker", answer("blackjoker", ("total += card", "total = card")))
    text = report_text(report)
    assert report.score() == 90 and "Given back" in text
    assert "0 of 14" in text and "14 of 14" not in text


DOUBLER = Program("double", "double", [r"Number\? "])
RIGHT = "def double():\n    print('Twice', 2 * int(input('Number? ')))\n"


@whole_games("double", DOUBLER, points=10, about=["Twice"])
def test_numbers(lines, chance):
    """Any number is doubled."""
    return str(chance.randrange(100))


OWN = Suite(Assignment("double", "Double", [Step("double", "Double", ["double"])], [DOUBLER]))
OWN = OWN.with_checks([test_numbers])


def recorded(*answers):
    submissions = [parse_submission(code.encode(), "a.py") for code in answers]
    return with_games(OWN, record_games(OWN, submissions, "seed"))


@pytest.mark.parametrize("wrong", [0, 1, 5, 10, 20])
def test_each_wrong_game_costs_until_half_of_them_are(wrong):
    suite = recorded(RIGHT)
    typed = [run.answers[0] for run in games_of(suite)]
    spoilt = set(sorted(typed, key=typed.count)[:wrong])
    code = RIGHT.replace("input('Number? '))", f"n := input('Number? ')) + (n in {[*spoilt]})")
    count = sum(each in spoilt for each in typed)
    assert mark(suite, code).results[0].earned == max(10 - count, 0)


def test_games_that_no_answers_can_play_blame_no_student():
    report = mark(recorded("def double():\n    1 / 0\n"), RIGHT)
    assert report.results[0].status == "broken" and "could be recorded" in report.flags[0]
    assert mark(recorded("pass", RIGHT), RIGHT).score() == 10


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    made = [tmp_path_factory.mktemp("course") for _ in range(2)]
    for course in made:
        assert cardclass("init", course, "blackjoker").returncode == 0
    return made


@pytest.mark.slow
def test_each_course_has_its_own_games_and_keeps_them(courses):
    first, second, again = (deals_of(full_suite("blackjoker", c)) for c in [*courses, courses[0]])
    assert first == again and set(first).isdisjoint([*second, *deals_of(suite_of("blackjoker"))])
    with closing(sqlite3.connect(courses[0] / "cardclass.db")) as db:
        (seed,) = db.execute("SELECT seed FROM games").fetchone()
    released = b"".join(p.read_bytes() for p in courses[0].glob("release/*/*") if p.is_file())
    assert seed.encode() not in released


def test_gradescope_gets_the_courses_games(courses, tmp_path):
    options = ["--course", courses[0], "--to", "gradescope", "--out", tmp_path / "out.zip"]
    assert cardclass("export", "blackjoker", *options).returncode == 0
    packed = json.loads(zipfile.ZipFile(tmp_path / "out.zip").read("course/games.json"))
    deals = [deal for games in packed.values() for deal, _ in games]
    assert deals == deals_of(full_suite("blackjoker", courses[0]))


def test_a_failed_game_can_be_played_again(courses, tmp_path):
    code = answer("blackjoker", *wrong_answers("blackjoker")["own-deck"].edits)
    (work := tmp_path / "work.py").write_text(code, encoding="utf-8")
    report = mark(full_suite("blackjoker", courses[0]), work.read_text(encoding="utf-8"))
    shown = next(r.finding.difference for r in report.results if r.id == "whole_games")
    typed = "\n".join(shown.answers).encode() + b"\n"
    assert shown.got in cardclass("play", *shown.play, "--from", work, stdin=typed).stdout.decode()


@pytest.mark.parametrize(
    ("off", "are_played"), [("split", False), ("write-a-test", True), ("design-notes", True)]
)
def test_they_do_not_count_if_they_need_a_step_that_is_off(tmp_path, off, are_played):
    name = "twentyone" if off == "split" else "blackjoker"
    (tmp_path / "cardclass.toml").write_text(f'[assignments.{name}]\noff = ["{off}"]')
    assert any(check.games for check in full_suite(name, tmp_path).checks) == are_played
