"""Finding the header of a table, and naming its columns."""

import re
from collections import Counter
from statistics import median_low
from typing import NamedTuple

from .content import Rows

SAMPLE_ROW_COUNT = 200
MAX_TITLE_LENGTH = 500
PRIMARY_TEXT_TITLES = {"text", "body", "content"}
TEXT_TITLES = PRIMARY_TEXT_TITLES | {
    *("comment", "review", "answer", "response", "message", "sentence", "tweet", "feedback"),
}

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+\.?"
CELL_KINDS = re.compile(
    r"(?P<number>[-+$€£]?\d++(?:[.,]\d++)?%?)"
    rf"|(?P<date>(?:[a-z]{{3,9}},? )?(?:{MONTH} )?\d(?:[\d\s:./,+-]|{MONTH}|t(?=\d)|[ap]\.?m\.?)*+"
    r"(?:z|[a-z]{1,3}t|utc)?[\d\s:+-]*+)"
    r"|(?P<code>(?=\S*?(?:://|@|\d))[!-~]++)",
    re.IGNORECASE,
)
QUALTRICS_TITLE = re.compile(r"(?:Start|End|Recorded)Date|ResponseI[dD]|V1|Q\d[\w.#]*")
SURVEYMONKEY_SUBTITLES = ("Response", "Open-Ended Response")


class Header(NamedTuple):
    start: int  # the number of title rows above the table
    row_count: int
    is_certain: bool = True


def is_text_title(title: str) -> bool:
    """Whether `title` is a usual name for a column of documents."""
    return title.strip().lower().removesuffix("s") in TEXT_TITLES


def classify_cell(cell: str) -> str:
    """Return "number", "date", "code" (an id, URL or address), "words" or, if empty, "".

    >>> [classify_cell(cell) for cell in ("3.5", "2026/03/01 1:11 PM EST", "R_1aB", "2 labs")]
    ['number', 'date', 'code', 'words']
    """
    match = CELL_KINDS.fullmatch(cell[:MAX_TITLE_LENGTH])
    return str(match.lastgroup) if match else "words" if cell else ""


