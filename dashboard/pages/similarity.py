"""/similarity: the heatmap, nearest neighbours, the map and the sentence model."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from wordlab import core
from wordlab.core import Corpus, InputError, TermMatrix, VectorPair
from wordlab.core.calls import Call
from wordlab.core.explain.applied_quantities import define_overlap
from wordlab.core.explain.quantities import define_cosine, define_query_cosine
from wordlab.core.explain.vectors import explain_zero_vectors
from wordlab.core.formatting import format_count, format_list, format_number, format_percent
from wordlab.core.search.neighbours import append_metadata, describe_neighbours
from wordlab.core.text.corpus import get_labels, sort_labels
from wordlab.core.vectors import sentence_encoder
from wordlab.core.vectors.clustering import Clustering, name_clusters
from wordlab.core.vectors.similarity import MEASURES, SET_MEASURES, find_closest_pair

from .. import controls
from ..figures.charts import MAX_COLOURS, plot_document_map
from ..figures.heatmap import plot_heatmap
from ..panel import (
    Block,
    Chart,
    Columns,
    Control,
    Deferred,
    Derivation,
    Download,
    Menu,
    Page,
    Panel,
    Row,
    Table,
    Text,
    View,
)
from ..previews import build_cell_derivation, explain_pair
from ..reader import build_reader_menu
from ..selection import (
    describe_weighting,
    get_displayed_matrix,
    get_displayed_weighting,
    get_label_column,
    link_terms,
)
from ..state.settings import Changes, PagePipeline

MAX_HEATMAP_SIZE, SAMPLED_HEATMAP_SIZE = 250, 100
MAX_MAP_POINTS = 5000
MAX_EMBEDDED_DOCUMENTS = 40
MAX_CSV_DOCUMENTS = 3000
NEIGHBOUR_PAGE_SIZE = 20


class HeatmapLayout(NamedTuple):
    rows: list[int]  # the documents on display, in order
    matrix: Call[TermMatrix]  # of those documents
    clustering: Clustering | None = None  # of all documents


def _get_matrix(pipeline: PagePipeline) -> Call[TermMatrix]:
    """A measure of sets compares which terms occur, whatever their weights."""
    if pipeline.options.measure in SET_MEASURES:
        return pipeline.counts.pipe(TermMatrix.weighted, "binary", None).assign_to("sets")
    return get_displayed_matrix(pipeline)


def _describe_matrix(pipeline: PagePipeline) -> str:
    if pipeline.options.measure in SET_MEASURES:
        return "This measure compares sets of terms, so counts and weights play no part."
    return describe_weighting(pipeline)


def _record_clustering(pipeline: PagePipeline) -> Call[Clustering]:
    matrix = get_displayed_matrix(pipeline)
    return matrix.pipe(core.cluster_documents, pipeline.options.clusters).assign_to("clustering")


def _name_clusters(pipeline: PagePipeline) -> list[str]:
    return pipeline.counts.pipe(
        name_clusters, _record_clustering(pipeline), pipeline.stop_list
    ).value


def _label_by_cluster(pipeline: PagePipeline) -> pd.Series:
    names, labels = _name_clusters(pipeline), _record_clustering(pipeline).value.labels
    return pd.Series([names[label - 1] for label in labels], name="cluster name")


def _build_clusters_download(pipeline: PagePipeline) -> Download:
    def tabulate_clusters() -> pd.DataFrame:
        table = _label_by_cluster(pipeline).to_frame()
        table.insert(0, "cluster", _record_clustering(pipeline).value.labels)
        table.index = pd.Index(pipeline.document_names, name="document")
        return append_metadata(table, pipeline.corpus.value) if pipeline.has_text else table

    return Download.from_frame("clusters", tabulate_clusters, "Clusters as CSV")


def _arrange_documents(pipeline: PagePipeline, column: str) -> HeatmapLayout:
    """Order all documents, and only then select those that fit."""
    matrix, settings = _get_matrix(pipeline), pipeline.options
    count = len(matrix.value.names)
    clustering, order = None, matrix.pipe(core.order_by_label, column) if column else None
    if settings.arrange == "clustering":
        tree = _record_clustering(pipeline)
        clustering, order = tree.value, tree.get_attribute("order")
    if count > MAX_HEATMAP_SIZE:
        spacing = pipeline.record_call(core.space_evenly, count, SAMPLED_HEATMAP_SIZE)
        order = order.get_item(spacing) if order else spacing
    if order:
        return HeatmapLayout(
            order.value.tolist(), matrix.pipe(TermMatrix.select, order), clustering
        )
    return HeatmapLayout(list(range(count)), matrix)


def _list_heatmap_downloads(pipeline: PagePipeline, layout: HeatmapLayout) -> list[Download]:
    matrix = get_displayed_matrix(pipeline).value
    is_complete = len(layout.rows) == len(matrix.names)
    compare = partial(
        (layout.matrix.value if is_complete else matrix).compare, pipeline.options.measure
    )
    downloads = [
        Download.from_frame("heatmap", compare, "Every pair as CSV")
        if len(matrix.names) <= MAX_CSV_DOCUMENTS
        else _build_neighbours_download(pipeline)
    ]
    return [*downloads, _build_clusters_download(pipeline)] if layout.clustering else downloads


def _build_neighbours_download(pipeline: PagePipeline) -> Download:
    search = partial(get_displayed_matrix(pipeline).value.nearest, 5, pipeline.options.measure)
    return Download.from_frame("all-neighbours", search, "Five neighbours of every document")


def _explain_cell(matrix: TermMatrix, measure: str, first: int, second: int) -> Derivation:
    return Derivation(
        VectorPair.from_matrix(matrix, first, second).format_measure_derivation(measure)
    )


def build_heatmap_panel(pipeline: PagePipeline, height: int = 450) -> Panel:
    settings, matrix = pipeline.options, _get_matrix(pipeline).value
    if len(matrix.names) < 2:
        raise InputError(
            "Comparing takes two documents. Add another, or cut this one into parts from the "
            "corpus menu at the top."
        )
    column = get_label_column(pipeline) if settings.arrange != "loaded" else ""
    rows, displayed, clustering = layout = _arrange_documents(pipeline, column)
    notes = [_describe_matrix(pipeline)]
    if len(rows) < len(matrix.names):
        notes.append(
            f"Shown: {len(rows)} of {len(matrix.names):,} documents, evenly spaced. Choose any "
            "two below, or group or filter them from the corpus menu."
        )
    if clustering:
        pairs = zip(_name_clusters(pipeline), clustering.sizes, strict=True)
        groups = "; ".join(f"{name} ({format_count(size, 'document')})" for name, size in pairs)
        notes.append(f"The green boxes are Ward's clusters. {groups}.")
    if settings.measure == "cosine" and (reasons := explain_zero_vectors(displayed.value)):
        notes.append(f"Blank cells are undefined: {format_list(reasons, 3)}.")

    result = displayed.pipe(TermMatrix.compare, settings.measure)
    first, second = _select_pair(pipeline, rows, result.value)
    cell = (rows.index(first), rows.index(second)) if first in rows and second in rows else None
    labels = get_labels(displayed.value.metadata, column).tolist() if column else []

    def select_cell(cell: str) -> Changes:
        document, other = (rows[int(index)] + 1 for index in cell.split(","))
        return {"document": document, "other": other}

    clusters, branches = (
        (clustering.labels[rows].tolist(), clustering.branches) if clustering else ([], [])
    )
    figure = plot_heatmap(
        result.value, MEASURES[settings.measure], cell, labels, clusters, branches
    )
    pair = VectorPair.from_matrix(matrix, first, second)
    names = (matrix.names[first], matrix.names[second])
    panel = _explain_pair(
        pipeline,
        Panel(
            result,
            Chart("heatmap", figure, height if len(rows) > 4 else min(height, 360), select_cell),
        ),
        pair,
        *names,
    )
    pickers = [
        controls.build_document_picker(
            pipeline,
            first,
            "document",
            "Click a cell, or choose x",
            side_effects={"other": second + 1},
        ),
        controls.build_document_picker(
            pipeline, second, "other", "and z", side_effects={"document": first + 1}
        ),
    ]
    term, subject = _get_shared_term(pipeline, pair), f"{names[0]} and {names[1]}"
    quantity = define_cosine(first, second, f"the cosine of {subject}")
    if name := SET_MEASURES.get(settings.measure):
        quantity = define_overlap(first, second, settings.measure, f"{name} of {subject}")
    arguments = [_get_matrix(pipeline), settings.measure]
    derivation = build_cell_derivation(
        pipeline, "heatmap", _explain_cell, arguments, (rows, rows), (first, second)
    )
    return replace(
        panel,
        derivation=derivation,
        widths=(3, 2),
        notes=[Text(" ".join(notes))],
        details=[
            Row(pickers),
            *(controls.build_contexts(pipeline, term, [first, second], 8) if term else []),
        ],
        downloads=_list_heatmap_downloads(pipeline, layout),
        quantity=quantity,
        quantity_options=get_displayed_weighting(pipeline),
    )


def build_heatmap_figure(pipeline: PagePipeline) -> Panel:
    panel, settings = build_heatmap_panel(pipeline, 250), pipeline.options
    rows = _arrange_documents(
        pipeline, get_label_column(pipeline) if settings.arrange != "loaded" else ""
    ).rows
    arguments = [_get_matrix(pipeline), settings.measure]
    pair = _select_pair(pipeline, rows, panel.result.value)
    derivation = build_cell_derivation(
        pipeline, "heatmap", explain_pair, arguments, (rows, rows), pair
    )
    return Panel(panel.result, panel.figure, derivation=derivation)


def _select_pair(pipeline: PagePipeline, rows: list[int], scores: pd.DataFrame) -> tuple[int, int]:
    """Return the two selected documents, or else the closest of `rows`."""
    settings = pipeline.options
    if settings.document and settings.other:
        return pipeline.get_row(settings.document), pipeline.get_row(settings.other)
    first, second = find_closest_pair(scores, settings.measure)
    return rows[first], rows[second]


def _get_shared_term(pipeline: PagePipeline, pair: VectorPair) -> str:
    """Return the selected term if the pair shares it, or else the largest shared term, or ""."""
    terms = pair.shared_terms.index
    return pipeline.options.term if pipeline.options.term in terms else next(iter(terms), "")


def _explain_pair(
    pipeline: PagePipeline, panel: Panel, pair: VectorPair, first: str, second: str
) -> Panel:
    """Add the summary, the derivation and the shared terms of `pair` to `panel`."""
    measure, shared = pipeline.options.measure, pair.shared_terms
    table, composition = None, "They share no term with a weight above 0."
    if len(shared):
        fraction = format_percent(shared["share, %"].iloc[0] / 100)
        composition = f"“{shared.index[0]}” gives {fraction} of the dot product."
        row = int((shared.index == pipeline.options.term).argmax())
        table = Table("shared-terms", shared, 4, row, lambda row: {"term": shared.index[row]}, 25)
    lines = pair.format_measure_derivation(measure)
    if measure in SET_MEASURES:
        composition = f"They share {format_count(len(shared), 'term')}."
    value = format_number(pair.compute_measure(measure), 3)
    summary = f"{first} (x) and {second} (z): {MEASURES[measure]} {value}. {composition}"
    return replace(panel, summary=summary, derivation=Derivation(lines), table=table)


def build_neighbours_panel(pipeline: PagePipeline) -> Panel:
    settings, displayed = pipeline.options, _get_matrix(pipeline)
    matrix, row = displayed.value, pipeline.get_row(settings.document)
    query = None
    details: list[Block] = []
    if settings.query.strip():
        query = pipeline.record_query(settings.query, displayed)
        if not query.value.counts.nnz:
            raise InputError("None of those words is a term of this corpus.")
        weights = query.value.term_table().rename(columns={"total": "weight"})
        sentence = (
            "Your text as a vector, weighted with the corpus's own idf. Unknown words are left out."
        )
        details = [
            Text(sentence, "summary"),
            Table("query-weights", weights[weights["count"] > 0], 6),
        ]
    result = displayed.pipe(
        TermMatrix.nearest_to, query or row, k=len(matrix.names), measure=settings.measure
    )
    if result.value.empty:
        raise InputError(
            "There is no neighbour: no other document shares a term whose weight is above 0."
        )
    rows = pd.Index(matrix.names).get_indexer(result.value.index).tolist()
    other = settings.other - 1 if settings.other - 1 in rows else rows[0]
    frame = (
        result.pipe(describe_neighbours, pipeline.corpus, get_label_column(pipeline)).value
        if pipeline.has_text
        else result.value.to_frame()
    )
    table = Table(
        "neighbours",
        frame,
        6,
        rows.index(other),
        lambda index: {"other": rows[index] + 1},
        NEIGHBOUR_PAGE_SIZE,
        pipeline.corpus.value if pipeline.has_text else None,
    )
    pair = VectorPair.from_matrix(matrix, query.value if query else row, other)
    panel = Panel(
        result,
        table,
        widths=(3, 2),
        notes=[Text(_describe_matrix(pipeline))],
        details=[*build_reader_menu(pipeline, other, list(pair.shared_terms.index[:10])), *details],
        downloads=[_build_neighbours_download(pipeline)] if (matrix.norms > 0).sum() > 1 else [],
    )
    names = "Your text" if query else matrix.names[row], matrix.names[other]
    if settings.measure == "cosine":
        description = f"the cosine of {'your text' if query else names[0]} and {names[1]}"
        quantity = (
            define_query_cosine(other, settings.query, description)
            if query
            else define_cosine(row, other, description)
        )
        panel = replace(
            panel, quantity=quantity, quantity_options=get_displayed_weighting(pipeline)
        )
    return _explain_pair(pipeline, panel, pair, *names)


def build_map_panel(pipeline: PagePipeline) -> Panel:
    displayed = get_displayed_matrix(pipeline)
    result, metadata = displayed.pipe(core.map_documents), displayed.value.metadata
    points, column = result.value, get_label_column(pipeline)
    step = -(-len(points) // MAX_MAP_POINTS)
    labels, order, is_ordered = None, [], False
    downloads = [Download.from_frame("map", lambda: points)]
    if pipeline.options.arrange == "clustering":
        labels, order = _label_by_cluster(pipeline)[::step], _name_clusters(pipeline)
        downloads.append(_build_clusters_download(pipeline))
    elif column:
        scale = displayed.value.get_scale(column)
        is_ordered = len(scale.counts) > MAX_COLOURS
        labels = (scale.labels if is_ordered else get_labels(metadata, column))[::step]
        order = scale.counts.index.tolist() if is_ordered else sort_labels(metadata, column)
    return Panel(
        result,
        Chart("map", plot_document_map(points[::step], labels, order, is_ordered)),
        f"{format_count(len(points), 'document')} on the two directions in which they differ most "
        f"(a truncated SVD).{f' One in {step} is drawn.' if step > 1 else ''}",
        notes=[Text(describe_weighting(pipeline))],
        downloads=downloads,
    )


def build_meaning_panel(pipeline: PagePipeline) -> Panel:
    """The heatmap from counting, beside that of a pretrained sentence model."""
    rows, pager = controls.build_pager(
        pipeline, "document_page", len(pipeline.corpus.value), MAX_EMBEDDED_DOCUMENTS
    )
    height = 300 if len(rows) < 6 else 440
    counted = get_displayed_matrix(pipeline).pipe(TermMatrix.select, rows).pipe(TermMatrix.cosine)
    embedded = pipeline.corpus.pipe(Corpus.select, rows).pipe(core.compare_embeddings)

    def build_embedding_blocks() -> list[Block]:
        note = (
            f"It reads only the first {sentence_encoder.MAX_WORD_PIECES} word pieces of a document."
        )
        return [Chart("by-meaning", plot_heatmap(embedded.value, "cosine"), height), Text(note)]

    is_installed = sentence_encoder.is_encoder_installed()
    notice = f"{sentence_encoder.MODEL_NAME} comes from Hugging Face once (90 MB). No text is sent."
    model = (
        Deferred("Download and run the model", notice, build_embedding_blocks)
        if is_installed
        else Text("This copy of wordlab was installed without its embeddings extra.", "hint")
    )
    chart = Chart("by-counting", plot_heatmap(counted.value, "cosine"), height)
    columns: list[list[Block]] = [
        [Text("By counting terms", "summary"), chart],
        [Text("By a pretrained sentence model", "summary"), model],
    ]
    return Panel([counted, embedded] if is_installed else [counted], Columns(columns), notes=pager)


def _build_controls(pipeline: PagePipeline, is_map: bool = False) -> list[Block]:
    def build_layout_menu() -> list[Block]:
        blocks: list[Block] = [Control("measure"), Control("arrange")]
        if is_map:
            value = "clustering" if pipeline.options.arrange == "clustering" else "loaded"
            choices = {"loaded": "metadata", "clustering": "cluster"}
            blocks = [Control("arrange", value=value, label="Colour by", choices=choices)]
        if pipeline.options.arrange == "clustering":
            blocks.append(Control("clusters"))
        if get_label_column(pipeline):
            return [*blocks, controls.build_label_picker(pipeline, "Metadata column")]
        return [*blocks, Text("These documents have no metadata to order or colour by.")]

    return [
        controls.build_values_switch(pipeline),
        controls.build_weighting_menu(),
        *controls.build_terms_menu(pipeline),
        Menu("Layout" if is_map else "Measure and order", "layout", build_layout_menu),
    ]


def _build_neighbours_controls(pipeline: PagePipeline) -> list[Block]:
    row = pipeline.get_row(pipeline.options.document)
    picker = controls.build_document_picker(
        pipeline, row, label="Nearest to", side_effects={"query": ""}
    )
    return [
        *_build_controls(pipeline),
        Row([picker, Control("query")]),
    ]


PAGE = Page(
    "similarity",
    "Similarity",
    "Which documents are alike?",
    [
        View("heatmap", "Heatmap", build_heatmap_panel, _build_controls),
        View("neighbours", "Neighbours", build_neighbours_panel, _build_neighbours_controls),
        View("map", "Map", build_map_panel, partial(_build_controls, is_map=True)),
        View("meaning", "Meaning", build_meaning_panel, _build_controls),
    ],
    {"heatmap": build_heatmap_figure, "map": build_map_panel, "meaning": build_meaning_panel},
    link_tokens=link_terms,
)
