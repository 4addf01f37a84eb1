"""The first screen: three sentences, and the numbers that follow them."""

import pandas as pd
import streamlit as st

from wordlab.core import TermMatrix
from wordlab.core.explain.vectors import WeightExplainer
from wordlab.core.files.samples import load_samples
from wordlab.core.vectors.similarity import find_closest_pair

from ..context import PageContext
from ..figures.html import render_shaded_table
from ..figures.markup import render, render_label
from ..panel import Block, Columns, Custom, Link, Markup, Page, Panel, catch_input_errors
from ..previews import build_cell_derivation, explain_pair, explain_weight
from ..selection import link_terms
from ..state.sessions import START_SAMPLE, Scope, Session
from ..state.settings import Changes, PagePipeline, build_preset
from ..ui.elements import render_blocks, render_message
from ..ui.header import render_page_menu
from ..ui.live_text import render_live_text
from ..ui.sharing import build_share_menu


def build_overview_panel(pipeline: PagePipeline) -> Panel:
    settings, weights = pipeline.options, pipeline.weights
    tables = [
        pipeline.counts.pipe(TermMatrix.to_frame),
        weights.pipe(TermMatrix.to_frame),
        weights.pipe(TermMatrix.cosine),
    ]
    terms, rows = weights.value.terms.tolist(), range(len(pipeline.document_names))
    row = pipeline.get_row(settings.document)
    term = settings.term if settings.term in terms else str(tables[1].value.iloc[row].idxmax())
    pair = find_closest_pair(tables[2].value, "cosine")
    if len(settings.documents) == 2:
        pair = pipeline.get_row(settings.documents[0]), pipeline.get_row(settings.documents[1])

    def select_weight(cell: str) -> Changes:
        row, column = map(int, cell.split(","))
        return {"document": row + 1, "term": terms[column]}

    def select_pair(cell: str) -> Changes:
        return {"documents": tuple(int(index) + 1 for index in cell.split(","))}

    def render_table(
        frame: pd.DataFrame, label: str, cell: tuple[int, int], kind: str = ""
    ) -> list[str]:
        table = render_shaded_table(frame.rename_axis(index=None), label, cell, digits=3)
        return [render(t"<h2>{render_label(label)}</h2><div class='{kind}'>{table}</div>")]

    cell = row, terms.index(term)
    weight_blocks: list[Block] = [
        Markup("start-counts", render_table(tables[0].value, "Counts", cell), select_weight),
        Markup("start-weights", render_table(tables[1].value, "tf-idf", cell), select_weight),
    ]
    cosines = Markup(
        "start-cosines",
        render_table(tables[2].value, "Cosine of the tf-idf rows", pair, "wl-pairs"),
        select_pair,
    )
    weight = build_cell_derivation(
        pipeline,
        "start-counts start-weights",
        explain_weight,
        [weights.pipe(WeightExplainer)],
        (rows, terms),
        (row, term),
    )
    cosine = build_cell_derivation(
        pipeline, cosines.name, explain_pair, [weights, "cosine"], (rows, rows), pair
    )
    lines = [Columns([weight_blocks, [weight]], (5, 3)), Columns([[cosines], [cosine]], (5, 3))]
    return Panel(tables, Columns([lines]))


def render_page(context: PageContext, _: Page) -> None:
    links = [
        Link("Use your own files", "documents", {"view": ""}, "upload"),
        Link("All lessons", "lessons", {"view": "index"}, "school"),
    ]
    if not context.is_embedded:
        with st.container(horizontal=True, vertical_alignment="center", key="header"):
            st.title("wordlab: see how text becomes numbers", anchor=False)
            with st.container(horizontal=True, key="start-links", width="content"):
                render_blocks(context, links)
                render_blocks(
                    context,
                    [
                        Custom(render_page_menu)
                        if context.settings.projector
                        else build_share_menu(context)
                    ],
                )
        render_message(
            "Edit a sentence, point at a word, or click a number for its arithmetic.", "summary"
        )
    left, right = st.columns([1, 3], gap="medium")
    with left:
        render_live_text(context, link_terms)
        if (
            context.settings.texts
            and not context.is_embedded
            and st.button("Use them on every page", type="primary")
        ):
            session = context.session
            session.select_sample(START_SAMPLE)
            session.update_settings(
                session.select_scope(START_SAMPLE), {"texts": context.settings.texts}
            )
            st.switch_page(st.session_state["pages"]["matrix"])
    with right:
        render_blocks(
            context,
            catch_input_errors(lambda: build_overview_panel(context.pipeline).arrange_blocks()),
        )


def select_scope(_: Session) -> Scope:
    return Scope("start", load_samples()[START_SAMPLE].dataset, build_preset(START_SAMPLE))


PAGE = Page("", "Start", "", render=render_page, select_scope=select_scope)
