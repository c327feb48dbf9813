"""Getting Pyodide, from stand-ins for npm and for the release, and the warning about imports."""

import io
import os
import tarfile

import pytest

from cardclass.errors import CardclassError
from cardclass_grader.integrations.site import pyodide
from cardclass_grader.integrations.site.imports import unmet_imports
from tests.integrations.site import serve

NAMES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", pyodide.LOCK)


def archive(version=pyodide.PYODIDE_VERSION, names=NAMES, packing="bz2"):
    packed, content = io.BytesIO(), f'version = "{version}"'.encode()
    with tarfile.open(fileobj=packed, mode=f"w:{packing}") as tar:
        for name in (*names, "../other"):
            member = tarfile.TarInfo(f"pyodide/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture(autouse=True)
def release(tmp_path, monkeypatch):
    """Where the stand-in for Pyodide's release goes. There is no cache and no npm."""
    monkeypatch.setattr(pyodide, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serve(tmp_path) as host:
        monkeypatch.setattr(pyodide, "RELEASE", f"{host.url}core.tar.bz2")
        yield tmp_path / "core.tar.bz2"


def test_without_npm_it_comes_from_the_release_once(release):
    said = []
    release.write_bytes(archive())
    core = pyodide.pyodide_core(None, said.append)
    assert set(core) == set(NAMES) and said[-1].endswith("MB")
    release.unlink()
    assert pyodide.pyodide_core(None, said.append) == core


@pytest.mark.parametrize(
    "damaged",
    [archive()[:60], archive(f'{pyodide.PYODIDE_VERSION}" and other code')],
    ids=["cut", "changed"],
)
def test_a_damaged_cache_is_replaced(damaged, release, tmp_path):
    release.write_bytes(archive())
    core = pyodide.pyodide_core(release, print)
    [cached] = (tmp_path / "cache").glob("*.gz")
    cached.write_bytes(damaged)
    assert pyodide.pyodide_core(None, print) == core and cached.read_bytes() != damaged


@pytest.mark.skipif(os.name != "posix", reason="npm's stand-in is a shell script")
def test_with_no_network_it_says_what_is_missing(tmp_path):
    (tmp_path / "npm").write_text("#!/bin/sh\necho npm error code ENOTFOUND >&2; exit 1")
    (tmp_path / "npm").chmod(0o755)
    with pytest.raises(CardclassError, match=r"(?s)needs Pyodide.*ENOTFOUND.*404.*--pyodide"):
        pyodide.pyodide_core(None, print)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (archive("0.27.0"), "another version"),
        (archive(names=NAMES[1:]), "holds no pyodide.mjs"),
        (archive()[:-40], "not a whole"),
        (archive(packing="gz")[:-4], "not a whole"),
        (archive(packing="gz")[:-8] + bytes(8), "not a whole"),
        (b"<html>Sign in</html>", "not a whole"),
        (b"", "not a whole"),
    ],
    ids=["old", "lacking", "cut", "cut at the end", "wrong checksum", "page", "empty"],
)
def test_a_wrong_file_is_refused(content, says, release):
    release.write_bytes(content)
    with pytest.raises(CardclassError, match=says):
        pyodide.pyodide_core(release, print)


def test_a_library_that_the_site_lacks_is_named():
    code = b'"""\nimport this one first\n"""\nimport os, numpy as np\n'
    code += b"from scipy.stats import t\nimport own"
    [warning] = unmet_imports({"bank/plots.py": code, "bank/own.py": b"import json"}, {})
    assert warning.startswith("bank/plots.py imports numpy, scipy, which")


def test_a_file_beside_a_lesson_that_is_no_whole_notebook_is_passed_over():
    assert unmet_imports({"bank/cut.ipynb": b'{"cells": [', "bank/__init__.py": b""}, {}) == []
