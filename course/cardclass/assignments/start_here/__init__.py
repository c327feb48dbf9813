"""Start here: five minutes of practice with cells and checks. It is never handed in."""

from cardclass.checking import Assignment, Prediction, Step

ASSIGNMENT = Assignment(
    id="start-here",
    title="Start here",
    steps=[Step("cards-left", "Fail a check, then pass it", ["cards_left"])],
    predictions={
        "dealt": Prediction(
            42,
            why="Ten of the 52 cards are gone, which leaves 42.",
            hint="Start from a whole deck, and take the dealt cards away.",
            nudges={10: "That is how many were dealt. How many are still in the deck?"},
        )
    },
)
