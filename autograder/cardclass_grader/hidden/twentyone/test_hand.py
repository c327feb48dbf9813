"""The edges of an ace's value, and lists that must stay as they were."""

from cardclass.assignments.twentyone import mistakes
from cardclass.assignments.twentyone.scenes import cards, try_hand
from cardclass.checking import Student, check, expect


@check("hand", points=0.5)
def test_several_aces(student: Student) -> None:
    """Of several aces, one at most counts 11."""
    for held, total in [("As Ah", 12), ("As Ah Ad Ac 5s", 19), ("As 9h Ad 8s", 19)]:
        expect(try_hand(student, held, "hand.total"), total)


@check(
    "hand",
    points=0.5,
    hint="An ace counts 11 up to a total of 21, and 1 from then on, even in a bust.",
)
def test_ace_at_the_edge(student: Student) -> None:
    """An ace counts 11 if that makes exactly 21, and 1 if it would make 22."""
    expect(try_hand(student, "4s Ah 6d", "hand.total"), 21, hints={11: mistakes.ACE_ALWAYS_LOW})
    expect(try_hand(student, "5s Ah 6d", "hand.total"), 12, hints={22: mistakes.ACE_ALWAYS_HIGH})
    expect(try_hand(student, "As 9h 8d 7c", "hand.total"), 25)


@check("hand", points=0.5, hint="Work the total out afresh each time, and change nothing.")
def test_total_follows_the_cards(student: Student) -> None:
    """The total follows the cards, and looking at it changes nothing."""
    one_more = 'hand.total\nhand.cards.extend(Deck("4d").cards)\nhand.total'
    expect(try_hand(student, "8s 3h", one_more), 15)
    expect(try_hand(student, "8s As 3h", "hand.total\nhand.cards"), cards("8s As 3h"))


@check("seating", points=0.5, hint=mistakes.TABLE_SIZE)
def test_any_crowd(student: Student) -> None:
    """Any crowd is seated in order, whatever its size and its names."""
    expect(student.run("seat_players([])"), [], hint=mistakes.EMPTY_TABLE)
    expect(student.run('seat_players(["Sam", "Sam"])'), [["Sam"] * 2], hint=mistakes.NAMESAKES)
    expect(student.run("seat_players([7, 6, 5, 4, 3, 2, 1])"), [[7, 6, 5], [4, 3, 2], [1]])
    expect(student.run("len(seat_players(list(range(30))))"), 10)


@check(
    "seating",
    points=0.5,
    hint="One chip is enough to stay. Keep the very gamblers that you were given.",
)
def test_who_stays(student: Student) -> None:
    """Neighbours can leave together, one chip is enough, and namesakes are two players."""
    code = (
        'players = [Gambler("Ann", 0), Gambler("Bob", 0), Gambler("Cy", 1)]\n'
        "[player.chips for player in still_playing(players)]"
    )
    expect(student.run(code), [1], hints=[([0, 1], mistakes.REMOVED_WHILE_LOOPING)])
    code = (
        'rich, poor = Gambler("Sam", 7), Gambler("Sam", 0)\n'
        "[player is rich for player in still_playing([rich, poor])]"
    )
    namesakes = [([], mistakes.NAMESAKES), ([True, False], mistakes.NAMESAKES)]
    expect(student.run(code), [True], hints=namesakes)


@check("seating", points=0.5, hint=mistakes.CHANGED_THE_LIST)
def test_lists_are_left_alone(student: Student) -> None:
    """Neither function changes the list that it is given."""
    expect(student.run("names = [4, 3, 2, 1]\nseat_players(names)\nnames"), [4, 3, 2, 1])
    code = 'players = [Gambler("Ann", 0), Gambler("Bob")]\nstill_playing(players)\nlen(players)'
    expect(student.run(code), 2)
