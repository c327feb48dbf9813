"""Each system's download and sheet for one small class, made up for these tests.

The class has accents, a comma in a name, two namesakes, a resubmission, a text-only entry and a
student who handed nothing in. `full`, `part` and `blank` are the contents of three notebooks.
"""

import csv
import io
import re
import zipfile


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def canvas_download(full, part, blank):
    return {
        "núñezjosé_101_9001_playlist.ipynb": full,
        "leesam_102_9002_playlist.ipynb": part,
        "leesam_103_9003_playlist.ipynb": blank,
        "obrienpat_104_9004_playlist.ipynb": blank,
        "obrienpat_LATE_104_9010_playlist-1.ipynb": full,
        "textonlytia_105_text.html": "<p>I will send it tomorrow.</p>",
        "rubric.txt": "not a submission",
    }


def moodle_download(full, part, blank):
    return {
        "José Núñez_101_assignsubmission_file/playlist.ipynb": full,
        "Sam Lee_102_assignsubmission_file_/playlist.ipynb": part,
        "Sam Lee_103_assignsubmission_file_playlist.ipynb": blank,
        "Pat O'Brien, Jr._104_assignsubmission_file/work/playlist (1).ipynb": full,
        "Tia Textonly_105_assignsubmission_onlinetext/onlinetext.html": "<p>Tomorrow.</p>",
        "rubric.txt": "not a submission",
    }


def blackboard_download(full, part, blank):
    files = {"rubric.txt": "not a submission"}
    for user, name, day, content in [
        ("j_nunez", "José Núñez", 1, full),
        ("slee1", "Sam Lee", 1, part),
        ("slee2", "Sam Lee", 1, blank),
        ("pobrien", "Pat O'Brien, Jr.", 1, blank),
        ("pobrien", "Pat O'Brien, Jr.", 2, full),
        ("ttext", "Tia Textonly", 1, None),
    ]:
        stem = f"Lab_1 Playlist_{user}_attempt_2027-03-0{day}-18-30-00"
        files[f"{stem}.txt"] = f"Name: {name} ({user})\r\nAssignment: Lab_1 Playlist\r\n"
        if content is not None:
            files[f"{stem}_playlist.ipynb"] = content
    return files


# Each sheet has a gap, {0} to {3}, for the mark of each of the first four students.
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Lab 1: Playlist (71),Playlist Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Núñez, José",101,0071,jnunez,A,4.50,{0},90
"Lee, Sam",102,0072,slee1,A,EX,{1},
"Lee, Sam",103,0073,slee2,B,,{2},
"O'Brien, Pat, Jr.",104,0074,pobrien,B,3.00,{3},60
"Textonly, Tia",105,0075,ttext,B,,,
"Absent, Abe",106,0076,aabsent,B,,,
"Student, Test",199,,f00d,A and B,,,
"""

MOODLE_SHEET = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (grade)","Feedback comments"
"Participant 101","José Núñez",jnunez@example.edu,Submitted,{0},20.00,Yes,-,
"Participant 102","Sam Lee",slee1@example.edu,Submitted,{1},20.00,Yes,-,"Two
lines, ""quoted\"""
"Participant 103","Sam Lee",slee2@example.edu,Submitted,{2},20.00,Yes,-,
"Participant 104","Pat O'Brien, Jr.",pobrien@example.edu,Submitted,{3},20.00,Yes,-,
"Participant 105","Tia Textonly",ttext@example.edu,Submitted,,20.00,Yes,-,
"Participant 106","Abe Absent",aabsent@example.edu,"No submission",,20.00,Yes,-,
"""

BLACKBOARD_SHEET = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 25 Score] |69"\t\
"Lab_1 Playlist [Total Pts: 20 Score] |71"
"Núñez"\t"José"\t"j_nunez"\t"0071"\t"4.50"\t"{0}"
"Lee"\t"Sam"\t"slee1"\t"0072"\t""\t"{1}"
"Lee"\t"Sam"\t"slee2"\t"0073"\t""\t"{2}"
"O'Brien, Jr."\t"Pat"\t"pobrien"\t"0074"\t"3.00"\t"{3}"
"Textonly"\t"Tia"\t"ttext"\t"0075"\t""\t""
"Absent"\t"Abe"\t"aabsent"\t"0076"\t""\t""
"""

DOWNLOADS = {
    "canvas": canvas_download,
    "moodle": moodle_download,
    "blackboard": blackboard_download,
}
SHEETS = {"canvas": CANVAS_SHEET, "moodle": MOODLE_SHEET, "blackboard": BLACKBOARD_SHEET}
ENCODINGS = {"canvas": "utf-8", "moodle": "utf-8-sig", "blackboard": "utf-16"}
NUMBERS = ["101", "102", "103", "104", "105", "106"]
IDS = {
    "canvas": NUMBERS,
    "moodle": NUMBERS,
    "blackboard": ["j_nunez", "slee1", "slee2", "pobrien", "ttext", "aabsent"],
}
NO_MARKS = ("",) * 4


def upload_text(system, marks):
    """The sheet with the marks, and without other assignments, totals and students."""
    lines = SHEETS[system].format(*marks).splitlines(keepends=True)
    text = "".join(line for line in lines if not re.search("Textonly|Absent|Student, Test", line))
    if system == "blackboard":
        rows = (line.split("\t") for line in text.splitlines())
        return "".join("\t".join(row[:4] + row[5:]) + "\n" for row in rows)
    if system == "canvas":
        out = io.StringIO()
        rows = ([*row[:5], row[6]] for row in csv.reader(io.StringIO(text)))
        csv.writer(out, lineterminator="\n").writerows(rows)
        return out.getvalue()
    return text


def upload_bytes(system, marks):
    return upload_text(system, marks).encode(ENCODINGS[system])


def sheet_bytes(system, marks=NO_MARKS):
    return SHEETS[system].format(*marks).encode(ENCODINGS[system])
