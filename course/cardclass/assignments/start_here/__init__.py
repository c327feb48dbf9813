"""Start here: five minutes of practice with cells and checks. It is never handed in."""

from cardclass.checking import Assignment, Mistake, Prediction, Step, Student, check, expect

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


ADDED = Mistake("Added the dealt cards", "The deck grew! Dealing cards should make it smaller.")


@check("cards-left")
def test_ten_dealt(student: Student) -> None:
    """After 10 cards are dealt, 42 are left."""
    tried = student.run("cards_left(10)")
    expect(tried, 42, hints={62: ADDED}, hint="Start from 52, and take the dealt cards away.")


@check("cards-left", needs=test_ten_dealt)
def test_any_number_dealt(student: Student) -> None:
    """It works for other numbers too."""
    for dealt, left in [(0, 52), (1, 51), (52, 0)]:
        expect(student.run(f"cards_left({dealt})"), left, hint="Work it out from `dealt`.")
