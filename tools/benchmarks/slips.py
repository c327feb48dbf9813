"""How often the first failure names the line of a slip, and what a slip costs.

    python -m tools.benchmarks.slips [ARCHIVE] [--show] [--kernel]

written_class.py says what the archive holds.
"""

import argparse
import re
import statistics
import tempfile
import time
from collections import Counter
from difflib import SequenceMatcher

from jupyter_client.manager import run_kernel

from cardclass.feedback.display.text import result_text
from tests.support import mark
from tools.benchmarks import written_class


def changed_lines(right, wrong):
    """Where a line was only taken out, the two that are now around the gap."""
    steps = SequenceMatcher(None, right.split("\n"), wrong.split("\n"), False).get_opcodes()
    changes = ((start, end) for tag, _, _, start, end in steps if tag != "equal")
    return {n for start, end in changes for n in range(start + 1, end + 1) or (start, start + 1)}


def time_in_a_kernel(kernel, lesson, code, step):
    """Seconds until the check cell shows its result, and until it has finished."""
    for cell in ("%reset -f", f"import cardclass\ncardclass.start({lesson!r})", code):
        kernel.execute_interactive(cell, output_hook=lambda message: None)
    start, shown = time.perf_counter(), []

    def note(message):
        if message["msg_type"] in ("display_data", "execute_result"):
            shown.append(time.perf_counter() - start)

    kernel.execute_interactive(f"cardclass.check({lesson!r}, {step!r})", output_hook=note)
    return shown[0], shown[-1]


def time_check_cells(cases):
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for lesson in sorted({case[0] for case in cases}):
            with run_kernel(cwd=folder) as kernel:
                times += [time_in_a_kernel(kernel, *case) for case in cases if case[0] == lesson]
    for what, seconds in zip(("the result", "the line"), zip(*times, strict=True), strict=True):
        median, high = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1]
        print(f"{what} in a check cell: median {median:.2f} s, 90% within {high:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", default=written_class.ARCHIVE)
    parser.add_argument("--show", action="store_true", help="print each slip and its failure")
    parser.add_argument("--kernel", action="store_true", help="also time the check cells")
    options, counts, cases = parser.parse_args(), Counter(), []
    for slip, right, wrong in written_class.slips(options.archive):
        report = mark(slip["lesson"], wrong)
        if (first := report.first_to_fix()) is None:
            counts["fail no check"] += 1
            continue
        named = {int(re.search(r"line (\d+)", line.place)[1]) for line in first.finding.lines}
        is_right = not named.isdisjoint(changed_lines(right, wrong))
        counts["fail a check"] += 1
        counts["the right line is named"] += is_right
        counts["an edit is found"] += bool(first.finding.slip)
        counts["  only on other lines"] += bool(first.finding.slip) and not is_right
        counts["cost 1 to 15 points"] += 1 <= report.max_score() - report.score() <= 15
        cases.append((slip["lesson"], wrong, first.step))
        if options.show:
            print(f"{slip['cause']}\n{result_text(first)}\n")
    for what, count in counts.items():
        print(f"{what:<28}{count:>4}")
    if options.kernel:
        time_check_cells(cases)


if __name__ == "__main__":
    main()
