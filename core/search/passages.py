"""A document as it was written, with the matches of a query located in it."""

import re
from typing import NamedTuple

import numpy as np

from ..arrays import IntArray
from ..text.tokenizers import normalize_text
from ..text.tokens import Tokens
from .queries import Matches


class Passage(NamedTuple):
    text: str
    marks: list[tuple[int, int, int]]  # each match's character span, and its position in the corpus


def locate_tokens(tokens: Tokens, row: int) -> IntArray:
    """Return the character span of each token of the document at index `row`, as rows of two.

    Where normalisation changes the length of a chunk, its tokens get the span of the whole chunk.
    """
    start, end = tokens.document_bounds[row : row + 2]
    forms = tokens.forms.take(tokens.form_ids[start:end]).to_pylist()
    text, spans = tokens.corpus.texts[row], list[tuple[int, int]]()
    for chunk in re.finditer(r"\S+", text):
        normalized = (
            chunk[0] if chunk[0].isascii() else normalize_text(chunk[0]).replace("…", "...")
        )
        offset, is_exact = 0, len(normalized) == len(chunk[0])
        while len(spans) < len(forms):
            form = forms[len(spans)].strip()  # a space token has no characters of its own
            if (index := normalized.find(form, offset)) < 0:
                break
            offset = index + len(form)
            spans.append(
                (chunk.start() + index, chunk.start() + offset) if is_exact else chunk.span()
            )
    return np.array(spans + [(len(text), len(text))] * (len(forms) - len(spans)), int).reshape(
        -1, 2
    )


def extract_passage(
    tokens: Tokens, row: int, spans: IntArray, indices: range, matches: Matches | None
) -> Passage:
    """Return the text of the tokens at `indices` in a document, whose `spans` are given."""
    text, offset = tokens.corpus.texts[row], int(tokens.document_bounds[row])
    start = int(spans[indices.start, 0]) if indices.start else 0
    end = int(spans[indices.stop, 0]) if indices.stop < len(spans) else len(text)
    marks, previous_end = [], start
    if matches:
        first, last = np.searchsorted(
            matches.starts, [offset + indices.start, offset + indices.stop]
        )
        for position, stop in zip(
            matches.starts[first:last], matches.ends[first:last], strict=True
        ):
            mark_start = max(int(spans[position - offset, 0]), previous_end)  # matches may overlap
            previous_end = max(min(int(spans[stop - offset - 1, 1]), end), mark_start)
            marks.append((mark_start - start, previous_end - start, int(position)))
    return Passage(text[start:end], marks)
