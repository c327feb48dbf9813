"""All the checks that count in a course: visible, hidden, and the course's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from cardclass import catalog
from cardclass.assignment import Assignment, python_name
from cardclass.checking import Student, expect_run, runs_in
from cardclass.checking.declare import Check
from cardclass.checking.suite import DESIGN_NOTES, Suite, checks_in
from cardclass.checking.transcripts.editions import course_program
from cardclass.checking.transcripts.runs import Run
from cardclass.errors import CardclassError
from cardclass.feedback.names import lookalike
from cardclass.marking.games import with_games
from cardclass.plain_tests import checks_of
from cardclass.text_files import read_text
from cardclass_grader.course.editions import read_edition, record_edition

if TYPE_CHECKING:
    from cardclass_grader.course.settings import Settings

#: The id of a lesson's written question, which is also its name under `points`.
QUESTION = "question"
_MOST_PER_SLIP = 10
_MOST_NAMED = 20


@dataclass(frozen=True)
class Weights:
    """The settings that change what checks are worth, as plain values.

    A worker is given these, since it may be a later Python, for which pydantic is not built.
    """

    points: dict[str, float] = field(default_factory=dict)
    off: list[str] = field(default_factory=list)
    most_per_slip: float | None = None
    #: The only steps that count, unless all do.
    steps: list[str] = field(default_factory=list)
    #: The numbers of the lesson's game.
    rules: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: "Settings", assignment_id: str, cohort: str = "") -> "Weights":
        rules = settings.assignment(assignment_id).of_cohort(cohort)
        points = {name: worth for name, worth in rules.points.items() if name != QUESTION}
        numbers = settings.assignment(settings.lesson_of(assignment_id)).rules
        return cls(points, rules.off, rules.most_per_slip, rules.steps, numbers)

    def all_off(self, assignment: Assignment) -> list[str]:
        others = [step.id for step in assignment.steps if self.steps and step.id not in self.steps]
        return [*self.off, *others]


def full_suite(assignment_id: str, course: Path | None = None) -> Suite:
    """Every check of an assignment, with its whole games, which are recorded in this process."""
    from cardclass_grader.course.games import recorded_games
    from cardclass_grader.course.settings import load_settings

    settings = load_settings(course)
    weights = Weights.of(settings, assignment_id)
    suite = recorded_suite(settings.lesson_of(assignment_id), course, weights)
    return with_games(suite, recorded_games(suite, course))


def recorded_suite(assignment_id: str, course: Path | None, weights: Weights) -> Suite:
    """`weighted_suite` after recording the edition, which runs the source notebook's answers."""
    if course:
        record_edition(with_rules(assignment_id, course, weights.rules), course)
    return weighted_suite(assignment_id, course, weights)


def with_rules(assignment_id: str, course: Path | None, rules: dict[str, int]) -> Assignment:
    assignment = catalog.find_assignment(
        assignment_id, course and course / "source" / assignment_id
    )
    _require_known(list(rules), list(assignment.rules), f"rules of {assignment_id}")
    for name, number in rules.items():
        if number not in (allowed := assignment.rules[name].allowed):
            raise CardclassError(
                f"cardclass.toml, rules of {assignment_id}: {name} must be from {allowed[0]} to "
                f"{allowed[-1]}. The manual's page on the rules says why."
            )
    changed = {name: n for name, n in rules.items() if n != assignment.rules[name].usual}
    if course is None:
        return assignment
    return replace(assignment, edition=read_edition(course, assignment_id, changed))


def declared_suite(assignment: Assignment, course: Path | None) -> Suite:
    if course is None:
        return catalog.declared_suite(assignment)
    folder = course / "source" / assignment.id
    return catalog.declared_suite(assignment, folder, plain_tests_in(folder))


def plain_tests_in(folder: Path) -> list[Path]:
    """Its files `test_*.py` that import a module of the folder's name, as `from garage import`."""
    module = python_name(folder.name)
    imports = re.compile(rf"\b(from|import) +{re.escape(module)}\b")
    files = [] if (folder / f"{module}.py").exists() else sorted(folder.glob("test_*.py"))
    shared = [read_text(file) for file in folder.glob("conftest.py")]
    return [file for file in files if any(map(imports.search, [read_text(file), *shared]))]


def visible_suite(assignment_id: str, course: Path | None, weights: Weights) -> Suite:
    """The visible checks alone, for a process that must import no other. Ignore its points."""
    folder = course and course / "source" / assignment_id
    suite = declared_suite(catalog.course_assignment(assignment_id, folder), course)
    return suite.adjusted({}, weights.all_off(suite.assignment))


