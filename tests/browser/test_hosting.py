import re
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.servers import WORDLAB, find_free_port, start_process, start_server
from tests.browser.actions import export_file, open_page, paste_text, upload_files
from tests.helpers import PNG, ROOT

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not on PATH")
def test_documented_nginx_config_balances_two_servers(open_tab, tmp_path):
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S)[1]
    with start_server("--host=127.0.0.1") as one, start_server("--host=127.0.0.1") as two:
        port = find_free_port()
        site = site.replace(":8501", f":{one.port}").replace(":8502", f":{two.port}")
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temp_paths = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ {temp_paths} {site}"
            "log_format copy $upstream_addr; access_log copies copy; }"
        )
        with start_process(
            ["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "errors"], port
        ) as proxy:
            copies = set()
            while len(copies) < 2:  # nginx assigns each client to a random server
                (tmp_path / "copies").write_text("")
                page = open_tab(f"{proxy.url}/documents")
                upload_files(page, {"a.txt": "red kites soar " * 100_000, "b.txt": "red foxes dig"})
                open_page(page, "Matrix")
                table = export_file(page, "Matrix as CSV")
                assert "kites" in table.read_text("utf-8-sig")
                page.reload()
                expect(page.get_by_role("columnheader", name="foxes")).to_be_visible()
                copies |= set((tmp_path / "copies").read_text().split())
                page.context.close()


def open_websocket(server, host, origin=None):
    """Return whether the server accepts a connection that has these Host and Origin headers."""
    url = f"ws://{host}:{server.port}/_stcore/stream"
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        try:
            with connect(url, sock=connection, origin=origin):
                return True
        except InvalidStatus:
            return False


@pytest.mark.parametrize(
    ("arguments", "accepts_proxy_name"),
    [((), False), (("--host=127.0.0.1",), False), (("--allow-host=course.test",), True)],
)
def test_loopback_server_accepts_only_known_host_names(arguments, accepts_proxy_name):
    with start_server(*arguments) as server:
        assert open_websocket(server, "localhost")
        assert open_websocket(server, "course.test") == accepts_proxy_name
        assert not open_websocket(server, "other.test")


# `streamlit run`, with the look-up of the external address replaced by a marker file.
INSTRUMENTED_STREAMLIT = """
import pathlib
from streamlit import net_util
from streamlit.web import cli
net_util.get_external_ip = pathlib.Path("lookup").touch
net_util.get_internal_ip = lambda: None
cli.main()
"""


def test_streamlit_run_checks_hosts_and_looks_up_no_address(tmp_path):
    port = find_free_port()
    command = [sys.executable, "-c", INSTRUMENTED_STREAMLIT, "run", ROOT / "streamlit_app.py"]
    with start_process(
        [*command, f"--server.port={port}", "--server.headless=true"], port, tmp_path
    ) as server:
        assert not open_websocket(server, "localhost", origin="http://other.test")
        assert not open_websocket(server, "other.test")
        assert open_websocket(server, "localhost")
    assert not (tmp_path / "lookup").exists()


def test_command_line_files_are_loaded(open_tab, write_file):
    directory = write_file("essays/owls.md", "# Owls\nThey hunt.").parent
    with start_server(str(directory), str(write_file("foxes.txt", "They dig."))) as server:
        expect(open_tab(server.url).get_by_role("rowheader")).to_have_text(["owls.md", "foxes.txt"])


def test_command_names_what_it_cannot_read(write_file):
    process = subprocess.run([*WORDLAB, write_file("a.txt", PNG)], capture_output=True, text=True)
    assert process.returncode == 1
    assert process.stderr.splitlines()[-1].startswith("wordlab: a.txt: it is not text")


# A server whose sessions expire after a second, and which logs how many pasted corpora it holds.
INSTRUMENTED_SERVER = """
import gc, pathlib, threading, time
from wordlab.dashboard import cli
from wordlab.core import Corpus
from wordlab.dashboard.state import sessions
sessions.EXPIRY_SECONDS = 1

def watch():
    while not time.sleep(0.3):
        held = sum(type(it) is Corpus and "my diary" in it.texts for it in gc.get_objects())
        pathlib.Path("held").write_text(str(held))

threading.Thread(target=watch, daemon=True).start()
cli.main()
"""


def test_expired_session_releases_its_text(open_tab, tmp_path):
    def wait_for_count(expected):
        deadline = time.monotonic() + 20
        while (tmp_path / "held").read_text() != expected and time.monotonic() < deadline:
            time.sleep(0.2)
        return time.monotonic() < deadline

    with start_server(
        command=[sys.executable, "-c", INSTRUMENTED_SERVER], directory=tmp_path
    ) as server:
        page = open_tab(f"{server.url}/documents")
        paste_text(page, "my diary\nits second page")
        open_page(page, "Matrix")
        assert wait_for_count("1")
        page.context.close()
        assert wait_for_count("0")
