"""The settings file, as people really type it."""

import re
from datetime import UTC, datetime

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.course.settings import SETTINGS_TEMPLATE, Settings, load_settings

HEAD = 'time_zone = "America/Chicago"\n[assignments.playlist]\n'
DUE = datetime(2027, 3, 14, 5, 59, tzinfo=UTC)  # 23:59 on the eve of summer time.


@pytest.fixture
def load(tmp_path):
    for assignment in ("playlist", "blackjoker"):
        (tmp_path / "source" / assignment).mkdir(parents=True)

    def load(text, encoding="utf-8"):
        (tmp_path / "cardclass.toml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path)

    return load


def test_the_template_sets_nothing_until_its_lines_are_used(load, tmp_path):
    assert load_settings(tmp_path) == load(SETTINGS_TEMPLATE) == Settings()
    used = load(re.sub(r"(?m)^# (?=\[|\S+ = )", "", SETTINGS_TEMPLATE)).assignment("blackjoker")
    assert used.roster == tmp_path / "roster.csv"
    assert (used.penalty_per_day, used.off, len(used.extensions)) == (10, ["several-players"], 2)


@pytest.mark.parametrize(
    "due",
    [
        *("2027-03-13", "2027-03-13T23:59:00", "2027-03-13 23:59", "2027-03-14T05:59:00Z"),
        *('"13.03.2027 23:59"', '"3/13/2027 11:59 PM"', "“Saturday, 13 March 2027”"),
        *('"2027/03/13 23:59 CST"', '"2027-03-14 07:59 UTC+2"', "March 13th, 2027  # midnight"),
        '"2027-03-14 06:59 Europe/Berlin"',
    ],
)
def test_spellings_of_a_date(load, due):
    assert load(f"{HEAD}due = {due}").assignment("playlist").due == DUE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_letter_case_and_windows_paths(load, tmp_path, encoding):
    text = 'Roster = "listes\\rentrée.csv"\r\nTime-Zone = utc\r\n[Assignments.Playlist]\r\n'
    rules = load(text + "Penalty per day = 2,5 %\r\n", encoding).assignment("playlist")
    assert (rules.roster, rules.penalty_per_day) == (tmp_path / "listes/rentrée.csv", 2.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + 'due = "03/04/2027"', "could be 04 March or 03 April"),
        (HEAD + 'due = "13 March"', "four-digit year"),
        (HEAD + 'due = "soon"', "is not a date"),
        (HEAD + 'due = "2027-03-13 23:59 IST"', "names the zone IST"),
        ("[assignments.playlist]\ndue = 2027-03-13", "has no time zone"),
        ('time_zone = "Chicago time"', "is not a time zone"),
        (HEAD + "penalty_per_day = 0.1", '"0.1%" or "10%"'),
        (HEAD + "penalty_a_day = 10", "Did you mean penalty_per_day"),
        (HEAD + "extensions = 2", "assignments.playlist.extensions = 2 must be a table"),
        (HEAD + "late_flag_days = 1.5", "late_flag_days = 1.5 is not a whole number"),
        ("assignments = 1", "assignments = 1 must be a table"),
        ("due = 2027-03-13", "due belongs to one assignment"),
        (HEAD + "points.song = -1", "points.song = -1 is not a number"),
        ("[assignments.playlst]", "Did you mean playlist"),
        ("[limits]\nmemory_mb = 0", "above 0"),
        ("[limits]\nsteps = 200,000", "without the comma"),
        ("format = 2\nnew = 1", "newer cardclass"),
        ("\n[limits", "line 2"),
    ],
)
def test_an_unclear_setting_is_refused_with_the_cause(load, text, cause):
    with pytest.raises(CardclassError, match=cause):
        load(text)
