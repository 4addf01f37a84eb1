"""The layout of a word cloud.

`wordcloud` places a row of block characters for each word, and the browser then draws the word
inside that box. So any script is shaped properly, and no font has to cover them all.
"""

import unicodedata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

BLOCK = "█"
BLOCK_WIDTH, BLOCK_HEIGHT = 0.602, 1.19  # in ems of DejaVu Sans Mono
TEXT_SCALE = 1.12  # a word's size over its blocks' size: letters do not fill their line
CANVAS_AREA = 90_000  # pixels; the drawing is vector, so the layout can be coarse
MIN_FONT_SIZE = 3


class PlacedWord(NamedTuple):
    """Lengths are fractions of the cloud's width."""

    text: str
    value: float
    x: float  # of the word's centre
    y: float
    size: float
    width: float


class _UniqueKey(str):
    """Equal only to itself, so that words of one length are separate keys."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__


def lay_out_cloud(values: pd.Series, aspect: float = 1.6) -> list[PlacedWord]:
    """Place every word, with its area in proportion to its value. It is deterministic."""
    from wordcloud import WordCloud

    values = values[values > 0].sort_values(ascending=False, kind="stable")
    if values.empty:
        return []
    width = round((CANVAS_AREA * aspect) ** 0.5)
    height = round(width / aspect)
    widths = np.array([_measure_word(word) for word in values.index])
    block_counts = np.clip(np.ceil(widths * TEXT_SCALE / BLOCK_WIDTH), 1, 40).astype(int)
    relative_sizes = np.sqrt(values.to_numpy(float) / values.iloc[0])
    area = np.sum(block_counts * BLOCK_WIDTH * BLOCK_HEIGHT * relative_sizes**2)
    max_width = np.max(block_counts * BLOCK_WIDTH * relative_sizes)
    scale = min((0.55 * CANVAS_AREA / area) ** 0.5, 0.85 * width / max_width, 0.3 * height)

    while scale > 1:
        sizes = np.maximum(np.round(scale * relative_sizes), MIN_FONT_SIZE).astype(int).tolist()
        cloud = WordCloud(
            font_path=_find_block_font(),
            width=width,
            height=height,
            margin=2,
            prefer_horizontal=1,
            max_words=len(values),
            min_font_size=MIN_FONT_SIZE - 1,
            relative_scaling=1,  # so the "frequencies" below are taken as font sizes
            color_func=lambda *_, **__: "black",
            random_state=0,
        )
        requested_sizes = {
            _UniqueKey(BLOCK * count): size for count, size in zip(block_counts, sizes, strict=True)
        }
        layout = cloud.generate_from_frequencies(requested_sizes, max_font_size=sizes[0]).layout_
        # wordcloud shrinks or drops what does not fit, and then size would no longer show value.
        if len(layout) == len(sizes) and all(
            placed[1] >= size - 1 for placed, size in zip(layout, sizes, strict=True)
        ):
            break
        scale *= 0.88
    else:
        return lay_out_cloud(values.head(len(values) // 2), aspect)

    placed = []
    for (word, value), word_width, count, (_, size, (top, left), *_) in zip(
        values.items(), widths, block_counts, layout, strict=True
    ):
        box = count * BLOCK_WIDTH * size
        text_size = size * min(TEXT_SCALE, box / size / word_width)
        lengths = (left + box / 2, top + BLOCK_HEIGHT * size / 2, text_size, word_width * text_size)
        placed.append(PlacedWord(str(word), value, *(float(length / width) for length in lengths)))
    return placed


def _find_block_font() -> str:
    """matplotlib comes with wordcloud, and its monospaced font has the block character."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return str(Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSansMono.ttf")


def _measure_word(word: str) -> float:
    """Return the approximate width of `word`, in ems."""
    return max(sum(map(_measure_character, word)), 0.3)


def _measure_character(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in "fijlrt'.,:;! ıاأإل":
        return 0.32
    return 0.82 if character in "mwMWжмфшщыю" or "\u0b80" <= character <= "\u0d7f" else 0.55
