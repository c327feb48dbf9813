"""How many planted copies `cardclass compare` lists, and how many independent pairs.

    python -m tests.benchmarks.copies [ARCHIVE] [--peer]

written_class.py says what the archive holds. `--peer` needs `pip install copydetect`.
"""

import argparse
import tempfile
from itertools import combinations
from pathlib import Path

from cardclass.catalog import ASSIGNMENTS
from tests import samples
from tests.benchmarks import written_class
from tests.comparing.support import listed

EFFORTS = ("light", "medium", "heavy")
#: The share of a file's tokens above which copydetect reports a pair, unless told otherwise.
PEERS_BAR = 0.33


def writer_of(name):
    return name.partition("-")[0]


def independent(pairs):
    """A copy stands for its writer, so one chance likeness counts once."""
    writers = (frozenset(map(writer_of, pair)) for pair in pairs)
    return {pair for pair in writers if len(pair) == 2}


def found(pairs, copies, efforts):
    """How many of the copies of these efforts are listed with their source, and of how many."""
    planted = [name for name in copies if name.endswith(efforts)]
    pairs = set(map(frozenset, pairs))
    return sum({name, writer_of(name)} in pairs for name in planted), len(planted)


def peers_likeness(lesson, works):
    from copydetect import CopyDetector

    cells = samples.untouched_notebook(lesson)["cells"]
    given = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    with tempfile.TemporaryDirectory() as folder:
        detector = CopyDetector(silent=True)
        for name, code in (works | {"given": given}).items():
            (path := Path(folder, f"{name}.py")).write_text(code, encoding="utf-8")
            detector.add_file(str(path), "boilerplate" if name == "given" else "testref")
        detector.run()
    names = [Path(file).stem for file in detector.test_files]
    return {
        (names[a], names[b]): max(detector.similarity_matrix[a, b])
        for a, b in combinations(range(len(names)), 2)
    }


def show(label, pairs, copies):
    shares = ("{} {} of {}".format(e, *found(pairs, copies, (e,))) for e in EFFORTS)
    print(f"  {label:<34}{', '.join(shares)}; independent pairs: {len(independent(pairs))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", default=written_class.ARCHIVE)
    parser.add_argument("--peer", action="store_true", help="also run copydetect")
    options = parser.parse_args()
    for lesson in ASSIGNMENTS:
        answers = written_class.answers(lesson, options.archive)
        copies = written_class.copies(lesson, options.archive)
        print(f"{lesson}: {len(answers)} answers")
        show("cardclass", listed(lesson, answers | copies), copies)
        show("cardclass, with no copy planted", listed(lesson, answers), {})
        if options.peer:
            likeness = peers_likeness(lesson, answers | copies)
            ranked = sorted(likeness, key=likeness.get, reverse=True)
            show("copydetect", [pair for pair in ranked if likeness[pair] > PEERS_BAR], copies)
            while len(independent(ranked)) > 1:
                ranked.pop()
            show("copydetect, up to one such pair", ranked, copies)


if __name__ == "__main__":
    main()
