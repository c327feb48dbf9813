"""Has pytest collect plain tests once, and run each later, with its fixtures, as a check."""

import ast
import builtins
import inspect
import os
import re
import sys
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from functools import wraps
from io import StringIO
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Any, NoReturn
from unittest import mock

import pytest

from cardclass.check_import import Comparison
from cardclass.checking.declare import Check, check
from cardclass.checking.student import Student
from cardclass.checking.values import shown
from cardclass.errors import CardclassError
from cardclass.feedback.errors import is_students, message_of
from cardclass.plain_tests.student_module import StudentModule, filled_in
from cardclass.results import Failure, Finding
from cardclass.runtime.dependencies import names_used, reachable
from cardclass.runtime.source import Function, first_line
from cardclass.runtime.stdio import swapped

#: pytest's plugins that would print, write files, or change the whole process.
_LEFT_OUT = (
    *("terminal", "cacheprovider", "logging", "faulthandler", "warnings", "debugging"),
    *("unraisableexception", "threadexception", "stepwise", "subtests"),
)
_SKIPPING = {"skip", "skipif", "xfail"}
#: These watch the process in which the test runs, and that is not the student's.
_OF_THE_PROCESS = {"capfd", "capfdbinary", "caplog", "recwarn", "tmpdir", "tmp_path_factory"}


def run_pytest(arguments: list[str], plugins: Sequence[object]) -> int:
    """Run pytest without the user's own settings and plugins."""
    alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    with mock.patch.dict(os.environ, alone):
        return pytest.main(["-c", os.devnull, *arguments], plugins)


