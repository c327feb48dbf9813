"""For how many wrong programs by real students the search finds an edit.

    python -m tests.benchmarks.real_students FOLDER [--every N]

FOLDER has JSON files made from Refactory's data set (Hu, Ahmed, Mechtaev, Leong and Roychoudhury,
ASE 2019), each with `functions`, `given`, `cases` (a call and its value), `right` and `wrong`.
"""

import argparse
import ast
import json
from collections import Counter
from pathlib import Path

from cardclass.checking import Assignment, Step, check, expect
from cardclass.marking.suite import Suite
from tests.marking import lost, mark


def suite_for(question):
    """An assignment of one step, with a check for each case, as an instructor would write it."""

    def check_of(number, call, value):
        def test(student):
            """The call gives its value."""
            expect(student.run(call), ast.literal_eval(value), strict=True)

        test.__name__ = f"test_{number}"
        return check("all")(test)

    assignment = Assignment("question", "Question", [Step("all", "All", question["functions"])])
    return Suite(assignment).with_checks(check_of(n, *c) for n, c in enumerate(question["cases"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth wrong program")
    options = parser.parse_args()
    for file in sorted(options.folder.glob("*.json")):
        question, counts = json.loads(file.read_text(encoding="utf-8")), Counter()
        suite = suite_for(question)
        for label in ("right", "wrong"):
            for code in question[label][:: options.every if label == "wrong" else 1]:
                failed = lost(mark(suite, f"{question['given']}\n{code}"))
                counts[label] += 1
                counts[f"{label}, fails a case"] += bool(failed)
                counts[f"{label}, an edit found"] += any(r.finding.slip for r in failed)
                is_mended = bool(failed) and all(r.finding.is_mended for r in failed)
                counts[f"{label}, all cases mended"] += is_mended
        print(file.stem, dict(counts), flush=True)


if __name__ == "__main__":
    main()
