"""Excerpts of the factors of a topic model, and the arithmetic of their product."""

import numpy as np
import pandas as pd

from ..formatting import format_number, format_percent
from ..vectors.topics import Topics


def select_factor_excerpts(topics: Topics, size: int = 2) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return W for the `size` most typical documents of each topic, and H for as many top terms."""
    numbers = topics.term_weights.index
    names = [name for topic in numbers for name in topics.rank_documents(topic).index[:size]]
    terms = [term for topic in numbers for term in topics.list_top_terms(topic, size).index]
    return topics.document_weights.loc[list(dict.fromkeys(names))], topics.term_weights[
        list(dict.fromkeys(terms))
    ]


def format_product_derivation(topics: Topics, document: str, term: str) -> list[str]:
    """Return one cell of W H as a sum over topics, and the cell of X that it approximates."""
    left = topics.document_weights.loc[document].to_numpy()
    right = topics.term_weights[term].to_numpy()
    order = np.argsort(-left * right)[: np.count_nonzero(left * right)]
    terms = [
        f"{format_number(left[i], 3)} × {format_number(right[i], 3)} (topic {i + 1})" for i in order
    ]
    actual = topics.weights.get_vector(document)[topics.weights.find_column(term)]
    return [
        f"Σ W × H = {' + '.join(terms) or '0'} = {format_number(float(left @ right), 3)}",
        f"the tf-idf weight that it approximates = {format_number(actual, 3)}",
    ]


def describe_share_changes(shares: pd.DataFrame, labels: pd.Series) -> str:
    """Name the topics that rise and fall most from the first third of the groups to the last."""
    size = max(len(shares) // 3, 1)
    early, late = shares.iloc[:size].mean().fillna(0), shares.iloc[-size:].mean().fillna(0)
    changes = (late - early).to_numpy()
    rise, fall = (
        f"topic {shares.columns[index]} ({labels.iloc[index]}), from "
        f"{format_percent(early.iloc[index])} to {format_percent(late.iloc[index])}"
        for index in (int(changes.argmax()), int(changes.argmin()))
    )
    return (
        f"From the first third to the last, the largest rise is {rise}. The largest fall is {fall}."
    )
