"""Follows one guarded call, line by line, and keeps what there was to see at each."""

import builtins
import dis
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, Literal, NamedTuple

from cardclass.objects.snapshot import Scope, Snapshot, brief, snapshot
from cardclass.runtime.console import Console
from cardclass.runtime.namespaces import Namespace, is_own

#: Lines beyond this are run, under the guard, but not followed.
_MOST_MOMENTS = 20_000
#: A call and its caller. With more, the arrows to one object are a tangle.
_MOST_SCOPES = 2
_LAST_PRINTED = 1500


class Moment(NamedTuple):
    """A line is about to run, a function returns, or an error passes through."""

    event: Literal["line", "return", "exception"]
    code: CodeType
    line: int
    #: How many answers have been typed.
    answered: int


@dataclass(frozen=True)
class View:
    moment: Moment
    #: What is returned or raised, in a few words.
    outcome: str
    #: How many calls are under way.
    depth: int
    #: The line of the snippet that is under way, if one is.
    snippet_line: int | None
    objects: Snapshot
    printed: str


class ShownConsole(Console):
    """A console that also keeps the conversation as it would look, with each «answer»."""

    def __init__(self, answers: Iterable[str] = ()) -> None:
        super().__init__(answers)
        self.text, self.answered = "", 0

    def write(self, text: str) -> None:
        super().write(text)
        self.text = (self.text + text)[-_LAST_PRINTED:]

    def answer(self) -> str | None:
        if (answer := super().answer()) is not None:
            self.text, self.answered = f"{self.text}«{answer}»\n", self.answered + 1
        return answer


class CallRecording:
    """Notes every moment of a call, and takes a view of those whose numbers are in `wanted`."""

    def __init__(
        self, names: Namespace, snippet_file: str, screen: ShownConsole, wanted: range
    ) -> None:
        self.screen = screen
        self.moments: list[Moment] = []
        self.views: list[View] = []
        self._names, self._snippet_file, self._wanted = names, snippet_file, wanted

    @property
    def is_cut_short(self) -> bool:
        return len(self.moments) >= _MOST_MOMENTS

    @property
    def goes_on_unseen(self) -> bool:
        """Whether there are moments after the last view."""
        return len(self.moments) > self._wanted.stop

    def observe(self, frame: FrameType, event: Any, arg: Any) -> None:
        """What to give to `Guard.observed`."""
        if self.is_cut_short or not (frame.f_lineno and _has_lines(frame.f_code)):
            return
        if event in ("line", "exception") or (event == "return" and _is_returning(frame)):
            moment = Moment(event, frame.f_code, frame.f_lineno, self.screen.answered)
            if len(self.moments) in self._wanted:
                self.views.append(self._view(moment, frame, arg))
            self.moments.append(moment)

    def _view(self, moment: Moment, frame: FrameType, arg: Any) -> View:
        stack = self._stack(frame)
        scopes, outcome = list(_scopes(stack)), ""
        if moment.event == "return":
            outcome = brief(arg)
            if arg is not None:
                scopes[-1] = scopes[-1][0], {**scopes[-1][1], "returns": arg}
        elif moment.event == "exception":
            outcome = arg[0].__name__
        line = stack[0].f_lineno if stack[0].f_code.co_filename == self._snippet_file else None
        objects = snapshot(scopes) if scopes else ()
        return View(moment, outcome, len(stack), line, objects, self.screen.text)

    def _stack(self, innermost: FrameType) -> list[FrameType]:
        """The snippet's frame and the student's, outermost first."""
        stack = []
        for frame, _ in walk_stack(innermost):
            code = frame.f_code
            is_snippet = code.co_filename == self._snippet_file
            # Any other frame of a whole cell is the one that asked to watch.
            if code.co_name == "<module>" and not is_snippet:
                break
            if _has_lines(code) and (is_snippet or is_own(frame.f_globals, self._names)):
                stack.append(frame)
            if is_snippet and code.co_name == "<module>":
                break
        return stack[::-1] or [innermost]


def _scopes(stack: list[FrameType]) -> Iterator[Scope]:
    """The variables outside any function, then those of the innermost calls."""
    outside: dict[str, object] = {}
    for frame in stack:
        outside |= variables_named(frame.f_code, frame.f_globals)
    if outside:
        yield "", outside
    calls = [frame for frame in stack if frame.f_code.co_name != "<module>"]
    for frame in calls[-_MOST_SCOPES:]:
        names = {name: value for name, value in frame.f_locals.items() if name[:2] != "__"}
        yield f"{name_of(frame.f_code)}()", names


def name_of(code: CodeType) -> str:
    return code.co_qualname.rpartition("<locals>.")[2]


def _has_lines(code: CodeType) -> bool:
    """A comprehension is one line to its reader, and a dataclass's methods have no source."""
    return (code.co_name[0] != "<" or code.co_name == "<module>") and code.co_filename != "<string>"


def variables_named(code: CodeType, names: Namespace) -> dict[str, object]:
    """The variables among `names` that `code` uses."""
    return only_variables({name: names[name] for name in _global_names(code) if name in names})


def only_variables(names: Namespace) -> dict[str, object]:
    """Without definitions, and what Python or IPython has put there."""
    return {
        name: value
        for name, value in names.items()
        if not name.startswith("__")
        and not issubclass(type(value), type | FunctionType | ModuleType)
        and not (name in vars(builtins) and callable(value))
    }


def _is_returning(frame: FrameType) -> bool:
    """Python reports a return also when an error leaves a function, and when a cell ends."""
    code = frame.f_code
    return code.co_name != "<module>" and "RETURN" in dis.opname[code.co_code[frame.f_lasti]]


@lru_cache(maxsize=256)
def _global_names(code: CodeType) -> tuple[str, ...]:
    steps = dis.get_instructions(code)
    return tuple(step.argval for step in steps if step.opname.endswith(("_GLOBAL", "_NAME")))
