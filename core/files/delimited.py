"""The reader for CSV and other delimited text."""

import csv
import re
from itertools import islice
from typing import Any, TextIO

from ..errors import MAX_BYTES, MAX_DOCUMENTS, InputError
from .content import MAX_LEADING_ROWS, Rows, Sheet, check_row_limit
from .headers import is_text_title

csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole chapter

DELIMITERS = ",;\t|"
NO_DELIMITER = "\x1f"
SAMPLE_LENGTH = 20_000
MAX_SAMPLE_RUN = 100  # characters without a delimiter; the sniffer is quadratic in a cell's length


def read_delimited(stream: TextIO, has_prose: bool = True) -> list[Sheet]:
    """Read the rows. With `has_prose`, a comma or a semicolon may be punctuation."""
    delimiter = _detect_delimiter(stream.read(SAMPLE_LENGTH), has_prose)
    try:
        rows = _parse_rows(stream, delimiter, csv.QUOTE_MINIMAL)
    except QuotingError:
        if delimiter not in ("\t", NO_DELIMITER):
            raise
        # Such files often have no quoting, and then a quotation mark is an ordinary character.
        return [Sheet(_parse_rows(stream, delimiter, csv.QUOTE_NONE))]
    if delimiter == "\t" and any("\t" in cell and "\n" in cell for row in rows for cell in row):
        unquoted = _parse_rows(stream, delimiter, csv.QUOTE_NONE)
        if len(set(map(len, unquoted))) == 1:  # two stray quotation marks had joined whole rows
            return [Sheet(unquoted)]
    return [Sheet(rows)]


class QuotingError(InputError):
    """A quoted cell is malformed."""


def _parse_rows(stream: TextIO, delimiter: str, quoting: Any) -> Rows:
    def open_reader() -> Any:
        stream.seek(0)
        return csv.reader(
            stream, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
        )

    try:
        # The first pass stores nothing, so a table past the limit is refused in constant memory.
        reader = open_reader()
        rows = islice(filter(any, reader), MAX_DOCUMENTS + MAX_LEADING_ROWS + 1)
        check_row_limit(sum(1 for _ in rows))
        return list(filter(any, open_reader()))
    except csv.Error as error:
        raise QuotingError(f"a quotation mark is left open by line {reader.line_num}.") from error


def _detect_delimiter(sample: str, has_prose: bool) -> str:
    from clevercsv.detect import Detector

    sample = sample.replace("\0", "")  # the sniffer fails on NUL
    sample = re.sub(rf'([^{DELIMITERS}"\n]{{{MAX_SAMPLE_RUN}}})[^{DELIMITERS}"\n]+', r"\1", sample)
    lines = list(filter(str.strip, re.sub(r'"[^"]*"', '""', sample).split("\n")))
    candidates = [mark for mark in DELIMITERS if any(mark in line for line in lines)]
    if has_prose:
        candidates = [mark for mark in candidates if not _is_punctuation(mark, lines)]
    if not candidates:
        return NO_DELIMITER
    dialect = Detector().sniff(sample, delimiters=candidates) if len(candidates) > 1 else None
    return (dialect and dialect.delimiter) or candidates[0]


def _is_punctuation(mark: str, lines: list[str]) -> bool:
    """Whether `mark` occurs in `lines` as it does in prose, and so delimits nothing."""
    marked_lines = [line for line in lines if mark in line]
    header = marked_lines[0]
    is_regular = f"{mark} " not in header or len(marked_lines) == len(lines) - lines.index(header)
    if mark == "\t" or (is_regular and any(map(is_text_title, header.split(mark)))):
        return False
    # Prose has a space after the mark, except in a number such as 1,200.
    unspaced = re.compile(rf"\{mark}(?!\s|(?<=\d,)\d\d\d\b)")
    if 2 * sum(bool(unspaced.search(line)) for line in marked_lines) >= len(lines[1:] or lines):
        return False
    if len(marked_lines) > 1 and all(map(unspaced.search, marked_lines)) and len(lines) < 12:
        return False  # a short table under several titles
    return mark not in lines[0] or 4 * len(marked_lines) <= 3 * len(lines)
