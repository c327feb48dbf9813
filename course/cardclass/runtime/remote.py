"""Lets one check run in a check cell, and in grading, where the student's code is another process.

That process is the runner. All that a check does to a student's object is then a message to it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

#: The functions that a runner can be asked to call, by their modules and names.
IN_RUNNER: dict[str, Callable[..., Any]] = {}


class Remote:
    """Stands for an object in another process."""

    #: Calls the function of that name there, with these arguments and keywords.
    _call_there: Callable[[str, tuple[Any, ...], dict[str, Any]], Any]


def is_remote(value: object) -> bool:
    # Not `isinstance`, which believes an object's own `__class__`.
    return issubclass(type(value), Remote)


def in_runner(function: Function) -> Function:
    """Make a helper, whose first argument is `student`, run beside the student's code.

        @in_runner
        def ranks_of_a_new_deck(student):
            return [card.rank for card in student["CardDeck"]().cards]

    In grading that is one message, where the loop would be a hundred. The student's code can read
    the arguments and choose the result, so the helper must hold no expected value.
    """
    name = f"{function.__module__}:{function.__qualname__}"
    IN_RUNNER[name] = function

    @wraps(function)
    def wherever_it_is(first: object, /, *arguments: object, **keywords: object) -> Any:
        if is_remote(first):
            call_there = object.__getattribute__(first, "_call_there")
            return call_there(name, (first, *arguments), keywords)
        return function(first, *arguments, **keywords)

    return cast(Function, wherever_it_is)
