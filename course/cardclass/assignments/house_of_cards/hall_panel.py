"""The student's HallOfFame, beside the House of Cards table.

Writing is the one thing that Undo cannot take back, so a deal is entered only once.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from cardclass.checking import CardclassError, Finding, Line, Setup, Student
from cardclass.tables import Game, Refused, Screen, file_restorer

#: A name and a score for each entry, best first.
Entries = Sequence[tuple[str, str]]

_FORMAT = 1
_PLACES = 10
_MOST_ENTRIES = 30
_NOT_ENTERED = "This win is not entered yet."


class Entered(NamedTuple):
    score: str
    #: 1 for the first entry with this score, 2 for the second.
    place_among_equals: int


class EnteredDeals:
    """The file that remembers which deals are in the hall, when the kernel no longer does.

    It is apart from the hall's own file, which the student's code writes.
    """

    def __init__(self, hall: Path, cards: Iterable[object]) -> None:
        self._path = hall.with_suffix(".deals.json")
        self._deal = " ".join(map(str, cards))

    def find(self) -> Entered | None:
        return self._read().get(self._deal)

    def note(self, entered: Entered) -> None:
        # A deal that claimed the same entry never got it, or has lost it since.
        deals = {deal: other for deal, other in self._read().items() if other != entered}
        text = json.dumps({"format": _FORMAT, "deals": deals | {self._deal: entered}})
        unfinished = self._path.with_suffix(".unfinished")
        try:
            unfinished.write_text(text, encoding="utf-8")
            unfinished.replace(self._path)
        except OSError as error:
            raise CardclassError(f"Cannot write {self._path}: {error.strerror}.") from None

    def _read(self) -> dict[str, Entered]:
        try:
            data = json.loads(self._path.read_bytes())
            if data["format"] == _FORMAT:
                deals = data["deals"].items()
                return {deal: Entered(str(score), int(place)) for deal, (score, place) in deals}
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise CardclassError(f"Cannot read {self._path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise CardclassError(
            f"{self._path} is damaged, or is in a newer format. It only lists the deals that "
            "have been entered: move it away, and press Try again."
        )


class HallPanel:
    def __init__(self, game: Game, student: Student, setup: Setup) -> None:
        self._game, self._student, self._path = game, student, setup.files["hall"]
        self._deals = EnteredDeals(self._path, next(setup.deal.orders()))
        self._printed: list[Line] = []

    def beside(self, screen: Screen) -> Screen:
        """The screen of a game that is not won, with the hall."""
        entries, fault = self._open()
        # The lesson's first table comes before the hall, so an unwritten one is no cause for alarm.
        if fault and fault.missing:
            return self._with_hall(screen, entries, note=fault.summary)
        return self._with_hall(screen, entries, fault=fault)

    def after_win(self, screen: Screen, score: object, name: str | None) -> Screen:
        """As `beside`. The winner is asked for a `name`, and is entered once there is one."""
        try:
            screen = self._after_win(screen, score, name)
        except CardclassError as error:
            screen = replace(self.beside(screen), fault=Finding(str(error)))
        return replace(screen, conversation=[*screen.conversation, *self._printed])

    def _after_win(self, screen: Screen, score: object, name: str | None) -> Screen:
        entries, fault = self._open()
        if fault:
            note = fault.summary if fault.missing else _NOT_ENTERED
            return replace(self._with_hall(screen, entries, note=note), fault=fault)
        if (entered := self._deals.find()) and (note := _status_of(entered, entries)):
            return replace(self._with_hall(screen, entries, note=note), keeps_move=name is None)
        if name is None:
            return replace(self._with_hall(screen, entries), offered=("sign",))
        if not name.strip():
            raise Refused("Type a name first.")
        return self._enter(screen, name.strip(), score, entries)

    def _enter(self, screen: Screen, name: str, score: object, before: Entries) -> Screen:
        entered = Entered(str(score), _count(str(score), before) + 1)
        # Noted before `add`, which may crash. The note counts only while the hall has the entry.
        self._deals.note(entered)
        restore_hall = file_restorer(self._path)
        adding = self._student.call(lambda: self._new_hall().add(name, score))
        self._printed += adding.console.lines()
        entries, fault = self._open()
        fault = self._fault(adding.error) or fault
        if note := _status_of(entered, entries):
            screen = self._with_hall(screen, entries, note=note)
            return replace(screen, fault=fault, keeps_move=False)
        # The move stays, so that Try again enters the same name, in the hall as it was.
        restore_hall()
        screen = self._with_hall(screen, before, note=_NOT_ENTERED)
        return replace(screen, fault=fault or self._not_saved(name, score, entries))

    def _not_saved(self, name: str, score: object, entries: Entries) -> Finding:
        held = ", ".join(map(" ".join, entries[:_PLACES])) or "nobody"
        assignment = self._game.assignment
        return Finding(
            f"Your win is not saved: after `add({name!r}, {score!r})`, a new `HallOfFame` on "
            f"{self._path} does not hold that score. It holds {held}. "
            "The table has put the file back as it was.",
            hint=f"Saving and loading are step {assignment.number('saving')}. "
            "Once its checks pass, press Try again.",
        )

    def _open(self) -> tuple[Entries, Finding | None]:
        def read() -> Entries:
            entries = islice(self._new_hall().entries, _MOST_ENTRIES)
            return [(str(entry["name"]), str(entry["score"])) for entry in entries]

        outcome = self._student.call(read)
        self._printed += outcome.console.lines()
        return outcome.value or [], self._fault(outcome.error)

    def _new_hall(self) -> Any:
        return self._student["HallOfFame"](str(self._path))

    def _fault(self, error: BaseException | None) -> Finding | None:
        if refusal := self._game.refusal(self._student, error):
            return Finding(refusal)
        return self._game.fault(self._student, error) if error else None

    def _with_hall(
        self, screen: Screen, entries: Entries, note: str = "", fault: Finding | None = None
    ) -> Screen:
        return replace(
            screen, aside=self._game.draw("hall", entries=entries, note=note, fault=fault)
        )


def _status_of(entered: Entered, entries: Entries) -> str:
    """What became of an entry, or "" if the hall has lost it or never had it."""
    if _count(entered.score, entries) >= entered.place_among_equals:
        return "This deal has been entered."
    scores = [entered.score, *(score for _, score in entries)]
    is_full = len(entries) >= _PLACES and all(map(str.isdecimal, scores))
    if is_full and int(entered.score) == min(map(int, scores)):
        return "This deal's score is not among the ten best."
    return ""


def _count(score: str, entries: Entries) -> int:
    return sum(other == score for _, other in entries)
