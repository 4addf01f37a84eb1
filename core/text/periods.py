"""Metadata as an ordered axis: numbers, or dates grouped into days, months or years."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from ..errors import InputError, check_choice
from ..validation import validate_arguments
from .corpus import NO_LABEL, Corpus, get_labels, sort_labels
from .dates import map_labels_to_days
from .scales import find_scale_labels, parse_label_numbers

YEAR = r"(?:1\d|20)\d\d"
TIME_TITLE = re.compile("year|date", re.IGNORECASE)
MAX_PERIOD_COUNT = 100  # before days become months, and months years
PERIOD_LENGTHS = {"month": len("2026-01"), "year": len("2026")}


def label_periods(metadata: pd.DataFrame, column: str) -> tuple[pd.Series, list[str]]:
    """Return each document's label in `column`, and the distinct labels in order.

    Dates become ISO days, or months or years if there would be too many.
    """
    labels = get_labels(metadata, column)
    if TIME_TITLE.search(column) and labels.str.fullmatch(YEAR).mean() > 0.5:
        labels = labels.str.extract(rf"\b({YEAR})\b")[0].fillna(NO_LABEL)  # as in "c. 1852"
        return labels, sorted(set(labels), key=lambda label: (label == NO_LABEL, label))
    if not (days := map_labels_to_days(labels[labels != NO_LABEL], column)):
        return labels, sort_labels(metadata, column)
    length = next(
        (
            size
            for size in (len("2026-01-31"), PERIOD_LENGTHS["month"])
            if len({day[:size] for day in days.values()}) <= MAX_PERIOD_COUNT
        ),
        PERIOD_LENGTHS["year"],
    )
    periods = {label: day[:length] for label, day in days.items()}
    labels = labels.map(periods).astype("string").fillna(NO_LABEL)
    return labels, sorted(set(labels), key=lambda label: (label == NO_LABEL, label))


def parse_date_columns(metadata: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of `metadata` that hold unambiguous dates, as ISO days."""
    columns = {}
    for column in metadata:
        labels = get_labels(metadata, str(column))
        with suppress(InputError):
            if days := map_labels_to_days(labels[labels != NO_LABEL], str(column)):
                columns[column] = labels.map(days).astype("string")
    return pd.DataFrame(columns, metadata.index)


@validate_arguments
def round_dates(corpus: Corpus, period: str) -> Corpus:
    """Replace each date in the metadata by its `period`: "month", as in 2026-01, or "year"."""
    check_choice("period", period, PERIOD_LENGTHS)
    columns = parse_date_columns(corpus.metadata).items()
    periods = {str(column): days.str[: PERIOD_LENGTHS[period]] for column, days in columns}
    return replace(corpus, metadata=corpus.metadata.assign(**periods))


def select_time_column(metadata: pd.DataFrame) -> str:
    """Return the first metadata column that holds years or dates, or "".

    Ids can look like years, so bare numbers that reach below 1500 need a title that says "year".
    """
    for column in map(str, metadata):
        with suppress(InputError):
            labels = [label for label in label_periods(metadata, column)[1] if label != NO_LABEL]
            is_id = any(label.isdigit() and label < "1500" for label in labels)
            if is_id and not TIME_TITLE.search(column):
                continue
            if len(labels) > 1 and all(
                re.fullmatch(YEAR + r"(-\d\d){0,2}", label) for label in labels
            ):
                return column
    return ""


def parse_axis_values(labels: list[str]) -> pd.Index | None:
    """Return `labels` as numbers or as ISO dates, or None unless all but `NO_LABEL` are such."""
    values = pd.Series([None if label == NO_LABEL else label for label in labels])
    with suppress(ValueError, TypeError):
        return pd.Index(pd.to_numeric(values).astype(float).tolist())
    with suppress(ValueError, TypeError):
        return pd.Index(pd.to_datetime(values, format="ISO8601"))
    return None


def omits_unlabelled_group(labels: pd.Index) -> bool:
    """Return whether `labels` make an axis of numbers or dates, which has no `NO_LABEL`."""
    return NO_LABEL in labels and parse_axis_values(labels.tolist()) is not None


class Scale(NamedTuple):
    labels: pd.Series  # of each document
    counts: pd.Series  # of the documents at each number or period, in ascending order


def build_scale(metadata: pd.DataFrame, column: str) -> Scale:
    """Read `column` as numbers or periods.

    `counts` is empty unless there are three or more, and most labelled documents have one.
    """
    with suppress(InputError):  # ambiguous dates have no order
        labels, order = label_periods(metadata, column)
        counts = labels.value_counts().reindex(order).drop(NO_LABEL, errors="ignore")
        ordered = counts[find_scale_labels(counts.index.to_series())]
        if len(ordered) > 2 and ordered.sum() > counts.sum() / 2:
            return Scale(labels, ordered)
    return Scale(get_labels(metadata, column), pd.Series(dtype=int))


def find_median_split(counts: pd.Series) -> int:
    """Return the index from 1 before which `counts` add up to closest to half of their total."""
    return int((counts.cumsum() - counts.sum() / 2).abs().to_numpy()[:-1].argmin()) + 1


def format_range(labels: list[str]) -> str:
    return " to ".join(dict.fromkeys([labels[0], labels[-1]]))


def split_scale(metadata: pd.DataFrame, column: str, threshold: str | float) -> pd.Series:
    """Label each document by its range of `column`: below `threshold`, or from it on."""
    labels, counts = build_scale(metadata, column)
    if counts.empty:
        raise InputError(f"threshold needs three or more numbers or dates in “{column}”.")
    order = counts.index.tolist()
    if not isinstance(threshold, str):
        reached = counts.index[parse_label_numbers(counts.index.to_series()) >= threshold]
        threshold = next(iter(reached), str(threshold))
    check_choice("threshold", threshold, order[1:])
    ranges = order[: order.index(threshold)], order[order.index(threshold) :]
    names = {label: format_range(part) for part in ranges for label in part}
    return labels.map(names).astype("string")
