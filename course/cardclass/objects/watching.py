"""Follows a piece of code line by line, and keeps what there was to see at each."""

import builtins
import dis
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, Literal, NamedTuple

from cardclass.limits import Limits
from cardclass.objects.snapshot import Scope, Snapshot, brief, snapshot
from cardclass.runtime import source
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Guard, Stopped
from cardclass.runtime.namespaces import Namespace, globals_of, is_own
from cardclass.runtime.state import restore_globals

#: Lines beyond this are run, under the guard, but not followed.
_MOST_MOMENTS = 20_000
#: A call and its caller. With more, the arrows to one object are a tangle.
_MOST_SCOPES = 2
_LAST_PRINTED, _LAST_LINES = 1500, 8
_STOPS = {
    "input": 'The code waits for an answer. List what to type, as in `answers=["Ann", "h"]`.',
    "output": "The code kept printing, so it was stopped.",
}
#: How many moments can be stepped through.
MOST_PAGES = 400


class Moment(NamedTuple):
    """A line is about to run, a function returns, or an error passes through."""

    event: Literal["line", "return", "exception"]
    code: CodeType
    line: int
    #: How many answers have been typed.
    answered: int


class Listing(NamedTuple):
    #: The number and the text of each line.
    lines: list[tuple[int, str]]
    current: int | None


@dataclass
class Page:
    """What there is to see at one moment, or at the end."""

    caption: str
    objects: Snapshot
    printed: str
    is_error: bool
    moment: Moment | None = None
    #: How many calls are under way, and which line of the snippet.
    depth: int = 0
    snippet_line: int | None = None
    #: Filled in by `pages_of`, since a tracer deep in a recursion has no room to parse code.
    listings: Sequence[Listing] = ()


@dataclass
class Watched:
    """One guarded call, recorded so that it can be stepped through."""

    names: Namespace
    #: The lines that begin the call, or "" if a function is called directly, and their file name.
    snippet: str
    snippet_file: str
    console: Console
    #: The numbers of the moments that get a page.
    wanted: range
    #: The page to open at.
    opening: int = 0

    def __post_init__(self) -> None:
        self.moments: list[Moment] = []
        self.pages: list[Page] = []
        self._answers = len(self.console.unused)

    @property
    def answered(self) -> int:
        return self._answers - len(self.console.unused)

    @property
    def is_cut_short(self) -> bool:
        return len(self.moments) >= _MOST_MOMENTS

    def observe(self, frame: FrameType, event: Any, arg: Any) -> None:
        """What to give to `Guard.observed`."""
        if self.is_cut_short or not (frame.f_lineno and _has_lines(frame.f_code)):
            return
        if event in ("line", "exception") or (event == "return" and _is_returning(frame)):
            moment = Moment(event, frame.f_code, frame.f_lineno, self.answered)
            if len(self.moments) in self.wanted:
                self.pages.append(self._page(moment, frame, arg))
            self.moments.append(moment)

    def add_last_page(
        self, guard: Guard, error: BaseException | None, variables: Namespace
    ) -> None:
        """How the snippet ended, and what its variables then referred to."""
        caption = _last_caption(error, guard)
        if len(self.moments) > self.wanted.stop:
            caption = f"Many lines later: {caption}"
        objects = snapshot([("", variables)]) if variables else ()
        self.pages.append(Page(caption, objects, self._printed(), is_error=bool(error)))

    def _page(self, moment: Moment, frame: FrameType, arg: Any) -> Page:
        event, code, line, _ = moment
        stack, name = self._stack(frame), f"`{_name_of(code)}`"
        scopes = list(_scopes(stack))
        place = f"line {line}" if code.co_name == "<module>" else f"line {line}, in {name}"
        if event == "return":
            caption = f"{name} returns `{brief(arg)}`."
            if arg is not None:
                scopes[-1] = scopes[-1][0], {**scopes[-1][1], "returns": arg}
        elif event == "exception":
            caption = f"`{arg[0].__name__}` at {place}."
        else:
            caption = f"About to run {place}."
        at = stack[0].f_lineno if stack[0].f_code.co_filename == self.snippet_file else None
        objects = snapshot(scopes)
        return Page(caption, objects, self._printed(), event == "exception", moment, len(stack), at)

    def _printed(self) -> str:
        """The end of the conversation as it would look, with each «answer»."""
        turns = zip_longest(*self.console.history())
        text = "".join(said if typed is None else f"{said}«{typed}»\n" for said, typed in turns)
        lines = text[-_LAST_PRINTED:].rstrip("\n").split("\n")
        return "\n".join(["…", *lines[-_LAST_LINES:]] if len(lines) > _LAST_LINES else lines)

    def _stack(self, innermost: FrameType) -> list[FrameType]:
        """The snippet's frame and the student's, outermost first."""
        stack = []
        for frame, _ in walk_stack(innermost):
            code = frame.f_code
            is_snippet = code.co_filename == self.snippet_file
            # Any other frame of a whole cell is the one that asked to watch.
            if code.co_name == "<module>" and not is_snippet:
                break
            if _has_lines(code) and (is_snippet or is_own(frame.f_globals, self.names)):
                stack.append(frame)
            if is_snippet and code.co_name == "<module>":
                break
        return stack[::-1] or [innermost]


