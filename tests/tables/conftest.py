import shutil

import nbformat
import pytest

from tests.browser import chromium, jupyter_lab
from tests.tables.support import BANK

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """The hall of fame is kept in the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A student's folder, with the checks of an instructor's own assignment in it."""
    folder = tmp_path_factory.mktemp("workbook")
    shutil.copytree(BANK, folder, dirs_exist_ok=True)
    return folder


@pytest.fixture(scope="module")
def open_notebook(folder):
    with chromium() as browser, jupyter_lab(folder) as lab:
        yield lambda name: lab.open(browser, name, width=700)


@pytest.fixture(scope="module")
def notebook(folder, open_notebook):
    cells = [nbformat.v4.new_code_cell(id=name) for name in ("code", "table")]
    cells[0].metadata["jupyter"] = {"source_hidden": True}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), folder / "tables.ipynb")
    return open_notebook("tables.ipynb")
