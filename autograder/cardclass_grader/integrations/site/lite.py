"""Has JupyterLite build its pages, set up for a class."""

import json
import os
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION

from cardclass.errors import CardclassError
from cardclass_grader.course.files import write_whole
from cardclass_grader.integrations.bundle.folder import Files, read_files

#: Each distribution, and its JupyterLab extension. Others that are installed need a server.
_EXTENSIONS = {
    "jupyterlite-pyodide-kernel": "@jupyterlite/pyodide-kernel-extension",
    "jupyterlab-widgets": "@jupyter-widgets/jupyterlab-manager",
}
_OPTIONS = ["--apps=lab", "--ignore-sys-prefix", "--no-sourcemaps", "--no-unused-shared-packages"]
_STARTUP = f"/lib/python{PYODIDE_PYTHON_VERSION}/site-packages/cardclass_startup.py"
_HERE = Path(__file__).parent


def kernel_wheels() -> list[Path]:
    wheels = _extension("jupyterlite-pyodide-kernel").glob("static/pypi/*.whl")
    return sorted(w for w in wheels if w.name.startswith(("ipykernel-", "pyodide_kernel-")))


def build_pages(workbook: Files, packages: list[str]) -> Files:
    """`packages` are loaded from static/pyodide/ whenever a kernel starts."""
    with tempfile.TemporaryDirectory() as scratch:
        project, output = Path(scratch, "project"), Path(scratch, "site")
        for name, content in workbook.items():
            write_whole(project / "files" / name, content)
        write_whole(project / "overrides.json", (_HERE / "overrides.json").read_bytes())
        write_whole(project / "jupyter-lite.json", json.dumps(_configuration(packages)))
        build = {
            "federated_extensions": [str(_extension(name)) for name in _EXTENSIONS],
            "ignore_contents": [],  # It would drop a lesson's folder called build, dist or lib.
        }
        write_whole(project / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": build}))
        command = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={output}"]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("JUPYTERLITE_")}
        ran = subprocess.run(
            [*command, *_OPTIONS],
            cwd=project,
            env=environment,
            capture_output=True,
            errors="replace",
        )
        if ran.returncode:
            raise CardclassError(f"JupyterLite could not build the site:\n{ran.stderr[-2000:]}")
        return read_files(output, "", lambda name: True)


def _extension(distribution: str) -> Path:
    wanted = f"labextensions/{_EXTENSIONS[distribution]}/package.json"
    for file in metadata.files(distribution) or ():
        if file.as_posix().endswith(f"share/jupyter/{wanted}"):
            return Path(file.locate()).resolve().parent
    raise CardclassError(f"{distribution} lacks its extension. Install it with pip, in a new venv.")


def _configuration(packages: list[str]) -> dict[str, object]:
    kernel = {
        "pyodideUrl": "./static/pyodide/loader.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {
            "packages": packages,
            "env": {"PYTHONSTARTUP": _STARTUP},
        },
    }
    return {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": {
            "appName": "cardclass",
            "exposeAppInBrowser": True,
            "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        },
    }
