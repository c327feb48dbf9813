"""Playlist's cells grow step by step, and half-built code passes the steps that it has reached."""

import re

import pytest

from tests import samples
from tests.support import mark, suite_of

UNCHECKED = """
def ask_text(prompt):
    return input(prompt)

def ask_duration():
    return int(input("Duration (seconds): "))
"""
STEPS = [step.id for step in suite_of("playlist").assignment.steps]
#: A pattern for the code that each step adds to the worked answers.
ADDED_IN = {
    "song-text": r"    def __str__.*?\n\n",
    "playlist": r"class Playlist.*?\n\n\n",
    "total": r"    def total_play_time.*?\n\n",
    "display": r"    def display.*?\n\n",
    "own-test": r"def test_volume.*?\n\n\n",
    "menu": r"def run_playlist.*",
    "adding": r'if choice == "1":.*?el(?=if)',
}


def code_after(step):
    code = samples.answer_code(samples.worked_notebook("playlist"))
    later = STEPS[STEPS.index(step) + 1 :]
    for unreached in reversed(later[:-1]):
        code, found = re.subn(ADDED_IN[unreached], "\n" * (unreached != "adding"), code, flags=re.S)
        assert found == 1, unreached
    return code + UNCHECKED if later else code


@pytest.mark.parametrize("step", STEPS)
def test_code_passes_the_steps_so_far_and_no_later_one(step):
    report = mark("playlist", code_after(step))
    complete = [each for each in STEPS if report.score(each) == report.max_score(each)]
    assert complete == STEPS[: STEPS.index(step) + 1]


@pytest.mark.parametrize("step", STEPS[:6])
def test_the_next_step_of_the_classes_is_not_started_rather_than_failed(step):
    report = mark("playlist", code_after(step))
    statuses = {result.status for result in report.of_step(STEPS[STEPS.index(step) + 1])}
    assert statuses - {"passed"} == {"not started"}
