"""How downloads.tar.xz was made, in a checkout of 954fcbb: `python make_downloads.py FOLDER`.

Each folder that it makes has a course, and the downloads that were graded into it, in order.
"""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

RIGHT = Path("docs/examples/source/tally/tally.ipynb").read_bytes()
SLIP = RIGHT.replace(b"+= 1", b"= 1")
SETTINGS = """\
time_zone = "UTC"
roster = "roster.csv"
[assignments.tally]
due = "2027-03-01 23:59"
penalty_per_day = "10%"
"""
ROSTERS = {
    "canvas": "Student,ID,SIS Login ID,Section,Tally (7)\nPoints Possible,,,,10\n"
    + "".join(f'"Sample, {n}",{101 + at},{n.lower()},A,\n' for at, n in enumerate("ABCDEF")),
    "moodle": "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"
    "Participant 11,Ann Sample,ann@example.edu,Submitted,,10\n"
    "Participant 12,Bo Sample,bo@example.edu,Submitted - 2 days 1 hour late,,10\n"
    "Participant 13,Cy Sample,cy@example.edu,No submission,,10\n",
    "blackboard": "Last Name,First Name,Username,Tally [Total Pts: 10 Score] |7\n"
    "Sample,Ann,ann,\nSample,Bo,bo,\n",
}
DOWNLOADS = {
    "canvas": [
        {
            "samplea_101_9001_tally-1.ipynb": RIGHT,
            "samplea_101_9002_helper-1.py": b"x = 1",
            "sampleb_LATE_102_9003_tally.ipynb": RIGHT,
            "samplec_103_9004_tally.ipynb": SLIP,
            "sampled_104_9005_tally.ipynb": SLIP,
            "samplee_105_9006_tally.ipynb": b"cut off",
        },
        {"103.ipynb": RIGHT, "d.ipynb": RIGHT},
    ],
    "moodle": [
        {
            "Ann Sample_11_assignsubmission_file/tally.ipynb": SLIP,
            "Bo Sample_12_assignsubmission_file/tally.ipynb": RIGHT,
        },
        {"Ann Sample_11_assignsubmission_file/tally.ipynb": RIGHT},
    ],
    "blackboard": [
        {
            "Tally_ann_attempt_2027-03-01-10-00-00_tally.ipynb": SLIP,
            "Tally_ann_attempt_2027-03-03-10-00-00_tally.ipynb": RIGHT,
            "Tally_bo_attempt_2027-03-01-10-00-00_tally.ipynb": SLIP,
        }
    ],
}


def grade(course, *download):
    command = [sys.executable, "-m", "cardclass", "grade", "tally", *download, "--course", course]
    subprocess.run(command, check=True)


def make(folder, system):
    course = folder / "course"
    shutil.copytree("docs/examples/source", course / "source")
    subprocess.run([sys.executable, "-m", "cardclass", "init", course, "tally"], check=True)
    (course / "cardclass.toml").write_text(SETTINGS)
    (course / "roster.csv").write_text(ROSTERS[system])
    for number, files in enumerate(DOWNLOADS[system], start=1):
        with zipfile.ZipFile(folder / f"{number}.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        grade(course, folder / f"{number}.zip")
    if system == "canvas":
        (course / "submitted/105/tally/tally.ipynb").write_bytes(RIGHT)
        grade(course)


if __name__ == "__main__":
    for system in DOWNLOADS:
        make(Path(sys.argv[1], system), system)
