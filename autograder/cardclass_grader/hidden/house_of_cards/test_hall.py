"""More cases for HallOfFame."""

from cardclass.assignments.house_of_cards import mistakes
from cardclass.assignments.house_of_cards.halls import (
    NAMES,
    OPEN,
    adding,
    expect_damage_reported,
    with_new_file,
    writing,
)
from cardclass.checking import Mistake, Student, check, expect


@check("ranking", points=0.5)
def test_name_may_come_twice(student: Student) -> None:
    """One name may be in the hall several times, even with the same score."""
    merged = Mistake("One entry for each name", "Every win is an entry, whoever won it.")
    wins = adding([("Ann", 50), ("Ann", 0), ("Ann", 50)])
    expect(with_new_file(student, f"{OPEN}{wins}len(hall.entries)"), 3, hint=merged)


@check("ranking", points=0.5, hint=mistakes.NOT_TEN)
def test_full_hall_keeps_the_best(student: Student) -> None:
    """A full hall takes a better score, and drops a worse one."""
    full = f'{OPEN}for score in range(100, 112):\n    hall.add("Ann", score)\n'
    wins = adding([("Low", 5), ("High", 900)])
    expect(with_new_file(student, f'{full}{wins}"High" in {NAMES}'), True)
    expect(with_new_file(student, f'{full}{wins}"Low" in {NAMES}'), False)


@check("saving", points=0.5, hint=mistakes.NOT_SAVED)
def test_hall_lasts_between_runs(student: Student) -> None:
    """Each run finds the hall as the last one left it, whatever the names."""
    first = OPEN + adding([('Zoë "Z" O\'Neil', 70), ("李", 300)])
    many = "for score in range(60, 160, 10):\n    hall.add('Ann', score)\n"
    for code in (first, f"{first}{OPEN}{many}"):
        left = with_new_file(student, f"{code}hall.entries").value
        expect(with_new_file(student, f"{code}HallOfFame(path).entries"), left)
    wins = [("Ann", 20), ("Bob", 10)]
    code = f"{writing(wins)}{OPEN}{adding([('Cy', 15)])}{OPEN}sorted({NAMES})"
    expect(with_new_file(student, code), ["Ann", "Bob", "Cy"])


@check("damage", points=0.5)
def test_other_damage_is_reported(student: Student) -> None:
    """Every other shape raises ValueError too, but a hall with no entries is not damaged."""
    good = b'{"name": "Ann", "score": 120}'
    for content in (
        b"null",
        b"{}",
        b'{"entries": []}',
        b'{"format": 0, "entries": []}',
        b'{"format": 1, "entries": {}}',
        b'{"format": 1, "entries": [%s, 7]}' % good,
        b'{"format": 1, "entries": [%s, {"name": "Bob"}]}' % good,
        b'{"format": 1, "entries": [%s, {"name": 7, "score": 90}]}' % good,
    ):
        expect_damage_reported(student, content)
    expect(with_new_file(student, f"{writing([])}HallOfFame(path).entries"), [])
