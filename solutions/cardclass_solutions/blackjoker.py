"""BlackJoker, for one player and for several. It is not Blackjack."""

import random

from cardclass_solutions.asking import ask_number, ask_text


class Card:
    """One playing card."""

    def __init__(self, rank: str, suit: str) -> None:
        """Remember the rank and the suit."""
        self.rank = rank
        self.suit = suit

    def __str__(self) -> str:
        """Return the rank followed by the suit, as in 10h."""
        return self.rank + self.suit

    def points(self) -> int:
        """Return the number that this card counts."""
        if self.rank in ["J", "Q", "K", "A"]:
            return 10
        return int(self.rank)


class CardDeck:
    """The 52 cards, top card first. Step 2: the two class attributes go just below."""

    ranks = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
    suits = ["s", "h", "d", "c"]

    def __init__(self) -> None:
        """Step 2: make one Card for every suit and rank."""
        self.cards = []
        for suit in CardDeck.suits:
            for rank in CardDeck.ranks:
                self.cards.append(Card(rank, suit))

    def draw_next_card(self) -> Card:
        """Step 3: remove the top card and return it."""
        return self.cards.pop(0)

    def shuffle(self) -> None:
        """Step 3: put the cards in a random order."""
        random.shuffle(self.cards)


class Player:
    """Someone who holds a hand of cards. The dealer is a Player too."""

    def __init__(self, name: str) -> None:
        """Step 4: remember the name, and start with no cards."""
        self.name = name
        self.cards: list[Card] = []

    def draw_a_card(self, deck: CardDeck) -> None:
        """Step 4: move the deck's next card to the end of this hand."""
        self.cards.append(deck.draw_next_card())

    def hand_value(self) -> int:
        """Step 4: return the points of all the cards together."""
        total = 0
        for card in self.cards:
            total += card.points()
        return total

    def display_all_cards(self) -> None:
        """Step 4: print the name, the cards and the total on one line."""
        hand = " ".join([str(card) for card in self.cards])
        print(f"{self.name}'s hand: {hand} Total: {self.hand_value()}")

    def has_blackjoker(self) -> bool:
        """Step 5: return True if this hand is BlackJoker, and False if not."""
        if len(self.cards) != 2 or self.hand_value() != 20:
            return False
        first, second = self.cards
        red = ["h", "d"]
        return (first.suit in red) == (second.suit in red)


def deal_cards(players: list[Player], deck: CardDeck) -> None:
    """Step 7: let the first of the players draw two cards, then the next, and so on."""
    for player in players:
        player.draw_a_card(deck)
        player.draw_a_card(deck)


def show_opening(player: Player, dealer: Player) -> None:
    """Step 7: print the dealer's face-up card, then the player's hand."""
    face_up = dealer.cards[0]
    print(f"Dealer's hand: {face_up} Total: {face_up.points()}")
    player.display_all_cards()


def is_bust(player: Player) -> bool:
    """Step 8: return True if the hand is a bust, and False if not."""
    return player.hand_value() > 20


def play_turn(player: Player, dealer: Player, deck: CardDeck) -> None:
    """Step 8: ask Hit or Stand until the player stands or busts. Nobody is asked at BlackJoker."""
    if player.has_blackjoker() or dealer.has_blackjoker():
        return
    while not is_bust(player):
        answer = input("Hit(H or h) or Stand(S or s):").strip().lower()
        if answer == "h":
            player.draw_a_card(deck)
            player.display_all_cards()
        elif answer == "s":
            return
        else:
            print("Please enter H or S.")
    print(f"{player.name} busts!")


def play_dealer(dealer: Player, deck: CardDeck) -> None:
    """Step 9: let the dealer draw for as long as the rules say. Print nothing."""
    while dealer.hand_value() < 17:
        dealer.draw_a_card(deck)


def result_line(player: Player, dealer: Player) -> str:
    """Step 9: return the line that says who wins, for a player who has not bust."""
    if player.has_blackjoker():
        return f"{player.name} has BlackJoker! {player.name} wins"
    if dealer.has_blackjoker():
        return "Dealer has BlackJoker! The dealer wins"
    if is_bust(dealer) or player.hand_value() >= dealer.hand_value():
        return f"{player.name} wins"
    return "Dealer wins!"


def play_blackjoker(deck: CardDeck) -> None:
    """Step 7: play one game with this deck, just as it lies."""
    print("Welcome to the game of BlackJoker!")
    player = Player(ask_text("What's your name? "))
    dealer = Player("Dealer")
    deal_cards([dealer, player], deck)
    show_opening(player, dealer)
    play_turn(player, dealer, deck)
    finish_game(player, dealer, deck)


def finish_game(player: Player, dealer: Player, deck: CardDeck) -> None:
    """Step 9: after the player's turn, let the dealer play and print how the game ends."""
    if is_bust(player):
        return
    if not player.has_blackjoker():
        play_dealer(dealer, deck)
    dealer.display_all_cards()
    if is_bust(dealer):
        print("Dealer busts!")
    else:
        print(result_line(player, dealer))


def ask_players() -> list[Player]:
    """Ask how many play and what they are called, and return them in seat order."""
    players = []
    for seat in range(1, ask_number("How many players? ", 11) + 1):
        players.append(Player(ask_text(f"Player {seat}'s your name? ")))
    return players


def play_blackjoker_multi(deck: CardDeck) -> None:
    """Play one game for several players with this deck, just as it lies."""
    print("Welcome to the game of BlackJoker!")
    players = ask_players()
    dealer = Player("Dealer")
    deal_cards([dealer], deck)
    deal_cards(players, deck)
    for player in players:
        show_opening(player, dealer)
        play_turn(player, dealer, deck)
    standing = [player for player in players if not is_bust(player)]
    if standing == []:
        return
    if not all(player.has_blackjoker() for player in standing):
        play_dealer(dealer, deck)
    dealer.display_all_cards()
    if is_bust(dealer):
        print("Dealer busts!")
    for player in standing:
        player.display_all_cards()
        print(result_line(player, dealer))
