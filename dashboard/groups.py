"""Choosing two groups of documents: by label, or by a range of numbers or dates."""

from dataclasses import replace
from typing import Any

import pandas as pd

from wordlab.core import InputError, TermMatrix
from wordlab.core.calls import Call
from wordlab.core.text.corpus import map_labels_to_columns
from wordlab.core.text.periods import find_median_split, format_range

from . import controls
from .panel import Block, Control, Row
from .selection import get_label_column, list_labels
from .state.settings import Changes, PagePipeline

RANGE_SETTINGS = ("label_value", "last_label_value", "other_label_value", "other_last_label_value")


def _map_labels(pipeline: PagePipeline) -> dict[str, str]:
    """Return the column of each label, so that choosing a group also chooses its column."""
    if not (column := get_label_column(pipeline)):
        return {}
    return pipeline.corpus.get_attribute("metadata").pipe(map_labels_to_columns, column).value


def _get_column(pipeline: PagePipeline) -> str:
    """Return the metadata column of the groups, or "" if they are single documents."""
    column, label = get_label_column(pipeline), pipeline.options.label_value
    if column and (not label or label in _count_ordered_labels(pipeline, column)):
        return column
    return _map_labels(pipeline).get(label, column)


def _count_ordered_labels(pipeline: PagePipeline, column: str) -> pd.Series:
    return pipeline.counts.value.get_scale(column).counts


def _get_ranges(pipeline: PagePipeline, column: str) -> tuple[list[str], list[str]]:
    """Return the ordered labels of `column`, and the four ends. Both are empty if it has no order.

    By default the documents are split at the median. A start without an end is a single value.
    """
    if not (column and len(counts := _count_ordered_labels(pipeline, column))):
        return [], []
    order, split = counts.index.tolist(), find_median_split(counts)
    start, end, other_start, other_end = (
        order.index(label) if label in counts else None
        for label in pipeline.options.select_fields(*RANGE_SETTINGS).values()
    )
    if start is None:
        start, end = 0, split - 1
    end = max(start, end or 0)
    if other_start is None:
        other_start, other_end = (end + 1, len(order) - 1) if order[end + 1 :] else (0, start - 1)
    indices = start, end, other_start, max(other_start, other_end or 0)
    return order, [order[index] for index in indices]


def _get_labels(pipeline: PagePipeline, column: str) -> tuple[list[str], list[str], list[str]]:
    """Return the labels of `column` or the names of the documents, and those of each group."""
    settings = pipeline.options
    labels = (
        list_labels(pipeline.replace_options(label=column))
        if column
        else list(pipeline.document_names)
    )
    if len(labels) < 2:
        raise InputError("Comparing takes two documents or two labels. Add more, or cut this text.")
    first = settings.label_value if settings.label_value in labels else labels[0]
    others = [label for label in labels if label != first]
    second = settings.other_label_value if settings.other_label_value in others else others[0]
    free = [label for label in others if label != second]
    first_group = [first, *(label for label in settings.more_label_values if label in free)]
    free = [label for label in free if label not in first_group]
    more = [label for label in settings.other_more_label_values if label in free]
    return labels, first_group, [second, *more]


def record_groups(pipeline: PagePipeline) -> list[tuple[str, Call[Any]]]:
    """Return the name of each group, and which documents are in it."""
    counts, column = pipeline.counts, _get_column(pipeline)
    if ends := _get_ranges(pipeline, column)[1]:
        groups = [
            (format_range(pair), counts.pipe(TermMatrix.match_range, *pair, column))
            for pair in (ends[:2], ends[2:])
        ]
        if (groups[0][1].value & groups[1][1].value).any():
            raise InputError(
                f"The groups overlap: {groups[0][0]}, and {groups[1][0]}. Move an end."
            )
    else:
        groups = [
            (" + ".join(labels), counts.pipe(TermMatrix.match_label, labels, column=column or None))
            for labels in _get_labels(pipeline, column)[1:]
        ]
    return [(name, mask.assign_to("group")) for name, mask in groups]


def _build_pickers(pipeline: PagePipeline, column: str) -> list[Block]:
    effects: Changes = {"keyword": ""}
    order, ends = _get_ranges(pipeline, column)
    if ends:
        effects |= dict(zip(RANGE_SETTINGS, ends, strict=True)) | {"label": column}
        titles = "First, from", "First, to", "Second, from", "Second, to"
        choices = dict(zip(order, order, strict=True))
        return [
            Control(name, 140, end, title, choices, side_effects=effects)
            for name, end, title in zip(RANGE_SETTINGS, ends, titles, strict=True)
        ]
    labels, first, second = _get_labels(pipeline, column)
    choices = dict(zip(labels, labels, strict=True))
    others = {
        label: f"{label} ({name})"
        for label, name in _map_labels(pipeline).items()
        if name != column
    }
    free = {label: label for label in labels if label not in (*first, *second)}

    def build_addition(setting: str, label: str, selected: list[str]) -> list[Block]:
        options = dict(zip(selected, selected, strict=True)) | free
        control = Control(setting, 220, tuple(selected), label, options, side_effects=effects)
        return [control] if options else []

    return [
        Control("label_value", 200, first[0], "First", choices | others, side_effects=effects),
        *build_addition("more_label_values", "First, also", first[1:]),
        Control("other_label_value", 200, second[0], "Second", choices, side_effects=effects),
        *build_addition("other_more_label_values", "Second, also", second[1:]),
    ]


def build_groups_controls(pipeline: PagePipeline) -> list[Block]:
    column = get_label_column(pipeline)
    try:
        pickers = _build_pickers(pipeline, column := _get_column(pipeline))
    except InputError:  # the panel reports it, and another column may help
        pickers = []
    if column:
        effects = dict.fromkeys(("keyword", *RANGE_SETTINGS), "")
        picker = controls.build_label_picker(pipeline, "Groups by")
        pickers.insert(0, replace(picker, width=200, value=column, side_effects=effects))
    return [*controls.build_terms_menu(pipeline), Row(pickers)]
