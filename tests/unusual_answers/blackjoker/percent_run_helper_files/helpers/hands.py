class Player:
    def __init__(self, name):
        self.name = name
        self.cards = []

    def draw_a_card(self, deck):
        self.cards.append(deck.draw_next_card())

    def hand_value(self):
        return sum(card.points() for card in self.cards)

    def display_all_cards(self):
        print(f"{self.name}'s hand:", *self.cards, "Total:", self.hand_value())

    def has_blackjoker(self):
        return [c.points() for c in self.cards] == [10, 10] and len({c.suit in "hd" for c in self.cards}) == 1

