"""The reference BlackJoker, to be written in other ways."""

import ast

from cardclass.marking.files import mark_submission
from cardclass.runtime.reader import read_submission
from tests.grading.support import code_cell, write_files
from tests.samples import answer_code, worked_notebook
from tests.support import suite_of

CODE = answer_code(worked_notebook("blackjoker"))


def edited(*pairs, code=CODE):
    for old, new in pairs:
        assert old in code
        code = code.replace(old, new, 1)
    return code


def notebook(*cells, python=None):
    metadata = {"language_info": {"name": "python", "version": python}} if python else {}
    cells = list(map(code_cell, cells))
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}


def _classes():
    nodes = (node for node in ast.parse(CODE).body if isinstance(node, ast.ClassDef))
    return {node.name: ast.get_source_segment(CODE, node) + "\n" for node in nodes}


CARD, DECK, PLAYER = map(_classes().get, ("Card", "CardDeck", "Player"))
FUNCTIONS = edited((CARD, ""), (DECK, ""), (PLAYER, ""))
FOUR_FILES = {
    "main.py": f"from deck import CardDeck\nfrom player import Player\n{FUNCTIONS}",
    "card.py": CARD,
    "deck.py": f"import random\nfrom card import Card\n{DECK}",
    "player.py": PLAYER,
}


def mark_files(folder, files):
    """The report on the first of these files, with the others beside it."""
    write_files(folder, files)
    return mark_submission(suite_of("blackjoker"), read_submission(folder / next(iter(files))))


def failures(report):
    return [result.finding for result in report.results if result.status == "failed"]
