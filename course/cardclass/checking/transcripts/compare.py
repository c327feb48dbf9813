"""Finds where a conversation leaves its sample: exactly, in meaning, or in wording alone."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from cardclass.checking.transcripts.library import phrasebook
from cardclass.checking.transcripts.phrasebook import Phrase
from cardclass.checking.transcripts.runs import Run
from cardclass.runtime.console import Line


class Mismatch(NamedTuple):
    #: The position of the student's line. It is their number of lines if they have no more.
    at: int
    #: The sample's line, or None if it has none to set against the student's.
    expected: str | None


def exact_mismatch(run: Run, lines: Sequence[Line]) -> Mismatch | None:
    index = _common_start(run.lines, lines)
    if index == len(run.lines) == len(lines):
        return None
    return Mismatch(index, _text_at(run.lines, index))


def meaning_mismatch(run: Run, lines: Sequence[Line], about: Sequence[str]) -> Mismatch | None:
    """Compare the number of questions, and the meaning of the lines that hold any of `about`."""
    if tuple(lines) == run.lines:
        return None
    expected, got = _phrases(run, lines)
    focus = phrasebook(run.program).wordings_with(about)
    if not focus:
        raise ValueError(f"No line of {run.program.name} holds any of {about}.")

    def judged(phrases: list[Phrase]) -> list[Phrase]:
        return [phrase for phrase in phrases if phrase.wording in focus]

    same_lines = judged(expected) == judged(got)
    if same_lines and _questions(run.lines) == _questions(lines):
        return None
    changes = list(_changes(expected, got))
    for ours, theirs in changes:
        asks_otherwise = _questions(run.lines[ours]) != _questions(lines[theirs])
        if judged(expected[ours]) != judged(got[theirs]) or asks_otherwise:
            return Mismatch(theirs.start, _text_at(run.lines, ours.start))
    return exact_mismatch(run, lines)


def wording_mismatch(run: Run, lines: Sequence[Line], *, complete: bool) -> Mismatch | None:
    """The first line that is misspelt or unknown, whatever the rules made of the run.

    If the run is `complete`, a line that every run has, such as a welcome, must be there too.
    """
    if tuple(lines) == run.lines:
        return None
    book = phrasebook(run.program)
    names, _ = book.learn(run)
    expected, got = _phrases(run, lines)
    partners = dict(_partners(expected, got))
    for index, line in enumerate(lines):
        if index in partners:
            if line.text != run.lines[partners[index]].text:
                return Mismatch(index, run.lines[partners[index]].text)
        elif not book.knows(book.split(line.text, names)[0], line.asked):
            return Mismatch(index, _meant(run, expected, got, index, line.asked))
    absent = book.constant - {phrase.wording for phrase in got} if complete else set()
    for ours, theirs in _changes(expected, got):
        for line, phrase in zip(run.lines[ours], expected[ours], strict=True):
            if phrase.wording in absent:
                return Mismatch(theirs.start, line.text)
    return None


def _phrases(run: Run, lines: Sequence[Line]) -> tuple[list[Phrase], list[Phrase]]:
    book = phrasebook(run.program)
    names, expected = book.learn(run)
    prompts = (phrase for line, phrase in zip(run.lines, expected, strict=True) if line.asked)
    got = []
    for line in lines:
        phrase = book.read(line, names)
        if line.asked:
            # A prompt in the student's own words is taken for the one that is due.
            due = next(prompts, phrase)
            phrase = phrase if phrase.wording else due
        got.append(phrase)
    return expected, got


def _meant(
    run: Run, expected: list[Phrase], got: list[Phrase], index: int, asked: bool
) -> str | None:
    """The sample's line that the student's misspelt or unknown one stands for."""
    wording = got[index].wording
    for ours, theirs in _changes(expected, got):
        if theirs.start <= index < theirs.stop:
            across: int = min(ours.start + index - theirs.start, ours.stop - 1)
            if across >= ours.start and wording in (None, expected[across].wording):
                return run.lines[across].text
    return phrasebook(run.program).example(wording, asked) if wording else None


def _blocks(expected: list[Phrase], got: list[Phrase]) -> Iterator[tuple[bool, slice, slice]]:
    # The common start is set aside, or a repeated menu could be matched with a later one.
    start = _common_start(expected, got)
    yield True, slice(0, start), slice(0, start)
    matcher = SequenceMatcher(None, expected[start:], got[start:][:1000], autojunk=False)
    for tag, *bounds in matcher.get_opcodes():
        ours_from, ours_to, theirs_from, theirs_to = (start + int(bound) for bound in bounds)
        yield tag == "equal", slice(ours_from, ours_to), slice(theirs_from, theirs_to)


def _changes(expected: list[Phrase], got: list[Phrase]) -> Iterator[tuple[slice, slice]]:
    return ((ours, theirs) for equal, ours, theirs in _blocks(expected, got) if not equal)


def _partners(expected: list[Phrase], got: list[Phrase]) -> Iterator[tuple[int, int]]:
    """The position of each of the student's lines that means what a sample's line does, and its."""
    for equal, ours, theirs in _blocks(expected, got):
        if equal:
            for index in range(theirs.start, theirs.stop):
                yield index, ours.start + index - theirs.start


def _questions(lines: Sequence[Line]) -> int:
    return sum(line.asked for line in lines)


def _common_start(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _text_at(lines: Sequence[Line], index: int) -> str | None:
    return lines[index].text if index < len(lines) else None
