"""Tells what a line means, so that a misspelling is not taken for a wrong rule.

A line is its wording with facts filled in: "Peter's hand: Ah 4c Total: 14" is the wording
"§'s hand: § Total: §" with the facts peter, Ah, 4c and 14. The sample runs show every wording
that a program has, and a student's line means the one that it is nearest to.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from cardclass.assignment import Program
from cardclass.cards import CARD
from cardclass.checking.transcripts.runs import Run
from cardclass.runtime.console import Line, tidy

FACT = "§"
_NUMBER = r"(?<!\w)-\d+|\d+"
_FACTS_IN_A_ROW = re.compile(f"{FACT}(?:,? {FACT})+")
_NEAR_ENOUGH = 0.65


class Phrase(NamedTuple):
    #: The sample's wording that the line stands for, or None if it is like none of them.
    wording: str | None
    facts: tuple[str, ...]


class Phrasebook:
    def __init__(self, program: Program) -> None:
        self.program = program
        #: In a course that has reworded the lesson, a line in the kit's words means what it did.
        self.reword: Callable[[str], str] = str
        #: Every wording, of prompts (True) and of other lines (False), with lines that have it.
        self._examples: dict[bool, dict[str, set[str]]] = {True: {}, False: {}}
        #: The same lines in the kit's words too, by which its checks name them.
        self._called: dict[str, set[str]] = {}
        self._learnt: dict[Run, tuple[tuple[str, ...], list[Phrase]]] = {}
        self._nearest: dict[tuple[str, bool], str | None] = {}
        self._holding: dict[str, set[str]] = {}
        #: The wordings that every sample run shows, such as a welcome.
        self.constant: set[str | None] = set()

    @property
    def runs(self) -> list[Run]:
        return list(self._learnt)

    def learn_all(self, runs: Iterable[Run]) -> None:
        is_first = not self._learnt
        shown = [{phrase.wording for phrase in self.learn(run)[1]} for run in runs]
        if is_first and shown:
            self.constant = set.intersection(*shown)

    def learn(self, run: Run) -> tuple[tuple[str, ...], list[Phrase]]:
        """Take in a run's wordings. Returns the names typed in it, and its lines as phrases."""
        if run not in self._learnt:
            names, phrases = typed_names(run.lines), []
            for line, usual in zip(run.lines, run.usual_lines, strict=True):
                wording, facts = self.split(line.text, names)
                self._examples[line.asked].setdefault(wording, set()).add(line.text)
                self._called.setdefault(wording, set()).update([line.text, usual.text])
                phrases.append(Phrase(wording, facts))
            self._learnt[run] = names, phrases
            self._nearest.clear()
            self._holding.clear()
        return self._learnt[run]

    def split(self, text: str, names: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
        """The line's own wording, and its facts. `names` are what was typed as free text."""
        return _split(text, names, self.program.facts)

    def read(self, line: Line, names: tuple[str, ...] = ()) -> Phrase:
        wording, facts = self.split(line.text, names)
        if self.knows(wording, line.asked):
            return Phrase(wording, facts)
        reworded = self.split(self.reword(line.text), names)
        if self.knows(reworded[0], line.asked):
            return Phrase(*reworded)
        if (wording, line.asked) not in self._nearest:
            self._nearest[wording, line.asked] = _nearest(wording, self._examples[line.asked])
        return Phrase(self._nearest[wording, line.asked], facts)

    def knows(self, wording: str, asked: bool) -> bool:
        return wording in self._examples[asked]

    def example(self, wording: str, asked: bool) -> str:
        return min(self._examples[asked][wording])

    def wordings_with(self, fragments: Sequence[str]) -> set[str | None]:
        """The wordings of the lines that hold any of these pieces of text."""
        for fragment in set(fragments) - self._holding.keys():
            self._holding[fragment] = {
                wording
                for wording, texts in self._called.items()
                if any(fragment in text for text in texts)
            }
        return {wording for fragment in fragments for wording in self._holding[fragment]}


def wording_of(text: str, names: tuple[str, ...]) -> str:
    """With a mark for each card, number and name, or for a row of them."""
    return _split(text, names, "")[0]


def typed_names(lines: Sequence[Line]) -> tuple[str, ...]:
    """The answers that the program says back, and had not said before they were typed."""
    names: dict[str, None] = {}
    for index, line in enumerate(lines):
        answer = tidy(line.answer or "")
        if len(answer) > 1 and not answer.isdecimal():
            word = re.compile(_whole(answer))
            said = (at for at, other in enumerate(lines) if word.search(other.text))
            if next(said, 0) > index:
                names[answer] = None
    return tuple(names)


def _whole(text: str) -> str:
    return rf"(?<!\w){re.escape(text)}(?!\w)"


@lru_cache(maxsize=512)
def _fact_pattern(names: tuple[str, ...], extra: str) -> re.Pattern[str]:
    typed = [f"(?i:{_whole(name)})" for name in sorted(names, key=len, reverse=True)]
    return re.compile("|".join(filter(None, [*typed, extra, CARD, _NUMBER])))


@lru_cache(maxsize=16_384)
def _split(text: str, names: tuple[str, ...], extra: str) -> tuple[str, tuple[str, ...]]:
    pattern = _fact_pattern(names, extra)
    facts = tuple(found[0].casefold() for found in pattern.finditer(text))
    return _FACTS_IN_A_ROW.sub(FACT, pattern.sub(FACT, text)), facts


def _nearest(wording: str, known: Iterable[str]) -> str | None:
    matcher = SequenceMatcher(b=wording[:300].casefold(), autojunk=False)
    best, best_ratio = None, _NEAR_ENOUGH
    for candidate in known:
        matcher.set_seq1(candidate.casefold())
        if matcher.quick_ratio() > best_ratio and matcher.ratio() > best_ratio:
            best, best_ratio = candidate, matcher.ratio()
    return best
