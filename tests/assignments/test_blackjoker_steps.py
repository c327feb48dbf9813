"""BlackJoker's game is written over three cells, and its unmarked parts cost nothing."""

import inspect

import pytest

from cardclass import catalog
from cardclass_solutions import blackjoker_further
from tests import samples
from tests.support import lost, mark

STEPS = ["opening", "turn", "ending", "several-players"]
FURTHER = catalog.visible_suite("blackjoker").going_further()
SPECIAL_METHODS = inspect.getsource(blackjoker_further.Card).partition("\n")[2]
DEALER = inspect.getsource(blackjoker_further.Dealer)


@pytest.mark.parametrize("later_cells", ["untouched", "not yet run"])
@pytest.mark.parametrize("step", STEPS[:-1])
def test_a_step_of_the_game_passes_before_the_next_is_begun(step, later_cells):
    notebook = samples.worked_notebook("blackjoker")
    later = {f"answer-{each}" for each in STEPS[STEPS.index(step) + 1 :]}
    for at, cell in enumerate(samples.untouched_notebook("blackjoker")["cells"]):
        if cell["id"] in later:
            notebook["cells"][at]["source"] = cell["source"] * (later_cells == "untouched")
    report = mark("blackjoker", notebook)
    assert {result.status for result in report.of_step(step)} == {"passed"}
    assert lost(report)[0].step == STEPS[STEPS.index(step) + 1]
    if later_cells == "untouched":
        assert "failed" not in {r.status for r in report.of_step(lost(report)[0].step)}


def gone_further(*edits):
    code = samples.answer_code(samples.worked_notebook("blackjoker"))
    code = code.replace("    def points(self)", f"{SPECIAL_METHODS}\n    def points(self)") + DEALER
    for old, new in edits:
        assert old in code
        code = code.replace(old, new)
    return code


def unpassed_parts(code):
    return {r.id: r.status for r in mark(FURTHER, code).results if r.status != "passed"}


def test_going_further_passes_its_checks_and_keeps_every_mark():
    assert unpassed_parts(gone_further()) == {}
    in_the_game = gone_further(
        ('dealer = Player("Dealer")', "dealer = Dealer()"),
        ("    dealer.display_all_cards()", "    dealer.hiding = False; dealer.display_all_cards()"),
    )
    report = mark("blackjoker", in_the_game)
    assert report.all_passed and (report.score(), report.max_score()) == (100, 100)
    assert not any(result.second_try for result in report.results)


def test_the_parts_are_not_started_until_they_are_written():
    unpassed = unpassed_parts(samples.answer_code(samples.worked_notebook("blackjoker")))
    assert len(unpassed) == 7 and set(unpassed.values()) == {"not started"}


@pytest.mark.parametrize(
    ("old", "new", "check"),
    [
        ("{self.rank!r}", "{self.rank}", "card_as_code"),
        (" and self.suit == other.suit", "", "equal_cards"),
        ("not isinstance(other, Card)", "False", "card_equals_nothing_else"),
        ('super().__init__("Dealer")', 'self.name = "Dealer"', "dealer_is_a_player"),
        ("if self.hiding:", "if True:", "dealer_hides_a_card"),
        (
            'super().__init__("Dealer")',
            'self.name, self.cards = "Dealer", []',
            "dealer_leaves_the_rest_to_player",
        ),
    ],
)
def test_a_slip_in_a_part_fails_its_check_and_costs_no_mark(old, new, check):
    code = gone_further((old, new))
    assert [name for name, was in unpassed_parts(code).items() if was == "failed"] == [check]
    assert mark("blackjoker", code).score() == 100
