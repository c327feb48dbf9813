"""Draws a snapshot.

The picture is an SVG inside an <img>, which JupyterLab keeps in a notebook that it does not trust.
An image cannot follow the theme, so all text stands in solid boxes, and arrows are a mid tone.
"""

from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from markupsafe import Markup, escape

from cardclass.objects.layout import PADDING, ROW, Arrow, Place, label_width, lay_out
from cardclass.objects.snapshot import Box, Snapshot

_ARROW, _EDGE, _INK, _FAINT_INK = "#3d8bdc", "#858585", "#1a1a1a", "#555"
#: For each kind of box, the colours of its title and of its rows.
_FILLS = {
    "variables": ("#d5dae0", "#eef0f3"),
    "object": ("#ffdf8e", "#fffaf0"),
    "collection": ("#c4e6cd", "#f5fcf6"),
}


@lru_cache(maxsize=128)
def picture_html(boxes: Snapshot) -> Markup:
    source = "data:image/svg+xml," + quote(picture_svg(boxes), safe=" =:/,;()-.")
    return Markup('<img src="{}" alt="{}" style="max-width:100%">').format(source, described(boxes))


def picture_svg(boxes: Snapshot) -> str:
    layout = lay_out(boxes)
    parts = [part for place in layout.places if place.box for part in _box(place, place.box)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{layout.width:.0f}" '
        f'height="{layout.height:.0f}" font-size="12" fill="{_INK}" '
        'font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" xml:space="preserve">'
        f"{''.join([*parts, *map(_arrow, layout.arrows)])}</svg>"
    )


def described(boxes: Snapshot) -> str:
    """The picture in words, for a terminal and for a screen reader."""
    first = sum(box.kind == "variables" for box in boxes)

    def name(at: int) -> str:
        return boxes[at].title if at < first else f"#{at - first + 1} {boxes[at].title}"

    lines = []
    for at, box in enumerate(boxes):
        rows = (
            f"{row.label} → {name(row.target)}"
            if row.target is not None
            else " = ".join(filter(None, [row.label, row.text]))
            for row in box.rows
        )
        lines.append(": ".join(filter(None, [name(at), "; ".join(rows)])))
    return "\n".join(lines)


def _box(place: Place, box: Box) -> Iterator[str]:
    head, body = _FILLS[box.kind]
    size = f'width="{place.width:.0f}" rx="4" stroke="{_EDGE}" height='
    yield f'<g transform="translate({place.x:.0f}.5,{place.y:.0f}.5)">'
    yield f'<rect {size}"{place.height:.0f}" fill="{body}"/>'
    if box.title:
        yield f'<rect {size}"{ROW}" fill="{head}"/>'
        yield _text(PADDING, 0, box.title, ' font-weight="bold"')
    for number, row in enumerate(box.rows):
        top = place.top_of(number)
        yield _text(PADDING, top, row.label, f' fill="{_FAINT_INK}"')
        yield _text(PADDING + label_width(box), top, row.text)
    yield "</g>"


def _text(x: float, top: float, text: str, style: str = "") -> str:
    return text and f'<text x="{x:.0f}" y="{top + ROW - 5.5:.0f}"{style}>{escape(text)}</text>'


def _arrow(arrow: Arrow) -> str:
    (x, y), *rest = arrow.points
    path, dot = f"M{x:.0f} {y:.0f}", f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3"/>'
    for to_x, to_y in rest:
        if arrow.goes_back or to_y == y:
            path += f"L{to_x:.0f} {to_y:.0f}"
        else:
            middle = (x + to_x) / 2
            path += f"C{middle:.0f} {y:.0f} {middle:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
        x, y = to_x, to_y
    line = f'<path d="{path}" fill="none" stroke="{_ARROW}" stroke-width="1.5"/>'
    return f'<g fill="{_ARROW}">{dot}{line}<path d="M{x + 1:.0f} {y:.0f}l-8 -4v8z"/></g>'
