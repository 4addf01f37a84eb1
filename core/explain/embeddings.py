"""Readable excerpts of the matrices behind word vectors, and their arithmetic."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import find_top_indices
from ..formatting import format_number
from ..text.corpus import Corpus, get_labels
from ..text.tokens import Tokens
from ..vectors.cooccurrence import compute_context_probabilities
from ..vectors.matrix import TermMatrix
from ..vectors.word_vectors import WordVectors, find_word
from .vectors import VectorPair

MAX_COLUMNS, MAX_MAPPED_WORDS = 10, 24
MIN_RELIABLE_WORDS = 500_000


def select_contexts(counts: TermMatrix, ppmi: TermMatrix, rows: Sequence[int]) -> list[int]:
    """Return the indices of the most frequent context, and of those that mark each of `rows`."""
    if len(counts.terms) <= MAX_COLUMNS:
        return list(range(len(counts.terms)))
    seen = counts.counts[list(rows)].toarray()
    scores = np.sqrt(seen) * ppmi.counts[list(rows)].toarray()
    ranks = np.transpose([find_top_indices(row, MAX_COLUMNS) for row in scores])
    columns = dict.fromkeys([int(seen.sum(axis=0).argmax()), *ranks.ravel().tolist()])
    return list(columns)[:MAX_COLUMNS]


def format_ppmi_derivation(
    counts: TermMatrix, word: str, context: str, context_exponent: float
) -> list[str]:
    """Return the arithmetic of one cell of `compute_ppmi`."""
    row, column = counts.get_vector(word), counts.find_column(context)
    joint, total = row[column], counts.totals.sum()
    probabilities = joint / total, row.sum() / total
    probability = compute_context_probabilities(counts.counts, context_exponent)[column]
    context_count, size = format_number(counts.totals[column]), format_number(total)
    fraction = f"{context_count} / {size}"
    if context_exponent != 1:
        power_sum = format_number((counts.totals**context_exponent).sum())
        fraction = f"{context_count}^{context_exponent:g} / {power_sum}"
    p_joint, p_word, p_context = (
        format_number(value, 5) for value in (*probabilities, probability)
    )
    lines = [
        f"P(w, c) = {format_number(joint)} / {size} = {p_joint}",
        f"P(w) = {format_number(row.sum())} / {size} = {p_word}, P(c) = {fraction} = {p_context}",
    ]
    if not joint:
        return [*lines, "PMI = log₂ 0 = −∞, so PPMI = 0"]
    pmi = round(float(np.log2(joint / row.sum() / probability)), 12)
    result = "" if pmi > 0 else ", so PPMI = 0"
    return [
        *lines,
        f"PMI = log₂({p_joint} / ({p_word} × {p_context})) = {format_number(pmi, 5)}{result}",
    ]


def format_dimension_derivation(vectors: WordVectors, word: str, dimension: int) -> list[str]:
    """Return one cell of U √S. A column of U has length 1, so S is the column's sum of squares."""
    value = float(vectors.to_frame([word]).iloc[0][dimension])
    singular_value = float(np.sum(vectors.values[:, dimension - 1] ** 2))
    left = value / np.sqrt(singular_value) if singular_value else 0
    return [
        "PPMI ≈ U S Vᵀ, with only the largest singular values S",
        f"U × √S = {format_number(left, 4)} × √{format_number(singular_value, 4)} = "
        f"{format_number(value, 4)}",
    ]


def format_cosine_derivation(vectors: WordVectors, first: str, second: str) -> list[str]:
    frame = vectors.to_frame([first, second])
    dot, norms, _, cosine, *_ = VectorPair.from_frame(frame).format_derivation()
    return [dot, norms, cosine]


def format_analogy_derivation(vectors: WordVectors, words: Sequence[str], answer: str) -> list[str]:
    """The cosine with b − a + c is a sum of three cosines, divided by that vector's length."""
    rows = vectors.words.get_indexer(
        pd.Index([find_word(vectors.words, w) for w in (*words, answer)])
    )
    a, b, c, d = vectors.unit_vectors[rows]
    length = float(np.linalg.norm(b - a + c))
    cosines = [format_number(float(vector @ d), 4) for vector in (a, b, c)]
    return [
        *(
            f"cosine({answer}, {word}) = {value}"
            for word, value in zip(words, cosines, strict=True)
        ),
        f"({cosines[1]} − {cosines[0]} + {cosines[2]}) / {format_number(length, 4)} = "
        f"{format_number(float((b - a + c) @ d) / length, 4)}",
    ]


def describe_reliability(tokens: Tokens, subject: str = "This corpus") -> str:
    """Return a warning if `tokens` are too few for meaningful vectors, or else ""."""
    if (word_count := len(tokens.word_positions)) >= MIN_RELIABLE_WORDS:
        return ""
    return (
        f"{subject} is too small for reliable word vectors: it has {word_count:,} words, and they "
        f"take about {MIN_RELIABLE_WORDS:,}. The arithmetic is exact, but neighbours may be chance."
    )


def describe_cosines(cosines: pd.Series, word: str) -> str:
    """Name the nearest and the farthest of the words that `word` is compared with."""
    if cosines.empty:
        return f"“{word}” has no cosine with another of these words."
    first, last = (f"“{cosines.index[i]}” ({format_number(cosines.iloc[i], 3)})" for i in (0, -1))
    if cosines.nunique() == 1:
        value = format_number(cosines.iloc[0], 3)
        return f"“{word}” is equally far from each of these: cosine {value}."
    return f"By cosine, “{word}” is nearest to {first} and farthest from {last}."


def add_neighbours(vectors: WordVectors, words: Sequence[str]) -> list[str]:
    """Return `words` and, if they are few, some neighbours of each."""
    count = min(MAX_MAPPED_WORDS // len(words) - 1, 3)
    nonzero = [word for word in words if count > 0 and vectors.to_frame([word]).to_numpy().any()]
    neighbours = [other for word in nonzero for other in vectors.find_neighbours(word, count).index]
    return list(dict.fromkeys([*words, *neighbours]))


def rank_labels(corpus: Corpus, column: str) -> list[str]:
    """Return the labels of a metadata `column`, that with the most text first."""
    sizes = pd.Series(map(len, corpus.texts)).groupby(get_labels(corpus.metadata, column)).sum()
    return sizes.sort_values(ascending=False, kind="stable").index.tolist()
