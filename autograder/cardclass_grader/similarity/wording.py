"""The words in an answer: its comments, its messages, and how it spells."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from cardclass.runtime.source import walk
from cardclass_grader.similarity.answers import Passage

PHRASE_WORDS = 4
_SHORTEST_MISSPELLING = 5
# Strings are matched too, so that a "#" inside one starts no comment.
_COMMENT = re.compile(
    r"""#(.*)|('''|\"\"\")(?s:.*?)(?:\2|\Z)|(['"])(?:\\.|[^\\\n])*?(?:\3|$)""", re.M
)
#: Where `%` or `format` fills a value in. An f-string comes in pieces already.
_GAP = re.compile(r"%[sdi]|\{\d*\}")
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S))+")

Sentence = tuple[Literal["comment", "message", "prose"], str, range]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def phrases(words: Sequence[str]) -> list[str]:
    """Each run of a few words, so that a sentence is still found with a word changed."""
    starts = range(max(1, len(words) - PHRASE_WORDS + 1))
    return [" ".join(words[start : start + PHRASE_WORDS]) for start in starts]


def sentences_in(passage: Passage, nodes: Sequence[ast.stmt]) -> Iterator[Sentence]:
    if not passage.is_code:
        yield from _sentences("prose", passage.text, passage.first_line)
        return
    for found in _COMMENT.finditer(passage.text) if "#" in passage.text else ():
        if found[1]:
            line = passage.first_line + passage.text.count("\n", 0, found.start())
            yield from _sentences("comment", found[1], line)
    docstrings = set()
    for node in (node for tree in nodes for node in walk(tree)):
        if isinstance(node, ast.Expr):
            docstrings.add(node.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            is_comment = node in docstrings
            yield from _sentences("comment" if is_comment else "message", node.value, node.lineno)


def _sentences(
    kind: Literal["comment", "message", "prose"], text: str, first: int
) -> Iterator[Sentence]:
    for number, line in enumerate(text.split("\n"), start=first):
        for sentence in (each for piece in _GAP.split(line) for each in _SENTENCE.findall(piece)):
            yield kind, sentence.strip(), range(number, number + 1)


class Speller:
    """Knows the lesson's words, and so needs no dictionary of the lesson's language."""

    def __init__(self, words: Iterable[str]) -> None:
        known = set(words)
        self._slips = {slip for word in known for slip in _slips(word)} - known

    def is_misspelt(self, word: str) -> bool:
        return len(word) >= _SHORTEST_MISSPELLING and word in self._slips


def _slips(word: str) -> Iterator[str]:
    """With a letter doubled, dropped, or swapped with the next. Other endings are grammar."""
    for at in range(1, len(word) - 1) if word.isalpha() else ():
        yield word[:at] + word[at] + word[at:]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if at < len(word) - 2:
            yield word[:at] + word[at + 1 :]
