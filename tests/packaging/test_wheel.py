import csv
import io
import zipfile

import pytest

from tests.marking import ROOT
from tests.packaging.conftest import uv

pytestmark = pytest.mark.installs


def test_the_wheel_runs_the_demo_outside_the_checkout(install, awkward_folder):
    uv("build", "--wheel", "--out-dir", awkward_folder, ROOT)
    wheel = next(awkward_folder.glob("*.whl"))
    shipped = zipfile.ZipFile(wheel).namelist()
    assert sorted(name.rpartition("/")[2] for name in shipped if name.endswith(".toml")) == [
        *("answers.toml", "mistakes.toml", "own_ways.toml"),  # the demo's
        "settings_template.toml",
    ]
    assert any(name.endswith("jupyter_server_config.d/cardclass.json") for name in shipped)
    run = install(wheel)
    ran = run("demo", "démo")

    assert ran.returncode == 0, ran.stderr
    [sheet] = (awkward_folder / "démo").rglob("grades/blackjoker.csv")
    rows = list(csv.DictReader(io.StringIO(sheet.read_text(encoding="utf-8-sig"))))
    scores = {float(row["score"]) for row in rows if row["score"]}
    assert 100 in scores and len(scores) > 3

    # Installed, the reference lies beside the packages that students' code may import.
    (awkward_folder / "class").mkdir()
    (awkward_folder / "class" / "sample.py").write_text(
        "import click, pathlib\n"
        "packages = pathlib.Path(click.__file__).parent.parent\n"
        "answers = (packages / 'cardclass_solutions' / 'playlist.py').read_text()\n"
        "exec(answers.replace('from cardclass', '#'))"
    )
    assert run("grade", "playlist", "class", "--course", "course").returncode == 0
    grades = (awkward_folder / "course" / "grades" / "playlist.csv").read_text(encoding="utf-8-sig")
    [row] = csv.DictReader(io.StringIO(grades))
    assert (row["status"], float(row["score"])) == ("review", 0)
