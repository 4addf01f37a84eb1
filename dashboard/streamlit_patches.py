"""Every use of a private interface of Streamlit or Starlette."""

import gc
import socket
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route
from streamlit import cli_util, config, file_util, net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_server

from wordlab.core.errors import MAX_BYTES


def enable_tcp_nodelay() -> None:
    """Nagle's algorithm delays Streamlit's small messages, which adds 40 ms to every rerun."""
    bind_socket = starlette_server._bind_socket

    def bind_with_nodelay(address: str, port: int, backlog: int) -> socket.socket:
        listener = bind_socket(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return listener

    starlette_server._bind_socket = bind_with_nodelay


def make_callbacks_atomic() -> None:
    """A newer rerun would stop a widget's callback midway, and not call it again for that value."""
    run_callbacks = SafeSessionState.on_script_will_rerun
    locks = WeakValueDictionary[int, threading.Lock]()

    def run_without_yielding(self: SafeSessionState, *args: Any, **options: Any) -> None:
        with locks.setdefault(id(self._state), threading.Lock()):
            handle_requests = self._yield_callback
            handle_requests()
            object.__setattr__(self, "_yield_callback", lambda: None)
            try:
                run_callbacks(self, *args, **options)
            finally:
                object.__setattr__(self, "_yield_callback", handle_requests)

    SafeSessionState.on_script_will_rerun = run_without_yielding  # type: ignore[method-assign]


def stop_if_superseded() -> None:
    """Streamlit stops a run for a newer one only when it draws, and not while it computes."""
    if context := get_script_run_ctx(suppress_warning=True):
        context.session_state._yield_callback()


def create_connection_closer() -> Callable[[], bool]:
    """Streamlit keeps a disconnected session, and the text in it, until others evict it.

    The returned function closes the current session, or returns False if its tab has reconnected.
    """
    context, runtime = get_script_run_ctx(), Runtime.instance()
    assert context
    session_id, state = context.session_id, context.session_state._state

    def close_session() -> None:
        runtime.close_session(session_id)
        SessionState.__init__(state)  # Streamlit's main loop keeps a reference to its last session
        threading.Timer(1, gc.collect).start()

    def close_if_disconnected() -> bool:
        if runtime.is_active_session(session_id):
            return False
        runtime._get_async_objs().eventloop.call_soon_threadsafe(close_session)
        return True

    return close_if_disconnected


def release_upload(file_id: str) -> None:
    """Drop Streamlit's copy of an uploaded file."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def open_browser() -> None:
    """Streamlit does this itself for a script, but not for an `st.App`."""
    if not config.get_option("server.headless"):
        address = config.get_option("server.address")
        host = "localhost" if address in (None, "0.0.0.0", "::") else address
        cli_util.open_browser(server_util.get_url(host))


def build_index_routes(paths: Iterable[str]) -> list[Route]:
    """Serve each page with the server's address, for which Streamlit would probe and log a 404."""
    script = "<script>window.__streamlit = {BACKEND_BASE_URL: new URL('.', location).href}</script>"

    def serve_index(_: Request) -> HTMLResponse:
        index = Path(file_util.get_static_dir(), "index.html").read_text("utf-8")
        return HTMLResponse(
            index.replace("<head>", f"<head>{script}"), headers={"Cache-Control": "no-cache"}
        )

    return [Route(f"/{path}", serve_index) for path in paths if path]


def keep_uploads_in_memory() -> None:
    MultiPartParser.spool_max_size = 2 * MAX_BYTES


def disable_ip_lookup() -> None:
    """Streamlit asks a third party for the external address when a foreign origin connects."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
