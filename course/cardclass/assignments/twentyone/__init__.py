"""The TwentyOne assignment: its steps, its predictions and its program."""

from collections.abc import Sequence

from cardclass.checking import Assignment, Deck, Names, Prediction, Program, Setup, Step


def deck_maker(names: Names, setup: Setup) -> Sequence[object]:
    orders = setup.deal.orders()

    def new_deck() -> Deck:
        return Deck(next(orders))

    return [new_deck]


PROGRAM = Program(
    name="twentyone",
    function="play_twentyone",
    prompts=[
        r"How many players\? ",
        r"Player \d+'s name\? ",
        r"[^\n?]*, your bet \(1-\d+\)\? ",
        r"Hit \(h\), stand \(s\) or split \(p\)\? ",
        r"Hit \(h\) or stand \(s\)\? ",
        r"Another round \(y or n\)\? ",
    ],
    arguments=deck_maker,
)

ASSIGNMENT = Assignment(
    id="twentyone",
    title="TwentyOne",
    steps=[
        Step("hand", "A hand, and the ace's two values", ["Hand"]),
        Step("seating", "Seating the players", ["seat_players", "still_playing"]),
        Step("phases", "A round has phases", ["Phase", "Round"]),
        Step("bets", "Taking the bets", ["Round"]),
        Step("turns", "Hit or stand", ["Round"]),
        Step("bank", "The bank plays and pays", ["Round"]),
        Step("split", "Splitting a pair", ["Round"]),
        Step("testing", "Testing a state machine", ["test_shuffler"]),
        Step("opening", "The program opens a table", ["play_twentyone"]),
        Step("moves", "The program asks for moves", ["play_twentyone"]),
        Step("results", "The program shows the results", ["play_twentyone"]),
        Step("rounds", "Many tables, many rounds", ["play_twentyone"]),
    ],
    programs=[PROGRAM],
    predictions={
        "two-aces": Prediction(
            answer=15,
            why="One ace counts 11, the other 1, and the king 3. With both at 11 it would bust.",
            hint="Try each ace as 1 and as 11. Which total is the highest that is not above 21?",
            nudges={
                5: "The hand can make 5, but it can make more and still not bust.",
                12: "That is a king counted as 10. Look at the points table again.",
                25: "That is above 21, and the hand can do better: an ace may also count 1.",
            },
        ),
        "tie": Prediction(
            answer=90,
            why="18 against 18 is a tie, and the bank wins a tie. Ann loses her 10 chips.",
            hint="Work out both totals. Then read what the rules say about equal totals.",
            nudges={
                100: "In Blackjack a tie gives the bet back. In TwentyOne somebody wins it.",
                110: "In BlackJoker the player wins a tie. Read TwentyOne's rule again.",
            },
        ),
    },
)
