"""A mixed class of any size, in which no two notebooks are the same."""

import random
from contextlib import suppress

from cardclass.errors import CardclassError
from tests import samples

#: How many mistakes a notebook has, and how many students in a hundred have so many.
MISTAKES = {0: 30, 1: 40, 2: 20, 3: 10}
UNFINISHED_SHARE = 0.1


def write_class(folder, assignment, size):
    """Write `<student>.ipynb` files. A smaller class is the start of a larger one."""
    folder.mkdir(parents=True)
    for number in range(size):
        student = f"sample{number:04}"
        notebook = _notebook(assignment, student, random.Random(number))
        (folder / f"{student}.ipynb").write_bytes(samples.notebook_bytes(notebook))
    return folder


def _notebook(assignment, student, chance):
    notebook = _with_mistakes(assignment, chance)
    cells = notebook["cells"]
    answers = [
        at
        for at, cell in enumerate(cells)
        if cell["cell_type"] == "code" and cell["id"].startswith("answer-")
    ]
    if chance.random() < UNFINISHED_SHARE:
        untouched = samples.untouched_notebook(assignment)["cells"]
        for at in answers[chance.randrange(len(answers)) :]:
            cells[at] = untouched[at]
    # Every answer cell differs between students, so that nothing can be marked from memory.
    for at in answers:
        cells[at]["source"] = f"author = {student!r}\n{cells[at]['source']}"
    return notebook


def _with_mistakes(assignment, chance):
    catalogue = [wrong for wrong in samples.wrong_answers(assignment).values() if wrong.says]
    (count,) = chance.choices(list(MISTAKES), list(MISTAKES.values()))
    while True:
        # Two mistakes that edit the same line cannot both be made.
        with suppress(CardclassError):
            return samples.worked_notebook(assignment, *chance.sample(catalogue, count))
