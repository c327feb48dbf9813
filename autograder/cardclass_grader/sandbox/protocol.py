"""The conversation between the checker and the runner: a line of JSON for each message.

Either side may ask, and serves the other's requests while it waits for the reply. The runner asks
when the student's code uses something that a check has lent it, such as a stand-in.
"""

import copy
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, NoReturn

from cardclass.runtime.remote import IN_RUNNER
from cardclass_grader.sandbox.copies import result_type, validated
from cardclass_grader.sandbox.encoding import Codec
from cardclass_grader.sandbox.handles import CALLABLE_METHODS, Link

LONGEST_REPLY_MB = 10


def _special(target: Any, name: str, *arguments: Any) -> Any:
    if name not in CALLABLE_METHODS:
        raise AttributeError(name)
    return getattr(type(target), name)(target, *arguments)


#: What a handle can have done to its object.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "call": lambda target, arguments, keywords: target(*arguments, **dict(keywords)),
    "special": _special,
    **{f.__name__: f for f in (str, repr, format, hash, dir, copy.copy, copy.deepcopy)},
}


@dataclass
class Reply:
    """What the other end answers when a `during` block ends."""

    value: Any = None
    #: If not, it is passed over with the next one, which saves a turn.
    is_wanted: bool = True


class Connection:
    """One end. A subclass says what it serves, and what becomes of it if the other end fails."""

    is_checker: bool

    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], stubs: dict[str, Callable[[Link], Any]]
    ) -> None:
        self._reader, self._writer = reader, writer
        self._unread = 0
        self.codec = Codec(self, stubs)
        # Held here, since a student's code may rebind anything in `json`.
        self._to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
        self._from_json = json.JSONDecoder().decode

    def perform(self, operation: str, *arguments: Any) -> Any:
        raise NotImplementedError

    def give_up(self, is_garbled: bool) -> NoReturn:
        """The other end has gone, or has sent what is no message. No check may catch this."""
        raise NotImplementedError

    def request(self, operation: str, *arguments: Any) -> Any:
        self._send("ask", (operation, *arguments))
        return self.wait()

    def call_there(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Call an `in_runner` function. Its result has the type that it is annotated with."""
        result = self.request("in runner", name, arguments, tuple(keywords.items()))
        return self.expect(result, result_type(IN_RUNNER[name]))

    def expect(self, value: Any, hint: Any) -> Any:
        try:
            return validated(value, hint)
        except Exception:
            self.give_up(is_garbled=True)

    @contextmanager
    def during(self, operation: str, *arguments: Any) -> Iterator[Reply]:
        """For an operation that calls `wait`, and so lasts for as long as the block does."""
        self._send("ask", (operation, *arguments))
        reply = Reply()
        try:
            yield reply
        finally:
            self._send("return", None)
            if reply.is_wanted:
                reply.value = self.wait()
            else:
                self._unread += 1

    def wait(self) -> Any:
        """Serve the other end until it replies."""
        while True:
            kind, value = self._receive()
            if self._unread:
                self._unread -= 1
                continue
            if kind == "return":
                return value
            if kind == "raise":
                raise self.expect(value, BaseException)
            if kind != "ask" or type(value) is not tuple:
                self.give_up(is_garbled=True)
            try:
                reply = "return", self.perform(*value)
            except BaseException as error:
                reply = "raise", error
            self._send(*reply)

    def _send(self, kind: str, value: Any) -> None:
        try:
            self._writer.write(self._to_json([kind, self.codec.pack(value)]).encode() + b"\n")
        except Exception:
            self.give_up(is_garbled=False)

    def _receive(self) -> tuple[str, Any]:
        try:
            self._writer.flush()
            line = self._reader.readline(LONGEST_REPLY_MB * 10**6 if self.is_checker else -1)
        except (OSError, ValueError):
            line = b""
        try:
            kind, data = self._from_json(line.decode("ascii"))
            return kind, self.codec.unpack(data)
        except Exception:
            self.give_up(is_garbled=bool(line))
