"""`show` and `watch` in a cell."""

import ast
import dis
import inspect
import linecache
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import FrameType

from cardclass.errors import CardclassError
from cardclass.feedback.display.html import notice_html
from cardclass.notebook.shell import Shown, display, is_grading, live_names
from cardclass.objects.picture import described, picture_html
from cardclass.objects.snapshot import snapshot
from cardclass.objects.stepper import pages_of, stepper_html
from cardclass.objects.watching import watch_code
from cardclass.runtime.own_files import with_own_modules
from cardclass.runtime.source import walk


def show(objects: Sequence[object], caller: FrameType) -> None:
    if not objects:
        raise CardclassError("Say what to show, as in cardclass.show(first, second).")
    labels = _arguments_as_written(caller)
    if len(set(labels)) != len(objects):
        labels = [f"argument {number}" for number in range(1, len(objects) + 1)]
    boxes = snapshot([("", dict(zip(labels, objects, strict=True)))])
    display(Shown(described(boxes), picture_html(boxes)))


def watch(code: object, answers: Iterable[object]) -> None:
    if not isinstance(code, str):
        raise CardclassError('Put the code in quotes, as in cardclass.watch("total([3, 4])").')
    if is_grading():
        return
    typed = [answers] if isinstance(answers, str) else list(map(str, answers))
    names = with_own_modules(live_names(), Path.cwd())
    try:
        watched = watch_code(textwrap.dedent(code).strip("\n"), names, typed)
    except SyntaxError as error:
        text = f"SyntaxError in line {error.lineno}: {error.msg}"
        display(Shown(text, notice_html("failed", "Python cannot read this code.", text)))
        return
    display(Shown(list(pages_of(watched))[-1].caption, stepper_html(watched)))


def _arguments_as_written(caller: FrameType) -> list[str]:
    """The text of each argument of the call that `caller` is making, if its source is known."""
    at = inspect.getframeinfo(caller, context=0).positions
    try:
        tree = ast.parse("".join(linecache.getlines(caller.f_code.co_filename)))
    except SyntaxError:
        return []
    for node in walk(tree):
        if isinstance(node, ast.Call) and at and _end_of(node) == _end_of(at):
            return [ast.unparse(each) for each in node.args if not isinstance(each, ast.Starred)]
    return []


def _end_of(span: ast.Call | dis.Positions) -> tuple[int | None, int | None]:
    return span.end_lineno, span.end_col_offset
