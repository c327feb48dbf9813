"""The consoles at which a student's program runs: answers typed in advance, or a real one."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TextIO

#: What a terminal obeys and does not show: colours, clearing the screen, the bell.
_CONTROL_CODES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|c|\(B)|\a")


class Line(NamedTuple):
    """A line of a conversation. A prompt that nobody answered has `asked` and no `answer`."""

    text: str
    asked: bool = False
    answer: str | None = None


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """`text` without what a comparison forgives: curly apostrophes and spare spaces."""
    return " ".join(text.replace("’", "'").replace("‘", "'").split())


class Console:
    """Keeps what one call prints, and gives it the `answers` at its prompts."""

    def __init__(self, answers: Iterable[str] = ()) -> None:
        self.unused = list(answers)
        self.size = 0
        # What was printed before each prompt, and the answer to that prompt.
        self._turns: list[tuple[str, str | None]] = []
        self._pending: list[str] = []

    @classmethod
    def after(cls, printed: list[str], answers: list[str | None]) -> "Console":
        """The console whose `history` this is."""
        console = cls()
        console._turns = list(zip(printed[:-1], answers, strict=True))
        console._pending = printed[-1:]
        return console

    def history(self) -> tuple[list[str], list[str | None]]:
        """What was printed before each prompt and after the last, and the answers."""
        printed = [*(text for text, _ in self._turns), "".join(self._pending)]
        return printed, [answer for _, answer in self._turns]

    def write(self, text: str) -> None:
        self._pending.append(text)
        self.size += len(text)

    def answer(self) -> str | None:
        """The next answer, or None when there is none left."""
        answer = self.unused.pop(0) if self.unused else None
        self._turns.append(("".join(self._pending), answer))
        self._pending = []
        return answer

    @property
    def printed(self) -> str:
        return without_codes("".join(self.history()[0]))

    def lines(self) -> list[Line]:
        """The tidied lines that are not blank. The last one before an answer is its prompt."""
        said = (line for turn in self._turns for line in _lines_up_to_an_answer(*turn))
        return [*said, *map(Line, tidy_lines("".join(self._pending)))]


class Terminal(Console):
    """A real console, at which the guard can still stop a loop or a bare `except:`."""

    def __init__(self, keyboard: TextIO, screen: TextIO) -> None:
        super().__init__()
        self._keyboard, self._screen = keyboard, screen
        self.interrupted = False

    def write(self, text: str) -> None:
        self._screen.write(text)
        self.size += len(text)

    def answer(self) -> str | None:
        self.size = 0
        if self.interrupted:
            return None
        self._screen.flush()
        line = self._keyboard.readline()
        return line.rstrip("\r\n") if line else None

    def interrupt(self, *signal: object) -> None:
        """Handles Ctrl-C. If the program swallows it, its next question is its last."""
        self.interrupted = True
        raise KeyboardInterrupt


@lru_cache(maxsize=1024)  # Most turns come again in each game.
def _lines_up_to_an_answer(text: str, answer: str | None) -> tuple[Line, ...]:
    *said, prompt = tidy_lines(text) or [""]
    return *map(Line, said), Line(prompt, True, answer)


def tidy_lines(text: str) -> list[str]:
    return [line for line in map(tidy, without_codes(text).splitlines()) if line]


def without_codes(text: str) -> str:
    """`text` as it reads on a terminal."""
    return _CONTROL_CODES.sub("", text) if "\x1b" in text or "\a" in text else text
