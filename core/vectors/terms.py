"""From tokens to the document-term matrix of counts."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack, vstack

from ..arrays import IntArray, compute_offsets, find_unique_keys
from ..errors import InputError
from ..parallel import map_parallel, partition_range
from ..text.languages import lemmatize_words, stem_words
from ..text.stop_lists import StopWordMatches, match_stop_words
from ..text.tokenization import tokenize_text
from ..text.tokens import Tokens
from ..validation import PositiveInt, WordList, validate_arguments
from .matrix import TermMatrix

NOT_A_TERM = -1
ARROW_STRING = pd.StringDtype("pyarrow", na_value=np.nan)


@validate_arguments
@dataclass(frozen=True, eq=False)
class Terms:
    """The mapping from the tokens of a text to terms. `count_terms` describes the parameters."""

    tokens: Tokens
    punctuation: bool = False
    stop_words: WordList = ()
    stem: bool = False
    longest: PositiveInt = 1
    lemmatize: bool = False

    @cached_property
    def _stop_word_matches(self) -> StopWordMatches:
        return match_stop_words(self.tokens, self.stop_words)

    def count_stop_words(self) -> pd.Series:
        """Return the count of each token that the stop list removes, in descending order."""
        tokens, matches = self.tokens, self._stop_word_matches
        in_phrases = np.bincount(tokens.ids[matches.positions], minlength=len(tokens.vocabulary))
        counts = np.where(matches.is_stop_word, tokens.frequencies, in_phrases)
        ids = np.flatnonzero(counts)
        words = pd.Index(tokens.decode_ids(ids), name="stop word")
        return pd.Series(counts[ids], words, name="count").sort_values(
            ascending=False, kind="stable"
        )

    @cached_property
    def _unigrams(self) -> tuple[pa.Array, IntArray]:
        """The sorted one-token terms, and the term id of each vocabulary entry and of padding."""
        tokens = self.tokens
        is_term = (tokens.is_word | self.punctuation) & ~tokens.is_unknown
        kept_ids = np.flatnonzero(is_term & ~self._stop_word_matches.is_stop_word)
        words, group_ids = tokens.vocabulary.take(kept_ids), np.arange(len(kept_ids))
        if self.lemmatize:
            group_ids, lemmas = pd.factorize(pd.Series(self._lemmatize_words(words.to_pylist())))
            words = pa.array(lemmas.tolist(), words.type)
        elif self.stem:
            group_ids = pd.factorize(pd.Series(self._stem_words(words.to_pylist())))[0]
            by_frequency = np.argsort(-tokens.frequencies[kept_ids], kind="stable")
            first_indices = np.unique(group_ids[by_frequency], return_index=True)[1]
            words = words.take(by_frequency[first_indices])
        order = pc.sort_indices(words).to_numpy()
        ranks = np.argsort(order)
        term_ids = np.full(len(tokens.vocabulary) + 1, NOT_A_TERM, np.int32)
        term_ids[kept_ids] = ranks[group_ids]
        return words.take(order), term_ids

    @cached_property
    def _token_ids(self) -> IntArray:
        """The token ids, with the padding id in every occurrence of a stop phrase."""
        positions = self._stop_word_matches.positions
        if not len(positions):
            return self.tokens.ids
        ids = self.tokens.ids.copy()
        ids[positions] = len(self.tokens.vocabulary)
        return ids

    def count(self, min_df: float = 1, max_df: float = 1.0) -> TermMatrix:
        """Return the matrix of counts. `count_terms` describes the parameters."""
        if min_df < 0:
            raise InputError(f"min_df must be 0 or more, got {min_df}.")
        if not 0 < max_df <= 1:
            raise InputError(f"max_df must be above 0 and at most 1, got {max_df}.")
        counts, terms = self._count_all_terms()
        corpus = self.tokens.corpus
        df = np.bincount(counts.indices, minlength=len(terms))
        matrix = TermMatrix(
            counts,
            corpus.names,
            terms,
            df,
            len(corpus),
            corpus.metadata,
            tokenizer=self.tokens.tokenizer,
        )
        min_count = min_df * len(corpus) - 1e-9 if min_df < 1 else min_df
        is_kept = (df >= max(min_count, 1)) & (df <= max_df * len(corpus) + 1e-9)
        if not is_kept.any():
            raise InputError(self._explain_empty_matrix(counts))
        return matrix if is_kept.all() else matrix.select_terms(is_kept)

    @validate_arguments
    def count_query(self, text: str, like: TermMatrix) -> TermMatrix:
        """Return `text` as a one-row matrix with the terms, weighting and idf of `like`."""
        query = replace(self, tokens=tokenize_text(text, self.tokens.tokenizer))
        counts, terms = query._count_all_terms()
        columns = like.terms.get_indexer(pd.Index(map(self._respell_term, terms), dtype=str))
        row = np.zeros(len(like.terms))
        row[columns[columns >= 0]] = counts.toarray()[0, columns >= 0]
        return like.build_query(row)

    def find_token_terms(self, tokens: Tokens) -> list[str]:
        """Return the one-token term for each of `tokens`, or "" for one that is not counted."""
        query = replace(self, tokens=tokens)
        words, term_ids = query._unigrams
        terms = [self._respell_term(word) or word for word in words.to_pylist()]
        return [terms[i] if i != NOT_A_TERM else "" for i in term_ids.take(query._token_ids)]

    def find_occurrences(self, term: str) -> tuple[IntArray, IntArray]:
        """Return the positions of the first and the last token of each occurrence of `term`."""
        words, term_ids = self._unigrams
        ids = [pc.index(words, part).as_py() for part in _split_term(term)]
        if NOT_A_TERM in ids:
            raise InputError(f"“{term}” is not one of the terms.")
        if len(ids) == 1:
            matches = np.flatnonzero((term_ids == ids[0]).take(self._token_ids))
            return matches, matches
        positions, sequence, remaining_counts = self._build_term_sequence()
        starts: IntArray = np.flatnonzero((sequence == ids[0]) & (remaining_counts >= len(ids)))
        for offset, term_id in enumerate(ids):
            starts = starts[sequence[starts + offset] == term_id]
        return positions[starts], positions[starts + len(ids) - 1]

    def _stem_words(self, words: list[str]) -> list[str]:
        return stem_words(words, self.tokens.tokenizer.language)

    def _lemmatize_words(self, words: list[str]) -> list[str]:
        tokenizer = self.tokens.tokenizer
        return list(map(tokenizer.fold_case, lemmatize_words(words, tokenizer.language)))

    def _respell_term(self, term: str) -> str:
        """Return `term` as the matrix spells it, which differs only with stemming."""
        if self.lemmatize or not self.stem:
            return term
        stems = self._stem_words(_split_term(term))
        return " ".join(self._spellings_by_stem.get(stem, "") for stem in stems)

    @cached_property
    def _spellings_by_stem(self) -> dict[str, str]:
        words = self._unigrams[0].to_pylist()
        return dict(zip(self._stem_words(words), words, strict=True))

    def _build_term_sequence(self) -> tuple[IntArray, IntArray, IntArray]:
        """Return each counted token's position, term id, and distance to the end of its run.

        A run ends with its sentence, and at any token that is not counted.
        """
        term_ids = self._unigrams[1].take(self._token_ids)
        positions = np.flatnonzero(term_ids != NOT_A_TERM)
        is_bound = np.zeros(len(positions) + 1, bool)
        is_bound[np.searchsorted(positions, self.tokens.sentence_bounds)] = True
        if not self.tokens.tokenizer.joins_across_stop_words:
            is_bound[1:-1] |= np.diff(positions) > 1
        bounds = np.flatnonzero(is_bound)
        remaining_counts = np.repeat(bounds[1:], np.diff(bounds)) - np.arange(len(positions))
        return positions, term_ids[positions], remaining_counts

    def _count_all_terms(self) -> tuple[csr_array, pd.Index]:
        words, term_ids = self._unigrams
        document_bounds = self.tokens.document_bounds
        counts = _sum_one_hot_vectors(self._token_ids, document_bounds, term_ids, len(words))
        labels = [words]
        if self.longest > 1:
            positions, sequence, remaining_counts = self._build_term_sequence()
            starts, ids = np.arange(len(sequence)), sequence
            space = pa.scalar(" ", words.type)
            for length in range(2, self.longest + 1):
                fits = remaining_counts[starts] >= length
                starts = starts[fits]
                keys = ids[fits].astype(np.int64) * len(words) + sequence[starts + length - 1]
                keys, _, _, ids = find_unique_keys(keys)
                prefixes, suffixes = np.divmod(keys, max(len(words), 1))
                parts = labels[-1].take(prefixes), words.take(suffixes)
                labels.append(pc.binary_join_element_wise(*parts, space))
                bounds = np.searchsorted(positions[starts], document_bounds)
                longer = _sum_one_hot_vectors(ids, bounds, np.arange(len(keys)), len(keys))
                counts = hstack([counts, longer], format="csr")
        return counts, pd.Index(pd.array(pa.concat_arrays(labels), ARROW_STRING), name="term")

    def _explain_empty_matrix(self, counts: csr_array) -> str:
        if counts.nnz:
            return "The limits on df removed every term. Lower the minimum or raise the maximum."
        if len(self.count_stop_words()):
            return "Every word is a stop word, so no term is left. Keep stop words in."
        if len(self.tokens):
            return "The text has only punctuation. Add words, or count punctuation as terms."
        return "The text has no words to count. Add some."


def _split_term(term: str) -> list[str]:
    """Split a term into its tokens. With a subword unit, a token may itself be a space.

    >>> _split_term("a b"), _split_term("a   b"), _split_term(" ")
    (['a', 'b'], ['a', ' ', 'b'], [' '])
    """
    return re.findall("([^ ]+| ) ", f"{term} ")


def _sum_one_hot_vectors(
    ids: IntArray, bounds: IntArray, term_ids: IntArray, term_count: int
) -> csr_array:
    """Add up the one-hot vectors of each document's tokens, as one sparse product."""
    is_term = term_ids != NOT_A_TERM
    offsets = compute_offsets(is_term).astype(np.int32)
    one_hot = csr_array(
        (np.ones(is_term.sum(), np.int32), term_ids[is_term], offsets), (len(term_ids), term_count)
    )

    def sum_rows(rows: slice) -> csr_array:
        row_bounds = bounds[rows.start : rows.stop + 1]
        row_ids = ids[row_bounds[0] : row_bounds[-1]]
        row_offsets = (row_bounds - row_bounds[0]).astype(np.int32)
        shape = (len(row_bounds) - 1, len(term_ids))
        documents = csr_array((np.ones(len(row_ids), np.int32), row_ids, row_offsets), shape)
        return csr_array(documents @ one_hot)

    starts = np.searchsorted(bounds, [part.start for part in partition_range(len(ids))]).tolist()
    parts = map_parallel(sum_rows, map(slice, starts, [*starts[1:], len(bounds) - 1], strict=True))
    return csr_array(vstack(parts, format="csr")).astype(np.float64)


@validate_arguments
def count_terms(
    tokens: Tokens,
    punctuation: bool = False,
    stop_words: WordList | None = (),
    stem: bool = False,
    longest: PositiveInt = 1,
    min_df: float = 1,
    max_df: float = 1.0,
    lemmatize: bool = False,
) -> TermMatrix:
    """Count the occurrences of each term in each document.

    Args:
        tokens: The result of `tokenize`.
        punctuation: Whether punctuation marks are terms.
        stop_words: Words and phrases to remove, in any letter case.
        stem: Whether to count words with one stem together, under their most frequent spelling.
        longest: The maximum number of adjacent tokens in a term.
        min_df: The minimum document frequency: a count or, below 1, a fraction of the documents.
        max_df: The maximum document frequency, as a fraction of the documents.
        lemmatize: Whether to count words under their dictionary forms. This overrides `stem`.

    Returns:
        The documents × terms matrix of counts.
    """
    return Terms(tokens, punctuation, stop_words or (), stem, longest, lemmatize).count(
        min_df, max_df
    )
