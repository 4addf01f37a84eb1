"""The connection between a session and its browser tab: the address, reloads and disconnection."""

import streamlit as st

from wordlab.core import InputError

from ..context import PageContext
from ..state.examples import open_example
from ..state.sessions import LAUNCH_CONFIG, Session
from ..state.urls import Query, build_query
from ..streamlit_patches import create_connection_closer
from .components import mount_component


def get_session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session(LAUNCH_CONFIG.workspace)
        st.session_state["initial_query"] = _read_query()
        st.session_state["session"].open_link(_read_query())
    session: Session = st.session_state["session"]
    _track_connection(session)
    return session


@st.cache_resource(scope="session", on_release=Session.schedule_expiry, show_spinner=False)
def _track_connection(_session: Session) -> Session:
    """Streamlit releases a session's resources when its browser disconnects."""
    _session.cancel_expiry(create_connection_closer())
    return _session


def mount_page_script(session: Session, definitions: dict[str, list[str]]) -> None:
    def handle_event(event: str | dict[str, str]) -> None:
        try:
            if isinstance(event, dict):
                if event["id"] != st.session_state.get("example_id"):
                    st.session_state["example_id"] = event["id"]
                    open_example(session, event["example"])
            elif event:  # an empty event only asks for a rerun
                raise InputError(event)
        except InputError as error:
            session.messages.append(("error", str(error)))

    mount_component(
        "page",
        "page",
        {"glossary": definitions, "exampleId": st.session_state.get("example_id")},
        handle_event,
    )


def follow_history(session: Session, path: str) -> None:
    """A link between pages has no query, so a page that opens with one was reached by Back."""
    query, previous_path = _read_query(), st.session_state.get("path", path)
    st.session_state["path"] = path
    if query and path != previous_path:
        session.open_link(query, is_complete=True)
        if session.lacks_dataset:
            session.select_sample("")
            session.messages.append(("hint", "Those documents were removed, so a sample is shown."))


def build_address(context: PageContext) -> Query:
    workspace, scope = context.session.workspace, context.scope
    # A lesson step has its own dataset, and keeps the selected sample for the other pages.
    sample = scope.name if scope.name == scope.sample else workspace.sample
    return build_query(sample, workspace.get_changes(scope.name), scope.sample or scope.name)


def write_address(context: PageContext) -> None:
    if (query := build_address(context)) != _read_query():
        st.query_params.from_dict(query)


def _read_query() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}
