"""Records a course's edition of one of the kit's lessons: its sample runs, in its own words.

The kit's answers, with the course's numbers, say how each run goes. The source notebook's answers
say how its lines are worded. It takes a moment, so the result is kept in the course.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from cardclass import catalog
from cardclass.assignment import Assignment, Edition
from cardclass.checking.transcripts.editions import key_of, reworded
from cardclass.checking.transcripts.library import phrasebook, runs_in, sample_runs
from cardclass.checking.transcripts.phrasebook import FACT, typed_names, wording_of
from cardclass.checking.transcripts.runs import Run
from cardclass.errors import Unreadable
from cardclass.marking.games import answers_of, as_in, converse
from cardclass.runtime.console import Line
from cardclass.runtime.reader import read_submission
from cardclass.runtime.submission import Submission
from cardclass.runtime.write_guard import in_a_scratch_folder
from cardclass_grader.course.files import digest, write_whole
from cardclass_grader.course.layout import Course
from cardclass_grader.course.lessons import source_notebook
from cardclass_grader.course.redeal import Redealer

_FORMAT = 1
_FIELD = re.compile(r"\{\d+\}")
#: A run in the kit's words, and the text of each line in the course's.
_Pair = tuple[Run, list[str]]


def edition_file(root: Path, lesson: str) -> Path:
    return Course(root, {}).work_folder / "editions" / f"{lesson}.json"


def read_edition(root: Path, lesson: str, rules: Mapping[str, int]) -> Edition:
    """The course's edition as it was last recorded, with today's numbers."""
    return replace(Edition(**_stored(root, lesson).get("edition", {})), rules=rules)


def _stored(root: Path, lesson: str) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError):  # It is then recorded again.
        stored: dict[str, Any] = json.loads(edition_file(root, lesson).read_bytes())
        return stored if stored["format"] == _FORMAT else {}
    return {}


def kits_answers(assignment: Assignment) -> Submission:
    """The kit's own answers, with the course's numbers put in."""
    submission = read_submission(source_notebook(assignment.id))
    numbers = _hidden(assignment, ".rules").IN_ANSWERS if assignment.edition.rules else {}
    for cell in submission.code_cells:
        for usual, general in numbers.items():
            cell.source = cell.source.replace(usual, assignment.filled_in(general))
    return submission


def own_answers(root: Path, lesson: str) -> Submission | None:
    with suppress(Unreadable):
        return read_submission(root / "source" / lesson / f"{lesson}.ipynb")
    return None


def record_edition(assignment: Assignment, root: Path) -> Edition:
    """Bring the edition up to date. It runs the answers, so never call it in a student's runner."""
    lesson, rules = assignment.id, assignment.edition.rules
    # Gradescope's copy of the kit has no answers.
    if lesson in catalog.ASSIGNMENTS and source_notebook(lesson).is_file():
        kits, own = kits_answers(assignment), own_answers(root, lesson)
        key = digest([metadata.version("cardclass"), kits.all_code, own.all_code if own else ""])
        if not rules and (own is None or own.all_code == kits.all_code):
            edition_file(root, lesson).unlink(missing_ok=True)
        elif _stored(root, lesson).get("key") != key:
            with in_a_scratch_folder():
                edition = vars(_recorded(lesson, rules, kits, own))
            stored = {"format": _FORMAT, "key": key, "edition": edition}
            write_whole(edition_file(root, lesson), json.dumps(stored))
    return read_edition(root, lesson, rules)


def for_students(edition: Edition, assignment: Assignment) -> Edition:
    """The edition without the runs of the hidden checks."""
    programs = catalog.find_assignment(assignment.id).programs if edition.runs else ()
    visible = {key_of(run) for program in programs for run in sample_runs(program).values()}
    return replace(edition, runs={key: run for key, run in edition.runs.items() if key in visible})


def stale_cells(assignment: Assignment, root: Path) -> Iterator[str]:
    """A warning for each changed number that the lesson may still state as it was."""
    lesson = own_answers(root, assignment.id) if assignment.id in catalog.ASSIGNMENTS else None
    if lesson is None or not assignment.edition.rules:
        return
    unedited = {cell.source for cell in read_submission(source_notebook(assignment.id)).cells}
    for name, number in assignment.edition.rules.items():
        rule, stale = assignment.rules[name], []
        for cell in lesson.cells:
            lines = [n for n in cell.source.split("\n") if re.search(rule.stated_near, n, re.I)]
            stated = re.findall(r"\b\d+\b", " ".join(lines))
            if str(rule.usual) in stated and (cell.source in unedited or str(number) not in stated):
                stale.append(str(cell.number))
        if stale:
            yield (
                f"{assignment.id}: {name} is {number}, but these cells of the lesson may still say "
                f"{rule.usual}: {', '.join(stale)}."
            )


