"""What students get of a course agrees with how they are marked, and holds no secret."""

import json
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from cardclass import catalog
from cardclass.errors import CardclassError
from cardclass_grader.integrations.bundle.folder import write_release
from tests import samples
from tests.grading.support import nbgrader, slipped_notebook, write_files
from tests.integrations.course import (
    BANK,
    EDIT,
    STEP_OFF,
    make_course,
    secrets_in,
    total,
    visible_results,
)
from tests.support import cardclass

WORK = {
    "blackjoker": samples.notebook_bytes(slipped_notebook("blackjoker")).decode(),
    "bank": BANK.replace("self.balance -= amount", "self.balance -= amount - 1"),
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The course, its bundle, and what `release` said."""
    folder = tmp_path_factory.mktemp("published")
    ran = cardclass("release", folder / "bundle", "--course", make_course(folder / "course"))
    assert ran.returncode == 0, ran.stderr
    return folder / "course", folder / "bundle", ran.stdout.decode()


@pytest.fixture(scope="module")
def graded(released):
    """The visible checks' results in `grade`, for each piece of WORK."""
    course, found = released[0], {}
    for name, text in WORK.items():
        write_files(course, {f"submitted/sample/{name}/{name}.ipynb": text})
        assert cardclass("grade", name, "--course", course).returncode == 0
        found[name] = visible_results(course, name)
    return found


def test_it_has_the_courses_lessons_and_only_those(released):
    _, bundle, _ = released
    notebooks = {path.name: path.read_text("utf-8") for path in bundle.rglob("*.ipynb")}
    assert sorted(notebooks) == ["bank.ipynb", "blackjoker.ipynb", "start-here.ipynb"]
    assert EDIT in notebooks["blackjoker.ipynb"]
    links = re.findall(r"\]\(([\w/-]+\.ipynb)\)", "".join(notebooks.values()))
    assert set(links) - {"start-here.ipynb"} == {"blackjoker.ipynb", "bank/bank.ipynb"}


def test_no_secret_goes_out_and_what_is_held_back_is_named(released):
    course, bundle, said = released
    assert secrets_in(bundle) == [] and len(secrets_in(course)) > 8
    left_out = re.findall(r"(\S+) is left out", said)
    assert sorted(left_out) == [
        *("backup.gz", "bank.ipynb.bak", "class.csv", "key.pdf", "mine.py", "sample_io/old.py")
    ]
    assert list(bundle.rglob("photo.png"))
    assert "not cardclass's: exam" in said and "already earns" not in said


@pytest.mark.installs
def test_the_bundle_gives_the_visible_marks_of_grade(released, graded, install, awkward_folder):
    run = install(released[1])
    assert b'".[lab]"' in run("lab").stderr
    workbook = awkward_folder / "workbook"
    assert (workbook / "scores.txt").is_file() and (workbook / "bank/bank.ipynb").is_file()
    assert not [*workbook.rglob("*.marking.json"), *workbook.rglob("*_checks.py")]
    for name, text in WORK.items():
        (awkward_folder / f"{name}.ipynb").write_text(text, encoding="utf-8")
        said = run("check", name, f"{name}.ipynb").stdout.decode()
        assert re.search(rf"^Total +{total(graded[name])}$", said, re.MULTILINE), said
        assert ("not marked in your course" in said) == (name == "blackjoker")
    assert b"Goodbye" in run("play", "bank", "--from", "bank.ipynb", stdin=b"q\n").stdout
    run("lab", "--fresh", "bank")
    assert (workbook / "bank/bank-fresh.ipynb").is_file()


def test_cells_agree_with_grade_after_the_exchange(released, graded, tmp_path):
    course = released[0]
    nbgrader(course, "generate_assignment", "blackjoker", "--force")
    nbgrader(course, "release_assignment", "blackjoker")
    exchange = ["--course", "course", f"--Exchange.root={course / 'exchange'}"]
    nbgrader(tmp_path, "fetch_assignment", "blackjoker", *exchange)
    notebook = nbformat.reads(WORK["blackjoker"], as_version=4)
    notebook.cells = [c for c in notebook.cells if re.match("start|answer-|check-|summary$", c.id)]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path / "blackjoker"}}).execute()
    shown = {cell.id: cell.outputs[-1].data for cell in notebook.cells if cell.get("outputs")}
    for step in {result["step"] for result in graded["blackjoker"]}:
        results = [result for result in graded["blackjoker"] if result["step"] == step]
        assert total(results) in shown[f"check-{step}"]["text/html"]
    assert total(graded["blackjoker"]) in shown["summary"]["text/html"]
    for cell in ("start", f"check-{STEP_OFF}", "summary"):
        assert "not marked in your course" in shown[cell]["text/html"]
    assert catalog.visible_suite("blackjoker", tmp_path / "blackjoker").limits.steps == 150_000


def test_publishing_again_follows_the_course_and_warns_of_an_answer_left_in(released, tmp_path):
    course, bundle = (shutil.copytree(old, tmp_path / old.name) for old in released[:2])
    shutil.rmtree(course / "source/blackjoker")
    (course / "cardclass.toml").write_text("")
    lesson = json.loads(BANK)
    answer = next(cell for cell in lesson["cells"] if "class Account" in "".join(cell["source"]))
    spare = {**answer, "id": "spare", "metadata": {}}
    spare["source"] = [line for line in answer["source"] if "SOLUTION" not in line]
    lesson["cells"].append(spare)
    write_files(course, {"source/bank/bank.ipynb": json.dumps(lesson)})
    ran = cardclass("release", bundle, "--course", course)
    assert b"already earns all the marks of \xe2\x80\x9cStep 1" in ran.stdout, ran
    assert not (bundle / "lessons/blackjoker.ipynb").exists()
    assert json.loads((bundle / "lessons/bank/bank.marking.json").read_bytes())["points"] == {}


def test_a_folder_that_is_no_course_is_refused(tmp_path):
    ran = cardclass("release", tmp_path / "out", "--course", tmp_path)
    assert ran.returncode == 2 and b"cardclass init" in ran.stderr and not any(tmp_path.iterdir())


def test_a_release_replaces_only_its_own_unchanged_files(tmp_path):
    write_release(tmp_path, {"a": b"1", "old/b": b"1"})
    killed = {"old/.b.part": "half", "..cardclass-release.json.part": "half"}
    write_files(tmp_path, {".git/HEAD": "kept", **killed})
    write_release(tmp_path, {"a": b"2"})
    assert not (tmp_path / "old").exists() and (tmp_path / ".git/HEAD").exists()
    (tmp_path / "a").write_bytes(b"work")
    with pytest.raises(CardclassError, match="holds a,"):
        write_release(tmp_path, {"a": b"3"})
    assert (tmp_path / "a").read_bytes() == b"work"


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 2}', '{"format": 1, "points": {"a": "2"}, "off": []}']
)
def test_a_damaged_scheme_is_named(text, tmp_path):
    (tmp_path / "playlist.marking.json").write_text(text)
    with pytest.raises(CardclassError, match=r"playlist\.marking\.json"):
        catalog.visible_suite("playlist", tmp_path)
