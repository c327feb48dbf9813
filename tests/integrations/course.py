"""A course with an edited lesson, a step off, changed weights, an own assignment and secrets."""

import gzip
import io
import json
import shutil
import zipfile

from cardclass_grader.course.lessons import source_notebook
from tests import samples
from tests.grading.support import grades_in, write_files
from tests.support import ROOT, suite_of

EDIT = "Our class meets on Tuesdays."
STEP_OFF, REWEIGHTED, CHECK_OFF = "several-players", "card_as_text", "new_player"
HIDDEN = [check.id for check in suite_of("blackjoker").checks if check.hidden][:2]
SETTINGS = f"""
roster = "source/blackjoker/class.csv"
[limits]
steps = 150000
[assignments.blackjoker]
due = "2031-03-01 23:59 UTC"
off = ["{STEP_OFF}", "{CHECK_OFF}", "{HIDDEN[0]}"]
points = {{ {REWEIGHTED} = 7.5, {HIDDEN[1]} = 4 }}
extensions = {{ "sample-zq77" = 2 }}
[assignments.bank.points]
deposit = 9
"""
BANK = (ROOT / "docs/examples/source/bank/bank.ipynb").read_text(encoding="utf-8")
SECRETS = [
    *("sample-zq77", "2031-03-01", "ten_of_clubs", "whole_balance", "The exam's own text"),
    *("self.balance += amount", "BEGIN SOLUTION", "BEGIN MARK SCHEME"),
]


def make_course(folder):
    shutil.copytree(ROOT / "docs/examples", folder)
    lesson = json.loads(source_notebook("blackjoker").read_bytes())
    lesson["cells"][0]["source"].append(f"\n\n{EDIT}")
    files = {
        "cardclass.toml": SETTINGS,
        "source/blackjoker/blackjoker.ipynb": json.dumps(lesson),
        "source/blackjoker/scores.txt": "A file that the edited lesson reads.\n",
        "source/exam/exam.txt": "The exam's own text",
        # What an instructor leaves lying beside a lesson, and nbgrader would hand out.
        "source/blackjoker/class.csv": "id,name\nsample-zq77,Al\n",
        "source/blackjoker/mine.py": samples.answer_code(samples.worked_notebook("blackjoker")),
        "source/bank/bank.ipynb.bak": BANK,
        "source/bank/backup.gz": gzip.compress(BANK.encode()),
        "source/bank/key.pdf": b"%PDF-1.7",
        "source/bank/photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "source/bank/sample_io/old.py": (folder / "checks/bank/test_hidden.py").read_text(
            encoding="utf-8"
        ),
    }
    return write_files(folder, files)


def contents(folder):
    """Each file's name and bytes, also of those inside wheels."""
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        name, data = path.relative_to(folder).as_posix(), path.read_bytes()
        if path.suffix == ".whl":
            wheel = zipfile.ZipFile(io.BytesIO(data))
            yield from ((f"{name}/{inner}", wheel.read(inner)) for inner in wheel.namelist())
        else:
            yield name, data


def secrets_in(folder):
    hidden = [check for check in suite_of("blackjoker").checks if check.hidden]
    secrets = [*SECRETS, *(f'"{name}"' for name in HIDDEN)]
    secrets += [f"def {check.function.__name__}(student" for check in hidden]
    files = contents(folder)
    return [(name, word) for name, data in files for word in secrets if word.encode() in data]


def visible_results(course, assignment):
    """What `grade` found for the student `sample`."""
    (sample,) = (grade for grade in grades_in(course, assignment) if grade.file)
    return [vars(result) for result in sample.report.results if not result.hidden]


def total(results):
    earned = sum(result["points"] for result in results if result["status"] == "passed")
    return f"{earned:g} of {sum(result['points'] for result in results):g}"
