"""Each query term's part in a document's score."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import divide_or_default, find_top_indices
from ..formatting import format_number
from ..vectors.matrix import TermMatrix
from ..vectors.retrieval import QueryStatistics
from ..vectors.weighting import normalize_rows

MAX_TERM_COLUMNS = 8
MAX_PRINTED_TERMS = 3


def suggest_query(counts: TermMatrix) -> str:
    """Return the two terms with the most tf-idf weight, if possible among those that many share."""
    table = counts.weighted().term_table()
    table["is_shared"] = table["df"].between(counts.document_count / 4, counts.document_count * 0.7)
    return " ".join(table.sort_values(["is_shared", "total"], ascending=False).index[:2])


def compute_cosine_contributions(weights: TermMatrix, query: TermMatrix) -> TermMatrix:
    """Return documents × the query's terms, whose rows add up to the cosines."""
    columns = np.flatnonzero(query.counts.sum(axis=0))
    unit_query = divide_or_default(query.totals[columns], query.norms[0])
    values = csr_array(normalize_rows(weights.values)[:, columns].multiply(unit_query))
    return TermMatrix.from_counts(values, weights.names, weights.terms[columns])


def tabulate_contributions(contributions: TermMatrix, count: int) -> tuple[list[int], pd.DataFrame]:
    """Return the rows of the `count` best documents that score, and their parts and "score"."""
    scores = contributions.counts.sum(axis=1)
    rows = find_top_indices(scores, min(count, int(np.count_nonzero(scores)))).tolist()
    columns = np.sort(find_top_indices(contributions.totals, MAX_TERM_COLUMNS))
    table = contributions.to_frame(rows, columns).astype(float)
    if len(columns) < len(contributions.terms):
        table["other terms"] = (scores[rows] - table.sum(axis=1)).round(12)
    table.insert(0, "score", scores[rows], allow_duplicates=True)
    return rows, table


def format_bm25_derivation(stats: QueryStatistics, row: int, k1: float, b: float) -> list[str]:
    """Return the arithmetic of the score of the document at index `row`."""
    counts, size = stats.counts.get_vector(row), stats.counts.document_count
    parts = stats.compute_contributions(k1, b).get_vector(row)
    length, mean = stats.lengths[row], stats.lengths.mean()
    saturation = format_number(k1 * (1 - b + b * length / mean), 4)
    lines = [
        f"K = {k1:g} × (1 − {b:g} + {b:g} × {format_number(length)} / {format_number(mean, 5)}) "
        f"= {saturation}"
    ]
    order = find_top_indices(parts, int(np.count_nonzero(parts)))
    for column in order[:MAX_PRINTED_TERMS]:
        df, tf = stats.counts.df[column], format_number(counts[column])
        repeats = stats.query_counts[column]
        lines.append(
            f"{stats.counts.terms[column]}: {f'{repeats:g} × ' if repeats > 1 else ''}"
            f"ln(1 + {format_number(size - df + 0.5)} / {format_number(df + 0.5)}) × "
            f"{tf} / ({tf} + {saturation}) = {format_number(parts[column], 4)}"
        )
    terms = " + ".join(format_number(parts[column], 4) for column in order[:MAX_TERM_COLUMNS])
    terms += " + …" if len(order) > MAX_TERM_COLUMNS else ""
    total = format_number(parts.sum())
    return [*lines, f"BM25 = {terms} = {total}" if len(order) > 1 else f"BM25 = {total}"]
