"""Which pairs are listed, and which are not."""

import ast
from itertools import combinations

import pytest

from cardclass.catalog import ASSIGNMENTS
from cardclass.errors import Unreadable
from cardclass_grader.similarity.normalize import inline, normalize
from cardclass_grader.similarity.shapes import Shaper
from tests import samples
from tests.grading.support import answered, code_cell, question_of, stripped
from tests.similarity.disguises import disguised
from tests.similarity.support import lesson_of, listed, profile_of, separate_answers
from tools.benchmarks import copies, written_class

CLASS = separate_answers("blackjoker")
ORIGINAL = CLASS["index_loops"]


def copy_of(code, assignment="blackjoker", **how):
    return disguised(code, lesson_of(assignment).asked_for, **how)


def in_notebook(code, assignment="blackjoker"):
    notebook = samples.untouched_notebook(assignment)
    notebook["cells"].append(code_cell(code))
    return notebook


def as_script(notebook):
    """As JupyterLab exports it, with the lesson's text as comments."""
    return "\n\n".join(
        cell["source"]
        if cell["cell_type"] == "code"
        else "# " + cell["source"].replace("\n", "\n# ")
        for cell in notebook["cells"]
    )


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize("rewritten", [0, 0.3])
def test_a_disguised_copy_is_the_only_pair_in_a_small_class(assignment, rewritten):
    works = separate_answers(assignment)
    copy = copy_of(works["with_dataclasses"], assignment, rewritten=rewritten)
    assert list(listed(assignment, works | {"copy": copy})) == [("with_dataclasses", "copy")]


@pytest.mark.parametrize("save", [in_notebook, lambda code: as_script(in_notebook(code))])
def test_the_kind_of_file_makes_no_difference(save):
    works = {name: save(code) for name, code in CLASS.items()} | {"copy": copy_of(ORIGINAL)}
    assert list(listed("blackjoker", works)) == [("index_loops", "copy")]


def test_a_class_of_two():
    assert list(listed("blackjoker", {"a": ORIGINAL, "b": copy_of(ORIGINAL)})) == [("a", "b")]
    assert listed("blackjoker", {"a": ORIGINAL, "b": CLASS["game_objects"]}) == {}


def test_a_ring_cannot_hide_by_being_most_of_the_class():
    ring = {f"copy{seed}": copy_of(ORIGINAL, seed=seed, rewritten=0.05) for seed in range(8)}
    pairs = listed("blackjoker", CLASS | ring)
    assert {name for pair in pairs for name in pair} == {"index_loops", *ring}


def test_padding_and_a_syntax_error_hide_nothing():
    padded = copy_of(ORIGINAL) + CLASS["game_objects"].replace("def ", "def x").replace(
        "class ", "class X"
    )
    broken = padded.replace("def points(self):", "def points(self)", 1)
    assert broken != padded
    assert list(listed("blackjoker", CLASS | {"copy": broken})) == [("index_loops", "copy")]


def test_a_copy_of_half_the_work():
    own, taken = (ast.parse(CLASS[name]).body for name in ("from_the_lesson", "index_loops"))
    classes = [node for node in taken if isinstance(node, ast.ClassDef)]
    rest = [node for node in own if not isinstance(node, ast.ClassDef)]
    works = CLASS | {"from_the_lesson": copy_of(ast.unparse(ast.Module([*classes, *rest], [])))}
    assert list(listed("blackjoker", works)) == [("from_the_lesson", "index_loops")]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_blank_work_is_never_listed(assignment):
    blank = samples.untouched_notebook(assignment)
    kinds = [blank, stripped(blank), as_script(blank), samples.answer_code(blank), "print('hi')"]
    assert all(profile_of(assignment, work).is_blank for work in kinds)


def test_the_same_short_start_is_not_listed():
    start = "class Song:\n    def __init__(self, title, artist, duration):\n" + "".join(
        f"        self.{name} = {name}\n" for name in ("title", "artist", "duration")
    )
    assert listed("playlist", {name: in_notebook(start, "playlist") for name in "abc"}) == {}


def test_identical_work_is_listed_pair_by_pair_and_with_the_reference():
    pairs = listed("playlist", dict.fromkeys("abc", samples.worked_notebook("playlist")))
    assert set(pairs) == set(combinations([*"abc", "reference"], 2))
    assert "identical" in pairs["a", "b"]


@pytest.mark.parametrize(
    "edit",
    [
        ("    def display(", "    # mine\n    def display("),
        ("            print(song)", "        print(song)"),
        ("if len(self.songs) == 0:", "while len(self.songs) == 0:"),
        ("int(answer) > 0", "int(answer) > 1"),
    ],
)
def test_identical_means_identical(edit):
    plain = samples.answer_code(samples.worked_notebook("playlist"))
    pairs = listed("playlist", {"a": plain, "b": plain.replace(*edit), "c": plain})
    assert [pair for pair, why in pairs.items() if "identical" in why] == [("a", "c")]


@pytest.mark.parametrize(
    "helper", ["LIMIT = {}", "def LIMIT():\n    return step()\n@@def step():\n    return {}"]
)
def test_work_that_differs_only_in_a_helpers_own_cell_is_not_identical(helper):
    def notebook(number, spare):
        worked = samples.worked_notebook("playlist")
        answer = next(cell for cell in worked["cells"] if cell["id"].startswith("answer-"))
        answer["source"] += "\n    limit = staticmethod(lambda: LIMIT)"
        worked["cells"] += map(code_cell, [*helper.format(number).split("@@"), spare])
        return worked

    works = {"a": notebook(17, "x9 = 1"), "b": notebook(18, ""), "c": notebook(17, "x9 = 2")}
    pairs = listed("playlist", works)
    assert [pair for pair, why in pairs.items() if "identical" in why] == [("a", "c")]


