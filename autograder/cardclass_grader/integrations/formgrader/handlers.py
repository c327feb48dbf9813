"""Formgrader's own handlers, each with what it needs to agree with `cardclass export`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import AuthenticatedFileHandler
from jupyter_server.utils import url_path_join
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from nbgrader.server_extensions.formgrader.handlers import SubmissionHandler

from cardclass.errors import CardclassError
from cardclass_grader.course.database import Database
from cardclass_grader.course.gradebook import as_typed
from cardclass_grader.course.layout import Course, course_of
from cardclass_grader.course.notebooks import question_points, read_lesson
from cardclass_grader.course.reconcile import open_connection
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.integrations.formgrader import marking_page

#: The routes whose rows have a student's total or the class's average.
_LISTS = ("assignments", "notebooks", "submission", "submitted_notebooks", "student")
_NO_FRAMES = "frame-ancestors 'none'"


def handlers(server: Any) -> list[tuple[Any, ...]]:
    own: list[tuple[Any, ...]] = []
    contents = server.contents_manager
    # A server that keeps its files elsewhere than on disk has a handler of its own.
    if contents.files_handler_class is AuthenticatedFileHandler:
        own.append((r"/files/(.*\.html)", _Feedback, contents.files_handler_params))
    if server.jpserver_extensions.get("nbgrader.server_extensions.formgrader"):
        own.append((r"/formgrader/submissions/([^/]+)/?", _MarkingPageHandler))
        own.append((marking_page.ACTION_ROUTE, marking_page.ActionHandler))
        for route, handler in apihandlers.default_handlers:
            if route.removeprefix("/formgrader/api/").startswith(_LISTS):
                own.append((route, type(handler.__name__, (_Totals, handler), {})))
            elif handler in (apihandlers.GradeHandler, apihandlers.CommentHandler):
                own.append((route, type(handler.__name__, (_RollsBack, handler), {})))
    return [(url_path_join(server.base_url, route), *rest) for route, *rest in own]


def _each_assignment(handler: Any, act: Callable[[Course, Database], None]) -> None:
    """Formgrader's pages are of use without this, so a failure is only logged."""
    course = course_of(handler.coursedir)
    try:
        if (course.root / SETTINGS_FILE).is_file():
            with open_connection(course) as db:
                for name in db.assignments.names():
                    act(course, db.of(name))
    except (CardclassError, OSError) as error:
        handler.log.warning("cardclass: %s", error)


def _follow_the_source(handler: Any) -> None:
    """Formgrader cuts a mark down to the gradebook's maximum, so that must be today's."""

    def set_points(course: Course, db: Database) -> None:
        source = course.notebook("source", db.id)
        is_ours = source.is_file() and not db.state().is_plain
        points = question_points(read_lesson(source)) if is_ours else {}
        if not points.items() <= db.gradebook.points.items():
            with db.transaction():
                db.gradebook.set_points(points)

    _each_assignment(handler, set_points)
    handler.gradebook.db.expire_all()


class _MarkingPageHandler(SubmissionHandler):  # type: ignore[misc]
    @property
    def exporter(self) -> marking_page.MarkingPage:
        _follow_the_source(self)
        return marking_page.MarkingPage(super().exporter, course_of(self.coursedir), self.gradebook)


class _Totals(BaseApiHandler):  # type: ignore[misc]
    @property
    def api(self) -> Any:
        _follow_the_source(self)
        self._is_a_list = True
        return super().api

    def write(self, chunk: Any) -> None:
        if self.get_status() == 200 and hasattr(self, "_is_a_list"):
            data, corrections = json.loads(chunk), self._corrections()
            for row in data if isinstance(data, list) else [data]:
                for by_id in corrections:
                    for column, amount in by_id.get(row.get("id"), {}).items():
                        if row.get(column) is not None:
                            row[column] = max(0, round(row[column] + amount, 6))
                for key in filter(row.get, ("first_name", "last_name")):
                    row[key] = as_typed(row[key])
            chunk = json.dumps(data)
        super().write(chunk)

    def _corrections(self) -> list[dict[str, dict[str, float]]]:
        corrections = []

        def add(course: Course, db: Database) -> None:
            points = {student: owner.points for student, owner in db.owners.read().items()}
            corrections.append(db.gradebook.corrections(points))

        _each_assignment(self, add)
        return corrections


class _RollsBack(BaseApiHandler):  # type: ignore[misc]
    def on_finish(self) -> None:
        # After one save has failed, nbgrader's connection would refuse every request.
        if self.get_status() == 500:
            self.gradebook.db.rollback()


class _Feedback(AuthenticatedFileHandler):
    """JupyterLab shows the class report in a frame, from a blob, whose links carry no Referer."""

    def set_extra_headers(self, path: str) -> None:
        policy, folder = self.content_security_policy, Path(self.root, path).parent
        if _NO_FRAMES in policy and self._is_in_a_course():
            # A hub's default, since students' pages have its origin too. The sandbox stays, and
            # keeps whoever frames this page from reading it.
            policy = policy.replace(_NO_FRAMES, "frame-ancestors 'self'")
        elif folder.name == "grades" and (folder.parent / SETTINGS_FILE).is_file():
            # Else the links of a report that was itself reached by a link would carry no login.
            policy = policy.replace("sandbox allow-scripts", "sandbox allow-same-origin")
        self.set_header("Content-Security-Policy", policy)

    def check_referer(self) -> bool:
        # The browser itself vouches for this header, which says what the Referer would have.
        is_own_page = self.request.headers.get("Sec-Fetch-Site") == "same-origin"
        return (is_own_page and self._is_in_a_course()) or super().check_referer()

    def _is_in_a_course(self) -> bool:
        page = Path(self.root, self.path_args[0])
        return any((folder / SETTINGS_FILE).is_file() for folder in page.parents)
