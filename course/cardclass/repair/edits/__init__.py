"""The small edits of a student's code that undo what beginners get wrong.

A kind of edit is a generator. It is given a `Site`, which is one statement with all that is known
around it, and yields each `Edit` that is worth a try there:

    def sign_edits(site: Site) -> Iterator[Edit]:
        for node in site.parents:  # each expression of the statement
            if site.type_of(node) is int:
                yield site.source.replace(node, f"abs({site.source.of(node)})", causes.SIGN, 0.5)

To add one, list it in `_KINDS` or call it from the kind that it belongs to. Its words for the
student go in feedback/causes.py, and an example in tests/repair/test_kinds_of_slip.py.
"""

import ast
from collections.abc import Iterator, Mapping
from itertools import pairwise

from cardclass.feedback.causes import BRANCHES, OPERAND_ORDER, ORDER, PLACE_IN_LIST
from cardclass.feedback.recording import Position
from cardclass.repair.edits.calls import call_edits
from cardclass.repair.edits.conversions import conversion_edits
from cardclass.repair.edits.definitions import definition_edits, parameter_order
from cardclass.repair.edits.evidence import Evidence
from cardclass.repair.edits.names import name_edits
from cardclass.repair.edits.operators import operator_edits
from cardclass.repair.edits.site import Site, sites_in
from cardclass.repair.edits.source_text import Edit, is_docstring, name_of
from cardclass.repair.edits.statements import indentation_edits, statement_edits
from cardclass.repair.edits.values import value_edits
from cardclass.runtime.source import is_placeholder

_KINDS = (
    *(name_edits, call_edits, conversion_edits, operator_edits, value_edits),
    *(statement_edits, parameter_order),
)
#: Where the right things came in the wrong order, edits of the order are 8 times as likely.
_OF_ORDER, _IF_MISORDERED = {ORDER.name, OPERAND_ORDER.name, PLACE_IN_LIST.name}, 8
_LONGEST_STATEMENT, _LONGEST_FUNCTION = 1_500, 8_000


def likeliest_edits(evidence: Evidence, suspicion: Mapping[Position, float]) -> Iterator[Edit]:
    """The edits of the suspect lines, in the order in which to try them, and each only once."""
    seen = set()
    for edit in sorted(_edits(evidence, suspicion), key=lambda edit: -edit.likelihood):
        if edit.weight and edit[:5] not in seen:
            seen.add(edit[:5])
            yield edit


def _edits(evidence: Evidence, suspicion: Mapping[Position, float]) -> Iterator[Edit]:
    sites = [site for source in evidence.sources for site in sites_in(source, evidence)]
    sites = [site for site in sites if not (_is_blank(site) or _is_pasted_data(site))]
    weights = [max(suspicion.get((s.source.filename, n), 0) for n in s.lines) for s in sites]
    read: dict[str, float] = {}
    for site, weight in zip(sites, weights, strict=True):
        for name in filter(None, map(name_of, site.parents)) if weight else ():
            read[name] = max(read.get(name, 0), weight)
    striking: dict[tuple[ast.AST | None, str], list[Edit]] = {}
    for site, weight in zip(sites, weights, strict=True):
        yield from definition_edits(site)
        weight = weight or _weight_without_running(site, read, suspicion)
        # A line that has slipped into a block, or out of one, may never run.
        before = [*range((site.neighbour(-1) or site.statement).lineno, site.lines[-1] + 1)]
        before += site.parent.lines if site.parent and site.is_nested else ()
        if near := max(suspicion.get((site.source.filename, line), 0) for line in before):
            yield from (edit._replace(suspicion=near) for edit in indentation_edits(site))
        for edit in (edit for kind in _KINDS if weight for edit in kind(site)):
            is_about_order = evidence.is_misordered and edit.cause.name in _OF_ORDER
            weighed = Edit(*edit[:7], weight * (_IF_MISORDERED if is_about_order else 1))
            yield weighed
            if (weighed.is_striking or edit.cause is BRANCHES) and site.scope.function:
                striking.setdefault((site.scope.function, edit.cause.name), []).append(weighed)
    texts = {source.filename: source.text for source in evidence.sources}
    for edits in striking.values():
        yield from _all_at_once(edits, texts[edits[0].filename])


def _all_at_once(edits: list[Edit], text: str) -> Iterator[Edit]:
    """A habit, such as the same brackets left out twice in a function, is one slip."""
    apart: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.weight)):
        if not apart or edit.start > apart[-1].end:
            apart.append(edit)
    if len(apart) > 1:
        joined = "".join(text[a.end : b.start] + b.text for a, b in pairwise(apart))
        suspicion = 0.9 * max(edit.suspicion for edit in apart)
        yield apart[0]._replace(end=apart[-1].end, text=apart[0].text + joined, suspicion=suspicion)


def _weight_without_running(
    site: Site, read: Mapping[str, float], suspicion: Mapping[Position, float]
) -> float:
    """A constant is as suspect as the lines that read it. A `try` is as suspect as its block."""
    if isinstance(site.statement, ast.Try):
        return suspicion.get((site.source.filename, site.statement.body[0].lineno), 0)
    if site.scope.function or not isinstance(site.statement, ast.Assign | ast.AnnAssign):
        return 0
    names = (node.id for node in site.parents if isinstance(node, ast.Name))
    name = next(names, "")
    return max(read.get(name, 0), float(name in site.evidence.mentioned))


def _is_pasted_data(site: Site) -> bool:
    """Whether it is far longer than what a student types, and so too slow to edit."""
    start, end = site.source.offset(site.lines[0]), site.source.offset(site.lines[-1] + 1)
    return end - start > _LONGEST_STATEMENT or len(site.scope.text) > _LONGEST_FUNCTION


def _is_blank(site: Site) -> bool:
    """Whether the site is in a function that the student has not begun, which no edit may write."""
    function = site.scope.function
    return function is not None and all(map(_does_nothing, function.body))


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Return(None | ast.Constant(None)):
            return True
    return is_docstring(statement) or is_placeholder(statement)
