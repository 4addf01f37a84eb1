"""Rows that a later export of a table repeats."""

from dataclasses import replace

import pandas as pd

from ..formatting import format_count, format_list
from ..text.corpus import Corpus, SourceFile, join_columns

MIN_OVERLAP = 0.9  # of the smaller table's rows
MIN_DISTINCT_ROWS = 5  # fewer may be equal by chance


def drop_repeated_rows(corpus: Corpus, start: int = 0) -> Corpus:
    """Drop the rows that an earlier table has in every column, if one table contains the other.

    Short answers recur in independent tables too, so most of the shared rows must be distinct.
    The rows before the index `start` are kept.
    """
    tables = [source for source in corpus.source_files if len(source.columns) > 1]
    if len({(table.columns, table.text_column) for table in tables}) == len(tables):
        return corpus
    ids: dict[SourceFile | None, int] = {table: index for index, table in enumerate(tables)}
    keys = join_columns(corpus.metadata.astype("string"), pd.DataFrame({"text": corpus.texts}))
    rows = pd.DataFrame(
        {
            "table": pd.array(list(map(ids.get, corpus.sources)), "Int64"),
            "key": pd.util.hash_pandas_object(keys, index=False),
        }
    ).dropna()
    occurrences = rows.groupby(["table", "key"]).cumcount()
    rows["origin"] = rows.groupby(["key", occurrences])["table"].transform("first")
    is_new = rows["origin"] == rows["table"]
    sizes, new_sizes = rows["table"].value_counts(), rows["table"][is_new].value_counts()
    skipped, dropped = list(corpus.skipped), set[int]()
    for _, repeats in rows[~is_new & (rows.index >= start)].groupby("table"):
        table_id, origin = repeats["table"].iloc[0], repeats["origin"].mode()[0]
        is_contained = len(repeats) >= MIN_OVERLAP * min(sizes[table_id], new_sizes[origin])
        if is_contained and repeats["key"].nunique() >= max(MIN_DISTINCT_ROWS, len(repeats) / 2):
            dropped.update(repeats.index)
            skipped.append(
                f"{tables[table_id].name}, {format_count(len(repeats), 'row')} that "
                f"{format_list([tables[index].name for index in repeats['origin'].unique()])} "
                "already had"
            )
    kept = corpus.select([row for row in range(len(corpus)) if row not in dropped])
    return replace(kept, skipped=tuple(skipped))
