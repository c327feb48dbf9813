"""A recorded run of a program: the deal, the typed answers and what was printed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from cardclass.assignment import Program, Setup, flag_of
from cardclass.cards import Deal
from cardclass.errors import CardclassError
from cardclass.runtime.console import Console, Line
from cardclass.text_files import read_text

_PACKAGE = Path(__file__).parents[2]
#: Inside the package once it is installed, and at the top of a checkout.
SAMPLE_IO = _PACKAGE / "sample_io"
if not SAMPLE_IO.is_dir():
    SAMPLE_IO = _PACKAGE.parent.parent / "sample_io"


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    program: Program
    #: Empty while the run is being recorded.
    lines: tuple[Line, ...]
    setup: Setup
    #: What the program's files held before the run, for those that were there.
    files: Mapping[str, str]
    _whole: "Run | None" = None
    #: In a course's edition of one of the kit's runs, the kit's words for each line.
    usual_texts: tuple[str, ...] = ()

    @property
    def usual_lines(self) -> tuple[Line, ...]:
        """The lines in the kit's words, for code that takes them apart."""
        pairs = zip(self.lines, self.usual_texts, strict=False)
        return tuple(line._replace(text=text) for line, text in pairs) or self.lines

    @property
    def uncut(self) -> "Run":
        """The whole run, of which this may be only the start."""
        return self._whole or self

    @property
    def deal(self) -> Deal:
        return self.setup.deal

    @property
    def answers(self) -> list[str]:
        return [line.answer for line in self.lines if line.answer is not None]

    @cache  # noqa: B019 - sample runs last as long as the process, and each is learnt once
    def first(self, count: int) -> "Run":
        """The start of this run: `count` answers, and on to the next prompt."""
        if not self.lines:
            return self
        end = [index for index, line in enumerate(self.lines) if line.asked][count]
        return self.cut_to((*self.lines[:end], self.lines[end]._replace(answer=None)))

    def cut_to(self, lines: tuple[Line, ...]) -> "Run":
        return replace(self, lines=lines, _whole=self.uncut)

    def with_deal(self, deal: str) -> "Run":
        """The same answers on other cards."""
        cards = Deal.parse(deal, seed=0, jokers=self.deal.jokers)
        return replace(self, setup=replace(self.setup, deal=cards))


def read_run(folder: Path, program: Program) -> Run:
    def optional(name: str) -> str:
        return read_text(folder / name) if (folder / name).exists() else ""

    switches, flags = {flag_of(name): name for name in program.switches}, optional("args.txt")
    if unknown := set(flags.split()) - set(switches):
        raise CardclassError(f"{folder / 'args.txt'}: {program.name} has no {min(unknown)}.")
    off = [switches[flag] for flag in flags.split()]
    setup = program.setup(optional("deck.txt"), off, seed=0, source=str(folder / "deck.txt"))
    answers = read_text(folder / "stdin.txt").splitlines()
    # `cardclass play > stdout.txt` loads the checks, and so this run, while the file is empty.
    lines = _conversation(optional("stdout.txt"), answers, program)
    prompts = sum(line.asked for line in lines)
    if lines and prompts - len(answers) not in (0, 1):
        raise CardclassError(
            f"{folder}: stdin.txt has {len(answers)} answers, but stdout.txt shows {prompts} "
            f"prompts of {program.name}. Compare its `prompts`, or record the run again."
        )
    saved = {name: folder / f"{name}{path.suffix}" for name, path in setup.files.items()}
    files = {name: read_text(path) for name, path in saved.items() if path.exists()}
    return Run(folder.name, program, tuple(lines), setup, files)


def _conversation(output: str, answers: list[str], program: Program) -> list[Line]:
    """Put the answers back into standard output, where a prompt runs on into the next line."""
    console = Console(answers)
    prompt = re.compile("|".join(f"(?:{pattern})" for pattern in program.prompts))
    for line in output.splitlines():
        while (found := prompt.match(line)) and found.end():
            console.write(found[0])
            console.answer()
            line = line[found.end() :]
        console.write(line + "\n")
    return console.lines()
