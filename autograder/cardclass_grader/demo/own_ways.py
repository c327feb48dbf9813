"""Gives each made-up student some code of their own, and lets one copy another."""

import ast
import random
import re
import textwrap
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from cardclass_grader.course.notebooks import Notebook
from cardclass_grader.demo.samples import untouched_notebook

#: The first names of the copied pair.
LENDER, BORROWER = "Eli", "Omar"


def in_own_way(notebook: Notebook, first_name: str) -> Notebook:
    bodies = _bodies_of(first_name)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and cell["id"].startswith("answer-"):
            lines = cell["source"].split("\n")
            for name, function in reversed(list(_functions(ast.parse(cell["source"])))):
                if name in bodies:
                    first = function.body[ast.get_docstring(function) is not None]
                    body = textwrap.indent(bodies[name], " " * first.col_offset)
                    lines[first.lineno - 1 : function.end_lineno] = [body]
            cell["source"] = "\n".join(line for line in lines if not _is_giveaway(line))
    return notebook


def _is_giveaway(line: str) -> bool:
    """A docstring that only the reference has would show where the rest of the code is from."""
    return bool(re.fullmatch(r' +""".*"""', line)) and line not in _given_lines()


@cache
def _given_lines() -> set[str]:
    cells = untouched_notebook("blackjoker")["cells"]
    return {line for cell in cells for line in cell["source"].split("\n")}


def _bodies_of(first_name: str) -> dict[str, str]:
    ways = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    chance = random.Random(LENDER if first_name == BORROWER else first_name)
    bodies = {name: chance.choice(choices) for name, choices in ways["usual"].items()}
    if first_name not in (LENDER, BORROWER):
        return bodies
    names = ways["renamed"] if first_name == BORROWER else {}
    return bodies | {
        name: re.sub(r"#.*|\w+", lambda word: names.get(word[0], word[0]), body)
        for name, body in ways["copied"].items()
    }


def _functions(tree: Any, prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node
