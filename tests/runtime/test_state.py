"""Wherever a student's code keeps something, the next check or replay does not find it."""

import pytest

from cardclass.checking import Student
from tests.support import suite_of
from tests.tables.support import run_cell

BOX = "class Box:\n    def __init__(self): self.items = []\n"
GROWS = "def count(): {0}.append(1); return len({0})"
#: In each, `count()` gives another number every time.
KEEPERS = {
    "global": "n = 0\ndef count():\n    global n; n += 1; return n",
    "new global": "def count():\n    global n; n = globals().get('n', 0) + 1; return n",
    "class counter": "class A: n = 0\ndef count(): A.n += 1; return A.n",
    "nested in a class": f"{BOX}class A: boxes = {{'s': Box()}}\n"
    + GROWS.format("A.boxes['s'].items"),
    "in a tuple": "pair = ([], [])\n" + GROWS.format("pair[0]"),
    "default": "def count(seen=[]): seen.append(1); return len(seen)",
    "keyword default": "def count(*, seen=set()): seen.add(len(seen)); return len(seen)",
    "closure": "def make(n=0):\n    def count():\n        nonlocal n; n += 1; return n\n"
    "    return count\ncount = make()",
    "on a function": "def count(): count.n += 1; return count.n\ncount.n = 0",
    "slots": "class A: __slots__ = ('n',)\na = A(); a.n = 0\ndef count(): a.n += 1; return a.n",
    "own list": "class Hand(list): pass\nhand = Hand()\n" + GROWS.format("hand"),
    "deque": "import collections\nq = collections.deque()\n" + GROWS.format("q"),
    "Counter": "import collections\nc = collections.Counter(a=2)\n"
    "def count(): c['a'] += 1; return c['a']",
    "own OrderedDict": "import collections\nclass Log(collections.OrderedDict): pass\n"
    "log = Log(a=1)\ndef count(): log[len(log)] = 1; return len(list(log))",
    "chance": "import random\nr = random.Random(1)\ndef count(): return r.random()",
    "in a property": "log = []\nclass A:\n    @property\n"
    "    def n(self): [log.append(1) for _ in 'a']; return len([1 for _ in 'a' for _ in log])\n"
    "def count(): return A().n",
    "in a ring": "ring = []; ring.append(ring)\n" + GROWS.format("ring"),
}


def student_of(code):
    return Student(suite_of("playlist").assignment, run_cell(code))


@pytest.mark.parametrize("keeper", KEEPERS)
def test_each_run_starts_where_the_first_did(keeper):
    student, runs = student_of(KEEPERS[keeper]), []
    for _ in range(2):
        with student.isolated(seed=0):
            runs.append(student.run("count(), count()").value)
    assert runs[0] == runs[1] and len(set(runs[0])) == 2


def test_saving_runs_none_of_the_students_code():
    student = student_of(
        "class Odd(dict):\n"
        "    __getattribute__ = __iter__ = __setitem__ = __deepcopy__ = clear = lambda *a: 1 / 0\n"
        "odd = Odd(a=1)\n"
        "def spoil(): dict.update(odd, a=2, b=3)"
    )
    with student.isolated(seed=0):
        student.run("spoil()")
    assert dict.items(student.names["odd"]) == {("a", 1)}


def test_what_changed_between_two_checks_is_kept():
    student = student_of(KEEPERS["nested in a class"])
    for before in range(2):
        with student.isolated(seed=0):
            assert student.run("count()").value == before + 1
        student.run("count()")
