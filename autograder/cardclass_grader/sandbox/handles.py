"""Handles, which stand for the objects of the other process.

Each class there has a mirror here, with the same name, bases and special methods. So `type`,
`isinstance` and `except` work on handles as they would on the objects.
"""

import operator
import secrets
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, MethodType
from typing import Any, NamedTuple, Protocol

from cardclass.checking.values import built_in
from cardclass.errors import CardclassError
from cardclass.runtime.remote import Remote, is_remote

_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_CONVERSIONS = ("bool", "int", "float", "index", "round", "neg", "pos", "abs")
_OF_CONTAINERS = ("iter", "next", "reversed", "len", "contains", "getitem", "setitem", "delitem")
_OPERATORS = [prefix + name for name in _ARITHMETIC for prefix in ("", "r", "i")]
#: A mirror has those of these that its class has.
SPECIAL_METHODS = frozenset(
    f"__{name}__"
    for name in ("call", "get", "set", "enter", "exit", *_CONVERSIONS, *_OF_CONTAINERS, *_OPERATORS)
)
#: Python's own machinery reads and sets these, and must find them here.
_OF_AN_OBJECT = frozenset(
    {"__class__", "__copy__", "__deepcopy__", "_call_there", "_link"}
    | {"__traceback__", "__cause__", "__context__", "__suppress_context__", "with_traceback"}
)
_OF_A_CLASS = frozenset(
    {"__class__", "__name__", "__qualname__", "__module__", "__mro__", "__bases__", "_link"}
    | {"__copy__", "__deepcopy__", "__subclasses__"}
)


class Peer(Protocol):
    """The connection, as handles use it."""

    is_checker: bool

    def request(self, operation: str, *arguments: Any) -> Any: ...

    def call_there(self, name: str, arguments: tuple[Any, ...], keywords: Any) -> Any: ...


class Link(NamedTuple):
    """Which object of the other process a handle or a mirror stands for."""

    peer: Peer
    number: int
    #: For a mirror, the class of this process that `isinstance` takes its objects for.
    like: type | None = None


def link_of(value: Any) -> Link | None:
    """None unless it is a handle or a mirror."""
    kind, link = type(value), None
    if kind is Mirror:
        link = _MEMBERS_OF(value).get("_link")
    elif issubclass(kind, Remote):
        link = object.__getattribute__(value, "_link")
    return link


def _ask(operation: str, handle: Any, *arguments: Any) -> Any:
    link = link_of(handle)
    assert link
    return link.peer.request(operation, handle, *arguments)


def _asking(operation: str) -> Callable[..., Any]:
    return lambda handle, *arguments: _ask(operation, handle, *arguments)


def _special(name: str) -> Callable[..., Any]:
    return lambda handle, *arguments: _ask("special", handle, name, *arguments)


