"""The TwentyOne assignment: its steps, its predictions and its program."""

from collections.abc import Sequence

from cardclass.checking import Assignment, Deck, Names, Prediction, Program, Rule, Setup, Step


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

RULES = {
    "jack": Rule(1, range(1, 11), "J counts", r"\bJ\b|jack"),
    "queen": Rule(2, range(1, 11), "Q counts", r"\bQ\b|queen"),
    "king": Rule(3, range(1, 11), "K counts", r"\bK\b|king"),
    "bank_stands_on": Rule(17, range(14, 19), "the bank stands on", "bank"),
    "starting_chips": Rule(100, range(50, 100_001), "a gambler's chips start at", "chips|bet"),
}


def _predictions(king: int, starting_chips: int, **others: int) -> dict[str, Prediction]:
    after_a_win = starting_chips + 10
    return {
        "two-aces": Prediction(
            answer=12 + king if king < 10 else 12,
            why=f"The king counts {king}. One ace counts 11 if that fits, and the other 1.",
            hint="Try each ace as 1 and as 11. Which total is the highest that is not above 21?",
            nudges={
                2 + king: "The hand can make 5, but it can make more and still not bust.",
                12: "That is a king counted as 10. Look at the points table again.",
                22 + king: "That is above 21. The hand can do better: an ace may also count 1.",
            },
        ),
        "tie": Prediction(
            answer=starting_chips - 10,
            why="18 against 18 is a tie, and the bank wins a tie. Ann loses her 10 chips.",
            hint="Work out both totals. Then read what the rules say about equal totals.",
            nudges={
                starting_chips: "In Blackjack a tie gives the bet back. Here somebody wins it.",
                after_a_win: "In BlackJoker the player wins a tie. Read TwentyOne's rule again.",
            },
        ),
    }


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
    predictions=_predictions,
    rules=RULES,
)
