"""What a format reader returns: prose, or the rows of one or more sheets."""

from dataclasses import dataclass
from typing import NamedTuple

from ..errors import MAX_DOCUMENTS, check_limit

PASSWORD_MESSAGE = "it is locked with a password. Save a copy without one."
MAX_LEADING_ROWS = 20  # title and header rows, which do not count towards `MAX_DOCUMENTS`

type Rows = list[list[str]]


@dataclass(frozen=True)
class TextContent:
    text: str
    headings: frozenset[str] = frozenset()
    skipped: tuple[str, ...] = ()  # a description of each part that the reader left out


class Sheet(NamedTuple):
    rows: Rows
    name: str = ""
    has_keys: bool = False  # the first row is the header by construction, as in JSON
    skipped: tuple[str, ...] = ()


type Content = TextContent | list[Sheet]


def check_row_limit(row_count: int) -> None:
    """Raise `LimitError` if a table's `row_count`, header included, is too large."""
    check_limit(row_count - MAX_LEADING_ROWS, MAX_DOCUMENTS, "documents or rows")
