"""The small edits of a student's code that undo what beginners get wrong.

A kind of edit is a generator. It is given a `Site`, which is one statement with all that is known
around it, and yields each `Edit` that is worth a try there:

    def sign_edits(site: Site) -> Iterator[Edit]:
        for node in site.parents:  # each expression of the statement
            if site.type_of(node) is int:
                yield site.source.replace(node, f"abs({site.source.of(node)})", causes.SIGN, 0.5)

The last number is the edit's weight: how often it is right, beside a changed comparison's 1. Below
1 it may only hide a fault, and from 10 up it mends what looks wrong even without a check.

To add a kind, list it in `_KINDS` or call it from the kind that it belongs to. Its words for the
student go in feedback/causes.py, and an example in tests/repair/test_kinds_of_slip.py.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, filterfalse, pairwise

from cardclass.feedback.causes import BRANCHES, OPERAND_ORDER, ORDER, PLACE_IN_LIST
from cardclass.feedback.recording import Position
from cardclass.repair.edits.calls import call_edits
from cardclass.repair.edits.conversions import conversion_edits
from cardclass.repair.edits.definitions import definition_edits, parameter_order
from cardclass.repair.edits.evidence import Evidence
from cardclass.repair.edits.names import name_edits
from cardclass.repair.edits.operators import operator_edits
from cardclass.repair.edits.site import Site, sites_in
from cardclass.repair.edits.source_text import Edit, SourceText, is_docstring
from cardclass.repair.edits.statements import indentation_edits, statement_edits
from cardclass.repair.edits.values import value_edits
from cardclass.runtime.source import is_placeholder, name_of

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
    habits: dict[tuple[SourceText, ast.AST, str], list[Edit]] = defaultdict(list)
    for site, own in _suspicion_of_each(sites, suspicion).items():
        yield from definition_edits(site)
        # A line that has slipped into a block, or out of one, may never run.
        around = [*range((site.neighbour(-1) or site.statement).lineno, site.lines[-1] + 1)]
        if site.above and site.is_nested:
            around += site.above.lines
        if near := _highest(suspicion, site, around):
            yield from (edit._replace(suspicion=near) for edit in indentation_edits(site))
        if not own:
            continue
        for edit in chain.from_iterable(kind(site) for kind in _KINDS):
            is_about_order = evidence.is_misordered and edit.cause.name in _OF_ORDER
            # As `_replace(suspicion=…)`, which is too slow for thousands of edits.
            edit = Edit(*edit[:-1], own * (_IF_MISORDERED if is_about_order else 1))
            yield edit
            if (edit.is_striking or edit.cause is BRANCHES) and site.scope.function:
                habits[site.source, site.scope.function, edit.cause.name].append(edit)
    for (source, _, _), edits in habits.items():
        yield from _all_at_once(edits, source.text)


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


def _suspicion_of_each(sites: list[Site], suspicion: Mapping[Position, float]) -> dict[Site, float]:
    """A constant is as suspect as the lines that read it. A `try` is as suspect as its block."""
    found = {site: _highest(suspicion, site, site.lines) for site in sites}
    of_names: dict[str, float] = defaultdict(float)
    for site in filter(found.get, sites):
        for name in filter(None, map(name_of, site.parents)):
            of_names[name] = max(of_names[name], found[site])
    for site in filterfalse(found.get, sites):
        match site.statement:
            case ast.Try(body=[first, *_]):
                found[site] = _highest(suspicion, site, [first.lineno])
            case ast.Assign() | ast.AnnAssign() if not site.scope.function:
                name = next((node.id for node in site.parents if isinstance(node, ast.Name)), "")
                found[site] = max(of_names[name], float(name in site.evidence.mentioned))
    return found


def _highest(suspicion: Mapping[Position, float], site: Site, lines: Iterable[int]) -> float:
    return max(suspicion.get((site.source.filename, line), 0) for line in lines)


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
