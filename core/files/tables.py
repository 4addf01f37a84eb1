"""From the rows of a table to documents: the text column, names and metadata."""

import re
from dataclasses import replace
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError, check_cell_limit
from ..formatting import format_count, truncate_text
from ..text.corpus import Corpus, SourceFile, deduplicate_names
from .content import Rows, Sheet
from .headers import (
    PRIMARY_TEXT_TITLES,
    Header,
    find_first_full_row,
    infer_header,
    is_text_title,
    measure_prose,
    name_columns,
)

SAMPLE_ROW_COUNT = 2000
NAME_TITLES = ("name", "title", "document", "id")
IDENTITY_TITLE = re.compile(
    r"((first|last|full|user|your|recipient)[ _]?)*name|author|user|student|respondent"
    r"|response type|distribution channel|user (agent|language)",
    re.IGNORECASE,
)


class Table(NamedTuple):
    cells: pd.DataFrame  # the rows under the header, as strings
    header_row_count: int
    skipped: list[str]


def clean_rows(rows: Rows) -> Rows:
    """Strip the cells, drop empty rows and columns, and pad the rows to equal length."""
    rows = [row for row in rows if "".join(row).strip()]
    check_cell_limit(len(rows), max(map(len, rows), default=0), "Delete the stray cells.")
    columns = (cells for cells in zip_longest(*rows, fillvalue="") if "".join(cells).strip())
    return list(map(list, zip(*(map(str.strip, cells) for cells in columns), strict=True)))


def build_table(sheet: Sheet, header_row_count: int | None = None) -> Table:
    """Separate the titles, the header and the data of a sheet. None infers `header_row_count`."""
    raw_rows = [row for row in sheet.rows if "".join(row).strip()]
    rows = clean_rows(raw_rows)
    if not rows:
        return Table(pd.DataFrame(), 0, [])
    if sheet.has_keys:
        header = Header(0, 1)
    elif header_row_count is None:
        header = infer_header(rows)
    else:
        header = Header(find_first_full_row(rows) if header_row_count else 0, header_row_count)
    first_data_row = header.start + header.row_count
    if header.row_count:
        _check_row_lengths(raw_rows[header.start :], header.row_count)

    skipped = list(sheet.skipped)
    if header.start:
        skipped.append(f"{format_count(header.start, 'title row')}: {_quote_row(rows[0])}")
    if not header.is_certain:
        skipped.append(f"the row that was taken as the header: {_quote_row(rows[header.start])}")
    titles = name_columns(rows[header.start : first_data_row], len(rows[0]))
    cells = pd.DataFrame(rows[first_data_row:], columns=deduplicate_names(titles), dtype="string")
    return Table(cells.loc[:, (cells != "").any()], header.row_count, skipped)


def _check_row_lengths(rows: Rows, header_row_count: int) -> None:
    width = max(map(len, rows[:header_row_count]))
    for row in rows:
        if "".join(row[width:]).strip():
            raise InputError(
                f"the row {_quote_row(row)} has more cells than the header. "
                "Put quotation marks around text that holds the separator."
            )


def _quote_row(row: list[str]) -> str:
    return f"“{truncate_text(', '.join(filter(None, row)), 80)}”"


