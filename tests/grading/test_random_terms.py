"""Random terms: whatever happens in one, a grade is right, or it is held back."""

import os
import random
import shutil
import sqlite3
import sys
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import openpyxl
import pytest

from cardclass.errors import CardclassError
from tests.grading.support import set_question_points, sheet
from tests.grading.term import A, Term, table, work

pytestmark = pytest.mark.slow

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
PAIR = ["Ed", "Flo"]
DUE_DAY = 20
SYSTEMS = ["canvas", "moodle", "blackboard", "brightspace"]


@dataclass(frozen=True)
class Submission:
    name: str
    #: It rises with time.
    day: int
    points: int
    #: What a marker gives its written answer, and its step in place of the checks' points.
    written: int | None = None
    overruled: int | None = None

    @property
    def content(self):
        return work(self.points, f"{self.name} {self.day}", self.answer)

    @property
    def answer(self):
        return None if self.written is None else f"{self.name} on day {self.day}"


def number_of(name):
    return 4020 + NAMES.index(name)


def file_name(system, submission):
    name, number, day = submission.name, number_of(submission.name), submission.day
    late = "_LATE" * (day > DUE_DAY)
    return {
        "canvas": f"sample{name.lower()}{late}_{number}_{9000 + day}_sums-{day}.ipynb",
        "moodle": f"{name} Sample_{number - 4000}_assignsubmission_file/sums.ipynb",
        "blackboard": f"Sums_u{name}_attempt_2027-03-{day:02}-12-00-00_sums.ipynb",
        "brightspace": f"{number - 3000}-9 - {name} Sample - Mar {day}, 2027 1200 PM/sums.ipynb",
    }[system]


def download_of(system, uploads):
    """Canvas and Moodle give each student's current attempt, and the others give all."""
    if system in ("canvas", "moodle"):
        uploads = {submission.name: submission for submission in uploads}.values()
    return {file_name(system, submission): submission.content for submission in uploads}


@pytest.mark.parametrize("seed", range(16))
def test_each_mark_is_that_of_the_latest_work_or_is_reviewed(term, seed):
    chance, system = random.Random(seed), SYSTEMS[seed % 4]
    ids = {n: [number_of(n), f"u{n}", f"{n}@example.edu", f"{n} Sample"] for n in NAMES}
    roster = table([["id", "username", "email", "name"], *ids.values()])
    term.settings(f'groups = [["u{PAIR[0]}", "u{PAIR[1]}"]]', roster)
    uploads, downloads, given, mailed = [], [], [], set()

    def teammates(name):
        return PAIR if name in PAIR else [name]

    def give(download, submissions):
        term.grade(download)
        given.extend(submissions)
        rows = {row["name"]: row for row in sheet(term.course, A).values()}
        assert len(rows) == len(sheet(term.course, A)) == len(NAMES)
        for name in NAMES:
            row, own = rows[f"{name} Sample"], [h for h in given if h.name in teammates(name)]
            if not own:
                assert row["status"] == "missing"
            elif row["status"] != "review":
                assert int(row["score"]) == max(own, key=lambda submission: submission.day).points
            else:
                # One student's attempts in one LMS always have an order.
                assert name in mailed or name in PAIR

    for day in range(1, 29):
        submission = Submission(chance.choice(NAMES), day, chance.randrange(4))
        if chance.random() < 0.15:
            mailed.add(submission.name)
            mail = term.zipped(
                {f"{chance.choice(ids[submission.name])}.ipynb": submission.content}, day
            )
            downloads.append((mail, [submission]))
            give(mail, [submission])
        else:
            uploads.append(submission)
        if uploads and chance.random() < 0.3:
            files = download_of(system, uploads)
            held = [each for each in uploads if each.content in files.values()]
            downloads.append((term.zipped(files, day), held))
        if downloads and chance.random() < 0.25:
            give(*chance.choice(downloads))
    for download in chance.sample(downloads, min(4, len(downloads))):
        give(*download)
    assert {submission.content for submission in given} <= term.kept()
    assert len(term.in_gradebook()) <= len(NAMES)


