"""The heatmap of documents against documents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from wordlab.core.arrays import FloatArray
from wordlab.core.formatting import format_number
from wordlab.core.vectors.clustering import Branches
from wordlab.core.vectors.similarity import SET_MEASURES

from .charts import GREY, ORANGE, build_colour_scale, build_figure, escape_label

BLUES = ["#f1f7fc", "#9ecae8", "#3d8fcb", "#08366b"]
BOUNDED_MEASURES = ("cosine", *SET_MEASURES.values())
MAX_ANNOTATED_SIZE, MAX_NAMED_COLUMNS, MAX_NAMED_ROWS = 12, 6, 40


def plot_heatmap(
    scores: pd.DataFrame,
    measure: str,
    selected_cell: tuple[int, int] | None = None,
    labels: Sequence[str] = (),
    clusters: Sequence[int] = (),
    branches: Branches = (),
) -> go.Figure:
    """Plot `scores`, with an outline on `selected_cell` and around each cluster."""
    count, values = len(scores), scores.to_numpy()
    # Numbering makes the categories distinct, and lets the columns be labelled by number.
    numbers = [str(index) for index in range(1, count + 1)]
    names = [escape_label(name, 28) for name in scores.index]
    keys = [f"{index}. {name}" for index, name in zip(numbers, names, strict=True)]
    colours = {"colorscale": build_colour_scale(BLUES), "reversescale": "distance" in measure}
    traces = [_build_trace(values, keys, measure) | colours | _select_colour_range(values, measure)]
    traces[0]["meta"] = {"rows": scores.index.tolist()}  # for links.js
    suffixes = [f" · {escape_label(label, 14)}" for label in labels] or [""] * count
    names_columns = count <= MAX_NAMED_COLUMNS
    row_labels = [
        name + suffix + ("" if names_columns else f"  {index}")
        for name, suffix, index in zip(names, suffixes, numbers, strict=True)
    ]
    x_axis = (
        build_category_axis(names, 6)
        if names_columns
        else build_category_axis(numbers, 12 if count <= 12 else 7) | {"tickangle": 0}
    )
    layout: dict[str, Any] = {
        "xaxis": x_axis | {"range": [-0.5, count - 0.5]},
        "yaxis": build_category_axis(row_labels, MAX_NAMED_ROWS) | {"range": [count - 0.5, -0.5]},
        "showlegend": False,
        "shapes": [_build_outline(selected_cell, selected_cell, ORANGE)] if selected_cell else [],
    }
    for cluster in set(clusters):
        first, last = np.flatnonzero(np.equal(clusters, cluster))[[0, -1]].tolist()
        layout["shapes"].insert(0, _build_outline((first, first), (last, last), "#009e73"))
    if branches:
        _add_dendrogram(branches, traces, layout)
    return build_figure(traces, **layout)


def _select_colour_range(values: FloatArray, measure: str) -> dict[str, Any]:
    """A small heatmap runs from 0. A large one spans the cells off its diagonal, for contrast."""
    others = values[~np.eye(len(values), dtype=bool) & ~np.isnan(values)]
    if len(values) > MAX_ANNOTATED_SIZE and len(others) and np.ptp(others) > 1e-12:
        return {"zmin": others.min(), "zmax": others.max()}
    return {"zmin": 0, "zmax": 1 if measure in BOUNDED_MEASURES else np.nanmax(values) or 1}


def _build_trace(values: FloatArray, keys: list[str], measure: str) -> dict[str, Any]:
    gap = int(len(keys) < 60)
    trace: dict[str, Any] = {"type": "heatmap", "x": keys, "y": keys, "z": values}
    trace |= {"xgap": gap, "ygap": gap, "colorbar": {"thickness": 12, "outlinewidth": 0}}
    trace["hovertemplate"] = f"%{{y}}<br>%{{x}}<br>{measure} %{{z:.6~g}}<extra></extra>"
    trace["hoverongaps"] = False
    if len(keys) <= MAX_ANNOTATED_SIZE:
        trace["text"] = [[_format_cell(value, measure) for value in row] for row in values]
        trace |= {"texttemplate": "%{text}", "textfont": {"size": 20 if len(keys) < 6 else 12}}
    return trace


def _format_cell(value: float, measure: str) -> str:
    if np.isnan(value):
        return ""
    return f"{value:.3f}" if measure in BOUNDED_MEASURES else format_number(value, 3)


def build_category_axis(ticks: list[str], max_tick_count: int) -> dict[str, Any]:
    step = -(-len(ticks) // max_tick_count)
    axis = {"type": "category", "showgrid": False, "ticktext": ticks[::step]}
    font = {"tickfont": {"size": 11}} if len(ticks) > 20 else {}
    return axis | font | {"tickvals": list(range(0, len(ticks), step))}


def _build_outline(first: tuple[int, int], last: tuple[int, int], colour: str) -> dict[str, Any]:
    corners = {"y0": first[0] - 0.5, "x0": first[1] - 0.5, "y1": last[0] + 0.5, "x1": last[1] + 0.5}
    return corners | {"type": "rect", "line": {"color": colour, "width": 3}}


def _add_dendrogram(
    branches: Branches, traces: list[dict[str, Any]], layout: dict[str, Any]
) -> None:
    """Add the dendrogram beside the rows."""
    x = [height for _, heights in branches for height in (*heights, None)]
    y = [index for positions, _ in branches for index in (*positions, None)]
    style = {"mode": "lines", "line": {"color": GREY, "width": 1.5}, "hoverinfo": "skip"}
    traces.append(style | {"x": x, "y": y, "xaxis": "x2", "yaxis": "y2"})
    hidden = {"visible": False, "fixedrange": True}
    layout["xaxis"]["domain"] = [0, 0.84]
    layout["xaxis2"] = hidden | {"domain": [0.85, 1], "anchor": "y2"}
    layout["yaxis2"] = hidden | {"range": layout["yaxis"]["range"], "anchor": "x2"}
