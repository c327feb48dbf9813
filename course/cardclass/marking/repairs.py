"""Finds and undoes the slips of naming and sharing that would fail every check of a class."""

from collections.abc import Iterable
from operator import attrgetter

from cardclass.checking.student import Student
from cardclass.diagnosis.names import is_loose_method, misspelt_special_method
from cardclass.results import Repair
from cardclass.runtime.sharing import init_with_copies

_SPECIAL_METHODS = ("__init__", "__str__")


def repairs_in_classes(student: Student) -> set[Repair]:
    """Those that show in a class without any error: in a special method, or a shared list."""
    found = set()
    for owner in student.assignment.names:
        if not isinstance(kind := student.names.get(owner), type):
            continue
        for name in _SPECIAL_METHODS:
            if written := misspelt_special_method(kind, name):
                found.add(Repair(f"{owner}.{name}", f"{owner}.{written}"))
            elif name not in vars(kind) and is_loose_method(student.names.get(name)):
                found.add(Repair(f"{owner}.{name}", name))
        if init_with_copies(kind, student.names):
            found.add(Repair(f"{owner}.__init__"))
    return found


def apply(repairs: Iterable[Repair], student: Student) -> None:
    """Make the repairs until the check ends. Names come first, since `unshare` needs them."""
    for repair in sorted(repairs, key=lambda r: (not r.written, r.name.count("."), r.name)):
        owner, _, written = repair.written.rpartition(".")
        if not written:
            student.unshare(repair.name.partition(".")[0])
        elif not owner:
            student.swap(repair.name, student[written])
        else:
            student.swap(repair.name, vars(student[owner]).get(written, _alias_of(written)))


def _alias_of(attribute: str) -> property:
    return property(attrgetter(attribute), lambda owner, value: setattr(owner, attribute, value))
