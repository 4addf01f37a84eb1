"""Tables of counts, as textbook exercises print them."""

import csv
import hashlib
import io
import os
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import pandas as pd

from ..errors import InputError
from .archives import InputFile, list_files
from .content import Rows, TextContent
from .delimited import read_delimited
from .reader import read_content
from .tables import clean_rows

type TableInput = str | os.PathLike[str] | InputFile | pd.DataFrame

COUNT_PATTERN = re.compile(r"[0-9]{1,12}(\.0)?|[0-9]{1,3}(,[0-9]{3}){1,3}|[-–]?")
CORNER_TITLE = re.compile(r"(term|word|token|doc(ument)?|context|history)s?", re.IGNORECASE)
NUMBERED_TITLE = re.compile(r"[^\W\d]+\.? \d+\b|\S+")
CAPTION = re.compile(r"(table|figure|fig\.|exercise) [\d.]*\d[:.]? +[^\W\d]\D*$", re.IGNORECASE)
COUNT_TITLE = r"(freq\w*|counts?)"
WORD_LIST_HEADER = re.compile(
    rf"\s*(?:(?i:words?\W+{COUNT_TITLE}|{COUNT_TITLE}\W+words?)|(?:Exercise|Table) [\d.]+)\s*\n"
)
WORD_TITLE = re.compile(r"(?i)(term|word|token|lemma)s?")  # a number after it is a title too
LISTED_WORD = re.compile(r"[\w'’-]+( ?(</w>|_))?|(\w )+(\w|</w>)")  # whole, or spelled out
WORD_END = re.compile(r"(</w>|_)$")
TOTAL_TITLE = r"total|c\(.*\)"
THOUSANDS_SEPARATOR = re.compile(r"(?<=\d),(?=\d\d\d\b)")


@dataclass(frozen=True)
class CountTable:
    """A table of counts as it was typed, which takes the place of a corpus."""

    kind: str  # "terms" or "ngrams"
    text: str
    size: int | None = None  # N for terms, D for n-grams
    rows: str = "auto"

    @classmethod
    def from_file(cls, file: InputFile) -> CountTable:
        """Read a file of counts as editable text, and infer its kind from its titles."""
        counts = parse_count_table(file)
        counts_only, totals = split_off_column(counts, TOTAL_TITLE)
        has_contexts = str(counts.index.name).lower().startswith(("context", "history"))
        has_bigrams = totals is not None and counts.index.isin(counts_only.columns).any()
        text = counts.to_csv(float_format="%.0f")
        return cls("ngrams" if has_contexts or has_bigrams else "terms", text)

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()

    @property
    def nbytes(self) -> int:
        return len(self.text)


def parse_count_table(table: TableInput) -> pd.DataFrame:
    """Parse counts under a header and beside row labels. An empty cell becomes NaN."""
    rows = [row for row in _load_rows(table) if not re.fullmatch(r"[\s:-]*", "".join(row))]
    rows = rows[_count_title_rows(rows) :]
    if len(rows) < 2:
        raise InputError("The table needs a header and at least one row of counts under it.")
    header, *body = rows
    lacks_corner = all(len(row) == len(header) + 1 for row in body)
    if lacks_corner and header[0] and not CORNER_TITLE.fullmatch(header[0].strip()):
        header = ["", *header]
    width = len(header) - next(index for index, cell in enumerate(header[::-1]) if cell.strip())
    for row in body:
        if len(row) < width or "".join(row[width:]).strip():
            raise InputError(
                f"The row “{row[0]}” has {len(row)} cells and the header has {width}. "
                "Write 0 for no count, and leave out thousands separators."
            )
    header, *body = clean_rows([header, *body])
    if len(header) < 2:
        raise InputError("The table needs a column of labels and at least one column of counts.")
    row_labels = [row[0] for row in body]
    for labels in (header[1:], row_labels):
        if "" in labels:
            raise InputError("A row or a column of counts has no label.")
        label, count = Counter(labels).most_common(1)[0]
        if count > 1:
            raise InputError(f"The label “{label}” appears twice. Give each once.")
    if "idf" in map(str.lower, (*header, *row_labels)) and any(
        "." in cell for row in body for cell in row[1:]
    ):
        raise InputError("The table has idf values. Give df instead, with N beside the table.")
    counts = [[_parse_count(cell, row[0]) for cell in row[1:]] for row in body]
    return pd.DataFrame(counts, pd.Index(row_labels, name=header[0]), header[1:], float)


