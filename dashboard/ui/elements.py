"""Rendering blocks with Streamlit."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from wordlab.core.parallel import ProgressCallback

from ..component_data import build_component_data
from ..context import PageContext
from ..figures import html, markup
from ..marking import mark_answer
from ..panel import (
    Action,
    AnswerBox,
    Block,
    Chart,
    Columns,
    Control,
    Custom,
    Deferred,
    Derivation,
    Download,
    Explorer,
    Link,
    Markup,
    Menu,
    Row,
    Table,
    Text,
    catch_input_errors,
)
from .components import mount_component
from .widgets import render_control

MAX_EMBEDDED_HEIGHT = 360
PROGRESS_DELAY_SECONDS, PROGRESS_INTERVAL_SECONDS = 0.15, 0.1


def render_blocks(context: PageContext, blocks: Sequence[Block]) -> None:
    for block in blocks:
        _render_block(context, block)


def _render_block(context: PageContext, block: Block) -> None:
    match block:
        case Text():
            render_message(block.text, block.kind)
        case Derivation() if not block.previews:
            st.html(markup.render_derivation(block.lines, block.heading))
        case Markup() | Explorer() | Derivation():
            _render_component(context, block)
        case Chart():
            _render_chart(context, block)
        case Table():
            _render_table(context, block)
        case Control():
            render_control(context, block)
        case Columns():
            containers = st.columns(block.widths or len(block.columns), border=block.has_border)
            for container, blocks in zip(containers, block.columns, strict=False):
                with container:
                    render_blocks(context, blocks)
        case Row():
            with create_row():
                render_blocks(context, block.blocks)
        case Menu():
            create: Any = st.expander if block.is_inline else st.popover
            menu = create(block.label, key=block.key, on_change="rerun")
            if menu.open:
                with menu:
                    render_blocks(
                        replace(context, downloads=None), catch_input_errors(block.build_blocks)
                    )
        case Deferred() if st.session_state.get(block.label):
            with st.spinner():
                render_blocks(context, catch_input_errors(block.build_blocks))
        case Deferred():
            render_message(block.notice)
            st.button(block.label, on_click=st.session_state.update, args=({block.label: True},))
        case Action():
            st.button(
                block.label,
                block.key or None,
                type="primary" if block.is_primary else "secondary",
                on_click=context.update_settings,
                args=(block.changes,),
            )
        case Link():
            if st.button(block.label, type="tertiary", icon=f":material/{block.icon}:"):
                context.update_settings(block.changes)
                sample = context.scope.sample or context.session.workspace.sample
                context.session.workspace = replace(context.session.workspace, sample=sample)
                st.switch_page(st.session_state["pages"][block.path])
        case Download() if context.downloads is not None:
            context.downloads[block.file_name] = block
        case Download() if not (context.settings.projector or context.is_embedded):
            st.download_button(
                block.label,
                block.build_content,
                block.file_name,
                key=f"download-{block.file_name}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
        case AnswerBox():
            _render_answer_box(context, block)
        case Custom():
            block.render(context)


def _render_answer_box(context: PageContext, box: AnswerBox) -> None:
    key = context.build_key(f"answer{box.key}")
    if answer := st.text_input(
        "My answer", key=key, width=220, placeholder="My answer", label_visibility="collapsed"
    ):
        cache_key = (
            key,
            box.quantity.description,
            answer,
            box.pipeline.options,
            box.pipeline.dataset.digest,
        )
        build_reply = partial(catch_input_errors, partial(mark_answer, box, answer))
        render_blocks(context, context.pipeline.cache.get_or_compute(cache_key, build_reply))


def _render_component(context: PageContext, block: Markup | Explorer | Derivation) -> None:
    def handle_event(value: list[int] | str) -> None:
        """`value` is the positions of the sliders, or the `data-pick` of a clicked element."""
        assert not isinstance(block, Derivation)
        if isinstance(block, Explorer):
            context.update_settings(block.on_release(*map(int, value)))
        elif isinstance(value, list):
            pairs = zip(block.sliders, value, strict=False)
            context.update_settings(
                {s.setting: s.values[min(i, len(s.values) - 1)] for s, i in pairs}
            )
        elif isinstance(value, str) and block.on_pick:
            context.update_settings(block.on_pick(value))

    script, data = build_component_data(block)
    is_static = not (
        isinstance(block, Explorer) or data.get("sliders") or getattr(block, "on_pick", None)
    )
    key = context.build_key(data.get("id") or f"{data.get('source', '')}{script}")
    mount_component(script, key, data, None if is_static else handle_event)


def _render_chart(context: PageContext, chart: Chart) -> None:
    figure, on_pick = chart.figure, chart.on_pick
    if context.is_embedded and figure.layout.yaxis.tickfont.size:
        figure.layout.yaxis.tickfont.size = 9
    if context.settings.projector:
        figure.update_layout(legend_font_size=18)
        for axis in (figure.layout.xaxis, figure.layout.yaxis):
            if axis.tickfont.size is None:
                axis.update(tickfont={"size": 17}, title={"font": {"size": 19}})
    with st.container(key=f"chart-{chart.name}", gap=None):
        config = {"displayModeBar": False}
        st.plotly_chart(
            figure,
            height=min(chart.height, MAX_EMBEDDED_HEIGHT) if context.is_embedded else chart.height,
            config=config,
            key=f"plot-{chart.name}",
        )
        mount_component(
            "figure",
            context.build_key(chart.name),
            {"isChart": True, "id": chart.name, "name": chart.name},
            on_pick and (lambda cell: context.update_settings(on_pick(cell))),
        )


def _render_table(context: PageContext, table: Table) -> None:
    row_count, selected, on_pick = len(table.frame), table.selected_row, table.on_pick
    page_count = -(-row_count // table.page_size)
    # The key changes with the selection's page, so that a row selected elsewhere comes into view.
    default_page = (selected or 0) // table.page_size + 1
    page_key = context.build_key(f"{table.name}_page_{page_count}_{default_page}")
    start = (st.session_state.get(page_key, default_page) - 1) * table.page_size
    rows = table.frame.iloc[start : start + table.page_size]
    selected_row = -1 if selected is None else selected - start
    content = html.render_plain_table(
        rows, table.name.replace("-", " "), selected_row if on_pick else None, table.digits
    )
    pick_row = (lambda row: on_pick(start + int(row))) if on_pick else None
    with st.container(key=table.name, gap="xsmall"):
        _render_component(context, Markup(f"{table.name}-table", [content], pick_row))
        if page_count > 1:
            with st.container(horizontal=True, vertical_alignment="center"):
                render_message(f"Rows {start + 1:,}–{start + len(rows):,} of {row_count:,}")
                st.pagination(page_count, default=default_page, max_visible_pages=3, key=page_key)
    if context.downloads is not None:
        _render_block(context, Download.from_frame(table.name, table.build_export))


def create_row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def render_message(message: str, kind: str = "aside") -> None:
    """Show `message` as plain text. `Text` lists the kinds."""
    st.html(markup.render_message(message, kind))


@contextmanager
def show_progress(label: str) -> Iterator[ProgressCallback]:
    """Yield a callback that shows a progress bar once the work has proved slow."""
    placeholder, next_update = st.empty(), time.monotonic() + PROGRESS_DELAY_SECONDS

    def update_progress(fraction: float) -> None:
        nonlocal next_update
        if time.monotonic() > next_update:
            placeholder.progress(min(float(fraction), 1.0), label)
            next_update = time.monotonic() + PROGRESS_INTERVAL_SECONDS

    try:
        yield update_progress
    finally:
        placeholder.empty()
