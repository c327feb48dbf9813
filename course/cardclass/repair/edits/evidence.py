"""What a failure and its recording tell the edits."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardclass.feedback.provenance import are_alike
from cardclass.feedback.recording import Position, Recording
from cardclass.repair.edits.source_text import SourceText, is_read
from cardclass.runtime.source import Function, name_of, walk

_GAVE = re.compile(r"gave (.+), expected (.+)")


@dataclass
class Evidence:
    """All that is known of one failure."""

    sources: Sequence[SourceText]
    #: The globals of each file.
    globals: Mapping[str, Mapping[str, Any]]
    recording: Recording
    #: The line at which the code raised an error, if it did.
    crash: Position | None
    #: Whether it had to be stopped instead.
    ran_away: bool
    #: The check's claim, the code that it ran, and its words on what came back.
    words: str
    #: The expected text and the student's, where two texts differ.
    texts: tuple[str | None, str | None] | None
    #: The class, function or member that was needed and is not there, such as "Round.split".
    missing: str
    #: The names that the assignment asks for.
    wanted: Sequence[str]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for source in self.sources for node in walk(source.tree)]

    @cached_property
    def mentioned(self) -> list[str]:
        """The names in the check's words."""
        return list(dict.fromkeys(re.findall(r"[^\W\d]\w*", self.words)))

    @cached_property
    def is_near_miss(self) -> bool:
        return self.texts is not None and are_alike(*self.texts)

    @cached_property
    def is_misordered(self) -> bool:
        """Whether what came back has all that was expected, in another order."""
        expected, got = self.outcomes
        return expected != got and sorted(expected) == sorted(got)

    @cached_property
    def outcomes(self) -> tuple[str, str]:
        """What was expected and what came back, as the failure shows them. Either may be empty."""
        values = _GAVE.match(self.words)
        expected, got = (values[2], values[1]) if values else self.texts or (None, None)
        return expected or "", got or ""

    @cached_property
    def mixed_up(self) -> dict[str, str]:
        """Each word or number that came back where another was expected, with that other."""
        expected, got = (outcome.split() for outcome in self.outcomes)
        pairs = zip(got, expected, strict=True) if len(got) == len(expected) else ()
        return {wrong.strip(".,:!"): due.strip(".,:!") for wrong, due in pairs if wrong != due}

    def is_lacking(self, value: object) -> bool:
        """Whether this text or number shows in what was expected, and not in what came back."""
        expected, got = self.outcomes
        return type(value) in (str, int) and str(value) in expected and str(value) not in got

    @cached_property
    def typed(self) -> set[str]:
        """The answers that are more than a letter or two, such as players' names."""
        answers = (line.answer for call in self.recording.calls for line in call.console.lines())
        return {answer.strip() for answer in answers if answer and len(answer.strip()) > 2}

    @cached_property
    def asked_for(self) -> list[str]:
        """The members that the check reads or misses."""
        return re.findall(r"(?:\.|`|attribute ')(\w+)", self.words)

    @property
    def missing_owner(self) -> str:
        return self.missing.partition(".")[0]

    @property
    def missing_member(self) -> str:
        """The `title` of a missing `Song.title`. Empty if a whole class or function is missing."""
        return self.missing.partition(".")[2]

    @cached_property
    def lacking(self) -> tuple[str, str]:
        """The plain type that lacked an attribute, and that attribute. Both may be empty."""
        found = re.search(r"'(str|list)' object has no attribute '(\w+)'", self.words)
        return (found[1], found[2]) if found else ("", "")

    @cached_property
    def called(self) -> set[str]:
        return {name_of(node.func) for node in self.nodes if isinstance(node, ast.Call)}

    @cached_property
    def attributes_read(self) -> list[str]:
        found = (n for n in self.nodes if isinstance(n, ast.Attribute) and is_read(n))
        return list(dict.fromkeys([*self.asked_for, *(node.attr for node in found)]))

    @cached_property
    def with_results(self) -> set[str]:
        """The names of the functions that are written to return something."""
        functions = (node for node in self.nodes if isinstance(node, Function))
        return {f.name for f in functions if any(map(returns_a_value, walk(f)))}

    @cached_property
    def called_for_results(self) -> set[str]:
        """The names of the functions whose results the code uses."""
        alone = {node.value for node in self.nodes if isinstance(node, ast.Expr)}
        calls = (node for node in self.nodes if isinstance(node, ast.Call) and node not in alone)
        return {name_of(call.func) for call in calls}

    @cached_property
    def numbers(self) -> list[int]:
        """Those that the check mentions."""
        return list(dict.fromkeys(int(found) for found in re.findall(r"\b\d{1,4}\b", self.words)))


def returns_a_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Return) and node.value is not None
