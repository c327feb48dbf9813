"""HallOfFame."""

import builtins
import errno
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardclass.checking import Mistake, Student, Tried, check, expect, fail, in_runner, same

from . import mistakes
from .test_game import expect_value_error

OPEN = "hall = HallOfFame(path)\n"
NAMES = '[entry["name"] for entry in hall.entries]'
SCORES = '[entry["score"] for entry in hall.entries]'

Wins = Sequence[tuple[str, int]]

ANN = [("Ann", 120)]
ANN_AND_BOB = [("Ann", 120), ("Bob", 90)]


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


@check("ranking", points=2)
def test_entry_is_added(student: Student) -> None:
    """A hall with no file starts empty, and `add` makes an entry."""
    no_file = Mistake(
        "A missing file is not an empty hall",
        "There is no file at `path` yet, so `entries` must start as an empty list.",
    )
    if isinstance(error := student.try_code(OPEN, path=str(new_file(student))).error, OSError):
        fail(f"raised {type(error).__name__}", no_file, tried=OPEN.rstrip())
    expect(with_new_file(student, f"{OPEN}hall.entries"), [], hint=no_file)
    shape = (
        "An entry is a dictionary with the two keys of {step:ranking}, and is kept in `entries`."
    )
    expect(with_new_file(student, f"{OPEN}{adding(ANN)}hall.entries"), entries(ANN), hint=shape)


@check("ranking", hint=mistakes.NOT_SORTED)
def test_best_first(student: Student) -> None:
    """The best score comes first."""
    wins = adding([("Ann", 90), ("Bob", 120), ("Cy", 100)])
    scores = with_new_file(student, OPEN + wins + SCORES)
    expect(scores, [120, 100, 90], hints=[([100], mistakes.ONLY_THE_LAST)])


@check("ranking", hint=mistakes.NOT_TEN)
def test_ten_are_kept(student: Student) -> None:
    """The hall holds ten entries at most."""
    wins = 'for score in range(12):\n    hall.add(f"Player {score}", score)\n'
    expect(with_new_file(student, f"{OPEN}{wins}len(hall.entries)"), 10)


@check("ranking", hint=mistakes.TIES)
def test_earlier_tie_is_ahead(student: Student) -> None:
    """Of equal scores, the earlier entry is ahead."""
    wins = adding([("Max", 90), ("Zoe", 90), ("Ann", 90)])
    expect(with_new_file(student, OPEN + wins + NAMES), ["Max", "Zoe", "Ann"])


@check("saving", points=2)
def test_hall_is_saved(student: Student) -> None:
    """`add` saves the hall as JSON, in the shape of {step:saving}."""
    path, code = new_file(student), OPEN + adding(ANN).rstrip()
    student.run(code, path=str(path))
    if not path.is_file():
        fail("left no file at `path`", mistakes.NOT_SAVED, tried=code)
    text = path.read_text(encoding="utf-8", errors="replace")
    expected = {"format": 1, "entries": entries(ANN)}
    if not same(saved := _parsed(text), expected):
        advice = mistakes.NOT_SAVED if saved == {**expected, "entries": []} else mistakes.FILE_SHAPE
        summary = f"saved {text[:200].strip() or 'nothing'}, expected {json.dumps(expected)}"
        fail(summary, advice, tried=code)


@check("saving", points=2)
def test_hall_is_loaded(student: Student) -> None:
    """A new hall starts with the entries of its file."""
    code = f"{writing(ANN_AND_BOB)}HallOfFame(path).entries"
    expect(with_new_file(student, code), entries(ANN_AND_BOB))


@check("saving", points=2, needs=test_hall_is_saved)
def test_failed_save_keeps_the_file(student: Student) -> None:
    """If the disk fills up while saving, the old file is as it was."""
    path = new_file(student)
    hall = student.run(f"{OPEN}{adding(ANN)}hall", path=str(path)).value
    before = path.read_bytes() if path.exists() else b""
    try_on_a_full_disk(student, 'hall.add("Bob", 90)', hall=hall)
    after = path.read_bytes() if path.exists() else b""
    if after != before and _parsed(after) is None:
        left = after.decode(errors="replace").strip() or "nothing"
        code = f'{OPEN}{adding(ANN)}hall.add("Bob", 90)  # The disk is full.'
        fail(f"lost the old hall. The file now holds: {left}", mistakes.NO_DRAFT, tried=code)


@check("damage", points=2)
def test_wrong_shape_is_reported(student: Student) -> None:
    """JSON of another shape raises ValueError, and the file is left alone."""
    for content in (
        b"[1, 2, 3]",
        b'{"format": 2, "entries": []}',
        b'{"format": 1}',
        b'{"format": 1, "entries": ["Ann"]}',
        b'{"format": 1, "entries": [{"name": "Ann", "score": "high"}]}',
        b'{"format": 1, "entries": [{"score": 120}]}',
    ):
        expect_damage_reported(student, content)


@check("damage", points=2)
def test_broken_file_is_reported(student: Student) -> None:
    """A file that is not JSON raises a ValueError that names it, and is left alone."""
    nameless = Mistake(
        "The error does not name the file",
        "The player must be told which file is damaged. Catch the error that reading gives, and "
        "raise one of your own with the path in its message.",
    )
    for content in (b'{"format": 1, "entr', b"", b"\xff\xfe\x00"):
        expect_damage_reported(student, content)
        code = f"{holding(content)}HallOfFame(path)"
        error = student.try_code(code, path=str(new_file(student)), Path=Path).error
        message = student.run("str(error)", error=error).value
        if "hall.json" not in message:
            fail(f"raised ValueError({message!r}), without the file's name", nameless, tried=code)


@check("damage", hint=mistakes.NOT_RELOADED)
def test_add_reads_again(student: Student) -> None:
    """`add` keeps what another game has saved meanwhile, and notices new damage."""
    code = f"{OPEN}{writing(ANN)}{adding([('Bob', 90)])}sorted({NAMES})"
    expect(with_new_file(student, code), ["Ann", "Bob"])
    expect_damage_reported(student, b'{"format": 1, "entr', later=True)


def _parsed(content: str | bytes) -> object:
    try:
        return json.loads(content)
    except ValueError:
        return None
