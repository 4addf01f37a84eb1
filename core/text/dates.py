"""Dates in any spelling."""

import re
from contextlib import suppress

import pandas as pd

from ..errors import InputError

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(?:\d{4}|\d\d)")
DATE = re.compile(
    r"(?:[a-z]{3,9},? )??"  # a weekday
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|{NUMERIC_DATE.pattern.replace(r'\2', r'\3')}"
    rf"|\d\d?(?:st|nd|rd|th)?[ -]{MONTH}[ ,-]+\d{{2,4}}|{MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})"
    r"(?:[ ,T].*)?",
    re.IGNORECASE,
)
MIN_DATE_FRACTION = 0.9  # the other cells, such as "n/a", count as missing


def map_labels_to_days(labels: pd.Series, column: str) -> dict[str, str]:
    """Map the `labels` of `column` to ISO days. The result is empty unless most are dates.

    Raises `InputError` if the order of day and month is ambiguous.
    """
    matches = {
        label: match[1]
        for label in labels.drop_duplicates()
        if (match := DATE.fullmatch(label.strip()))
    }
    if labels.isin(matches).sum() < MIN_DATE_FRACTION * len(labels):
        return {}
    days = _parse_dates(set(matches.values()), column)
    return {label: days[text] for label, text in matches.items() if text in days}


def _parse_dates(texts: set[str], column: str) -> dict[str, str]:
    """Map each valid date to its ISO form."""
    numeric = {text: match for text in texts if (match := NUMERIC_DATE.fullmatch(text))}
    is_day_first = any(int(match[1]) > 12 or match[2] == "." for match in numeric.values())
    is_month_first = any(int(match[3]) > 12 for match in numeric.values())
    unclear = [
        text
        for text, match in numeric.items()
        if int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12
    ]
    if unclear and is_day_first == is_month_first:
        raise InputError(
            f"In “{column}”, {min(unclear)} could have the day or the month first. Write the "
            "dates as year-month-day, or choose another column."
        )
    days = {}
    for text in texts:
        is_swapped = text in numeric and is_day_first and int(numeric[text][3]) <= 12
        with suppress(ValueError, OverflowError):
            days[text] = (
                pd.to_datetime(text, format="mixed", dayfirst=is_swapped).date().isoformat()
            )
    return days
