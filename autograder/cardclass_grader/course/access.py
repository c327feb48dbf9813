"""Which other accounts can read a course, or the answers that are installed with the kit."""

import os
import shlex
import stat
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from cardclass.hub import on_a_hub
from cardclass_grader.course.files import files_in
from cardclass_grader.course.layout import Course
from cardclass_grader.course.lessons import SOURCES

_EVERYONE = "Every account"
#: Lower ids are the system's own, on Linux and macOS.
_FIRST_PERSON = 500


def describe_access(course: Course, assignment_ids: Iterable[str]) -> list[str]:
    """What `init` says of it, which is nothing on a computer that has one user."""
    accounts, root = _other_accounts(), shlex.quote(str(course.root))
    if sys.platform == "win32" or not (accounts or on_a_hub()):
        return []
    is_shared, lines = course.options.get("groupshared"), []
    private = [course.database, *files_in(course.root / "checks").values()]
    private += (course.notebook("source", name) for name in assignment_ids)
    if readers := _readers(private, accounts):
        if is_shared and readers != _EVERYONE:
            lines.append(f"The course is shared with {readers}, who must not be students.")
        else:
            whom = "o" if is_shared else "go"
            lines.append(f"! {readers} can read the course. To close it: chmod {whom}-rwx {root}")
    modes = [path.stat().st_mode for path in (course.root, course.database) if path.exists()]
    if is_shared and not all(mode & stat.S_IWGRP for mode in modes):
        lines.append(
            "! groupshared is set, but the group cannot change the course. To let your team in: "
            f"chgrp -R GROUP {root} && chmod -R g+rwX {root}"
        )
    specs = map(find_spec, ("cardclass_solutions", "cardclass_grader.hidden"))
    installed = [Path(spec.origin) for spec in specs if spec and spec.origin]
    if readers := _readers([*installed, *files_in(SOURCES).values()], accounts):
        place = os.path.commonpath([*installed, SOURCES])
        lines.append(
            f"! {readers} can read the answers and hidden checks in {place}. If that includes a "
            "student, install the kit in a closed folder, as its docs/hub.md shows."
        )
    return lines or ["No other account can read the course, or the answers of this installation."]


def _other_accounts() -> dict[str, tuple[int, list[int]]]:
    """The id and the groups of each other person who can log in."""
    if sys.platform == "win32":
        return {}
    import pwd

    accounts = {}
    for user in pwd.getpwall():
        is_person = user.pw_uid >= _FIRST_PERSON and not user.pw_shell.endswith(("login", "false"))
        if is_person and user.pw_uid != os.getuid():
            accounts[user.pw_name] = user.pw_uid, os.getgrouplist(user.pw_name, user.pw_gid)
    return accounts


def _readers(files: Sequence[Path], accounts: dict[str, tuple[int, list[int]]]) -> str:
    """Those who can read any of the files, in words."""
    files = [file.resolve() for file in files if file.is_file()]
    # A hub's accounts are often made at their first login, so try one that is nobody yet.
    if any(_can_read(file, -1, []) for file in files):
        return _EVERYONE
    names = [name for name, ids in accounts.items() if any(_can_read(f, *ids) for f in files)]
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")


def _can_read(file: Path, user: int, groups: list[int]) -> bool:
    for path in (*reversed(file.parents), file):
        found = path.stat()
        shift = 6 if found.st_uid == user else 3 if found.st_gid in groups else 0
        if not found.st_mode >> shift & (stat.S_IROTH if path == file else stat.S_IXOTH):
            return False
    return True
