"""What the checks of HallOfFame share."""

import builtins
import errno
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardclass.checking import Student, Tried, fail, in_runner

from . import mistakes
from .trying import expect_value_error

OPEN = "hall = HallOfFame(path)\n"
NAMES = '[entry["name"] for entry in hall.entries]'
SCORES = '[entry["score"] for entry in hall.entries]'

Wins = Sequence[tuple[str, int]]


def entries(wins: Wins) -> list[dict[str, object]]:
    return [{"name": name, "score": score} for name, score in wins]


def writing(wins: Wins) -> str:
    """Code that writes a good file."""
    return f"Path(path).write_text({json.dumps({'format': 1, 'entries': entries(wins)})!r})\n"


def holding(content: bytes) -> str:
    """Code that puts just this into the file. The lesson teaches only `write_text`."""
    if content.isascii():
        return f"Path(path).write_text({content.decode()!r})\n"
    return f"Path(path).write_bytes({content!r})  # Not text at all, like a photo.\n"


def adding(wins: Wins) -> str:
    """Code that adds each win to `hall`."""
    return "".join(f"hall.add({name!r}, {score})\n" for name, score in wins)


def new_file(student: Student) -> Path:
    """Where the next hall will be kept, which starts with a list of its own."""
    student.unshare("HallOfFame")
    return student.new_path("hall.json")


def with_new_file(student: Student, code: str) -> Tried:
    """Run code in which `path` names a file that is not there yet."""
    return student.run(code, path=str(new_file(student)), Path=Path)


def expect_damage_reported(student: Student, content: bytes, *, later: bool = False) -> None:
    """Expect a file to be refused and left as it is.

    With `later`, the damage is done after the hall is made, and `add` must find it.
    """
    with_new_file(student, OPEN)  # A hall that cannot be made at all is another fault.
    path = new_file(student)
    damage = holding(content)
    student.run(damage, path=str(path), Path=Path)
    before = path.read_bytes()
    path.unlink()

    code = f'{OPEN}{damage}hall.add("Ann", 120)' if later else f"{damage}HallOfFame(path)"
    unnoticed = mistakes.NOT_RELOADED if later else mistakes.DAMAGE_IGNORED
    expect_value_error(
        student, code, unnoticed, mistakes.SHAPE_UNCHECKED, path=str(path), Path=Path
    )
    if not path.exists() or path.read_bytes() != before:
        fail("changed the damaged file", mistakes.DAMAGE_OVERWRITTEN, tried=code)


@in_runner
def try_on_a_full_disk(student: Student, code: str, **given: object) -> None:
    """Each write to a newly opened file stops halfway with OSError."""
    real_open = io.open

    def open_on_full_disk(*arguments: Any, **named: Any) -> Any:
        file = real_open(*arguments, **named)
        real_write = file.write

        def write_half(data: Any) -> None:
            real_write(data[: len(data) // 2])
            file.flush()
            raise OSError(errno.ENOSPC, "No space left on device")

        file.write = write_half
        return file

    builtins.open = io.open = open_on_full_disk
    try:
        student.try_code(code, **given)
    finally:
        builtins.open = io.open = real_open
