"""The arithmetic of top-k and top-p sampling."""

import pandas as pd

from ..formatting import format_count, format_number, format_percent

MAX_PRINTED_TERMS = 5


def describe_cut(table: pd.DataFrame) -> str:
    """Summarise the result of `tabulate_cut`."""
    kept = table["probability"][table["after the cut"] > 0]
    if len(kept) == len(table):
        return f"Nothing is cut: any of {format_count(len(table), 'token')} can be drawn."
    return (
        f"The cut keeps {len(kept):,} of {format_count(len(table), 'token')}, with "
        f"{format_percent(kept.sum())} of the probability."
    )


def format_cut_derivation(table: pd.DataFrame) -> list[str]:
    """Return the mass that is kept, and the renormalised probability of the likeliest word."""
    kept = table["probability"][table["after the cut"] > 0]
    terms = [format_number(value, 3) for value in kept.head(MAX_PRINTED_TERMS)]
    terms += ["…"] if len(kept) > MAX_PRINTED_TERMS else []
    mass, result = (
        format_number(value, 4) for value in (kept.sum(), table.iloc[0]["after the cut"])
    )
    return [
        f"kept = {' + '.join(terms)} = {mass}",
        f"P({table.index[0]}) = {format_number(kept.iloc[0], 4)} / {mass} = {result}",
    ]
