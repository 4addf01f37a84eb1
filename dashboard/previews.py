"""Derivations that are sent ahead for every cell of a small table, so that a pick needs no trip."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from wordlab.core import TermMatrix, VectorPair
from wordlab.core.explain.vectors import WeightExplainer

from .figures.markup import render_derivation
from .panel import Derivation
from .state.settings import PagePipeline

MAX_PREVIEWS = 180

type CellExplainer = Callable[..., Derivation]  # takes shared arguments, a row and a column


def build_cell_derivation(
    pipeline: PagePipeline,
    source: str,
    explain: CellExplainer,
    arguments: Sequence[Any],
    axes: tuple[Sequence[Any], Sequence[Any]],
    selected: tuple[Any, Any],
) -> Derivation:
    """Explain the `selected` cell of the figure `source`, whose rows and columns are `axes`."""
    derivation = pipeline.record_call(explain, *arguments, *selected).value
    if len(axes[0]) * len(axes[1]) > MAX_PREVIEWS:
        return derivation
    previews = pipeline.record_call(_render_previews, explain, arguments, *map(list, axes)).value
    return Derivation(derivation.lines, derivation.heading, source, previews)


def _render_previews(
    explain: CellExplainer, arguments: Sequence[Any], rows: list[Any], columns: list[Any]
) -> dict[str, str]:
    derivations = {
        f"{i},{j}": explain(*arguments, row, column)
        for (i, row), (j, column) in product(enumerate(rows), enumerate(columns))
    }
    return {pick: render_derivation(d.lines, d.heading) for pick, d in derivations.items()}


def explain_weight(explainer: WeightExplainer, row: int, term: str) -> Derivation:
    return Derivation(
        explainer.format_derivation(row, term), f"“{term}” in {explainer.matrix.names[row]}"
    )


def explain_pair(matrix: TermMatrix, measure: str, first: int, second: int) -> Derivation:
    pair = VectorPair.from_matrix(matrix, first, second)
    lines = pair.format_measure_derivation(measure)
    return Derivation(lines[:4], f"{matrix.names[first]} (x) and {matrix.names[second]} (z)")
