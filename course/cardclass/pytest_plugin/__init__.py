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
    request = config.getoption("--cardclass")
    if request is None:
        return
    from cardclass import catalog
    from cardclass.checking.declare import Check
    from cardclass.display.replay import offer_replays
    from cardclass.errors import CardclassError
    from cardclass.marking.overwrites import judge_file
    from cardclass.marking.search import explain_failures
    from cardclass.pytest_plugin.items import Collector
    from cardclass.results import Report
    from cardclass.runtime.loading import Watch
    from cardclass.runtime.reading import read_handin

    assignment_id, _, filename = request.partition("=")
    path = Path(filename or f"{assignment_id}.ipynb")
    course = config.getoption("--cardclass-course")
    try:
        suite = catalog.suite_for(assignment_id, path, course)
        handin = read_handin(path)
        judged = judge_file(suite, handin, suite.limits, Watch())
    except CardclassError as error:
        raise pytest.UsageError(f"{path}: {error}") from None

    def mark(check: Check) -> Report:
        report = judged.judge.report([check])
        explain_failures(report, judged.judge, handin, judged.loaded.code, judged.watch)
        offer_replays(report, path, course)
        return report

    config.pluginmanager.register(Collector(suite, mark))
