import os
import sys

import pytest

from wordlab import core
from wordlab.core.vectors import sentence_encoder

# Stands in for onnxruntime, whose real import would contact its maker without this variable.
RECORDING_MODULE = "import os\nvalue_on_import = os.environ.get('ORT_DISABLE_TELEMETRY')"


@pytest.mark.skipif(not sentence_encoder.is_encoder_installed(), reason="needs the extra")
def test_telemetry_is_off_before_import_and_a_dropped_download_is_reported(write_file, monkeypatch):
    import httpx2

    def drop_connection(*_):
        raise httpx2.RemoteProtocolError("peer closed connection")

    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr("huggingface_hub.hf_hub_download", drop_connection)
    monkeypatch.syspath_prepend(write_file("onnxruntime.py", RECORDING_MODULE).parent)
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    with pytest.raises(core.InputError, match="could not be downloaded"):
        sentence_encoder._load_model.__wrapped__()
    assert sys.modules.pop("onnxruntime").value_on_import == "1"
