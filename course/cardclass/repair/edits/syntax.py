"""Edits that make a cell valid Python again: of one sign or word, or of the indentation."""

import ast
import keyword
import re
import warnings
from collections.abc import Iterator

from cardclass.feedback import causes
from cardclass.feedback.names import lookalike
from cardclass.repair.edits.source_text import Edit, SourceText

_TOKEN = re.compile(r"""\w+|[-+*/=!<>&|~]+|\.+|\S""")
#: What is written for what, from mathematics, other languages or a word processor.
_MEANT = {
    "=": ["==", ":"], "==": ["="], "===": ["=="], "=<": ["<="], "=>": [">="], "<>": ["!="],
    "=!": ["!="], "&&": ["and"], "||": ["or"], "!": ["not "], "++": ["+= 1"], "--": ["-= 1"],
    ";": [":", ","], ".": [","], ",": ["."], ")": ["]"], "]": [")"], "}": [")", "]"], "{": [":"],
    "'": ['"', "\\'"], '"': ["'"], "“": ['"'], "”": ['"'], "’": ["'"], "else": ["elif"],
    "elif": ["else", "if"], "then": [":"], "function": ["def"], "~=": ["!="], "or": ["|"],
    "..": [".", "+"], "do": [":"], "def": ["class"], "elseif": ["elif"], "elsif": ["elif"],
}  # fmt: skip
_LEFT_OUT = {
    ":": "a colon is missing",
    ")": "a bracket is not closed",
    "]": "a bracket is not closed",
    "}": "a bracket is not closed",
    "(": "a bracket is not opened",
    '"': "a quote is missing",
    "'": "a quote is missing",
    ",": "something is missing between two values",
    " +": "something is missing between two values",
    "()": "its brackets are missing",
    " in": "a word is missing",
    "def ": "a word is missing",
}
_LINES_BEFORE = 3
_MOST_GIVEN = 6
#: Some hundred edits of a usual cell, and fewer of a long one.
_MOST_CHARACTERS_PARSED = 2_000_000


def syntax_edits(source: SourceText) -> list[Edit]:
    """The likeliest that leave no error, or else one that leaves only an error further down."""
    if (error := _error_in(source.text)) is None:
        return []
    whole, partial = [], []
    for edit in _near(error, source)[: _MOST_CHARACTERS_PARSED // len(source.text)]:
        if (left := _error_in(edit.applied_to(source.text))) is None:
            whole.append(edit)
        elif (left.lineno or 0) > (error.lineno or 0) + 1:
            partial.append(edit)
        if len(whole) == _MOST_GIVEN:
            break
    return whole or partial[:1]


def _error_in(text: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            # Only compiling finds a `return` outside a function, or a `break` outside a loop.
            compile(text, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError, ValueError):
        return SyntaxError("the code is too deeply nested to read")
    return None


def _near(error: SyntaxError, source: SourceText) -> list[Edit]:
    """Those that may mend the error, the likeliest first."""
    at = min(error.lineno or 1, len(source.lines))
    filled = [n for n in range(at, 0, -1) if source.lines[n - 1].partition("#")[0].strip()]
    edits: list[Edit] = []
    lines = list(enumerate(filled[: _LINES_BEFORE + 1]))
    if "unindent" in error.msg:  # The head of the block above may be what is out of line.
        depth = _depth(source.lines[at - 1])
        lines += [(0, n) for n in filled if _depth(source.lines[n - 1]) < depth][:1]
    for distance, line in lines:
        is_indent = isinstance(error, IndentationError) or "outside" in error.msg
        found = [(edit, 10 if is_indent else 0.5) for edit in _indentation(source, line)]
        found += [(edit, 1) for edit in _signs(source, line, error.msg)]
        edits += [edit._replace(weight=edit.weight * w / 4**distance) for edit, w in found]
    return sorted(edits, key=lambda edit: -edit.weight)


def _signs(source: SourceText, line: int, message: str) -> Iterator[Edit]:
    start, text = source.offset(line), source.lines[line - 1]
    code = re.sub(r"""\s+#[^"']*$""", "", text).rstrip()
    tokens = list(_TOKEN.finditer(code))

    def put(first: int, last: int, new: str, words: str, weight: float) -> Edit:
        span = start + first, start + last
        return source.replace(span, new, causes.SYNTAX.about(words), weight)

    for token in tokens:
        word, wrong = token[0], f"`{token[0]}` is not what Python expects there"
        for meant in [*_MEANT.get(word, ()), *filter(None, [lookalike(word, keyword.kwlist)])]:
            yield put(*token.span(), meant, wrong, 3)
        weight = 0.3 if word.isalnum() else 1
        yield put(*token.span(), "", f"`{word}` does not belong there", weight)
    for count, token in enumerate(reversed(tokens)):
        for sign, words in _LEFT_OUT.items():
            weight = (4 if f"'{sign}'" in message else 2) * 0.8**count
            at = tokens[0].start() if sign == "def " else token.end()
            yield put(at, at, sign, words, weight)
            if sign in "\"'(":
                yield put(token.start(), token.start(), sign, words, weight / 2)
    if "loop" in message and (leaving := re.search(r"\b(break|continue)\b", code)):
        yield put(*leaving.span(), "return", "", 20)._replace(cause=causes.WRONG_EXIT)
    if "unterminated" in message:
        yield put(len(text), len(text) + 1, " ", "a text in quotes has to end on its own line", 1)
    for pattern, meant, words in (
        (r"(.*[^=!<>])=([^=].*[^=!<>])=(?!=)", r"\1==\2==", "`=` is not what Python expects there"),
        (r"\belse\s+if\b", "elif", "Python has one word for “else if”"),
        (r"\belse\b.+:$", "else:", "`else` takes no condition"),
        (r"\bprint\s+([^(].*)", r"print(\1)", "its brackets are missing"),
        (r"[“”](.*)[“”]", r'"\1"', "its quotes are curly"),
        (r"'(.*'.*)'", r'"\1"', "an apostrophe ends its text too soon"),
    ):
        if found := re.search(pattern, code):
            yield put(*found.span(), found.expand(meant), words, 5)


def _indentation(source: SourceText, line: int) -> Iterator[Edit]:
    """The line is moved to a depth that the cell knows: alone, with its block, or with the rest."""
    depth = _depth(source.lines[line - 1])
    filled = [n for n, text in enumerate(source.lines, 1) if n > line and text.strip()]
    ends = {
        line + 1: 1.0,
        next((n for n in filled if _depth(source.lines[n - 1]) <= depth), len(source.lines)): 0.9,
        next((n for n in filled if _depth(source.lines[n - 1]) < depth), len(source.lines)): 0.8,
    }
    above = [_depth(text) for text in source.lines[: line - 1] if text.strip()] or [0]
    cause = causes.INDENTATION.about("it does not line up with the block that it belongs to")
    for other in dict.fromkeys([above[-1] + 4, *reversed(above)]):
        for end, weight in ends.items():
            lines = [text.expandtabs(4) for text in source.lines[line - 1 : end - 1]]
            moved = "".join(
                f"{' ' * (_depth(text) + other - depth)}{text.lstrip()}\n" for text in lines
            )
            nearness = 1 / (1 + abs(other - depth) / 4)
            span = source.offset(line), source.offset(end)
            yield source.replace(span, moved, cause, weight * nearness)


def _depth(text: str) -> int:
    text = text.expandtabs(4)
    return len(text) - len(text.lstrip())
