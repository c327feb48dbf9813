"""Volume controls, right and broken, for the student's own test to tell apart."""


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
