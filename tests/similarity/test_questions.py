"""The questions to ask in person, and that their answers are right."""

import pytest

from cardclass.catalog import ASSIGNMENTS
from cardclass.marking.runner import Runner
from cardclass.runtime.loader import Watch
from cardclass_grader.course.suites import full_suite
from cardclass_grader.similarity.questions import Question, quiz
from tests.similarity.support import separate_answers, submission_of

PLAYLIST = """\
import random

class Song:
    def __init__(self, title, artist, duration):
        self.title, self.artist, self.duration = title, artist, duration

class Playlist:
    def __init__(self):
        self.songs = []

    def add_song(self, song):
        self.songs.append(song)

    def total_play_time(self):
        total = 0
        for song in self.songs:
            total += {}
        return total
"""


def questions(assignment, code):
    suite = full_suite(assignment)
    found = [
        Question(*row) for row in quiz(suite, submission_of(code), Runner(suite.visible), Watch())
    ]
    return {question.place.rpartition(" in ")[2]: question for question in found}


@pytest.mark.parametrize(("added", "extra"), [("song.duration", 0), ("song.duration + 1", 1)])
def test_the_answer_is_what_the_students_code_does_right_or_wrong(added, extra):
    asked = questions("playlist", PLAYLIST.format(added))["Playlist.total_play_time"]
    assert (asked.place, asked.line) == (
        "line 17, in Playlist.total_play_time",
        f"total += {added}",
    )
    names = {"Playlist": lambda songs: songs, "Song": lambda duration: duration}
    durations = eval(asked.given.removeprefix("self = "), names)
    totals = [sum(durations[:count]) + extra * count for count in range(1, len(durations) + 1)]
    assert len(totals) > 1
    assert asked.answer == f"{', then '.join(map(str, totals))}. It returns {totals[-1]}."


def test_a_comprehension_is_one_run_of_its_line():
    code = PLAYLIST.format("sum([song.duration for _ in range(3)]) // 3")
    plain = questions("playlist", PLAYLIST.format("song.duration"))["Playlist.total_play_time"]
    assert questions("playlist", code)["Playlist.total_play_time"].answer == plain.answer


def test_nothing_is_asked_that_chance_decides():
    asked = questions("playlist", PLAYLIST.format("random.randrange(10**6)"))
    assert all("songs=[]" in each.given for each in asked.values())


def test_an_attribute_that_only_a_pattern_reads_is_stated():
    asked = questions("blackjoker", separate_answers("blackjoker")["with_dataclasses"])
    assert "suit=" in asked["Player.has_blackjoker"].given


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_style_of_answer_gets_questions_about_its_own_lines(assignment):
    for code in separate_answers(assignment).values():
        asked = questions(assignment, code).values()
        assert len(asked) >= 3
        for each in asked:
            number = int(each.place.split(",")[0].removeprefix("line "))
            assert code.split("\n")[number - 1].strip() == each.line
