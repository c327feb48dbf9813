import shutil

import pytest

from cardclass_grader.grading.preparing import init


@pytest.fixture(scope="session")
def blank_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank") / "course"
    init(folder)
    return folder


@pytest.fixture
def course(blank_course, tmp_path):
    return shutil.copytree(blank_course, tmp_path / "course")
