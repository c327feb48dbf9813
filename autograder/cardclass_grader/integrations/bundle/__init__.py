"""The students' bundle: a package with their course's lessons, which they install with pip."""

import json
import re
from importlib.metadata import requires, version
from pathlib import Path
from string import Template

from packaging.requirements import Requirement

import cardclass
from cardclass.checking.transcripts.runs import SAMPLE_IO
from cardclass_grader.integrations.bundle.folder import Files, read_files
from cardclass_grader.integrations.bundle.lessons import Lessons

#: What checking a file needs, and what only `cardclass lab` does.
TO_CHECK = {"charset-normalizer", "click", "jinja2", "markupsafe", "pyflakes", "pytest"}
_FOR_LAB = {"ipywidgets", "jupyterlab"}
_IN_THE_PACKAGE = re.compile(r".*\.(py|html|css|svg|js)|py\.typed")
_IN_A_RUN = re.compile(r".*/((stdin|stdout|deck|args)\.txt|hall\.json)")


def bundle_files(lessons: Lessons) -> Files:
    project = _template("pyproject.toml.in").substitute(
        version=version("cardclass"), to_check=_required(TO_CHECK), for_lab=_required(_FOR_LAB)
    )
    lesson, program = lessons.example()
    readme = _template("README.md").substitute(
        lesson=lesson.stem, notebook=lesson.as_posix(), program=program
    )
    return {
        "pyproject.toml": project.encode(),
        "README.md": readme.encode(),
        **{f"lessons/{name}": content for name, content in lessons.files.items()},
        **read_files(Path(cardclass.__file__).parent, "cardclass/", _IN_THE_PACKAGE.fullmatch),
        **read_files(SAMPLE_IO, "sample_io/", _IN_A_RUN.fullmatch),
    }


def _template(name: str) -> Template:
    return Template(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _required(names: set[str]) -> str:
    return json.dumps([r for r in requires("cardclass") or () if Requirement(r).name in names])