def infer_text_column(table: pd.DataFrame) -> str:
    """Return the column with the most distinct prose. A title such as "text" adds weight."""
    rows = table.iloc[:: len(table) // SAMPLE_ROW_COUNT + 1]

    def score_column(title: str) -> tuple[float, bool]:
        cells = rows[title]
        has_letters = bool(table[title].str.contains(r"[^\d\s.,:/+-]").any())
        weight = 3 if is_text_title(title) else 0.01 if IDENTITY_TITLE.fullmatch(title) else 1
        is_prose = cells.str.contains(" ") | (cells.str.len() > 15) | ~cells.str.isascii()
        if title.lower() in PRIMARY_TEXT_TITLES and is_prose.mean() >= 0.5:
            weight = 1000
        return weight * measure_prose(cells.tolist()), has_letters

    scores = {title: score_column(title) for title in table.columns}
    best = max(scores, key=scores.__getitem__)
    if not scores[best][1]:
        raise InputError("none of its columns holds text.")
    return best


def find_column(table: pd.DataFrame, title: str) -> str | None:
    """Return the column with this `title`, in any letter case."""
    titles = {column.lower(): column for column in table.columns}
    return title if title in table else titles.get(" ".join(title.lower().split()))


def find_matching_column(table: pd.DataFrame, main_table: pd.DataFrame, title: str) -> str | None:
    """Return the column of another sheet that corresponds to `title`. Notes have none."""
    if match := find_column(table, title) or next(filter(is_text_title, table.columns), None):
        return match
    if table.shape[1] != main_table.shape[1]:
        return None
    candidate = table.columns[main_table.columns.tolist().index(title)]
    same_count = np.count_nonzero(table.columns == main_table.columns)
    is_reworded = len(set(title.lower().split()) & set(candidate.lower().split())) > 1
    is_prose = table[candidate].str.count(" ").mean() >= 2
    return candidate if is_reworded or (same_count and is_prose) else None


def name_rows(table: pd.DataFrame, text_column: str, prefix: str) -> list[str]:
    """Name each row by a unique name or id column, or else by `prefix` and its number."""
    names = [f"{prefix} {number}" for number in range(1, len(table) + 1)]
    has_text = table[text_column] != ""
    for title in filter(None, (find_column(table, title) for title in NAME_TITLES)):
        cells = table[title]
        if title != text_column and cells[has_text].is_unique and (cells[has_text] != "").all():
            return [
                f"{title} {cell}" if cell.isdigit() else cell or default
                for cell, default in zip(cells.tolist(), names, strict=True)
            ]
    return names


def build_documents(table: pd.DataFrame, names: list[str], source: SourceFile) -> Corpus:
    """Build a document from each row that has text in `source.text_column`.

    The index of `table` gives the row numbers. The rows without text stay with the source, so that
    another column can be chosen later.
    """
    table = table.fillna("")
    has_text = (table[source.text_column] != "").to_numpy(bool)
    if not has_text.any():
        raise InputError(f"the column “{source.text_column}” has no text in any row.")

    def build_corpus(is_selected: np.ndarray) -> Corpus:
        rows = table[is_selected]
        metadata = rows.drop(columns=source.text_column)
        metadata = metadata.loc[:, (metadata != "").any()].apply(_convert_cells)
        row_names = [names[index] for index in np.flatnonzero(is_selected)]
        corpus = Corpus.from_texts(rows[source.text_column].tolist(), row_names, metadata)
        return replace(corpus, source_rows=tuple(rows.index.tolist()))

    source = replace(source, textless_rows=build_corpus(~has_text))
    corpus = build_corpus(has_text)
    return replace(corpus, sources=(source,) * len(corpus), skipped=describe_textless_rows(source))


def describe_textless_rows(source: SourceFile) -> tuple[str, ...]:
    """Return the entry of `Corpus.skipped` for the rows of `source` that are not documents."""
    if not source.textless_rows:
        return ()
    row_count = format_count(len(source.textless_rows), "row")
    return (f"{source.name}, {row_count} with no text in “{source.text_column}”",)


def restore_table(
    corpus: Corpus, source: SourceFile, max_rows: int | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Return the first remaining rows of the table `source`, with any edits, and their names."""
    indices = (row for row, other in enumerate(corpus.sources) if other is source)
    textless = source.textless_rows or Corpus.from_texts([])
    documents = corpus.select(list(islice(indices, max_rows)))
    rows = Corpus.joined([documents, textless.select(range(len(textless))[:max_rows])])
    table = rows.metadata.dropna(axis=1, how="all").astype("string")
    table[source.text_column] = pd.array(rows.texts, "string")
    table = table.reindex(columns=list(dict.fromkeys([*source.columns, *table.columns])))
    order = np.argsort(rows.source_rows, kind="stable")[:max_rows]
    table = table.set_axis(list(rows.source_rows)).iloc[order].astype("string").fillna("")
    return table, [rows.names[row] for row in order]


def _convert_cells(cells: pd.Series) -> pd.Series:
    """Convert a column of whole numbers, so that years sort. "007" stays a string."""
    values = cells.where(cells != "")
    is_integer = cells.str.fullmatch("(0|[1-9][0-9]{0,14})?").all()
    return values.astype("Int64") if is_integer else values
