"""The search for the faulty line, the hints that go with it, and what a slip costs."""

import json
import re
from dataclasses import replace

import pytest

from cardclass.checking import Assignment, Mistake, Step, check, expect
from cardclass.checking.student import load_student
from cardclass.checking.suite import Suite
from cardclass.feedback.display.text import report_text, result_text
from cardclass.limits import Limits
from cardclass.marking.files import mark_submission
from cardclass.repair.draft import recompiled
from cardclass.runtime.loader import Watch
from cardclass.runtime.reader import parse_submission, read_submission
from cardclass.runtime.submission import Cell, Submission
from tests import samples
from tests.support import answer, lost, mark, suite_of


def test_the_lessons_hint_follows_what_the_edit_has_shown():
    report = mark("blackjoker", answer("blackjoker", ("hand_value() > 20", "hand_value() > 21")))
    assert re.match(r".+ This is BlackJoker, not Blackjack", report.first_to_fix().finding.hint)


CRASH = ("total += card.points()", "total += crad.points()")
COLON = ("hand_value() < 17:", "hand_value() < 17")
TIE = ("player.hand_value() >= dealer", "player.hand_value() > dealer")


def test_a_laborious_shuffle_is_not_taken_for_a_loop_without_end():
    swaps = "for _ in range(300): self.cards.append(self.cards.pop(random.randrange(52)))"
    report = mark("blackjoker", answer("blackjoker", ("random.shuffle(self.cards)", swaps), COLON))
    assert report.first_to_fix().finding.slip and report.score() == 90


def test_each_of_three_slips_has_its_own_line_and_a_syntax_error_comes_first():
    report = mark("blackjoker", answer("blackjoker", CRASH, COLON, TIE))
    found = {r.finding.slip: r.finding.lines[0].text for r in lost(report) if r.status == "failed"}
    assert {r.finding.error for r in lost(report) if r.finding.slip == 1} <= {"SyntaxError", ""}
    assert found[2] == "total += crad.points()" and "player.hand_value() > dealer" in found[3]
    top = "\n".join(report_text(report).split("\n")[:4])
    assert "SyntaxError: expected ':'" in top and "hand_value() < 17" in top
    assert 70 <= report.score() < 90


def test_points_come_back_only_up_to_the_limit_and_the_feedback_says_so():
    code, suite = answer("blackjoker", COLON), suite_of("blackjoker")
    scores = {most: mark(replace(suite, most_per_slip=most), code) for most in (4, 10, 100)}
    assert [scores[4].score(), scores[10].score()] == [96, 90] and scores[100].score() < 85
    assert any("costs at most 10 of the checks' 100 points" in note for note in scores[10].notes)
    assert not any(result.refund for result in scores[100].results)


def test_work_that_spoils_the_games_earns_at_most_85_unless_by_one_slip_alone():
    spoiling, small = ("total += card", "total = card"), ("random.shuffle(self.cards)", "pass")
    typo = ("Stand(S or s):", "Stnad(S or s):")
    scores = [
        mark("blackjoker", answer("blackjoker", spoiling, *other)).score()
        for other in ([], [typo], [small])
    ]
    assert scores[:2] == [90, 85] and scores[2] <= 85


def test_a_veto_stands():
    wrong = samples.wrong_answers("blackjoker")["plays-blackjack"]
    report = mark("blackjoker", samples.worked_notebook("blackjoker", wrong))
    assert report.vetoed and report.score() == 0 and not any(r.refund for r in report.results)


@pytest.mark.parametrize("body", ["pass", "return", "raise NotImplementedError()"])
def test_unwritten_code_earns_nothing_back(body):
    suite = replace(suite_of("playlist"), most_per_slip=1)
    report = mark(suite, answer("playlist", ("self.songs.append(song)", body)))
    assert lost(report) and not any(result.refund for result in report.results)


