"""Formgrader's own handlers, each with what it needs to agree with `cardclass export`."""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import AuthenticatedFileHandler
from jupyter_server.utils import url_path_join
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from nbgrader.server_extensions.formgrader.handlers import SubmissionHandler

from cardclass.errors import CardclassError
from cardclass_grader.integrations.formgrader import actions
from cardclass_grader.integrations.formgrader.marking_page import MarkingPage
from cardclass_grader.store.gradebook import open_gradebook
from cardclass_grader.store.layout import Course, course_of
from cardclass_grader.store.names import as_typed
from cardclass_grader.store.notebooks import question_points, read_lesson

#: The routes whose rows have a student's total or the class's average.
_LISTS = ("assignments", "notebooks", "submission", "submitted_notebooks", "student")


def handlers(server: Any) -> list[tuple[Any, ...]]:
    own: list[tuple[Any, ...]] = []
    contents = server.contents_manager
    # A server that keeps its files elsewhere than on disk has a handler of its own.
    if contents.files_handler_class is AuthenticatedFileHandler:
        own.append((r"/files/(.*\.html)", _Feedback, contents.files_handler_params))
    if server.jpserver_extensions.get("nbgrader.server_extensions.formgrader"):
        own.append((r"/formgrader/submissions/([^/]+)/?", _MarkingPageHandler))
        own.append((actions.ROUTE, actions.ActionHandler))
        own += [
            (route, type(handler.__name__, (_Totals, handler), {}))
            for route, handler in apihandlers.default_handlers
            if route.removeprefix("/formgrader/api/").startswith(_LISTS)
        ]
    return [(url_path_join(server.base_url, route), *rest) for route, *rest in own]


def _follow_the_source(handler: Any) -> Course:
    """Formgrader cuts a mark down to the gradebook's maximum, so that must be today's."""
    course = course_of(handler.coursedir)
    for name in course.assignments():
        try:
            points = question_points(read_lesson(course.notebook("source", name)))
            with open_gradebook(course.gradebook, name) as gradebook:
                gradebook.set_points(points)
        except (CardclassError, OSError) as error:
            handler.log.warning("cardclass: %s", error)
    handler.gradebook.db.expire_all()
    return course


class _MarkingPageHandler(SubmissionHandler):  # type: ignore[misc]
    @property
    def exporter(self) -> MarkingPage:
        return MarkingPage(super().exporter, _follow_the_source(self), self.gradebook)


class _Totals(BaseApiHandler):  # type: ignore[misc]
    @property
    def api(self) -> Any:
        self._course = _follow_the_source(self)
        return super().api

    def write(self, chunk: Any) -> None:
        if self.get_status() == 200 and hasattr(self, "_course"):
            data, deductions = json.loads(chunk), self._deductions()
            for row in data if isinstance(data, list) else [data]:
                for key in filter(row.get, ("score", "average_score")):
                    row[key] = max(0, row[key] - deductions[row.get("id")])
                for key in filter(row.get, ("first_name", "last_name")):
                    row[key] = as_typed(row[key])
            chunk = json.dumps(data)
        super().write(chunk)

    def _deductions(self) -> dict[str | None, float]:
        by_id: dict[str | None, float] = defaultdict(float)
        for name in self._course.assignments():
            # `_follow_the_source` has logged the cause, and the list is of use without these.
            with suppress(CardclassError), open_gradebook(self._course.gradebook, name) as book:
                for key, amount in book.deductions().items():
                    by_id[key] += amount
        return by_id


class _Feedback(AuthenticatedFileHandler):
    """JupyterLab shows the class report from a blob, whose links carry no Referer."""

    def check_referer(self) -> bool:
        # The browser itself vouches for this header, which says what the Referer would have.
        is_own_page = self.request.headers.get("Sec-Fetch-Site") == "same-origin"
        page = Path(self.root, self.path_args[0])
        in_a_course = any((folder / ".cardclass").is_dir() for folder in page.parents)
        return (is_own_page and in_a_course) or super().check_referer()
