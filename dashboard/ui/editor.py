"""Editing loaded documents, and undoing changes."""

import zlib
from collections.abc import Callable

import streamlit as st

from wordlab.core import Corpus, InputError
from wordlab.core.text.corpus import NO_LABEL, get_labels

from ..context import PageContext
from ..selection import get_label_column
from ..state.sessions import Session
from ..state.workspace import OWN
from .elements import create_row, render_message
from .header import format_corpus_transforms

MAX_EDITABLE_LENGTH = 300_000  # characters; a browser's text area is slow above this


def render_editor(context: PageContext) -> None:
    """A form that renames, labels, edits or removes the selected document."""
    session, corpus = context.session, context.pipeline.corpus.value
    if format_corpus_transforms(context.settings):
        render_message("To edit, first switch off filtering, grouping and cutting.")
        return
    if context.scope.name != OWN and OWN in session.workspace.datasets:
        render_message("An edited sample would replace your documents. Remove those first.")
        return
    row = context.pipeline.get_row(context.settings.document)
    column = get_label_column(context.pipeline) or "label"
    old_label = get_labels(corpus.metadata, column)[row] if column in corpus.metadata else NO_LABEL
    old_label, text = "" if old_label == NO_LABEL else old_label, corpus.texts[row]
    # The key follows this document alone, so its draft outlasts changes to the others.
    key = f"edit-{zlib.crc32(repr((corpus.names[row], old_label, text)).encode())}"
    with st.container(key=f"draft-{key}", width=520), st.form(key, border=False):
        with create_row():
            name = st.text_input("Name", corpus.names[row])
            label = st.text_input(f"Label, in the column `{column.replace('`', "'")}`", old_label)
        if len(text) <= MAX_EDITABLE_LENGTH:
            text = st.text_area("Text", text, 140)
        with create_row():
            saves = st.form_submit_button("Save", type="primary")
            removes = st.form_submit_button("Remove this document")
    if saves or removes:
        corpus = corpus if label == old_label else corpus.label_document(row, column, label)
        apply_edit(
            session,
            lambda: corpus.edit_document(row, name, text) if saves else corpus.remove_document(row),
        )
        del st.session_state["editor"]
        st.rerun()


def apply_edit(session: Session, edit: Callable[[], Corpus], action: str = "the edit") -> None:
    """Replace the user's documents by the result of `edit`, or report why that failed."""
    try:
        session.put_dataset(OWN, edit(), action)
    except InputError as error:
        session.messages.append(("error", str(error)))


def render_undo_buttons(session: Session, location: str) -> None:
    for verb, steps, move in (
        ("Undo", session.undo_steps, session.undo_action),
        ("Redo", session.redo_steps, session.redo_action),
    ):
        if steps:
            label, icon = f"{verb} {steps[-1].action}", f":material/{verb.lower()}:"
            st.button(label, f"{verb}-{location}", on_click=move, type="tertiary", icon=icon)
