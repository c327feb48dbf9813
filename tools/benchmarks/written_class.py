"""A class that models wrote from the lessons alone, without sight of the kit's code.

The archive has `writers/<n>/<lesson>.py`, some with a `slips.toml` that spoils them, and
`copies/<lesson>/<n>-<effort>.py`, which are writer n's answers in disguise.
"""

import tarfile
import tomllib
from functools import cache
from pathlib import Path, PurePosixPath

ARCHIVE = Path(__file__).with_name("written_class.tar.xz")


@cache
def _files(archive):
    with tarfile.open(archive) as tar:
        members = sorted((member for member in tar if member.isfile()), key=lambda m: m.name)
        return {PurePosixPath(m.name): tar.extractfile(m).read().decode() for m in members}


def answers(lesson, archive=ARCHIVE):
    """By their writer."""
    files = _files(archive).items()
    return {path.parent.name: code for path, code in files if path.name == f"{lesson}.py"}


def copies(lesson, archive=ARCHIVE):
    """By "<writer>-<effort>"."""
    return {path.stem: code for path, code in _files(archive).items() if path.parent.name == lesson}


def slips(archive=ARCHIVE):
    """Each slip, with the right answer and the spoilt one."""
    for path, text in _files(archive).items():
        for slip in tomllib.loads(text)["slip"] if path.name == "slips.toml" else ():
            right = answers(slip["lesson"], archive)[path.parent.name]
            yield slip, right, right.replace(slip["right"], slip["wrong"])
