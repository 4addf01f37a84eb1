"""The scripts in `assets/browser`, mounted as Streamlit components."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from .. import read_script


@cache  # registration needs a running server, so it cannot happen on import
def register_component(name: str) -> Callable[..., object]:
    code = read_script(name)
    return st.components.v2.component(f"wordlab_{name}", js=code, isolate_styles=False)


def mount_component(
    name: str, key: str, data: dict[str, Any], on_event: Callable[[Any], object] | None
) -> None:
    """Run the script `name` on `data`. `on_event` receives the values that it sends."""

    def get_last_event() -> dict[str, Any]:
        return dict(st.session_state.get(key, {}).get("event") or {})

    def handle_event() -> None:
        if on_event and get_last_event():
            on_event(get_last_event()["value"])

    data = data | {"lastEventId": get_last_event().get("id"), "pickable": on_event is not None}
    register_component(name)(key=key, data=data, on_event_change=handle_event)
