"""Turns answers into traits: small things that two pieces of work can be found to share."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

from cardclass.errors import Unreadable
from cardclass.results import Report
from cardclass.runtime.source import Function, walk
from cardclass.runtime.statements import parse_code
from cardclass.runtime.submission import Submission
from cardclass_grader.similarity.answers import Passage, answers_in
from cardclass_grader.similarity.lesson import Lesson
from cardclass_grader.similarity.normalize import in_usual_form
from cardclass_grader.similarity.shapes import Shape, Shaper
from cardclass_grader.similarity.wording import Speller, phrases, sentences_in, words_of

Kind = Literal["code", "form", "comment", "message", "prose", "spelling", "name", "mistake"]


@dataclass(frozen=True, slots=True)
class Trait:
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
    """The traits of one piece of work, without those that the lesson gives."""

    passages: list[tuple[Passage, list[Trait]]] = field(default_factory=list)
    #: The ways in which its checks fail.
    mistakes: list[Trait] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)

    @property
    def is_blank(self) -> bool:
        return not (self.of_kind("code") or self.of_kind("prose"))

    @cached_property
    def statements(self) -> frozenset[str]:
        return frozenset(trait.keys[0] for trait in self.of_kind("code"))

    @cached_property
    def details(self) -> frozenset[str]:
        """Which statements follow one another, and how each is written."""
        in_a_row = (trait.sequence for trait in self.of_kind("code"))
        return frozenset(self.keys & {*in_a_row, *(t.keys[0] for t in self.of_kind("form"))})

    def of_kind(self, kind: Kind) -> list[Trait]:
        return [t for _, traits in self.passages for t in traits if t.kind == kind and t.keys]


class Profiler:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._identifiers = frozenset(re.findall(r"\w+", lesson.text))
        self._speller = Speller(words_of(lesson.text))
        self._text = f" {' '.join(words_of(lesson.text))} "
        self._phrases = frozenset(phrases(words_of(lesson.text)))
        self._is_quoted = cache(lambda words: f" {words} " in self._text)
        reference = [node for _, nodes in answers_in(lesson.reference, lesson) for node in nodes]
        #: The members that the lesson names, and that a copy must therefore keep.
        named = _defined_in(reference)[1] & self._identifiers
        self._members = {name for name in named if not name.startswith("_")}
        given = [s.node for s in parse_code(Submission(list(lesson.given))).statements]
        shaper = self._shaper(given)
        shapes = list(shaper.shapes(given))
        written = [_as_written(shape) for shape in shapes]
        shapes += shaper.shapes(in_usual_form(given))
        self.given = frozenset(k for t in (*written, *map(_code, shapes)) for k in _keys_of(t))

    def profile(self, submission: Submission, report: Report | None = None) -> Profile:
        """Raises Unreadable for code that is too long or too deep."""
        try:
            answers = answers_in(submission, self._lesson)
            shaper = self._shaper([node for _, nodes in answers for node in nodes])
            profile = Profile(
                [(each, self._traits(each, nodes, shaper)) for each, nodes in answers]
            )
        except RecursionError:
            raise Unreadable("The code is too deeply nested to compare.") from None
        profile.mistakes = list(_mistakes(report))
        for traits in (profile.mistakes, *(traits for _, traits in profile.passages)):
            profile.keys.update(key for trait in traits for key in _keys_of(trait))
        profile.keys -= self.given
        return profile

    def _shaper(self, nodes: Sequence[ast.stmt]) -> Shaper:
        names, members = _defined_in(nodes)
        asked_for = self._lesson.asked_for
        return Shaper(
            lambda name: name in asked_for or (name not in names and hasattr(builtins, name)),
            lambda name: (
                name in self._members
                or name in asked_for
                or name not in members
                or name[-2:] == "__"
            ),
        )

    def _traits(self, passage: Passage, nodes: Sequence[ast.stmt], shaper: Shaper) -> list[Trait]:
        traits = []
        for kind, text, lines in sentences_in(passage, nodes):
            words = words_of(text)
            if keys := self._own_phrases(words):
                traits.append(Trait(kind, keys, text, lines))
            traits += self._misspellings(words, lines)
        for name, line in _chosen_names(nodes).items():
            if name not in self._identifiers:
                lines = range(line, line + 1)
                traits.append(Trait("name", (sys.intern(f"name {name}"),), name, lines))
                traits += self._misspellings(words_of(name), lines)
        code = [_as_written(shape) for shape in shaper.shapes(nodes)]
        # Last, since it changes the statements.
        code += map(_code, shaper.shapes(in_usual_form(nodes)))
        return traits + [
            replace(trait, keys=tuple(key for key in trait.keys if key not in self.given))
            for trait in code
            if not self.given.issuperset(_keys_of(trait))
        ]

    def _own_phrases(self, words: list[str]) -> tuple[str, ...]:
        """None of a sentence that is mostly the lesson's."""
        if len(words) < 2 or self._is_quoted(" ".join(words)):
            return ()
        found = phrases(words)
        own = [phrase for phrase in found if phrase not in self._phrases]
        return tuple(map(sys.intern, own)) if 2 * len(own) > len(found) else ()

    def _misspellings(self, words: list[str], lines: range) -> Iterator[Trait]:
        for word in filter(self._speller.is_misspelt, words):
            yield Trait("spelling", (sys.intern(f"spelling {word}"),), word, lines)


def _as_written(shape: Shape) -> Trait:
    return Trait("form", (sys.intern(f"written {shape.whole}"),), "", shape.lines)


def _code(shape: Shape) -> Trait:
    sequence = shape.previous and sys.intern(f"{shape.previous} then {shape.whole}")
    previous = sys.intern(shape.previous.removeprefix("in "))
    return Trait("code", (shape.whole, *shape.expressions), "", shape.lines, previous, sequence)


def _keys_of(trait: Trait) -> tuple[str, ...]:
    return (*trait.keys, trait.sequence) if trait.sequence else trait.keys


def _mistakes(report: Report | None) -> Iterator[Trait]:
    for result in report.results if report else ():
        if result.status == "failed" and (finding := result.finding):
            got = finding.difference.got if finding.difference else ""
            key = sys.intern(f"fails {result.id} {finding.summary} {got}")
            yield Trait("mistake", (key,), result.claim)


def _defined_in(nodes: Iterable[ast.AST]) -> tuple[set[str], set[str]]:
    """The variables, and the members and functions, to which the code gives a value."""
    names, members = set[str](), set[str]()
    for node in (node for tree in nodes for node in walk(tree)):
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                names.add(node.id)
        elif isinstance(node, ast.Attribute):
            if isinstance(node.ctx, ast.Store):
                members.add(node.attr)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, Function):
            members.add(node.name)
        elif isinstance(node, ast.ClassDef):
            fields = [each for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign)]
            members |= _defined_in(fields)[0]
    return names, members


def _chosen_names(nodes: Iterable[ast.AST]) -> dict[str, int]:
    """Each with a line on which it is given a value."""
    found: dict[str, int] = {}
    for node in (node for tree in nodes for node in walk(tree)):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
                | ast.FunctionDef(name=name)
            ):
                found.setdefault(name, node.lineno)
    return found
