"""The feedback pages as one zip, named so that the LMS hands each to its student."""

import io
import json
import re
import zipfile
from collections.abc import Iterable

from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.lms.names import safe_file_name


def feedback_zip(
    system: str, assignment_id: str, pages: Iterable[tuple[StudentGrade, str]]
) -> bytes:
    buffer, file_name = io.BytesIO(), f"{assignment_id}-feedback.html"
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for grade, page in pages:
            name = _entry_name(system, grade, file_name)
            if name in archive.NameToInfo:  # Two folders of one student.
                name = f"{grade.student}/{file_name}"
            archive.writestr(name, _as_notebook(page) if name.endswith(".ipynb") else page)
    return buffer.getvalue()


def is_delivered(system: str, grade: StudentGrade) -> bool:
    """Whether the LMS will know whose feedback this is."""
    return system in (grade.lms_ids if system == "moodle" else grade.uploads)


def _entry_name(system: str, grade: StudentGrade, file_name: str) -> str:
    if not is_delivered(system, grade):
        return f"{grade.student}/{file_name}"
    if system == "brightspace":
        return grade.uploads[system] + file_name
    # Canvas and Moodle split a name at "_", and look for the ids among the pieces.
    name = safe_file_name(grade.name or "Participant").replace("_", " ")
    if system == "moodle":
        return f"{name}_{grade.lms_ids['moodle']}_assignsubmission_file_/{file_name}"
    return f"feedback_{grade.uploads[system]}"


def _numbered(code: re.Match[str]) -> str:
    return "\n".join(f"{number:>3}  {line}" for number, line in enumerate(code[0].split("\n"), 1))


def _as_notebook(page: str) -> str:
    """Canvas shows feedback under the name of the student's own file, so it must open as that."""
    body = page.partition("<main>")[2].rpartition("</main>")[0] or page
    # A notebook drops the style sheet that numbers the lines, and sets what is between $ as maths.
    body = re.sub(r'(?s)(?<=<pre class="code">).*?(?=</pre>)', _numbered, body)
    body = f'<div class="mathjax_ignore tex2jax_ignore">{body}</div>'
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {
        "id": "feedback",
        "cell_type": "code",
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "metadata": {"editable": False},
        "execution_count": None,
        "outputs": [output],
    }
    # JupyterLab opens a notebook that names no kernel behind a dialog.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": [cell]})
