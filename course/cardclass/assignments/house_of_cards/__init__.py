"""House of Cards: rules kept apart from input and output, properties, exceptions and JSON."""

from cardclass.checking import (
    Assignment,
    CardclassError,
    Deck,
    Names,
    Prediction,
    Program,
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
    predictions={
        "six-cards-make-31": Prediction(
            20,
            why="The row for exactly 31 comes before the row for six cards, and Clubs pays 20.",
            hint="Add up the six cards. Then read the table from the top, and stop at the "
            "first row that fits.",
            nudges={
                50: "Add up the six cards. Is the total under 31?",
                70: "Only one row applies: the first that fits.",
                40: "The bonus goes by the suit of the house, not by the suit of the card.",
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
    },
)
