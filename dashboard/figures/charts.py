"""Plotly figures. Labels are escaped and plotted by position, so "2020" and "<s>" stay text."""

from collections.abc import Sequence
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from wordlab.core.explain.perplexity import find_best_cell
from wordlab.core.formatting import format_number, truncate_text
from wordlab.core.lm.perplexity_grid import PerplexityGrid

BLUE, ORANGE, GREY = "#2b83c6", "#d96500", "#7f8b97"
COLOURS = (BLUE, ORANGE, "#009e73", "#c2609a", "#8f6fd6", "#a58500", GREY, "#00a5b8")
DASHES = ("solid", "dash", "dot", "dashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
MAX_NAMED_POINTS, MAX_COLOURS = 12, 8
LABEL_SIDES = {
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}
HALF_CHARACTER_SIZE = np.array([0.004, 0.022])  # as fractions of a chart's width and height


def escape_label(label: object, max_length: int = 40) -> str:
    return escape(truncate_text(str(label), max_length), quote=False).replace("%", "&#37;")


def build_figure(traces: Sequence[dict[str, Any]], **layout: Any) -> go.Figure:
    common: dict[str, Any] = {"margin": {"l": 10, "r": 10, "t": 10, "b": 10}, "colorway": COLOURS}
    common["template"] = {"layout": {"title": {}}}  # the default one is slow to copy
    for axis in ("xaxis", "yaxis"):
        defaults = {"automargin": True, "fixedrange": True, "minorloglabels": "complete"}
        layout[axis] = defaults | layout.get(axis, {})
    return go.Figure({"data": traces, "layout": common | layout}, _validate=False)


def build_axis(title: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": title}} | axis


def build_colour_scale(colours: Sequence[str]) -> list[tuple[float, str]]:
    return [(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)]


def plot_document_map(
    points: pd.DataFrame, labels: pd.Series | None, order: Sequence[str], is_ordered: bool
) -> go.Figure:
    """Colour the points by label. With `is_ordered`, the colours run along `order`."""
    names = np.array([escape_label(name, 30) for name in points.index], object)
    common = {
        "mode": "markers+text" if len(points) <= MAX_NAMED_POINTS else "markers",
        "textposition": "top center",
        "cliponaxis": False,
        "hovertemplate": "%{text}<extra></extra>",
    }
    size = 12 if len(points) < 300 else 5

    def build_trace(rows: Any, **overrides: Any) -> dict[str, Any]:
        x, y = points.to_numpy()[rows].T
        return (
            common
            | {"x": x, "y": y, "text": names[rows].tolist(), "marker": {"size": size}}
            | overrides
        )

    if labels is None:
        traces = [build_trace(slice(None))]
    elif is_ordered:
        ranks = pd.Index(order).get_indexer(pd.Index(labels))
        ticks = np.linspace(0, len(order) - 1, 5).round().astype(int).tolist()
        colour_bar = {"tickvals": ticks, "ticktext": [escape_label(order[tick]) for tick in ticks]}
        scale = {"color": ranks[ranks >= 0], "colorscale": "Viridis", "colorbar": colour_bar}
        traces = [
            build_trace(ranks < 0, marker={"size": size, "color": GREY}, showlegend=False),
            build_trace(ranks >= 0, marker={"size": size} | scale, showlegend=False),
        ]
    else:
        frequent_labels = set(
            labels.value_counts().index[: MAX_COLOURS - (len(order) > MAX_COLOURS)]
        )
        traces = [
            build_trace(
                (labels == label).to_numpy(bool),
                name=escape_label(label),
                marker={"size": size, "symbol": symbol},
            )
            for label, symbol in zip(
                (label for label in order if label in frequent_labels), cycle(SYMBOLS)
            )
        ]
        if len(order) > MAX_COLOURS:
            traces.append(build_trace(~labels.isin(frequent_labels).to_numpy(bool), name="other"))
    axis = {"zeroline": False, "fixedrange": False}
    return build_figure(
        traces,
        xaxis=build_axis("first direction", **axis),
        yaxis=build_axis("second direction", **axis),
    )


def choose_label_positions(centres: np.ndarray, labels: Sequence[str]) -> list[str]:
    """Put each label, in order, on the side of its point where it overlaps the least.

    `centres` are the points, as fractions of the chart's width and height.
    """
    half_sizes = np.tile(HALF_CHARACTER_SIZE, (len(centres), 1))  # of the points, then the labels
    positions = []
    for centre, label in zip(centres, labels, strict=True):
        half_size = HALF_CHARACTER_SIZE * (len(label), 1)
        candidates = centre + np.array(list(LABEL_SIDES.values())) * (
            half_size + HALF_CHARACTER_SIZE
        )
        overlaps = np.maximum(half_size + half_sizes - np.abs(candidates[:, None] - centres), 0)
        best = int(overlaps.prod(axis=2).sum(axis=1).round(9).argmin())
        centres = np.vstack([centres, candidates[best]])
        half_sizes = np.vstack([half_sizes, half_size])
        positions.append(list(LABEL_SIDES)[best])
    return positions


def plot_word_map(points: pd.DataFrame, is_chosen: Sequence[bool]) -> go.Figure:
    """Each word at its point. Those that are not chosen are grey."""
    xy = points[["x", "y"]].to_numpy()
    centres = (xy - xy.min(axis=0)) / np.maximum(np.ptp(xy, axis=0), 1e-12)
    trace = {
        "x": points["x"].to_numpy(),
        "y": points["y"].to_numpy(),
        "text": [escape_label(word, 24) for word in points.index],
        "mode": "markers+text",
        "textposition": choose_label_positions(centres, list(points.index)),
        "textfont": {"size": np.where(is_chosen, 17, 12).tolist()},
        "marker": {"size": 9, "color": np.where(is_chosen, BLUE, GREY).tolist()},
        "cliponaxis": False,
        "hoverinfo": "text",
    }
    axis = {"zeroline": False, "showgrid": False, "showticklabels": False}
    return build_figure(
        [trace], xaxis=axis, yaxis=axis, margin={"l": 40, "r": 40, "t": 30, "b": 10}
    )


def plot_zipf(ranks: pd.DataFrame) -> go.Figure:
    # On a log axis, 500 geometrically spaced points draw the same line as all of them.
    points = ranks.iloc[np.unique(np.geomspace(1, len(ranks), 500).round().astype(int)) - 1]
    x = points["rank"].to_numpy()
    observed = {
        "x": x,
        "y": points["count"].to_numpy(),
        "text": [escape_label(term) for term in points.index],
        "name": "the terms",
        "mode": "markers",
        "hovertemplate": "%{text}<br>rank %{x}, count %{y}<extra></extra>",
    }
    line = {"dash": "dash", "color": GREY}
    predicted = {
        "x": x,
        "y": points["Zipf"].to_numpy(),
        "name": "first count / rank",
        "mode": "lines",
        "line": line,
    }
    log = {"type": "log", "dtick": 1}
    return build_figure(
        [observed, predicted],
        xaxis=build_axis("rank", **log),
        yaxis=build_axis("count", **log),
        legend={"x": 1, "xanchor": "right"},
    )


def plot_lines(table: pd.DataFrame, y_title: str, log_x: bool = False, **y_axis: Any) -> go.Figure:
    """A line for each column, distinguished by dash and marker as well as by colour."""
    line_styles = {
        "train": {"color": BLUE, "dash": "dash"},
        "held-out": {"color": ORANGE, "dash": "solid"},
    }
    traces = [
        {
            "x": table.index.to_numpy(),
            "y": np.where(np.isinf(table[name]), np.nan, table[name]),
            "name": f"{name} (∞ where missing)" if np.isinf(table[name]).any() else name,
            "mode": "lines+markers",
            "line": {"width": 3} | line_styles.get(name, {"dash": dash}),
            "marker": {"symbol": symbol, "size": 9},
        }
        for name, dash, symbol in zip(table.columns, cycle(DASHES), cycle(SYMBOLS))
    ]
    values = table.to_numpy(float)[np.isfinite(table.to_numpy(float))]
    ratio = values.max(initial=0) / (values.min(initial=np.inf) or 1)
    if y_axis.get("type") == "log" and ratio > 8:
        y_axis["dtick"] = 1 if ratio > 300 and "range" not in y_axis else "D2"  # D2: 1, 2 and 5
    x_axis: dict[str, Any] = {"type": "log"} if log_x else {}
    if len(table) < 13:
        x_axis |= {"tickvals": table.index.to_numpy(), "tickformat": ",d"}
    return build_figure(
        traces,
        xaxis=build_axis(str(table.index.name), **x_axis),
        yaxis=build_axis(y_title, **y_axis),
        hovermode="x unified",
    )


def plot_folds(folds: pd.DataFrame) -> go.Figure:
    """Mean held-out perplexity, with bars from the lowest fold to the highest."""
    figure = plot_lines(
        folds[["mean"]].set_axis(["held-out"], axis=1), "held-out perplexity", type="log"
    )
    above, below = folds["highest"] - folds["mean"], folds["mean"] - folds["lowest"]
    figure.data[0].error_y = {
        "array": above.tolist(),
        "arrayminus": below.tolist(),
        "width": 8,
        "symmetric": False,
    }
    return figure


def plot_perplexity_surface(grid: PerplexityGrid, n: int, alpha: float) -> go.Figure:
    """Held-out perplexity over n and every α above 0, coloured on a log scale."""
    alphas, values = np.log10(grid.alphas[1:]), grid.held_out[:, 1:]
    ticks = np.geomspace(values.min(), values.max(), 5)
    colour_bar = {
        "tickvals": np.log10(ticks),
        "ticktext": [format_number(tick, 3) for tick in ticks],
        "thickness": 12,
    }
    traces: list[dict[str, Any]] = [
        {
            "type": "heatmap",
            "x": alphas,
            "y": grid.ns,
            "z": np.log10(values),
            "text": [
                [
                    f"α = {format_number(a)}: {format_number(v, 5)}"
                    for a, v in zip(grid.alphas[1:], row, strict=True)
                ]
                for row in values
            ],
            "hovertemplate": "n = %{y}, %{text}<extra></extra>",
            "colorscale": build_colour_scale(["#4a1500", "#d96500", "#fdc98c", "#fff7ee"]),
            "colorbar": colour_bar,
        }
    ]
    marks = [("chosen", n, alpha, "circle")]
    if best := find_best_cell(grid):
        marks.append(("best", grid.ns[best[0]], grid.alphas[best[1]], "star"))
    for name, y, x, symbol in marks:
        marker = {
            "symbol": symbol,
            "size": 16,
            "color": "white",
            "line": {"color": "black", "width": 2},
        }
        if x > 0:
            traces.append(
                {
                    "x": [np.log10(x)],
                    "y": [y],
                    "name": name,
                    "mode": "markers",
                    "marker": marker,
                    "hoverinfo": "skip",
                }
            )
    decades = {
        "tickvals": list(range(-6, 2)),
        "ticktext": [format_number(10.0**power) for power in range(-6, 2)],
    }
    return build_figure(
        traces,
        xaxis=build_axis("α", zeroline=False, range=[-6.03, 1.03], **decades),
        yaxis=build_axis("n", dtick=1, showgrid=False),
        legend={"orientation": "h", "y": 1.08},
    )
