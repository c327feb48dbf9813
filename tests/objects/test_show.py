"""What `show` draws, and that no object can harm it."""

import collections
import dataclasses
import enum
import sys
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardclass
from cardclass.errors import CardclassError
from cardclass.objects.picture import described, lay_out, picture_html, picture_svg
from cardclass.objects.snapshot import snapshot


def boxes_of(**variables):
    return snapshot([("", variables)])


def words(**variables):
    return described(boxes_of(**variables)).split("\n")


class Park:
    dogs = ["Rex"]

    def __init__(self, name):
        self.name = name

    def let_in(self, dog):
        self.dogs.append(dog)


def test_a_shared_list_is_one_box_and_equal_lists_are_two():
    assert words(north=Park("N"), south=Park("S"), other=["Rex"]) == [
        "north → #1 Park; south → #2 Park; other → #3 list of 1",
        "#1 Park: name = 'N'; Park.dogs → #4 list of 1",
        "#2 Park: name = 'S'; Park.dogs → #4 list of 1",
        "#3 list of 1: 'Rex'",
        "#4 list of 1: 'Rex'",
    ]


def test_the_arguments_are_named_as_they_were_written(capsys):
    mine = same = [1]
    cardclass.show(mine, same, mine[0])
    cardclass.show(*[mine, 2])
    first, _, second, _ = capsys.readouterr().out.splitlines()
    assert first == "mine → #1 list of 1; same → #1 list of 1; mine[0] = 1"
    assert second == "argument 1 → #1 list of 1; argument 2 = 2"
    with pytest.raises(CardclassError, match="what to show"):
        cardclass.show()


def test_what_is_long_is_cut_short():
    assert words(big=list(range(10**6)))[1] == "#1 list of 1000000: 0, 1, 2, … 999996 more, 999999"
    assert words(big=dict.fromkeys(range(50)))[1].endswith("6 = None; … 43 more")
    assert words(text="x" * 999, number=10**5000) == [
        f"text = '{'x' * 26}…; number = a huge number"
    ]
    chain = []
    for _ in range(50_000):
        chain = [chain]
    assert words(chain=chain)[-1] == "#30 list of 1: a list …"


def test_none_of_the_objects_own_code_runs():
    ran = []

    def trap(*arguments):
        ran.append(arguments)
        raise RuntimeError

    special = "str repr eq hash len iter bool getattr getattribute getitem dir format"
    traps = {f"__{name}__": trap for name in special.split()}
    traps |= {"total": property(trap), "__class__": property(trap), "items": trap}
    made = [type("Odd", (base,), traps)() for base in (object, list, dict, set, str, int)]
    object.__setattr__(made[0], "keys", {"first": made[0]}.values())
    assert words(made=made)[2] == "#2 Odd: keys = a dict_values"
    assert not ran


@dataclasses.dataclass(slots=True)
class Slotted:
    rank: str
    later: int = dataclasses.field(init=False)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Slotted("Q"), "#1 Slotted: rank = 'Q'"),
        (enum.Enum("Phase", "OVER").OVER, "value = Phase.OVER"),
        (cardclass.Deck("8s Ah"), "#2 list of 2: 8s, Ah"),
        (collections.deque([1]), "#1 deque of 1: 1"),
        (collections.namedtuple("Pair", "a b")(1, 2), "#1 Pair of 2: 1, 2"),
        (collections.Counter("aa"), "#1 Counter of 1: 'a' = 2"),
        (Park("N").let_in, "value = method let_in"),
        (Park, "value = class Park"),
        (sys, "value = module sys"),
        (Path("hall.json"), f"value = {Path('hall.json')!r}"),
    ],
)
def test_other_kinds_of_value(value, expected):
    assert words(value=value)[-1] == expected


def test_text_stays_text():
    hostile = '"><b>&\0\ud800'
    boxes = boxes_of(**{hostile: type("<i>", (), {})(), "text": hostile})
    texts = [node.text for node in ElementTree.fromstring(picture_svg(boxes)).iter()]
    assert '"><b>&??' in texts and "<i>" in texts
    assert picture_html(boxes).count("<") == 1 and picture_html(boxes).count('"') == 6


@given(st.lists(st.lists(st.integers(0, 11), max_size=4), min_size=1, max_size=12))
def test_in_any_web_of_lists_boxes_stay_apart_and_arrows_cross_none(links):
    lists = [[] for _ in links]
    for own, targets in zip(lists, links, strict=True):
        own += [lists[target % len(lists)] for target in targets]
    boxes = boxes_of(first=lists[0], last=lists[-1])
    layout = lay_out(boxes)
    areas = [(p.x, p.y, p.x + p.width, p.y + p.height) for p in layout.places]

    def overlap(a, b):
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

    assert not any(overlap(a, b) for a, b in combinations(areas, 2))
    assert len(layout.arrows) == sum(row.target is not None for box in boxes for row in box.rows)
    for arrow in layout.arrows:
        assert all(0 <= x <= layout.width and 0 <= y <= layout.height for x, y in arrow.points)
        for (x, y), (to_x, to_y) in pairwise(arrow.points[1:]):
            span = min(x, to_x), min(y, to_y), max(x, to_x), max(y, to_y)
            assert not any(overlap(span, area) for area in areas)
