"""A student's code, as checks and tables see it."""

import ast
import builtins
import functools
import inspect
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from enum import EnumType
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from cardclass.assignment import Assignment
from cardclass.checking.transcripts.editions import following, in_usual_words
from cardclass.checking.transcripts.runs import Run
from cardclass.feedback.errors import explain
from cardclass.feedback.names import explain_missing
from cardclass.limits import Limits
from cardclass.results import Failure, Finding, Mistake
from cardclass.runtime.guard import Outcome
from cardclass.runtime.loader import Loaded, Watch, load
from cardclass.runtime.namespaces import JoinedNames, holders_of
from cardclass.runtime.remote import in_runner
from cardclass.runtime.seeding import seeded
from cardclass.runtime.shared_values import init_with_copies
from cardclass.runtime.source import walk
from cardclass.runtime.state import SavedState
from cardclass.runtime.statements import Code
from cardclass.runtime.stdio import swapped
from cardclass.runtime.submission import Submission
from cardclass.runtime.work import Work

_ABSENT = object()
_NOT_YET_A_CLASS = Mistake(
    "A class named inside itself",
    "A class has its name only once all of its body has run. In a type hint, put it in quotes.",
)


@dataclass
class Tried:
    """A few lines that were run against the student's code, and what came of them."""

    code: str
    value: Any
    printed: str


class Student(Work):
    """What a check is given: `student["Card"]`, `student.run('Card("Q", "h").points()')`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        #: Each is called with a sample run just before it is played, until the check ends.
        self.before_each_run: list[Callable[[Run], None]] = []
        #: The variables of the code that was last tried.
        self._scope: dict[str, object] = {}
        self._undo = ExitStack()
        self._state: SavedState | None = None
        self._folder: Path | None = None

    @in_runner
    def __getitem__(self, name: str) -> Any:
        """The student's class or function. Raises Failure if it is not there."""
        if name not in self.names or _is_empty_class(self.names[name]):
            raise explain_missing(name, self)
        return self.names[name]

    def failure(self, error: BaseException, tried: str = "") -> Failure:
        """The error of a `call`, in words for the student and with their own lines."""
        failure = error if isinstance(error, Failure) else self._explain(error)
        if failure is not error:
            failure.__cause__ = error
        if not failure.not_started:
            failure.finding.tried = failure.finding.tried or tried
        return failure

    @in_runner
    def _explain(self, error: BaseException) -> Failure:
        return explain(error, self)

    def in_usual_words(self, text: str) -> str:
        """For a table that takes the program's lines apart, in a course that has reworded them."""
        return in_usual_words(text, self.assignment)

    def will_play(self, run: Run) -> None:
        """For a subclass that follows the calls: the next one plays this run."""

    def examine(self, question: Callable[[Work, BaseException], Any], error: BaseException) -> Any:
        """Ask about an error in the process that has its traceback. See `RemoteStudent`."""
        return question(self, error)

    @property
    def ran(self) -> Iterable[str]:
        """The functions of the student's that ran in the last check."""
        # A copy, since a thread that the student started may be adding to it.
        return self.guard.ran.copy()

    def run(self, code: str, answers: Iterable[str] = (), /, **given: object) -> Tried:
        """Run `code`, whose last expression is the value. An error fails the check.

        `code` sees the student's classes and functions, and the names in `given`.
        `answers` are typed at its prompts.
        """
        outcome = self.try_code(code, answers, **given)
        if outcome.error:
            raise self.failure(outcome.error, code)
        return Tried(code, outcome.value, outcome.console.printed)

    @in_runner
    def try_code(self, code: str, answers: Iterable[str] = (), /, **given: object) -> Outcome:
        """As `run`, but an error is left in the result."""
        statements, expression, free = _compile(code)
        scope = self._scope = dict(given)
        for name in free:
            if name not in given and (name in self.names or name in self.assignment.names):
                scope[name] = self[name]

        def evaluate() -> object:
            if statements:
                exec(statements, scope)
            return eval(expression, scope)

        return self.call(evaluate, answers)

    @in_runner
    def swap(self, name: str, stand_in: object) -> None:
        """Replace "Card", or a member such as "Card.points", until the check ends."""
        owner_name, _, member = name.rpartition(".")
        if not owner_name:
            holders = holders_of(name, self.names)
            self._undo.enter_context(swapped([(h, name, stand_in) for h in holders]))
            return
        owner = self[owner_name]
        before = vars(owner).get(member, _ABSENT)
        setattr(owner, member, stand_in)
        if before is _ABSENT:
            self._undo.callback(delattr, owner, member)
        else:
            self._undo.callback(setattr, owner, member, before)

    @in_runner
    def stand_in(self, stand_ins: Mapping[str, object]) -> None:
        """As `swap`, for each name, and whatever state the student's classes are in."""
        for name, stand_in in stand_ins.items():
            owner, _, member = name.partition(".")
            if member:
                if not isinstance(kind := self.names.get(owner), type) or _is_empty_class(kind):
                    self.swap(owner, kind := type(owner, (), {"is_stand_in": True}))
                if isinstance(stand_in, FunctionType):
                    stand_in = self._in_place_of(getattr(kind, member, None), stand_in, member)
            self.swap(name, stand_in)

    def _in_place_of(self, own: Any, stand_in: FunctionType, member: str) -> Callable[..., Any]:
        """A method that calls the stand-in, or the student's `own` if the arguments differ.

        Their `__init__` runs as well, since their other code may need the attributes that it sets.
        """
        # One that runs in another process has no code to look at.
        count = getattr(getattr(stand_in, "__code__", None), "co_argcount", None)
        signature = functools.cache(lambda: inspect.signature(stand_in))

        def method(*arguments: Any, **keywords: Any) -> Any:
            if keywords or len(arguments) != count:
                try:
                    signature().bind(*arguments, **keywords)
                except TypeError:
                    return own(*arguments, **keywords)
            if member == "__init__":
                # Not through `call`, which would treble the cost of making a deck.
                screen, sys.stdout = sys.stdout, None
                try:
                    own(*arguments, **keywords)
                except Exception:
                    pass
                finally:
                    sys.stdout = screen
            return stand_in(*arguments, **keywords)

        return method

    @in_runner
    def unshare(self, class_name: str) -> None:
        """Until the check ends, give each new object its own list where all would share one."""
        if init := init_with_copies(self[class_name], self.names):
            self.swap(f"{class_name}.__init__", init)

    @in_runner
    def new_path(self, name: str) -> Path:
        """A path where there is no file yet, in a folder that lasts until the check ends."""
        if self._folder is None:
            folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._folder = Path(self._undo.enter_context(folder))
        path = self._folder / name
        path.unlink(missing_ok=True)
        return path

    @contextmanager
    def isolated(self, seed: int | None) -> Iterator[None]:
        """Randomness is seeded. Afterwards the swaps and all that the code keeps are undone."""
        self.guard.ran.clear()
        if not (self._state and self._state.is_current()):
            self._state = SavedState(self.names)
        state = self._state
        try:
            with seeded(seed), following(self.assignment), self._undo:
                yield
        finally:
            state.restore()
        self._folder, self.before_each_run = None, []


