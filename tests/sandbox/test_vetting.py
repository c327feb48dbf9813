"""Whatever a child sends, the grader gets a well-formed report or none."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardclass.results import Difference, Finding, Report, Result, SourceLine
from cardclass_grader.course.suites import full_suite
from cardclass_grader.sandbox.journal import Journal
from cardclass_grader.sandbox.vetting import NotAReport, vet
from tests.sandbox.support import make_course

FINDING = Finding(
    "gave 5",
    tried="double(2)",
    hint="Look again.",
    mistake="A slip",
    lines=[SourceLine("line 1", "return 5")],
    difference=Difference([("Name? ", "Ann"), ("Hello", None)], "Bye", None, answers=["Ann"]),
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return full_suite("sums", make_course(tmp_path_factory.mktemp("course")))


def honest_report(suite):
    results = [
        Result(c.id, c.step, c.claim, c.points, "failed", False, FINDING) for c in suite.checks
    ]
    return Report("sums", {"sums": "Step 1: Sums"}, results, ["A note."], ["A flag."], vetoed=True)


def as_sent(report):
    return json.loads(json.dumps(report, default=vars))


def test_an_honest_report_comes_through_whole(suite):
    assert vet(as_sent(honest_report(suite)), suite) == honest_report(suite)


def test_points_and_claims_come_from_the_suite(suite):
    sent = as_sent(honest_report(suite))
    sent["results"][0] |= {"points": 1000, "claim": "I am right.", "hidden": True}
    assert vet(sent, suite) == honest_report(suite)


@pytest.mark.parametrize("order", [[0, 1], [0, 1, 2, 2], [0, 0, 0]])
def test_results_must_be_those_of_the_suites_checks(suite, order):
    report = honest_report(suite)
    with pytest.raises(NotAReport):
        vet(as_sent(replace(report, results=[report.results[at] for at in order])), suite)


def test_text_is_made_fit_to_save(suite):
    sent = as_sent(replace(honest_report(suite), notes=["a\ud800b\0c" + "x" * 10**6]))
    (note,) = vet(sent, suite).notes
    assert note.startswith("a?b?c")
    assert len(note) < 10**5


def places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places_in(value)


@given(st.data())
def test_any_damage_gives_a_sound_report_or_none(suite, data):
    sent = as_sent(honest_report(suite))
    places = list(places_in(sent))
    container, key = places[data.draw(st.integers(0, len(places) - 1))]
    container[key] = data.draw(JSON)
    with suppress(NotAReport):
        report = vet(sent, suite)
        assert Report.from_json(as_sent(report)) == report
        assert report.max_score() == suite.points()


def test_the_journal_skips_rubbish_and_waits_for_whole_lines(tmp_path):
    path = tmp_path / "journal"
    path.write_bytes(b'\xff\n{"a\n{"a":' + b"[" * 10**5 + b'\n{"task": "load:0", "cpu": 0.5}\n{"fl')
    journal = Journal(path)
    journal.catch_up()
    assert (journal.tasks, journal.flags) == (["load:0"], [])
    with path.open("ab") as file:
        file.write(b'ag": "Look."}\n')
    journal.catch_up()
    assert (journal.tasks, journal.flags) == (["load:0"], ["Look."])
