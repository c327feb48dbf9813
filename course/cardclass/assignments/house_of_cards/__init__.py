"""House of Cards: rules kept apart from input and output, properties, exceptions and JSON."""

from cardclass.checking import (
    Assignment,
    CardclassError,
    Deck,
    Names,
    Prediction,
    Program,
    Rule,
    Setup,
    Step,
)


def arguments(names: Names, setup: Setup) -> list[object]:
    path = setup.files["hall"]
    if not path.parent.is_dir():
        raise CardclassError(
            f"There is no folder {path.parent} for the hall of fame. "
            "Make it, or keep the hall somewhere else."
        )
    # The lesson promises that the path is a string.
    hall = names["HallOfFame"](str(path))
    return [Deck(next(setup.deal.orders())), hall, setup.switches["six_cards"]]


HOUSE_OF_CARDS = Program(
    name="house-of-cards",
    function="play_house_of_cards",
    prompts=[r"Which house \(s, c, d or h\)\? ", r"What's your name\? "],
    arguments=arguments,
    # In the line of the houses, "closed" stands where a total would.
    facts=r"(?<=: )(?i:closed)",
    jokers=True,
    switches={"jokers": "Jokers", "six_cards": "Six cards"},
    files={"hall": "hall_of_fame.json"},
)

_BONUSES = range(1, 1001)
RULES = {
    "target": Rule(31, range(28, 37), "a house pays at"),
    "spades_bonus": Rule(10, _BONUSES, "Spades pays", r'spades.*(\+|\||pay)|"s":'),
    "clubs_bonus": Rule(20, _BONUSES, "Clubs pays", r'clubs.*(\+|\||pay)|"c":'),
    "diamonds_bonus": Rule(30, _BONUSES, "Diamonds pays", r'diamonds.*(\+|\||pay)|"d":'),
    "hearts_bonus": Rule(40, _BONUSES, "Hearts pays", r'hearts.*(\+|\||pay)|"h":'),
    "joker_bonus": Rule(100, _BONUSES, "a Joker pays", "joker"),
    "six_cards_bonus": Rule(50, _BONUSES, "six cards pay", "six"),
}


def _predictions(
    target: int, clubs_bonus: int, hearts_bonus: int, six_cards_bonus: int, **others: int
) -> dict[str, Prediction]:
    return {
        "six-cards-make-31": Prediction(
            clubs_bonus,
            why=f"The row for exactly {target} comes before the row for six cards, and Clubs "
            f"pays {clubs_bonus}.",
            hint="Add up the six cards. Then read the table from the top, and stop at the "
            "first row that fits.",
            nudges={
                six_cards_bonus: f"Add up the six cards. Is the total under {target}?",
                six_cards_bonus + clubs_bonus: "Only one row applies: the first that fits.",
                hearts_bonus: "The bonus goes by the suit of the house, not by the suit of the "
                "card.",
            },
        ),
        "last-card-closes": Prediction(
            "all closed",
            why="Four closed houses lose, even on the last card.",
            hint='Answer "won", "wrong joker" or "all closed", with the quotes.',
            nudges={
                "won": "Every card is placed, true. But look at what the rules say about "
                "four closed houses.",
                "wrong joker": "No Joker was placed. What happens to a house at 35?",
            },
        ),
    }


ASSIGNMENT = Assignment(
    id="house-of-cards",
    title="House of Cards",
    steps=[
        Step("house", "A house that adds itself up", ["House"]),
        Step("state", "The state of a game", ["HouseOfCards"]),
        Step("place", "Placing a card", ["HouseOfCards"]),
        Step("bonuses", "The first rule that fits", ["HouseOfCards"]),
        Step("losing", "Jokers, and two ways to lose", ["HouseOfCards"]),
        Step("illegal", "Refusing an illegal move", ["HouseOfCards"]),
        Step("own-test", "Write a test", ["test_purse"]),
        Step("ranking", "The ten best", ["HallOfFame"]),
        Step("saving", "Saving to JSON", ["HallOfFame"]),
        Step("damage", "A damaged file", ["HallOfFame"]),
        Step("turns", "The console", ["play_house_of_cards"]),
        Step("endings", "Bad answers, and the ending", ["play_house_of_cards"]),
    ],
    programs=[HOUSE_OF_CARDS],
    predictions=_predictions,
    rules=RULES,
)
