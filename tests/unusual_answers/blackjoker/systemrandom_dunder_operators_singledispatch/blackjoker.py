import itertools as it
from dataclasses import dataclass
from functools import singledispatch
from typing import ClassVar, Final

LIMIT: Final = 0x14


@dataclass(frozen=True, repr=False)
class Card:
    rank: str
    suit: str

    def __radd__(self, other):
        return other + self.points()

    def __repr__(self):
        return self.rank + self.suit

    def points(self):
        return int(self.rank) if self.rank.isdigit() else 10


from secrets import SystemRandom


class CardDeck:
    ranks = "2 3 4 5 6 7 8 9 10 J Q K A".split()
    suits: ClassVar[tuple[str, ...]] = tuple("shdc")

    def __init__(self):
        self.cards = [*it.starmap(Card, it.product(type(self).ranks, type(self).suits))]

    def draw_next_card(self):
        return self.cards.pop(0)

    def shuffle(self):
        SystemRandom().shuffle(self.cards)


class Player:
    def __init__(self, name):
        self.name = name
        self.cards = []

    def draw_a_card(self, deck):
        self.cards.append(deck.draw_next_card())

    def hand_value(self):
        return sum(self.cards)

    def display_all_cards(self):
        print(f"{self.name}'s hand:", *self.cards, "Total:", self.hand_value())

    def has_blackjoker(self):
        return [c.points() for c in self.cards] == [10, 10] and len({c.suit in "hd" for c in self.cards}) == 1


def test_coach(coach) -> None:
    for total in range(4, 31):
        assert coach(total) == ("hit", "stand", "bust")[(total > 14) + (total > 20)]


def ask_text(prompt: str) -> str:
    """Ask until something is typed, and return it without the spaces around it."""
    while True:
        answer = input(prompt).strip()
        if answer != "":
            return answer
        print("Please type something.")


def deal_cards(players, deck):
    for player in players:
        player.draw_a_card(deck)
        player.draw_a_card(deck)


def show_opening(player, dealer):
    up = dealer.cards[0]
    print(f"Dealer's hand: {up} Total: {up.points()}")
    player.display_all_cards()


@singledispatch
def is_bust(player):
    return is_bust(player.hand_value())


@is_bust.register
def _(total: int):
    return total > LIMIT


def play_turn(player, dealer, deck):
    if player.has_blackjoker() or dealer.has_blackjoker():
        return
    while not is_bust(player):
        answer = input("Hit(H or h) or Stand(S or s):").strip().lower()
        if answer == "s":
            return
        if answer == "h":
            player.draw_a_card(deck)
            player.display_all_cards()
        else:
            print("Please enter H or S.")
    print(f"{player.name} busts!")


def play_dealer(dealer, deck):
    while dealer.hand_value() < 17:
        dealer.draw_a_card(deck)


def result_line(player, dealer):
    if player.has_blackjoker():
        return f"{player.name} has BlackJoker! {player.name} wins"
    if dealer.has_blackjoker():
        return "Dealer has BlackJoker! The dealer wins"
    if not is_bust(dealer) and dealer.hand_value() > player.hand_value():
        return "Dealer wins!"
    return f"{player.name} wins"


def play_blackjoker(deck):
    print("Welcome to the game of BlackJoker!")
    player, dealer = Player(ask_text("What's your name? ")), Player("Dealer")
    deal_cards([dealer, player], deck)
    show_opening(player, dealer)
    play_turn(player, dealer, deck)
    if is_bust(player):
        return
    if not player.has_blackjoker():
        play_dealer(dealer, deck)
    dealer.display_all_cards()
    print("Dealer busts!" if is_bust(dealer) else result_line(player, dealer))


def ask_number(prompt: str, highest: int) -> int:
    while True:
        answer = input(prompt).strip()
        if answer.isdecimal() and 1 <= int(answer) <= highest:
            return int(answer)
        print(f"Please enter a number from 1 to {highest}.")


def ask_players():
    count = ask_number("How many players? ", 11)
    return [Player(ask_text(f"Player {n + 1}'s your name? ")) for n in range(count)]


def play_blackjoker_multi(deck):
    print("Welcome to the game of BlackJoker!")
    players, dealer = ask_players(), Player("Dealer")
    deal_cards([dealer, *players], deck)
    for player in players:
        show_opening(player, dealer)
        play_turn(player, dealer, deck)
    left = [p for p in players if not is_bust(p)]
    if not left:
        return
    if not all(p.has_blackjoker() for p in left):
        play_dealer(dealer, deck)
    dealer.display_all_cards()
    if is_bust(dealer):
        print("Dealer busts!")
    for player in left:
        player.display_all_cards()
        print(result_line(player, dealer))


if __name__ == "__main__":
    (pack := CardDeck()).shuffle()
    play_blackjoker(pack)