def _is_empty_class(value: object) -> bool:
    """Whether this is a class whose body holds only the placeholder."""
    if isinstance(value, EnumType):
        return not value.__members__
    return (
        type(value) is type
        and "__init__" not in vars(value)
        and value.__bases__ == (object,)
        and not any(callable(member) or name[:2] != "__" for name, member in vars(value).items())
    )


@functools.cache
def _compile(code: str) -> tuple[CodeType | None, CodeType, tuple[str, ...]]:
    """The statements, the last expression, and the names that the code takes from outside."""
    tree = ast.parse(code)
    names = [node for node in walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    free = [node.id for node in names if node.id not in own and not hasattr(builtins, node.id)]
    last = tree.body[-1]
    if isinstance(last, ast.Expr):
        tree.body.pop()
        expression = compile(ast.Expression(last.value), "<check>", "eval")
    else:
        expression = compile("None", "<check>", "eval")
    statements = compile(tree, "<check>", "exec") if tree.body else None
    return statements, expression, tuple(dict.fromkeys(free))


def load_student(
    submission: Submission,
    assignment: Assignment,
    limits: Limits | None = None,
    watch: Watch | None = None,
    earlier: Code | None = None,
) -> tuple[Student, Loaded]:
    """Run the file's code in this process. `earlier` is that of a file much like it."""
    student = Student(assignment, JoinedNames({}) if submission.has_modules else {}, limits)
    loaded = load(submission, student, watch or Watch(), earlier)
    for name, cause in loaded.causes.items():
        finding = cause if isinstance(cause, Finding) else student.failure(cause).advised()
        if isinstance(cause, NameError) and cause.name == name and name in assignment.names:
            finding = replace(finding, hint="").advise(_NOT_YET_A_CLASS)
        student.unloaded[name] = finding
    return student, loaded