def test_an_edit_that_only_fits_one_case_earns_nothing_back():
    def case(number):
        def test(student):
            """It doubles."""
            expect(student.run(f"double({number})"), 2 * number)

        test.__name__ = f"test_{number}"
        return check("f")(test)

    suite = Suite(Assignment("own", "Own", [Step("f", "f", ["double"])]), most_per_slip=10)
    assert mark(suite.with_checks(map(case, (2, 5))), "def double(n):\n    return 0").score() == 0


def test_a_killed_search_leaves_the_marks_of_the_checks_and_asks_for_a_look():
    submission = parse_submission(answer("blackjoker", COLON).encode(), "a.py")
    report = mark_submission(
        suite_of("blackjoker"), submission, watch=Watch(given_up="search".__eq__)
    )
    assert report.score() < 85 and "had to be stopped" in report.flags[0]


def test_the_same_work_gets_the_same_report():
    code = answer("blackjoker", CRASH, TIE)
    first, second = (json.dumps(mark("blackjoker", code), default=vars) for _ in range(2))
    assert first == second


def without_edits(assignment, *edits):
    submission = parse_submission(answer(assignment, *edits).encode(), "a.py")
    return mark_submission(suite_of(assignment), submission, Limits(search_tries=1))


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ("return int(self.rank)", "return 3 * 3", "`points` gave its result from this line"),
        ("return self.cards.pop(0)", "return self.cards[0]", "`draw_next_card` did not change it"),
        ("self.suit = suit", "self.suit = 'x'", "`suit` was last set by this line"),
        ('print("Dealer busts!")', 'print("Oops")', "printed the text that differs"),
    ],
)
def test_where_no_edit_is_found_the_line_that_did_it_is_shown(right, wrong, says):
    finding = without_edits("blackjoker", (right, wrong)).first_to_fix().finding
    assert not finding.slip and finding.lines[-1].text == wrong and says in finding.about_lines


@pytest.mark.parametrize(
    ("wrong", "is_blamed"), [("int(self.rank)", True), ("return {}.get(self.rank)", False)]
)
def test_none_is_blamed_on_a_missing_return_only_where_one_is_missing(wrong, is_blamed):
    finding = without_edits("blackjoker", ("return int(self.rank)", wrong)).first_to_fix().finding
    assert "gave None" in finding.summary and (finding.mistake == "Forgot to return") == is_blamed


def test_a_raise_is_shown_with_the_condition_that_led_to_it():
    refusal = "if len(self.rank) < 9:\n            raise ValueError\n        return int(self.rank)"
    finding = without_edits("blackjoker", ("return int(self.rank)", refusal)).first_to_fix().finding
    assert [line.text for line in finding.lines] == ["if len(self.rank) < 9:", "raise ValueError"]


@pytest.mark.parametrize("turns", [3, 40, 97])
def test_the_endless_loop_is_shown_and_not_one_that_it_calls(turns):
    code = f"def wait():\n    n = 0\n    while n < {turns}:\n        n += 1\n\n"
    code += "def f():\n    while True:\n        wait()\n"

    @check("f")
    def test_f(student):
        """No edit gives this."""
        expect(student.run("f()"), -1234)

    suite = Suite(Assignment("own", "Own", [Step("f", "f", ["f"])])).with_checks([test_f])
    assert mark(suite, code).first_to_fix().finding.lines[-1].text == "while True:"


@pytest.mark.parametrize(
    ("right", "wrong", "is_blamed"),
    [
        ("hand_value() > 20", "hand_value() > 21", True),
        ("hand_value() > 20", "hand_value() < 20", False),
        ("hand_value() < 17", "hand_value() < 0", False),
        (*COLON, False),
    ],
)
def test_a_stock_hint_needs_evidence(right, wrong, is_blamed):
    for report in (
        without_edits("blackjoker", (right, wrong)),
        mark("blackjoker", answer("blackjoker", (right, wrong))),
    ):
        named = {result.finding.mistake for result in lost(report)}
        assert ("Bust only above 21" in named) == is_blamed


