"""Plotly figures of rates: over time, along a text, and in two groups."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from wordlab.core.formatting import abbreviate_labels
from wordlab.core.text.periods import parse_axis_values

from .charts import (
    BLUE,
    DASHES,
    GREY,
    ORANGE,
    SYMBOLS,
    build_axis,
    build_colour_scale,
    build_figure,
    choose_label_positions,
    escape_label,
)
from .heatmap import BLUES, build_category_axis

MAX_TICKS, MAX_LABELLED_TERMS = 12, 7


def _build_group_axis(groups: pd.Index) -> tuple[Any, dict[str, Any], bool]:
    """Return the x values, the axis, and whether the groups are numbers or dates."""
    values = parse_axis_values(groups.tolist())
    if values is not None and values.is_unique:  # codes such as 1.1 and 1.10 are not
        axis: dict[str, Any] = {"separatethousands": False, "showgrid": False}
        if len(groups) <= MAX_TICKS:  # or months would get the ticks of days
            labels = groups[values.notna()].tolist()
            axis |= {"tickvals": labels, "ticktext": labels}
        return values.to_numpy(), axis, True
    abbreviations = abbreviate_labels(groups.tolist(), 26)
    ticks = build_category_axis([escape_label(abbreviations[group]) for group in groups], MAX_TICKS)
    return np.arange(len(groups)), ticks | {"type": "linear"}, False


def plot_trend(rates: pd.DataFrame, column: str | None) -> go.Figure:
    """A line for each query or, over a metadata `column` that has no order, bars."""
    x, axis, is_ordered = _build_group_axis(rates.index)
    common = {"x": x, "customdata": [escape_label(group) for group in rates.index]}
    common["hovertemplate"] = "%{customdata}: %{y:,.1f}"
    traces = []
    for query, dash, symbol in zip(rates, cycle(DASHES), cycle(SYMBOLS)):
        line = {"mode": "lines+markers", "line": {"dash": dash}, "marker": {"symbol": symbol}}
        style = line if is_ordered or not column else {"type": "bar"}
        traces.append(common | style | {"y": rates[query].to_numpy(), "name": escape_label(query)})
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    y_axis = build_axis("per million words", rangemode="tozero")
    return build_figure(
        traces,
        xaxis=build_axis(escape_label(column or "", 80), **axis),
        yaxis=y_axis,
        showlegend=True,
        legend=legend,
        hovermode="closest",
        hoverdistance=-1,
    )


def plot_dispersion(counts: pd.DataFrame) -> go.Figure:
    """A strip for each query, from the start of the corpus to its end."""
    values = counts.to_numpy(float)
    trace = _build_cells(
        np.where(values > 0, values / values.max(axis=1, keepdims=True).clip(1), np.nan)
    )
    trace |= {
        "x0": 50 / values.shape[1],
        "dx": 100 / values.shape[1],
        "ygap": 4,
        "showscale": False,
    }
    trace |= {
        "zmin": -0.5,
        "zmax": 1,
        "customdata": values,
        "hovertemplate": "%{customdata} here<extra></extra>",
    }
    rows = build_category_axis(list(map(escape_label, counts.index)), len(counts))
    x_axis = {"ticksuffix": "%", "range": [0, 100], "showgrid": False, "zeroline": False}
    return build_figure(
        [trace],
        xaxis=x_axis,
        yaxis=rows | {"type": "linear", "autorange": "reversed", "zeroline": False},
    )


def plot_shares(shares: pd.DataFrame, labels: list[str]) -> go.Figure:
    """Topics × groups, darker for a larger share."""
    x, axis, _ = _build_group_axis(shares.index)
    is_shown = pd.notna(x)
    trace = _build_cells(shares.to_numpy()[is_shown].T) | {"x": x[is_shown], "zmin": 0, "ygap": 2}
    trace["customdata"] = [[escape_label(group) for group in shares.index[is_shown]]] * len(labels)
    trace |= {
        "colorbar": {"thickness": 12, "tickformat": ".0%"},
        "hovertemplate": "%{customdata}: %{z:.1%}<extra></extra>",
    }
    rows = build_category_axis([escape_label(label, 34) for label in labels], len(labels))
    return build_figure(
        [trace],
        xaxis=axis,
        yaxis=rows | {"type": "linear", "autorange": "reversed", "zeroline": False},
    )


def _build_cells(values: np.ndarray) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": values,
        "colorscale": build_colour_scale(BLUES),
        "hoverongaps": False,
    }


def plot_rates(table: pd.DataFrame, first: str, second: str) -> go.Figure:
    """Each term at its two rates. A rate of 0 is drawn at half of the lowest other rate."""
    rates = table.iloc[:, 1:3].to_numpy()
    rates = np.maximum(rates, rates[rates > 0].min() / 2)
    is_first = table["log ratio"].to_numpy() > 0
    # Only the first term in each cell of a coarse grid is labelled, so that labels do not collide.
    logs = np.log10(rates / rates.min())
    is_free = (
        ~pd.DataFrame(logs // (np.array([1 / 14, 1 / 4]) * (logs.max() or 1)))
        .duplicated()
        .to_numpy()
    )
    ranks = np.where(is_first, np.cumsum(is_first & is_free), np.cumsum(~is_first & is_free))
    is_labelled = is_free & (ranks <= MAX_LABELLED_TERMS)
    names = [escape_label(term) for term in table.index]
    positions = np.full(len(table), "top center", object)
    positions[is_labelled] = choose_label_positions(
        logs[is_labelled, ::-1] / (logs.max() or 1), table.index[is_labelled].tolist()
    )
    points = {
        "x": rates[:, 1],
        "y": rates[:, 0],
        "mode": "markers+text",
        "text": np.where(is_labelled, names, "").tolist(),
        "textposition": positions.tolist(),
        "cliponaxis": False,
        "customdata": names,
        "marker": {
            "color": np.where(is_first, BLUE, ORANGE).tolist(),
            "opacity": 0.6,
            "size": np.where(is_labelled, 9, 5),
        },
        "hovertemplate": "%{customdata}<br>%{y:.3g} against %{x:.3g}<extra></extra>",
    }
    ends = np.log10([rates.min(), rates.max()]).tolist()
    diagonal = {
        "x": 10 ** np.array(ends),
        "y": 10 ** np.array(ends),
        "mode": "lines",
        "hoverinfo": "skip",
        "line": {"color": GREY, "dash": "dot"},
    }
    y_axis, x_axis = (
        build_axis(f"per 1,000 in “{escape_label(name, 24)}”", type="log", dtick=1)
        for name in (first, second)
    )
    return build_figure([points, diagonal], xaxis=x_axis, yaxis=y_axis, showlegend=False)
