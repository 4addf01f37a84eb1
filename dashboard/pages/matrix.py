"""/matrix: a window on the document-term matrix, and the derivation of one cell."""

from dataclasses import replace

import pandas as pd

from wordlab.core import InputError, TermMatrix, find_terms
from wordlab.core.errors import MAX_CELLS
from wordlab.core.explain.links import is_short_corpus
from wordlab.core.explain.quantities import define_weight
from wordlab.core.explain.vectors import WeightExplainer
from wordlab.core.formatting import format_count, format_percent

from .. import controls
from ..figures.html import render_linked_documents, render_shaded_table
from ..figures.markup import Html
from ..panel import (
    Block,
    Columns,
    Control,
    Download,
    Markup,
    Page,
    Panel,
    Row,
    Text,
    View,
)
from ..previews import build_cell_derivation, explain_weight
from ..selection import (
    describe_weighting,
    get_displayed_matrix,
    get_displayed_weighting,
    get_value_kind,
    link_terms,
)
from ..state.settings import Changes, PagePipeline

PAGE_SIZE = 40  # documents, and terms


def build_matrix_panel(pipeline: PagePipeline, shows_df: bool = True) -> Panel:
    settings, displayed = pipeline.options, get_displayed_matrix(pipeline)
    matrix = displayed.value
    columns = displayed.pipe(find_terms, search=settings.search, order=settings.order).assign_to(
        "columns"
    )
    if not len(columns.value):
        raise InputError(f"No term contains “{settings.search}”.")
    rows, document_pager = controls.build_pager(
        pipeline, "document_page", len(matrix.names), PAGE_SIZE
    )
    page, term_pager = controls.build_pager(pipeline, "term_page", len(columns.value), PAGE_SIZE)
    result = displayed.pipe(
        TermMatrix.to_frame, rows, columns.get_item(slice(page.start, page.stop))
    )
    frame = result.value
    term = settings.term if settings.term in frame.columns else frame.columns[0]
    row = (
        settings.document - 1 if settings.document - 1 in rows else rows[int(frame[term].argmax())]
    )

    def select_cell(cell: str) -> Changes:
        row_index, column_index = map(int, cell.split(","))
        return {"document": rows[row_index] + 1, "term": frame.columns[column_index]}

    term_table = pipeline.weights.pipe(TermMatrix.term_table)
    cell = rows.index(row), frame.columns.tolist().index(term)
    markup = result.pipe(_render_window, cell, term_table if shows_df else None).value
    title = f"“{term}” in {matrix.names[row]}"
    downloads = [
        Download("Matrix Market", "matrix.mtx", matrix.to_matrix_market),
        Download.from_frame("terms", lambda: term_table.value, "Terms with df and idf"),
    ]
    if len(matrix.names) * len(matrix.terms) <= MAX_CELLS:
        downloads.insert(0, Download.from_frame("matrix", matrix.to_frame, "Matrix as CSV"))
    return Panel(
        result,
        Markup("matrix", [markup], select_cell),
        f"{format_count(len(matrix.names), 'document')} × "
        f"{format_count(len(matrix.terms), 'term')}; {format_percent(matrix.sparsity)} of the "
        f"counts are 0. {describe_weighting(pipeline)}",
        build_cell_derivation(
            pipeline,
            "matrix",
            explain_weight,
            [displayed.pipe(WeightExplainer)],
            (rows, list(frame.columns)),
            (row, term),
        ),
        notes=[Row([*term_pager, *document_pager])],
        details=controls.build_contexts(pipeline, term, [row], 5),
        downloads=downloads,
        quantity=define_weight(row, term, f"the weight of {title}"),
        quantity_options=get_displayed_weighting(pipeline),
    )


def build_lesson_figure(pipeline: PagePipeline) -> Panel:
    panel = build_matrix_panel(
        pipeline, shows_df=get_value_kind(pipeline) == "tfidf" or pipeline.options.order == "df"
    )
    note = Text(f"{describe_weighting(pipeline)} Click a cell for its arithmetic.")
    if is_short_corpus(pipeline.dataset):
        lines = Markup(
            "documents", [render_linked_documents(pipeline.document_names, link_terms(pipeline))]
        )
        panel = replace(panel, figure=Columns([[lines, panel.figure]]))
    return replace(panel, summary="", notes=[note])


def _render_window(
    frame: pd.DataFrame, cell: tuple[int, int], term_table: pd.DataFrame | None
) -> Html:
    header_rows = None if term_table is None else term_table.loc[frame.columns, ["df", "idf"]].T
    return render_shaded_table(frame, "The document-term matrix", cell, header_rows)


def _build_controls(pipeline: PagePipeline) -> list[Block]:
    return [
        controls.build_values_switch(pipeline),
        controls.build_weighting_menu(),
        *controls.build_terms_menu(pipeline, excluded=["drop_stop_words"]),
        Control("search", 200, side_effects={"term_page": 1}, hides_label=True),
        Control("order", 160, side_effects={"term_page": 1}, hides_label=True),
        *([Control("drop_stop_words")] if pipeline.has_text else []),
    ]


PAGE = Page(
    "matrix",
    "Matrix",
    "How does text become a table?",
    [View("", "Matrix", build_matrix_panel, _build_controls)],
    {"matrix": build_lesson_figure},
    link_tokens=link_terms,
)
