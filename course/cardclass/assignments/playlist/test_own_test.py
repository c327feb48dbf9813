"""The student's test of a volume control."""

from cardclass.checking import Failure, Mistake, Student, check, expect_accepts, expect_catches


def volume_class(
    *, start: int = 5, rise: int = 1, fall: int = 1, top: int = 10, bottom: int = 0
) -> type:
    """A class that keeps the lesson's rules, except for those that are given."""

    class Volume:
        def __init__(self) -> None:
            self.level = start

        def up(self) -> None:
            self.level = min(self.level + rise, top)

        def down(self) -> None:
            self.level = max(self.level - fall, bottom)

    return Volume


WRONG_LEVEL_EXPECTED = Mistake(
    "A test that expects the wrong thing",
    "Follow `level` by hand, from the start of your test to this line, by the table in "
    "{step:own-test}. Look at each press too: without its brackets (), a method is never called.",
)
EDGE_NOT_TESTED = Mistake(
    "A test that stops short of the edge",
    "Press the button more often than it takes to reach the edge, then assert the exact level.",
)


@check("own-test", points=3)
def test_own_test_accepts(student: Student) -> None:
    """Your test passes a right Volume."""
    useless = volume_class(start=-1, rise=-3, fall=-3, top=99, bottom=-99)
    try:
        expect_accepts(student, "test_volume", volume_class(), useless)
    except Failure as failure:
        if failure.finding.error == "AssertionError":
            failure.finding.hint = ""
            failure.finding.advise(WRONG_LEVEL_EXPECTED)
        raise


@check("own-test", points=3, needs=test_own_test_accepts)
def test_own_test_catches_steps(student: Student) -> None:
    """Your test catches a wrong start, and steps of the wrong size."""
    broken = {
        "starts at 0": volume_class(start=0),
        "goes up by 2": volume_class(rise=2),
        "goes down by 2": volume_class(fall=2),
    }
    expect_catches(student, "test_volume", broken)


@check("own-test", points=3, needs=test_own_test_accepts)
def test_own_test_catches_edges(student: Student) -> None:
    """Your test catches a Volume that does not stop at an edge."""
    broken = {
        "goes on above 10": volume_class(top=10**9),
        "goes on below 0": volume_class(bottom=-(10**9)),
    }
    expect_catches(student, "test_volume", broken, EDGE_NOT_TESTED)
