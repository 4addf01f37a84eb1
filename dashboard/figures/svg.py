"""Figures written directly as SVG, which is fast enough for a frame at every stop of a slider."""

import math
from collections.abc import Iterable, Mapping, Sequence
from string.templatelib import Template

import pandas as pd

from wordlab.core.formatting import format_number, truncate_text
from wordlab.core.lm.dictionary import VISIBLE_SPACE

from .markup import Html, render, select_class
from .word_cloud import PlacedWord

CLOUD_LEGEND = (
    "Blue words are in every document, orange ones in a third or fewer, and green ones in between."
)


def render_svg(width: float, height: float, label: str, content: list[Template], kind: str) -> Html:
    return render(
        t"<svg class='wl-svg {kind}' viewBox='0 0 {width:.0f} {height:.0f}' role='group' "
        t"aria-label='{label}' style='--width:{width:.0f}'>{content}</svg>"
    )


def format_label(value: object, max_length: int = 30) -> str:
    return truncate_text(VISIBLE_SPACE if value == " " else str(value), max_length)


def _measure_margin(labels: Iterable[object], width: int) -> float:
    longest = max((len(format_label(label)) for label in labels), default=0)
    return min(16 + 8 * longest, width * 0.55)


def render_cloud(
    words: Sequence[PlacedWord],
    aspect: float,
    df_fractions: Mapping[str, float],
    selected: str = "",
) -> Html:
    """Colour each word by the fraction of the documents that have it, as `CLOUD_LEGEND` says."""

    def select_colour(word: str) -> str:
        return (
            "primary"
            if df_fractions[word] == 1
            else "secondary"
            if df_fractions[word] <= 1 / 3
            else "tertiary"
        )

    width = 1000
    content = [
        t"<text x='{word.x * width:.1f}' y='{(word.y + 0.3 * word.size) * width:.1f}' "
        t"font-size='{word.size * width:.1f}' textLength='{word.width * width:.1f}' "
        t"lengthAdjust='spacingAndGlyphs' data-pick='{word.text}' "
        t"class='{select_colour(word.text)} {select_class(word.text == selected)}'>"
        t"{format_label(word.text, 60)}</text>"
        for word in words
    ]
    label = "Word cloud, led by " + ", ".join(word.text for word in words[:5])
    return render_svg(width, width / aspect, label, content, "cloud")


def render_bars(
    values: pd.Series, label: str, selected: str = "", width: int = 420, legend: Sequence[str] = ()
) -> Html:
    """One bar per value. A negative value has the secondary colour and the same direction.

    A `legend` names what the positive and the negative values favour, in place of their signs.
    """
    margin = _measure_margin(values.index, width)
    max_value = values.abs().replace(math.inf, 0).max() or 1
    scale = (width - margin - 66) / max_value
    rows = [
        t"<text class='name {colour}' x='{x}' y='17' text-anchor='{anchor}'>■ "
        t"{format_label(name, 24)}</text>"
        for name, colour, x, anchor in zip(
            legend, ("primary", "secondary"), (0, width), ("start", "end"), strict=False
        )
    ]
    first_row = 1 if legend else 0
    for row, (name, value) in enumerate(values.items(), first_row):
        top, length = 24 * row, min(abs(value), max_value) * scale
        colour = "secondary" if value < 0 else "primary"
        rows.append(
            t"<g data-pick='{name}' class='{select_class(name == selected)}'><rect class='target' "
            t"y='{top}' width='{width}' height='24'/><text x='{margin - 8:.0f}' y='{top + 17}' "
            t"text-anchor='end'>{format_label(name)}</text><rect class='{colour}' "
            t"x='{margin:.0f}' y='{top + 3}' width='{length:.1f}' height='18' rx='2'/><text "
            t"x='{margin + length + 5:.0f}' "
            t"y='{top + 17}'>{format_number(abs(value) if legend else value, 3)}</text></g>"
        )
    return render_svg(width, 24 * max(first_row + len(values), 1), label, rows, "bars")


