"""Finds where a conversation leaves its sample: exactly, in meaning, or in wording alone."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from cardclass.checking.transcripts.library import phrasebook
from cardclass.checking.transcripts.phrasebook import Phrase
from cardclass.checking.transcripts.runs import Run
from cardclass.runtime.console import Line

#: The stretches that differ, each as the sample's lines and the student's.
_Changes = list[tuple[slice, slice]]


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
    _, changes = _align(expected, got)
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
    partners, changes = _align(expected, got)
    for index, line in enumerate(lines):
        if index in partners:
            if line.text != run.lines[partners[index]].text:
                return Mismatch(index, run.lines[partners[index]].text)
        elif not book.knows(book.split(line.text, names)[0], line.asked):
            wording, across = got[index].wording, _line_across(index, changes)
            if across is not None and wording in (None, expected[across].wording):
                return Mismatch(index, run.lines[across].text)
            return Mismatch(index, book.example(wording, line.asked) if wording else None)
    absent = book.constant - {phrase.wording for phrase in got} if complete else set()
    for ours, theirs in changes:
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


def _line_across(index: int, changes: _Changes) -> int | None:
    """The position of the sample's line that stands where the student's line `index` does."""
    for ours, theirs in changes:
        if theirs.start <= index < theirs.stop and ours.start < ours.stop:
            return int(min(ours.start + index - theirs.start, ours.stop - 1))
    return None


def _align(expected: list[Phrase], got: list[Phrase]) -> tuple[dict[int, int], _Changes]:
    """The sample's position for each line of the student's that means the same, and the rest."""
    # The common start is set aside, or a repeated menu could be matched with a later one.
    start = _common_start(expected, got)
    partners, changes = {index: index for index in range(start)}, []
    matcher = SequenceMatcher(None, expected[start:], got[start:][:1000], autojunk=False)
    for tag, *bounds in matcher.get_opcodes():
        ours_from, ours_to, theirs_from, theirs_to = (start + int(bound) for bound in bounds)
        if tag == "equal":
            partners.update(enumerate(range(ours_from, ours_to), start=theirs_from))
        else:
            changes.append((slice(ours_from, ours_to), slice(theirs_from, theirs_to)))
    return partners, changes


def _questions(lines: Sequence[Line]) -> int:
    return sum(line.asked for line in lines)


def _common_start(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _text_at(lines: Sequence[Line], index: int) -> str | None:
    return lines[index].text if index < len(lines) else None
