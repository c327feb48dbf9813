"""Whatever a runner sends, the checker gets a value of a known kind, or gives the check up."""

import io
import json
from collections import deque
from datetime import date
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardclass.cards import card
from cardclass.checking import Tried
from cardclass.results import Difference, Failure, Finding, Mistake, SourceLine
from cardclass.runtime.console import Console
from cardclass.runtime.guard import Outcome
from cardclass_grader.sandbox.copies import as_json
from cardclass_grader.sandbox.journal import Journal
from cardclass_grader.sandbox.protocol import LONGEST_REPLY_MB, Connection

FINDING = Finding(
    "gave 5",
    tried="double(2)",
    lines=[SourceLine("line 1", "return 5")],
    difference=Difference([("Name? ", "Ann"), ("Hello", None)], "Bye", None, answers=["Ann"]),
)
SCALARS = (
    st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.floats(allow_nan=False)
)
KEYS = SCALARS | st.binary(max_size=2) | st.dates() | st.fractions() | st.just(card("Qh"))
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=2) | st.just(FINDING),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner)
    ),
    max_leaves=8,
)
WORDS = ["tuple", "built", "copied", "shared", "yours", "named", "known", "class", "object", "stub"]
WORDS += ["kept", "list", "dict", "Finding", "Run", "partial", "os:system", "builtins:eval", "ask"]
JSON = st.recursive(
    SCALARS | st.sampled_from(WORDS) | st.integers(-3, 3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=5,
)


class GivenUp(BaseException):
    pass


class End(Connection):
    def __init__(self, is_checker, heard=b""):
        self.is_checker, self.said = is_checker, io.BytesIO()
        super().__init__(io.BytesIO(heard), self.said, {})

    def give_up(self, is_garbled):
        raise GivenUp(is_garbled)

    def perform(self, *request):
        return None


def sent(value):
    return ["return", End(is_checker=False).codec.pack(value)]


def received(message):
    line = message if isinstance(message, bytes) else json.dumps(message).encode()
    return End(is_checker=True, heard=line + b"\n").wait()


def honest_message():
    class Hand(list):
        def __call__(self):
            pass

    shared = [1, {"a": deque([2])}]
    failure = Failure(FINDING, Mistake("A slip", "Look."))
    failure.__cause__ = KeyError("a")
    objects = Hand(), Hand, Enum("Suit", "H").H, len
    copies = 2**70, b"x", date.min, Decimal(1), Fraction(1, 3), Path("a"), range(2), frozenset("a")
    outcome = Outcome(Console.after(["Name? ", "Hi"], ["Ann"]), shared, failure)
    return json.loads(json.dumps(sent((outcome, Tried("", shared, ""), objects, copies))))


def places_in(data):
    for at, value in enumerate(data):
        yield data, at
        if isinstance(value, list):
            yield from places_in(value)


def assert_sound_or_given_up(message):
    try:
        value = received(message)
    except GivenUp:
        return
    for part in value if type(value) is tuple else ():
        if type(part) is Outcome and issubclass(type(part.error), Failure):
            finding = part.error.finding
            assert type(finding) is Finding and type(finding.summary) is str
            assert json.dumps(as_json(finding))


@given(VALUES)
def test_a_plain_value_comes_through_whole(value):
    arrived = received(sent(value))
    assert arrived == value and type(arrived) is type(value)


def test_an_honest_message_comes_through_whole():
    outcome, tried, objects, _ = received(honest_message())
    assert outcome.value is tried.value and outcome.error.finding == FINDING
    assert outcome.console.printed == "Name? Hi" and isinstance(outcome.error.__cause__, KeyError)
    assert type(objects[0]) is objects[1] and callable(objects[0])


@given(st.data())
def test_any_damage_gives_a_sound_value_or_none(data):
    message = honest_message()
    for _ in range(data.draw(st.integers(1, 3))):
        places = list(places_in(message))
        container, at = places[data.draw(st.integers(0, len(places) - 1))]
        container[at] = data.draw(JSON)
    assert_sound_or_given_up(message)


@pytest.mark.parametrize(
    "value",
    [
        ["named", "os:system"],
        ["built", "partial", ["named", "builtins:eval"], ["tuple"], None],
        ["built", "SourceLine", "line 1", 5],
        ["built", "Card", "Q"],
        ["copied", "dict", ["tuple"], 1],
        ["object", 0, 5],
        ["shared", 1],
        {"a": 1},
    ],
)
def test_what_a_runner_has_no_business_sending_is_refused(value):
    with pytest.raises(GivenUp, match="True"):
        received(["return", [value, [], []]])


@pytest.mark.parametrize("path", ["subprocess:Popen", "builtins:type", "cardclass.results:Failure"])
def test_a_class_that_a_runner_names_is_not_the_checkers_own(path):
    kind = received(["return", [["class", 0, "Card", path, [], []], [], []]])
    assert [base.__name__ for base in kind.__mro__] == ["Card", "Handle", "Remote", "object"]


def test_a_list_in_a_record_cannot_be_filled_after_it_was_tested():
    message = honest_message()
    fields = next(each for each, at in places_in(message) if each[at] == "Finding")
    fields[6] = ["shared", -1]
    assert received(message)[0].error.finding.lines == []


def test_a_reply_is_bounded_in_size_and_depth():
    deep = b'["return",[' + b'["tuple",' * 10**5 + b"1" + b"]" * 10**5 + b",[],[]]]"
    for line in (deep, json.dumps(sent(("x" * 10**6,) * LONGEST_REPLY_MB)).encode()):
        with pytest.raises(GivenUp, match="True"):
            received(line)


def test_text_is_made_fit_to_save():
    (note,) = as_json(["a\ud800b\0c" + "x" * 10**6])
    assert note.startswith("a?b?c") and len(note) < 10**5


def test_the_journal_skips_rubbish_and_waits_for_whole_lines(tmp_path):
    path = tmp_path / "journal"
    path.write_bytes(b'\xff\n{"a\n{"a":' + b"[" * 10**5 + b'\n{"task": "load:0"}\n{"fl')
    journal = Journal(path)
    journal.catch_up()
    assert (journal.tasks, journal.flags) == (["load:0"], [])
    with path.open("ab") as file:
        file.write(b'ag": "Look."}\n')
    journal.catch_up()
    assert (journal.tasks, journal.flags) == (["load:0"], ["Look."])
