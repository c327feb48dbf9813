"""House."""

from cardclass.checking import (
    Deck,
    Student,
    Tried,
    check,
    expect,
    expect_own_list,
    expect_same_twice,
    rule,
)

from . import mistakes


@check("house", hint="Look at what `__init__` stores on `self`.", subject="House")
def test_house_is_made(student: Student) -> None:
    """A new house has its suit and no cards."""
    expect(student.run('House("h").suit'), "h")
    expect(student.run('House("c").suit'), "c")
    expect(student.run('House("h").cards'), [])


@check("house", needs=test_house_is_made)
def test_houses_have_own_cards(student: Student) -> None:
    """Each house has a list of its own."""
    expect_own_list(student, 'House("s")', "cards")


@check("house", points=2, hint="`total` adds up every card of the house, starting from 0.")
def test_total_of_numbers(student: Student) -> None:
    """`total` is a property that adds up the number cards."""
    total = house_with(student, "2s 7h 10d", "house.total")
    expect(total, 19, hints={0: mistakes.STALE_VALUE})
    expect(student.run('House("s").total'), 0)
    code = 'house = House("s")\nhouse.cards += Deck("2s 7h").cards\nhouse.total'
    expect_same_twice(student, code, Deck=Deck)


@check("house", needs=test_total_of_numbers, hint=mistakes.CARD_VALUES)
def test_ace_counts_eleven(student: Student) -> None:
    """An ace counts 11."""
    expect(house_with(student, "Ah", "house.total"), 11)
    expect(house_with(student, "5c Ah", "house.total"), 16)


@check("house", needs=test_total_of_numbers, hint=mistakes.SOFT_ACE)
def test_aces_never_change(student: Student) -> None:
    """An ace counts the same, however high the total."""
    ace = house_with(student, "Ah", "house.total").value
    if type(ace) is not int:
        expect(house_with(student, "Ah", "house.total"), 11)
    expect(house_with(student, "Ah As", "house.total"), 2 * ace)
    for number in (8, 9):
        expect(house_with(student, f"{number}s", "house.total"), number, hint=mistakes.CARD_VALUES)
    for cards in ("10s 9s 8s Ah", "Ah 10s 9s 8s"):
        expect(house_with(student, cards, "house.total"), 27 + ace)


@check("house", needs=test_total_of_numbers, hint=mistakes.CARD_VALUES)
def test_pictures_count_ten(student: Student) -> None:
    """J, Q and K count 10."""
    for card in ("Jd", "Qc", "Ks"):
        expect(house_with(student, card, "house.total"), 10)
    expect(house_with(student, "5c Ks", "house.total"), 15)


@check("house", needs=test_total_of_numbers, hint=mistakes.CARD_VALUES)
def test_joker_counts_nothing(student: Student) -> None:
    """A Joker counts 0."""
    expect(house_with(student, "5c *h 2d", "house.total"), 7)


@check("house", needs=test_total_of_numbers, hint=mistakes.CLOSING_POINT)
def test_closed_above_31(student: Student) -> None:
    """`closed` is a property: False up to {rule:target}, and True above."""
    closed = house_with(student, "10s 10h 10d 10c", "house.closed")
    expect(closed, True, hints={False: mistakes.STALE_VALUE})
    expect(house_with(student, at_target("10s 10h 10d 2c"), "house.closed"), True)
    expect(house_with(student, at_target("10s 10h 9d 2c"), "house.closed"), False)
    expect(house_with(student, "4s", "house.closed"), False)


def house_with(student: Student, cards: str, question: str) -> Tried:
    """Ask `question` of a `house` that holds `cards`."""
    code = f'house = House("s")\nhouse.cards += Deck("{cards}").cards\n{question}'
    return student.run(code, Deck=Deck)


def at_target(cards: str) -> str:
    """Number cards for one house, changed to be as far from the course's target as from 31."""
    more, changed = rule("target") - 31, []
    for card in cards.split():
        number = min(max(int(card[:-1]) + more, 2), 10)
        more -= number - int(card[:-1])
        changed.append(f"{number}{card[-1]}")
    return " ".join(changed)
