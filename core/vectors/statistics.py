"""Statistics of terms: ranks, distribution over documents, and keywords."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import IntArray, divide_or_default
from ..errors import InputError, check_choice
from ..validation import PositiveInt, validate_arguments
from .association import Contingency
from .matrix import TermMatrix

TERM_ORDERS = {"total": "largest total", "df": "highest df", "idf": "highest idf", "term": "A to Z"}


@validate_arguments
def find_terms(matrix: TermMatrix, search: str = "", order: str = "total") -> IntArray:
    """Return the indices of the terms that contain any word of `search`, exact matches first.

    The `order` is by descending "total", "df" or "idf", or alphabetical for "term".
    """
    check_choice("order", order, TERM_ORDERS)
    key = {"total": -matrix.totals, "df": -matrix.df, "idf": matrix.df}.get(order)
    columns: IntArray = matrix.terms.argsort() if key is None else np.argsort(key, kind="stable")
    words = search.lower().replace("’", "'").replace(",", " ").split()
    if not words:
        return np.asarray(columns)
    terms = matrix.terms.str.lower()
    is_match = np.any([terms.str.contains(word, regex=False) for word in words], axis=0)
    columns = columns[is_match[columns]]
    return np.asarray(columns[np.argsort(~terms[columns].isin(words), kind="stable")])


@validate_arguments
def rank_terms(matrix: TermMatrix) -> pd.DataFrame:
    """Return each term's "rank" and "count", and the count by "Zipf": the first count / rank."""
    counts = matrix.term_table()["count"].sort_values(ascending=False, kind="stable")
    counts = counts[counts > 0]
    ranks = np.arange(1, len(counts) + 1)
    return pd.DataFrame({"rank": ranks, "count": counts, "Zipf": counts.iloc[0] / ranks})


def measure_skew(ranks: pd.DataFrame, top_count: int) -> tuple[float, float]:
    """Return the top terms' fraction of all tokens, and the fraction of terms that occur once."""
    counts = ranks["count"]
    return counts.head(top_count).sum() / counts.sum(), float((counts == 1).mean())


def compute_df_fractions(matrix: TermMatrix, values: pd.Series) -> dict[str, float]:
    """Return df / N for each term in the index of `values`."""
    fractions = matrix.df[matrix.terms.get_indexer(values.index)] / matrix.document_count
    return dict(zip(values.index, fractions.tolist(), strict=True))


def tabulate_term(matrix: TermMatrix, term: str) -> pd.DataFrame:
    """Return the count and the rate of `term` in each document that has it, highest count first."""
    counts = matrix.counts[:, [matrix.find_column(term)]].toarray()[:, 0]
    rates = 1000 * divide_or_default(counts, matrix.counts.sum(axis=1))
    columns = {"count": counts.astype(int), "per 1,000 terms": rates}
    table = pd.DataFrame(columns, pd.Index(matrix.names, name="document"))
    return table.iloc[np.flatnonzero(counts)].sort_values("count", ascending=False, kind="stable")


@validate_arguments
def keywords(matrix: TermMatrix, group: Iterable[bool], count: PositiveInt = 20) -> pd.DataFrame:
    """Rank the terms that a group uses more than the rest, by Dunning's (1993) log-likelihood.

    G² = 2 Σ observed × ln(observed / expected), over (term, other terms) × (group, rest).

    Args:
        matrix: The counts.
        group: Whether each document is in the group.
        count: The maximum number of terms.

    Returns:
        Each term's G² and its rates per 1,000 terms in the group and in the rest.
    """
    is_inside = np.array(list(group), bool)
    table = compare_groups(matrix, is_inside, ~is_inside)
    table = table[table.iloc[:, 1] > table.iloc[:, 2]].iloc[:count, :3]
    return table.set_axis(["G²", "per 1,000 in the group", "per 1,000 in the rest"], axis=1)


@validate_arguments
def compare_groups(
    matrix: TermMatrix, first: Iterable[bool], second: Iterable[bool]
) -> pd.DataFrame:
    """Compare each term's rate in two groups of documents, by G² as in `keywords`.

    The log ratio is log₂(first rate / second rate), with a count of 0 taken as 0.5.

    Args:
        matrix: The counts.
        first: Whether each document is in the first group.
        second: Whether each document is in the second group.

    Returns:
        The G², both rates per 1,000 terms and the log ratio of each term in use, by descending G².
    """
    tables = count_in_groups(matrix, first, second)
    counts, sizes = tables.observed[:, 0], tables.observed.sum(axis=1)
    rates, smoothed = 1000 * counts / sizes, np.maximum(counts, 0.5) / sizes
    columns = {
        "G²": tables.compute_scores("log-likelihood"),
        "per 1,000 in the first": rates[0],
        "per 1,000 in the second": rates[1],
        "log ratio": np.log2(smoothed[0] / smoothed[1]),
    }
    table = pd.DataFrame(columns, matrix.terms)[tables.second > 0]
    return table.sort_values("G²", ascending=False, kind="stable")


def count_in_groups(
    matrix: TermMatrix, first: Iterable[bool], second: Iterable[bool]
) -> Contingency:
    """Return each term's table of (first group, second group) × (the term, other terms)."""
    masks = [np.array(list(group), bool) for group in (first, second)]
    for mask in masks:
        if len(mask) != len(matrix.names):
            raise InputError(f"A group must have {len(matrix.names):,} items, got {len(mask):,}.")
    if (masks[0] & masks[1]).any():
        raise InputError("The two groups must not share a document. Choose two different ones.")
    inside, outside = (matrix.counts.T @ mask.astype(float) for mask in masks)
    if not (inside.any() and outside.any()):
        raise InputError("To set a group apart, there must be words both in it and outside it.")
    total = inside.sum() + outside.sum()
    return Contingency(inside, np.full(len(inside), inside.sum()), inside + outside, total)
