"""The standard layout of a page: controls, the panel, downloads, diagnosis and code."""

import json
from dataclasses import replace
from functools import partial

import streamlit as st

from wordlab.core import Corpus
from wordlab.core.files.corpus_json import serialize_corpus

from ..codegen import Program
from ..context import PageContext
from ..export.views import export_view
from ..panel import (
    AnswerBox,
    Block,
    Control,
    Custom,
    Download,
    Menu,
    Page,
    Panel,
    PanelBuilder,
    Row,
    Text,
)
from .elements import render_blocks, show_progress
from .header import get_dataset_title
from .live_text import has_live_text, render_live_text


def render_standard_page(context: PageContext, page: Page) -> None:
    view = page.find_view(context.settings.view)
    switch = [] if context.is_embedded else build_view_switch(context, page)
    controls = [*switch, *view.build_controls(context.pipeline)]
    rows = [block for block in controls if isinstance(block, Row)]
    render_blocks(
        context, [Row([block for block in controls if not isinstance(block, Row)]), *rows]
    )
    area = st.container()
    if page.link_tokens and has_live_text(context):
        left, area = area.columns([2, 7], gap="medium")
        with left:
            render_live_text(context, page.link_tokens)
    with area:
        panel = build_panel(context, view.build_panel)
        render_blocks(context, panel.arrange_blocks())
    render_footer(context, page, panel)


def build_view_switch(context: PageContext, page: Page) -> list[Block]:
    labels = {view.name: view.label for view in page.views}
    name = page.find_view(context.settings.view).name
    switch = Control("view", value=name, label="View", choices=labels, is_segmented=True)
    return [switch] if len(labels) > 1 else []


def build_panel(context: PageContext, builder: PanelBuilder) -> Panel:
    with show_progress("Computing") as progress:
        return builder(replace(context.pipeline, progress=progress))


def render_footer(context: PageContext, page: Page, panel: Panel) -> None:
    """Render the parts of `panel` that the projector view and an embedded frame omit."""
    if context.settings.projector or context.is_embedded:
        return
    view, title = page.find_view(context.settings.view), get_dataset_title(context.scope.name)
    export = partial(export_view, view, context.pipeline, page.question, title)
    offline = Download("Offline HTML", f"{page.path}.html", export)
    render_blocks(context, [*panel.details, *panel.downloads, offline])
    if quantity := panel.quantity:
        pipeline = context.pipeline.replace_options(**panel.quantity_options)
        with st.expander("Why is my answer different?", key="why"):
            prompt = Text(f"Type the value that you got for {quantity.description}.")
            render_blocks(
                context,
                [
                    prompt,
                    AnswerBox(quantity, pipeline, panel.quantity_options, page.path + view.name),
                ],
            )
    render_blocks(context, [Menu("Show the code", "code", lambda: _build_code(panel), True)])


def _build_code(panel: Panel) -> list[Block]:
    program = Program.from_result(panel.result)
    downloads = [
        Download(f"{name}, which this code loads", name, partial(_format_json, corpus))
        for name, corpus in program.corpus_files.items()
    ]
    return [Custom(lambda _: st.code(program.source, wrap_lines=True)), *downloads]


def _format_json(corpus: Corpus) -> str:
    return json.dumps(serialize_corpus(corpus), ensure_ascii=False)
