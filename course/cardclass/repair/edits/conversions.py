"""Edits that make something else of a value: a number of a text, a part of a whole."""

import ast
from collections.abc import Iterator

from cardclass.feedback import causes
from cardclass.repair.edits.site import (
    UNKNOWN,
    Site,
    is_students_object,
    members_of,
    names_in_code,
    parameter_count,
)
from cardclass.repair.edits.source_text import Edit
from cardclass.runtime.source import name_of

_VALUES = ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.BinOp
_KEEPS = ast.Compare | ast.Return | ast.Assign | ast.AugAssign | ast.Attribute | ast.For
_SHOWS = ("append", "insert", "print", "join")
_HANDED_ON: dict[type, float] = {ast.Return: 100, ast.Assign: 25, ast.Call: 25}
#: What the value becomes, with {} for the value as it is written; the cause; and the weight.
Conversion = tuple[str, causes.Cause, float]


def conversion_edits(site: Site) -> Iterator[Edit]:
    if isinstance(site.statement, ast.For):
        yield from _looped_over(site.statement.iter, site)
    for node, parent in site.parents.items():
        yield from _made_an_object(node, site)
        if not (isinstance(node, _VALUES) and site.is_used(node)) or isinstance(parent, ast.Expr):
            continue
        text = site.source.of(node)
        if callable(site.value(node)) or text == "self":
            continue
        # A value of another type mostly crashes, unless it is only compared, kept or shown.
        is_kept = isinstance(parent, _KEEPS) or name_of(getattr(parent, "func", parent)) in _SHOWS
        is_kept |= isinstance(parent, ast.FormattedValue) and is_students_object(site.value(node))
        urgency = 4 if site.crashed else 1 if is_kept or site.evidence.crash else 0.1
        yield from _looked_up(node, site)
        yield from _without_its_last_part(node, site, min(urgency, 1))
        for kind in (_of_text, _of_number, _of_collection, _of_object, _after_a_crash):
            for pattern, cause, weight in kind(node, site):
                new = pattern.format(text)
                yield site.source.replace(node, new, cause.about(text), weight * urgency)


def _looked_up(node: ast.expr, site: Site) -> Iterator[Edit]:
    """A key or a position is handed on, or an object made anew of it, where its item is needed."""
    is_made = site.makes_an_object(node)
    key = node.args[0] if isinstance(node, ast.Call) and is_made and node.args else node
    if not isinstance(key, ast.Name) or not (is_made or isinstance(site.parents[node], ast.Call)):
        return
    value, cause = site.value(key), causes.KEY_FOR_ITEM.about(site.source.of(node))
    for name, whole in site.at_hand.items():
        if type(value) is list and type(whole) is int and site.loop and not is_made:
            part = causes.WHOLE_FOR_PART.about(key.id)
            yield site.source.replace(node, f"{key.id}[{name}]", part, 2)
        is_key = type(whole) is dict and type(value) is str and value in whole
        if is_key or (type(whole) is list and type(value) is int and site.loop):
            yield site.source.replace(node, f"{name}[{key.id}]", cause, 3 if is_key else 1)


def _made_an_object(node: ast.expr, site: Site) -> Iterator[Edit]:
    """A value of the plain type that lacked an attribute is kept, or handed on."""
    plain, attribute = site.evidence.lacking
    if not plain or site.type_of(node).__name__ != plain:
        return
    parent, text = site.parents[node], site.source.of(node)
    is_kept = isinstance(parent, ast.Assign) and node is parent.value
    if not (is_kept or node in getattr(parent, "args", ())):
        return
    if isinstance(node, ast.Attribute) and attribute in members_of(site.value(node.value)):
        whole = site.source.of(node.value)
        yield site.source.replace(node, whole, causes.PART_FOR_WHOLE.about(whole), 30)
    for name, kind in site.scope.globals.items():
        members = vars(kind) if type(kind) is type else {}
        if attribute in members or attribute in names_in_code(members.get("__init__")):
            made = f"{name}({text.removeprefix('[]')})"
            yield site.source.replace(node, made, causes.PLAIN_FOR_OBJECT.about(text), 8)


def _looped_over(looped: ast.expr, site: Site) -> Iterator[Edit]:
    """`songs` for `range(len(songs))`, or `range(count)` for `count`."""
    source, text = site.source, site.source.of(looped)
    match looped:
        case ast.Call(
            ast.Name("range"),
            [ast.Call(ast.Name("len"), [items])]
            | [ast.Constant(0), ast.Call(ast.Name("len"), [items])]
            | [ast.Constant(0), ast.Call(ast.Name("len"), [items]), ast.Constant(1)],
        ):
            weight = 100 if "'int' object" in site.evidence.words else 0.5
            yield source.replace(looped, source.of(items), causes.POSITIONS_ONLY, weight)
        case _ if site.type_of(looped) is int:
            yield source.replace(looped, f"range({text})", causes.NOT_A_RANGE.about(text), 40)


