"""Probes for the misconceptions that a single right answer does not show."""

from typing import NoReturn

from cardclass.checking.student import Student
from cardclass.checking.values import Advice, shown
from cardclass.results import Failure, Finding, Mistake
from cardclass.runtime.remote import in_runner
from cardclass.runtime.seeding import seeded

_NOT_AGAIN = Mistake(
    "Gives another answer the second time",
    "The first call has left something changed. What is stored on `self` outlasts the call, and "
    "a plain variable starts afresh.",
)
_CHANGED = Mistake(
    "Changes what it should only read",
    "This should work out its answer and leave everything as it was.",
)
_IGNORED = Mistake(
    "Ignores its argument",
    "Work with the very object that is passed in. Does the function make one of its own?",
)


def expect_same_twice(student: Student, code: str, /, hint: Advice = None, **given: object) -> None:
    """Expect the last line of `code` to give and print the same when it is run again.

    expect_same_twice(student, "basket = Basket()\\nbasket.add(Item(3))\\nbasket.total()")
    """
    setup, _, question = code.rpartition("\n")
    mark = "\f"  # Parts what the two calls print.
    asked = f"print(end={mark!r}) or shown({question})"
    outcome = student.try_code(f"{setup}\n{asked}, {asked}", shown=shown, **given)
    tried = f"{code}\n{question}"
    if outcome.error:
        raise student.failure(outcome.error, tried)
    answers, printed = outcome.value, outcome.console.printed.split(mark)[-2:]
    for verb, (first, second) in [("gave", answers), ("printed", map(shown, printed))]:
        if first != second:
            summary = f"{verb} {first} the first time, and {second} the second"
            _fail(summary, tried, hint or _NOT_AGAIN)


def expect_unchanged(
    student: Student, code: str, watched: str, /, hint: Advice = None, **given: object
) -> None:
    """Expect the last line of `code` to leave the plain value of the expression `watched` alone.

    expect_unchanged(student, "prices = [3, 1]\\ncheapest(prices)", "prices")
    """
    setup, _, question = code.rpartition("\n")
    looking = f"{setup}\nbefore = shown({watched})\n{question}\nbefore, shown({watched})"
    outcome, tried = student.try_code(looking, shown=shown, **given), f"{code}\n{watched}"
    if outcome.error:
        raise student.failure(outcome.error, tried)
    before, after = outcome.value
    if before != after:
        summary = f"gave {after}, but it was {before} before `{question}`"
        _fail(summary, tried, hint or _CHANGED)


def expect_argument_used(
    student: Student, code: str, /, hint: Advice = None, **argument: tuple[object, object]
) -> None:
    """Expect `code` to give two different plain values for the two values of one argument.

    expect_argument_used(student, "Item(10).with_tax(rate)", rate=(0.1, 0.2))
    """
    ((name, values),) = argument.items()
    first, second = (shown(_with_the_same_chance(student, code, {name: v})) for v in values)
    if first == second:
        summary = f"gave {first}, whichever `{name}` it was given"
        _fail(summary, code, hint or _IGNORED)


@in_runner
def _with_the_same_chance(student: Student, code: str, given: dict[str, object]) -> object:
    """Or a deck that the code shuffles for itself would pass for the argument."""
    with seeded(0):
        return student.run(code, **given).value


def _fail(summary: str, tried: str, advice: Advice) -> NoReturn:
    failure = Failure(Finding(summary, tried).advise(advice))
    failure.is_misconception = True
    raise failure