NOTES = """
def keep(text, path, other):
    with open(path, "w") as file:
        file.write(text)
    return len(text) + 10 * len(other)
"""


def test_an_own_assignment_is_searched_and_no_edit_changes_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (precious := tmp_path / "precious.txt").write_text("mine")

    @check("keep", hint=Mistake("Stock", "A stock hint."))
    def test_keep(student):
        """It gives the length."""
        code = f"keep('four', path, {str(precious)!r})"
        expect(student.run(code, path=str(student.new_path("a.txt"))), -1234)

    suite = Suite(Assignment("notes", "Notes", [Step("keep", "Keep", ["keep"])]))
    [result] = mark(suite.with_checks([test_keep]), NOTES).results
    assert "A stock hint." in result_text(result)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("precious.txt", "mine")
    ]
    [crash] = mark(suite.with_checks([test_keep]), NOTES.replace("10 *", "10 / 0 /")).results
    assert "A stock hint." not in result_text(crash)


def test_a_slip_is_found_in_another_file(tmp_path):
    code = answer("playlist", ("self.title = title", "title = title"))
    song, rest = code.split("class Playlist")
    (tmp_path / "song.py").write_text(song, encoding="utf-8")
    (tmp_path / "main.py").write_text(f"from song import *\nclass Playlist{rest}", encoding="utf-8")
    report = mark_submission(suite_of("playlist"), read_submission(tmp_path / "main.py"))
    [line] = report.first_to_fix().finding.lines
    assert line.place.startswith("song.py, line") and line.text == "title = title"


def test_an_edit_that_doubles_a_text_in_a_loop_is_stopped():
    code = "def grow():\n    text = ''\n    for turn in range(60):\n"
    code += "        longer = text + 'x'\n        text = longer\n    return len(text)\n"

    @check("grow")
    def test_grow(student):
        """No edit gives this."""
        expect(student.run("grow()"), -1234)

    suite = Suite(Assignment("grow", "Grow", [Step("grow", "Grow", ["grow"])]), most_per_slip=10)
    report = mark(suite.with_checks([test_grow]), code)
    assert (report.score(), report.flags) == (0, [])


def test_an_edit_that_only_hides_a_crash_is_not_blamed():
    right = "playlist.add_song(Song(title, artist, duration))"
    report = mark("playlist", answer("playlist", (right, "playlist.songs[9] = Song(1)")))
    assert report.first_to_fix().finding.error and not report.first_to_fix().finding.slip


def test_a_function_that_is_swapped_in_hides_no_other_from_the_record():
    submission = parse_submission(
        b"def f():\n    return 1\n\ndef g():\n    return f()\n", "work.py"
    )
    student, _ = load_student(submission, Assignment("own", "Own", []))
    g = student["g"]
    g.__code__ = recompiled(g, "def g():\n    return f() + 1\n")
    assert student.call(g).value == 2
    assert student.guard.ran == {"f", "g"}


def test_a_cell_that_was_compiled_without_counting_is_stopped_when_it_is_used_again():
    def loaded(*cells, earlier=None):
        submission = Submission(
            [Cell("code", code, number) for number, code in enumerate(cells, 1)]
        )
        return load_student(submission, Assignment("own", "Own", []), earlier=earlier)

    long_loop = "def f():\n    for _ in range(10**7):\n        pass\n"
    _, first = loaded(long_loop, "eval('1')")
    student, _ = loaded(long_loop, earlier=first.code)
    assert student.call(student["f"]).error.reason == "steps"


def test_an_edit_that_may_only_hide_the_slip_names_no_cause_and_says_so():
    @check("f")
    def test_f(student):
        """It gives 1."""
        expect(student.run("f([1])"), [1])

    suite = Suite(Assignment("own", "Own", [Step("f", "f", ["f"])])).with_checks([test_f])
    code = "def f(items):\n    items.clear()\n    return items\n"
    finding = mark(suite, code).first_to_fix().finding
    assert finding.slip and not finding.mistake and "may only hide the slip" in finding.hint
