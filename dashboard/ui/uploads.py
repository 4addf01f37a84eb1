"""The forms through which a user's own text or counts come in."""

import time

import streamlit as st

from wordlab.core import Corpus, InputError, read_counts, read_ngram_counts
from wordlab.core.files.archives import InputFile, get_natural_key
from wordlab.core.files.count_tables import CountTable
from wordlab.core.files.pasting import read_pasted

from ..state.importing import add_pasted_text, import_files
from ..state.sessions import Session
from ..state.workspace import OWN
from ..streamlit_patches import release_upload
from .elements import create_row, render_message, show_progress

DOUBLE_CLICK_SECONDS = 2
PASTE_UNITS = {"line": "a line", "paragraph": "a paragraph", "whole": "the whole text"}
TABLE_KINDS = {"terms": "Term counts", "ngrams": "N-gram counts"}
ROW_KINDS = {"auto": "as the header suggests", "documents": "documents", "terms": "terms"}
TABLE_EXAMPLES = {
    "terms": "term, Hamlet, Macbeth, df\nking, 7, 4, 30\nghost, 5, 2, 9",
    "ngrams": "context, want, eat, total\ni, 827, 9, 2533\nwant, 0, 1, 927",
}


def render_uploader(session: Session, slot: str = OWN, label: str = "Upload files") -> None:
    if files := _take_uploads(slot, label):
        with show_progress("Reading files") as progress:
            import_files(session, files, slot, progress)
        st.rerun()


def _take_uploads(name: str, label: str) -> list[InputFile]:
    """Return the files just uploaded, in natural order, and reset the uploader."""
    uploads = st.file_uploader(label, accept_multiple_files=True, key=_get_widget_key(name))
    if uploads:
        _reset_widget(name)
    for upload in uploads:
        release_upload(upload.file_id)
    return [
        InputFile.from_bytes(upload.name, upload.getvalue())
        for upload in sorted(uploads, key=lambda upload: get_natural_key(upload.name))
    ]


def render_paste_form(session: Session, slot: str = OWN) -> None:
    with st.container(key=f"draft-paste-{slot}"):  # drafts.js preserves what is typed in it
        _render_paste_fields(session, slot)


def _render_paste_fields(session: Session, slot: str) -> None:
    existing = session.workspace.datasets.get(slot) if slot == OWN else None
    name, placeholder = f"paste-{slot}", "Type or paste your documents here"
    text = st.text_area(
        "Paste text",
        "",
        110,
        key=_get_widget_key(name),
        placeholder=placeholder,
        persist_state="session",
    )
    per = st.radio("A document is", list(PASTE_UNITS), 0, PASTE_UNITS.__getitem__, horizontal=True)
    with create_row():
        appends = st.button("Add to my documents" if existing else "Use this text", type="primary")
        replaces = bool(existing) and st.button("Replace them")
    # The second click of a double click arrives after the text has been cleared.
    is_repeat = not text and time.monotonic() < st.session_state.get("ignore_clicks_until", 0)
    if (appends or replaces) and not is_repeat:
        kept = existing if appends and isinstance(existing, Corpus) else None
        try:
            add_pasted_text(session, read_pasted(text, per, kept), slot, replaces)
        except InputError as error:
            render_message(str(error), "hint")
        else:
            st.session_state["ignore_clicks_until"] = time.monotonic() + DOUBLE_CLICK_SECONDS
            _reset_widget(name)
            st.rerun()


def render_count_table_form(session: Session, current: CountTable | None) -> None:
    """Type, paste or upload a table. The form opens on `current`, so that it can be edited."""
    version = current.digest[:8] if current else ""
    kinds = list(TABLE_KINDS)
    index = kinds.index(current.kind) if current else 0
    kind = st.container(key=f"draft-kind-{version}").radio(
        "The table holds", kinds, index, TABLE_KINDS.__getitem__, f"kind-{version}", horizontal=True
    )
    initial = current if current and current.kind == kind else CountTable(kind, "")
    name = f"table-{kind}-{version}"
    with st.container(key=f"draft-{name}"), st.form(name, border=False):
        text = st.text_area("Table", initial.text, 150, placeholder=TABLE_EXAMPLES[kind])
        with create_row():
            # Streamlit lets a number be cleared only if its default is None.
            size_key = f"size-{kind}-{version}"
            size_label = "N, if df is given" if kind == "terms" else "D"
            st.session_state.setdefault(size_key, initial.size)
            size = st.number_input(size_label, 1, 10**12, None, key=size_key, width=180)
            rows = "auto"
            if kind == "terms":
                index = list(ROW_KINDS).index(initial.rows)
                rows = st.selectbox(
                    "Rows are", list(ROW_KINDS), index, ROW_KINDS.__getitem__, width=215
                )
            is_submitted = st.form_submit_button("Use this table", type="primary")
    uploads = _take_uploads("table", "Or upload a table")
    try:
        if uploads:
            text = CountTable.from_file(uploads[0]).text
        elif is_submitted and kind == "terms":
            read_counts(text, rows, size)
        elif is_submitted:
            read_ngram_counts(text, size)
        if is_submitted or uploads:
            session.put_dataset(f"own-{kind}", CountTable(kind, text, size, rows), "the table")
            st.rerun()
    except InputError as error:
        render_message(str(error), "hint")


def _get_widget_key(name: str) -> str:
    return f"{name}-{st.session_state.get(f'revision-{name}', 0)}"


def _reset_widget(name: str) -> None:
    st.session_state[f"revision-{name}"] = st.session_state.get(f"revision-{name}", 0) + 1
