"""The student's own test."""

from collections.abc import Callable

from cardclass.checking import Student, check, expect_accepts, expect_catches

from . import mistakes


def coach(last_hit: int = 14, last_stand: int = 20) -> Callable[[int], str]:
    """A coach with these two boundaries. The defaults are the lesson's."""
    return lambda total: "hit" if total <= last_hit else "stand" if total <= last_stand else "bust"


@check("write-a-test", points=2)
def test_accepts_a_right_coach(student: Student) -> None:
    """Your test passes a right coach."""
    expect_accepts(student, "test_coach", right=coach(), useless=lambda total: "fold")


@check("write-a-test", points=2, needs=test_accepts_a_right_coach)
def test_catches_a_late_coach(student: Student) -> None:
    """Your test catches a coach that changes its advice too late."""
    broken = {
        'says "hit" for one total too long': coach(last_hit=15),
        'says "stand" for one total too long': coach(last_stand=21),
    }
    expect_catches(student, "test_coach", broken, mistakes.BOUNDARY_UNTESTED)
