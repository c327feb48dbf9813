"""A course on a machine that has other accounts, such as a JupyterHub."""

import os
import re
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from cardclass.catalog import LESSONS
from cardclass_grader.course import access
from cardclass_grader.course.lessons import source_notebook, student_copy_text
from tests.grading.support import write_files
from tests.grading.term import A, Term, make_course, work
from tests.support import cardclass, run

pwd = pytest.importorskip("pwd")

SHARED = {"nbgrader_config.py": "c.CourseDirectory.groupshared = True\n"}
LINK = re.compile(r"\]\(([^)#]+\.ipynb)")


@pytest.fixture
def on_a_hub(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/sample/")


@pytest.fixture
def machine(monkeypatch):
    """An open folder with a closed kit, on a machine with a student and a colleague."""
    groups = {"sample-student": 60001, "sample-colleague": os.getgid()}
    users = [
        (name, "", 60001 + n, groups[name], "", "", "/bin/sh") for n, name in enumerate(groups)
    ]
    monkeypatch.setattr(pwd, "getpwall", lambda: [*map(pwd.struct_passwd, users)])
    monkeypatch.setattr(os, "getgrouplist", lambda name, group: [group])
    before = os.umask(0o022)
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        top = Path(scratch).resolve()
        top.chmod(0o755)
        os.chown(top, -1, os.getgid())
        write_files(top / "kit", {"source/playlist.ipynb": "{}"}).chmod(0o700)
        monkeypatch.setattr(access, "SOURCES", top / "kit" / "source")
        monkeypatch.setattr(access, "find_spec", lambda name: None)
        yield top
    os.umask(before)


def init(course):
    return run("init", course, "start-here")


def follow_the_advice(said):
    command = re.search(r": (ch(mod|grp) .*)", said)[1].replace("GROUP", str(os.getgid()))
    subprocess.run(command, shell=True, check=True)


@pytest.mark.parametrize(
    ("files", "mode"), [({}, 0o700), (SHARED, 0o2770), ({"notes.txt": "mine"}, 0o755)]
)
def test_a_folder_that_was_made_for_the_course_is_closed_too(tmp_path, files, mode):
    (course := tmp_path / "course").mkdir()
    write_files(course, files).chmod(0o755)
    init(course)
    assert stat.S_IMODE(course.stat().st_mode) == mode


def test_init_says_who_can_read_the_course_and_how_to_close_it(machine):
    course = machine / "course"
    assert "No other account can read" in init(course)
    course.chmod(0o750)
    assert "! sample-colleague can read the course" in init(course)
    course.chmod(0o711)  # A file's name is easy to guess.
    said = init(course)
    assert "! Every account can read the course" in said
    follow_the_advice(said)
    assert "No other account can read" in init(course)


def test_init_says_who_can_read_the_installed_answers(machine):
    (machine / "kit").chmod(0o755)
    said = init(machine / "course")
    assert f"! Every account can read the answers and hidden checks in {machine}/kit" in said
    assert "can read the course" not in said


def test_groupshared_that_is_set_later_gets_the_command_that_lets_the_team_in(machine):
    init(course := machine / "course")
    write_files(course, SHARED)
    follow_the_advice(init(course))
    said = init(course)
    assert "shared with sample-colleague, who" in said and "!" not in said


def test_a_computer_with_one_user_hears_nothing_of_it(machine, monkeypatch):
    monkeypatch.setattr(pwd, "getpwall", list)
    (machine / "kit").chmod(0o755)
    assert "can read" not in init(machine / "course")
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/sample/")
    assert "Every account can read" in init(machine / "course")


@pytest.mark.slow
def test_no_command_advises_lab_on_a_hub(tmp_path, on_a_hub):
    term = Term(make_course(tmp_path / "course"))
    term.settings("points = { question = 5 }")
    download = term.zipped({"ann.ipynb": work(3, answer="Because.")})
    for said in (run("init", term.course, A), run("grade", A, download, "--course", term.course)):
        assert "Nbgrader > Formgrader" in said and "cardclass lab" not in said
    said = run("demo", tmp_path / "demo")
    assert "--to marking" in said and not re.search(r"cardclass lab\b", said)


def test_on_a_hub_lab_starts_no_server_and_copies_only_into_a_named_folder(tmp_path, on_a_hub):
    ran = cardclass("lab", "--version", cwd=tmp_path)
    assert ran.returncode == 2 and b"Assignment List" in ran.stderr
    assert list(tmp_path.iterdir()) == []
    ran = cardclass("lab", "mine", "--version", cwd=tmp_path)
    assert ran.stdout.endswith(b"Open mine/start-here.ipynb from the list of files.\n")
    write_files(tmp_path, SHARED | {"source/notes.txt": ""})
    assert b"Nbgrader > Formgrader" in cardclass("lab", ".", "--version", cwd=tmp_path).stderr


def test_lab_knows_a_course_whose_config_lies_in_the_home_folder(course, on_a_hub):
    (course / "nbgrader_config.py").unlink()
    ran = cardclass("lab", course, "--version")
    assert b"Nbgrader > Formgrader" in ran.stderr and not list(course.glob("*.ipynb"))


def test_a_lesson_links_to_others_only_where_they_lie_beside_it():
    assert [n for n in LESSONS if LINK.search(source_notebook(n).read_text("utf-8"))] == []
    linked = {link for lesson in LESSONS for link in LINK.findall(student_copy_text(lesson))}
    assert linked == {f"{lesson}.ipynb" for lesson in LESSONS}
