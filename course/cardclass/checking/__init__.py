"""All that an assignment and its checks need. See docs/writing-checks.md."""

from cardclass.assignment import Assignment, Names, Prediction, Program, Rule, Setup, Step
from cardclass.cards import CARD, RANKS, SUITS, Deck
from cardclass.checking.declare import check
from cardclass.checking.games import whole_games
from cardclass.checking.members import (
    expect_members,
    expect_members_used,
    expect_method,
    expect_own_list,
)
from cardclass.checking.programs import (
    Diagnose,
    expect_no_extra_lines,
    expect_run,
    expect_wording,
    play,
)
from cardclass.checking.student import Student, Tried
from cardclass.checking.student_tests import expect_accepts, expect_catches
from cardclass.checking.transcripts.editions import course_run, rule, worded
from cardclass.checking.transcripts.library import runs_in, sample_runs
from cardclass.checking.transcripts.runs import Run
from cardclass.checking.values import (
    Advice,
    Hints,
    expect,
    expect_argument_used,
    expect_printed,
    expect_raises,
    expect_same_twice,
    expect_text,
    expect_unchanged,
    fail,
    same,
    shown,
)
from cardclass.errors import CardclassError
from cardclass.results import Difference, Failure, Finding, Mistake
from cardclass.runtime.console import Line
from cardclass.runtime.remote import in_runner

__all__ = [
    "CARD", "RANKS", "SUITS", "Advice", "Assignment", "CardclassError", "Deck", "Diagnose",
    "Difference", "Failure", "Finding", "Hints", "Line", "Mistake", "Names", "Prediction",
    "Program", "Rule", "Run", "Setup", "Step", "Student", "Tried", "check", "course_run", "expect",
    "expect_accepts", "expect_argument_used", "expect_catches", "expect_members",
    "expect_members_used", "expect_method", "expect_no_extra_lines", "expect_own_list",
    "expect_printed", "expect_raises", "expect_run", "expect_same_twice", "expect_text",
    "expect_unchanged", "expect_wording", "fail", "in_runner", "play", "rule", "runs_in", "same",
    "sample_runs", "shown", "whole_games", "worded",
]  # fmt: skip
