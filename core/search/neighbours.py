"""Tables of documents, with enough of each to recognise it."""

from collections.abc import Sequence

import pandas as pd

from ..formatting import truncate_text
from ..text.corpus import Corpus, get_labels, join_columns

EXCERPT_LENGTH = 60


def describe_documents(corpus: Corpus, names: Sequence[str], column: str = "") -> pd.DataFrame:
    """Return the start of each document in `names`, and its label in any metadata `column`."""
    rows = corpus.find_rows(names)
    starts = (" ".join(corpus.texts[row][: 4 * EXCERPT_LENGTH].split()) for row in rows)
    texts = [truncate_text(start, EXCERPT_LENGTH) for start in starts]
    details = pd.DataFrame({"text": texts}, pd.Index(names, name="document"))
    if column:
        labels = get_labels(corpus.metadata, column).to_numpy()[rows]
        details.insert(0, column, labels, allow_duplicates=True)
    return details


def append_metadata(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Return `table` with the metadata of the document in each row, and any excerpt in full.

    The names are the index, if it is called "document", and else the column of that name.
    """
    names = table.index if table.index.name == "document" else table["document"]
    rows = corpus.find_rows(names.tolist())
    if table.columns[-1] == "text":
        table = table.assign(text=[corpus.texts[row] for row in rows])
    metadata = corpus.metadata.iloc[rows]
    listed = [
        title
        for title in metadata.columns.intersection(table.columns)
        if table[title].tolist() == get_labels(corpus.metadata, title).iloc[rows].tolist()
    ]
    return join_columns(table, metadata.drop(columns=listed))


def describe_neighbours(scores: pd.Series, corpus: Corpus, column: str) -> pd.DataFrame:
    """Return the result of `nearest_to` beside `describe_documents`."""
    return join_columns(scores.to_frame(), describe_documents(corpus, list(scores.index), column))
