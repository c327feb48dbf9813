"""Expectations about a console program's conversation."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from cardclass.assignment import Names, Program, Setup, flag_of
from cardclass.checking.student import Student
from cardclass.checking.transcripts import compare
from cardclass.checking.transcripts.editions import course_run
from cardclass.checking.transcripts.runs import Run
from cardclass.checking.values import Advice, advice_for_text, without_addresses
from cardclass.errors import CardclassError
from cardclass.feedback import causes
from cardclass.results import Difference, Failure, Finding, Mistake
from cardclass.runtime.console import Line
from cardclass.runtime.guard import Outcome
from cardclass.runtime.remote import in_runner

#: Makes a program's arguments in place of the usual ones: a deck of stand-in cards, say.
Arguments = Callable[[Names, Setup], Sequence[object]]
Diagnose = Callable[[Difference], Advice]

_LINES_SHOWN = 14

_EXTRA_LINE = Mistake(
    "Printed an extra line",
    "The sample runs have no line like this one. Is it a print that you added while testing?",
)
_MISSING_LINE = Mistake(
    "Left a line out", "Find the expected line in the lesson, and see when it is printed."
)
_OUT_OF_PLACE = Mistake(
    "Printed an extra line",
    "Without this line the conversation is right. When should it be printed, if at all?",
)


@dataclass
class Conversation:
    """What the student's program said on a run's deal and answers."""

    lines: list[Line]
    #: What broke the run off. None if it ended, or waits at a prompt.
    error: BaseException | None


def play(student: Student, run: Run, arguments: Arguments | None = None) -> Conversation:
    """Run the student's program on the deal and the answers of `run`."""
    run = course_run(run)
    if not run.lines:
        raise CardclassError(f"The run {run.name} is not recorded: its stdout.txt is empty.")
    program = replace(run.program, arguments=arguments) if arguments else run.program
    setup = setup_with_files(student, run)
    for prepare in student.before_each_run:
        if error := student.call(partial(prepare, run)).error:
            student[program.function]
            return Conversation([], error)
    student.will_play(run)
    outcome = _start(student, program, setup, tuple(run.answers))
    return Conversation(outcome.console.lines(), outcome.crash)


def setup_with_files(student: Student, run: Run) -> Setup:
    """The run's setup, with fresh copies of its files that last until the check ends."""
    paths = {name: student.new_path(path.name) for name, path in run.setup.files.items()}
    for name, content in run.files.items():
        paths[name].write_text(content, encoding="utf-8")
    return replace(run.setup, files=paths) if paths else run.setup


@in_runner
def _start(student: Student, program: Program, setup: Setup, answers: Iterable[str]) -> Outcome:
    student[program.function]
    return student.call(partial(program.start, student, setup), answers)


def expect_run(
    student: Student,
    runs: Run | Iterable[Run],
    *,
    about: Sequence[str] | None = None,
    arguments: Arguments | None = None,
    diagnose: Diagnose | None = None,
    hint: Advice = None,
    unless: Callable[[Run, list[Line]], bool] | None = None,
) -> None:
    """Expect the program to go as each run does. The shortest run that does not is shown.

    With `about`, only the lines like those that hold one of these pieces of text are compared,
    and by meaning, so a misspelling passes; the program must still ask as many questions.
    `diagnose` may name the mistake behind a difference; `hint` is for the rest.
    A run passes whatever else it shows if `unless` is true of it and of the student's lines.
    """
    for run in _shortest_first(runs):
        said = play(student, run, arguments)
        if unless and unless(run, said.lines):
            continue
        if about is None:
            mismatch = compare.exact_mismatch(run, said.lines)
        else:
            mismatch = compare.meaning_mismatch(run, said.lines, about)
        if said.error and not _out_of_step(run, said, mismatch):
            raise _crash_failure(student, run, said, said.error)
        if mismatch:
            failure = _mismatch_failure(student, run, said.lines, mismatch)
            if diagnose and failure.finding.difference:
                failure.finding.advise(diagnose(failure.finding.difference))
            failure.fallback = hint or _plain_advice(run, said.lines, mismatch)
            raise failure


def expect_wording(
    student: Student,
    runs: Iterable[Run],
    *,
    arguments: Arguments | None = None,
    charged: Iterable[Run] = (),
) -> None:
    """Expect every line that the program prints in these runs to be spelt as the samples do.

    A wrong rule passes, so that it costs only the check of that rule. So does a misspelling that
    shows in the runs `charged` too, whose wording another check marks.
    """
    failure = _misspelling(student, runs, arguments)
    earlier = _misspelling(student, charged, arguments) if failure and charged else None
    if failure and not (earlier and _line_at_fault(earlier) == _line_at_fault(failure) is not None):
        raise failure


def expect_no_extra_lines(student: Student, runs: Iterable[Run]) -> None:
    """Fail a program that says all that a run does, and more. Any other difference passes.

    Checks that read only the lines they are `about` cannot see this, nor can `expect_wording`.
    """
    for run in sorted(map(course_run, runs), key=lambda run: len(run.lines)):
        said = play(student, run)
        extra, rest = len(said.lines) - len(run.lines), iter(said.lines)
        asks_alike = sum(line.asked for line in said.lines) == sum(line.asked for line in run.lines)
        if extra > 0 and asks_alike and not said.error and all(line in rest for line in run.lines):
            expect_run(student, run, hint=_OUT_OF_PLACE)


