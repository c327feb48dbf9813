"""What the text and the HTML have in common: words, signs, and marked differences."""

import re
from difflib import SequenceMatcher

from cardclass.results import Report, Result, Status, nothing_begun, out_of

SIGNS = {"passed": "✓", "failed": "✗", "not started": "○", "skipped": "–", "broken": "?"}
NO_LINE = "(no line here)"
OFF = "not marked in your course"
SAME_CAUSE = "For the same reason:"


def overall(results: list[Result]) -> Status:
    statuses = {result.status for result in results}
    if statuses <= {"passed"}:
        return "passed"
    return "failed" if statuses & {"failed", "skipped", "broken"} else "not started"


def step_standing(report: Report, step: str) -> str:
    if nothing_begun(report.of_step(step)):
        return "not started"
    if not report.max_score(step):
        return "no marks"
    return out_of(report.earned(step), report.max_score(step))


def labelled(result: Result) -> str:
    """The claim, and whether its points come from a second try or were given back."""
    if result.refund:
        return f"{result.claim} (fails; points given back)"
    return f"{result.claim} (on a second try)" if result.second_try else result.claim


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
