"""The student's test of a shuffling machine."""

from cardclass.checking import Mistake, Student, check, expect_accepts, expect_catches

TEST = "test_shuffler"
UNTRIED_BOX = Mistake(
    "A move is not tested in every state",
    "Find that box in the table of {step:testing}. Does your test make that move in that state, "
    "and then assert what should have happened?",
)

_RIGHT = {
    ("empty", "load"): "loaded",
    ("loaded", "mix"): "mixed",
    ("mixed", "mix"): "mixed",
    ("mixed", "take"): "empty",
}


def shuffler(
    box: tuple[str, str] | None = None, to: str | None = None, *, raises: bool = False
) -> type:
    """The right machine, but for one `box` of its table: a state and a move.

    That move goes `to` a state, or stays where it is, and then `raises` or does not.
    """

    class Shuffler:
        def __init__(self) -> None:
            self.state = "empty"

        def load(self) -> None:
            self._make("load")

        def mix(self) -> None:
            self._make("mix")

        def take(self) -> None:
            self._make("take")

        def _make(self, move: str) -> None:
            here = (self.state, move)
            goes_to, refuses = _RIGHT.get(here), here not in _RIGHT
            if here == box:
                goes_to, refuses = to, raises
            self.state = goes_to or self.state
            if refuses:
                raise ValueError(f"{move}() is refused in the state {here[0]!r}")

    return Shuffler


class Jammed:
    """Refuses nothing and gets nowhere."""

    state = "jammed"

    def load(self) -> None:
        pass

    mix = take = load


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
