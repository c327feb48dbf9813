"""Makes mutants with mutmut's operators.

mutmut's own runner passes over properties, dataclasses and constants, where many of the rules
live, so its operators are applied here to every node. Deleting a statement is added to them.
"""

import ast
from collections import Counter
from dataclasses import dataclass
from difflib import ndiff

import libcst as cst
from libcst.metadata import PositionProvider
from mutmut.mutation.mutators import mutation_operators

from cardclass.assignment import python_name
from tests import samples
from tests.support import ROOT


@dataclass
class Mutant:
    #: Such as "Card.points: return 10 -> return 11". It does not depend on line numbers.
    name: str
    code: str


def mutants_of(assignment):
    code = samples.answer_code(samples.worked_notebook(assignment))
    wrapper = cst.MetadataWrapper(cst.parse_module(code))
    finder = Finder(skipped=answers_of_the_test_step(assignment))
    wrapper.visit(finder)
    lines, seen, counts = code.split("\n"), {code}, Counter()
    for scope, span, text in finder.changes:
        before = [*lines[: span.start.line - 1], lines[span.start.line - 1][: span.start.column]]
        after = [lines[span.end.line - 1][span.end.column :], *lines[span.end.line :]]
        mutated = "\n".join(before) + text + "\n".join(after)
        if mutated not in seen and compiles(mutated):
            seen.add(mutated)
            name = f"{scope}: {describe(lines, mutated)}"
            counts[name] += 1
            yield Mutant(name + f" #{counts[name]}" * (counts[name] > 1), mutated)


class Finder(cst.CSTVisitor):
    METADATA_DEPENDENCIES = (PositionProvider,)

    def __init__(self, skipped):
        self.skipped, self.scopes, self.changes = skipped, [], []

    def on_visit(self, node):
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            self.scopes.append(node.name.value)
            return node.name.value not in self.skipped
        if isinstance(node, cst.Annotation | cst.Decorator) or is_docstring(node):
            return False
        for kind, _, operator in mutation_operators:
            for mutated in operator(node) if isinstance(node, kind) else ():
                self.add(node, text_of(mutated, node))
        if isinstance(node, cst.Expr | cst.AugAssign | cst.Assign | cst.Raise | cst.Return):
            self.add(node, "pass")
        if isinstance(node, cst.FormattedStringText):
            self.add(node, f"X{node.value}")
        return True

    def on_leave(self, node):
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            self.scopes.pop()

    def add(self, node, text):
        span = self.get_metadata(PositionProvider, node)
        self.changes.append((".".join(self.scopes) or "top", span, text))


def text_of(mutated, original):
    """A node's position leaves out the brackets around it, so its new text must as well."""
    if getattr(original, "lpar", None) and getattr(mutated, "lpar", None) == original.lpar:
        mutated = mutated.with_changes(lpar=[], rpar=[])
    return cst.Module([]).code_for_node(mutated).strip()


def is_docstring(node):
    return isinstance(node, cst.Expr) and isinstance(node.value, cst.SimpleString)


def answers_of_the_test_step(assignment):
    path = ROOT / "solutions" / "cardclass_solutions" / f"{python_name(assignment)}_tests.py"
    tree = ast.parse(path.read_text(encoding="utf-8"))
    return {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def compiles(code):
    try:
        compile(code, "mutant", "exec")
    except SyntaxError:
        return False
    return True


def describe(lines, mutated):
    changed = list(ndiff(lines, mutated.split("\n")))
    sides = [[line[2:].strip() for line in changed if line[0] == sign] for sign in "-+"]
    return " -> ".join(" ".join(side) for side in sides)
