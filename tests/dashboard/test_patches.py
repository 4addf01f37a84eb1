import pytest
from streamlit.runtime.scriptrunner import StopException
from streamlit.runtime.state import SafeSessionState

import wordlab.dashboard.app  # noqa: F401 (applies the patches)


def test_newer_rerun_waits_until_the_callbacks_have_finished():
    requests, values = [], []

    def handle_requests():
        if requests:
            raise StopException

    class State(dict):
        def on_script_will_rerun(self, *_, **__):
            requests.append("stop")
            values.append(state["field"])

    state = SafeSessionState(State(), handle_requests)
    state["field"] = "typed"
    state.on_script_will_rerun(None)
    assert values == ["typed"]
    with pytest.raises(StopException):
        state["field"]
