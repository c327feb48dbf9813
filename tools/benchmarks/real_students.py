"""Whether plain tests grade real students' programs as labelled, and how often an edit is found.

    python -m tools.benchmarks.real_students FOLDER [--every N]

FOLDER has JSON files made from Refactory's data set (Hu, Ahmed, Mechtaev, Leong and Roychoudhury,
ASE 2019), each with `functions`, `given`, `cases` (a call and its value), `right` and `wrong`.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from cardclass.limits import Limits
from cardclass_grader.sandbox.pool import mark_each
from tests.support import lost

DECLARATION = """
from cardclass.checking import Assignment, Step
ASSIGNMENT = Assignment("question", "Question", [Step("all", "All", {})])
"""


def write_course(course, question):
    """A plain test for each case, as an instructor would write it."""
    (folder := course / "source" / "question").mkdir(parents=True)
    tests = [f"from question import {', '.join(question['functions'])}"]
    for number, (call, value) in enumerate(question["cases"]):
        tests.append(f"def test_case_{number}():\n    assert {call} == {value}")
    (folder / "test_cases.py").write_text("\n".join([*tests[:1], question["given"], *tests[1:]]))
    (folder / "question_checks.py").write_text(DECLARATION.format(question["functions"]))


def write_programs(folder, question, every):
    for label in ("right", "wrong"):
        for number, code in enumerate(question[label][:: every if label == "wrong" else 1]):
            (path := folder / f"{label} {number}" / "work.py").parent.mkdir()
            path.write_text(f"{question['given']}\n{code}", encoding="utf-8")
            yield path.parent.name, path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth wrong program")
    options = parser.parse_args()
    for file in sorted(options.folder.glob("*.json")):
        question, counts = json.loads(file.read_text(encoding="utf-8")), Counter()
        with tempfile.TemporaryDirectory() as name:
            write_course(course := Path(name, "course"), question)
            files = list(write_programs(Path(name), question, options.every))
            for program, report in mark_each("question", course, files, limits=Limits(), jobs=2):
                label, failed = program.split()[0], lost(report)
                if bool(failed) != (label == "wrong"):
                    print(file.stem, program, "is not graded as it is labelled")
                counts[label] += 1
                counts[f"{label}, fails a case"] += bool(failed)
                counts[f"{label}, an edit found"] += any(r.finding.slip for r in failed)
                is_mended = bool(failed) and all(r.finding.is_mended for r in failed)
                counts[f"{label}, all cases mended"] += is_mended
        print(file.stem, dict(counts), flush=True)


if __name__ == "__main__":
    main()
