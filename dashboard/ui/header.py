"""The header of a page: its question, the corpus menu, sharing and the projector switch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from wordlab.core import Corpus
from wordlab.core.files.samples import load_samples
from wordlab.core.formatting import format_list
from wordlab.core.options import BY_DOCUMENT, UNITS
from wordlab.core.text.corpus import sort_labels

from .. import controls
from ..context import PageContext
from ..panel import Block, Control, Custom, Download, Page, Text
from ..state.settings import Settings
from ..state.workspace import SLOT_TITLES
from .components import mount_component
from .elements import render_blocks
from .sharing import build_share_menu


@contextmanager
def render_header(context: PageContext, page: Page) -> Iterator[PageContext]:
    """Yield a context whose downloads fill the Export menu, once the page has been rendered."""
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        st.title(page.question, anchor=False)
        title = get_dataset_title(context.scope.name)
        menu = st.popover(title, key="corpus", on_change="rerun", icon=":material/library_books:")
        if menu.open:
            with menu:
                render_sample_picker(context, "header")
                render_blocks(context, _build_corpus_controls(context))
                render_page_link("documents", "Use your own text", ":material/upload:")
        settings = context.settings
        unit = settings.unit if UNITS[settings.unit].has_subwords else ""
        for label in filter(
            None, (format_corpus_transforms(settings), unit, "edited" if settings.texts else "")
        ):
            st.badge(label, color="gray")  # a change of the menu's label would close it
        share = build_share_menu(context, page.find_view(settings.view))
        export = (
            None if settings.projector else st.popover("Export", key="export", on_change="rerun")
        )
        render_blocks(
            context,
            [
                share,
                *([Custom(render_page_menu)] if settings.projector else []),
                Control("projector"),
            ],
        )
    downloads: dict[str, Download] = {}
    yield replace(context, downloads=downloads)
    if export and export.open:
        with export:
            mount_component("images", "images", {"names": list(downloads)}, None)
            render_blocks(
                context, list(downloads.values()) or [Text("This view has nothing to export.")]
            )


def get_dataset_title(sample: str) -> str:
    return SLOT_TITLES.get(sample) or load_samples()[sample].title


def _format_choice(sample: str) -> str:
    return (
        SLOT_TITLES.get(sample) or f"{load_samples()[sample].topic}: {load_samples()[sample].title}"
    )


def render_page_link(path: str, label: str, icon: str | None = None) -> None:
    st.page_link(st.session_state["pages"][path], label=label, icon=icon)


def render_page_menu(context: PageContext, leading_blocks: Sequence[Block] = ()) -> None:
    """Replaces the navigation bar, which the projector view hides."""
    with st.popover("Pages", key="page-menu"):
        render_blocks(context, leading_blocks)
        for page in st.session_state["pages"].values():
            st.page_link(page)


def render_sample_picker(context: PageContext, location: str) -> None:
    slots = [slot for slot in SLOT_TITLES if slot in context.session.workspace.datasets]
    samples, key = [*slots, *load_samples()], f"sample-{location}-{context.scope.name}"
    st.selectbox(
        "Corpus",
        samples,
        samples.index(context.scope.name),
        _format_choice,
        key=key,
        on_change=lambda: context.session.select_sample(st.session_state.pop(key)),
    )


def format_corpus_transforms(settings: Settings) -> str:
    is_active = {
        "filtered": settings.only,
        "grouped": settings.group,
        f"by {settings.period}": settings.period != "none",
        "cut": settings.cut != "none",
    }
    return format_list([label for label, active in is_active.items() if active])


def _build_corpus_controls(context: PageContext) -> list[Block]:
    """Filter, group or cut the documents, for every page at once."""
    corpus, settings = context.scope.dataset, context.settings
    if not isinstance(corpus, Corpus):
        return []
    blocks: list[Block] = []
    columns = {"": "nothing"} | {str(column): str(column) for column in corpus.metadata}
    if len(columns) > 1:
        blocks.append(Control("group", choices=columns, side_effects={"label": ""}))
        blocks += controls.build_period_picker(context.pipeline)
    if len(corpus) > 1:
        choices = columns | {BY_DOCUMENT: "document"}
        blocks.append(Control("only_column", choices=choices, side_effects={"only": ()}))
    if settings.only_column == BY_DOCUMENT:
        blocks.append(Control("only", choices=dict(zip(corpus.names, corpus.names, strict=True))))
    elif settings.only_column:
        metadata = context.pipeline.whole_corpus.get_attribute("metadata")
        labels = metadata.pipe(sort_labels, settings.only_column).value
        blocks.append(Control("only", choices=dict(zip(labels, labels, strict=True))))
    blocks += [Control("cut"), *([Control("parts")] if settings.cut == "parts" else [])]
    return [*blocks, Control("unit")]
