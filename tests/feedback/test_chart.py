import base64
import math
import re
from xml.etree import ElementTree

import pytest

from cardclass.feedback.display.chart import bar_chart


def drawn(numbers, title="A title"):
    data = re.search(r'base64,([^"]+)', bar_chart(numbers, title, "x", "y"))[1]
    svg = ElementTree.fromstring(base64.b64decode(data))
    bars = [(float(r.get("y")), float(r.get("height"))) for r in svg.findall("{*}rect")[1:]]
    return bars, [text.text for text in svg.findall("{*}text")]


def test_bars_are_to_scale_on_both_sides_of_zero():
    [(top, tall), (_, short), (zero, down)], _ = drawn({"a": 40, "b": 10, "c": -20})
    assert [tall, down, zero] == pytest.approx([4 * short, 2 * short, top + tall], abs=0.5)


@pytest.mark.parametrize(
    "values", [[], [0, 0], [-3], [1e-9], [1e300], [True], [math.nan, math.inf, 2], range(300)]
)
def test_any_numbers_fit_the_picture(values):
    bars, _ = drawn(dict(enumerate(values)))
    assert len(bars) == len(values) and all(top >= 45 and top + tall < 271 for top, tall in bars)


def test_labels_stay_text():
    assert {"<b>&", '"><i>'} <= set(drawn({"<b>&": 1}, title='"><i>')[1])
    assert "<i>" not in bar_chart({}, '"><i>', "", "")
