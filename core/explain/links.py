"""The row and the column of a table that each token of a short text is counted in."""

from typing import NamedTuple

import numpy as np

from ..lm.dictionary import MARKERS, START
from ..lm.ngram_model import NgramModel
from ..text.corpus import Corpus
from ..text.tokenization import tokenize_text
from ..vectors.terms import Terms

MAX_SHORT_DOCUMENTS, MAX_SHORT_LENGTH = 4, 200


class LinkedToken(NamedTuple):
    text: str
    term: str  # "" if it is not counted
    row: str  # the name of its document, or its context
    span: int = 1  # the number of tokens that end here and are counted together


def is_short_corpus(dataset: object) -> bool:
    """Whether `dataset` is a few one-line documents, which a page can show beside their numbers."""
    return (
        isinstance(dataset, Corpus)
        and len(dataset) <= MAX_SHORT_DOCUMENTS
        and all(len(text) <= MAX_SHORT_LENGTH and "\n" not in text for text in dataset.texts)
    )


def link_terms(terms: Terms) -> list[list[LinkedToken]]:
    """Return each document's tokens, with their cells in the document-term matrix."""
    tokens = terms.tokens
    names = iter(terms.find_token_terms(tokens))
    return [
        [LinkedToken(token, next(names), name) for token in tokens.document(row)]
        for row, name in enumerate(tokens.corpus.names)
    ]


def link_ngrams(model: NgramModel, corpus: Corpus) -> list[list[LinkedToken]]:
    """Return each document's tokens and markers, with their cells in the table of n-grams."""

    def link_document(text: str) -> list[LinkedToken]:
        if not len(model.options.filter_tokens(tokenize_text(text, model.tokenizer))):
            return []
        encoded = model.encode_text(text)
        windows = map(
            model.dictionary.decode_ids, encoded.get_windows(np.arange(len(encoded.ids)), model.n)
        )
        return [
            LinkedToken(word, word, " ".join(context), model.n)
            for *context, word in windows
            if model.options.markers or word != MARKERS[START]
        ]

    return list(map(link_document, corpus.texts))
