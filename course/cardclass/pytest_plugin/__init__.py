"""Lets pytest itself run the checks: `pytest --cardclass blackjoker=blackjoker.ipynb`.

pytest loads this for every project in the environment, so it imports nothing until it is asked.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--cardclass",
        metavar="ASSIGNMENT=FILE",
        help="run an assignment's visible checks on a notebook or Python file",
    )
    parser.addoption(
        "--cardclass-course",
        metavar="DIR",
        type=Path,
        help="run the hidden checks and this course's own as well",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(points): what cardclass gives for this test")
    config.addinivalue_line("markers", "step(id): the step of a cardclass lesson that it counts in")
    request = config.getoption("--cardclass")
    if request is None:
        return
    from cardclass import catalog
    from cardclass.errors import CardclassError
    from cardclass.feedback.display.commands import offer_replays
    from cardclass.marking.files import mark_submission
    from cardclass.pytest_plugin.items import Collector
    from cardclass.runtime.reader import read_submission

    assignment_id, _, filename = request.partition("=")
    path = Path(filename or f"{assignment_id}.ipynb")
    course = config.getoption("--cardclass-course")
    try:
        suite = catalog.suite_for(assignment_id, path, course)
        report = mark_submission(suite, read_submission(path))
    except CardclassError as error:
        raise pytest.UsageError(f"{path}: {error}") from None
    offer_replays(report, path, course)
    config.pluginmanager.register(Collector(report))
