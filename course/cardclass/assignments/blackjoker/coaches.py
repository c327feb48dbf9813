"""The function that the student tests, right or broken."""

from collections.abc import Callable


def coach(last_hit: int = 14, last_stand: int = 20) -> Callable[[int], str]:
    """A coach with these two boundaries. The defaults are the lesson's."""
    return lambda total: "hit" if total <= last_hit else "stand" if total <= last_stand else "bust"