def test_a_value_that_is_named_to_be_used_once_is_put_back():
    function = ast.parse("def f(a):\n x = g(a)\n y = 1\n z = h(x, y)\n n = 0\n return z + n + n")
    inline(function.body[0])
    assert ast.unparse(function.body[0].body) == "z = h(g(a), 1)\nn = 0\nreturn z + n + n"


def test_the_reference_in_disguise_and_with_slips():
    slip = samples.wrong_answers("twentyone")
    code = samples.answer_code(samples.worked_notebook("twentyone", next(iter(slip.values()))))
    works = separate_answers("twentyone") | {"copy": copy_of(code, "twentyone")}
    assert list(listed("twentyone", works)) == [("copy", "reference")]


def test_the_reference_is_found_even_if_the_whole_class_pasted_it():
    slips = list(samples.wrong_answers("twentyone").values())[:8]
    works = {slip.id: samples.worked_notebook("twentyone", slip) for slip in slips}
    assert set(listed("twentyone", works)) >= {(name, "reference") for name in works}


def test_the_references_markers_and_marking_guide():
    guide = next(c.source for c in lesson_of("blackjoker").reference.cells if c.id == "question")
    unmarked = "\n".join(line for line in guide.split("\n") if "SOLUTION" not in line)
    works = CLASS | {
        "index_loops": f"### BEGIN SOLUTION\n{ORIGINAL}### END SOLUTION\n",
        "game_objects": stripped(answered(in_notebook(CLASS["game_objects"]), unmarked)),
    }
    pairs = listed("blackjoker", works)
    assert set(pairs) == {("index_loops", "reference"), ("game_objects", "reference")}
    assert "### BEGIN SOLUTION" in pairs["index_loops", "reference"]
    assert "written answers" in pairs["game_objects", "reference"]


def test_odd_comments_count_unless_the_class_has_them():
    comments = (
        "    # the deeler nevr looks at this bit, ask my uncle why\n"
        "    # careful here becuase the whole thing fell over on Tuesday night\n"
        "    # twenty is the magic number for reasons nobody has told me\n"
    )

    def commented(*names):
        header = "class Player:\n"
        assert all(header in CLASS[name] for name in names)
        return CLASS | {name: CLASS[name].replace(header, header + comments) for name in names}

    pairs = listed("blackjoker", commented("from_the_lesson", "index_loops"))
    assert "ask my uncle why" in pairs.pop(("from_the_lesson", "index_loops")) and not pairs
    most = [name for name, code in CLASS.items() if "class Player:\n" in code]
    assert len(most) >= 4 and listed("blackjoker", commented(*most)) == {}


def test_the_lessons_own_words_in_a_written_answer_count_for_nothing():
    blank = samples.untouched_notebook("blackjoker")
    quoted = blank["cells"][blank["cells"].index(question_of(blank)) - 1]["source"] + "\nSo."
    works = {name: answered(in_notebook(CLASS[name]), quoted) for name in list(CLASS)[:2]}
    assert listed("blackjoker", CLASS | works) == {}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("total += card.points()", "t = (c.points()) + t", True),
        ("x = a > 17", "y: bool = 17 < b", True),
        ("if a != 'h': x", "if not 'h' != b: y", True),
        ("x = a in ['h', 'd']", "x = a in ('h', 'd')", True),
        ("x = a in ['J', 'Q']", "x = a in ('Q', 'J')", True),
        ("x = a >= 21", "x = 20 < a", True),
        ("if a.f() == False: x", "if not b.f(): y", True),
        ("while len(a) > 0: x", "while b: y", True),
        ("a, b = 0, []", "c = 0; d = []", True),
        ("print('Total:', a)", "print(f'Total: {b}')", True),
        ("x = 'Hi ' + str(a) + '!'", "x = 'Hi {}!'.format(a)", True),
        ("x = '%s has %d' % (a, b)", "x = f'{a} has {b}'", True),
        ("def f():\n a = g()\n a = a.strip()\n h(a, a)", "def f(): a = g().strip(); h(a, a)", True),
        ("x = f'{a} has {b}'", "x = f'{a} had {b}'", False),
        ("x = a == True", "x = a == False", False),
        ("x = a < 17", "x = a <= 17", False),
        ("x = a - 1", "x = 1 - a", False),
        ("x = a.pop(0)", "x = a.pop()", False),
    ],
)
def test_what_a_shape_sees_through(one, other, is_same):
    shaper = Shaper(lambda name: False, lambda member: True)
    first, second = (
        [shape.whole for shape in shaper.shapes(normalize(ast.parse(code)).body)]
        for code in (one, other)
    )
    assert (first == second) == is_same


def test_monstrous_code_is_passed_over_or_refused():
    def profile(body):
        return profile_of("playlist", f"def run_playlist():\n    return {body}")

    assert profile("1" + " + 1" * 290).passages and not profile("1" + " + 1" * 900).passages
    with pytest.raises(Unreadable, match="to compare"):
        profile(f"'{'x' * 400_000}'")


@pytest.mark.parametrize("assignment", ["playlist", "blackjoker"])
def test_a_class_of_21_with_copies_planted(assignment):
    planted = written_class.copies(assignment)
    pairs = listed(assignment, written_class.answers(assignment) | planted)
    count, out_of = copies.found(pairs, planted, ("light", "medium"))
    assert out_of == 10 and count >= 9 and len(copies.independent(pairs)) <= 1


def test_a_copy_of_plain_work_is_told_from_others_who_write_plainly():
    works = written_class.answers("blackjoker")
    pairs = listed("blackjoker", works | {"copy": copy_of(works["1"])})
    assert list(pairs) == [("1", "copy")] and "than like any third" in pairs["1", "copy"]
