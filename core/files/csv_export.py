"""Tables as CSV files that a spreadsheet opens correctly."""

from typing import Any

import pandas as pd

from ..errors import check_cell_limit

FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame) -> bytes:
    """Return `table` as UTF-8 with a byte order mark, which Excel needs to detect the encoding.

    Text that a spreadsheet would evaluate as a formula is prefixed with an apostrophe.
    """
    check_cell_limit(*table.shape, "Download the Matrix Market file, which holds no zeros.")
    escaped = table.rename(index=_escape_formula, columns=_escape_formula)
    escaped.index.name = _escape_formula(table.index.name)
    for index, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            escaped.isetitem(index, escaped.iloc[:, index].map(_escape_formula).array)
    has_labels = not isinstance(table.index, pd.RangeIndex) or table.index.name is not None
    return escaped.to_csv(index=has_labels, lineterminator="\r\n").encode("utf-8-sig")


def _escape_formula(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_PREFIXES) else cell
