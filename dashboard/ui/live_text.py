"""The documents of a short corpus as fields, which the numbers beside them follow."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import streamlit as st

from wordlab.core import Corpus, InputError
from wordlab.core.explain.links import MAX_SHORT_LENGTH, LinkedToken, is_short_corpus

from ..context import PageContext
from ..figures.html import render_linked_tokens
from ..figures.markup import isolate_text, render
from ..panel import Action
from ..state.settings import PagePipeline
from .elements import render_blocks

type TokenLinker = Callable[[PagePipeline], Sequence[Sequence[LinkedToken]]]


def has_live_text(context: PageContext) -> bool:
    settings = context.settings
    is_reshaped = settings.only or settings.group or settings.cut != "none"
    return is_short_corpus(context.scope.dataset) and not is_reshaped


def render_live_text(context: PageContext, link_tokens: TokenLinker) -> None:
    corpus = context.scope.dataset
    assert isinstance(corpus, Corpus)
    documents: Sequence[Sequence[LinkedToken]] = [()] * len(corpus)
    with suppress(InputError):  # the figure reports it
        documents = link_tokens(context.pipeline)
    for row, (name, tokens) in enumerate(zip(corpus.names, documents, strict=True)):
        with st.container(key=f"live-text-{row}", gap=None):
            st.html(render(t"<p class='wl-message aside'>{isolate_text(name)}</p>"))
            _render_field(context, corpus.texts[row], row)
            st.html(render_linked_tokens(tokens))
    if context.settings.texts:
        render_blocks(context, [Action("Restore the sentences", {"texts": ()})])


def _render_field(context: PageContext, text: str, row: int) -> None:
    state, prefix = st.session_state, context.build_key(f"text{row}")
    revision, shown = state.get(f"{prefix}-shown", (0, text))
    typed = state.get(f"{prefix}_{revision}", text)
    # An undo, a reset or a link has changed the text. A field that was just emptied stays empty.
    if typed != text and (typed.strip() or shown != text):
        revision += 1  # under the old key, a late rerun would bring back the old text as typing
    key = f"{prefix}_{revision}"
    state[f"{prefix}-shown"] = revision, text

    def handle_change() -> None:
        try:
            context.session.type_text(context.scope, row, st.session_state[key])
        except InputError as error:
            context.session.messages.append(("error", str(error)))

    st.text_input(
        f"Text of document {row + 1}",
        text if text.strip() else "",  # for a new field, as after each change of page
        max_chars=MAX_SHORT_LENGTH,
        key=key,
        on_change=handle_change,
        label_visibility="collapsed",
        live="100ms",
    )
