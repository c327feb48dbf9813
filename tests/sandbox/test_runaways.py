"""Code that Python cannot stop costs only the checks that run it."""

from dataclasses import replace

import pytest

from cardclass.errors import Unreadable
from tests.sandbox.support import (
    CHECKS,
    DOUBLE,
    QUICK,
    SQUARE,
    cell_notes,
    make_course,
    mark_class,
    with_double,
    with_spare,
)

#: Each statement, and the words for what it did.
RUNAWAYS = {
    "power": ("10**10**10", "still running after 0.3 seconds"),
    "count": ("sum(__import__('itertools').count())", "still running after 0.3 seconds"),
    "lock": ("__import__('threading').Event().wait()", "waiting for something"),
    "crash": ("__import__('ctypes').string_at(0)", "crashed Python"),
    "abort": ("__import__('os').abort()", "crashed Python"),
    "disk": (
        "any(open(str(i), 'wb').write(b'x' * 10**5) < 0 for i in range(2000)) or 10**10**10",
        "more than 2 MB of files",
    ),
}
#: These leave no trace of a line, or Python can stop them on some systems.
SPARE_ONLY = {
    "kill": "import os; os.kill(os.getpid(), 9)",
    "stop": "import os, signal; os.kill(os.getpid(), signal.SIGSTOP)",
    "interrupt": "import signal; signal.raise_signal(signal.SIGINT)",
    "alarm": "import signal; signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)",
    "closed": "import os; os.closerange(3, 100)",
    "thread": "import threading; threading.Thread(target=threading.Event().wait).start()",
    "at-exit": "import atexit; atexit.register(lambda: 10**10**10)",
    "huge": "text = 'x' * 10**9",
    "hoard": "import sys\nsys.hoard = []\nwhile True:\n    sys.hoard.append('x' * 10**6 + '.')",
}
SPARE = {name: statement for name, (statement, _) in RUNAWAYS.items()} | SPARE_ONLY
CLASS = {
    **{f"spare-{name}": with_spare(statement) for name, statement in SPARE.items()},
    **{f"method-{name}": with_double(statement) for name, (statement, _) in RUNAWAYS.items()},
    "method-memory": with_double("hoard = ['x' * 10**6 + str(i) for i in range(10**4)]"),
    "slip": ("def double(n):\n    return n + 2", SQUARE),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return mark_class(make_course(tmp_path_factory.mktemp("course")), CLASS)


def statuses(report):
    return [result.status for result in report.results]


@pytest.mark.parametrize("name", SPARE)
def test_a_spare_cell_costs_nothing(reports, name):
    assert statuses(reports[f"spare-{name}"]) == ["passed"] * 3
    assert reports[f"spare-{name}"].flags == []


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_spare_cell_is_named_in_a_note(reports, name):
    (note,) = cell_notes(reports[f"spare-{name}"])
    assert note.startswith("Cell 2, line 1 was left out")
    assert RUNAWAYS[name][1] in note


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_method_costs_the_checks_that_call_it_and_its_line_is_named(reports, name):
    statement, words = RUNAWAYS[name]
    report = reports[f"method-{name}"]
    assert statuses(report) == ["failed", "failed", "passed"]
    for result in report.results[:2]:
        assert words in result.finding.summary
        line = result.finding.lines[0]
        assert (line.place, line.text) == ("cell 1, line 2, in double", statement)


def test_a_method_that_eats_memory_costs_the_checks_that_call_it(reports):
    assert statuses(reports["method-memory"]) == ["failed", "failed", "passed"]


def test_the_route_without_fork_gives_the_same_marks(reports, course):
    names = ["slip", "spare-power", "spare-hoard", "method-crash", "method-memory"]
    portable = mark_class(course, {name: CLASS[name] for name in names}, portable=True)
    for name in names:
        assert statuses(portable[name]) == statuses(reports[name]), name
    for name in ("slip", "spare-power", "method-crash"):
        assert portable[name] == reports[name]


def add_checks_of_double(course, count):
    """Put more checks that call `double` ahead of the one that does not."""
    more = "".join(
        f'@check("sums")\ndef test_double_{n}(student):\n    "Twice {n}."\n'
        f'    expect(student.run("double({n})"), {2 * n})\n'
        for n in range(count)
    )
    last = '@check("sums")\ndef test_square'
    checks = CHECKS.replace(last, more + last)
    (course / "source" / "sums" / "sums_checks.py").write_text(checks, encoding="utf-8")


def test_a_line_that_hangs_in_many_checks_leaves_time_for_the_others(course):
    add_checks_of_double(course, 6)
    limits = replace(QUICK, check_seconds=1, submission_seconds=7)
    report = mark_class(course, {"ann": with_double("10**10**10")}, limits=limits)["ann"]
    assert statuses(report) == ["failed"] * 8 + ["passed"]
    assert report.flags == []


def test_past_the_time_for_a_submission_finished_checks_keep_their_marks(course):
    limits = replace(QUICK, submission_seconds=0.2)
    cells = with_double("n == 5 and 10**10**10")
    report = mark_class(course, {"ann": cells}, limits=limits)["ann"]
    assert statuses(report) == ["passed", "failed", "failed"]
    assert "not tried" in report.results[2].finding.summary
    assert "all of its 0.2 seconds" in report.flags[-1]


def test_code_that_never_gets_to_a_check_is_refused_and_the_rest_are_marked(course):
    limits = replace(QUICK, submission_seconds=0.2)
    reports = mark_class(
        course, {"ann": ["10**10**10"] * 50, "bob": (DOUBLE, SQUARE)}, limits=limits, jobs=1
    )
    assert isinstance(reports["ann"], Unreadable)
    assert reports["bob"].all_passed
