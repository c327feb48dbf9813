import os
import subprocess
import sys

import pytest


def uv(*arguments):
    command = [sys.executable, "-m", "uv", "--quiet", *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.fixture
def awkward_folder(tmp_path):
    folder = tmp_path / "Mes cours d'été"
    folder.mkdir()
    return folder


@pytest.fixture
def install(awkward_folder):
    """Installs into a new environment as pipx would, and returns a way to run the command there.

    Only `cardclass` is on PATH, and the locale is not UTF-8.
    """
    home, links = awkward_folder / "environment", awkward_folder / "bin"
    bare = {"PATH": str(links), "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    bare["HOME"] = str(awkward_folder)

    def run(*arguments, stdin=b"", program="cardclass"):
        command = [program if program == "cardclass" else home / "bin" / program, *arguments]
        return subprocess.run(
            command, input=stdin, env=bare, cwd=awkward_folder, capture_output=True, timeout=600
        )

    def install(package):
        uv("venv", "--python", sys.executable, home)
        uv("pip", "install", "--python", home / "bin" / "python", package)
        links.mkdir()
        (links / "cardclass").symlink_to(home / "bin" / "cardclass")
        return run

    if os.name != "posix":
        pytest.skip("lays the environment out as Linux and macOS do")
    return install
