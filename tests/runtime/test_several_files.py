"""A submission may be several files that import each other."""

import sys

import pytest

from cardclass.feedback.display.text import report_text
from tests.runtime.support import (
    CARD,
    CODE,
    DECK,
    FOUR_FILES,
    FUNCTIONS,
    PLAYER,
    edited,
    failures,
    mark_files,
    notebook,
)
from tests.support import mark

REST = edited((CARD, ""))
LAYOUTS = {
    "four-files": FOUR_FILES,
    "notebook": {"blackjoker.ipynb": notebook("from card import Card", REST), "card.py": CARD},
    "run": {"blackjoker.ipynb": notebook("%run card.py", REST), "card.py": CARD},
    "writefile": {"a.ipynb": notebook(f"%%writefile card.py\n{CARD}", "from card import *", REST)},
    "handed-in-again": {"main-1.py": f"from card import Card\n{REST}", "card-1.py": CARD},
    "only-the-module": {"main.py": "import game\ngame.play_blackjoker(0)", "game.py": CODE},
    "in-a-function": {
        "main.py": edited(("self.cards = []", "from card import Card; self.cards = []"), code=REST),
        "card.py": CARD,
    },
    "package": {
        "main.py": f"from game import CardDeck\nfrom game.player import Player\n{FUNCTIONS}",
        "game/__init__.py": "from .deck import CardDeck",
        "game/card.py": CARD,
        "game/deck.py": f"import random\nfrom .card import Card\n{DECK}",
        "game/player.py": PLAYER,
    },
    "inside-a-package": {"game/main.py": f"from .card import Card\n{REST}", "game/card.py": CARD},
    "search-path": {
        "main.py": f"import sys\nsys.path.append('src')\nfrom card import Card\n{REST}",
        "src/card.py": CARD,
    },
    "imports-the-main-one": {
        "classes.py": f"import random\n{CARD}{DECK}{PLAYER}",
        "play.py": f"from classes import *\n{FUNCTIONS}",
    },
    "named-like-a-library": {"main.py": f"from queue import Card\n{REST}", "queue.py": CARD},
    "abstract-base": {
        "main.py": "import base\n" + edited(("class Card:", "class Card(base.Card):")),
        "base.py": "class Card:\n    def points(self):\n        raise NotImplementedError",
    },
    "beside-the-lessons-empty-class": {
        "blackjoker.ipynb": notebook(
            "from card import Card", "class Card:\n    raise NotImplementedError()", REST
        ),
        "card.py": CARD,
    },
    "same-name-in-each": {
        "main.py": "from card import Card\nTOP = 20\n" + edited(("> 20", "> TOP"), code=REST),
        "card.py": "TOP = 10\n" + edited(("return 10", "return TOP"), code=CARD),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_right_answers_earn_everything(tmp_path, layout):
    before = dict(sys.modules)
    report = mark_files(tmp_path, LAYOUTS[layout])
    assert (report.score(), report.flags) == (100, []), report_text(report)
    assert not any(result.second_try for result in report.results)
    assert all(sys.modules[name] is before[name] for name in before) and "card" not in sys.modules


@pytest.mark.parametrize(
    "slip",
    [("return 10", "return 11"), ("return 10", "while True: pass"), ("__init__", "_init_")],
)
def test_a_slip_costs_the_same_as_in_one_file(tmp_path, slip):
    card = edited(slip, code=CARD)
    apart = mark_files(tmp_path, FOUR_FILES | {"card.py": card})
    together = mark("blackjoker", edited((CARD, card)))
    assert [r.status for r in apart.results] == [r.status for r in together.results]
    assert apart.score() < 100


def test_a_fault_is_shown_in_its_own_file(tmp_path):
    report = mark_files(tmp_path, FOUR_FILES | {"card.py": CARD.replace("return 10", "return (")})
    assert failures(report)[0].lines[0].place.startswith("card.py, line")
    assert not report.flags


def test_a_file_that_was_not_handed_in_goes_to_review(tmp_path):
    report = mark_files(tmp_path, {n: code for n, code in FOUR_FILES.items() if n != "card.py"})
    assert "No module named 'card'" in report.flags[0]


def test_neither_a_link_nor_a_stranger_in_the_folder_is_run(tmp_path):
    (tmp_path / "other.py").write_text(CODE, encoding="utf-8")
    if sys.platform != "win32":
        (tmp_path / "card.py").symlink_to(tmp_path / "other.py")
    report = mark_files(tmp_path, {"main.py": f"from card import Card\n{REST}"})
    assert failures(report)[0].error == "ModuleNotFoundError"
