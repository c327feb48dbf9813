import csv
import io
import zipfile

import pytest

from tests.integrations.conftest import uv
from tests.support import ROOT, cardclass

pytestmark = [pytest.mark.installs, pytest.mark.slow]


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


def test_the_bundle_and_the_kit_take_each_others_place(install, awkward_folder):
    bundle = awkward_folder / "bundle"
    assert cardclass("release", bundle).returncode == 0
    run, home = install(ROOT), awkward_folder / "environment"

    def ours():
        return sorted(path.name.partition("-")[0] for path in home.glob("lib/*/*/cardclass*"))

    assert run("play", "playlist", stdin=b"4\n").returncode == 0
    uv("pip", "install", "--python", home, bundle)
    assert ours() == ["cardclass", "cardclass"]  # the package, and its one record
    assert list(home.rglob("cardclass.json")) == []
    assert b"--from" in run("play", "playlist").stderr

    uv("pip", "install", "--python", home, ROOT)
    assert run("play", "playlist", stdin=b"4\n").returncode == 0
    assert list(home.glob("lib/*/*/cardclass/lessons")) == []
    uv("pip", "uninstall", "--python", home, "cardclass")
    assert ours() == []
