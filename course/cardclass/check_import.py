"""Imports a course's own checks, so that a plain `assert a == b` in them shows both values."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import extract_tb
from types import CodeType, ModuleType

from cardclass.checking.values import shown
from cardclass.errors import CardclassError

#: The compared values. A name that Python's syntax does not allow can hide none of the author's.
_LEFT, _RIGHT, _SHOWN = "<left>", "<right>", "<shown>"


def import_path(path: Path, name: str) -> ModuleType:
    """Run a file, or the package in a folder, as the module `name`."""
    file = (path / "__init__.py" if path.is_dir() else path).resolve()
    spec = spec_from_file_location(name, file, loader=_ChecksLoader(name, str(file)))
    assert spec and spec.loader
    for loaded in [other for other in sys.modules if other.startswith(f"{name}.")]:
        del sys.modules[loaded]
    for folder in spec.submodule_search_locations or ():
        sys.path_importer_cache[folder] = FileFinder(folder, (_ChecksLoader, [".py"]))
    module = sys.modules[name] = module_from_spec(spec)
    with naming_the_line(file):
        spec.loader.exec_module(module)
    return module


@contextmanager
def naming_the_line(file: Path) -> Iterator[None]:
    """Turn an error in `file`, or in a module beside it, into one that says where it is."""
    try:
        yield
    except Exception as error:
        places = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        own = [place for place in places if Path(place[0]).parent == file.parent]
        where, line = own[-1] if own else (str(file), 1)
        kind = "" if isinstance(error, CardclassError) else f"{type(error).__name__}: "
        raise CardclassError(f"{where}, line {line}: {kind}{error}") from None


class _ChecksLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Never cached: nbgrader would hand a __pycache__ out with the lesson.
        tree = _ShowValues().visit(ast.parse(self.get_data(self.path), self.path))
        code: CodeType = compile(ast.fix_missing_locations(tree), self.path, "exec")
        return code

    def exec_module(self, module: ModuleType) -> None:
        vars(module)[_SHOWN] = Comparison
        super().exec_module(module)


class _ShowValues(ast.NodeTransformer):
    """pytest's own rewriting is private, and needs a pytest session in the student's process."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        test = node.test
        if not isinstance(test, ast.Compare) or len(test.ops) > 1:
            return node
        operator = ast.unparse(ast.Compare(ast.Name("_"), test.ops, [ast.Name("_")]))[2:-2]
        texts = [ast.Constant(ast.unparse(test.left)), ast.Constant(operator)]
        test.left = ast.NamedExpr(ast.Name(_LEFT, ast.Store()), test.left)
        test.comparators = [ast.NamedExpr(ast.Name(_RIGHT, ast.Store()), test.comparators[0])]
        left, right, function = (ast.Name(name, ast.Load()) for name in (_LEFT, _RIGHT, _SHOWN))
        message = node.msg or ast.Constant("")
        node.msg = ast.Call(function, [*texts, left, right, message], [])
        return node


@dataclass
class Comparison:
    """The message of an `assert` that has failed."""

    #: The code of its left side.
    left: str
    operator: str
    got: object
    expected: object
    message: object

    def __str__(self) -> str:
        got, expected = shown(self.got), shown(self.expected)
        if self.operator in ("==", "is"):
            return f"{self.message}\ngave {got}, expected {expected}".lstrip()
        return f"{self.message}\nThis is not so: {got} {self.operator} {expected}".lstrip()
