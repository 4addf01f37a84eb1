"""A websocket client that speaks Streamlit's protocol."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from .servers import Server


class Client:
    def __init__(self, socket: ClientConnection, address: str) -> None:
        self._socket = socket
        self.open_address(address)
        self.first_part_seconds = math.inf  # of the last request, until its heading arrived
        self.widgets: dict[str, Any] = {}  # by the name of their setting or figure

    def open_address(self, address: str) -> None:
        self._path, _, self._query = address.partition("?")
        self._page_hash = ""

    def request_page(self, widget: str = "", **value: Any) -> float:
        """Rerun the page with one widget changed, and return the latency in seconds."""
        start = time.perf_counter()
        self.send_request(widget, **value)
        self.first_part_seconds = math.inf
        while True:
            reply = ForwardMsg.FromString(self._socket.recv(300, decode=False))
            if reply.delta.new_element.HasField("heading"):
                self.first_part_seconds = min(self.first_part_seconds, time.perf_counter() - start)
            if reply.WhichOneof("type") == "script_finished":
                return time.perf_counter() - start
            self._handle_reply(reply)

    def send_request(self, widget: str = "", **value: Any) -> None:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.page_script_hash = self._path, self._page_hash
        state.query_string = self._query
        if widget:
            state.widget_states.widgets.add(id=self.widgets[widget].id, **value)
        self._socket.send(request.SerializeToString())

    def _handle_reply(self, reply: ForwardMsg) -> None:
        if reply.HasField("page_info_changed"):
            self._query = reply.page_info_changed.query_string
        elif reply.HasField("navigation"):
            self._page_hash = reply.navigation.page_script_hash
        elif kind := reply.delta.new_element.WhichOneof("type"):
            element = getattr(reply.delta.new_element, kind)
            if kind == "exception":
                raise RuntimeError(f"/{self._path} failed.")
            if getattr(element, "id", ""):  # $$ID-hash-name-…
                self.widgets[element.id.split("-")[2]] = element


@contextmanager
def connect_client(server: Server, address: str) -> Iterator[Client]:
    url = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with connect(url, max_size=None, proxy=None, open_timeout=60, ping_interval=None) as socket:
        yield Client(socket, address)
