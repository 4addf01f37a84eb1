"""/documents: bring in text, list it, and see its tokens."""

import streamlit as st

from wordlab.core import Corpus, TermMatrix, Tokens, summarize_documents
from wordlab.core.files.count_tables import CountTable, parse_count_table
from wordlab.core.files.samples import load_samples
from wordlab.core.formatting import format_count, format_list
from wordlab.core.options import UNITS
from wordlab.core.text.corpus import find_documents, join_columns

from ..context import PageContext
from ..controls import build_document_picker, build_pager
from ..figures import html
from ..panel import (
    Block,
    Columns,
    Control,
    Custom,
    Markup,
    Menu,
    Page,
    Panel,
    Row,
    Table,
    Text,
    View,
)
from ..state.settings import PagePipeline
from ..state.workspace import OWN, SLOT_TITLES
from ..ui import editor, preview, uploads
from ..ui.elements import create_row, render_blocks, render_message
from ..ui.header import render_page_link, render_sample_picker
from ..ui.layout import build_view_switch, render_footer

FORMATS = "Text, Markdown, Word, PDF, HTML, EPUB, subtitles, CSV, Excel, JSON, zip or saved work"
SENTENCE_PAGE_SIZE = 20
MAX_TABLE_SIZE = 40


def build_list_panel(pipeline: PagePipeline) -> Panel:
    if isinstance(pipeline.dataset, CountTable):
        return _build_count_table_panel(pipeline, pipeline.dataset)
    result, search = pipeline.tokens.pipe(summarize_documents), pipeline.options.document_search
    sizes, row = result.value, pipeline.get_row(pipeline.options.document)
    rows = pipeline.corpus.pipe(find_documents, search).value
    frame = join_columns(sizes, pipeline.corpus.value.metadata.astype("string")).iloc[rows]
    index = rows.index(row) if row in rows else None
    table = Table(
        "documents",
        frame,
        3,
        index,
        lambda index: {"document": rows[index] + 1, "sentence_page": 1},
        100,
    )
    search_box = [Control("document_search", hides_label=True)] if len(sizes) > 5 or search else []
    return Panel(
        result,
        Columns([[*search_box, table]]),
        f"{format_count(len(sizes), 'document')}, {format_count(sizes['words'].sum(), 'word')}, "
        f"{format_count(sizes['sentences'].sum(), 'sentence')}."
        + (f" {len(rows):,} contain “{search}”." if search.strip() else ""),
        notes=[Text("MATTR is the mean share of different words in 50 consecutive words.")],
    )


def _build_count_table_panel(pipeline: PagePipeline, table: CountTable) -> Panel:
    frame = parse_count_table(table.text).fillna(0)
    visible = frame.iloc[:MAX_TABLE_SIZE, :MAX_TABLE_SIZE]
    figure = Markup("typed", [html.render_shaded_table(visible, "The table of counts")])
    notes = (
        [Text(f"Shown: the first {MAX_TABLE_SIZE} rows and columns. The other pages use all.")]
        if visible.size < frame.size
        else []
    )
    if table.kind == "ngrams":
        size = pipeline.ngram_counts.get_attribute("dictionary").get_attribute("size")
        return Panel(size, figure, f"Read as n-gram counts, with D = {size.value:,}.", notes=notes)
    result = pipeline.counts.pipe(TermMatrix.to_frame)
    document_count, term_count = result.value.shape
    summary = (
        f"Read as {format_count(document_count, 'document')} and "
        f"{format_count(term_count, 'term')}. The "
        f"document{' is' if document_count == 1 else 's are'} "
        f"{format_list([f'“{name}”' for name in result.value.index], 4)}."
    )
    return Panel(result, figure, summary, notes=notes)


def build_tokens_panel(pipeline: PagePipeline, row: int | None = None) -> Panel:
    """One page of the sentences of the document at index `row`, or of the corpus."""
    sentence_counts = pipeline.tokens.pipe(Tokens.sizes).value["sentences"]
    count = int(sentence_counts.sum() if row is None else sentence_counts.iloc[row])
    page, pager = build_pager(pipeline, "sentence_page", count, SENTENCE_PAGE_SIZE)
    result = pipeline.tokens.pipe(Tokens.list_sentences, row, len(page), page.start)
    figure = Markup("sentences", [html.render_sentences(result.value)])
    return Panel(
        result, figure, notes=[Row([*pager, Text("One sentence a line, one token a box.")])]
    )


def _build_token_blocks(pipeline: PagePipeline) -> list[Block]:
    row = pipeline.get_row(pipeline.options.document)
    controls = [
        Control("unit", 310),
        *([Control("merge_count", 130)] if UNITS[pipeline.options.unit].is_learned else []),
        Control("sentences", 270),
        Control("language", 160),
        Control("lowercase"),
    ]
    return [
        Custom(lambda _: st.header("How was it cut into tokens?", anchor=False)),
        Row(
            [
                build_document_picker(pipeline, row, width=270, side_effects={"sentence_page": 1}),
                *controls,
            ]
        ),
        *build_tokens_panel(pipeline, row).arrange_blocks(),
    ]


def render_page(context: PageContext, page: Page) -> None:
    session, pipeline, dataset = context.session, context.pipeline, context.scope.dataset
    if (context.settings.projector or context.is_embedded) and pipeline.has_text:
        render_blocks(context, _build_token_blocks(pipeline))
        return
    with st.container():  # always present, so that the forms below keep their state
        if context.scope.name == OWN and isinstance(dataset, Corpus):
            preview.render_file_preview(session, dataset)
        preview.render_skipped(session, dataset.skipped if isinstance(dataset, Corpus) else ())
    left, right = st.columns(2, gap="large")
    with left:
        render_blocks(context, build_view_switch(context, page))
        if context.settings.view == "counts":
            uploads.render_count_table_form(
                session, dataset if isinstance(dataset, CountTable) else None
            )
        else:
            uploads.render_paste_form(session)
            uploads.render_uploader(session)
            render_message(FORMATS)
    with right:
        render_sample_picker(context, "page")
        body = st.container()
        _render_actions(context)  # first, so that Undo is available if the panel fails
        panel = build_list_panel(pipeline)
        with body:
            render_blocks(context, panel.arrange_blocks())
    if pipeline.has_text:
        render_blocks(context, _build_token_blocks(pipeline))
    render_footer(context, page, panel)


def _render_actions(context: PageContext) -> None:
    session, sample, dataset = context.session, context.scope.name, context.scope.dataset
    if sample in load_samples():
        render_message(load_samples()[sample].credit)
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(dataset, CountTable) and dataset.kind == "ngrams":
            render_page_link("ngrams", "See the n-grams", ":material/arrow_forward:")
        else:
            render_page_link("words", "See the words", ":material/arrow_forward:")
            render_page_link("similarity", "See the heatmap", ":material/arrow_forward:")
        if isinstance(dataset, Corpus):
            render_blocks(
                context,
                [Menu("Rename, edit or remove", "editor", lambda: [Custom(editor.render_editor)])],
            )
    with create_row():
        if sample in SLOT_TITLES:
            arguments = (sample, None, "removing all")
            st.button("Remove all", on_click=session.put_dataset, args=arguments, type="tertiary")
        editor.render_undo_buttons(session, "list")


PAGE = Page(
    "documents",
    "Documents",
    "What text goes in?",
    [
        View("text", "Text and files", build_list_panel),
        View("counts", "A table of counts", build_list_panel),
    ],
    {"documents": build_tokens_panel},
    render=render_page,
)