def render_cut_bars(table: pd.DataFrame, selected: str = "", prefix: str = "") -> Html:
    """The rows of `tabulate_cut`, with a line at the cut. A word is picked after `prefix`."""
    width, margin = 480, _measure_margin(table.index, 480)
    scale, content = (width - margin - 130) / table.to_numpy().max(), []
    for row, (name, before, after) in enumerate(table.itertuples(name=None)):
        top, text = 24 * row, format_number(before, 3)
        text += f" → {format_number(after, 3)}" if after > before * (1 + 1e-9) else ""
        pick = t" data-pick='{prefix}{name}'" if after else t""
        content.append(
            t"<g{pick} class='{select_class(name == selected)}'><rect class='target' y='{top}' "
            t"width='{width}' height='24'/><text x='{margin - 8:.0f}' y='{top + 17}' "
            t"text-anchor='end'>{format_label(name)}</text><rect class='muted' x='{margin:.0f}' "
            t"y='{top + 3}' width='{max(before, after) * scale:.1f}' height='18' rx='2'/><rect "
            t"class='primary' x='{margin:.0f}' y='{top + 3}' width='{after * scale:.1f}' "
            t"height='18' rx='2'/><text x='{margin + max(before, after) * scale + 5:.0f}' "
            t"y='{top + 17}'>{text}</text></g>"
        )
    if (kept_count := int((table["after the cut"] > 0).sum())) < len(table):
        content.append(
            t"<path class='cut' d='M0,{24 * kept_count} H{width}'/><text class='secondary name' "
            t"x='{width}' y='{24 * kept_count + 17}' text-anchor='end'>cut</text>"
        )
    return render_svg(width, 24 * len(table), "The distribution of the next word", content, "bars")


def render_smoothing_bars(
    table: pd.DataFrame, other_masses: tuple[float, float], max_value: float, selected: str
) -> Html:
    """Each next word's raw and smoothed probability, then those of the unseen words together.

    The raw one of `other_masses` is above 0 for a table of counts that omits words.
    """
    width, row_height = 560, 30
    rows = list(zip(table.index.tolist(), table["raw"], table["smoothed"], strict=True))
    rows.append(("all other words" if other_masses[0] else "all unseen words", *other_masses))
    margin = _measure_margin((row[0] for row in rows), width)
    content = [
        t"<rect class='muted' x='{margin:.0f}' y='5' width='18' height='11'/>"
        t"<text x='{margin + 24:.0f}' y='16'>before smoothing</text>"
        t"<rect class='primary' x='{margin + 170:.0f}' y='5' width='18' height='11'/>"
        t"<text x='{margin + 194:.0f}' y='16'>after</text>"
    ]
    for index, (name, raw, smoothed) in enumerate(rows):
        top, is_total = 26 + row_height * index, index == len(table)
        lengths = [min(value / max_value, 1) * (width - margin - 150) for value in (raw, smoothed)]
        pick = t"" if is_total else t" data-pick='{name}' class='{select_class(name == selected)}'"
        content.append(
            t"<g{pick}><rect class='target' y='{top}' width='{width}' "
            t"height='{row_height}'/><text x='{margin - 8:.0f}' y='{top + 21}' "
            t"text-anchor='end'>{format_label(name)}</text><rect class='muted' x='{margin:.0f}' "
            t"y='{top + 4}' width='{lengths[0]:.1f}' height='9'/><rect "
            t"class='{'secondary' if is_total else 'primary'}' x='{margin:.0f}' y='{top + 14}' "
            t"width='{lengths[1]:.1f}' height='14'/><text x='{margin + max(lengths) + 6:.0f}' "
            t"y='{top + 21}'>{'» ' if smoothed > max_value else ''}{format_number(raw, 3)} → "
            t"{format_number(smoothed, 3)}</text></g>"
        )
    label = "The next word's probabilities before and after smoothing"
    return render_svg(width, 28 + row_height * len(rows), label, content, "smoothing")
