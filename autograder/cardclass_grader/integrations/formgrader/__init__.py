"""A Jupyter server extension that mends Formgrader for cardclass's assignments.

Installing cardclass turns it on. Jupyter loads extensions in the order of their names, and a
request goes to the first handler that fits, so these come before nbgrader's own.
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from cardclass_grader.integrations.formgrader.handlers import handlers

    server.web_app.add_handlers(".*$", handlers(server))
