"""A term matrix from a table of counts, with no text behind it."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..errors import InputError, check_choice
from ..files.count_tables import TableInput, parse_count_table, split_off_column
from ..validation import PositiveInt, validate_arguments
from .matrix import TermMatrix

SUM_TITLE = r"(\w+ )?(totals?|sums?|Σ)|(c|count)\s*\(.*\)"
MIN_MARGIN_TOTAL = 30  # smaller counts can add up by chance
DOCUMENT_TITLE = r"(d|doc|document)\.? ?\d+"


@validate_arguments
def read_counts(
    table: TableInput, rows: str = "auto", document_count: PositiveInt | None = None
) -> TermMatrix:
    """Read a table of term counts.

    Args:
        table: Typed text, a `Path` or a DataFrame. A row or column named "df" gives each term's
            document frequency in a larger collection.
        rows: "documents" or "terms". "auto" is documents, unless the corner says "term" or "word",
            there is a "df" column, or every column has a title such as "Doc 1" or "d1".
        document_count: N, the size of that larger collection.

    >>> read_counts("term, Hamlet, Lear\\nking, 3, 5\\nfool, 0, 2").to_frame().loc["Lear"].tolist()
    [5, 2]
    """
    check_choice("rows", rows, ("auto", "documents", "terms"))
    frame = parse_count_table(table)
    if rows == "auto":
        has_term_corner = re.fullmatch("(term|word|token)s?", str(frame.index.name), re.IGNORECASE)
        has_df_column = split_off_column(frame, "df")[1] is not None
        has_document_titles = frame.columns.str.fullmatch(DOCUMENT_TITLE, case=False).all()
        rows = "terms" if has_term_corner or has_df_column or has_document_titles else "documents"
    by_term, given_df = split_off_column(frame if rows == "terms" else frame.T, "df")
    counts = _drop_totals(_drop_totals(_drop_margins(by_term.fillna(0))).T)
    if not counts.to_numpy().any():
        raise InputError("Every count in the table is 0.")

    df = (counts > 0).sum()
    if given_df is not None:
        given_df = given_df[counts.columns]
        if (is_too_low := given_df < df).any():
            raise InputError(f"The df of “{is_too_low.idxmax()}” is lower than the table shows.")
        df = given_df.fillna(df)
    elif document_count not in (None, len(counts)):
        raise InputError(
            f"document_count (N) is {document_count}, so the table needs a df column. Add one, or "
            "clear N."
        )
    total, min_total = document_count or len(counts), int(max(df.max(), len(counts)))
    if total < min_total:
        raise InputError(f"document_count (N) must be at least {min_total}, got {document_count}.")
    terms, metadata = pd.Index(counts.columns, name="term"), pd.DataFrame(index=range(len(counts)))
    values = csr_array(counts.to_numpy(float))
    return TermMatrix(values, tuple(counts.index), terms, df.to_numpy(np.int64), total, metadata)


def _drop_margins(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the last row and the last column, under any titles, if both sum the others."""
    body = table.iloc[:-1, :-1]
    total = body.to_numpy().sum()
    has_margins = (
        min(body.shape) > 1
        and total >= MIN_MARGIN_TOTAL
        and table.iloc[-1, -1] in (0, total)
        and body.sum(axis=1).equals(table.iloc[:-1, -1])
        and body.sum().equals(table.iloc[-1, :-1])
    )
    return body if has_margins else table


def _drop_totals(table: pd.DataFrame) -> pd.DataFrame:
    """Drop a column titled like "total" or "count(w)" if it sums two or more other columns."""
    for title in table.columns[table.columns.str.fullmatch(SUM_TITLE, case=False)]:
        others = table.drop(columns=title)
        if others.shape[1] > 1 and others.sum(axis=1).equals(table[title]):
            return others
    return table
