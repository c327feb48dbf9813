"""What the text and the HTML have in common: words, signs, and marked differences."""

import re
from difflib import SequenceMatcher

from cardclass.results import Report, Result, nothing_begun, out_of

SIGNS = {
    "passed": "✓",
    "waiting": "◐",
    "failed": "✗",
    "not started": "○",
    "skipped": "–",
    "broken": "?",
}
GIVEN_BACK = "Given back, since one slip has cost enough"
NO_LINE = "(no line here)"
OFF = "not marked in your course"
SAME_CAUSE = "For the same reason:"


def shown_status(result: Result) -> str:
    """A tick means that the student's own code did it."""
    return "waiting" if result.second_try else result.status


def overall(results: list[Result]) -> str:
    statuses = set(map(shown_status, results))
    if statuses <= {"passed", "waiting"}:
        return "waiting" if "waiting" in statuses else "passed"
    return "failed" if statuses & {"failed", "skipped", "broken"} else "not started"


def step_marks(report: Report, step: str) -> str:
    if nothing_begun(report.of_step(step)):
        return "not started"
    if not report.max_score(step):
        return "no marks"
    return out_of(report.earned(step), report.max_score(step))


def marked(text: str, other: str | None) -> list[tuple[str, bool]]:
    """`text` in pieces, each with whether it differs from `other`."""
    words, others = re.split(r"( )", text), re.split(r"( )", other or "")
    matcher = SequenceMatcher(None, words, others, autojunk=False)
    pieces = []
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        ours, theirs = "".join(words[start:end]), "".join(others[other_start:other_end])
        pieces += [(ours, False)] if tag == "equal" else _marked_letters(ours, theirs)
    return pieces


def _marked_letters(text: str, other: str) -> list[tuple[str, bool]]:
    """Single letters are marked in a misspelt word, but not in quite another word."""
    matcher = SequenceMatcher(None, text, other, autojunk=False)
    if matcher.ratio() < 0.7:
        return [(text, True)]
    return [(text[start:end], tag != "equal") for tag, start, end, _, _ in matcher.get_opcodes()]
