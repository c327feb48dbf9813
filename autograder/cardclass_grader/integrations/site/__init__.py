"""The students' bundle as a static JupyterLite site, which holds all that it needs."""

import json
from pathlib import Path
from string import Template
from urllib.parse import quote

from cardclass.commands import workbook
from cardclass_grader.integrations.bundle import bundle_files
from cardclass_grader.integrations.bundle.folder import Files
from cardclass_grader.integrations.bundle.lessons import Lessons
from cardclass_grader.integrations.site import lite
from cardclass_grader.integrations.site.imports import unmet_imports
from cardclass_grader.integrations.site.packages import site_packages
from cardclass_grader.integrations.site.pyodide import LOCK, Say, pyodide_core


def site_files(lessons: Lessons, pyodide: Path | None, say: Say) -> Files:
    """`pyodide` is an archive of it, if the user has one. Warnings are added to the lessons'."""
    core = pyodide_core(pyodide, say)
    say("Packing the Python packages")
    python = {**core, **site_packages(core, bundle_files(lessons), lite.kernel_wheels())}
    lessons.warnings += unmet_imports(lessons.files, python)
    say("Building the pages")
    shown = {name: data for name, data in lessons.files.items() if workbook.belongs(Path(name))}
    site = lite.build_pages(shown, list(json.loads(python[LOCK])["packages"]))
    python["loader.js"] = _page("loader.js").encode()
    # A browser runs a script only if the host gives its type, and many know none for .mjs.
    site |= {f"static/pyodide/{n.replace('.mjs', '.js')}": data for n, data in python.items()}
    changing = ["api/contents/all.json"]
    changing += [f"files/{quote(name)}" for name in shown if name.endswith(".ipynb")]
    script = Template(_page("visit.html")).substitute(changing=json.dumps(changing))
    site["lab/index.html"] = site["lab/index.html"].replace(b"</head>", f"{script}</head>".encode())
    # Without .nojekyll, GitHub Pages leaves out files whose names start with an underscore.
    return {**site, "index.html": _page("index.html").encode(), ".nojekyll": b""}


def _page(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
