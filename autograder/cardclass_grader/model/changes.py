"""How a student's mark has changed, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Grounds:
    """What a mark rests on. The part that differs from last time is why the mark has moved."""

    #: A digest of the files that were marked, and where they came from.
    work: str = ""
    origin: str = field(default="", compare=False)
    #: What the checks gave, and could give.
    automatic: float | None = None
    max_score: float = 0
    #: The points entered in Formgrader, by cell.
    by_hand: dict[str, float] = field(default_factory=dict)
    days_late: int = 0
    penalty_per_day: float = 0
    excused: bool = False
    #: A digest of the weights and limits. They act only once the work is marked again.
    settings: str = field(default="", compare=False)


@dataclass(frozen=True)
class MarkChange:
    #: In UTC, as ISO 8601.
    time: str
    student: str
    name: str
    before: float | None
    after: float | None
    why: str
    grounds: Grounds
    #: Whether it is of the assignment's first run, when every mark is new.
    is_first: bool = False

    @property
    def has_moved(self) -> bool:
        return self.before != self.after and not self.is_first

    def __str__(self) -> str:
        who = self.student if self.name in ("", self.student) else f"{self.name} ({self.student})"
        before, after = ("no mark" if s is None else f"{s:g}" for s in (self.before, self.after))
        verb = "went"
        if self.before is not None and self.after is not None:
            verb = "rose" if self.after > self.before else "fell"
        return f"{who} {verb} from {before} to {after}: {self.why}."


def reasons(then: Grounds, now: Grounds) -> Iterator[str]:
    is_new_work = now.work != then.work
    if is_new_work and not now.work:
        yield "the work was removed, or is filed under another id"
        return
    if is_new_work:
        yield f"new work ({now.origin})" if now.origin else "new work"
    elif now.work and now.automatic != then.automatic:
        yield "the checks changed" if now.settings == then.settings else "the settings changed"
    elif now.work and now.max_score != then.max_score:
        yield f"the maximum went from {then.max_score:g} to {now.max_score:g}"
    if now.by_hand != then.by_hand:
        yield "a mark by hand"
    if now.days_late != then.days_late:
        cause = "" if is_new_work else "the settings or the LMS changed the "
        yield f"{cause}days late from {then.days_late} to {now.days_late}"
    elif now.days_late and now.penalty_per_day != then.penalty_per_day:
        yield "the settings changed the late penalty"
    if now.excused != then.excused:
        yield "excused" if now.excused else "no longer excused"
