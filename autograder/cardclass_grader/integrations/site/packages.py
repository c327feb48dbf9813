"""The Python packages of the site, as wheels beside Pyodide and in its list of packages.

They are packed from those installed here, so a build needs no package index, and students run the
versions that the instructor does.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cardclass.errors import CardclassError
from cardclass.runtime.dependencies import reachable
from cardclass_grader.integrations.bundle import TO_CHECK
from cardclass_grader.integrations.bundle.folder import Files, zipped
from cardclass_grader.integrations.site.pyodide import LOCK

#: What JupyterLite's kernel and the lessons import.
_NEEDED = ("ipython", "jedi", "comm", "ipywidgets", *TO_CHECK)
#: These hold only JavaScript, or serve only a terminal.
_UNUSED = {"jupyterlab-widgets", "widgetsnbextension", "pexpect", "psutil", "colorama"}
_LEFT_OUT = re.compile(
    r"\.(pyc|so|pyd)$"  # Only MarkupSafe has compiled code, and it does as well without.
    r"|^\.\./|/(RECORD|direct_url\.json)$"  # scripts, and files that name this computer's folders
    r"|^jedi/third_party/(django-stubs|typeshed/(stubs|third_party))/"  # for absent libraries
)
#: The kernel loads two installers, and imports one. A site that asks no other host needs neither,
#: and the micropip that fits this Pyodide cannot be installed under Python 3.11.
_INSTALLERS: dict[str, Files] = {
    "micropip": {},
    "piplite": {
        "piplite/piplite.py": b"",
        "piplite/cli.py": b"async def get_transformed_code(options):  # what %pip runs\n"
        b"    return \"print('This site cannot install packages.')\"",
    },
}


def site_packages(core: Files, bundle: Files, kernel_wheels: Iterable[Path]) -> Files:
    """The wheels, and Pyodide's lock file with no other package in it."""
    lock = json.loads(core[LOCK])
    wheels = {path.name.partition("-")[0]: path.read_bytes() for path in kernel_wheels}
    for found in _with_dependencies(lock["info"]["python"]):
        wheels[found.name] = zipped(_installed_files(found))
    for name, files in {**_INSTALLERS, "cardclass": _as_installed(bundle)}.items():
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: 0\n".encode()
        wheels[name] = zipped({**files, f"{name}-0.dist-info/METADATA": about})
    entries = [_lock_entry(canonicalize_name(name), wheel) for name, wheel in wheels.items()]
    lock["packages"] = {entry["name"]: entry for entry in entries}
    names = [entry["file_name"] for entry in entries]
    return {**dict(zip(names, wheels.values(), strict=True)), LOCK: json.dumps(lock).encode()}


def _with_dependencies(python: str) -> list[metadata.Distribution]:
    browser = {
        **{"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix"},
        **{"python_full_version": python, "python_version": python.rpartition(".")[0], "extra": ""},
    }

    def needs(name: str) -> set[str]:
        required = map(Requirement, metadata.requires(name) or ())
        here = (each for each in required if not each.marker or each.marker.evaluate(browser))
        return {str(canonicalize_name(each.name)) for each in here} - _UNUSED

    try:
        return [metadata.distribution(name) for name in sorted(reachable(_NEEDED, needs))]
    except metadata.PackageNotFoundError as error:
        raise CardclassError(
            f"The site needs {error.name}. Run: pip install {error.name}"
        ) from None


def _installed_files(found: metadata.Distribution) -> Files:
    if not found.files:
        raise CardclassError(f"{found.name} lists no files. Install it with pip, in a new venv.")
    files = {file.as_posix(): file for file in found.files}
    return {name: file.read_binary() for name, file in files.items() if not _LEFT_OUT.search(name)}


def _as_installed(bundle: Files) -> Files:
    """The bundle's package, as its pyproject.toml lays it out."""
    inner = (name for name in bundle if "/" in name)
    files = {f"cardclass/{name.removeprefix('cardclass/')}": bundle[name] for name in inner}
    # The kernel runs this file among the student's names, so it binds none.
    startup = b'__import__("importlib").import_module("cardclass.notebook.browser").prepare()'
    return {**files, "cardclass_startup.py": startup}


def _lock_entry(name: str, wheel: bytes) -> dict[str, Any]:
    """All are loaded with the kernel, so none lists its imports or what it depends on."""
    digest = hashlib.sha256(wheel).hexdigest()
    return {
        "name": name,
        "version": "0",
        # With the digest in its name, no browser can take an old wheel for the new one.
        "file_name": f"{name.replace('-', '_')}-0.{digest[:12]}-py3-none-any.whl",
        "sha256": digest,
        "package_type": "package",
        "install_dir": "site",
        "imports": [],
        "depends": [],
    }
