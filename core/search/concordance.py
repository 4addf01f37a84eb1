"""The occurrences of a query or a term, with their contexts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..arrays import IntArray
from ..errors import check_choice
from ..text.tokens import Tokens
from ..validation import validate_arguments
from ..vectors.terms import Terms
from .queries import Matches, find_matches
from .trends import group_tokens

MATCH_ORDERS = {"position": "position", "left": "words to the left", "right": "words to the right"}
SORT_KEY_LENGTH = 3  # words


@validate_arguments
def build_concordance(
    tokens: Tokens,
    query: str,
    context_size: int = 7,
    order: str = "position",
    by: str | None = None,
    group: str | None = None,
    start: int = 0,
    max_count: int | None = None,
) -> pd.DataFrame:
    """List the matches of a query, each between its contexts.

    Args:
        tokens: The tokenised corpus.
        query: A word, a phrase, a pattern with * or ?, or alternatives joined by |. It is tokenised
            and case-folded as the corpus was, and matches whole tokens within a sentence. A
            phrase in quotation marks matches its words, whatever punctuation lies between them.
        context_size: The number of tokens on each side.
        order: "position", or alphabetical by the words to the "left" or "right".
        by: How `group` is defined, as in `compute_trend`.
        group: The one group to search. None searches everything.
        start: The number of matches to skip.
        max_count: The maximum number of rows. None gives all.

    Returns:
        A DataFrame with the columns document, token_index (within it), left, match and right.
    """
    starts, ends = select_matches(tokens, query, order, by, group)
    return tabulate_matches(
        tokens, Matches(starts[start:][:max_count], ends[start:][:max_count]), context_size
    )


def select_matches(
    tokens: Tokens,
    query: str,
    order: str = "position",
    by: str | None = None,
    group: str | None = None,
) -> Matches:
    """Return the matches of `query` in `group`, sorted. See `build_concordance`."""
    check_choice("order", order, MATCH_ORDERS)
    starts, ends = matches = find_matches(tokens, query)
    indices = (
        np.arange(len(starts)) if order == "position" else _sort_by_context(tokens, matches, order)
    )
    if group is not None:
        grouping = group_tokens(tokens, by)
        check_choice("group", group, grouping.labels)
        indices = indices[grouping.find_groups(starts[indices]) == grouping.labels.index(group)]
    return Matches(starts[indices], ends[indices])


def _sort_by_context(tokens: Tokens, matches: Matches, side: str) -> IntArray:
    """Sort by the nearest word first. Punctuation is skipped, and a document's edge sorts first."""
    words, rows = tokens.word_positions, tokens.find_documents(matches.starts)
    if not len(words):
        return np.arange(len(rows))
    ranks = pc.rank(tokens.vocabulary).to_numpy().astype(np.int32)
    bounds = np.searchsorted(words, tokens.document_bounds)
    step = 1 if side == "right" else -1
    nearest = (
        np.searchsorted(words, matches.ends)
        if side == "right"
        else np.searchsorted(words, matches.starts) - 1
    )
    keys = []
    for distance in reversed(range(SORT_KEY_LENGTH)):
        indices = nearest + step * distance
        is_inside = (bounds[rows] <= indices) & (indices < bounds[rows + 1])
        keys.append(np.where(is_inside, ranks[tokens.ids[words.take(indices, mode="clip")]], 0))
    return np.asarray(np.lexsort(keys))


def tabulate_matches(tokens: Tokens, matches: Matches, context_size: int) -> pd.DataFrame:
    starts, ends = matches
    rows, bounds = tokens.find_documents(starts), tokens.document_bounds
    context_size = min(context_size, len(tokens))
    left = tokens.format_spans(np.maximum(starts - context_size, bounds[rows]), starts)
    right = tokens.format_spans(ends, np.minimum(ends + context_size, bounds[rows + 1]))
    columns = {
        "document": [tokens.corpus.names[row] for row in rows.tolist()],
        "token_index": starts - bounds[rows],
        "left": left,
        "match": tokens.format_spans(starts, ends).str.rstrip(),
        # The space after a match belongs to its right context, so the three parts concatenate.
        "right": (
            pd.Series(np.where(tokens.gaps[ends - 1] > 0, " ", ""), dtype=str) + right
        ).str.rstrip(),
    }
    return pd.DataFrame(columns)


def sample_contexts(
    terms: Terms,
    term: str,
    documents: Sequence[int] | None = None,
    max_count: int | None = 12,
    context_size: int = 9,
) -> pd.DataFrame:
    """Return evenly spaced occurrences of a term of the matrix, as `build_concordance` does.

    Args:
        terms: The terms of a corpus.
        term: The term to find.
        documents: The indices of the documents to search. None searches all.
        max_count: The maximum number of occurrences. None gives all.
        context_size: The number of tokens on each side.
    """
    firsts, lasts = terms.find_occurrences(term)
    rows = terms.tokens.find_documents(firsts)
    indices = (
        np.arange(len(rows)) if documents is None else np.flatnonzero(np.isin(rows, documents))
    )
    spacing = np.linspace(0, len(indices) - 1, min(max_count or len(indices), len(indices)))
    indices = indices[spacing.round().astype(int)]
    return tabulate_matches(
        terms.tokens, Matches(firsts[indices], lasts[indices] + 1), context_size
    )