def _hidden(assignment: Assignment, module: str = "") -> Any:
    return import_module(f"cardclass_grader.hidden.{assignment.module_name}{module}")


def _recorded(
    lesson: str, rules: Mapping[str, int], kits: Submission, own: Submission | None
) -> Edition:
    assignment = replace(catalog.find_assignment(lesson), edition=Edition(rules))
    hidden, usual = Path(_hidden(assignment).__path__[0], "sample_io"), list[Run]()
    for program in assignment.programs:
        usual += [*sample_runs(program).values(), *runs_in(hidden, program).values()]
    runs = usual
    if rules:
        redealer = Redealer(answers_of(kits, assignment), _hidden(assignment, ".rules"))
        runs = list(map(redealer.redeal, usual))
    student = answers_of(own or kits, assignment)
    texts = [_own_words(run, converse(student, run, as_in(run.lines))) for run in runs]
    pairs = [(run, each) for run, each in zip(runs, texts, strict=True) if each]
    wording = _wording(pairs)
    if not (rules or wording):
        return Edition()
    recorded, prompts = {}, defaultdict[str, set[str]](set)
    for old, run, each in zip(usual, runs, texts, strict=True):
        # Where the notebook plays by other rules, it then fails a check, and `init` says which.
        if not (each and _follows(run, each, wording)):
            each = [reworded(line.text, wording) for line in run.lines]
        rows = [
            (text, line.asked, line.answer, "" if text == line.text else line.text)
            for text, line in zip(each, run.lines, strict=True)
        ]
        recorded[key_of(old)] = str(run.deal), rows
        names = typed_names(run.usual_lines)
        for text in (text for text, is_asked, *_ in rows if is_asked and wording):
            parts = map(re.escape, wording_of(text, names).split(FACT))
            prompts[run.program.name].add("[^?:]*?".join(parts) + " *")
    return Edition(rules, wording, {name: sorted(each) for name, each in prompts.items()}, recorded)


def _own_words(run: Run, lines: list[Line] | None) -> list[str] | None:
    """None unless the notebook has a line for each of the run's, with no other card or number."""
    if lines is None or [line.asked for line in lines] != [line.asked for line in run.lines]:
        return None
    book = phrasebook(run.program)
    for usual, own in zip(run.lines, lines, strict=True):
        if set(book.split(own.text, ())[1]) - set(book.split(usual.text, ())[1]):
            return None
    return [line.text for line in lines]


def _templates(run: Run, texts: list[str]) -> Iterator[tuple[str, str]]:
    """Each line with numbered fields for its facts, in the kit's words and in the course's."""
    names = typed_names(run.usual_lines)
    for line, own in zip(run.lines, texts, strict=True):
        parts = wording_of(line.text, names).split(FACT)
        found = re.fullmatch("(.+?)".join(map(re.escape, parts)), line.text)
        facts = list(found.groups()) if found else []
        unused = dict(enumerate(facts))

        def field(fact: re.Match[str]) -> str:
            same = [at for at, each in unused.items() if each == fact[0]]  # noqa: B023
            number = same[0] if same else facts.index(fact[0])  # noqa: B023
            unused.pop(number, None)  # noqa: B023
            return f"{{{number}}}"

        if facts:
            longest_first = "|".join(map(re.escape, sorted(facts, key=len, reverse=True)))
            own = re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", field, own)
        yield "".join(f"{part}{{{at}}}" for at, part in enumerate(parts[:-1])) + parts[-1], own


def _wording(pairs: list[_Pair]) -> list[tuple[str, str]]:
    """Empty if the words are the kit's. The most exact come first, and of those the most used."""
    counts = Counter(template for pair in pairs for template in _templates(*pair))
    usual_for: dict[str, str] = {}
    own_for: dict[str, str] = {}
    for (usual, own), _ in counts.most_common():
        usual_for.setdefault(own, usual)
        own_for.setdefault(usual, own)
    # Any other is a line in the wrong place, such as "Dealer wins!" for a tie, and no new wording.
    kept = [(u, o) for (u, o), _ in counts.most_common() if o == own_for[u] or u == usual_for[o]]
    kept = [(usual, own) for usual, own in kept if re.search(r"[^\W\d]", usual + own)]
    if all(_FIELD.sub("", usual) == _FIELD.sub("", own) for usual, own in kept):
        return []
    return sorted(kept, key=lambda pair: -len(_FIELD.sub("", pair[0])))


def _follows(run: Run, texts: list[str], wording: list[tuple[str, str]]) -> bool:
    """Whether each line is the run's own, or a known wording of it."""
    templates = zip(run.lines, texts, _templates(run, texts), strict=True)
    return all(line.text == text or template in wording for line, text, template in templates)
