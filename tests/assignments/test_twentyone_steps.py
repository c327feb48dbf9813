"""TwentyOne's classes and program grow over several steps, and each step stands by itself."""

import ast

import pytest

from cardclass.assignments.twentyone import ASSIGNMENT
from tests.samples import answer_code, worked_notebook
from tests.support import ROOT, lost, lost_besides_games, mark

#: The functions and methods that each step writes, in the lesson's order.
WRITTEN_IN = {
    "phases": "__init__ current _deal_one_each",
    "bets": "bet _require",
    "turns": "hit stand _next_turn",
    "bank": "winnings _finish",
    "split": "can_split split",
    "testing": "test_shuffler",
    "opening": "ask_players take_bets play_table play_twentyone",
    "moves": "hand_label ask_move play_hands",
    "results": "show_results",
}
PROGRAM_STEPS = ("opening", "moves", "results", "rounds")
ONE_ROUND = """
def play_twentyone(new_deck):
    print("Welcome to TwentyOne!")
    play_table(1, ask_players(), new_deck())
"""


def without(code, names):
    """`code` with the placeholder back in the functions and methods that have these names."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name in names:
            node.body = ast.parse("raise NotImplementedError()").body
    return ast.unparse(tree)


@pytest.fixture(scope="module")
def worked():
    return answer_code(worked_notebook("twentyone"))


@pytest.mark.parametrize("step", WRITTEN_IN)
def test_a_step_passes_before_the_next_is_begun(worked, step):
    number = ASSIGNMENT.number(step)
    later = [names for other, names in WRITTEN_IN.items() if ASSIGNMENT.number(other) > number]
    code = (
        worked[: worked.index("def play_twentyone")]
        + ONE_ROUND
        + worked[worked.index("def ask_choice") :]
    )
    report = mark("twentyone", without(code, " ".join(later).split()))
    assert min(ASSIGNMENT.number(result.step) for result in lost(report)) == number + 1


def test_the_program_earns_its_marks_without_the_classes(worked):
    unwritten = ["total", "seat_players", "still_playing", *WRITTEN_IN["bets"].split()]
    report = mark("twentyone", without(worked, unwritten))
    program = [result.id for result in lost(report) if result.step in PROGRAM_STEPS]
    assert program == ["whole_rounds", "whole_games"]


def test_round_earns_its_marks_without_hand(worked):
    report = mark("twentyone", worked.replace("class Hand:", "class Paw:"))
    assert {result.step for result in lost_besides_games(report)} == {"hand"}


@pytest.mark.parametrize(
    ("answer", "old", "new"),
    [
        ("index_loops", "t = t + 3", "t = t + 10"),
        ("subclasses", "(*self.hands, self.bank)", "(self.bank, *self.hands)"),
        ("with_dataclasses", "def __post_init__", "def __postinit__"),
    ],
)
def test_a_slip_in_a_class_spares_a_program_that_uses_its_extra_members(answer, old, new):
    code = (ROOT / "tests/answers/twentyone" / f"{answer}.py").read_text(encoding="utf-8")
    report = mark("twentyone", code.replace(old, new))
    steps = {result.step for result in lost_besides_games(report)}
    assert steps
    assert steps.isdisjoint(PROGRAM_STEPS)


@pytest.mark.parametrize("step", ["bets", "turns", "bank", "split"])
def test_a_step_whose_methods_are_not_added_yet_is_not_started(worked, step):
    tree = ast.parse(worked)
    [kind] = [node for node in tree.body if getattr(node, "name", "") == "Round"]
    names = [getattr(node, "name", "") for node in kind.body]
    del kind.body[names.index(WRITTEN_IN[step].split()[0]) :]
    report = mark("twentyone", ast.unparse(tree))
    assert lost(report)[0].step == step
    assert {result.status for result in report.of_step(step)} == {"not started"}
