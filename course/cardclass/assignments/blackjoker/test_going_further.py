"""The unmarked parts: `__repr__`, `__eq__`, and a Dealer that inherits from Player."""

from cardclass.checking import Student, check, expect, expect_method, expect_printed, fail

from .test_cards import deck_of

_DEALT = "dealer = Dealer()\ndealer.draw_a_card(deck)\ndealer.draw_a_card(deck)\n"


@check("repr", hint="Return the code that would make this card, with quotes round both texts.")
def test_card_as_code(student: Student) -> None:
    """`repr` of a card is the code that would make it."""
    expect_method(student, "Card", "__repr__")
    for rank, suit in [("Q", "h"), ("10", "s")]:
        tried = student.run(f'repr(Card("{rank}", "{suit}"))')
        tried.value = tried.value.replace('"', "'")
        expect(tried, f"Card('{rank}', '{suit}')")


@check("repr", needs=test_card_as_code, hint="Keep `__str__` as it was: the game prints with it.")
def test_card_still_prints(student: Student) -> None:
    """`str` of a card is still its short text."""
    expect(student.run('str(Card("Q", "h"))'), "Qh")


@check("eq", hint="Compare the rank with the other card's rank, and the suit with its suit.")
def test_equal_cards(student: Student) -> None:
    """Two cards are equal just when both their ranks and their suits are."""
    expect_method(student, "Card", "__eq__")
    for other, equal in [('"Q", "h"', True), ('"Q", "d"', False), ('"K", "h"', False)]:
        expect(student.run(f'Card("Q", "h") == Card({other})'), equal)
    expect(student.run('Card("A", "s") in CardDeck().cards'), True)


@check("eq", needs=test_equal_cards, hint="First ask whether the other value is a Card at all.")
def test_card_equals_nothing_else(student: Student) -> None:
    """A card equals nothing that is not a card."""
    for other in ('"Qh"', "10", "None"):
        expect(student.run(f'Card("Q", "h") == {other}'), False)


@check("dealer", hint="Name `Player` in the `class` line, and let `super()` set the dealer up.")
def test_dealer_is_a_player(student: Student) -> None:
    """A new Dealer is a Player called Dealer, with no cards, and is hiding."""
    expect(student.run("isinstance(Dealer(), Player)"), True)
    expect(student.run("Dealer().name, Dealer().cards, Dealer().hiding"), ("Dealer", [], True))


@check("dealer", needs=test_dealer_is_a_player)
def test_dealer_hides_a_card(student: Student) -> None:
    """It shows only its first card while it is hiding, and afterwards all of them."""
    for cards, hidden, whole in [("10d Ks", "10d Total: 10", 20), ("4c 9h", "4c Total: 4", 13)]:
        code = f"# the deck holds {cards}\n{_DEALT}"
        tried = student.run(f"{code}dealer.display_all_cards()", deck=deck_of(student, cards))
        expect_printed(tried, f"Dealer's hand: {hidden}")
        code += "dealer.hiding = False\ndealer.display_all_cards()"
        tried = student.run(code, deck=deck_of(student, cards))
        expect_printed(tried, f"Dealer's hand: {cards} Total: {whole}")


@check("dealer", needs=test_dealer_hides_a_card)
def test_dealer_leaves_the_rest_to_player(student: Student) -> None:
    """It writes nothing again that Player does already."""
    called: set[str] = set()

    def note_calls_of(name: str) -> None:
        own = getattr(student["Player"], name)

        def method(*arguments: object, **named: object) -> object:
            called.add(name)
            return own(*arguments, **named)

        student.swap(f"Player.{name}", method)

    members = ["__init__", "draw_a_card", "display_all_cards", "hand_value"]
    for name in members:
        note_calls_of(name)
    code = f"{_DEALT}dealer.hiding = False\ndealer.display_all_cards()\ndealer.hand_value()"
    student.run(code, deck=deck_of(student, "10d Ks"))
    if unused := [name for name in members if name not in called]:
        advice = "Inherit what stays the same. In a method that you override, use `super()`."
        fail(f"never called Player's `{unused[0]}`", advice, tried=code)
