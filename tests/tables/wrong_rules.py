"""Edits of the reference that a student might make, and later mend."""

NEVER_CLOSED = ("return self.total > 31", "return False")
NEVER_BUST = ("return self.total > 21", "return False")
TIES_WIN = ("hand.total > self.bank.total", "hand.total >= self.bank.total")
NO_BUST_AT_BLACKJOKER = ("return player.hand_value() > 20", "return False")
ANY_DURATION = ("answer.isdecimal() and int(answer) > 0", "int(answer) > -9")
NO_SAVING = ("        self._save()\n", "")
#: The bank's menu, with one question more.
ASKS_FOR_A_PIN = (
    'account.deposit(float(input("Amount? ")))',
    'input("Your PIN? ")\n            account.deposit(float(input("Amount? ")))',
)

_BLACKJOKER = [
    NO_BUST_AT_BLACKJOKER,
    ("return player.hand_value() > 20", "return player.hand_value() > 12"),
    ("return self.cards.pop(0)", "return self.cards.pop()"),
    ("random.shuffle(self.cards)", "self.cards.reverse()"),
    ("    while not is_bust(player):", '    input("Ready? ")\n    while not is_bust(player):'),
    ("dealer.hand_value() < 17", "dealer.hand_value() < 17 / 0"),
]
#: For each table: rules that are too lax, too strict, ask something else, and crash.
WRONG_RULES = {
    "playlist": [
        ANY_DURATION,
        ("int(answer) > 0", "int(answer) > 5"),
        ("total += song.duration", "total = song.duration"),
        ("duration = ask_duration()", 'duration = ask_duration(); input("Year? ")'),
        ("self.songs.append(song)", "self.songs.append(song); 1 / (2 - len(self.songs))"),
    ],
    "blackjoker": _BLACKJOKER,
    "blackjoker-multi": _BLACKJOKER,
    "house-of-cards": [
        NEVER_CLOSED,
        ("return self.total > 31", "return self.total > 9"),
        ("total += 11", "total += 1"),
        ('self.ending = "wrong joker"', "pass"),
        ("        self._move_on()\n", "        self._move_on(); 1 / (len(house.cards) - 2)\n"),
    ],
    "twentyone": [
        NEVER_BUST,
        TIES_WIN,
        ("return self.total > 21", "return self.total > 11"),
        ("return -hand.bet\n\n", "return hand.bet\n\n"),
        ("amount < 1 or amount > hand.player.chips", "False"),
        ("names[start : start + 3]", "names[start : start + 3][::-1]"),
        ("self.bank.total <= 16", "self.bank.totl <= 16"),
    ],
    "bank": [
        ASKS_FOR_A_PIN,
        ('payer = input("From whom? ")', 'payer = "Ann"'),
        ('elif choice == "l":', 'elif choice == "x":'),
        ('print("Please enter d, t, l or q.")', "return"),
        ("account.balance:.2f", "account.balanse:.2f"),
    ],
}
WRONG_SCORE = ('"score": score}', '"score": 0}')
ALWAYS_EMPTY = ("if len(self.songs) == 0:", "if len(self.songs) >= 0:")
HOUSES_IN_THE_CLASS = (
    ("        self.houses: dict[str, House] = {}\n", ""),
    ("        for suit in SUIT_NAMES:\n            self.houses[suit] = House(suit)\n", ""),
    ('never reads."""\n', 'never reads."""\n    houses = {s: House(s) for s in "scdh"}\n'),
)
