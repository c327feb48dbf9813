class Card:
    def __init__(self, rank, suit):
        self.rank = rank
        self.suit = suit

    def __str__(self):
        return self.rank + self.suit

    def points(self):
        return int(self.rank) if self.rank.isdigit() else 10


import random


class CardDeck:
    ranks = "2 3 4 5 6 7 8 9 10 J Q K A".split()
    suits = ["s", "h", "d", "c"]

    def __init__(self):
        self.cards = [Card(r, s) for s in self.suits for r in self.ranks]

    def draw_next_card(self):
        return self.cards.pop(0)

    def shuffle(self):
        random.shuffle(self.cards)

