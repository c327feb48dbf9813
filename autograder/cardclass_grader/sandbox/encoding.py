"""Turns what crosses between the checker and the runner into JSON data, and back.

A value that cannot change is copied. A list, dict or set is shared: each side has its own, and
sends its changes with the next message. Any other object stays where it is, and the other side
gets a handle. Public code goes to the runner by name, so that it runs there.
"""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from enum import Enum
from functools import partial, partialmethod, reduce
from importlib import import_module
from itertools import chain
from operator import is_
from pathlib import Path
from types import (
    BuiltinFunctionType,
    CodeType,
    FrameType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
    NoneType,
    TracebackType,
    WrapperDescriptorType,
)
from typing import Any, NamedTuple

from cardclass.catalog import OWN
from cardclass.results import Failure
from cardclass_grader.sandbox.copies import BOTH_WAYS, KEPT, TO_THE_RUNNER, Copy, validated
from cardclass_grader.sandbox.handles import (
    SPECIAL_METHODS,
    Link,
    Mirror,
    Peer,
    link_of,
    mirror,
    new_handle,
)

#: What is longer or deeper stays where it is.
_MOST_ITEMS, _MOST_CHARACTERS, _MOST_DEPTH = 100_000, 1_000_000, 20
_ALWAYS_SHORT = frozenset({NoneType, bool, float})
_SCALARS = _ALWAYS_SHORT | {int, str}
_CONTAINERS = {kind.__name__: kind for kind in (list, dict, set, deque)}
_HAVE_NAMES = (type, FunctionType, BuiltinFunctionType, ModuleType, Enum)
_PRIVATE = ("cardclass_grader", "cardclass_solutions", "__main__")
#: Each of these leads to all of the checker's memory.
_NEVER_LENT = (FrameType, TracebackType, CodeType, ModuleType)
#: A handle to one of these passes for one in `isinstance`.
_FAMILIAR = {
    f"{kind.__module__}:{kind.__qualname__}": kind
    for kind in (
        *(int, float, str, bool, bytes, list, dict, set, tuple, frozenset, NoneType),
        *(deque, Counter, defaultdict, OrderedDict, Enum, property, FunctionType, MethodType),
    )
}
#: So that a check can ask whether `Card.__repr__ is object.__repr__`. These reach no member.
_INHERITED = {
    f"__{name}__": vars(object)[f"__{name}__"]
    for name in ("init", "repr", "str", "hash", "eq", "ne", "lt", "le", "gt", "ge")
}


class _Shared(NamedTuple):
    container: Any
    #: What it held when both sides last agreed.
    items: tuple[Any, ...]


