"""Deals one of the kit's runs again, so that it goes the same way under other numbers.

"player-busts-at-21" is about the lowest total that is a bust, whatever that is. So cards are
changed by chance, and a change is kept unless the game then goes less like the run.
"""

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Protocol

from cardclass.cards import CARD, JOKER, Card, Deal
from cardclass.checking.declare import Player
from cardclass.checking.student import Student
from cardclass.checking.transcripts.library import phrasebook
from cardclass.checking.transcripts.runs import Run
from cardclass.errors import CardclassError
from cardclass.marking.games import converse
from cardclass.runtime.console import Line

#: For a deal that also stays clear of the limits that the run is not about, and then for any.
_TRIES = ((True, 600), (False, 12_000))
_TRIES_FROM_ONE_START = 3_000
_SPARE_CARDS = 3
_LINES_BACK = 12
_PACK = next(Deal(seed=0).orders())

#: Each line without its cards and numbers, and the limits that it is at.
_Story = list[tuple[str, set[Hashable]]]


class Variation(Protocol):
    """The module `rules` among an assignment's hidden checks."""

    #: Text of the kit's answers that holds a number, and that text with a `{rule:…}` for it.
    IN_ANSWERS: Mapping[str, str]
    #: Plays a game that is too long to keep its moves, if the assignment has such games.
    LONG_GAMES: Player | None

    def limits_met(self, lines: list[Line], numbers: Mapping[str, int]) -> list[set[Hashable]]:
        """For each line, which limits it is at."""

    def answer(self, usual: Line, prompt: Line) -> str | None:
        """What to type at `prompt`, where the run has `usual`."""


@dataclass
class Redealer:
    #: The kit's own answers, with the course's numbers.
    student: Student
    variation: Variation

    def redeal(self, run: Run) -> Run:
        usual = {name: rule.usual for name, rule in self.student.assignment.rules.items()}
        story, chance = self._story(run, list(run.lines), usual), Random(run.name)
        for is_exact, tries in _TRIES:
            if self._similarity(story, self._replay(run, run.deal), is_exact)[0] == 1:
                return self._replay(run, run.deal)
            if (player := self.variation.LONG_GAMES) and len(run.answers) > 40:
                return self._by_chance(run, player, chance)
            for start in range(0, tries, _TRIES_FROM_ONE_START):
                count = min(tries - start, _TRIES_FROM_ONE_START)
                if found := self._search(run, story, is_exact, chance, count):
                    return found
        raise _impossible(run)

    def _search(
        self, run: Run, story: _Story, is_exact: bool, chance: Random, tries: int
    ) -> Run | None:
        orders = zip(run.deal.tops, run.deal.orders(), strict=False)
        tops = tuple(tuple(order[: len(top) + _SPARE_CARDS]) for top, order in orders)
        best = self._replay(run, replace(run.deal, tops=tops))
        score, wrong_at = self._similarity(story, best, is_exact)
        for _ in range(tries):
            near = best.lines[max(wrong_at - chance.randint(0, _LINES_BACK), 0) : wrong_at + 2]
            other = self._replay(run, _changed(best.deal, near, chance))
            if (similarity := self._similarity(story, other, is_exact))[0] >= score:
                best, (score, wrong_at) = other, similarity
            if score == 1:
                return best
        return None

    def _replay(self, run: Run, deal: Deal, player: Callable[..., str | None] | None = None) -> Run:
        prompts = iter([line for line in run.lines if line.asked])

        def as_in_the_run(lines: list[Line]) -> str | None:
            usual = next(prompts, None)
            return usual and self.variation.answer(usual, lines[-1])

        run = replace(run, setup=replace(run.setup, deal=deal))
        return replace(run, lines=tuple(converse(self.student, run, player or as_in_the_run) or ()))

    def _story(self, run: Run, lines: list[Line], numbers: Mapping[str, int]) -> _Story:
        texts = (phrasebook(run.program).split(line.text, ())[0] for line in lines)
        return list(zip(texts, self.variation.limits_met(lines, numbers), strict=True))

    def _similarity(self, story: _Story, run: Run, is_exact: bool) -> tuple[float, int]:
        """The share of the story that the run has, and its first line that differs."""
        told = self._story(run, list(run.lines), self.student.assignment.numbers)
        score, wrong = 0.0, [min(len(story), len(told))]
        for at, ((text, limits), (own_text, own_limits)) in enumerate(
            zip(story, told, strict=False)
        ):
            is_alike = limits == own_limits if is_exact else limits <= own_limits
            score += (text == own_text) * (1 + is_alike) / 2
            wrong += [] if text == own_text and is_alike else [at]
        is_whole = len(told) == len(story) or score < len(story)
        return score / len(story) * (1 if is_whole else 0.999), min(wrong)

    def _by_chance(self, run: Run, player: Player, chance: Random) -> Run:
        """A game with the same ending, and the run's own answers after its last move."""
        book, prompts = phrasebook(run.program), [line for line in run.lines if line.asked]

        def ending(lines: tuple[Line, ...]) -> list[str]:
            last = max(at for at, line in enumerate(lines) if line.text == prompts[0].text)
            return [book.split(line.text, ())[0] for line in lines[last:] if "You " in line.text]

        for _ in range(2_000):
            later = iter([line.answer for line in prompts if line.text != prompts[0].text])

            def play(lines: list[Line]) -> str | None:
                is_a_move = lines[-1].text == prompts[0].text
                return player(lines, chance) if is_a_move else next(later)  # noqa: B023

            order = next(Deal(seed=chance.getrandbits(64), jokers=run.deal.jokers).orders())
            found = self._replay(run, replace(run.deal, tops=(tuple(order),)), play)
            if found.lines and ending(found.lines) == ending(run.lines):
                return found
        raise _impossible(run)


def _changed(deal: Deal, near: tuple[Line, ...], chance: Random) -> Deal:
    """With another card in place of one that these lines show, or now and then of any."""
    shown = set(re.findall(CARD, " ".join(line.text for line in near)))
    places = [
        (n, at) for n, top in enumerate(deal.tops) for at, c in enumerate(top) if c.rank != JOKER
    ]
    likely = [(deck, at) for deck, at in places if str(deal.tops[deck][at]) in shown]
    deck, at = chance.choice(likely if likely and chance.random() < 0.8 else places)
    top: list[Card] = list(deal.tops[deck])
    new = chance.choice(_PACK)
    if new in top:
        top[top.index(new)] = top[at]
    top[at] = new
    return replace(deal, tops=(*deal.tops[:deck], tuple(top), *deal.tops[deck + 1 :]))


def _impossible(run: Run) -> CardclassError:
    return CardclassError(
        f"cardclass.toml: with these rules, no deal of {run.program.name} goes as the sample run "
        f"{run.name} does. Choose numbers that are nearer to the usual ones."
    )
