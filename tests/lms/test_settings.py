"""The settings file, as people really type it, and the late penalty that it sets."""

import re
from datetime import UTC, datetime

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.model.lateness import charge_late, unknown_students
from cardclass_grader.model.settings import Settings
from cardclass_grader.model.standing import Standing
from cardclass_grader.store.settings.loading import SETTINGS_TEMPLATE, load_settings

HEAD = 'time_zone = "America/Chicago"\n[assignments.playlist]\n'
DUE = datetime(2027, 3, 14, 5, 59, tzinfo=UTC)  # 23:59 on the eve of summer time.
RULES = f"""{HEAD}due = "2027-03-13 23:59"
penalty_per_day = "10%"
[assignments.playlist.extensions]
a.lee = 2
bo@example.edu = 20 March 2027
[assignments.playlist.days_late]
cy = 3
"""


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
        (HEAD + "extensions.al = 2", "Set due"),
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


@pytest.mark.parametrize(
    ("student", "submitted", "flag", "days", "score", "note"),
    [
        ("al", "2027-03-13 23:59:59-06:00", None, 0, 40, ""),
        ("al", "2027-03-14 00:00:00-06:00", None, 1, 35, "1 day late: 5 points off."),
        ("al", "2027-03-14 23:59:00-05:00", None, 1, 35, "1 day late"),
        ("al", "2027-03-15 00:10:00-05:00", None, 2, 30, "2 days late"),
        ("al", "2027-04-13 12:00:00-05:00", None, 31, 0, "40 points off"),
        ("A.Lee", "2027-03-15 23:00:00-05:00", None, 0, 40, "with the extension"),
        ("A.Lee", "2027-03-16 01:00:00-05:00", None, 1, 35, "even with the extension"),
        ("al", None, True, 1, 35, "gives no time; counted as 1 day"),
        ("al", None, False, 0, 40, ""),
        ("al", None, None, 0, 40, "gives no time"),
        ("a.lee", None, True, 0, 40, "extension"),
        ("cy", None, True, 3, 25, "as the instructor entered"),
    ],
)
def test_late_work(load, student, submitted, flag, days, score, note):
    moment = submitted and datetime.fromisoformat(submitted)
    standing = Standing("7", "graded", 50, score_before_late=40, submitted=moment)
    standing.lms_ids["login"] = student
    charge_late(standing, load(RULES).assignment("playlist"), flag)
    assert (standing.days_late, standing.score, standing.score_before_late) == (days, score, 40)
    assert len(standing.notes) == bool(note)
    assert note in "".join(standing.notes)


def test_an_extension_for_nobody_is_reported(load):
    standings = [Standing(student, "graded", 50) for student in ("a.lee", "cy")]
    (warning,) = unknown_students(standings, load(RULES).assignment("playlist"))
    assert "bo@example.edu" in warning
