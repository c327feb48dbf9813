"""Edits that move a statement: up or down, or into or out of a block."""

import ast
import re
from collections.abc import Iterator

from cardclass.feedback import causes
from cardclass.repair.edits.site import Site
from cardclass.repair.edits.source_text import Edit, blocks_of, is_docstring

_LOOPS = ast.For | ast.While
_INSIDE = causes.INDENTATION.about("it is inside a block that it should come after")
_OUTSIDE = causes.INDENTATION.about("it is outside a block that it belongs in")


def move_edits(site: Site) -> Iterator[Edit]:
    """To another place in its own block, or to just before the block around it."""
    if not site.is_step:
        return
    source, statement = site.source, site.statement
    indent = source.indent_of(statement)
    for step in (1, -1, 2, -2, 3, -3, 4, -4):
        if (other := site.neighbour(step)) and not is_docstring(other):
            to = source.whole_lines(other)[step > 0]
            yield source.move(statement, to, indent, causes.ORDER, 0.3 / step**2)
    # What comes first or last by the rules may stand at quite the other end.
    last = site.block[-1]
    end = source.whole_lines(last)[not isinstance(last, ast.Return)]
    first = site.block[is_docstring(site.block[0])]
    for to in (source.whole_lines(first)[0], end):
        if not source.whole_lines(statement)[0] <= to <= source.whole_lines(statement)[1]:
            weight = 0.2 if isinstance(statement, ast.Expr) else 0.05
            yield source.move(statement, to, indent, causes.ORDER, weight)
    above = site.parent
    if above and site.is_nested and len(site.block) > 1:
        is_start = isinstance(statement, ast.Assign) and isinstance(above.statement, _LOOPS)
        is_first = statement is site.block[0] and "input(" not in source.of(statement)
        to, outer = source.whole_lines(above.statement)[0], source.indent_of(above.statement)
        cause = causes.INDENTATION.about("it is inside a block that it should come before")
        yield source.move(statement, to, outer, cause, (4 if is_first else 1) if is_start else 0.1)
    match statement:
        case ast.For(body=[ast.For() as inner]):
            start, end = source.span(statement.target)[0], source.span(inner.iter)[1]
            gap, middle = source.span(statement.iter)[1], source.span(inner.target)[0]
            heads = source.text[middle:end] + source.text[gap:middle] + source.text[start:gap]
            yield source.between(start, end, heads, causes.ORDER, 2)
    after = site.neighbour(1)
    if isinstance(after, _LOOPS):
        to, deeper = source.whole_lines(after.body[0])[0], source.indent_of(after.body[0])
        asks_once = isinstance(after, ast.While) and "input(" in source.of(statement)
        yield source.move(statement, to, deeper, _OUTSIDE, 5 if asks_once else 0.5)


def indentation_edits(site: Site) -> Iterator[Edit]:
    """It, and perhaps all that follows it in its block, one level further in or out."""
    if not site.is_step:
        return
    source, statement, above = site.source, site.statement, site.parent
    start, end = source.whole_lines(statement, site.block[-1])
    if above and site.is_nested:
        while above.parent and source.of(above.statement).startswith("elif"):
            above = above.parent
        outer, after = source.indent_of(above.statement), source.whole_lines(above.statement)[1]
        may_be_early = isinstance(above.statement, _LOOPS) or "None" in site.evidence.outcomes[1]
        is_early = isinstance(statement, ast.Return) and may_be_early
        weight = 10 if is_early else 1.2 if statement is site.block[-1] else 0.3
        if isinstance(above.statement, ast.For) and not is_early:
            turn = source.of(above.statement.target)
            weight *= not re.search(rf"\b{re.escape(turn)}\b", source.of(statement))
        gap = f"{source.indent_of(statement)}pass\n" if statement is site.block[0] else ""
        text = gap + source.text[end:after] + source.indented(start, end, outer)
        yield source.between(start, after, text, _INSIDE, weight / 5 if gap else weight)
    before = site.neighbour(-1)
    is_endless = isinstance(before, ast.While) and site.evidence.ran_away
    while before and (blocks := list(blocks_of(before))):
        inner = source.indent_of(before := blocks[-1][-1])
        if isinstance(before, ast.Return | ast.Raise | ast.Break | ast.Continue):
            break  # It would never run there.
        for until in dict.fromkeys([source.whole_lines(statement)[1], end]):
            yield source.between(
                start,
                until,
                source.indented(start, until, inner),
                _OUTSIDE,
                10 if is_endless else 0.8,
            )
