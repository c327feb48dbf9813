"""The words in an answer: its comments, its messages, and how it spells."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from cardclass.runtime.source import walk
from cardclass_grader.similarity.answers import Passage

_PHRASE_WORDS = 4
_SHORTEST_MISSPELLING = 5
# Strings are matched too, so that a "#" inside one starts no comment.
_COMMENT = re.compile(
    r"""#(.*)|('''|\"\"\")(?s:.*?)(?:\2|\Z)|(['"])(?:\\.|[^\\\n])*?(?:\3|$)""", re.M
)
#: Where `%` or `format` fills a value in. An f-string comes in pieces already.
_GAP = re.compile(r"%[sdi]|\{\d*\}")
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S))+")

TextKind = Literal["comment", "message", "prose"]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def phrases(words: Sequence[str]) -> list[str]:
    """Each run of a few words, so that a sentence is still found with a word changed."""
    starts = range(max(1, len(words) - _PHRASE_WORDS + 1))
    return [" ".join(words[start : start + _PHRASE_WORDS]) for start in starts]


def texts_in(passage: Passage, tree: ast.Module) -> Iterator[tuple[TextKind, str, int]]:
    """Each comment, string or written answer, with the line on which it begins."""
    if not passage.is_code:
        yield "prose", passage.text, passage.first_line
    elif "#" in passage.text:
        for found in _COMMENT.finditer(passage.text):
            above = passage.text.count("\n", 0, found.start())
            yield "comment", found[1] or "", passage.first_line + above
    docstrings = set()
    for node in walk(tree):
        if isinstance(node, ast.Expr):
            docstrings.add(node.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield "comment" if node in docstrings else "message", node.value, node.lineno


def sentences(text: str, first_line: int) -> Iterator[tuple[str, range]]:
    for number, line in enumerate(text.split("\n"), start=first_line):
        for piece in _GAP.split(line):
            for sentence in _SENTENCE.findall(piece):
                yield sentence.strip(), range(number, number + 1)


def misspellings_of(words: set[str]) -> set[str]:
    """Those of the lesson's words are enough, so no dictionary of its language is needed."""
    slips = {slip for word in words if word.isalpha() for slip in _slips(word)}
    return {slip for slip in slips - words if len(slip) >= _SHORTEST_MISSPELLING}


def _slips(word: str) -> Iterator[str]:
    """With a letter doubled, dropped, or swapped with the next. Other endings are grammar."""
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at] + word[at:]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if at < len(word) - 2:
            yield word[:at] + word[at + 1 :]