def killed(command, at):
    """Run the command in a process that dies at its nth use of a file or of the databases."""
    if pid := os.fork():
        os.waitpid(pid, 0)
        return
    events, connect = count(), sqlite3.connect

    def tick(*_):
        if next(events) == at:
            os._exit(9)

    def traced(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(lambda sql: sql.startswith("SELECT") or tick())
        return db

    try:
        sqlite3.connect = traced
        sys.addaudithook(
            lambda event, _: event.startswith(("os.re", "os.mk", "shutil.")) and tick()
        )
        command()
    finally:
        os._exit(0)


class RandomTerm:
    """An instructor who has accidents, and what each grade should be in spite of them."""

    def __init__(self, term, seed):
        self.term, self.chance, self.system = term, random.Random(seed), SYSTEMS[seed % 4]
        self.numbers, self.uploads, self.sheets, self.backups = count(), [], [], []
        #: What each download holds, by its name, and the names of those that count.
        self.held, self.given = {}, []
        rows = [[number_of(name), f"u{name}", f"{name} Sample", ""] for name in NAMES]
        # Moodle's download says nothing of lateness.
        self.rate = 0 if self.system == "moodle" else 10
        rules = f'due = "2027-03-{DUE_DAY}"\npenalty_per_day = {self.rate}\nlate_flag_days = 1'
        term.settings(rules, table([["id", "username", "name", "Sums"], *rows]))
        set_question_points(term.course, A, 7)

    def right_grades(self, given):
        grades = {}
        for each in sorted((h for name in given for h in self.held[name]), key=lambda h: h.day):
            days = max(0, each.day - DUE_DAY)
            penalty = (min(days, 1) if self.system == "canvas" else days) * self.rate / 10
            step = each.points if each.overruled is None else each.overruled
            grades[f"{each.name} Sample"] = max(0, step + each.written - penalty)
        return grades

    def check(self, term=None, or_given=None):
        term = term or self.term
        term.upload.unlink(missing_ok=True)
        with suppress(CardclassError):
            term.export("canvas")
        sent = term.sent("name", "Sums") if term.upload.exists() else {}
        rights = [self.right_grades(given) for given in (self.given, or_given) if given is not None]
        marks = {who: float(mark) for who, mark in sent.items()}
        assert any(marks.items() <= right.items() for right in rights), (marks, rights)
        return sent

    def maybe_killed(self, command):
        if is_killed := self.chance.random() < 0.3:
            killed(command, self.chance.randrange(150))
        return is_killed

    def hand_in(self, day):
        marks = self.chance.randrange(4), self.chance.randrange(8)
        overruled = self.chance.choice([None, None, 0, 3])
        self.uploads.append(Submission(self.chance.choice(NAMES), day, *marks, overruled))

    def grade(self):
        """A download of today, or of an earlier day."""
        uploads = self.uploads[: self.chance.choice([None, None, self.chance.randrange(1, 29)])]
        files = download_of(self.system, uploads)
        path = self.term.zipped(files, uploads[-1].day)
        path = path.rename(path.with_stem(f"given{next(self.numbers)}"))
        self.held[path.name] = [each for each in uploads if each.content in files.values()]
        if self.maybe_killed(lambda: self.term.grade(path)):
            self.check(or_given=[*self.given, path.name])
        self.term.grade(path)
        self.given.append(path.name)

    def undo(self):
        """One that is killed is tried on a copy, since repeating it would undo two."""
        copy = self.copy()
        killed(lambda: copy.run("undo"), self.chance.randrange(60))
        before = list(self.given)
        with suppress(CardclassError):
            undone = self.term.run("undo").split()[1]
            del self.given[self.given.index(undone) :]
        self.check(copy, or_given=before)

    def fill_a_sheet(self, share=0.7):
        path = self.term.folder / f"marks{next(self.numbers)}.xlsx"
        with suppress(CardclassError):
            self.term.export("marking", out=path)
        if not path.exists():
            return
        book, by_answer = openpyxl.load_workbook(path), {h.answer: h for h in self.uploads}
        rows = [row for page in ("Marks", "Other steps") for row in list(book[page].rows)[1:]]
        answers = {row[0].value: row[3].value.split("\n")[-1] for row in rows if row[5].value == 7}
        marked = {
            who: by_answer[text] for who, text in answers.items() if self.chance.random() < share
        }
        for row in (each for each in rows if each[0].value in marked):
            submission = marked[row[0].value]
            step = "clear" if submission.overruled is None else submission.overruled
            row[6].value = submission.written if row[5].value == 7 else step
        book.save(path)
        self.sheets.append(path)
        self.import_a_sheet(path)

    def import_a_sheet(self, path=None):
        if self.sheets and (path := path or self.chance.choice(self.sheets)):
            if self.maybe_killed(lambda: self.term.run("import", path)):
                self.check()
            with suppress(CardclassError):
                self.term.run("import", path)

    def copy(self):
        """As `cp -r course/* new/` does."""
        target = self.term.folder / f"copy{next(self.numbers)}" / "course"
        return Term(shutil.copytree(self.term.course, target, ignore=shutil.ignore_patterns(".*")))

    def move(self):
        self.backups.append(self.term.course)
        self.term = self.copy()

    def restore(self, term, names):
        backup = self.chance.choice(self.backups)
        for name in (each for each in names if (backup / each).exists()):
            if (backup / name).is_dir():
                shutil.rmtree(term.course / name, ignore_errors=True)
                shutil.copytree(backup / name, term.course / name)
            else:
                shutil.copy(backup / name, term.course)

    def restore_the_gradebook(self):
        self.restore(self.term, ["gradebook.db", *self.chance.sample(["autograded", "grades"], 1)])

    def restore_in_a_copy(self):
        """These hold the class back for good, so the term goes on without them."""
        copy = self.copy()
        self.restore(copy, [self.chance.choice(["cardclass.db", "submitted", "attempts"])])
        if self.chance.random() < 0.2:
            (copy.course / "cardclass.db").unlink()
        self.check(copy)
        with suppress(CardclassError):
            copy.grade()
        self.check(copy)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")
@pytest.mark.filterwarnings("ignore:This process.*is multi-threaded")
@pytest.mark.parametrize("seed", range(int(os.environ.get("CARDCLASS_TERMS", "8"))))
def test_each_uploaded_grade_is_right_or_that_student_is_left_out(term, seed):
    t = RandomTerm(term, seed)
    for day in range(1, 7):
        t.hand_in(day)
    t.grade()
    t.move()
    acts = [t.grade] * 3 + [t.fill_a_sheet] * 2 + [t.import_a_sheet, t.undo, t.move]
    acts += [t.restore_the_gradebook, t.restore_in_a_copy]
    for day in range(7, 27):
        t.hand_in(day)
        t.chance.choice(acts)()
        if t.chance.random() < 0.5:
            t.check()
    # Holding everyone back would pass so far, but a person can always finish the job.
    t.grade()
    t.fill_a_sheet(share=1)
    t.term.run("confirm", "--all")
    assert t.check().keys() == t.right_grades(t.given).keys()
