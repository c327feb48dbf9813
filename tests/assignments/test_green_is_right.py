"""Wrong programs that once passed a visible check whose claim they break."""

import pytest

from cardclass import catalog
from cardclass_grader.demo.samples import worked_notebook
from tests.support import mark

TYPED_IN_SONG = [
    ("self.title = title", 'self.title = "Closer"'),
    ("self.artist = artist", 'self.artist = "Chainsmokers"'),
    ("self.duration = duration", "self.duration = 240"),
]
ONE_SPLIT = "len(own_hands) == 1 and hand.player.chips"
SPLITTING = "        second = Hand(first.player)\n"


def has_split(setting_up, question, marking):
    return [setting_up, (ONE_SPLIT, f"{question} and hand.player.chips"), (SPLITTING, marking)]


CASES = {
    "typed-in song": ("playlist", "song_keeps_facts", TYPED_IN_SONG),
    "typed-in title": ("playlist", "song_text", [("{self.title}", "Closer")]),
    "typed-in total": ("playlist", "total", [("total += song.duration", "total = 633")]),
    "goodbye after the list": (
        "playlist",
        "no_extra_lines_in_the_menu",
        [("playlist.display()", 'playlist.display(); print("Thank you. Bye!")')],
    ),
    "bust after a stand": (
        "blackjoker",
        "stand",
        [('elif answer == "s":\n            return', 'elif answer == "s":\n            break')],
    ),
    "typed-in winner": (
        "blackjoker",
        "higher_hand_wins",
        [('return f"{player.name} wins"', 'return "Peter wins"')],
    ),
    "typed-in score": (
        "house-of-cards",
        "winner_enters_the_hall",
        [("You win! Score: {game.score}", "You win! Score: 620")],
    ),
    "who has split, on the class": (
        "twentyone",
        "split_limits",
        has_split(
            (
                "    def __init__(self, players",
                "    split_by = []\n\n    def __init__(self, players",
            ),
            "hand.player not in self.split_by",
            f"{SPLITTING}        self.split_by.append(first.player)\n",
        ),
    ),
    "who has split, on the gambler": (
        "twentyone",
        "split_limits",
        has_split(
            ("self.chips = chips", "self.chips, self.has_split = chips, False"),
            "not hand.player.has_split",
            f"{SPLITTING}        first.player.has_split = True\n",
        ),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_check_whose_claim_is_broken_fails(case):
    assignment, check, edits = CASES[case]
    report = mark(catalog.visible_suite(assignment), worked_notebook(assignment, edits))
    assert {result.id: result.status for result in report.results}[check] == "failed"