def weighted_suite(assignment_id: str, course: Path | None, weights: Weights) -> Suite:
    """The visible, hidden and private checks, with the course's points."""
    suite = declared_suite(with_rules(assignment_id, course, weights.rules), course)
    if assignment_id in catalog.ASSIGNMENTS:
        home = import_module(f"cardclass_grader.hidden.{python_name(assignment_id)}")
        suite = suite.with_checks(checks_in(catalog.modules_of(home, "test_"), hidden=True))
    suite = replace(suite, most_per_slip=weights.most_per_slip or _MOST_PER_SLIP)
    if course is None:
        return suite
    private = course / "checks" / assignment_id
    files = sorted(file for file in private.glob("[!.]*.py") if file.name != "conftest.py")
    deals = _deal_checks(private / "sample_io", suite.assignment)
    shared = list((course / "source" / assignment_id).glob("conftest.py"))
    checks_of_files = checks_of(files, suite.assignment, hidden=True, fixtures=shared)
    suite = suite.with_checks([*checks_of_files, *deals])

    checks, steps = list(suite.by_id), [step.id for step in suite.assignment.steps]
    _require_known(weights.steps, steps, f"steps of {assignment_id}")
    _require_known(list(weights.points), [*steps, QUESTION, *checks], f"points of {assignment_id}")
    _require_known(weights.off, [*steps, DESIGN_NOTES, *checks], f"off of {assignment_id}")
    off = [*weights.all_off(suite.assignment), *_unplayable(suite, weights)]
    suite = suite.adjusted(weights.points, off)
    points = dict(weights.points)
    for step in (each for each in steps if each in weights.points and each not in checks):
        points |= _shared_out(weights.points[step], [c for c in suite.checks if c.step == step])
    return replace(suite, checks=suite.adjusted(points, []).checks)


def _unplayable(suite: Suite, weights: Weights) -> list[str]:
    """The checks of whole games that would run the code of a step that students may leave out.

    Steps before the first of `weights.steps` are not left out: an earlier assignment had them.
    """
    steps, off = suite.assignment.steps, weights.all_off(suite.assignment)
    earlier = list(takewhile(lambda step: weights.steps and step.id not in weights.steps, steps))
    for at, step in enumerate(steps):
        is_a_test = any(name.startswith("test") for name in step.names)
        if step.id in off and step not in earlier and not is_a_test:
            later = {each.id for each in steps[at:]}
            return [check.id for check in suite.checks if check.games and check.step in later]
    return []


def _shared_out(total: float, checks: list[Check]) -> dict[str, float]:
    """In proportion and in hundredths. The largest takes what rounding leaves over."""
    before = sum(check.points for check in checks)
    shares = {
        c.id: round(total * (c.points / before if before else 1 / len(checks)), 2) for c in checks
    }
    if shares:
        largest = max(shares, key=shares.__getitem__)
        shares[largest] = round(shares[largest] + total - sum(shares.values()), 6)
    return shares


def _deal_checks(sample_io: Path, assignment: Assignment) -> Iterator[Check]:
    """A hidden check of one point for each run that the course has recorded."""
    programs = {program.name: program for program in assignment.programs}
    for folder in sorted(sample_io.glob("[!.]*")):
        if folder.name not in programs:
            known = ", ".join(programs)
            raise CardclassError(f"{folder} is not named after a program ({known}). Rename it.")
        program = course_program(programs[folder.name], assignment.edition)
        steps = [step for step in assignment.steps if program.function in step.names]
        for run in runs_in(sample_io, program).values():
            yield _deal_check(run, (steps or assignment.steps)[-1].id)


def _deal_check(run: Run, step: str) -> Check:
    def test_deal(student: Student) -> None:
        # By meaning, since the wording has a check of its own.
        expect_run(student, run, about=[""])

    check_id = f"{run.program.name}/{run.name}"
    claim = f"The program plays the deal “{run.name}” as the rules say."
    return Check(check_id, step, claim, 1, test_deal, hidden=True)


def _require_known(given: list[str], known: list[str], setting: str) -> None:
    for name in given:
        if name not in known:
            meant = lookalike(name, known)
            some = ", ".join(known[:_MOST_NAMED]) + (", …" if known[_MOST_NAMED:] else "")
            advice = f"Did you mean {meant}?" if meant else f"There are: {some or 'none'}."
            raise CardclassError(f"cardclass.toml, {setting}: {name!r} is unknown. {advice}")
