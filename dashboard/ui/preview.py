"""How each uploaded file was read, with controls to correct it."""

import encodings.aliases
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from wordlab.core import Corpus
from wordlab.core.files.rereading import change_text_column, reread_file
from wordlab.core.files.tables import restore_table
from wordlab.core.formatting import abbreviate_labels, truncate_text
from wordlab.core.text.corpus import SourceFile

from ..figures.html import render_preview_table
from ..state.sessions import Session
from .components import mount_component
from .editor import apply_edit, render_undo_buttons
from .elements import create_row, render_message

PREVIEW_ROW_COUNT = 4
MAX_PREVIEW_COLUMNS = 200
MAX_LISTED_FILES = 2000
COMMON_ENCODINGS = (
    *("utf-8", "utf-16", "Windows-1252", "Windows-1250", "Windows-1251", "Windows-1253"),
    *("Windows-1254", "Windows-1255", "Windows-1256", "Windows-1257", "ISO-8859-1", "ISO-8859-2"),
    *("mac-roman", "cp850", "cp866", "KOI8-R", "GB18030", "Big5", "cp932", "EUC-JP", "cp949"),
)
OTHER_ENCODINGS = sorted(
    name for name in set(encodings.aliases.aliases.values()) if not name.endswith(("_codec", "_13"))
)


def render_file_preview(session: Session, corpus: Corpus) -> None:
    """Show the first rows of one file, and controls for its header, text column and encoding."""
    sources = corpus.source_files[-MAX_LISTED_FILES:]
    if not sources:
        return
    with st.container(border=True, key="preview"):
        with create_row():
            index = st.selectbox(
                "How a file was read",
                range(len(sources)),
                max(range(len(sources)), key=lambda index: (bool(sources[index].columns), index)),
                lambda index: f"{index + 1}. {sources[index].name}",
                width=230,
            )
            source = sources[index]
            _render_options(session, corpus, source)
        if source.columns:
            _render_rows(session, corpus, source)
        else:
            text = corpus.texts[corpus.sources.index(source)]
            render_message(truncate_text(" ".join(text[:1000].split()), 300))


def _render_options(session: Session, corpus: Corpus, source: SourceFile) -> None:
    def bind(name: str, apply_value: Callable[[Any], Corpus]) -> dict[str, Any]:
        key = f"{name}-{id(source)}-{st.session_state.get('preview_revision')}"

        def handle_change() -> None:
            value = st.session_state[key]
            st.session_state["preview_revision"] = (
                st.session_state.get("preview_revision", 0) + 1
            )  # a rejected value is reset
            apply_edit(session, partial(apply_value, value), f"changing the {name}")

        return {"key": key, "on_change": handle_change}

    if source.text_column:
        st.selectbox(
            "Text column",
            source.columns,
            source.columns.index(source.text_column),
            abbreviate_labels(source.columns, 52).__getitem__,
            width=440,
            **bind("text column", partial(change_text_column, corpus, source)),
        )
    fixed_reason = None if source.data else "This is fixed once a document of the file is edited."
    if source.header_row_count is not None:
        st.number_input(
            "Header rows",
            0,
            20,
            source.header_row_count,
            help=fixed_reason,
            disabled=not source.data,
            width=150,
            **bind("header", lambda count: reread_file(corpus, source, header_row_count=count)),
        )
    if source.encoding:
        st.selectbox(
            "Encoding",
            list(dict.fromkeys([source.encoding, *COMMON_ENCODINGS, *OTHER_ENCODINGS])),
            help=fixed_reason,
            disabled=not source.data,
            width=170,
            **bind("encoding", lambda name: reread_file(corpus, source, encoding=name)),
        )
    if any(
        "changing the" in step.action for step in session.undo_steps[-1:] + session.redo_steps[-1:]
    ):
        render_undo_buttons(session, "preview")


def _render_rows(session: Session, corpus: Corpus, source: SourceFile) -> None:
    rows = restore_table(corpus, source, PREVIEW_ROW_COUNT)[0]
    columns = list(dict.fromkeys([*source.columns[:MAX_PREVIEW_COLUMNS], str(source.text_column)]))

    def select_column(index: str) -> None:
        change = partial(change_text_column, corpus, source, columns[int(index)])
        apply_edit(session, change, "changing the text column")

    data = {"frames": [render_preview_table(rows[columns], source.text_column)], "name": ""}
    mount_component("figure", "preview-rows", data, select_column)


def render_skipped(session: Session, skipped: tuple[str, ...]) -> None:
    """List the files that could not be read, and the parts that the readers left out."""
    if entries := dict.fromkeys([*session.file_errors, *skipped]):
        render_message("\n• ".join(["Left out:", *entries]), "hint")
    if set(session.file_errors) - set(skipped):
        st.button("Dismiss the errors", on_click=session.file_errors.clear, type="tertiary")
