import html
import json
import re
from dataclasses import dataclass, replace
from functools import reduce

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from wordlab.dashboard.state import sessions
from wordlab.dashboard.state.sessions import Session
from wordlab.dashboard.state.settings import SHARED_SETTINGS
from wordlab.dashboard.ui import components

SCRIPT = "from wordlab.dashboard.app import run_app; run_app()"
MENU_KEYS = ("code", "corpus", "share", "weighting", "terms", "stop-list", "model-conventions")
MENU_KEYS += ("editor", "classes", "class-model", "layout", "sampling", "held-out", "parameters")
MENU_KEYS += ("read", "match-filter", "range", "vector-options", "export")


def add_slider(index, slider):
    return index * len(slider["labels"]) + slider["index"]


@dataclass(repr=False)
class RenderedPage:
    app: AppTest
    markup: str  # of the messages and of each figure's current frame
    figures: dict  # the data of each component, by its name

    @property
    def text(self):
        inline = (
            r"</?(a|i|sup)\b[^>]*>|<span( class='wl-(fraction|radicand)')?>|</span>(?=<i>|</span>)"
        )
        return " ".join(
            html.unescape(re.sub("<[^>]*>", " ", re.sub(inline, "", self.markup))).split()
        )


@pytest.fixture(autouse=True)
def clear_sessions(monkeypatch):
    monkeypatch.setattr(sessions, "_sessions", {})


@pytest.fixture
def run_page(monkeypatch):
    """Run a page without a browser, on a sample's name or on a dataset."""
    figures = {}

    def record_figure(key, data, **_):
        figures[key.rsplit("-", 1)[0]] = data | json.loads(data.get("grid", "{}"))

    monkeypatch.setattr(components, "register_component", lambda _: record_figure)

    def run_page(path, dataset="", opens_menus=False, **settings):
        figures.clear()
        session = Session()
        if isinstance(dataset, str):
            session.select_sample(dataset)
        else:
            session.put_dataset(
                f"own-{dataset.kind}" if hasattr(dataset, "kind") else "own", dataset, ""
            )
        shared = {name: settings[name] for name in SHARED_SETTINGS if name in settings}
        session.workspace, session.link = (
            replace(session.workspace, shared=shared),
            (settings, False),
        )
        app = AppTest.from_string(SCRIPT, default_timeout=60)
        app.session_state["session"] = session
        for key in MENU_KEYS:
            app.session_state[key] = opens_menus
        app._bidi_component_manager = BidiComponentManager()  # avoids a scan of all packages
        app._page_hash = calc_hash(
            path or "render_page"
        )  # switch_page knows only pages that are files
        app.run()
        assert not app.exception, (
            path,
            settings,
            app.exception[0].message,
            app.exception[0].stack_trace,
        )
        messages = [element.proto.body for element in app.get("html")]
        messages = [message for message in messages if not message.startswith("<style>")]
        frames = [
            data["frames"][reduce(add_slider, data.get("sliders", ()), 0)]
            for data in figures.values()
            if "frames" in data
        ]
        return RenderedPage(app, "\n".join(messages + frames), dict(figures))

    return run_page
