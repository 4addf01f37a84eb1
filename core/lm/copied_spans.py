"""Finding the spans that a generated text copied from its training corpus."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..validation import validate_arguments
from .dictionary import END, MARKERS
from .generation import GeneratedText
from .ngram_counts import NgramCounts


class CopiedSpan(NamedTuple):
    start: int  # token indices in the generated text
    end: int
    document: str


def find_copied_spans(sample: GeneratedText, counts: NgramCounts) -> list[CopiedSpan]:
    """Return the spans of `sample` that occur verbatim in one training document of `counts`.

    A span has at least `Tokenizer.min_copied_length` tokens, or is a sentence of three or more.
    """
    dictionary = counts.dictionary
    assert counts.train and dictionary.source_ids is not None
    tokens = counts.train.tokens
    vocabulary_ids = np.full(dictionary.id_count, -1)
    vocabulary_ids[dictionary.source_ids] = np.arange(len(dictionary.source_ids))
    vocabulary_ids[: len(MARKERS)] = -1
    sample_ids = np.array([token.id for token in sample.tokens])
    ids = np.append(vocabulary_ids[sample_ids], -1)

    spans, start = [], 0
    while start < len(sample_ids):
        remaining_count = int(np.argmax(ids[start:] < 0))
        length = sample.tokenizer.min_copied_length
        if (start == 0 or sample_ids[start - 1] == END) and 3 <= remaining_count < length:
            length = remaining_count
        matches = np.array([], int)
        if remaining_count >= length:
            matches = tokens.find_phrase(ids[start : start + length])
        ends = tokens.document_bounds[tokens.find_documents(matches) + 1]
        matches, ends = matches[matches + length <= ends], ends[matches + length <= ends]
        if not len(matches):
            start += 1
            continue
        while True:
            next_ids = tokens.ids.take(matches + length, mode="clip")
            extends = (matches + length < ends) & (next_ids == ids[start + length])
            if not extends.any():
                break
            matches, ends, length = matches[extends], ends[extends], length + 1
        document = tokens.corpus.names[tokens.find_documents(matches)[0]]
        spans.append(CopiedSpan(start, start + length, document))
        start += length
    return spans


@validate_arguments
def measure_copying(
    samples: Mapping[int, Sequence[GeneratedText]], counts: NgramCounts
) -> pd.Series:
    """Return the fraction of the generated tokens that lie in copied spans.

    Args:
        samples: For each n, texts from `sample_text`.
        counts: The counts that the models were built from.
    """
    fractions = {}
    for n, texts in samples.items():
        spans = [span for text in texts for span in find_copied_spans(text, counts)]
        token_count = sum(token.id != END for text in texts for token in text.tokens)
        fractions[n] = sum(span.end - span.start for span in spans) / max(token_count, 1)
    return pd.Series(fractions, name="copied share").rename_axis("n")
