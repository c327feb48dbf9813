"""Each check as a test of pytest's."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from cardclass.feedback.display.text import finding_text
from cardclass.plain_tests.collection import run_pytest
from cardclass.results import Report, Result


class CheckItem(pytest.Item):
    result: Result

    def setup(self) -> None:
        # In the set-up, so that pytest calls a faulty check an error, and not a failure.
        if self.result.finding and self.result.status == "broken":
            fault = self.result.finding.fault
            pytest.fail(f"The check {self.result.id} is faulty: {fault}", pytrace=False)

    def runtest(self) -> None:
        if self.result.finding:
            message = f"{self.result.claim}\n{finding_text(self.result.finding)}"
            if self.result.status == "skipped" or self.result.second_try:
                pytest.skip(message)
            pytest.fail(message, pytrace=False)

    def reportinfo(self) -> tuple[str, int, str]:
        return self.nodeid.partition("::")[0], 0, self.result.claim


@dataclass(eq=False)
class Collector:
    """A plugin that collects a report's results in place of any other tests."""

    report: Report

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        items: list[pytest.Item] = []
        for check in self.report.results:
            nodeid = f"{self.report.assignment}::{check.step}::{check.id}"
            item = CheckItem.from_parent(session, name=check.id, nodeid=nodeid)
            item.result = check
            item.extra_keyword_matches.update([check.step, "hidden" if check.hidden else "visible"])
            items.append(item)
        hook = session.config.hook
        hook.pytest_collection_modifyitems(session=session, config=session.config, items=items)
        session.items, session.testscollected = items, len(items)
        hook.pytest_collection_finish(session=session)
        return True


def write_junit(report: Report, path: Path) -> None:
    """Have pytest write a finished report as JUnit XML."""
    arguments = ["--noconftest", "-pno:terminal", "-pno:cacheprovider", f"--junitxml={path}"]
    run_pytest(arguments, [Collector(report)])
