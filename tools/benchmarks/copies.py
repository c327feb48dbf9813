"""How many planted copies `cardclass compare` lists, and how many independent pairs.

    python -m tools.benchmarks.copies [ARCHIVE] [--peer]

written_class.py says what the archive holds. `--peer` needs `pip install copydetect compare50`.
"""

import argparse
import tempfile
from itertools import combinations
from pathlib import Path

from cardclass.catalog import ASSIGNMENTS
from tests import samples
from tests.similarity.support import listed
from tools.benchmarks import written_class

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


def given_code(lesson):
    cells = samples.untouched_notebook(lesson)["cells"]
    return "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")


def compare50s_ranking(lesson, works):
    """By its pass `structure`, which its command ranks by."""
    import compare50
    from compare50._data import Preprocessor

    compare50._api.Executor = compare50._api.FauxExecutor
    structure, files = compare50.passes.structure, {}
    with (
        tempfile.TemporaryDirectory() as folder,
    ):
        for name, code in (works | {"given": given_code(lesson)}).items():
            (path := Path(folder, name)).mkdir()
            (path / "work.py").write_text(code, encoding="utf-8")
            files[name] = compare50.Entry(
                path, ["work.py"], preprocessor=Preprocessor(structure.preprocessors)
            )
        given = set(files.pop("given").files)
        scores = compare50.rank(list(files.values()), [], given, structure, n=10**6)
    return [(score.sub_a.path.name, score.sub_b.path.name) for score in scores]


def up_to_one_independent(ranked):
    while len(independent(ranked)) > 1:
        ranked = ranked[:-1]
    return ranked


def peers_likeness(lesson, works):
    from copydetect import CopyDetector

    given = given_code(lesson)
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
    parser.add_argument("--peer", action="store_true", help="also run copydetect and compare50")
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
            show("copydetect, up to one such pair", up_to_one_independent(ranked), copies)
            ranked = compare50s_ranking(lesson, answers | copies)
            show("compare50, up to one such pair", up_to_one_independent(ranked), copies)


if __name__ == "__main__":
    main()