def split_off_column(table: pd.DataFrame, pattern: str) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return `table` without the first column whose title matches `pattern`, and that column."""
    for title in table.columns:
        if re.fullmatch(pattern, title, re.IGNORECASE):
            return table.drop(columns=title), table[title]
    return table, None


def _load_rows(table: TableInput) -> Rows:
    if isinstance(table, pd.DataFrame):
        return list(csv.reader(io.StringIO(table.to_csv())))
    if isinstance(table, os.PathLike):
        table = list_files(Path(table))[0]
    if isinstance(table, InputFile):
        content = read_content(table, as_plain_text=table.extension in (".csv", ".tsv"))
        if not isinstance(content, TextContent):
            return max((sheet.rows for sheet in content), key=len)
        table = content.text
    if word_list := _split_word_list(table):
        return word_list
    # Where cells are separated by ", ", a comma between digits is a thousands separator.
    lines = [
        THOUSANDS_SEPARATOR.sub("", line) if ", " in line else line for line in table.splitlines()
    ]
    if any(re.search(r"[,;\t|]", THOUSANDS_SEPARATOR.sub("", line)) for line in lines):
        return read_delimited(io.StringIO("\n".join(lines)), has_prose=False)[0].rows
    return _split_at_spaces([line.strip() for line in lines if line.strip()])


def _split_word_list(text: str) -> Rows:
    """Return the rows of a list of words with their counts, or none if `text` is no such list.

    >>> _split_word_list("{'l o w </w>': 5, 'n e w </w>': 2}")
    [['word', 'count'], ['low', '5'], ['new', '2']]
    """
    header = WORD_LIST_HEADER.match(text)
    body = THOUSANDS_SEPARATOR.sub("", text[header.end() if header else 0 :])
    parts = re.split(r"(?<!\w)(\d+)(?!\w)", body)
    words, counts = [part.strip(" \t\r\n,;:=×|(){}[]") for part in parts[::2]], parts[1::2]
    remainder = words.pop(-1 if words[0] else 0)  # the counts follow their words, or precede them
    if remainder or len(words) < 2 or (not header and WORD_TITLE.fullmatch(words[0])):
        return []
    words = [re.sub(r"""^(['"])(.+)\1$""", r"\2", word) for word in words]
    if not all(map(LISTED_WORD.fullmatch, words)):
        return []
    if all(map(WORD_END.search, words)):
        words = [WORD_END.sub("", word) for word in words]
    rows = ([word.replace(" ", ""), count] for word, count in zip(words, counts, strict=True))
    return [["word", (header and (header[1] or header[2])) or "count"], *rows]


def _split_at_spaces(lines: list[str]) -> Rows:
    """Labels may hold spaces if the columns are two spaces apart, or if they are like “Doc 1”."""
    lines = lines[1:] if lines and CAPTION.match(lines[0]) else lines
    words = [line.split() for line in lines]
    aligned = [re.split(r"\s{2,}", line) for line in lines]
    numbered = [*map(NUMBERED_TITLE.findall, lines[:1]), *words[1:]]
    for header, *body in filter(None, (aligned, words, numbered)):
        widths = set(map(len, body))
        has_counts = all(COUNT_PATTERN.fullmatch(cell) for row in body for cell in row[1:])
        if has_counts and widths in ({len(header)}, {len(header) + 1}) and widths != {1}:
            return [header, *body]
    return words


def _count_title_rows(rows: Rows) -> int:
    """A title is a leading row with one cell, above a row that does not hold a single count."""
    for index, (row, next_row) in enumerate(pairwise(rows)):
        next_cells = list(filter(None, map(str.strip, next_row)))
        has_one_count = len(next_cells) == 2 and COUNT_PATTERN.fullmatch(next_cells[1])
        if sum(map(bool, row)) > 1 or has_one_count:
            return index
    return 0


def _parse_count(cell: str, row_label: str) -> float:
    if not COUNT_PATTERN.fullmatch(cell):
        raise InputError(
            f"“{cell}” in the row “{row_label}” is not a count. Counts are 0, 1, 2 and so on."
        )
    return float(cell.replace(",", "")) if cell.strip("-–") else float("nan")
