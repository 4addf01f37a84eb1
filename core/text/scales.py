"""The numbers in labels, as surveys and spreadsheets write them."""

import numpy as np
import pandas as pd

NUMBER = r"(?>[-−–]?[$€£]? ?(?:\d+(?:[.,]\d+)*|\.\d+)(?:e[-+]?\d+)?)"
BELOW, ABOVE = "<|under|below|less than", ">|over|above|more than"
LABEL_PATTERNS = (
    rf"^(?:{BELOW}|{ABOVE})? ?\+?({NUMBER})(?![\w:/])",  # "$5", "1 - Very poor", "18-24"
    rf"\(({NUMBER})\)$",  # "Excellent (5)"
)
LIKERT_POINTS = {"neutral": 0.0} | {
    label: point
    for positive, negative in (
        ("agree", "disagree"),
        ("satisfied", "dissatisfied"),
        ("likely", "unlikely"),
    )
    for degree, size in {"somewhat ": 1, "": 2, "very ": 3, "strongly ": 3, "extremely ": 4}.items()
    for label, point in (
        (f"{degree}{positive}", size),
        (f"{degree}{negative}", -size),
        (f"neither {positive} nor {negative}", 0),
    )
}


def parse_label_numbers(labels: pd.Series) -> pd.Series:
    """Return the number that each of `labels` starts with or ends with in brackets, or else NaN.

    A comma before exactly three digits separates thousands, unless another label shows otherwise.
    "Under 18" is just below 18, and "Strongly disagree" and its like are points around 0.

    >>> parse_label_numbers(pd.Series(["1 - Poor", "2,5", "Good (3)", "n/a"])).tolist()
    [1.0, 2.5, 3.0, nan]
    """
    labels = labels.str.strip().str.lower()
    leading, trailing = (labels.str.extract(pattern)[0] for pattern in LABEL_PATTERNS)
    texts = leading.fillna(trailing).str.replace("[−–]", "-", regex=True)
    has_decimal_commas = texts.str.contains(r",(?:\d{1,2}|\d{4,})$", na=False).any()
    separator = r"\.(?=\d{3}\b)" if has_decimal_commas else ","
    texts = texts.str.replace(f"[$€£ ]|{separator}", "", regex=True).str.replace(",", ".")
    numbers = pd.to_numeric(texts, errors="coerce").astype(float)
    if labels.isin(LIKERT_POINTS).sum() > 2:  # "neutral" alone is no such scale
        numbers = numbers.fillna(labels.map(LIKERT_POINTS))
    numbers = numbers.mask(labels.str.match(BELOW), np.nextafter(numbers, -np.inf))
    return numbers.mask(labels.str.match(ABOVE), np.nextafter(numbers, np.inf))


def find_scale_labels(labels: pd.Series) -> pd.Series:
    """Return which of the distinct `labels` are points of one numeric scale.

    None are if a number names several things, or if the units differ.

    >>> [find_scale_labels(pd.Series(["1 week", other])).all() for other in ("2 weeks", "2 years")]
    [np.True_, np.False_]
    """
    numbers = parse_label_numbers(labels)
    units = labels.str.lower().str.extract(rf"^{NUMBER} ([^\W\d]{{3}})")[0].dropna()
    is_scale = units.nunique() <= 1 and numbers[units.index].is_unique
    return numbers.notna() & is_scale