def _call(handle: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return _ask("call", handle, arguments, tuple(keywords.items()))


def _bind(handle: Any, owner: object, kind: type | None = None) -> Any:
    if not isinstance(handle, FunctionType):
        return _ask("special", handle, "__get__", owner, kind)
    return handle if owner is None else MethodType(handle, owner)


def _comparison(name: str) -> Callable[[Any, Any], Any]:
    """In the checker, a student's object has a say only when it meets another of theirs."""

    def compare(handle: Any, other: Any) -> Any:
        if not _is_the_students(handle) or is_remote(other):
            answer = _ask("special", handle, f"__{name}__", other)
            is_empty = name == "eq" and handle is not other and _equals_everything(handle)
            return False if is_empty else answer
        plain = built_in(handle)
        return NotImplemented if is_remote(plain) else getattr(operator, name)(plain, other)

    return compare


def _equals_everything(handle: Any) -> bool:
    with suppress(Exception):
        return _is_the_students(handle) and _ask("special", handle, "__eq__", None) is True
    return False


def _difference(name: str) -> Callable[[Any, Any], Any]:
    """`abs(result - 9.99) < 0.01` is a comparison too, so the student's `__sub__` has no say."""

    def subtract(handle: Any, other: Any) -> Any:
        if type(other) not in (int, float) or not _is_the_students(handle):
            return _ask("special", handle, name, other)
        if is_remote(plain := built_in(handle)):
            return NotImplemented
        return plain - other if name == "__sub__" else other - plain

    return subtract


def _contains(handle: Any, item: Any) -> Any:
    """`in`, which a student's `__contains__` must not pass by always saying yes."""
    if is_remote(item) or not _is_the_students(handle):
        return _ask("special", handle, "__contains__", item)
    if not is_remote(plain := built_in(handle)):
        return item in plain
    if "_is_made" not in object.__getattribute__(handle, "__dict__"):
        return item in iter(handle)
    # The check has made this object itself, so its `in` is what is being tested.
    nonsense = secrets.token_hex(4) if type(item) is str else None
    with suppress(Exception):
        if _ask("special", handle, "__contains__", nonsense):
            return False
    return _ask("special", handle, "__contains__", item)


def _is_the_students(handle: Any) -> bool:
    link = link_of(handle)
    return link is not None and link.peer.is_checker


class Mirror(type):
    """The type of the classes that stand for those of the other process."""

    def __init__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> None:
        if "_link" not in members and any(map(link_of, bases)):
            raise CardclassError(f"{name} can inherit from a student's class only in student.run")

    def __getattribute__(cls, name: str) -> Any:
        if name in _OF_A_CLASS or link_of(cls) is None:
            return type.__getattribute__(cls, name)
        return _ask("get", cls, name)

    __setattr__, __delattr__, __dir__ = _asking("set"), _asking("delete"), _asking("dir")

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        if type(made := _call(cls, *arguments, **keywords)) is cls:
            object.__setattr__(made, "_is_made", True)
        return made

    # For an enum.
    __iter__, __len__, __getitem__ = map(_special, ("__iter__", "__len__", "__getitem__"))

    def __bool__(cls) -> bool:
        return True


_MEMBERS_OF = vars(type)["__dict__"].__get__


class Handle(Remote, metaclass=Mirror):
    """The mirror of `object`."""

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            links = filter(None, map(link_of, type(self).__mro__))
            return next(filter(None, (link.like for link in links)), type(self))
        if name in _OF_AN_OBJECT:
            return object.__getattribute__(self, name)
        return _ask("get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _OF_AN_OBJECT:
            object.__setattr__(self, name, value)
        else:
            _ask("set", self, name, value)

    def __deepcopy__(self, memo: object) -> Any:
        return _ask("deepcopy", self)

    __delattr__, __dir__, __copy__ = _asking("delete"), _asking("dir"), _asking("copy")
    __str__, __repr__, __format__ = _asking("str"), _asking("repr"), _asking("format")
    __hash__ = _asking("hash")
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_comparison, _COMPARISONS)


_OWN_METHODS: dict[str, Callable[..., Any]] = {
    "__call__": _call,
    "__get__": _bind,
    "__contains__": _contains,
    "__sub__": _difference("__sub__"),
    "__rsub__": _difference("__rsub__"),
}
#: All that one side may ask of the other's objects by name.
CALLABLE_METHODS = SPECIAL_METHODS | {f"__{name}__" for name in _COMPARISONS}


def mirror(link: Link, name: str, bases: tuple[type, ...], methods: list[str]) -> type:
    """A class that stands for the other side's class `name`, which has these special methods."""
    members = {method: _OWN_METHODS.get(method) or _special(method) for method in methods}
    bases = bases or (Handle,)
    if link.like and issubclass(link.like, BaseException):
        bases = (*bases, link.like)  # Only the real thing can be raised and caught.
        link = link._replace(like=None)
    return Mirror(name, bases, {**members, "__module__": "__main__", "_link": link})


def new_handle(kind: type, link: Link) -> Any:
    bases = (base for base in kind.__mro__ if type(base) is not Mirror and base is not Remote)
    real: Any = next(bases)
    handle = real.__new__(kind)
    object.__setattr__(handle, "_link", link)
    object.__setattr__(handle, "_call_there", link.peer.call_there)
    return handle
