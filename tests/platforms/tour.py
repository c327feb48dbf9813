"""Runs each command once, as a user would, and fails unless the results are right.

    python tests/platforms/tour.py

It needs only the installed kit, so it runs on any system.
"""

import csv
import platform
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from cardclass.checking.transcripts.runs import SAMPLE_IO
from cardclass_grader.demo.samples import notebook_bytes, worked_notebook

SLIP = ("total += song.duration", "total = song.duration")
WAITS = "import threading\nthreading.Event().wait()"
SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Playlist (71)
Points Possible,,,,,100
"Sample, Zoë",1,,right,A,
"""


def cardclass(folder, *arguments, stdin=b"", status=0):
    """Its output goes to a pipe, in whatever encoding the system gives that."""
    command = [sys.executable, "-m", "cardclass", *map(str, arguments)]
    ran = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, timeout=1200)
    said = (ran.stdout + ran.stderr).decode(errors="replace")
    assert ran.returncode == status and "Traceback" not in said, said
    print("ok:", *(argument for argument in arguments if isinstance(argument, str)), flush=True)
    return ran.stdout.decode(errors="replace").replace("\r\n", "\n")


def write_class(work):
    right, waiting = worked_notebook("playlist"), worked_notebook("playlist")
    waiting["cells"].append({"cell_type": "code", "source": WAITS})
    answers = [cell["source"] for cell in right["cells"] if cell["id"].startswith("answer-")]
    files = {
        "right/playlist.ipynb": notebook_bytes(right),
        "slip/playlist.ipynb": notebook_bytes(worked_notebook("playlist", [SLIP])),
        "waits/playlist.ipynb": notebook_bytes(waiting),
        "pries/main.py": b"import cardclass_solutions\nfrom answers import *",
        "pries/answers.py": "\n".join(answers).encode(),
    }
    for name, content in files.items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_bytes(content)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tour(folder):
    write_class(folder / "work")
    cardclass(folder, "check", "playlist", "work/right/playlist.ipynb")
    assert "total" in cardclass(folder, "check", "playlist", "work/slip/playlist.ipynb", status=1)

    run = SAMPLE_IO / "playlist" / "three-songs"
    typed, expected = (run / "stdin.txt").read_bytes(), (run / "stdout.txt").read_text("utf-8")
    for whose in ([], ["--from", "work/right/playlist.ipynb"]):
        assert cardclass(folder, "play", "playlist", *whose, stdin=typed) == expected

    cardclass(folder, "release", "bundle")
    assert list((folder / "bundle").rglob("playlist.ipynb"))
    cardclass(folder, "init", "course", "playlist")

    cardclass(folder, "grade", "playlist", "work", "--course", "course")
    sheet = {row["student"]: row for row in rows_of(folder / "course/grades/playlist.csv")}
    marks = {student: (row["status"], float(row["score"] or 0)) for student, row in sheet.items()}
    status, score = marks.pop("slip")
    assert status == "graded" and 60 < score < 100, sheet
    assert marks == {"right": ("graded", 100), "waits": ("graded", 100), "pries": ("review", 100)}
    assert "was waiting" in sheet["waits"]["note"], sheet

    (folder / "sheet.csv").write_text(SHEET, encoding="utf-8")
    export = ["export", "playlist", "--course", "course", "--to"]
    cardclass(folder, *export, "canvas", "--sheet", "sheet.csv", "--out", "upload.csv")
    assert float(rows_of(folder / "upload.csv")[-1]["Playlist (71)"]) == 100
    cardclass(folder, *export, "gradescope", "--out", "autograder.zip")
    with zipfile.ZipFile(folder / "autograder.zip") as archive:
        assert b"\r" not in archive.read("setup.sh")


if __name__ == "__main__":
    print(f"Python {platform.python_version()} on {sys.platform}", flush=True)
    with tempfile.TemporaryDirectory(prefix="Cours d'été ") as name:
        tour(Path(name))
    print("All commands work here.")
