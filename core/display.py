"""Excerpts of results as HTML tables, for notebooks."""

from html import escape

import pandas as pd

MAX_ROWS, MAX_COLUMNS = 10, 20


def render_excerpt(result: object, excerpt: pd.DataFrame) -> str:
    """Return the start of `excerpt`, under the `repr` of the `result` that it comes from."""
    table = excerpt.iloc[:MAX_ROWS, :MAX_COLUMNS].to_html(float_format="{:.4g}".format)
    caption = f"{escape(repr(result))} At most {MAX_ROWS} rows and {MAX_COLUMNS} columns are shown."
    # These classes keep MathJax from reading a dollar sign in the text as a formula.
    return f"<div class='tex2jax_ignore mathjax_ignore'><p>{caption}</p>{table}</div>"
