"""Ways to make submissions, to run nbgrader, and to read what grading left."""

import ast
import csv
import json
import multiprocessing
import os
import sqlite3
import sys
import sysconfig
import textwrap
from contextlib import closing

from cardclass_grader.course import notebooks
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.layout import open_course
from cardclass_grader.course.reconcile import open_database
from cardclass_grader.grading.grades import Grades
from tests.samples import notebook_bytes, worked_notebook

#: For each assignment, a function or method that only some of its checks depend on.
ONE_METHOD = {
    "playlist": "total_play_time",
    "blackjoker": "shuffle",
    "house-of-cards": "add",
    "twentyone": "still_playing",
}


def code_cell(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def cells_of(notebook, prefix):
    return [cell for cell in notebook["cells"] if cell.get("id", "").startswith(prefix)]


def question_of(notebook):
    return next(cell for cell in notebook["cells"] if cell["id"] == "question")


def starting_with(notebook, function, code):
    """Put `code` at the top of a function's body."""
    for cell in cells_of(notebook, "answer-"):
        for node in ast.walk(ast.parse(cell["source"])):
            if isinstance(node, ast.FunctionDef) and node.name == function:
                lines, first = cell["source"].split("\n"), node.body[0]
                lines.insert(first.lineno - 1, textwrap.indent(code, " " * first.col_offset))
                cell["source"] = "\n".join(lines)
                return notebook
    raise LookupError(function)


def slipped_notebook(assignment, code="raise KeyError('a slip')"):
    return starting_with(worked_notebook(assignment), ONE_METHOD[assignment], code)


def answered(notebook, text):
    question_of(notebook)["source"] = text
    return notebook


def stripped(notebook):
    """As another editor saves it: without metadata or cell ids."""
    cells = [{**cell, "metadata": {}} for cell in notebook["cells"]]
    for cell in cells:
        cell.pop("id", None)
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 0}


def pasted(notebook):
    for cell in (cells_of(notebook, "answer-")[0], cells_of(notebook, "check-")[0]):
        notebook["cells"].insert(notebook["cells"].index(cell) + 1, dict(cell))
    return notebook


def lesson_of(answer, test, step, points=0):
    """A source notebook of two cells."""

    def cell(source, grade_id, **role):
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        metadata = {"nbgrader": {**flags, **role, "grade_id": grade_id}}
        return code_cell(source) | {"id": grade_id, "metadata": metadata}

    cells = [
        cell(answer, f"answer-{step}", solution=True),
        cell(test, f"check-{step}", grade=True, locked=True, points=points),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def write_files(folder, files):
    """`files` has a notebook, a text or bytes for each path."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    if isinstance(content, dict):
        return notebook_bytes(content)
    return content.encode() if isinstance(content, str) else content


def read_notebook(path):
    return json.loads(path.read_bytes())


def set_question_points(course, assignment, points):
    path = course / "source" / assignment / f"{assignment}.ipynb"
    notebooks.set_question_points(path, "question", points)


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sheet(course, assignment):
    return {row["student"]: row for row in read_rows(course / "grades" / f"{assignment}.csv")}


def scores(course, assignment):
    rows = sheet(course, assignment)
    return {name: float(row["score"]) if row["score"] else None for name, row in rows.items()}


def feedback(course, assignment, student):
    page = course / "feedback" / student / assignment / f"{assignment}.html"
    return page.read_text(encoding="utf-8")


def query(course, sql, *values):
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        return db.execute(sql, values).fetchall()


def grades_in(course, assignment):
    """As the course has them now. Nothing is taken in or marked."""
    context = AssignmentContext.load(open_course(course), assignment)
    with open_database(context.course, assignment) as db:
        return Grades(context, db).everyone()


def gradebook(course):
    """nbgrader's own view of the gradebook."""
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def students_config(exchange):
    return f"c.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'course'\n"


def nbgrader(folder, *arguments, user=None):
    """Run nbgrader's own command line in `folder`, in a new process that has it imported.

    Returns what it printed. Only root can name another `user` to run it as.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["nbgrader.apps.nbgraderapp"])
    log = folder.parent / "nbgrader.log"
    process = context.Process(target=_nbgrader_main, args=(folder, arguments, log, user))
    process.start()
    process.join()
    said = log.read_text(encoding="utf-8")
    assert process.exitcode == 0, said
    return said


def _nbgrader_main(folder, arguments, log, user):
    from nbgrader.apps.nbgraderapp import main

    os.chdir(folder)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        os.environ[name] = str(folder.parent / "jupyter-home")
    sys.argv = ["nbgrader", *arguments]
    with log.open("wb") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    if user:
        _become(user, folder)
    main()


def _become(user, home):
    for name in ("HOME", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        os.environ[name] = str(home)
    os.setgroups([])
    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)


def exported(course):
    """The rows of `nbgrader export`, by assignment and student."""
    nbgrader(course, "export")
    return {(row["assignment"], row["student_id"]): row for row in read_rows(course / "grades.csv")}