def _misspelling(
    student: Student, runs: Iterable[Run], arguments: Arguments | None
) -> Failure | None:
    played: list[tuple[Run, Conversation]] = []
    try:
        for run in _shortest_first(runs):
            played.append((run, said := play(student, run, arguments)))
            # The runs after the first misspelt one need not be played.
            if not said.error and compare.wording_mismatch(run, said.lines, complete=True):
                break
    except Failure as missing:
        return missing
    if all(said.error for _, said in played):
        run, said = played[0]
        return _crash_failure(student, run, said, said.error or RuntimeError())
    for run, said in played:
        if mismatch := compare.wording_mismatch(run, said.lines, complete=not said.error):
            failure = _mismatch_failure(student, run, said.lines, mismatch)
            failure.finding.advise(_wording_advice(run, said.lines, mismatch))
            return failure
    return None


def _line_at_fault(failure: Failure) -> str | None:
    difference = failure.finding.difference
    return (difference.expected or difference.got) if difference else None


def _shortest_first(runs: Run | Iterable[Run]) -> list[Run]:
    if isinstance(runs, dict):
        runs = runs.values()
    ordered = sorted(
        map(course_run, [runs] if isinstance(runs, Run) else runs), key=lambda run: len(run.lines)
    )
    if not ordered:
        raise ValueError("The check was given no runs to compare with.")
    return ordered


def _out_of_step(run: Run, said: Conversation, mismatch: compare.Mismatch | None) -> bool:
    """Whether the program asked the wrong question, so that a later crash is a consequence."""
    if mismatch is None or not isinstance(said.error, ValueError):
        return False
    return (
        mismatch.at < len(said.lines)
        and any(line.asked for line in said.lines[mismatch.at :])
        and compare.meaning_mismatch(run, said.lines, [""]) == mismatch
    )


def _crash_failure(student: Student, run: Run, said: Conversation, error: BaseException) -> Failure:
    failure = student.failure(error)
    if not failure.not_started:
        before = said.lines[: len(run.lines)]
        failure.finding.difference = _difference(student, run, before, None, None)
    return failure


def _mismatch_failure(
    student: Student, run: Run, lines: list[Line], mismatch: compare.Mismatch
) -> Failure:
    got = lines[mismatch.at] if mismatch.at < len(lines) else None
    if got is None:
        summary = "Your program ended too early."
    elif got.asked and got.answer is None and run.lines[-1].text != got.text:
        summary = "Your program kept asking after the last answer."
    elif mismatch.expected is None:
        summary = "Your program printed a line that the sample does not have."
    elif _is_next_in_sample(run, mismatch.expected, got.text):
        summary = "Your program leaves out a line of the sample."
    elif mismatch.expected == got.text:
        summary = "Your program should wait for an answer at the prompts, and only there."
    else:
        summary = "Your program's conversation differs from the sample."
    text = None if got is None else without_addresses(got.text[:500])
    difference = _difference(student, run, lines[: mismatch.at], mismatch.expected, text)
    failure = Failure(
        Finding(summary, difference=difference).advise(advice_for_text(got.text if got else ""))
    )
    failure.texts = mismatch.expected, text
    return failure


def _is_next_in_sample(run: Run, expected: str, got: str) -> bool:
    texts = [line.text for line in run.lines]
    return expected != got and (expected, got) in pairwise(texts)


def _wording_advice(run: Run, lines: list[Line], mismatch: compare.Mismatch) -> Mistake:
    if mismatch.expected is None:
        return _EXTRA_LINE
    got = lines[mismatch.at].text if mismatch.at < len(lines) else None
    left_out = got is None or _is_next_in_sample(run, mismatch.expected, got)
    return _MISSING_LINE if left_out else causes.WORDING


def _plain_advice(run: Run, lines: list[Line], mismatch: compare.Mismatch) -> Advice:
    if mismatch.at < len(lines) and lines[mismatch.at].asked and not mismatch.expected:
        return causes.KEPT_ASKING
    means_the_same = compare.meaning_mismatch(run, lines, [""]) is None
    return _wording_advice(run, lines, mismatch) if means_the_same else None


def _difference(
    student: Student, run: Run, before: list[Line], expected: str | None, got: str | None
) -> Difference:
    shown = [(without_addresses(line.text[:500]), line.answer) for line in before[-_LINES_SHOWN:]]
    if len(before) > _LINES_SHOWN:
        shown.insert(0, (f"… {len(before) - _LINES_SHOWN} earlier lines", None))
    difference = Difference(shown, expected, got, str(run.deal), at=len(before))
    difference.answers = [line.answer for line in before if line.answer is not None]
    if run.deal.tops:
        name, off = run.program.name, [name for name, on in run.setup.switches.items() if not on]
        difference.play = [name, "--deal", str(run.deal), *map(flag_of, off)]
        switches = "".join(f", {switch}=False" for switch in off)
        difference.table = f'cardclass.table("{name}", deal="{run.deal}"{switches})'
    return difference
