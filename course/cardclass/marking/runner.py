"""The part of marking that runs beside the student's code: loading it, and trying edits of it.

In grading it is another process, which the student's code may have taken over. So it has only the
visible checks, and nothing that it returns earns a point by itself.
"""

import linecache
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace

from cardclass.checking.checker import Broken, Checker
from cardclass.checking.student import Student, load_student
from cardclass.checking.suite import Suite
from cardclass.feedback.errors import last_lines, up_to_the_loop
from cardclass.feedback.provenance import first_wrong
from cardclass.limits import Limits
from cardclass.marking.warnings import file_warnings
from cardclass.repair.draft import Draft, Effort
from cardclass.repair.search import FoundSlip, find_slips
from cardclass.repair.verifier import SEARCH, Verifier
from cardclass.results import Failure, Finding, Result, SourceLine
from cardclass.runtime.guard import Stopped
from cardclass.runtime.loader import Loaded, Watch, syntax_finding
from cardclass.runtime.remote import in_runner
from cardclass.runtime.slice import slice_answers
from cardclass.runtime.submission import Submission
from cardclass.runtime.write_guard import in_a_scratch_folder


@dataclass
class LoadedFile:
    """What the checker is told of a load."""

    student: Student
    #: The statements that changed what the answers rely on, by their numbers, each with what.
    overwrites: dict[int, str]
    #: Why each missing name is missing.
    unloaded: list[Finding]
    #: Whether a step that looks unwritten may hold work that Python cannot find or read.
    may_hide_work: bool


@dataclass
class SearchResult:
    slips: list[FoundSlip]
    #: The first one in an answer, whether or not a check has run into it.
    syntax_error: Finding | None


@dataclass
class Runner:
    """Holds one student's loaded code, and the mended copies that the search makes of it."""

    #: Without hidden checks.
    suite: Suite
    limits: Limits | None = None
    watch: Watch = field(default_factory=Watch)

    def __post_init__(self) -> None:
        #: The code with none of the slips mended, with the first, with the first two…
        self._copies: list[Draft] = []

    def take(self, submission: Submission, student: Student, loaded: Loaded) -> LoadedFile:
        """Work on code that is loaded already, such as a running notebook's."""
        self.submission, self.student, self._loaded = submission, student, loaded
        code, overwrites = loaded.code, loaded.overwrites(self.suite.assignment.names)
        may_hide_work = code.may_look_unwritten or any(part.binds for part in code.unparsed)
        return LoadedFile(student, overwrites, [*student.unloaded.values()], may_hide_work)

    @in_runner
    def load(self, submission: Submission, left_out: Mapping[int, str]) -> LoadedFile:
        """Run the file, without the statements that overwrite these things."""
        reasons = {f"load:{i}": Finding(f"it overwrites {what}") for i, what in left_out.items()}
        given_up = self.watch.given_up
        watch = replace(self.watch, given_up=lambda task: reasons.get(task) or given_up(task))
        assignment, lesson = self.suite.assignment, self.suite.lesson
        student, loaded = load_student(submission, assignment, self.limits, watch, lesson)
        return self.take(submission, student, loaded)

    @in_runner
    def notes(self) -> list[str]:
        """What was repaired or stopped in the file that was loaded last."""
        return [*file_warnings(self.submission, self._loaded.code, self.suite), *self._loaded.notes]

    @in_runner
    def search(
        self,
        failed: list[str],
        results: dict[str, Result],
        first_tries: dict[str, Failure | Broken | None],
        ran: dict[str, frozenset[str]],
    ) -> SearchResult | None:
        """The slips behind these checks, or None if the search broke off."""
        student, code = self.student, self._loaded.code
        checker = Checker(self.suite, student, self.watch.as_one_task(SEARCH))
        checker.results.update(results)
        checker.first_tries.update(first_tries)
        checker.ran.update(ran)

        def search() -> SearchResult:
            needed = slice_answers(self.submission, code, self.suite.assignment.names)
            original = Draft(needed, self.suite.assignment, student.guard.limits, Effort(), code)
            checks = [self.suite.by_id[check_id] for check_id in failed]
            verifier = Verifier(original, checker, self.watch)
            outcome = original.student.call(lambda: find_slips(checks, verifier))
            if outcome.error:
                raise outcome.error
            slips, self._copies = outcome.value
            original.effort.lift_limits()
            unparsed = (part for part in original.code.unparsed if part.binds)
            return SearchResult(slips, next(map(syntax_finding, unparsed), None))

        self.watch.progress(SEARCH)
        with self.running_copies():
            # Under the guard, so that no oddity of the code can end the marking.
            result: SearchResult | None = student.call(search).value
        return result

    @contextmanager
    def running_copies(self, is_confined: bool = False) -> Iterator[None]:
        """Edited code may do what the student's never would, so it gets a folder of its own."""
        lines = dict(linecache.cache)
        folder = nullcontext() if is_confined else in_a_scratch_folder()
        try:
            with folder, warnings.catch_warnings(action="ignore"):
                yield
        finally:
            linecache.cache.update(lines)

    @in_runner
    def copy(self, mended: int) -> Student:
        """The code with so many of the slips mended. Errors now show its lines."""
        self._copy = self._copies[mended]
        self._copy.register()
        return self._copy.student

    @in_runner
    def as_written(self, lines: list[SourceLine]) -> list[SourceLine]:
        """Lines of the last `copy`, as they stand in the student's file."""
        return [self._copies[0].as_written(line, self._copy) for line in lines]

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Note what the last `copy` does meanwhile, for `origin`."""
        try:
            with self._copy.recording() as self._recording:
                yield
        finally:
            self._copy.effort.lift_limits()

    @in_runner
    def origin(self, failure: Failure, cleared: list[str]) -> Finding:
        """The lines that led to a recorded failure, if they show. `cleared` is not at fault."""
        found, traceback = Finding(""), self._recording.traceback_of(failure)
        if isinstance(failure.__cause__, Stopped):
            found.lines = last_lines(up_to_the_loop(traceback))
        elif origin := first_wrong(failure, self._recording, traceback, cleared):
            found.lines, found.about_lines = last_lines(origin.stack), origin.words
            found.advise(origin.advice)
        return found