def find_first_full_row(rows: Rows) -> int:
    """Return the index of the first row that is as wide as the table. Those above are titles."""
    filled = [[index for index, cell in enumerate(row) if cell] for row in rows[:SAMPLE_ROW_COUNT]]
    uses = Counter(index for indices in filled for index in indices)
    column_count = sum(count > 1 for count in uses.values())
    width = max(median_low(map(len, filled[len(filled) // 2 :])), min(column_count, 2))
    if width == 1:  # below a question, a word such as "Feedback" is an answer
        is_title = [
            any(is_text_title(cell) or "?" in cell[-1:] for cell in row) for row in rows[:5]
        ]
        first = is_title.index(True) if any(is_title) else 0
        return first if any(map(is_text_title, rows[first])) else 0
    # A header may leave the cell above the row labels empty.
    cell_counts = [len(indices) + (indices[0] == min(uses) + 1) for indices in filled]
    return next((index for index, count in enumerate(cell_counts) if count >= width), 0)


def infer_header(rows: Rows) -> Header:
    """Locate the header in equally long, non-empty `rows`.

    The first full row is the header, unless there is positive evidence that it is data.
    """
    rows = rows[:SAMPLE_ROW_COUNT]
    start = find_first_full_row(rows)
    if _is_data_row(rows[start], rows[start + 1 :]):
        # Then the rows just above it only lack some cells, and the header is the first of them.
        while start and sum(map(bool, rows[start - 1])) > 1:
            start -= 1
        if _is_data_row(rows[start], rows[start + 1 :]):
            return Header(start, 0)
    titles, *body = rows[start:]
    is_certain = any(map(is_text_title, titles)) or "mismatch" in _compare_kinds(titles, body)
    return Header(start, _count_header_rows(titles, body), is_certain)


def _compare_kinds(row: list[str], body: Rows) -> set[str]:
    """Collect "match" and "mismatch" over the columns that hold labels or values of one kind."""
    results = set()
    for cell, column in zip(row, zip(*body, strict=True), strict=False):
        values = list(filter(None, column))
        if not cell or not values:
            continue
        kind = Counter(map(classify_cell, values)).most_common(1)[0][0]
        if cell in values:
            results.add("match")
        elif kind != "words" and classify_cell(cell) == "words":
            results.add("mismatch")
        elif kind != "words" and (kind != "number" or _is_in_range(cell, values)):
            results.add("match")
    return results


def _is_in_range(cell: str, values: list[str]) -> bool:
    """A title such as a week or a year lies far from the numbers below it."""
    number, *numbers = (int([*re.findall(r"-?\d{1,30}", text), 0][0]) for text in (cell, *values))
    margin = max(numbers) - min(numbers) + 1
    return min(numbers) - margin <= number <= max(numbers) + margin


def _is_data_row(row: list[str], body: Rows) -> bool:
    """Whether the cells match their columns in kind, and the text resembles the texts below."""
    if any(map(is_text_title, row)):
        return False
    if not body or max(map(len, row)) > MAX_TITLE_LENGTH:
        return True
    if _compare_kinds(row, body) != {"match"}:
        return False
    columns = [[cell for cell in column if cell] for column in zip(*body, strict=True)]
    index = max(range(len(row)), key=lambda index: measure_prose(columns[index]))
    cell, texts = row[index], columns[index]
    if cell.isalpha() and all(" " in text for text in texts):  # one word above sentences
        return False
    return not cell or classify_cell(cell) == "words"


def measure_prose(cells: list[str]) -> int:
    """Return the total length of the distinct cells that hold words."""
    return sum(len(cell) for cell in set(cells) if classify_cell(cell) == "words")


def _count_header_rows(titles: list[str], body: Rows) -> int:
    """Return 1, or the number of rows in the header of a Qualtrics or SurveyMonkey export."""
    for count, row in enumerate(body[:2], 2):
        if any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row):
            return count
    if not body:
        return 1
    second, *answers = body
    if {"date", "number"} & set(map(classify_cell, second[:1])):
        return 1
    questions = [
        cell for title, cell in zip(titles, second, strict=True) if QUALTRICS_TITLE.fullmatch(title)
    ]
    is_qualtrics = " " in "".join(questions) and (
        all(cell.endswith(("?", ":")) for cell in questions)
        or _compare_kinds(second, answers) == {"mismatch"}
    )
    lacks_respondent = titles[0].lower().startswith("respondent") and not any(second[:2])
    return 2 if is_qualtrics or lacks_respondent or "Open-Ended Response" in second else 1


def name_columns(header_rows: Rows, column_count: int) -> list[str]:
    """Combine the header rows into one title for each column.

    >>> name_columns([["Tools?", "", "Why?"], ["R", "Python", "Open-Ended Response"]], 3)
    ['Tools? - R', 'Tools? - Python', 'Why?']
    """
    header_rows = [row for row in header_rows if "ImportId" not in "".join(row)]
    if len(header_rows) > 1 and any(map(QUALTRICS_TITLE.fullmatch, header_rows[0])):
        codes, questions, *rest = header_rows
        header_rows = [
            [question or code for code, question in zip(codes, questions, strict=True)],
            *rest,
        ]
    titles = []
    spanning = [""] * len(header_rows)  # a title spans the empty cells to its right
    for index in range(column_count):
        cells = [row[index] for row in header_rows]
        depth = next((depth for depth, cell in enumerate(cells) if cell), 0)
        spanning[depth:] = cells[depth:]
        parts = [
            *spanning[:1],
            *(part for part in spanning[1:] if part not in SURVEYMONKEY_SUBTITLES),
        ]
        title = " - ".join(dict.fromkeys(filter(None, parts)))
        titles.append(" ".join(title.split()) or f"column {index + 1}")
    return titles
