"""The student's test of a shuffling machine."""

from cardclass.assignments.twentyone.shufflers import TEST, UNTRIED_BOX, Jammed, shuffler
from cardclass.checking import Student, check, expect_accepts, expect_catches


@check("testing", points=2)
def test_accepts_right_shuffler(student: Student) -> None:
    """Your test passes a right machine, and fails one that does nothing."""
    expect_accepts(student, TEST, shuffler(), Jammed)


@check("testing", points=3, needs=test_accepts_right_shuffler)
def test_catches_wrong_states(student: Student) -> None:
    """Your test catches a move that leads to the wrong state."""
    broken = {
        "is mixed as soon as it is loaded": shuffler(("empty", "load"), "mixed"),
        "stays loaded when it is mixed": shuffler(("loaded", "mix")),
        "is loaded, not empty, after take()": shuffler(("mixed", "take"), "loaded"),
    }
    expect_catches(student, TEST, broken, UNTRIED_BOX)


@check("testing", points=3, needs=test_accepts_right_shuffler)
def test_catches_missing_refusals(student: Student) -> None:
    """Your test catches a move that should be refused and is not."""
    broken = {
        "allows mix() when it is empty": shuffler(("empty", "mix")),
        "allows take() when it is loaded": shuffler(("loaded", "take"), "empty"),
        "allows load() when it is mixed": shuffler(("mixed", "load"), "loaded"),
    }
    expect_catches(student, TEST, broken, UNTRIED_BOX)
