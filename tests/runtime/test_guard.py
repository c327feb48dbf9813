"""Nothing that a student's code does can hang, end or flood its caller."""

import builtins
import sys
import time

import pytest

from cardclass.assignment import Assignment
from cardclass.limits import Limits
from cardclass.runtime.console import Line
from cardclass.runtime.guard import Guard
from cardclass.runtime.loader import Watch, load
from cardclass.runtime.reader import parse_submission
from cardclass.runtime.work import Work


@pytest.fixture(params=["live", "from a file"])
def attempt(request):
    """A notebook's live code is traced, and a file's counts for itself until it has run long."""

    def call(body, answers=(), **limits):
        code = "import os, sys, time\ndef f():\n" + "".join(f"    {line}\n" for line in body)
        work = Work(Assignment("a", "A", []), {}, Limits(**limits))
        if request.param == "live":
            exec(code, work.names)
        else:
            load(parse_submission(code.encode(), "work.py"), work, Watch())
        return work.call(work.names["f"], answers)

    return call


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (["while True: pass"], "steps"),
        (["while True:", "    try:", "        while True: x = 1", "    except: pass"], "steps"),
        (["try:", "    while True: pass", "finally:", "    while True: pass"], "steps"),
        (["try:", "    while True: pass", "except BaseException: return 1"], "steps"),
        (["return [n for n in iter(int, 1)]"], "steps"),
        (["while True: time.sleep(60)"], "steps"),
        (["g = lambda n: n and g(n - 1) + g(n - 1)", "g(99)"], "steps"),
        (["def g(n): return n and g(n - 1) + g(n - 1)", "g(99)"], "steps"),
        (["exec('while True: pass')"], "steps"),
        (["while True: print('x' * 100)"], "output"),
        (["while True:", "    try: input()", "    except: print('again')"], "input"),
        (["while sys.stdin.readline() != 'q': pass"], "input"),
    ],
)
def test_runaway_code_is_stopped(attempt, body, reason):
    assert attempt(body).error.reason == reason


def test_slow_lines_are_stopped_by_cpu_time(attempt):
    stopped = attempt(["while True: sum(range(100_000))"], check_seconds=0.05, steps=10**9)
    assert stopped.error.reason == "time"


@pytest.mark.parametrize("line", ["sys.exit()", "exit()", "quit(1)", "os._exit(0)"])
def test_exits_are_caught(attempt, line):
    assert isinstance(attempt([line]).error, SystemExit)


def test_an_interrupt_that_the_code_raises_is_its_error(attempt):
    assert isinstance(attempt(["raise KeyboardInterrupt"]).error, KeyboardInterrupt)


def test_everything_is_put_back(attempt):
    def state():
        return sys.stdin, sys.stdout, sys.stderr, builtins.input, time.sleep, sys.gettrace()

    before = state()
    attempt(["sys.stdout = None", "while True: pass"])
    assert state() == before


@pytest.mark.parametrize(
    "body",
    [
        ["print('Hello')", "input('Who’s there? ')"],
        ["print('Hello\\n')", 'print("Who\'s  there?", end="")', "input()"],
        ["print('Hello\\r')", 'print("Who\'s there?")', "input()"],
        ['sys.stdout.write("Hello\\nWho\'s there?")', "sys.stdout.flush()", "sys.stdin.readline()"],
        ["print('noise', file=sys.stderr)", 'input("Hello\\nWho\'s there?")'],
    ],
)
def test_ways_to_ask_make_the_same_conversation(attempt, body):
    assert attempt(body, ["Al"]).console.lines() == [
        Line("Hello"),
        Line("Who's there?", True, "Al"),
    ]


def test_an_observer_sees_each_line_and_an_endless_loop_is_still_stopped():
    names, seen = {}, []
    exec("def twice(n):\n    m = n + n\n    return m\ndef spin():\n    while True: twice(1)", names)
    guard = Guard(names, Limits(steps=1000))
    with guard.observed(lambda frame, event, arg: seen.append((event, frame.f_lineno, arg))):
        guard.call(lambda: names["twice"](2))
        assert seen == [("call", 1, None), ("line", 2, None), ("line", 3, None), ("return", 3, 4)]
        assert guard.call(names["spin"]).error.reason == "steps"
    seen.clear()
    assert (guard.call(lambda: names["twice"](2)).value, seen) == (4, [])
