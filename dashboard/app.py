"""Navigation, and what surrounds every page: styles, messages and the `InputError` handler."""

import weakref
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from functools import partial

import streamlit as st

from wordlab.core import InputError
from wordlab.core.pipeline import UnsupportedInputError

from . import ASSETS, read_browser_assets
from .context import PageContext
from .lesson_view import build_step_url, list_definitions
from .lessons.loader import load_lessons
from .pages import CONTENT_PAGES, LESSON_FIGURES, PAGES
from .panel import Page
from .precompute import list_tasks
from .state.idle import IDLE_WORKER
from .state.run_queue import RUN_QUEUE
from .state.sessions import LAUNCH_CONFIG, Session
from .streamlit_patches import (
    build_index_routes,
    disable_ip_lookup,
    enable_tcp_nodelay,
    keep_uploads_in_memory,
    make_callbacks_atomic,
    open_browser,
)
from .ui.backup import synchronize_backup
from .ui.browser import follow_history, get_session, mount_page_script, write_address
from .ui.elements import create_row, render_message
from .ui.header import get_dataset_title, render_header, render_page_link
from .ui.layout import render_standard_page

ICON = (ASSETS / "icon.svg").read_text("utf-8")
STYLES = read_browser_assets("figures.css", "page.css")
PROJECTOR_STYLES = STYLES + read_browser_assets("projector.css")
EMBEDDED_STYLES = STYLES + read_browser_assets("embedded.css")
ROUTES = build_index_routes(page.path for page in PAGES)

disable_ip_lookup()
enable_tcp_nodelay()
keep_uploads_in_memory()
make_callbacks_atomic()


@asynccontextmanager
async def start_app(_: object) -> AsyncIterator[None]:
    open_browser()
    IDLE_WORKER.start()
    yield


def run_app() -> None:
    session = get_session()
    pages = st.session_state["pages"] = {
        page.path: st.Page(
            partial(render_page, session, page),
            title=page.title,
            url_path=page.path or None,
            default=not page.path,
        )
        for page in PAGES
    }
    current = st.navigation(
        list(pages.values()), position="hidden" if st.context.is_embedded else "top"
    )
    st.set_page_config(f"{current.title} · wordlab", ICON, layout="wide")
    if not current.url_path and "path" not in st.session_state:  # a new visitor
        if {"lesson", "step"} & st.query_params.keys():
            st.switch_page(pages["lessons"])
        if LAUNCH_CONFIG.workspace.sample or LAUNCH_CONFIG.has_own_lessons:
            st.switch_page(pages["documents" if LAUNCH_CONFIG.workspace.sample else "lessons"])
    with IDLE_WORKER.serve_request(), RUN_QUEUE.wait_for_turn():
        current.run()


def _list_definitions() -> dict[str, list[str]]:
    with suppress(InputError):  # the Lessons page reports it
        return list_definitions(
            load_lessons(LAUNCH_CONFIG.lesson_directory, LESSON_FIGURES), build_step_url
        )
    return list_definitions([], build_step_url)


def render_page(session: Session, page: Page) -> None:
    styles = PROJECTOR_STYLES if session.workspace.shared.get("projector") else STYLES
    styles = EMBEDDED_STYLES if st.context.is_embedded else styles
    st.html(f"<style>{styles}</style>")
    if "definitions" not in st.session_state:
        st.session_state["definitions"] = _list_definitions()
    mount_page_script(session, st.session_state["definitions"])
    follow_history(session, page.path)
    with st.container():
        if session.lacks_dataset:
            render_message("Restoring your documents…")
        else:
            _render_content(session, page)
    IDLE_WORKER.submit_tasks(list_tasks(page, CONTENT_PAGES, session.workspace.sample))
    synchronize_backup(session, weakref.ref(session.workspace))  # last, since it takes time


def _render_content(session: Session, page: Page) -> None:
    try:
        scope = (
            page.select_scope(session)
            if page.select_scope
            else session.select_scope(page.default_sample)
        )
    except InputError as error:
        render_message(str(error), "error")
        return
    context = PageContext.from_scope(session, scope, bool(st.context.is_embedded))
    write_address(context)
    has_header = page.question and not context.is_embedded
    with render_header(context, page) if has_header else nullcontext(context) as context:
        with st.container(key="messages"):
            for kind, message in session.collect_messages(page.path):
                render_message(message, kind)
        with st.container(key=f"page-{page.path}"):
            try:
                (page.render or render_standard_page)(context, page)
            except InputError as error:
                _render_error(context, page, error)


def _render_error(context: PageContext, page: Page, error: InputError) -> None:
    session, scope = context.session, context.scope
    render_message(str(error), "hint")
    with create_row():
        render_page_link("documents", "Change the documents", ":material/edit:")
        if session.workspace.changes.get(scope.name) and not isinstance(
            error, UnsupportedInputError
        ):
            st.button("Reset the settings", on_click=session.reset_settings, args=(scope,))
        if page.question and scope.name != page.default_sample:
            label = f"Switch to {get_dataset_title(page.default_sample)}"
            st.button(label, on_click=session.select_sample, args=(page.default_sample,))
