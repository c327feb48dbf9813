"""Edits of what is written out: numbers, texts, and lists of them."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from enum import EnumType
from itertools import pairwise

from cardclass.feedback import causes
from cardclass.feedback.names import lookalike
from cardclass.repair.edits.site import Site
from cardclass.repair.edits.source_text import Edit, as_one_text

_QUOTED = re.compile(r"""(["'])([^"'\n]{1,20})\1""")
#: The start of a further line of a text, which has braces to fill in.
_LINE_WITHOUT_F = re.compile(r"""\n\s*(?=["'].*\{[^\W\d].*\})""")
_NAME = r"[^\W\d]\w*(?:\.\w+(?:\(\))?)*"
_FIELD_OR_NAME = re.compile(rf"\{{.*?\}}|[(\[](?P<bracketed>{_NAME})[)\]]|(?P<bare>{_NAME})")
_TWO_TEXTS = re.compile(r"""(?<=["'])(\s*)(?=["'])""")


def value_edits(site: Site) -> Iterator[Edit]:
    for node, parent in site.parents.items():
        match node:
            case _ if isinstance(parent, ast.Expr) and isinstance(node, ast.Constant):
                pass  # a docstring
            case ast.Constant(bool() | None):
                yield from _truth(node, site)
            case ast.Constant(int(number) | float(number)):
                yield from _number(node, number, site)
            case ast.Constant(str(text)) if not isinstance(parent, ast.JoinedStr):
                yield from _wording(node, site)
                yield from _short_text(node, text, site)
            case ast.JoinedStr() if not isinstance(parent, ast.FormattedValue):
                yield from _wording(node, site)
                yield from _braces(node, site)
            case ast.List() | ast.Tuple() | ast.Set():
                yield from _items(node, site)
            case ast.Slice(ast.Name(start), ast.Name() | ast.Constant() as end):
                text = f"{start} + {site.source.of(end)}"
                yield site.source.replace(end, text, causes.VALUE.about(site.source.of(end)), 2)
            case ast.Dict(keys=[]):
                yield site.source.replace(node, "[]", causes.VALUE.about("{}"), 1)
            case ast.Dict():
                yield from _missing_key(node, site)
                for first, second in pairwise(node.values):
                    yield site.source.exchange(first, second, causes.ITEMS, 0.5)
            case ast.Name(name) if node in getattr(parent, "keys", ()):
                weight = 20 if "KeyError" in site.evidence.mentioned else 0.5
                yield site.source.replace(node, repr(name), causes.QUOTES.about(name), weight)
        yield from _one_more_or_less(node, site)


def _truth(node: ast.Constant, site: Site) -> Iterator[Edit]:
    if isinstance(site.parents[node], ast.While):
        return
    others = ["0", "[]", "False", "''"] if node.value is None else [str(not node.value)]
    for other in others:
        is_due = node.value is None and site.evidence.mixed_up.get("None") == other
        weight = 8 if is_due else 1 / len(others)
        yield site.source.replace(node, other, causes.VALUE.about(node.value), weight)


def _number(node: ast.Constant, number: float, site: Site) -> Iterator[Edit]:
    replace, cause = site.source.replace, causes.VALUE.about(number)
    others = dict.fromkeys(site.evidence.numbers[:8], 0.5)
    is_index = isinstance(site.parents[node], ast.Subscript)
    others |= {0: 0.3, 1: 0.3, -1: 0.3} if is_index else {0: 0.2}
    others |= dict.fromkeys((int(number) + 1, int(number) - 1), 1)
    if (due := site.evidence.mixed_up.get(str(number), "")).isdecimal():
        others[int(due)] = 2
    for other, weight in others.items():
        if other != number:
            yield replace(node, str(other), cause, weight)
    again = [n for n in site.scope.nodes if isinstance(n, ast.Constant) and n.value == number]
    if number > 1 and again[1:] and node is min(again, key=site.source.span):
        start, end = site.source.span(node)[0], max(map(site.source.span, again))[1]
        for step in (1, -1):
            text = re.sub(rf"\b{number}\b", str(number + step), site.source.text[start:end])
            yield site.source.replace((start, end), text, cause, 0.5)
    beside = _beside(node, site)
    yield from _asserted(node, site)
    is_with_text = any(site.type_of(other) is str for other in beside)
    yield replace(node, repr(str(number)), causes.TEXT_FOR_NUMBER, 20 if is_with_text else 0.1)
    if type(number) is int and site.scope.function and not beside:
        yield from (replace(node, empty, cause, 0.1) for empty in ('""', "[]"))


def _asserted(node: ast.Constant, site: Site) -> Iterator[Edit]:
    """The value that a failed assert met, for the one that it expects."""
    if site.crashed and isinstance(site.statement, ast.Assert):
        for met in (site.value(other) for other in _beside(node, site)):
            if type(met) is type(node.value) and met != node.value:
                cause = causes.VALUE.about(site.source.of(node))
                yield site.source.replace(node, repr(met), cause, 8)


def _beside(node: ast.expr, site: Site) -> list[ast.expr]:
    """What a value is compared with, or listed with."""
    parent = site.parents[node]
    if isinstance(parent, ast.Compare):
        return [parent.left, *parent.comparators]
    if isinstance(parent, ast.Dict) and node in parent.keys:
        return [key for key in parent.keys if key]
    return list(getattr(parent, "elts", ()))


def _one_more_or_less(node: ast.expr, site: Site) -> Iterator[Edit]:
    parent = site.parents[node]
    if isinstance(node, ast.Constant) or site.type_of(node) is not int:
        return
    if isinstance(getattr(node, "ctx", None), ast.Store) or isinstance(parent, ast.Expr):
        return
    counts = isinstance(parent, ast.Subscript | ast.Slice | ast.FormattedValue) or (
        isinstance(parent, ast.Call) and getattr(parent.func, "id", "") in ("range", "str", "print")
    )
    for sign in "+-":
        text = f"({site.source.of(node)} {sign} 1)"
        yield site.source.replace(node, text, causes.OFF_BY_ONE, 1 if counts else 0.15)


def _wording(node: ast.expr, site: Site) -> Iterator[Edit]:
    source, written = site.source, site.source.of(node)
    if re.match(r"""["'].*\{[^\W\d].*\}""", written, re.DOTALL):
        is_format = isinstance(site.parents[node], ast.Attribute)
        yield source.replace(node, f"f{written}", causes.NO_F, 0.1 if is_format else 40)
    for line in _LINE_WITHOUT_F.finditer(written):
        start = source.span(node)[0] + line.end()
        yield source.replace((start, start), "f", causes.NO_F, 40)
    is_listed = isinstance(site.parents[node], ast.List | ast.Tuple | ast.Set | ast.Call)
    if is_listed and len(written) > 5:
        for gap in _TWO_TEXTS.finditer(written):
            text = f"{written[: gap.start()]}, {written[gap.end() :]}"
            yield source.replace(node, text, causes.NO_COMMA, 1 if "\n" in written else 30)
    expected, got = site.evidence.texts or (None, None)
    if expected and got and site.evidence.is_near_miss:
        for text, weight in _reworded(written, expected, got):
            # To write this run's player into the text would pass the check, and mend nothing.
            if not any(name in text and name not in written for name in site.evidence.typed):
                yield source.replace(node, text, causes.WORDING, weight)


def _braces(node: ast.JoinedStr, site: Site) -> Iterator[Edit]:
    """A variable's name came out where its value was due, as from f"total" or f"(total)"."""
    (expected, got), start = site.evidence.outcomes, site.source.span(node)[0]
    for found in _FIELD_OR_NAME.finditer(site.source.of(node)):
        name, shown = found["bracketed"] or found["bare"] or "", found[0]
        if name.partition(".")[0] in site.at_hand and got.count(shown) > expected.count(shown):
            span = start + found.start(), start + found.end()
            yield site.source.replace(span, f"{{{name}}}", causes.NO_BRACES.about(name), 30)


def _reworded(written: str, expected: str, got: str) -> Iterator[tuple[str, float]]:
    """The text as written, with those changes that would turn `got` into `expected`."""
    prefix = len(written) - len(written.lstrip("fF"))
    quote, inner = written[prefix], written[prefix + 1 : -1]
    steps = SequenceMatcher(None, got, expected, autojunk=False).get_opcodes()
    changes = [step[1:] for step in steps if step[0] != "equal"]
    if not changes:
        return
    first, last = changes[0], changes[-1]
    all_in_one = (first[0], last[1], first[2], last[3])
    for start, end, new_start, new_end in dict.fromkeys([first, all_in_one]):
        old, new = got[start:end], expected[new_start:new_end].replace(quote, f"\\{quote}")
        # The changed letters may stand at either edge of this text, or be all of it.
        for left, right in ((2, 2), (2, 0), (0, 2), (1, 0), (0, 1), (0, 0)):
            before, after = got[max(start - left, 0) : start], got[end : end + right]
            found = before + old + after
            if found and found in inner and (left or right or len(old) > 2 or inner == old):
                text = inner.replace(found, before + new + after, 1)
                yield f"{written[: prefix + 1]}{text}{quote}", 2 + 4 * (left + right)
                break
        else:
            if not inner and not old:
                yield f"{quote}{new}{quote}", 2
    if inner.strip() and inner.strip() in got and "{" not in inner:
        before, _, after = got.partition(inner.strip())
        if expected.startswith(before) and expected.endswith(after):
            yield repr(inner.replace(inner.strip(), expected[len(before) :].removesuffix(after))), 1


def _short_text(node: ast.Constant, text: str, site: Site) -> Iterator[Edit]:
    replace, cause = site.source.replace, causes.VALUE.about(site.source.of(node))
    if len(text) > 20:
        return
    if text.lstrip("-").isdecimal():
        is_with_number = any(site.type_of(other) is int for other in _beside(node, site))
        yield replace(node, str(int(text)), causes.TEXT_FOR_NUMBER, 20 if is_with_number else 1)
    if not text and isinstance(site.statement, ast.Assign | ast.Return):
        is_due = site.evidence.mixed_up.get("''") == "None"
        yield replace(node, "None", cause, 8 if is_due else 0.3)
    if text in ("True", "False", "None") or text in site.at_hand:
        yield replace(node, text, causes.QUOTES.about(text), 10)
    for name, kind in site.scope.globals.items():
        if isinstance(kind, EnumType) and text.upper() in kind.__members__:
            yield replace(node, f"{name}.{text.upper()}", causes.QUOTES.about(text), 20)
    yield from _asserted(node, site)
    others = _texts_around(site)
    if site.crashed and isinstance(parent := site.parents[node], ast.Subscript):
        keys = site.value(parent.value)
        if type(keys) is dict and text not in keys:
            yield from (replace(node, repr(key), cause, 8) for key in list(keys)[:6])
    for other in dict.fromkeys([text.lower(), text.upper(), text.strip(), lookalike(text, others)]):
        if other not in (text, None):
            yield replace(node, repr(other), cause, 1.5 if other in others else 0.3)
    for met in (site.value(other) for other in _beside(node, site)):
        if isinstance(site.parents[node], ast.Compare) and type(met) is str and met != text:
            yield replace(node, repr(met), cause, 8 if lookalike(text, [met]) else 0.3)
    is_listed = isinstance(site.parents[node], ast.List | ast.Tuple | ast.Dict)
    for other in [other for other in others if other != text and " " not in text][:8]:
        yield replace(node, repr(other), cause, 0.05 if is_listed else 0.2)
    if text in ("w", "a", "r"):
        yield replace(node, '"a"' if text == "w" else '"w"', cause, 0.5)
    if len(text) > 1 and isinstance(site.parents[node], ast.Compare) and text.isalnum():
        yield replace(node, repr(list(text)), causes.COMPARISON, 1)


def _texts_around(site: Site) -> list[str]:
    """The short texts that the variables hold, the check mentions or the function has."""
    mentioned = [found[2] for found in _QUOTED.finditer(site.evidence.words)]
    held = [value for value in site.at_hand.values() if type(value) is str]
    written = [node.value for node in site.scope.nodes if isinstance(node, ast.Constant)]
    texts = dict.fromkeys(text for text in (*held, *mentioned, *written) if type(text) is str)
    return [text for text in texts if len(text) <= 20]


def _missing_key(node: ast.Dict, site: Site) -> Iterator[Edit]:
    if found := re.match(r"KeyError: (.+)", site.evidence.words):
        at = site.source.span(node)[0] + 1
        values = [*map(str, site.evidence.numbers[:3]), *map(site.source.of, node.values[::-1])]
        for value in list(dict.fromkeys(values))[:8]:
            item = f"{found[1]}: {value}, "
            yield site.source.replace((at, at), item, causes.ITEMS, 5, node.end_lineno or 0)


def _items(node: ast.List | ast.Tuple | ast.Set, site: Site) -> Iterator[Edit]:
    source, items = site.source, [site.source.of(item) for item in node.elts]
    parent = site.parents[node]
    if isinstance(node, ast.List) and not items and "indices" in site.evidence.mentioned:
        yield source.replace(node, "{}", causes.VALUE.about("[]"), 8)
    if isinstance(getattr(node, "ctx", None), ast.Store):
        for first, second in pairwise(node.elts):
            yield source.exchange(first, second, causes.OPERAND_ORDER, 1)
        return
    if isinstance(node, ast.Tuple) and isinstance(parent, ast.Return | ast.Assign | ast.Call):
        for gap in (" ", ""):
            yield source.replace(node, as_one_text(items, gap), causes.TUPLE, 10 if items else 0)
    opening, closing = "()" if isinstance(node, ast.Tuple) else "[]"

    def having(others: list[str], weight: float) -> Edit:
        return source.replace(node, f"{opening}{', '.join(others)},{closing}", causes.ITEMS, weight)

    if isinstance(node, ast.Tuple | ast.Set):
        cause = causes.VALUE.about(source.of(node))
        yield source.replace(node, f"[{', '.join(items)}]", cause, 0.5)
    if len(items) == 1 and isinstance(text := site.value(node.elts[0]), str) and text[1:]:
        yield having([repr(part.strip()) for part in (text.split(",") if "," in text else text)], 5)
    if len(items) == 1:
        yield source.replace(node, items[0], causes.NEEDLESS_STEP.about("[…]"), 0.5)
    else:
        for at in range(len(items)):
            yield having(items[:at] + items[at + 1 :], 1.5 / len(items))
    values = [site.value(item) for item in node.elts]
    if len(items) in (2, 3):
        for first, second in pairwise(node.elts):
            yield source.exchange(first, second, causes.OPERAND_ORDER, 1.5)
    if items and all(type(value) is str for value in values):
        for other in [other for other in _texts_around(site) if other not in values][:6]:
            yield having([*items, repr(other)], 0.5)