def collect(
    modules: Sequence[ModuleType],
    fixtures: Sequence[ModuleType],
    names: StudentModule,
    *,
    hidden: bool,
) -> list[Check]:
    plugin = _Plugin(modules, names)
    folder = str(next(iter(plugin.modules)).parent)
    arguments = [f"-pno:{name}" for name in _LEFT_OUT]
    arguments += ["--rootdir", folder, "--confcutdir", folder, "--capture=no"]
    arguments += ["--assert=plain", "--import-mode=importlib", *map(str, plugin.modules)]
    sys.modules.pop("conftest", None)  # It may be another folder's.
    with (
        # nbgrader would hand a __pycache__ out with the lesson.
        mock.patch.object(sys, "dont_write_bytecode", True),
        redirect_stderr(errors := StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        status = run_pytest(arguments, [plugin, *fixtures])
    if plugin.faults or status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        said = "\n".join(plugin.faults) or errors.getvalue()
        raise CardclassError(f"pytest cannot collect the tests in {folder}:\n{said.strip()}")
    if plugin.items:
        # The session is over by now, and `capsys` needs this much of it.
        plugin.items[0].config.pluginmanager.getplugin("capturemanager").start_global_capturing()
    for path in plugin.modules:
        _require_collected(path, plugin.items)
    return [plugin.as_check(item, hidden) for item in plugin.items]


class _Plugin:
    def __init__(self, modules: Sequence[ModuleType], names: StudentModule) -> None:
        self.modules = {Path(module.__file__ or ""): module for module in modules}
        self.items: list[Any] = []
        self.faults: list[str] = []
        self._names = names
        self._errors: list[BaseException] = []

    def pytest_configure(self, config: pytest.Config) -> None:
        # Registered after pytest's own fixtures, so that these take their place.
        config.pluginmanager.register(_Fixtures(self._names))

    def pytest_pycollect_makemodule(self, module_path: Path, parent: Any) -> pytest.Module:
        """The module is imported already, with our own words for a failed `assert`."""
        node: Any = pytest.Module.from_parent(parent, path=module_path)
        node.obj = self.modules[module_path]
        marks = getattr(node.obj, "pytestmark", [])
        for mark in marks if isinstance(marks, list) else [marks]:
            node.add_marker(mark)
        return node  # type: ignore[no-any-return]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.faults.append(str(report.longrepr))

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = session.items
        return True

    def pytest_runtest_makereport(self, item: Any, call: Any) -> pytest.TestReport:
        """In place of pytest's own report, which reads files and is slow."""
        self._errors += [call.excinfo.value] if call.excinfo else []
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)

    def as_check(self, item: Any, hidden: bool) -> Check:
        _require_runnable(item)
        functions, needed = _functions_and_names(item)
        sources = list(map(_Source, functions))
        parameters = getattr(getattr(item, "callspec", None), "params", {})

        @wraps(item.function)
        def run(student: Student) -> None:
            self._errors = []
            given = [(parameters, key, filled_in(v, student)) for key, v in parameters.items()]
            # pytest removes this variable afterwards, and we may be a test of another pytest's.
            running = [(os.environ, "PYTEST_CURRENT_TEST", "")]
            swaps: list[Any] = [*given, *running]
            if any("stdin" in source.text for source in sources):
                swaps.append((vars(builtins), "input", _input_from_stdin))
            with self._names.of(student, needed), swapped(swaps):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            if self._errors:
                _fail(self._errors[0], student, sources, {key: v for _, key, v in given})

        name, _, case = item.name.removeprefix("test").lstrip("_").partition("[")
        claim = (inspect.getdoc(item.function) or f"{name.replace('_', ' ').capitalize()}.").strip()
        run.__doc__ = claim.partition("\n\n")[0] + (f" [{case}" if case else "")
        points, step = (item.get_closest_marker(mark) for mark in ("points", "step"))
        step = step.args[0] if step else self._names._assignment.steps[-1].id
        declared = check(step, points=points.args[0] if points else 1)(run)
        return replace(declared, id="checks/" * hidden + item.nodeid, hidden=hidden)


class _Fixtures:
    def __init__(self, names: StudentModule) -> None:
        self._names = names

    @pytest.fixture
    def student(self) -> Student:
        return self._names._student  # type: ignore[no-any-return]

    @pytest.fixture
    def tmp_path(self, student: Student) -> Path:
        """pytest's own would outlast the check, and lie where the student's code may not write."""
        (path := student.new_path("test")).mkdir()
        return path


def _input_from_stdin(prompt: object = "") -> str:
    """The guard's own `input` would pass over a `sys.stdin` that the test has replaced."""
    print(prompt, end="")
    if not (line := sys.stdin.readline()):
        raise EOFError("the test has no more answers to type")
    return line.removesuffix("\n")


def _require_collected(path: Path, items: list[Any]) -> None:
    """pytest passes over a test whose name is used again, or whose class it cannot make."""
    codes = (inspect.unwrap(item.function).__code__ for item in items)
    collected = {code.co_firstlineno for code in codes if code.co_filename == str(path)}
    body = ast.parse(path.read_bytes()).body
    members = [each for node in body if isinstance(node, ast.ClassDef) for each in node.body]
    for node in (*body, *members):
        if isinstance(node, Function) and node.name.startswith("test"):
            is_other = re.search(
                "check|fixture|games", " ".join(map(ast.unparse, node.decorator_list))
            )
            if first_line(node) not in collected and not is_other:
                raise CardclassError(
                    f"{path}, line {node.lineno}: pytest would not run {node.name}. Give it a name "
                    "of its own, in no class or in one that starts with Test and has no __init__."
                )


def _require_runnable(item: Any) -> None:
    marks, fixtures = {mark.name for mark in item.iter_markers()}, set(item.fixturenames)
    if skipping := marks & _SKIPPING:
        reason = f"it is marked {min(skipping)}, and a check always counts"
    elif watching := fixtures & _OF_THE_PROCESS:
        reason = f"{min(watching)} does not reach the student's code; capsys and tmp_path do"
    elif inspect.iscoroutinefunction(item.function):
        reason = "it is async"
    elif hasattr(item.instance, "assertEqual"):
        reason = "it is unittest's; write it with plain `assert`"
    else:
        return
    raise CardclassError(f"The test {item.nodeid} cannot be a check: {reason}.")


def _functions_and_names(item: Any) -> tuple[list[Any], set[str]]:
    """The test with the fixtures and helpers that it uses, and the globals that they read."""
    fixtures = item.session._fixturemanager
    definitions = [fixtures.getfixturedefs(name, item) or () for name in item.fixturenames]
    roots = [item.function, *(each.func for found in definitions for each in found)]

    def helpers(function: Any) -> list[Any]:
        named = map(function.__globals__.get, names_used(function.__code__))
        return _written(h for h in named if getattr(h, "__globals__", 0) is function.__globals__)

    functions = reachable(_written(roots), helpers)
    return functions, {name for function in functions for name in names_used(function.__code__)}


def _written(functions: Iterable[Any]) -> list[Any]:
    """Those that the test's author has written with `def`, without their decorators."""
    plain = filter(inspect.isfunction, map(inspect.unwrap, functions))
    own = (each for each in plain if not each.__module__.startswith(("_pytest", "cardclass.")))
    return [each for each in own if each.__name__ != "<lambda>"]


class _Source:
    """A test's lines. They are read now, since a confined checker cannot."""

    def __init__(self, function: Any) -> None:
        lines, self._first = inspect.getsourcelines(function)
        self._code, self.text = inspect.unwrap(function).__code__, textwrap.dedent("".join(lines))

    def up_to(self, error: BaseException) -> list[str]:
        """The statements up to the one that failed, without the `assert`s that passed."""
        frames = walk_tb(error.__traceback__)
        line = next((at for frame, at in frames if frame.f_code is self._code), 0) - self._first + 1
        body: list[ast.stmt] = ast.parse(self.text).body[0].body  # type: ignore[attr-defined]
        ran = [statement for statement in body if statement.lineno <= line]
        kept = [s for s in ran if not isinstance(s, ast.Assert) or s is ran[-1]]
        is_docstring = kept and isinstance(getattr(kept[0], "value", None), ast.Constant)
        return [ast.unparse(statement) for statement in kept[bool(is_docstring) :]]


def _fail(error: BaseException, student: Student, sources: list[_Source], given: Any) -> NoReturn:
    """Whatever goes wrong in a test is the student's, unless it cannot be."""
    if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
        raise CardclassError("the test skips itself, and a check always counts")
    if isinstance(error, pytest.FixtureLookupError):
        raise CardclassError(f"there is no fixture called {error.argname}")
    if isinstance(error, CardclassError | KeyboardInterrupt):
        raise error
    lines = next(filter(None, (source.up_to(error) for source in sources)), [])
    is_theirs = isinstance(error, Failure) or student.examine(is_students, error)
    compared = error.args[0] if type(error) is AssertionError and error.args else None
    if isinstance(compared, Comparison) and compared.operator in ("==", "is") and not is_theirs:
        is_last = lines[-1:] and lines[-1].startswith("assert ")
        lines[-1:] = [compared.left] if is_last else [*lines[-1:], compared.left]
    used = set(re.findall(r"(?<![\w.])\w+", "\n".join(lines)))
    values = {name: given[name] for name in given if name in used}
    texts = (f"{n} = {v.__name__ if isinstance(v, type) else shown(v)}" for n, v in values.items())
    tried = "\n".join([*texts, *lines])
    if is_theirs:
        raise student.failure(error, tried)
    if isinstance(error, NameError):
        raise error
    message = student.examine(message_of, error).replace("__main__.", "")
    if not isinstance(error, AssertionError | pytest.fail.Exception):
        message = f"{type(error).__name__}: {message}"
    raise Failure(Finding(message or "This is not so.", tried))
