"""Draws a snapshot: boxes in columns, so that arrows run to the right and cross no box.

The picture is an SVG inside an <img>, which JupyterLab keeps in a notebook that it does not trust.
An image cannot follow the theme, so all text stands in solid boxes, and arrows are a mid tone.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from statistics import fmean
from urllib.parse import quote

from markupsafe import Markup, escape

from cardclass.objects.snapshot import Box, Snapshot

LETTER, ROW, PADDING = 7.3, 19, 7
_MARGIN, _BETWEEN_COLUMNS, _BETWEEN_BOXES, _LANE = 4, 44, 9, 7

Point = tuple[float, float]
_ARROW, _EDGE, _INK, _FAINT_INK = "#3d8bdc", "#858585", "#1a1a1a", "#555"
#: For each kind of box, the colours of its title and of its rows.
_FILLS = {
    "variables": ("#d5dae0", "#eef0f3"),
    "object": ("#ffdf8e", "#fffaf0"),
    "collection": ("#c4e6cd", "#f5fcf6"),
}


@dataclass(eq=False)
class Place:
    """Where a box stands. Without a box, it is where an arrow passes."""

    box: Box | None
    column: int
    x: float = 0
    y: float = 0
    width: float = 0
    #: The places from which arrows come, each with how far down that place the arrow starts.
    sources: list[tuple["Place", float]] = field(default_factory=list)

    @property
    def height(self) -> float:
        return self.top_of(len(self.box.rows)) if self.box else 0

    @property
    def entry(self) -> float:
        """How far down arrows arrive."""
        return ROW / 2 if self.box else 0

    def top_of(self, row: int) -> float:
        return ROW * (row + bool(self.box and self.box.title))


@dataclass
class Arrow:
    points: list[Point]
    goes_back: bool


@dataclass
class Layout:
    places: list[Place]
    arrows: list[Arrow]
    width: float
    height: float


def lay_out(boxes: Snapshot) -> Layout:
    """Where the boxes and the arrows go.

    An arrow that passes a column gets a place of its own there. One that closes a cycle goes back
    underneath the picture.
    """
    places = [Place(*each) for each in zip(boxes, _columns_of(boxes), strict=True)]
    routes = [
        (place.top_of(number) + ROW / 2, _route(place, places[row.target]))
        for place, box in zip(places, boxes, strict=True)
        for number, row in enumerate(box.rows)
        if row.target is not None
    ]
    columns: list[list[Place]] = [[] for _ in range(max(place.column for place in places) + 1)]
    for place in dict.fromkeys([*places, *(place for _, route in routes for place in route)]):
        columns[place.column].append(place)
    for start, route in routes:
        for before, place in pairwise(route):
            if before.column < place.column:
                place.sources.append((before, start if before.box else 0))
    right_edges = _arrange(columns)
    bottom = max(place.y + place.height for column in columns for place in column)
    arrows = []
    for start, route in routes:
        if route[0].column < route[-1].column:
            arrows.append(_forward(start, route, right_edges))
        else:
            bottom += _LANE
            arrows.append(_back(start, route, right_edges, bottom))
    spare = _BETWEEN_COLUMNS / 2 if any(arrow.goes_back for arrow in arrows) else 0
    return Layout(places, arrows, right_edges[-1] + spare + _MARGIN, bottom + _MARGIN)


def width_of(text: str) -> float:
    return LETTER * sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def label_width(box: Box) -> float:
    widest = max((width_of(row.label) for row in box.rows), default=0)
    return widest and widest + PADDING * 2


def _columns_of(boxes: Snapshot) -> list[int]:
    """Each box stands right of all that refer to it, apart from those that close a cycle."""
    finished: list[int] = []
    seen: set[int] = set()

    def targets(at: int) -> list[int]:
        return [row.target for row in boxes[at].rows if row.target is not None]

    def visit(at: int) -> None:
        if at not in seen:
            seen.add(at)
            for target in targets(at):
                visit(target)
            finished.append(at)

    for at in range(len(boxes)):
        visit(at)
    columns = [0] * len(boxes)
    for at in reversed(finished):
        for target in targets(at):
            if finished.index(target) < finished.index(at):
                columns[target] = max(columns[target], columns[at] + 1)
    return columns


def _route(source: Place, target: Place) -> list[Place]:
    passed = [Place(None, column) for column in range(source.column + 1, target.column)]
    return [source, *passed, target]


def _arrange(columns: list[list[Place]]) -> list[float]:
    """Put each place level with its arrows, as far as there is room. Returns the right edges."""
    right_edges: list[float] = []
    for column in columns:
        left = right_edges[-1] + _BETWEEN_COLUMNS if right_edges else _MARGIN
        free: float = _MARGIN
        for place in sorted(column, key=lambda place: min(_levels(place))):
            place.x, place.y = left, max(free, fmean(_levels(place)) - place.entry)
            place.width = _box_width(place.box) if place.box else 0
            free = place.y + place.height + (_BETWEEN_BOXES if place.box else _LANE)
        right_edges.append(left + max(place.width for place in column))
    return right_edges


def _levels(place: Place) -> list[float]:
    return [source.y + start for source, start in place.sources] or [0]


def _box_width(box: Box) -> float:
    values = max((max(width_of(row.text), LETTER) for row in box.rows), default=0)
    return max(width_of(box.title), label_width(box) + values) + PADDING * 2


def _forward(start: float, route: list[Place], right_edges: list[float]) -> Arrow:
    """Points in pairs: each pair is a level stretch, and a curve leads to the next."""
    source, *passed, target = route
    points = [_dot(source, start), (right_edges[source.column], source.y + start)]
    for place in passed:
        points += [(place.x, place.y), (right_edges[place.column], place.y)]
    level = target.y + target.entry
    return Arrow([*points, (target.x - PADDING, level), (target.x, level)], goes_back=False)


def _back(start: float, route: list[Place], right_edges: list[float], lane: float) -> Arrow:
    source, target = route
    aside = PADDING + lane % (2 * _LANE + 1)  # so that two such arrows seldom share a line
    out, up = right_edges[source.column] + aside, target.x - aside - PADDING
    level = target.y + ROW * 0.8
    corners = [(out, source.y + start), (out, lane), (up, lane), (up, level), (target.x, level)]
    return Arrow([_dot(source, start), *corners], goes_back=True)


def _dot(source: Place, start: float) -> Point:
    return source.x + source.width - PADDING - LETTER / 2, source.y + start


@lru_cache(maxsize=128)
def picture_html(boxes: Snapshot) -> Markup:
    """An <img>, with the picture in words as its alternative text."""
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
