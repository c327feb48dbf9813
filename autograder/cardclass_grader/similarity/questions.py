"""Makes a question about each of a student's functions. This runs in the runner."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass
from types import FrameType

from cardclass.checking.student import Student
from cardclass.checking.suite import Suite
from cardclass.marking.runner import Runner
from cardclass.runtime import source
from cardclass.runtime.loader import Watch
from cardclass.runtime.remote import in_runner
from cardclass.runtime.submission import Submission
from cardclass_grader.similarity.calls import (
    Indescribable,
    Keeps,
    RecordedCall,
    Rerun,
    collect_calls,
    described,
    follow,
)

NO_QUESTION = "No call of this code could be run and written down. Ask them to talk you through it."
_CHECKS_OF_A_STEP = 4
_MOST_QUESTIONS = 8
_LONGEST_GIVEN, _LONGEST_ANSWER = 360, 200
_MOST_TURNS = 5
_ONLY_HANDED_ON = ast.Name | ast.Attribute | ast.List


@dataclass(frozen=True)
class Question:
    #: Such as "cell 7, line 3, in Player.hand_value", and the text of that line.
    place: str
    line: str
    #: The arguments and what is typed, a line each.
    given: str
    question: str
    answer: str


def quiz(suite: Suite, submission: Submission, runner: Runner, watch: Watch) -> object:
    """What a checker does in place of marking."""
    runner.load(submission, {})
    return _questions(runner)


@in_runner
def _questions(runner: Runner) -> list[tuple[str, str, str, str, str]]:
    """The fields of each."""
    student, watch = runner.student, runner.watch
    recorded: dict[str, list[RecordedCall]] = defaultdict(list)
    tried = Counter[str]()
    for check in runner.suite.checks:
        tried[check.step] += 1
        if tried[check.step] <= _CHECKS_OF_A_STEP and _may_begin(f"check:{check.id}", watch):
            collect_calls(check, student, recorded)
    followed = [
        (call, follow(call, student))
        for name, calls in recorded.items()
        if _may_begin(f"follow:{name}", watch)
        for call in calls
    ]
    questions: dict[str, Question] = {}
    for call, first in sorted(followed, key=lambda each: _interest(each[1]), reverse=True):
        name = call.function.__qualname__
        is_wanted = name not in questions and len(questions) < _MOST_QUESTIONS
        if is_wanted and not first.outcome.error and _may_begin(f"ask:{name}", watch):
            with suppress(Indescribable):
                questions[name] = _question(call, first, student)
    return [astuple(question) for question in questions.values()]


def _may_begin(task: str, watch: Watch) -> bool:
    """Not if an earlier try of the task had to be given up."""
    if watch.given_up(task):
        return False
    watch.progress(task)
    return True


def _interest(followed: Rerun) -> tuple[int, int]:
    """A call that does a few things, and not so many that nobody could follow it aloud."""
    lines, steps = len({step.line for step in followed.steps}), len(followed.steps)
    return min(lines, 6) - steps // 15, steps


def _question(call: RecordedCall, first: Rerun, student: Student) -> Question:
    """Raises Indescribable unless it is short, and what it states decides the answer."""

    def keeps(owner: object, name: str) -> bool:
        return name in first.names or not student.defines(type(owner))

    given = [f"{name} = {described(value, keeps)}" for name, value in call.arguments.items()]
    if typed := call.typed[: len(call.typed) - len(first.outcome.console.unused)]:
        given.append(f"typed: {', '.join(map(repr, typed))}")
    statement = max(_askable(call, first), key=lambda each: _depth(each, first), default=None)
    if statement is None or len("".join(given)) > _LONGEST_GIVEN:
        raise Indescribable
    question, answer = _asked(statement, call.copy(keeps), student, keeps, seed=1)
    # Neither chance nor an attribute that goes unstated may change it.
    _, again = _asked(statement, call, student, keeps, seed=2)
    if answer != again or len(answer) > _LONGEST_ANSWER:
        raise Indescribable
    line = source.line_at(call.function.__code__, statement.lineno)
    place = line.place.removeprefix("file, ")
    return Question(place, line.text, "\n".join(given), question, answer)


def _askable(call: RecordedCall, followed: Rerun) -> Iterator[ast.stmt]:
    """Statements of one line that ran a few times at most, and work something out."""
    turns = Counter(step.line for step in followed.steps)
    function = source.function_of(call.function.__code__)
    nodes = [node for node in ast.walk(function) if isinstance(node, ast.stmt)] if function else []
    on_line = Counter(node.lineno for node in nodes)
    for node in nodes:
        worked_out = _worked_out(node)
        if (
            worked_out
            and not isinstance(worked_out, ast.Constant)
            and not (isinstance(node, ast.Assign) and isinstance(worked_out, _ONLY_HANDED_ON))
            and worked_out.end_lineno == node.lineno
            and on_line[node.lineno] == 1
            and 0 < turns[node.lineno] <= _MOST_TURNS
        ):
            yield node


def _worked_out(node: ast.stmt) -> ast.expr | None:
    if isinstance(node, ast.If | ast.While):
        return node.test
    if isinstance(node, ast.Return):
        return node.value
    return node.value if isinstance(node, ast.Assign | ast.AugAssign) and _target(node) else None


def _target(node: ast.stmt) -> str:
    """The variable or attribute that a statement sets, if it is a plain one."""
    match node:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            text = ast.unparse(target)
            return text if all(part.isidentifier() for part in text.split(".")) else ""
    return ""


def _depth(node: ast.stmt, followed: Rerun) -> tuple[bool, bool, bool, int]:
    """A line in a loop asks most of a reader. True or false can be guessed, and input is given."""
    turns = sum(step.line == node.lineno for step in followed.steps)
    parts = list(ast.walk(_worked_out(node) or node))
    reads_input = any(isinstance(part, ast.Name) and part.id == "input" for part in parts)
    return not reads_input, turns > 1, bool(_target(node)), len(parts)


def _asked(
    node: ast.stmt, call: RecordedCall, student: Student, keeps: Keeps, seed: int
) -> tuple[str, str]:
    target = _target(node)

    def look(number: int, frame: FrameType) -> str:
        if number != node.lineno or not target:
            return ""
        variable, *attributes = target.split(".")
        value = (frame.f_globals | dict(frame.f_locals))[variable]
        for attribute in attributes:
            value = getattr(value, attribute)
        return described(value, keeps)

    followed = follow(call, student, seed, look)
    if followed.outcome.error:
        raise Indescribable
    steps = [step for step in followed.steps if step.line == node.lineno]
    when = ", each time it runs" if steps[1:] else ""
    parts = []
    if isinstance(node, ast.If | ast.While):
        body = range(node.body[0].lineno, (node.body[-1].end_lineno or 0) + 1)
        results = ", then ".join(str(step.next_line in body) for step in steps)
        parts.append((f"Is this line's test true or false{when}?", f"{results}."))
    elif target:
        results = ", then ".join(step.seen for step in steps)
        parts.append((f"What does this line make {target}{when}?", f"{results}."))
    value, printed = followed.outcome.value, followed.outcome.console.lines()
    if value is not None or not parts:
        parts.append(("What does the call return?", f"It returns {described(value, keeps)}."))
    elif printed and not printed[-1].asked:
        last = printed[-1].text
        parts.append(("What is the last line that the call shows?", f"It shows {last!r}."))
    return " ".join(question for question, _ in parts), " ".join(answer for _, answer in parts)
