"""A hand's total, and who sits where."""

from cardclass.checking import (
    Deck,
    Student,
    Tried,
    check,
    expect,
    expect_own_list,
    expect_same_twice,
    expect_unchanged,
    rule,
)

from . import mistakes


@check("hand", hint="Look at the table of members in {step:hand}: `__init__` sets the first three.")
def test_new_hand(student: Student) -> None:
    """A new hand has its player, no cards and a bet of 0. The bank's has no player."""
    expect(student.run('ann = Gambler("Ann")\nHand(ann).player is ann'), True)
    expect(student.run("Hand().player is None"), True)
    expect(student.run("Hand().cards"), [])
    expect(student.run("Hand().bet"), 0)


@check("hand")
def test_own_cards(student: Student) -> None:
    """Every hand has its own list of cards."""
    expect_own_list(student, "Hand()", "cards")


@check("hand", hint="Start from 0, and add the number of every card.")
def test_number_cards(student: Student) -> None:
    """2 to 10 count their number, and no cards count 0."""
    expect(try_hand(student, "2s 7h 9d", "hand.total"), 18)
    expect(try_hand(student, "10s 3h", "hand.total"), 13, hints={4: '"10" has two characters.'})
    expect(student.run("Hand().total"), 0)
    code = 'hand = Hand()\nhand.cards.extend(Deck("2s 7h").cards)\nhand.total'
    expect_same_twice(student, code, Deck=Deck)


@check("hand", points=2, hint="Look again at the points in {step:hand}.")
def test_picture_cards(student: Student) -> None:
    """J counts {rule:jack}, Q counts {rule:queen} and K counts {rule:king}."""
    for name in ("jack", "queen", "king"):
        tried = try_hand(student, f"5s {name[0].upper()}h", "hand.total")
        expect(tried, 5 + rule(name), hints={15: mistakes.PICTURES_COUNT_TEN})


@check("hand", points=2, hint="An ace counts 11 if the whole hand has room for that, or else 1.")
def test_ace(student: Student) -> None:
    """An ace counts 11, unless that would make a bust. Then it counts 1."""
    expect(try_hand(student, "As 5h", "hand.total"), 16, hints={6: mistakes.ACE_ALWAYS_LOW})
    for held in ("9d 5h As", "As 5h 9d"):
        expect(try_hand(student, held, "hand.total"), 15, hints={25: mistakes.ACE_ALWAYS_HIGH})
    expect(try_hand(student, "As 10h", "hand.total"), 21, hints={11: mistakes.ACE_ALWAYS_LOW})
    expect(try_hand(student, "As 9h 2d", "hand.total"), 12)


@check("hand", points=2, hint=mistakes.BUST_LIMIT)
def test_bust(student: Student) -> None:
    """A hand is a bust only above 21."""
    expect(try_hand(student, "9s 7h 5d", "hand.is_bust"), False)
    expect(try_hand(student, "9s 7h 6d", "hand.is_bust"), True)


@check("seating", points=3, hint=mistakes.TABLE_SIZE)
def test_seating(student: Student) -> None:
    """Players sit three to a table, and the rest form the last table."""
    first, second = ["Ann", "Bob", "Cy"], ["Di", "Ed", "Flo"]
    tried = student.run('seat_players(["Ann", "Bob", "Cy", "Di", "Ed", "Flo"])')
    expect(tried, [first, second], hints=[([first, second, []], mistakes.EMPTY_TABLE)])
    tried = student.run('seat_players(["Ann", "Bob", "Cy", "Di"])')
    expect(tried, [first, ["Di"]], hints=[([first], mistakes.LAST_TABLE)])
    code = 'names = ["Ann", "Bob", "Cy", "Di"]\nseat_players(names)'
    expect_unchanged(student, code, "names", mistakes.CHANGED_THE_LIST)


@check("seating", points=2, hint="Keep the gamblers whose `chips` are above 0, in their order.")
def test_still_playing(student: Student) -> None:
    """A gambler starts with {rule:starting_chips} chips, and only those who have some are still
    playing.
    """
    chips = student.run('Gambler("Ann").chips')
    expect(chips, rule("starting_chips"), hint="Leave `Gambler` as it was given.")
    code = (
        'players = [Gambler("Ann", 1), Gambler("Bob", 0), Gambler("Cy", 90)]\n'
        "[player.name for player in still_playing(players)]"
    )
    expect(student.run(code), ["Ann", "Cy"])


def try_hand(student: Student, held: str, question: str) -> Tried:
    """Ask something of a hand that holds these cards."""
    code = f'hand = Hand()\nhand.cards.extend(Deck("{held}").cards)\n{question}'
    return student.run(code, Deck=Deck)
