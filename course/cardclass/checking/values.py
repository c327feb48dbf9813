"""Expectations about what a few lines of code give, print, raise or change."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from traceback import walk_tb
from typing import Any, NoReturn

from cardclass.checking.student import Student, Tried
from cardclass.checking.transcripts.editions import worded
from cardclass.feedback import causes
from cardclass.results import Difference, Failure, Finding, Mistake
from cardclass.runtime.console import tidy_lines
from cardclass.runtime.remote import in_runner
from cardclass.runtime.seeding import seeded

Advice = Mistake | str | None
#: Advice for known wrong values: a mapping, or pairs where the values are lists.
Hints = Mapping[Any, Mistake | str] | Sequence[tuple[Any, Mistake | str]]

_LONGEST_SHOWN = 1000
_CONVERSIONS: dict[type, Callable[[Any], Any]] = {
    int: int.__pos__,
    float: float.__pos__,
    **{kind: kind for kind in (list, tuple, dict, set)},
    type({}.keys()): set,
}
_TUPLE_FOR_LIST = Mistake(
    "A tuple for a list",
    "The items are right, but one is a list and the other a tuple. A list has square brackets.",
)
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


class Verdict(Failure):
    """A failure that a check itself declared, as opposed to an error in the student's code."""


def fail(summary: str, hint: Advice = None, *, tried: str = "") -> NoReturn:
    """Fail the check. `summary` says what came back, and `hint` where to look."""
    raise Verdict(Finding(summary, tried).advise(hint))


def expect(
    tried: Tried, expected: object, *, hints: Hints = (), hint: Advice = None, strict: bool = False
) -> None:
    """Expect a plain value: a number, text, True, False, None, or lists and dicts of those.

        expect(student.run("total([3, 4])"), 7, hints={12: "That is the product."})

    `hints` name known wrong values; `hint` is for the rest. A float may be off by rounding.
    A tuple passes for a list, and a list for a tuple, unless the check is `strict`.
    """
    expected = worded(expected) if type(expected) is str else expected
    if same(tried.value, expected, strict=strict):
        return
    finding = Finding(f"gave {shown(tried.value)}, expected {shown(expected)}", tried.code)
    if same(tried.value, expected):
        finding.advise(_TUPLE_FOR_LIST)
    finding.advise(_known(tried.value, hints) or _wrong_kind(tried, expected))
    raise _with_texts(Failure(finding, hint), expected, tried.value)


def expect_printed(tried: Tried, expected: str, *, hints: Hints = (), hint: Advice = None) -> None:
    """Expect printed text, forgiving what a conversation forgives."""
    printed, expected = ("\n".join(tidy_lines(text)) for text in (tried.printed, worded(expected)))
    if printed == expected:
        return
    finding = Finding(f"printed {_block(printed)}expected {_block(expected)}".strip(), tried.code)
    finding.advise(_known(printed, hints))
    if not printed and isinstance(tried.value, str):
        finding.advise(causes.RETURN_FOR_PRINT)
    raise _with_texts(Failure(finding.advise(advice_for_text(printed)), hint), expected, printed)


def expect_raises(
    student: Student, code: str, error: type[Exception], /, *, hint: Advice = None, **given: object
) -> None:
    """Expect the last line of `code`, and no earlier one, to raise `error`."""
    outcome = student.try_code(code, **given)
    if outcome.error is None:
        summary = f"gave {shown(outcome.value)}, expected it to raise {error.__name__}"
        raise Failure(Finding(summary, code), hint)
    last_line = code.count("\n") + 1
    if not isinstance(outcome.error, error) or _line_of_check(student, outcome.error) < last_line:
        failure = student.failure(outcome.error, code)
        if not failure.not_started:
            failure.finding.summary += f" (expected {error.__name__} from the last line)"
        raise failure


def same(got: object, expected: object, *, strict: bool = False) -> bool:
    """Equality that the student's `__eq__` has no say in."""
    got = built_in(got)
    if expected is None or isinstance(expected, bool):
        return got is expected
    if isinstance(expected, int | float):
        return type(got) in (int, float) and _close(got, expected)
    if isinstance(expected, str):
        return str.__eq__(expected, got) is True
    alike = partial(same, strict=strict)
    if isinstance(expected, list | tuple):
        exactly = list if isinstance(expected, list) else tuple
        if type(got) not in (list, tuple) or (strict and type(got) is not exactly):
            return False
        return len(got) == len(expected) and all(map(alike, got, expected))
    if isinstance(expected, dict):
        if type(got) is not dict or len(got) != len(expected):
            return False
        return all(key in got and alike(got[key], value) for key, value in expected.items())
    expected = built_in(expected)
    return got is expected or (type(got) is type(expected) and expected == got)


@in_runner
def built_in(value: Any) -> Any:
    """A number, a text or a collection as Python's own type, whatever a subclass overrides."""
    value = _plain(value)
    if type(value) not in (bool, int, float, list, tuple, dict, set):
        for kind, convert in _CONVERSIONS.items():
            if issubclass(type(value), kind):
                return convert(value)
    return value


@in_runner
def _plain(value: Any) -> Any:
    """Text, a number, a truth value or an array of another type, as Python's own."""
    if issubclass(type(value), str):
        return str.__str__(value)
    library = type(value).__module__
    if library == "numpy" and hasattr(value, "tolist"):
        return value.tolist()
    return float(value) if library in ("decimal", "fractions") else value


def _close(got: float, expected: float) -> bool:
    """Whole numbers must be equal. The tolerance is far below a cent in a billion."""
    if got == expected or float not in (type(got), type(expected)):
        return got == expected
    return abs(got) < 1e308 and math.isclose(got, expected, rel_tol=1e-12, abs_tol=1e-9)


