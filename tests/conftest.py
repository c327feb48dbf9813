import shutil

import pytest
from hypothesis import HealthCheck, settings

from cardclass_grader.grading.prepare import init
from tests.grading.term import Term, make_course, reports_of, reuse_reports
from tests.support import use_the_public_seed

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def blank_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank") / "course"
    init(folder)
    use_the_public_seed(folder)
    return folder


@pytest.fixture
def course(blank_course, tmp_path):
    return shutil.copytree(blank_course, tmp_path / "course")


@pytest.fixture(scope="session")
def tiny_course(tmp_path_factory):
    folder = make_course(tmp_path_factory.mktemp("tiny") / "course")
    return folder, reports_of(folder)


@pytest.fixture
def term(tiny_course, tmp_path, monkeypatch):
    folder, reports = tiny_course
    reuse_reports(monkeypatch, reports)
    term = Term(shutil.copytree(folder, tmp_path / "course"))
    term.settings()
    return term