class Codec:
    """One side's tables. `unpack` raises if the data is not what `pack` makes."""

    def __init__(self, peer: Peer, stubs: dict[str, Callable[[Link], Any]]) -> None:
        """`stubs` makes what stands for an object of a class of that name, in place of a handle."""
        self._peer, self._stubs, self._is_checker = peer, stubs, peer.is_checker
        self._sent_copies = TO_THE_RUNNER if self._is_checker else BOTH_WAYS
        taken = BOTH_WAYS if self._is_checker else TO_THE_RUNNER
        self._taken_copies = {kind.__name__: copy for kind, copy in taken.items()}
        #: Our objects that the other side knows, by their numbers, and those numbers by their ids.
        self._objects: list[Any] = []
        self._numbers: dict[int, int] = {}
        #: The numbers of those that a runner may use. The class of a lent object is not among them.
        self._lent: set[int] = set()
        self._handles: dict[int, Any] = {}
        #: What has gone to the runner by name.
        self._named: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        self._shared: dict[int, _Shared] = {}
        self._shared_numbers: dict[int, int] = {}
        self._last_shared = 0
        self._to_send: list[int] = []

    def has_lent(self, value: object) -> bool:
        """Whether the other side has been given a handle to it."""
        return id(value) in self._numbers

    def pack(self, value: Any) -> list[Any]:
        """The value, the contents of new and changed containers, and those that are let go."""
        self._to_send = [
            number
            for number, (container, items) in self._shared.items()
            if not _holds(container, items)
        ]
        dropped = self._drop_unused() if self._is_checker else []
        encoded, contents = self._encode(value, 0), []
        for number in self._to_send:  # It grows on the way.
            container = self._shared[number].container
            self._shared[number] = _Shared(container, items := _items_of(container))
            contents.append([number, type(container).__name__, self._encode_all(items, 0)])
        return [encoded, contents, dropped]

    def unpack(self, data: Any) -> Any:
        """The value that `pack` was given."""
        encoded, contents, dropped = data
        for number in dropped:
            del self._shared_numbers[id(self._shared.pop(number).container)]
        for number, kind, _ in contents:
            if number not in self._shared:
                self._share(_CONTAINERS[kind](), number)
        value = self._decode(encoded)
        fillings = [
            (number, self._shared[number].container, self._decode_all(items))
            for number, _, items in contents
        ]
        # Last of all, since filling a set may ask the other side for a handle's hash.
        for number, container, items in fillings:
            content = _container_of(type(container), items)
            container.clear()
            (container.update if type(container) in (dict, set) else container.extend)(content)
            self._shared[number] = _Shared(container, _items_of(container))
        return value

    def _share(self, container: Any, number: int) -> None:
        self._shared[number] = _Shared(container, ())
        self._shared_numbers[id(container)] = number

    def _drop_unused(self) -> list[int]:
        """Each message costs a look at every shared container, so none is kept for nothing."""
        # One reference is the table's, and one the argument.
        unused = [n for n, shared in self._shared.items() if sys.getrefcount(shared[0]) <= 2]
        unused = [number for number in unused if number not in self._to_send]
        for number in unused:
            del self._shared_numbers[id(self._shared.pop(number).container)]
        return unused

    def _encode_all(self, values: Iterable[Any], depth: int, is_copy: bool = False) -> list[Any]:
        encode, depth = self._encode, depth + 1
        return [v if type(v) in _ALWAYS_SHORT else encode(v, depth, is_copy) for v in values]

    def _encode(self, value: Any, depth: int, is_copy: bool = False) -> Any:
        """With `is_copy`, containers are not shared, as in the kit's own records."""
        kind = type(value)
        if kind is str and len(value) <= _MOST_CHARACTERS:
            return value
        if kind in _ALWAYS_SHORT or (kind is int and value.bit_length() <= 64):
            return value
        if kind is tuple and depth < _MOST_DEPTH and _is_small(value):
            return ["tuple", *self._encode_all(value, depth, is_copy)]
        if link := link_of(value):
            return ["yours", link.number]
        if name := self._names.get(id(value)):
            return ["named", name]
        if kind in KEPT and self._is_checker:
            return self._encode_object(value)
        if type(value) is WrapperDescriptorType and value in _INHERITED.values():
            return ["inherited", value.__name__]
        if kind is MappingProxyType:
            value, kind = dict(value), dict
        if depth < _MOST_DEPTH and (encoded := self._encode_copy(value, depth, is_copy)):
            return encoded
        if kind in _CONTAINERS.values() and _is_small(value):
            return ["shared", self._number_of_shared(value)]
        if name := self._name_of(value):
            return ["named", name]
        if self._is_checker and issubclass(kind, _NEVER_LENT):
            return None
        encoded = self._encode_object(value)
        self._lent.add(encoded[1])
        return encoded

    def _encode_copy(self, value: Any, depth: int, is_copy: bool) -> list[Any] | None:
        kind = type(value)
        is_copied = kind is frozenset or (is_copy and kind in _CONTAINERS.values())
        if is_copied and _is_small(value) and (kind in (list, deque) or _are_plain(value)):
            return ["copied", kind.__name__, *self._encode_all(_items_of(value), depth, is_copy)]
        copy = self._sent_copies.get(kind)
        # What a private function is partly given is as private as what it encloses.
        if copy is None or (kind in (partial, partialmethod) and not self._name_of(value.func)):
            return None
        parts = zip(copy.parts(value), copy.hints, strict=True)
        encoded = (self._encode(part, depth + 1, hint is not Any) for part, hint in parts)
        return ["built", kind.__name__, *encoded]

    def _number_of_shared(self, container: Any) -> int:
        if id(container) not in self._shared_numbers:
            self._last_shared += 1 if self._is_checker else -1
            self._share(container, self._last_shared)
            self._to_send.append(self._last_shared)
        return self._shared_numbers[id(container)]

    def _name_of(self, value: Any) -> str | None:
        if self._is_checker and issubclass(type(value), _HAVE_NAMES) and (name := _public(value)):
            self._named[name], self._names[id(value)] = value, name
        return self._names.get(id(value))

    def _encode_object(self, value: Any) -> list[Any]:
        if (number := self._numbers.get(id(value))) is not None:
            return ["known", number]
        number = self._numbers[id(value)] = len(self._objects)
        self._objects.append(value)
        if type(value) in KEPT and self._is_checker:
            return ["kept", number, self._encode_copy(value, 0, is_copy=True)]
        if issubclass(type(value), type):
            bases = [base for base in value.__bases__ if base is not object and not link_of(base)]
            methods = sorted(SPECIAL_METHODS.intersection(vars(value)))
            described = [value.__name__, f"{value.__module__}:{value.__qualname__}", methods]
            return ["class", number, *described, [self._encode_object(base) for base in bases]]
        if type(value).__name__ in self._stubs and type(value).__module__.startswith("cardclass."):
            return ["stub", number, type(value).__name__]
        if self._is_checker and isinstance(value, AttributeError):
            value.obj = None  # The check never meant to lend it.
        return ["object", number, self._encode_object(type(value))]

    def _decode_all(self, values: list[Any]) -> list[Any]:
        return [self._decode(value) if type(value) not in _SCALARS else value for value in values]

    def _decode(self, data: Any) -> Any:
        if type(data) in _SCALARS:
            return data
        match data:
            case ["tuple", *items]:
                return tuple(self._decode_all(items))
            case ["yours", int(number)]:
                is_open = number in self._lent or not self._is_checker
                return self._objects[number] if is_open else None
            case ["built", str(name), *parts]:
                return self._build(self._taken_copies[name], self._decode_all(parts))
            case ["copied", str(name), *items]:
                kind = frozenset if name == "frozenset" else _CONTAINERS[name]
                keys = {list: [], deque: [], dict: items[::2]}.get(kind, items)
                if _are_plain(keys):
                    return _container_of(kind, self._decode_all(items))
            case ["shared", int(number)]:
                return self._shared[number].container
            case ["inherited", str(name)]:
                return _INHERITED[name]
            case ["named", str(name)]:
                return self._named[name] if self._is_checker else self._import(name)
            case _:
                return _real_if_harmless(self._decode_object(data))
        raise ValueError("a key is not a plain value")

    def _build(self, copy: Copy, parts: list[Any]) -> Any:
        if self._is_checker:
            parts = [validated(part, hint) for part, hint in zip(parts, copy.hints, strict=True)]
        return copy.build(*parts)

    def _decode_object(self, data: Any) -> Any:
        match data:
            case ["known", int(number)]:
                return self._handles[number]
            case ["class", int(number), str(name), str(path), list(methods), list(bases)]:
                like = self._named.get(path) or _FAMILIAR.get(path) or _exception_called(path)
                link = Link(self._peer, number, like if isinstance(like, type) else None)
                mirrors = tuple(map(self._decode_class, bases))
                made = mirror(link, name, mirrors, [*SPECIAL_METHODS.intersection(methods)])
            case ["object", int(number), kind]:
                made = new_handle(self._decode_class(kind), Link(self._peer, number))
            case ["kept", int(number), copy] if not self._is_checker:
                made = self._decode(copy)
            case ["stub", int(number), str(name)]:
                made = self._stubs[name](Link(self._peer, number))
            case _:
                raise ValueError("it is no value")
        self._handles[number] = made
        return made

    def _decode_class(self, data: Any) -> Mirror:
        if type(kind := self._decode_object(data)) is not Mirror:
            raise TypeError("it is no class")
        return kind

    def _import(self, name: str) -> Any:
        if name not in self._named:
            module, _, path = name.partition(":")
            value = reduce(getattr, path.split(".") if path else [], import_module(module))
            self._named[name], self._names[id(value)] = value, name
        return self._named[name]


