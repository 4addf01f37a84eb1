"""The reader for spreadsheet workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from ..errors import MAX_BYTES, InputError, LimitError, check_byte_limit
from .content import PASSWORD_MESSAGE, Sheet, check_row_limit

MAX_SHEET_CELLS = 8_000_000  # calamine allocates 32 bytes for each, empty or not
CELL_REFERENCE = re.compile(rb' r="([A-Z]+)(\d+)"')
SHARED_STRING_INDEX = re.compile(rb't="s"[^<>]*+>\s*+<(?:\w+:)?v>(\d+)')


def read_workbook(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    if "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(PASSWORD_MESSAGE)
    if zipfile.is_zipfile(io.BytesIO(data)):
        _check_expanded_size(zipfile.ZipFile(io.BytesIO(data)))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    for name in workbook.sheet_names:
        try:
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False).iter_rows()
        except CalamineError as error:
            if "limit" in str(error):
                raise LimitError(f"“{name}” has a cell very far out. Delete it.") from error
            raise
        rows = []
        for row in cells:
            if row.count("") < len(row):
                rows.append(list(map(_format_cell, row)))
                check_row_limit(len(rows))
        sheets.append(Sheet(rows, name))
    return sheets


def _format_cell(value: Any) -> str:
    """calamine returns the number 1984 as 1984.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_expanded_size(archive: zipfile.ZipFile) -> None:
    """Apply the limits to the XML of an xlsx file, before calamine expands a whole sheet."""
    names = archive.namelist()
    string_lengths = [
        len(item)
        for name in names
        if name.endswith("sharedStrings.xml")
        for item in archive.read(name).split(b"si>")[1::2]
    ]
    max_string_length = max(string_lengths, default=0)
    text_bytes = row_count = 0
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, names):
        xml = archive.read(name)
        column_count = 0
        for letters, row_number in _iterate_last_cells(xml):
            row_count += 1
            check_row_limit(row_count)
            column_count = max(column_count, _parse_column_letters(letters))
            if column_count * int(row_number) > MAX_SHEET_CELLS:
                raise LimitError(
                    f"the cell {letters.decode()}{row_number.decode()} is very far out, past the "
                    f"limit of {MAX_SHEET_CELLS:,} cells in a sheet. Delete it."
                )
        if max_string_length * xml.count(b't="s"') > MAX_BYTES // len(names):
            for match in SHARED_STRING_INDEX.finditer(xml):
                text_bytes += string_lengths[int(match[1])]
                if text_bytes > MAX_BYTES:
                    check_byte_limit(text_bytes)


def _iterate_last_cells(xml: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield the column letters and the row number of the last value in each row that has one."""
    start = 0
    while (end := xml.find(b"row>", start)) >= 0:
        value_index = max(xml.rfind(b"v>", start, end), xml.rfind(b"is>", start, end))
        if value_index >= 0:
            reference = CELL_REFERENCE.match(xml, xml.rfind(b' r="', start, value_index))
            yield (reference[1], reference[2]) if reference else (b"A", b"1")
        start = end + 1


def _parse_column_letters(letters: bytes) -> int:
    """
    >>> _parse_column_letters(b"A"), _parse_column_letters(b"XFD")
    (1, 16384)
    """
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1]))
