"""The Share menu: a link, an embed code and saved work."""

from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from ..context import PageContext
from ..export.relevance import drop_unused_text, uses_held_out_text
from ..figures.markup import render
from ..panel import Custom, Download, Menu, Text, View
from ..state.backup import select_own_datasets
from ..state.examples import MAX_EXAMPLE_LENGTH, Example
from ..state.workspace import EXTENSION, HELD_OUT, SLOT_TITLES, serialize_workspace
from .browser import build_address
from .components import mount_component
from .elements import render_blocks, render_message

OMISSION = (
    "the link leaves out your text, and each setting that quotes it, such as a query or a filter."
)


def build_share_menu(context: PageContext, view: View | None = None) -> Menu:
    """`view` is given where several pages share the scope, and so its settings."""
    return Menu(
        "Share", "share", lambda: [Custom(partial(_render_links, view)), Custom(_render_saving)]
    )


def _select_example(context: PageContext, view: View | None) -> Example:
    workspace, scope = context.session.workspace, context.scope
    changes, slots = workspace.changes.get(scope.name, {}), {scope.name}
    if view:
        changes = drop_unused_text(view, context.pipeline, changes)
        slots |= {HELD_OUT} if uses_held_out_text(view, context.pipeline) else set()
    datasets = select_own_datasets(workspace)  # every visitor has those of the command line
    return Example(scope, changes, {slot: datasets[slot] for slot in slots & datasets.keys()})


def _render_links(view: View | None, context: PageContext) -> None:
    query, fragment, example = build_address(context), "", _select_example(context, view)
    if context.scope.name not in SLOT_TITLES and query.get("sample", [""])[0] in SLOT_TITLES:
        del query["sample"]  # a step does not use the documents that the other pages show
    length = example.length
    if not length:
        render_message("The link opens this very view.")
    elif length > MAX_EXAMPLE_LENGTH:
        render_message(
            f"Your text is over {MAX_EXAMPLE_LENGTH:,} characters, so {OMISSION} "
            "To share this very view, save it."
        )
    elif st.checkbox(
        f"Put my text in the link ({length:,} characters)", key=context.build_key("includes-text")
    ):
        render_message("Anyone who has the link can read it.")
        fragment = f"#example={example.encode()}"
        if context.scope.name in example.datasets:
            del query["sample"]
    else:
        render_message(f"Otherwise {OMISSION}")

    def build_url(**extra: str) -> str:
        return (
            f"{st.context.url}?{urlencode(query | extra, doseq=True)}".removesuffix("?") + fragment
        )

    source = build_url(embed="true")
    frame = render(t'<iframe src="{source}" title="wordlab" width="800" height="500"></iframe>')
    mount_component("copy", "copy-link", {"label": "Copy link", "text": build_url()}, None)
    mount_component("copy", "copy-embed", {"label": "Copy embed code", "text": frame}, None)


def _render_saving(context: PageContext) -> None:
    is_step = context.scope.name != context.scope.sample  # of a lesson, or a problem
    if is_step or context.settings.projector:
        return
    workspace = replace(context.session.workspace, sample=context.scope.name)
    download = Download(
        "Save corpus and settings", f"work{EXTENSION}", lambda: serialize_workspace(workspace)
    )
    note = Text(
        "The file holds all the text that you brought. Upload it on the Documents page to open it."
    )
    render_blocks(context, [download, note])
