"""The file that remembers which deals are in a hall of fame, when the kernel no longer does.

It is apart from the hall's own file, which the student's code writes.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cardclass.checking import CardclassError

_FORMAT = 1


class Entered(NamedTuple):
    score: str
    #: 1 for the first entry with this score, 2 for the second.
    place_among_equals: int


class EnteredDeals:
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
