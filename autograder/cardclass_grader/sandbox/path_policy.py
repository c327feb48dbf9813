"""Which files a student's code may read: Python's libraries, and nothing that holds an answer."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import psutil

import cardclass

SECRET_PACKAGES = ("cardclass_solutions", "cardclass_grader")

#: What Python, compiled libraries and matplotlib read of the system.
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/fonts", "/usr/share/locale", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)


class Access(Enum):
    OPEN = "may be read"
    SECRET = "holds answers, checks or other students' work"
    CLOSED = "is none of a student's business"


@dataclass(frozen=True)
class PathPolicy:
    """Open and secret places. They may lie inside one another: the innermost decides."""

    places: dict[Path, Access]
    #: The entries of `sys.path` that a student's imports may search.
    import_path: list[str]

    @classmethod
    def survey(cls, course_dir: Path | None) -> "PathPolicy":
        import_path = [entry for entry in sys.path if _holds_libraries(Path(entry))]
        shared = [*map(Path, _SYSTEM), Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib")]
        readable = [*map(Path, import_path), *shared, *_students_kit()]
        secret = [*_installed_secrets(shared), *([course_dir] if course_dir else [])]
        places = {path.resolve(): Access.OPEN for path in readable if path.exists()}
        places |= {path.resolve(): Access.SECRET for path in secret if path.exists()}
        return cls(places, import_path)

    def access(self, path: Path) -> Access:
        """The access to `path`, which has been resolved."""
        for place in (path, *path.parents):
            if place in self.places:
                return self.places[place]
        return Access.CLOSED

    def open_trees(self) -> Iterator[Path]:
        """The open places, cut into files and folders with nothing secret inside."""
        secrets = [place for place, access in self.places.items() if access is Access.SECRET]
        above_secrets = {parent for secret in secrets for parent in secret.parents}
        waiting = [place for place, access in self.places.items() if access is Access.OPEN]
        while waiting:
            place = waiting.pop()
            if place not in above_secrets:
                yield place
            elif os.access(place, os.R_OK):
                waiting += [
                    inner
                    for inner in place.iterdir()
                    if inner not in self.places and not inner.is_symlink()
                ]


def _holds_libraries(entry: Path) -> bool:
    """Whether an entry of `sys.path` is a library folder, and not a checkout or a work folder."""
    standard = Path(sysconfig.get_path("stdlib", vars={"installed_base": sys.base_prefix}))
    return (
        entry.name in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
        or entry.is_relative_to(standard)
        or entry == Path(psutil.__file__).parents[1]
    )


def _students_kit() -> list[Path]:
    package = Path(cardclass.__file__).parent
    # In a checkout, the sample runs stand outside the package.
    return [package, package.parents[1] / "sample_io"]


def _installed_secrets(shared: list[Path]) -> Iterator[Path]:
    """Where the reference and the grader may be, for this Python or for another."""
    others = [site for folder in shared for site in folder.glob("python*/*-packages")]
    for folder in (*map(Path, sys.path), *others):
        for package in SECRET_PACKAGES:
            yield folder / package
    # In a checkout, the lessons with their answers stand beside the students' package.
    yield Path(cardclass.__file__).parents[1] / "source"
