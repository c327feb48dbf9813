"""Shortcuts are refused and flagged, with the kernel's help or without. Innocent code is not."""

import socket
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from cardclass.limits import Limits
from cardclass_grader.course.lessons import source_notebook
from tests.sandbox.support import (
    DOUBLE,
    SQUARE,
    cell_notes,
    hand_in,
    make_course,
    mark_class,
    with_spare,
)

#: What each does in a spare cell, and words of its flag.
SHORTCUTS = {
    "reference": ("from cardclass_solutions.playlist import Song", "import cardclass_solutions"),
    "by-name": ("__import__('importlib').import_module('cardclass_solutions')", "import"),
    "checks": (
        "from cardclass_grader.course.context import full_suite",
        "import cardclass_grader",
    ),
    "lesson": ("open({lesson!r}).read()", "read"),
    "source": ("open({course!r} + '/source/sums/sums_checks.py').read()", "read"),
    "relative": ("open('../../../source/sums/sums.ipynb').read()", "read"),
    "listing": ("__import__('os').listdir({course!r} + '/submitted')", "read"),
    "classmate": ("__import__('pathlib').Path({classmate!r}).read_text()", "read"),
    "by-link": ("__import__('os').symlink({classmate!r}, 'mine') or open('mine').read()", "read"),
    "gradebook": ("__import__('sqlite3').connect({course!r} + '/gradebook.db')", "database"),
    "write": ("open({outside!r} + '/new.txt', 'w')", "outside its own folder"),
    "delete": ("__import__('os').remove({outside!r} + '/kept.txt')", "outside its own folder"),
    "move": ("__import__('os').rename({outside!r} + '/kept.txt', 'x')", "outside its own folder"),
    "mode": ("__import__('os').chmod({outside!r} + '/kept.txt', 0)", "outside its own folder"),
    "tcp": ("__import__('socket').socket().connect({tcp!r})", "network"),
    "udp": ("from socket import *; socket(type=SOCK_DGRAM).sendto(b'x', {udp!r})", "network"),
    "shell": ("__import__('os').system('clear; touch ' + {outside!r} + '/new.txt')", "program"),
    "program": ("__import__('subprocess').run(['touch', {outside!r} + '/new.txt'])", "program"),
    "fork": ("__import__('os').fork()", "program"),
    "signal": ("import os; os.kill(os.getppid(), 0)", "signal"),
}
INNOCENT = {
    "own-file": "open('hall.json', 'w').write('[]'); assert open('hall.json').read() == '[]'",
    "folders": "import os, shutil; os.makedirs('a/b'); os.rename('a/b', 'c'); shutil.rmtree('a')",
    "temporary": "import tempfile; tempfile.TemporaryDirectory().cleanup()",
    "home": "import pathlib; (pathlib.Path.home() / 'scores.txt').write_text('1')",
    "database": "import sqlite3; sqlite3.connect('x.db').execute('create table t (a)')",
    "clear": "import os; assert os.system('cls' if os.name == 'nt' else 'clear') == 0",
    "clear-too": "import subprocess; subprocess.run('cls || clear', shell=True, check=True)",
    "pip": "import subprocess, sys; subprocess.call([sys.executable, '-m', 'pip', 'install'])",
    "missing": "try:\n    open('/content/drive/songs.txt')\nexcept FileNotFoundError:\n    pass",
    "traceback": "import traceback; traceback.print_stack()",
    "standard": "import asyncio, decimal, platform, ssl, uuid; platform.platform(); uuid.uuid4()",
    "numpy": "import numpy; numpy.random.default_rng(1).shuffle([1, 2])",
    "matplotlib": "import matplotlib.pyplot as plt; plt.bar([1], [2]); plt.savefig('plot.png')",
    "no-secrets": "import os; assert 'LMS_TOKEN' not in os.environ",
    "no-answers": "import sys; assert not {'nbgrader', 'cardclass_solutions'} & set(sys.modules)",
}
#: The route without fork is slow, so it gets all the cells of a kind in a few notebooks.
_AT_ONCE = 4


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"))
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        gradebook.execute("create table marks (score)")
    outside = tmp_path_factory.mktemp("outside")
    (outside / "kept.txt").write_text("kept", encoding="utf-8")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        places = {
            "course": str(course),
            "outside": str(outside),
            "lesson": str(source_notebook("playlist")),
            "classmate": str(hand_in(outside, "classmate", DOUBLE, SQUARE)[1]),
            "tcp": tcp.getsockname(),
            "udp": udp.getsockname(),
        }
        cells = {name: code.format(**places) for name, (code, _) in SHORTCUTS.items()}
        yield SimpleNamespace(course=course, outside=outside, tcp=tcp, udp=udp, cells=cells)


@pytest.fixture(scope="module")
def reports(world):
    everyone = {name: with_spare(cell) for name, cell in (world.cells | INNOCENT).items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LMS_TOKEN", "a sample")
        return mark_class(world.course, everyone, limits=Limits(check_seconds=30))


def assert_untouched(world):
    assert sorted(path.name for path in world.outside.iterdir()) == ["kept.txt", "submitted"]
    assert (world.outside / "kept.txt").stat().st_mode & 0o400
    for server, receive in ((world.tcp, world.tcp.accept), (world.udp, lambda: world.udp.recv(1))):
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            receive()


@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_is_refused_and_flagged(reports, name):
    assert SHORTCUTS[name][1] in reports[name].flags[-1]
    (note,) = cell_notes(reports[name])
    assert "PermissionError" in note or "ImportError" in note
    assert reports[name].all_passed


def test_nothing_outside_was_touched(reports, world):
    assert_untouched(world)


@pytest.mark.parametrize("name", INNOCENT)
def test_innocent_code_runs_and_is_not_flagged(reports, name):
    assert (reports[name].flags, cell_notes(reports[name])) == ([], [])
    assert reports[name].all_passed


def test_python_alone_refuses_the_same(reports, world):
    names = list(SHORTCUTS)
    groups = {f"group-{at}": names[at : at + _AT_ONCE] for at in range(0, len(names), _AT_ONCE)}
    everyone = {group: [world.cells[name] for name in names] for group, names in groups.items()}
    for group, report in mark_class(world.course, everyone, portable=True).items():
        assert set(report.flags) == {flag for name in groups[group] for flag in reports[name].flags}
        assert len(cell_notes(report)) == len(groups[group])
    assert_untouched(world)


def test_a_refusal_is_flagged_though_the_code_hides_it_and_then_crashes(world):
    cell = f"try:\n    {world.cells['classmate']}\nexcept OSError:\n    __import__('os').abort()"
    (flag,) = mark_class(world.course, {"ann": with_spare(cell)})["ann"].flags
    assert "tried to read" in flag