def _real_if_harmless(value: Any) -> Any:
    """This side's own class for a mirror such as `int`'s, since a check may call it."""
    link = link_of(value) if type(value) is Mirror else None
    is_harmless = link and link.like and link.like not in (FunctionType, MethodType, Enum)
    return link.like if link and is_harmless else value


def _public(value: Any) -> str | None:
    """The name under which a runner finds the same code, if it has it."""
    if isinstance(value, ModuleType):
        module, path = value.__name__, ""
    elif isinstance(value, Enum):
        module, path = type(value).__module__, f"{type(value).__qualname__}.{value.name}"
    else:
        module, path = str(value.__module__), value.__qualname__
    found = sys.modules.get(module)
    for name in path.split(".") if path else ():
        found = getattr(found, name, None)
    return f"{module}:{path}" if found is value and _is_in_runner(module) else None


def _is_in_runner(module: str) -> bool:
    """Whether it is of the students' kit, the visible checks, Python or an installed library."""
    top = module.partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    is_library = top in sys.stdlib_module_names or "-packages" in file
    is_visible = top.endswith(OWN) and top.removesuffix(OWN) in Path(file).parts
    return top not in _PRIVATE and (is_library or is_visible or top == "cardclass")


def _exception_called(path: str) -> type | None:
    module, _, name = path.partition(":")
    kind = vars(sys.modules[module]).get(name) if module in sys.modules else None
    is_error = isinstance(kind, type) and issubclass(kind, BaseException)
    # A group cannot be made without its members, and a failure's parts must be tested.
    if is_error and not issubclass(kind, Failure | BaseExceptionGroup) and _public(kind):  # type: ignore[arg-type]
        return kind
    return None


def _is_small(container: Any) -> bool:
    return len(container) <= _MOST_ITEMS and not getattr(container, "maxlen", None)


def _are_plain(keys: Iterable[Any]) -> bool:
    return all(type(key) in _SCALARS for key in keys)


def _items_of(container: Any) -> tuple[Any, ...]:
    """A dict's keys and values take turns."""
    return tuple(chain.from_iterable(container.items()) if type(container) is dict else container)


def _container_of(kind: type, items: list[Any]) -> Any:
    return dict(zip(items[::2], items[1::2], strict=True)) if kind is dict else kind(items)


def _holds(container: Any, items: tuple[Any, ...]) -> bool:
    """By identity, since `==` would run the student's code."""
    now = _items_of(container) if type(container) is dict else container
    return len(now) == len(items) and all(map(is_, now, items))
