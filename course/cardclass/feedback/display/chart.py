"""A bar chart as SVG. matplotlib would add a compiled library that a browser has to fetch."""

import base64
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from cardclass.feedback.display.templates import templates_in

_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 685, 45, 270
#: About how wide a letter of a label is.
_LETTER = 7


@dataclass(frozen=True)
class _Bar:
    label: str
    value: str
    middle: float
    top: float
    height: float


def bar_chart(numbers: Mapping[object, float], title: str, x_label: str, y_label: str) -> Markup:
    """An <img>, since JupyterLab drops an inline <svg> from a notebook that it reopens."""
    drawn = [number if math.isfinite(number) else 0 for number in numbers.values()]
    ticks = _ticks(min([0, *drawn]), max([0, *drawn]))
    slot = (_RIGHT - _LEFT) / max(len(drawn), 1)

    def y(number: float) -> float:
        return round(_BOTTOM - (number - ticks[0]) / (ticks[-1] - ticks[0]) * (_BOTTOM - _TOP), 1)

    bars = [
        _Bar(str(label), _short(value), _LEFT + slot * (at + 0.5), y(max(n, 0)), abs(y(n) - y(0)))
        for at, ((label, value), n) in enumerate(zip(numbers.items(), drawn, strict=True))
    ]
    longest = _LETTER * max((len(bar.label) for bar in bars), default=0)
    template = templates_in(Path(__file__).parent).get_template("chart.svg")
    svg = template.render(
        box={"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM},
        bars=bars,
        slot=slot,
        ticks=[(_short(tick), y(tick)) for tick in ticks],
        upright=longest > slot,
        below=min(longest, 200) if longest > slot else 14,
        label_every=math.ceil(12 / slot),
        with_values=all(_LETTER * len(bar.value) <= slot for bar in bars),
        title=title,
        x_label=x_label,
        y_label=y_label,
    )
    data = base64.b64encode(svg.encode(errors="replace")).decode("ascii")
    described = f"{title}: " + ", ".join(f"{bar.label}: {bar.value}" for bar in bars)
    image = Markup('<img src="data:image/svg+xml;base64,{}" alt="{}" width="700">')
    return image.format(data, described)


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers, evenly spaced, that reach from `low` to `high`."""
    high = high if high > low else 1
    power = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(power * n for n in (1, 2, 5, 10) if (high - low) / (power * n) <= 6)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _short(number: float) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e7 else f"{number:.4g}"
