"""Turns answers into features: small things that two pieces of work can be found to share."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from typing import Literal

from cardclass.errors import Unreadable
from cardclass.results import Report
from cardclass.runtime.source import Function, walk
from cardclass.runtime.statements import parse_code
from cardclass.runtime.submission import Submission
from cardclass_grader.similarity.answers import Passage, answers_in
from cardclass_grader.similarity.collect import Entry
from cardclass_grader.similarity.lesson import Lesson
from cardclass_grader.similarity.normalize import normalize
from cardclass_grader.similarity.quick_scan import Signs
from cardclass_grader.similarity.shapes import Shape, Shaper
from cardclass_grader.similarity.wording import (
    misspellings_of,
    phrases,
    sentences,
    texts_in,
    words_of,
)

#: "code" is a statement in its normal form, and "form" the same statement as it is written.
Kind = Literal["code", "form", "comment", "message", "prose", "spelling", "name", "mistake"]


@dataclass(frozen=True, slots=True, eq=False)
class Feature:
    kind: Kind
    #: What is looked for in other work: a statement's shapes, a sentence's phrases, or a word.
    keys: tuple[str, ...]
    #: What to call it on the page. Code is shown in place.
    text: str = ""
    lines: range = range(0)
    #: For code: the key of the statement before, and that of the two in a row.
    previous: str = ""
    sequence: str = ""


@dataclass(eq=False)
class Profile:
    """The features of one piece of work, without those that the lesson gives."""

    entry: Entry
    signs: Signs
    passages: dict[Passage, list[Feature]]
    #: The ways in which its checks fail.
    mistakes: list[Feature]
    #: Those of all its features.
    keys: set[str]

    @property
    def is_blank(self) -> bool:
        return not (self.of_kind("code") or self.of_kind("prose"))

    @cached_property
    def statements(self) -> frozenset[str]:
        return frozenset(feature.keys[0] for feature in self.of_kind("code"))

    @cached_property
    def details(self) -> frozenset[str]:
        """Which statements follow one another, and how each is written."""
        in_a_row = {feature.sequence for feature in self.of_kind("code")}
        return frozenset(self.keys & (in_a_row | {f.keys[0] for f in self.of_kind("form")}))

    def of_kind(self, kind: Kind) -> list[Feature]:
        return [f for found in self.passages.values() for f in found if f.kind == kind and f.keys]


class Profiler:
    """Makes the profiles of a class, and leaves out of each what its lesson gives."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, words = lesson, words_of(lesson.text)
        self._identifiers = frozenset(re.findall(r"\w+", lesson.text))
        self._misspellings, self._phrases = misspellings_of(set(words)), set(phrases(words))
        text = f" {' '.join(words)} "
        self._is_quoted = cache(lambda sentence: f" {sentence} " in text)
        named = _defined_in(answers_in(lesson.reference, lesson).values())[1] & self._identifiers
        #: The members that the lesson names, and that a copy must therefore keep.
        self._members = {name for name in named if not name.startswith("_")} | lesson.asked_for
        statements = parse_code(Submission(list(lesson.given))).statements
        given = ast.Module([statement.node for statement in statements], [])
        shaper = self._shaper([given])
        self._given = _keys_of([*map(_code, shaper.shapes(given.body)), *_code_in(given, shaper)])

    def profile(self, entry: Entry, submission: Submission) -> Profile:
        """Raises Unreadable for code that is too long or too deep."""
        try:
            answers = answers_in(submission, self._lesson)
            shaper = self._shaper(answers.values())
            passages = {each: self._features(each, tree, shaper) for each, tree in answers.items()}
        except RecursionError:
            raise Unreadable("The code is too deeply nested to compare.") from None
        mistakes = list(_mistakes(entry.report))
        keys = _keys_of(chain(mistakes, *passages.values())) - self._given
        return Profile(entry, Signs.of(submission, self._lesson), passages, mistakes, keys)

    def _shaper(self, trees: Iterable[ast.AST]) -> Shaper:
        """It keeps the names that the student did not choose."""
        names, members = _defined_in(trees)
        asked_for = self._lesson.asked_for
        return Shaper(
            lambda name: name in asked_for or (name not in names and hasattr(builtins, name)),
            lambda name: name in self._members or name not in members or name.endswith("__"),
        )

    def _features(self, passage: Passage, tree: ast.Module, shaper: Shaper) -> list[Feature]:
        found = []
        for kind, text, first_line in texts_in(passage, tree):
            for sentence, lines in sentences(text, first_line):
                words = words_of(sentence)
                if keys := self._own_phrases(words):
                    found.append(Feature(kind, keys, sentence, lines))
                found += self._misspelt(words, lines)
        for name, line in _chosen_names(tree).items():
            if name not in self._identifiers:
                lines = range(line, line + 1)
                found.append(Feature("name", (sys.intern(f"name {name}"),), name, lines))
                found += self._misspelt(words_of(name), lines)
        for feature in _code_in(tree, shaper):  # last, since it changes the tree
            if not _keys_of([feature]) <= self._given:
                keys = tuple(key for key in feature.keys if key not in self._given)
                found.append(replace(feature, keys=keys))
        return found

    def _own_phrases(self, words: list[str]) -> tuple[str, ...]:
        """None of a sentence that is mostly the lesson's."""
        if len(words) < 2 or self._is_quoted(" ".join(words)):
            return ()
        found = phrases(words)
        own = [phrase for phrase in found if phrase not in self._phrases]
        return tuple(map(sys.intern, own)) if 2 * len(own) > len(found) else ()

    def _misspelt(self, words: list[str], lines: range) -> Iterator[Feature]:
        for word in words:
            if word in self._misspellings:
                yield Feature("spelling", (sys.intern(f"spelling {word}"),), word, lines)


def _code_in(tree: ast.Module, shaper: Shaper) -> Iterator[Feature]:
    for shape in shaper.shapes(tree.body):
        yield Feature("form", (sys.intern(f"written {shape.whole}"),), "", shape.lines)
    yield from map(_code, shaper.shapes(normalize(tree).body))


def _code(shape: Shape) -> Feature:
    sequence = shape.previous and sys.intern(f"{shape.previous} then {shape.whole}")
    previous = sys.intern(shape.previous.removeprefix("in "))
    return Feature("code", (shape.whole, *shape.expressions), "", shape.lines, previous, sequence)


def _keys_of(features: Iterable[Feature]) -> set[str]:
    return {key for feature in features for key in (*feature.keys, feature.sequence) if key}


def _mistakes(report: Report | None) -> Iterator[Feature]:
    for result in report.results if report else ():
        if result.status == "failed" and (finding := result.finding):
            got = finding.difference.got if finding.difference else ""
            key = sys.intern(f"fails {result.id} {finding.summary} {got}")
            yield Feature("mistake", (key,), result.claim)


def _defined_in(trees: Iterable[ast.AST]) -> tuple[set[str], set[str]]:
    """The variables, and the members and functions, to which the code gives a value."""
    names, members = set[str](), set[str]()
    for node in chain.from_iterable(map(walk, trees)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            members.add(node.attr)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, Function):
            members.add(node.name)
        elif isinstance(node, ast.ClassDef):
            fields = [each for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign)]
            members |= _defined_in(fields)[0]
    return names, members


def _chosen_names(tree: ast.AST) -> dict[str, int]:
    """Each with a line on which it is given a value."""
    found: dict[str, int] = {}
    for node in walk(tree):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
                | ast.FunctionDef(name=name)
            ):
                found.setdefault(name, node.lineno)
    return found
