"""Keeps the students' copy of a course's weights beside the lesson, where nbgrader hands it out."""

from dataclasses import asdict

from cardclass.limits import Limits
from cardclass.scheme import SUFFIX, Scheme
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.storage import write_whole


def save_scheme(work: Coursework) -> None:
    """A course that changes nothing gets no file. One that is there is kept up to date."""
    scheme, path = _visible_scheme(work), work.folder("source") / f"{work.id}{SUFFIX}"
    content = scheme.to_json().encode()
    if content != (path.read_bytes() if path.exists() else Scheme().to_json().encode()):
        write_whole(path, content)


def _visible_scheme(work: Coursework) -> Scheme:
    """It names no hidden check."""
    suite, weights, usual = work.suite, work.rules.points, asdict(Limits())
    counted = {check.step for check in suite.checks}
    steps_off = [step.id for step in work.assignment.steps if step.id not in counted]
    hidden = {check.id for check in suite.turned_off if check.hidden}
    limits = asdict(work.settings.limits)
    return Scheme(
        points={c.id: c.points for c in suite.checks if c.id in weights and not c.hidden},
        off=sorted({*work.rules.off} - hidden | {*steps_off}),
        limits={name: value for name, value in limits.items() if value != usual[name]},
    )
