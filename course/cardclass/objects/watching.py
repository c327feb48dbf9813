"""Runs a piece of code so that it can be stepped through."""

from collections.abc import Iterable
from dataclasses import dataclass

from cardclass.limits import Limits
from cardclass.objects.recording import CallRecording, ShownConsole, View, variables_named
from cardclass.objects.snapshot import Snapshot, snapshot
from cardclass.runtime import source
from cardclass.runtime.guard import Guard
from cardclass.runtime.namespaces import Namespace, parts_of

#: How many moments can be stepped through.
MOST_VIEWS = 400


@dataclass
class HowItEnded:
    """How a piece of code ended, and what its variables then referred to."""

    error: BaseException | None
    message: str
    objects: Snapshot


@dataclass
class Watched:
    """A call that can be stepped through."""

    recording: CallRecording
    #: The lines that began the call. Empty if a function was called directly.
    snippet: str
    #: The view to open at.
    opening: int = 0
    ending: HowItEnded | None = None

    @property
    def views(self) -> list[View]:
        return self.recording.views


def watch_code(code: str, everything: Namespace, answers: Iterable[str]) -> Watched:
    """Run `code` as a cell of the student's would, but put back the variables that it sets."""
    names = parts_of(everything)[0]
    file = source.register("watch", code)
    compiled = compile(code, file, "exec", dont_inherit=True)
    guard, screen = Guard(everything, Limits()), ShownConsole(answers)
    recording = CallRecording(everything, file, screen, range(MOST_VIEWS))
    before = dict(names)
    try:
        with guard.observed(recording.observe):
            error = guard.call(lambda: exec(compiled, names), screen).error
        ending = how_it_ended(guard, error, variables_named(compiled, names))
    finally:
        for name in names.keys() - before.keys():
            del names[name]
        names.update(before)
    # Code that did not get to its end opens there, so that this is not missed.
    opening = len(recording.views) if error else 0
    return Watched(recording, code, opening, ending)


def how_it_ended(guard: Guard, error: BaseException | None, variables: Namespace) -> HowItEnded:
    # The student may have written this exception's __str__.
    message = guard.call(lambda: str(error)[:300]).value or ""
    return HowItEnded(error, message, snapshot([("", variables)]) if variables else ())
