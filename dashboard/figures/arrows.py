"""Vectors in the plane, as arrows whose tips `drag.js` can move."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from string.templatelib import Template

from wordlab.core.formatting import format_number

from .markup import Html
from .svg import format_label, render_svg

SIZE, MARGIN = 470, 40
COLOURS = ("primary", "secondary", "tertiary")

type Point = tuple[float, float]


@dataclass(frozen=True)
class Plane:
    """The square from `low` to `high` on both axes."""

    low: float
    high: float

    @classmethod
    def from_points(
        cls, points: Sequence[Point], has_negatives: bool, min_extent: int = 5
    ) -> Plane:
        extent = max(abs(value) for point in points for value in point)
        if not has_negatives:
            return cls(0, 1.08 * max(extent, 2))
        needed = max(extent / 1.2, min_extent)  # a tip may lie in the margin
        extent = 1.1 * next(limit for limit in _generate_steps() if limit >= needed)
        return cls(-extent, extent)

    @property
    def scale(self) -> float:
        return (SIZE - 2 * MARGIN) / (self.high - self.low)

    def project(self, x: float, y: float) -> Point:
        return round(MARGIN + (x - self.low) * self.scale, 1), round(
            MARGIN + (self.high - y) * self.scale, 1
        )

    def render_grid(self) -> list[Template]:
        step = next(step for step in _generate_steps() if self.high - self.low <= 12 * step)
        (x0, y0), start, end = self.project(0, 0), MARGIN, SIZE - MARGIN
        content = []
        for tick in range(math.ceil(self.low / step) * step, int(self.high) + 1, step):
            (x, y), text = self.project(tick, tick), format_number(tick)
            content.append(
                t"<path class='grid' d='M{x},{start} V{end} M{start},{y} H{end}'/>"
                t"<text x='{x}' y='{end + 17}' text-anchor='middle'>{text}</text>"
                t"<text x='{start - 6}' y='{y + 5}' text-anchor='end'>{text}</text>"
            )
        return [*content, t"<path class='axis' d='M{start},{y0} H{end} M{x0},{start} V{end}'/>"]

    def render_arc(self, radius: float, start: float, end: float, kind: str) -> Template:
        """An arc from the angle `start`, anticlockwise and by at most half a turn, to `end`."""
        (x1, y1), (x2, y2) = (
            self.project(radius * math.cos(a), radius * math.sin(a)) for a in (start, end)
        )
        r = radius * self.scale
        return t"<path class='{kind}' d='M{x1},{y1} A{r:.1f},{r:.1f} 0 0 0 {x2},{y2}'/>"

    def render_angle(self, first: Point, second: Point) -> list[Template]:
        if not (any(first) and any(second)):
            return []
        start, end = sorted(math.atan2(y, x) for x, y in (first, second))
        if end - start > math.pi:
            start, end = end, start + 2 * math.pi
        radius = max(0.6 * min(math.hypot(*first), math.hypot(*second)), 40 / self.scale)
        middle, offset = (start + end) / 2, radius + 22 / self.scale
        x, y = self.project(offset * math.cos(middle), offset * math.sin(middle))
        degrees = format_number(round(math.degrees(end - start), 4), 3)
        label = t"<text class='aside' x='{x}' y='{y + 5}' text-anchor='middle'>{degrees}°</text>"
        return [self.render_arc(radius, start, end, "angle"), label]

    def render_arrow(self, index: int, tip: Point, name: str) -> Template:
        (x0, y0), (x, y) = self.project(0, 0), self.project(*tip)
        unit_x, unit_y = self.project(*(value / (math.hypot(*tip) or 1) for value in tip))
        label = f"{format_label(name, 24)} ({format_number(tip[0], 4)}, {format_number(tip[1], 4)})"
        return (
            t"<g class='{COLOURS[index]}'><path class='arrow' d='M{x0},{y0} L{x},{y}'/><circle "
            t"class='unit' cx='{unit_x}' cy='{unit_y}' r='4'/><text class='name' x='{x}' "
            t"y='{y + (-18 if tip[1] >= 0 else 30)}' "
            t"text-anchor='{'end' if x > SIZE / 2 else 'start'}'>{label}</text><g "
            t"data-drag='{index}' data-frame='{x0} {y0} {self.scale}' data-tip='{tip[0]} "
            t"{tip[1]}' role='img' aria-label='The tip of {label}' transform='translate({x},{y}) "
            t"rotate({-math.degrees(math.atan2(tip[1], tip[0])):.1f})'><circle class='handle' "
            t"r='17'/><path d='M3,0 L-13,-7 L-13,7 Z'/></g></g>"
        )


def _generate_steps() -> Iterator[int]:
    return (multiple * 10**exponent for exponent in count() for multiple in (1, 2, 5))


def render_arrows(tips: Sequence[Point], names: Sequence[str], terms: Sequence[str] = ()) -> Html:
    """Draw the unit circle, and the angle of the first two. Axes that count `terms` start at 0."""
    plane = Plane.from_points(tips, has_negatives=not terms)
    content = plane.render_grid()
    for quarter in range(1 if terms else 4):
        content.append(
            plane.render_arc(1, quarter * math.pi / 2, (quarter + 1) * math.pi / 2, "guide")
        )
    if terms:
        x_term, y_term = map(format_label, terms)
        content.append(
            t"<text x='{SIZE / 2}' y='{SIZE - 4}' text-anchor='middle'>count of “{x_term}”</text>"
            t"<text x='{MARGIN}' y='{MARGIN - 24}'>count of “{y_term}”</text>"
        )
    content += plane.render_angle(*tips[:2])
    content += map(plane.render_arrow, count(), tips, names, strict=False)
    return render_svg(SIZE, SIZE, "Vectors as arrows in the plane", content, "plane")


def render_norms(tip: Point) -> Html:
    """A vector as a straight arrow (L2), and as a path along the axes (L1)."""
    plane = Plane.from_points([tip], has_negatives=True, min_extent=2)
    (x0, y0), (x, y) = plane.project(0, 0), plane.project(*tip)
    path = (
        t"<g class='secondary'><path class='arrow dashed' d='M{x0},{y0} H{x} V{y}'/>"
        t"<text class='name' x='{(x0 + x) / 2}' y='{y0 + (20 if tip[1] > 0 else -8)}' "
        t"text-anchor='middle'>L1</text></g>"
    )
    content = [*plane.render_grid(), path, plane.render_arrow(0, tip, "L2")]
    return render_svg(SIZE, SIZE, "The L1 and L2 lengths of a vector", content, "plane")
