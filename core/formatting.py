"""Numbers, percentages and lists as display text."""

import math
from collections.abc import Sequence
from itertools import pairwise
from os.path import commonprefix
from typing import SupportsFloat


def format_number(value: SupportsFloat, digits: int = 6) -> str:
    """Format `value` to `digits` significant digits, without rounding its integer part.

    >>> format_number(2 / 3), format_number(12345.678, 3), format_number(math.inf)
    ('0.666667', '12,346', '∞')
    """
    value = float(value)
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if not -7 < magnitude < 15:
        return f"{value:.{digits}g}"
    text = f"{value:,.{max(digits - 1 - magnitude, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def format_percent(fraction: float) -> str:
    """Format `fraction` as a percentage that is never rounded to 0% or 100%.

    >>> format_percent(0.256), format_percent(0.9999), format_percent(0.00042)
    ('25.6%', 'over 99.9%', '0.042%')
    """
    if 0.9995 <= fraction < 1 - 1e-12:
        return "over 99.9%"
    return f"{format_number(100 * round(fraction, 12), 3)}%"


def format_count(count: int, noun: str) -> str:
    """Format `count` with the singular or the plural of `noun`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_list(items: Sequence[str], max_items: int = 6) -> str:
    """Join the first `max_items` items in English, and count the rest.

    >>> format_list(["a", "b", "c"]), format_list(["a", "b", "c", "d"], max_items=2)
    ('a, b and c', 'a, b and 2 more')
    """
    if len(items) > max_items:
        items = [*items[:max_items], f"{len(items) - max_items:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def format_ties(other_count: int) -> str:
    """Return the clause that follows a winner whose score `other_count` others share."""
    return f", tied with {format_count(other_count, 'other')}" if other_count else ""


def truncate_text(text: str, max_length: int) -> str:
    """Truncate `text` to `max_length` characters, the last being an ellipsis.

    >>> truncate_text("Hamlet", 6), truncate_text("Macbeth", 6)
    ('Hamlet', 'Macbe…')
    """
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def abbreviate_labels(labels: Sequence[str], max_length: int) -> dict[str, str]:
    """Map each label to at most `max_length` characters that show where it differs from the rest.

    >>> labels = ["What did you like most?", "What did you like least?"]
    >>> list(abbreviate_labels(labels, 20).values())
    ['What d…like most?', 'What d…like least?']
    """
    prefix_lengths = dict.fromkeys(labels, 0)
    for pair in pairwise(sorted(labels)):
        for label in pair:
            prefix_lengths[label] = max(prefix_lengths[label], len(commonprefix(pair)))  # noqa: RUF071
    head_length = max_length // 3

    def abbreviate(label: str) -> str:
        if len(label) > max_length and prefix_lengths[label] > max_length - 8:
            start = max(prefix_lengths[label] - head_length + 1, head_length)
            label = f"{label[:head_length]}…{label[start:]}"
        return truncate_text(label, max_length)

    return {label: abbreviate(label) for label in labels}