def shown(value: object) -> str:
    """A value as a student would write it, and the same in every run."""
    text = without_addresses(repr(_plain(value))).replace("__main__.", "")
    if text.startswith("<bound method"):
        return "a method"
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def without_addresses(text: str) -> str:
    """No "at 0x…", so that the same work always gets the same feedback."""
    return re.sub(r" at 0x[0-9A-Fa-f]+", "", text)


def expect_text(tried: Tried, expected: str, *, hint: Advice = None) -> None:
    """Expect exactly this text as the value. The characters that differ are marked."""
    if type(text := _plain(tried.value)) is not str:
        expect(tried, expected, hint=hint)
    elif text != (expected := worded(expected)):
        # In quotes, so that a stray space or line break at the end shows.
        difference = Difference([], repr(expected), shown(text))
        finding = Finding("gave a different text", tried.code, difference=difference)
        raise _with_texts(Failure(finding.advise(advice_for_text(text)), hint), expected, text)


def advice_for_text(text: str) -> Mistake | None:
    """Advice for the traces that common mistakes leave in printed text."""
    if "<bound method" in text or "<built-in method" in text:
        return causes.NEVER_CALLED.about("A method")
    if " object at 0x" in text:
        return Mistake(
            "An object shown without __str__",
            "`<… object at 0x…>` is how Python shows an object that has no `__str__` (check the "
            "spelling: two underscores on each side), or one that is printed inside a list.",
        )
    if re.search(r"\{[a-z_][\w.()\[\]]*\}", text):
        return causes.NO_F
    if re.search(r"(^|\s)None$", text, re.MULTILINE):
        return Mistake(
            causes.PRINT_FOR_RETURN.name,
            "`None` is printed when you print the result of a function that returns nothing, "
            "such as one that prints instead of returning.",
        )
    return None


def _with_texts(failure: Failure, expected: object, got: object) -> Failure:
    if type(expected) is str and type(got) is str:
        pairs = zip_longest(expected.split("\n"), got.split("\n"))
        failure.texts = next(pair for pair in pairs if pair[0] != pair[1])
    return failure


def _known(value: object, hints: Hints) -> Advice:
    pairs = hints.items() if isinstance(hints, Mapping) else hints
    return next((advice for wrong, advice in pairs if same(value, wrong)), None)


def _wrong_kind(tried: Tried, expected: object) -> Mistake | None:
    got = _plain(tried.value)
    if got is None:
        return causes.PRINT_FOR_RETURN if tried.printed.strip() else None
    if callable(got) and not isinstance(got, type):
        return Mistake(
            causes.NEVER_CALLED.name,
            "That is a method where a value should be. Either a method is never called (the "
            "brackets are missing), or it should be a property and lacks `@property`.",
        )
    if isinstance(got, str) and isinstance(expected, bool):
        return Mistake("Text for True or False", "True and False are written without quotes.")
    if isinstance(got, str | int) and str(got) == str(expected) and type(got) is not type(expected):
        return causes.TEXT_FOR_NUMBER
    return advice_for_text(got) if type(got) is str else None


def _block(text: str) -> str:
    if not text:
        return "nothing, "
    lines = without_addresses(text[:_LONGEST_SHOWN]).split("\n")
    return "".join(f"\n    {line}" for line in lines) + "\n"


@in_runner
def _line_of_check(student: Student, error: BaseException) -> int:
    """The line of the check's `code` that raised the error, or 0."""
    frames = walk_tb(error.__traceback__)
    return next((line for frame, line in frames if frame.f_code.co_filename == "<check>"), 0)


def expect_same_twice(student: Student, code: str, /, hint: Advice = None, **given: object) -> None:
    """Expect the last line of `code` to give and print the same when it is run again.

    expect_same_twice(student, "basket = Basket()\\nbasket.add(Item(3))\\nbasket.total()")
    """
    setup, _, question = code.rpartition("\n")
    mark = "\f"  # Printed before each call, to tell their outputs apart.
    asked = f"print(end={mark!r}) or shown({question})"
    outcome = student.try_code(f"{setup}\n{asked}, {asked}", shown=shown, **given)
    tried = f"{code}\n{question}"
    if outcome.error:
        raise student.failure(outcome.error, tried)
    answers, printed = outcome.value, outcome.console.printed.split(mark)[-2:]
    for verb, (first, second) in [("gave", answers), ("printed", map(shown, printed))]:
        if first != second:
            summary = f"{verb} {first} the first time, and {second} the second"
            _misconception(summary, tried, hint or _NOT_AGAIN)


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
        _misconception(summary, tried, hint or _CHANGED)


def expect_argument_used(
    student: Student, code: str, /, hint: Advice = None, **argument: tuple[object, object]
) -> None:
    """Expect `code` to give two different plain values for the two values of one argument.

    expect_argument_used(student, "Item(10).with_tax(rate)", rate=(0.1, 0.2))
    """
    ((name, values),) = argument.items()
    first, second = (shown(_run_seeded(student, code, {name: v})) for v in values)
    if first == second:
        summary = f"gave {first}, whichever `{name}` it was given"
        _misconception(summary, code, hint or _IGNORED)


@in_runner
def _run_seeded(student: Student, code: str, given: dict[str, object]) -> object:
    """Both runs get one seed, or code that shuffles a deck of its own would pass."""
    with seeded(0):
        return student.run(code, **given).value


def _misconception(summary: str, tried: str, advice: Advice) -> NoReturn:
    """Fail a probe. What it finds is no slip, however small the edit that mends it."""
    failure = Failure(Finding(summary, tried).advise(advice))
    failure.is_misconception = True
    raise failure
