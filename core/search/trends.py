"""How the rate of a query varies over metadata, documents or the length of a text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import IntArray, divide_or_default, sum_groups
from ..errors import InputError
from ..text.corpus import NO_LABEL
from ..text.periods import label_periods
from ..text.tokens import Tokens
from ..validation import validate_arguments
from .queries import find_matches

ALONG_TEXT = "(along the text)"
SEGMENT_COUNT, DISPERSION_BIN_COUNT = 20, 200


class Grouping(NamedTuple):
    """A partition of the corpus into spans, each of which belongs to a group."""

    labels: list[str]
    bounds: IntArray  # of the spans, as token positions
    group_ids: IntArray  # of each span

    def find_groups(self, positions: IntArray) -> IntArray:
        return self.group_ids[np.searchsorted(self.bounds, positions, side="right") - 1]


def group_tokens(tokens: Tokens, by: str | None) -> Grouping:
    """Group by a metadata column, by document for None, or into equal segments for `ALONG_TEXT`."""
    corpus = tokens.corpus
    if by is None:
        return Grouping(list(corpus.names), tokens.document_bounds, np.arange(len(corpus)))
    if by == ALONG_TEXT:
        step = 100 // SEGMENT_COUNT
        labels = [f"{start}–{start + step}%" for start in range(0, 100, step)]
        bounds = np.arange(SEGMENT_COUNT + 1) * len(tokens) // SEGMENT_COUNT
        return Grouping(labels, bounds, np.arange(SEGMENT_COUNT))
    document_labels, labels = label_periods(corpus.metadata, by)
    group_ids = pd.Index(labels).get_indexer(pd.Index(document_labels))
    return Grouping(labels, tokens.document_bounds, group_ids)


@validate_arguments
def compute_trend(tokens: Tokens, queries: Iterable[str], by: str | None = None) -> pd.DataFrame:
    """Compute 1,000,000 × matches / words for each query in each group.

    Args:
        tokens: The tokenised corpus.
        queries: Queries as for `build_concordance`.
        by: A metadata column. None gives each document, and "(along the text)" 20 equal segments.

    Returns:
        A DataFrame with the columns group, query, count, word_count and per_million.
    """
    if not queries:
        raise InputError("queries must hold at least one query, got none.")
    grouping = group_tokens(tokens, by)
    size = len(grouping.labels)
    span_lengths = np.diff(np.searchsorted(tokens.word_positions, grouping.bounds))
    word_counts = sum_groups(grouping.group_ids, span_lengths, size).astype(int)
    tables = []
    for query in dict.fromkeys(queries):
        counts = np.bincount(
            grouping.find_groups(find_matches(tokens, query).starts), minlength=size
        )
        columns = {"group": grouping.labels, "query": query, "count": counts}
        rates = 1e6 * divide_or_default(counts, word_counts, np.nan)
        tables.append(pd.DataFrame(columns).assign(word_count=word_counts, per_million=rates))
    return pd.concat(tables, ignore_index=True)


def pivot_trend(trend: pd.DataFrame, first: str = "", last: str = "") -> pd.DataFrame:
    """Return the rates of `trend` as groups × queries, from the group `first` to `last`."""
    groups = trend["group"].unique().tolist()
    rates = trend["per_million"].to_numpy().reshape(-1, len(groups)).T
    table = pd.DataFrame(rates, pd.Index(groups, name="group"), trend["query"].unique())
    ends = [
        groups.index(end) if end in groups else default
        for end, default in ((first, 0), (last, len(groups) - 1))
    ]
    return table.iloc[min(ends) : max(ends) + 1]


def find_peak(rates: pd.DataFrame) -> str:
    """Return the group with the highest rate of the first query, preferring one with a label."""
    values = rates.iloc[:, 0].fillna(0)
    return str(values.where(values.index != NO_LABEL, -1).idxmax())


def compute_dispersion(tokens: Tokens, queries: Iterable[str]) -> pd.DataFrame:
    """Count each query's matches in equal bins. A column is labelled by its first position."""
    bin_count = max(min(DISPERSION_BIN_COUNT, len(tokens)), 1)
    edges = np.arange(bin_count + 1) * len(tokens) // bin_count
    rows = {
        query: np.diff(np.searchsorted(find_matches(tokens, query).starts, edges))
        for query in queries
    }
    return pd.DataFrame(rows, edges[:-1]).T
