"""What marking finds: plain data that can be stored as JSON and shown as text or HTML."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["passed", "failed", "not started", "skipped", "broken"]


@dataclass(frozen=True)
class Mistake:
    """A known mistake: its name in the class report, and what the student is told."""

    name: str
    advice: str


@dataclass
class SourceLine:
    """A line of the student's own code."""

    #: Such as "cell 7, line 3, in points".
    place: str
    text: str


@dataclass
class Difference:
    """Where a conversation leaves its sample."""

    #: The conversation up to there, as (printed text, typed answer or None).
    before: list[tuple[str, str | None]]
    #: The line on each side, or None where that side has no more.
    expected: str | None
    got: str | None
    deal: str = ""
    #: The command, and the line for a notebook cell, that play this deal again.
    replay: str = ""
    table: str = ""
    #: The arguments of `cardclass play`. They make a command once it is known where the file is.
    play: list[str] = field(default_factory=list)
    #: All that was typed up to there.
    answers: list[str] = field(default_factory=list)
    #: How many lines come before it, where it is in a conversation.
    at: int | None = None


@dataclass
class Finding:
    """Why a check did not pass: what was tried, what came back, and where to look."""

    summary: str
    tried: str = ""
    hint: str = ""
    #: The name of the mistake, where it is a known one.
    mistake: str = ""
    lines: list[SourceLine] = field(default_factory=list)
    difference: Difference | None = None
    #: The name of the exception that the student's code raised, if it raised one.
    error: str = ""
    #: The class, function or member that was needed and is not there, such as "Round.split".
    missing: str = ""
    #: What is wrong with the check itself, for its author.
    fault: str = ""
    #: What an experiment has shown of the `lines`. Empty where they are only a traceback.
    about_lines: str = ""
    #: The number of the slip that a search found behind it, counted from 1, or 0.
    slip: int = 0
    #: Whether the check passes once all the slips that were found are mended.
    is_mended: bool = False

    @property
    def is_syntax_error(self) -> bool:
        return self.error in ("SyntaxError", "IndentationError", "TabError")

    def advise(self, advice: Mistake | str | None) -> "Finding":
        """Add advice, unless the finding has some already."""
        if advice and not self.hint:
            self.hint = advice if isinstance(advice, str) else advice.advice
            self.mistake = "" if isinstance(advice, str) else advice.name
        return self


class Failure(Exception):
    """Ends a check that does not pass. A check may catch it, to improve on its `finding`."""

    #: Whether a second try could only hide what was found.
    is_final = False
    #: Whether a probe found it. That is no slip, however small the edit that mends it.
    is_misconception = False
    #: The first line that differs, as expected and as it came, where texts were compared.
    texts: tuple[str | None, str | None] | None = None

    def __init__(
        self, finding: Finding, fallback: Mistake | str | None = None, *, not_started: bool = False
    ) -> None:
        super().__init__(finding.summary)
        self.finding = finding
        #: The check's stock advice, for a wrong result that nothing more exact explains.
        self.fallback = fallback
        self.not_started = not_started

    def advised(self) -> Finding:
        return self.finding.advise(self.fallback)


@dataclass
class Result:
    id: str
    step: str
    claim: str
    points: float
    status: Status
    hidden: bool = False
    finding: Finding | None = None
    #: Whether it passed only with stand-ins. Its finding then names the fault that it waits for.
    second_try: bool = False
    #: What it earns back, since the slip that fails it has cost enough.
    refund: float = 0.0
    #: What a failed check of whole games earns for those that went right.
    partial: float = 0.0

    @property
    def earned(self) -> float:
        """Without the refund."""
        return self.points if self.status == "passed" else self.partial

    @property
    def score(self) -> float:
        return self.earned + self.refund


@dataclass
class DesignNote:
    """Unmarked advice on code that works: what could be better, and why that matters."""

    text: str
    lines: list[SourceLine]


@dataclass
class Report:
    """The marks of one piece of work."""

    assignment: str
    #: The heading of each step that was marked, by its id, in the lesson's order.
    steps: dict[str, str] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    #: What was repaired or stopped, in words that suit the student and the instructor alike.
    notes: list[str] = field(default_factory=list)
    #: Why a person should look at the work. A veto's reason is among them.
    flags: list[str] = field(default_factory=list)
    #: Whether a failed check takes every mark away.
    vetoed: bool = False
    #: One in an answer that no check has run into, since other faults come before it.
    syntax_error: Finding | None = None
    #: The heading of each step that the course has turned off, by its id.
    off: dict[str, str] = field(default_factory=dict)
    design: list[DesignNote] = field(default_factory=list)

    def of_step(self, step: str | None) -> list[Result]:
        return [result for result in self.results if step in (None, result.step)]

    def score(self, step: str | None = None) -> float:
        return 0 if self.vetoed else self.earned(step)

    def earned(self, step: str | None = None) -> float:
        """The score that the work would have without a veto."""
        return round(sum(result.score for result in self.of_step(step)), 6)

    def refund(self, step: str | None = None) -> float:
        return round(sum(result.refund for result in self.of_step(step)), 6)

    def max_score(self, step: str | None = None) -> float:
        return round(sum(result.points for result in self.of_step(step)), 6)

    @property
    def all_passed(self) -> bool:
        return all(result.status == "passed" for result in self.results)

    def note_broken(self, result: Result, cause: str) -> None:
        """Say that the fault is the check's own, and ask for a person to look."""
        result.status, result.refund, result.partial = "broken", 0.0, 0.0
        result.finding = Finding(
            "This check is faulty, and says nothing about your code.", fault=cause
        )
        self.flags.append(f"The check {result.id} is faulty, so the mark may be too low: {cause}")

    def first_to_fix(self) -> Result | None:
        """A syntax error comes first, and a hidden check only if no visible one has failed."""
        open_ones = [r for r in self.results if r.status in ("failed", "not started")]
        return min(open_ones, key=_urgency, default=None)


def _urgency(result: Result) -> tuple[bool, ...]:
    is_unread = result.finding is not None and result.finding.is_syntax_error
    return not is_unread, result.status != "failed", result.hidden and result.status == "failed"


def out_of(score: float, points: float) -> str:
    return f"{score:g} of {points:g}"


def nothing_begun(results: list[Result]) -> bool:
    """Whether nothing is earned or failed yet. A check worth nothing may pass on no code."""
    counted = [result for result in results if result.points or result.status != "passed"]
    return {result.status for result in counted} - {"broken"} == {"not started"}
