"""The words that occur near a query, and the phrases that recur, ranked by association."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import BoolArray, IntArray, find_unique_keys
from ..errors import InputError
from ..text.stop_lists import match_stop_words
from ..text.tokens import Tokens
from ..validation import PositiveInt, WordList, validate_arguments
from ..vectors.association import Contingency
from .queries import Matches, find_matches

MAX_WINDOW_SIZE, MAX_PHRASE_LENGTH = 50, 5


@dataclass(frozen=True, eq=False)
class Associations:
    """Collocates or phrases, each with its contingency table."""

    tokens: Tokens
    labels: pd.Index
    edge_ids: IntArray  # the vocabulary ids of each item's first and last word, as two rows
    tables: Contingency

    @validate_arguments
    def rank_items(self, measure: str = "log-likelihood", hide: WordList = ()) -> pd.DataFrame:
        """Return the items that occur more often than expected, in descending order of `measure`.

        An item that starts or ends with a word in `hide` is omitted.
        """
        scores, expected = self.tables.compute_scores(measure), self.tables.expected[0, 0]
        is_hidden: BoolArray = match_stop_words(self.tokens, hide).is_stop_word[self.edge_ids]
        indices = np.flatnonzero((self.tables.joint > expected) & ~is_hidden.any(axis=0))
        indices = indices[np.argsort(-scores[indices], kind="stable")]
        columns = {"count": self.tables.joint.astype(int), "expected": expected, "score": scores}
        return pd.DataFrame(columns, self.labels).iloc[indices]

    def get_table(self, label: str) -> Contingency:
        return self.tables.select_items(int(np.flatnonzero(self.labels == label)[0]))


@validate_arguments
def count_collocates(
    tokens: Tokens, query: str, window_size: PositiveInt = 5, min_count: PositiveInt = 3
) -> Associations:
    """Return the tables behind `find_collocates`, which describes the parameters."""
    if window_size > MAX_WINDOW_SIZE:
        raise InputError(f"window_size must be at most {MAX_WINDOW_SIZE}, got {window_size}.")
    inside = tokens.ids[find_window_positions(tokens, query, window_size)]
    counts = np.bincount(inside, minlength=len(tokens.vocabulary))
    ids = np.flatnonzero(counts >= min_count)
    margins = np.full(len(ids), float(len(inside))), tokens.frequencies[ids].astype(float)
    tables = Contingency(counts[ids].astype(float), *margins, len(tokens.word_positions))
    return Associations(
        tokens, pd.Index(tokens.decode_ids(ids), name="term"), np.array([ids, ids]), tables
    )


def find_window_positions(tokens: Tokens, query: str, window_size: int) -> IntArray:
    """Return the position of each word within `window_size` words of a match, in its sentence."""
    words = tokens.word_positions
    first, left, right, last = _locate_windows(tokens, find_matches(tokens, query), window_size)
    is_inside = np.zeros(len(words), bool)
    for distance in range(window_size):
        is_inside[(left - 1 - distance)[left - distance > first]] = True
        is_inside[(right + distance)[right + distance < last]] = True
    return words[is_inside]


def _locate_windows(tokens: Tokens, matches: Matches, window_size: int) -> IntArray:
    """Return four rows of word indices: the start and end of each left and each right window."""
    sentences, bounds = tokens.find_sentences(matches.starts), tokens.sentence_bounds
    positions = np.array([bounds[sentences], *matches, bounds[sentences + 1]])
    first, left, right, last = np.searchsorted(tokens.word_positions, positions)
    return np.array(
        [np.maximum(first, left - window_size), left, right, np.minimum(last, right + window_size)]
    )


def select_matches_near(tokens: Tokens, query: str, term: str, window_size: int) -> Matches:
    """Return the matches of `query` that have the word `term` in a window."""
    matches = find_matches(tokens, query)
    term_id = pc.index(tokens.vocabulary, term).as_py()
    term_indices = np.flatnonzero(tokens.ids[tokens.word_positions] == term_id)
    first, left, right, last = np.searchsorted(
        term_indices, _locate_windows(tokens, matches, window_size)
    )
    return Matches(*(positions[(first < left) | (right < last)] for positions in matches))


@validate_arguments
def find_collocates(
    tokens: Tokens,
    query: str,
    window_size: PositiveInt = 5,
    measure: str = "log-likelihood",
    min_count: PositiveInt = 3,
) -> pd.DataFrame:
    """Rank the words that occur near the matches of a query more often than chance predicts.

    A score comes from a table of word tokens: (inside any window, outside) × (the word, others).

    Args:
        tokens: The tokenised corpus.
        query: A query as for `build_concordance`.
        window_size: The number of words on each side of a match, within its sentence.
        measure: "log-likelihood", "pmi" or "log-dice".
        min_count: The minimum number of occurrences inside the windows.

    Returns:
        A DataFrame with the columns term, count, expected and score, best first.
    """
    return count_collocates(tokens, query, window_size, min_count).rank_items(measure).reset_index()


@validate_arguments
def count_collocations(tokens: Tokens, length: int = 2, min_count: PositiveInt = 5) -> Associations:
    """Return the tables behind `find_collocations`, which describes the parameters."""
    if not 2 <= length <= MAX_PHRASE_LENGTH:
        raise InputError(f"length must be from 2 to {MAX_PHRASE_LENGTH}, got {length}.")
    # A phrase is no more frequent than any part of it, so rare parts are dropped before sorting.
    is_frequent = (tokens.is_word & (tokens.frequencies >= min_count)).take(tokens.ids)
    can_continue = np.append(is_frequent, False)
    can_continue[tokens.sentence_bounds] = False
    starts = np.flatnonzero(is_frequent)
    phrase_ids, counts = tokens.ids[starts], tokens.frequencies
    for offset in range(1, length):
        is_kept = can_continue[starts + offset] & (counts[phrase_ids] >= min_count)
        starts, prefix_ids, prefix_counts = starts[is_kept], phrase_ids[is_kept], counts
        keys = prefix_ids.astype(np.int64) * len(tokens.vocabulary) + tokens.ids[starts + offset]
        _, counts, first_indices, phrase_ids = find_unique_keys(keys)
    examples = first_indices[counts >= min_count]
    word_ids = tokens.ids[starts[examples] + np.arange(length)[:, None]]
    phrases = pc.binary_join_element_wise(
        *map(tokens.vocabulary.take, word_ids), pa.scalar(" ", tokens.vocabulary.type)
    )
    cells = (
        counts[counts >= min_count],
        prefix_counts[prefix_ids[examples]],
        tokens.frequencies[word_ids[-1]],
    )
    joint, first, second = np.array(cells, float)
    tables = Contingency(joint, first, second, int(tokens.frequencies[tokens.is_word].sum()))
    return Associations(
        tokens, pd.Index(phrases.to_pandas(), name="phrase"), word_ids[[0, -1]], tables
    )


@validate_arguments
def find_collocations(
    tokens: Tokens, length: int = 2, measure: str = "log-likelihood", min_count: PositiveInt = 5
) -> pd.DataFrame:
    """Rank the recurring phrases by the association of their first words with their last word.

    A phrase never spans punctuation or a sentence end.

    Args:
        tokens: The tokenised corpus.
        length: The number of words in a phrase, from 2 to 5.
        measure: "log-likelihood", "pmi" or "log-dice".
        min_count: The minimum number of occurrences.

    Returns:
        A DataFrame with the columns phrase, count and score, best first.
    """
    table = count_collocations(tokens, length, min_count).rank_items(measure)
    return table.drop(columns="expected").reset_index()
