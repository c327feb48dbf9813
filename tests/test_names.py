"""A name in the source has one meaning."""

import ast
from collections import Counter

from tests.marking import ROOT

FILES = [path for top in ("course", "autograder") for path in (ROOT / top).rglob("*.py")]
#: Each assignment has modules of the same names, and stand-ins named as the student's classes.
SHARED = [
    path for path in FILES if {"assignments", "hidden"}.isdisjoint(path.relative_to(ROOT).parts)
]


def test_no_two_classes_share_a_name():
    nodes = (node for path in SHARED for node in ast.parse(path.read_bytes()).body)
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert len(names) > 80 and [name for name, count in names.items() if count > 1] == []
