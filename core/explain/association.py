"""The contingency table and the arithmetic behind a score of association."""

from statistics import NormalDist

import pandas as pd

from ..formatting import format_count, format_number
from ..vectors.association import Contingency


def tabulate_contingency(table: Contingency, rows: tuple[str, str], column: str) -> pd.DataFrame:
    """Return the observed and expected cells of one table, whose event B is the word `column`."""
    cells = [
        [*observed, *expected]
        for observed, expected in zip(table.observed, table.expected, strict=True)
    ]
    titles = [f"“{column}”", "other words", f"expected “{column}”", "expected others"]
    return pd.DataFrame(cells, list(rows), titles)


def format_association_derivation(table: Contingency, measure: str) -> list[str]:
    """Return the arithmetic of the expected count and of `measure`, for one table."""
    joint, first, second = map(format_number, map(float, table[:3]))
    total, expected = map(format_number, map(float, (table.observed.sum(), table.expected[0, 0])))
    terms = " + ".join(
        f"{format_number(count)} ln({format_number(count)} / {format_number(mean, 8)})"
        for count, mean in zip(
            table.observed.ravel().tolist(), table.expected.ravel().tolist(), strict=True
        )
        if count
    )
    formula = {
        "log-likelihood": f"G² = 2 × ({terms})",
        "pmi": f"PMI = log₂({joint} / {expected})",
        "log-dice": f"logDice = 14 + log₂(2 × {joint} / ({first} + {second}))",
    }[measure]
    score = format_number(float(table.compute_scores(measure)))
    return [f"expected = {first} × {second} / {total} = {expected}", f"{formula} = {score}"]


def describe_significance(scores: pd.Series, term_count: int) -> str:
    """Say so if no G² in `scores` reaches the 5% level, with Bonferroni's correction."""
    threshold = NormalDist().inv_cdf(0.025 / term_count) ** 2
    if scores.max() >= threshold:
        return ""
    return (
        f" Chance could explain all of it: no G² reaches {format_number(threshold, 3)}, the 5% "
        f"level for {format_count(term_count, 'term')}."
    )
