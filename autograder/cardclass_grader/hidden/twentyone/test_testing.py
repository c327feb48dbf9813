"""The rest of the ways in which a shuffling machine can be broken."""

from cardclass.assignments.twentyone.test_testing import TEST, UNTRIED_BOX, shuffler
from cardclass.checking import Mistake, Student, check, expect_catches


@check("testing", points=0.5, needs="accepts_right_shuffler")
def test_catches_any_box(student: Student) -> None:
    """Your test tries all nine boxes of the table."""
    broken = {
        "allows take() when it is empty": shuffler(("empty", "take")),
        "allows load() when it is loaded": shuffler(("loaded", "load")),
        "refuses mix() when it is mixed": shuffler(("mixed", "mix"), raises=True),
    }
    expect_catches(student, TEST, broken, UNTRIED_BOX)


@check("testing", points=0.5, needs="accepts_right_shuffler")
def test_catches_refusal_that_moves(student: Student) -> None:
    """Your test catches a machine that refuses a move and makes it anyway."""
    broken = {
        "refuses take() when it is loaded, but is empty afterwards": shuffler(
            ("loaded", "take"), "empty", raises=True
        ),
        "refuses load() when it is mixed, but is loaded afterwards": shuffler(
            ("mixed", "load"), "loaded", raises=True
        ),
    }
    advice = "After a refused move, also assert that the state is still the same."
    expect_catches(student, TEST, broken, Mistake("The state after a refusal is untested", advice))
