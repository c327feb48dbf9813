"""Random terms: each student's mark is that of their latest work, or their status is review."""

import random
from dataclasses import dataclass

import pytest

from tests.grading.support import sheet
from tests.grading.term import A, table, work

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
PAIR = ["Ed", "Flo"]
SYSTEMS = ["canvas", "moodle", "blackboard", "brightspace"]


@dataclass
class Handin:
    name: str
    #: It rises with time.
    day: int
    points: int

    @property
    def content(self):
        return work(self.points, f"{self.name} {self.day}")


def number_of(name):
    return 4020 + NAMES.index(name)


def file_name(system, handin):
    name, number, day = handin.name, number_of(handin.name), handin.day
    return {
        "canvas": f"sample{name.lower()}_{number}_{9000 + day}_sums-{day}.ipynb",
        "moodle": f"{name} Sample_{number - 4000}_assignsubmission_file/sums.ipynb",
        "blackboard": f"Sums_u{name}_attempt_2027-03-{day:02}-12-00-00_sums.ipynb",
        "brightspace": f"{number - 3000}-9 - {name} Sample - Mar {day}, 2027 1200 PM/sums.ipynb",
    }[system]


def download_of(system, uploads):
    """Canvas and Moodle give each student's current attempt, and the others give all."""
    if system in ("canvas", "moodle"):
        uploads = {handin.name: handin for handin in uploads}.values()
    return {file_name(system, handin): handin.content for handin in uploads}


@pytest.mark.parametrize("seed", range(16))
def test_each_mark_is_that_of_the_latest_work_or_is_reviewed(term, seed):
    chance, system = random.Random(seed), SYSTEMS[seed % 4]
    ids = {n: [number_of(n), f"u{n}", f"{n}@example.edu", f"{n} Sample"] for n in NAMES}
    roster = table([["id", "username", "email", "name"], *ids.values()])
    term.settings(f'groups = [["u{PAIR[0]}", "u{PAIR[1]}"]]', roster)
    uploads, downloads, given, mailed = [], [], [], set()

    def teammates(name):
        return PAIR if name in PAIR else [name]

    def give(download, handins):
        term.grade(download)
        given.extend(handins)
        rows = {row["name"]: row for row in sheet(term.course, A).values()}
        assert len(rows) == len(sheet(term.course, A)) == len(NAMES)
        for name in NAMES:
            row, own = rows[f"{name} Sample"], [h for h in given if h.name in teammates(name)]
            if not own:
                assert row["status"] == "missing"
            elif row["status"] != "review":
                assert int(row["score"]) == max(own, key=lambda handin: handin.day).points
            else:
                # One student's attempts in one LMS always have an order.
                assert name in mailed or name in PAIR

    for day in range(1, 29):
        handin = Handin(chance.choice(NAMES), day, chance.randrange(4))
        if chance.random() < 0.15:
            mailed.add(handin.name)
            mail = term.zipped({f"{chance.choice(ids[handin.name])}.ipynb": handin.content}, day)
            downloads.append((mail, [handin]))
            give(mail, [handin])
        else:
            uploads.append(handin)
        if uploads and chance.random() < 0.3:
            files = download_of(system, uploads)
            held = [each for each in uploads if each.content in files.values()]
            downloads.append((term.zipped(files, day), held))
        if downloads and chance.random() < 0.25:
            give(*chance.choice(downloads))
    for download in chance.sample(downloads, min(4, len(downloads))):
        give(*download)
    assert {handin.content for handin in given} <= term.kept()
    assert len(term.in_gradebook()) <= len(NAMES)