def _without_its_last_part(node: ast.expr, site: Site, urgency: float) -> Iterator[Edit]:
    if not isinstance(node, ast.Attribute | ast.Subscript):
        return
    replace, whole = site.source.replace, site.source.of(node.value)
    cause = causes.PART_FOR_WHOLE.about(whole)
    if site.crashed and isinstance(node, ast.Attribute) and site.type_of(node.value) is dict:
        yield replace(node, f"{whole}[{node.attr!r}]", causes.DOT_OR_KEY, 40)
    if site.crashed and isinstance(node, ast.Subscript) and "subscriptable" in site.evidence.words:
        name = site.source.of(node.slice).strip("'\"")
        yield replace(node, f"{whole}.{name}", causes.DOT_OR_KEY, 20)
    if isinstance(node, ast.Attribute):
        if not isinstance(site.parents[node], ast.Attribute):
            yield replace(node, whole, cause, 0.03 if whole == "self" else 0.4 * urgency)
    elif isinstance(node.slice, ast.Slice):
        yield replace(node, whole, cause, 0.5)
    elif site.type_of(node.value) is dict:
        key = site.source.of(node.slice)
        yield replace(node, key, causes.NEEDLESS_STEP.about(f"{whole}[…]"), 3)
        if site.crashed and "KeyError" in site.evidence.mentioned:
            yield replace(node, f"{whole}.get({key})", causes.NO_SUCH_KEY.about(key), 1)
    elif site.type_of(node.value) is list:
        yield replace(node, f"{whole}.pop({site.source.of(node.slice)})", causes.NOT_REMOVED, 0.8)


def _of_text(node: ast.expr, site: Site) -> Iterator[Conversion]:
    value, parent, text = site.value(node), site.parents[node], site.source.of(node)
    if type(value) is not str:
        return
    weight = 1.5 if value.strip().isdigit() else 0.15
    if value.strip().isdigit() and "'str'" in site.evidence.words:
        # Text that a sum trips over later is best turned into a number where it is handed on.
        weight = _HANDED_ON.get(type(parent), weight)
    yield "int({})", causes.TEXT_FOR_NUMBER, weight
    if "input(" in text and isinstance(parent, ast.Attribute):
        return  # The text that its method gives is tidied instead.
    is_untidy = value != value.strip().lower() and not isinstance(parent, ast.FormattedValue)
    for tidied in ("strip()", "lower()", "upper()", "strip().lower()"):
        if tidied not in text:
            yield f"({{}}).{tidied}", causes.UNTIDY, 1.2 if "input(" in text else 0.05 * is_untidy


def _of_number(node: ast.expr, site: Site) -> Iterator[Conversion]:
    if type(value := site.value(node)) in (int, float):
        yield "str({})", causes.TEXT_FOR_NUMBER, 0.7 if site.crashed else 0.1
        yield "abs({})", causes.SIGN, 5 if value < 0 else 0


def _of_collection(node: ast.expr, site: Site) -> Iterator[Conversion]:
    value, parent = site.value(node), site.parents[node]
    if type(value) not in (list, dict) or isinstance(parent, ast.Attribute):
        return
    yield "len({})", causes.WHOLE_FOR_PART, 0.2
    yield "{}[0]", causes.WHOLE_FOR_PART, 0.1
    yield "{}[-1]", causes.WHOLE_FOR_PART, 0.05
    is_printed = isinstance(parent, ast.Call) and name_of(parent.func) == "print"
    if is_printed or isinstance(parent, ast.List | ast.Tuple):
        yield "*{}", causes.NOT_UNPACKED, 3
    yield "{}.copy()", causes.NOT_COPIED, 0.3
    if type(value) is dict and isinstance(parent, ast.For | ast.comprehension):
        yield from ((f"{{}}.{view}()", causes.KEYS_ONLY, 5) for view in ("values", "items"))
    if type(value) is dict and not isinstance(parent, ast.Subscript):
        for key in [key for key in value if type(key) is str and key.isidentifier()][:4]:
            yield f"{{}}[{key!r}]", causes.WHOLE_FOR_PART, 1


def _of_object(node: ast.expr, site: Site) -> Iterator[Conversion]:
    value, parent = site.value(node), site.parents[node]
    if not is_students_object(value):
        return
    is_fine_as_it_is = isinstance(parent, ast.Attribute | ast.Compare)
    if is_fine_as_it_is and not site.crashed:
        return
    yield "str({})", causes.OBJECT_FOR_TEXT, 0 if is_fine_as_it_is else 0.7
    for name in members_of(value)[:20]:
        member = site.member(value, name)
        if not callable(member):
            weight = 4 if site.evidence.is_lacking(member) else 0.25
            yield f"{{}}.{name}", causes.WHOLE_FOR_PART, weight
        elif parameter_count(member) == 1:
            weight = 0 if isinstance(parent, ast.Attribute) else 0.3
            yield f"{{}}.{name}()", causes.WHOLE_FOR_PART, weight


def _after_a_crash(node: ast.expr, site: Site) -> Iterator[Conversion]:
    """The error names the types, where the recording may not know them."""
    value, mentioned = site.value(node), site.evidence.mentioned
    is_named = type(value).__name__ in mentioned and type(value).__module__ != "builtins"
    if site.crashed and (value is UNKNOWN or is_named or isinstance(node, ast.Subscript)):
        cause = causes.TEXT_FOR_NUMBER if "int" in mentioned else causes.OBJECT_FOR_TEXT
        yield "str({})", cause, 0.7
    if site.crashed and "list" in mentioned and type(value) is not list:
        yield "[{}]", causes.NOT_A_LIST, 1
