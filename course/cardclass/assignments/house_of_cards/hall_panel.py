"""The student's HallOfFame, beside the House of Cards table."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from cardclass.checking import Setup, Student
from cardclass.tables import Game, Refused

_MOST_ENTRIES = 30
_ENTERED = "This deal has been entered."


class HallPanel:
    """Writing is the one thing that undo cannot take back, so a deal is entered only once."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._entered: set[object] = set()

    def show(self, student: Student, setup: Setup, *, won: bool) -> tuple[str, bool]:
        """The hall as HTML, and whether it waits for the winner's name."""

        def read() -> list[tuple[str, str]]:
            entries = islice(_open(student, setup).entries, _MOST_ENTRIES)
            return [(str(entry["name"]), str(entry["score"])) for entry in entries]

        outcome = student.call(read)
        entered = _deal_of(setup) in self._entered
        note = self._game.refusal(student, outcome.error) or (_ENTERED if entered and won else "")
        fault = self._game.fault(student, outcome.error) if outcome.error and not note else None
        # The lesson's first table comes before the hall, so an unwritten one is no cause for alarm.
        if fault and fault.missing:
            note, fault = fault.summary, None
        aside = self._game.draw("hall", entries=outcome.value or [], note=note, fault=fault)
        return aside, won and not entered and not outcome.error

    def sign(self, student: Student, setup: Setup, name: str, score: object) -> None:
        if not name.strip():
            raise Refused("Type a name first.")
        if _deal_of(setup) in self._entered:
            raise Refused(_ENTERED)
        before = _content(setup.files["hall"])
        error = student.call(lambda: _open(student, setup).add(name.strip(), score)).error
        if error is None or _content(setup.files["hall"]) != before:
            self._entered.add(_deal_of(setup))
        if error:
            raise Refused(self._game.refusal(student, error) or self._game.fault(student, error))


def _open(student: Student, setup: Setup) -> Any:
    return student["HallOfFame"](str(setup.files["hall"]))


def _deal_of(setup: Setup) -> object:
    return tuple(next(setup.deal.orders()))


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes()
    return None