def _scopes(stack: list[FrameType]) -> Iterator[Scope]:
    """The variables outside any function, then those of the innermost calls."""
    outside: dict[str, object] = {}
    for frame in stack:
        outside |= _variables_named(frame.f_code, frame.f_globals)
    if outside:
        yield "", outside
    calls = [frame for frame in stack if frame.f_code.co_name != "<module>"]
    for frame in calls[-_MOST_SCOPES:]:
        names = {name: value for name, value in frame.f_locals.items() if name[:2] != "__"}
        yield f"{_name_of(frame.f_code)}()", names


def _name_of(code: CodeType) -> str:
    return code.co_qualname.rpartition("<locals>.")[2]


def _has_lines(code: CodeType) -> bool:
    """A comprehension is one line to its reader, and a dataclass's methods have no source."""
    return (code.co_name[0] != "<" or code.co_name == "<module>") and code.co_filename != "<string>"


def _variables_named(code: CodeType, names: Namespace) -> dict[str, object]:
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


def _last_caption(error: BaseException | None, guard: Guard) -> str:
    if error is None or isinstance(error, SystemExit):
        return "The code has ended."
    if isinstance(error, Stopped):
        return _STOPS.get(error.reason, "The code never finished, so it was stopped.")
    if isinstance(error, NotImplementedError):
        return "That part is not written yet, or its cell has not been run since you wrote it."
    if type(error) is NameError and error.name:
        return f"Python knows no `{error.name}`. Is it written, and has its cell been run?"
    # The student may have written this exception's __str__.
    message = guard.call(lambda: str(error)[:300]).value or ""
    return f"The code stopped with `{type(error).__name__}`: {message}".rstrip(": ")


def watch_code(code: str, everything: Namespace, answers: Iterable[str]) -> Watched:
    """Run `code` as a cell of the student's would, but put back the variables that it sets."""
    names = globals_of(everything)[0]
    file = source.register("watch", code)
    compiled = compile(code, file, "exec", dont_inherit=True)
    guard, before = Guard(everything, Limits()), dict(names)
    watched = Watched(everything, code, file, Console(answers), range(MOST_PAGES))
    try:
        with guard.observed(watched.observe):
            error = guard.call(lambda: exec(compiled, names), watched.console).error
        watched.add_last_page(guard, error, _variables_named(compiled, names))
    finally:
        restore_globals(names, before)
    # Code that did not get to its end opens there, so that this is not missed.
    watched.opening = len(watched.pages) - 1 if error else 0
    return watched
