"""Starting a real server, and finding a browser."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page

WORDLAB = (sys.executable, "-m", "wordlab.dashboard.cli")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


class Server(NamedTuple):
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def start_process(
    command: Sequence[str], port: int, directory: Path | None = None
) -> Iterator[Server]:
    """Run `command` for the duration of the block, which starts once `port` is open."""
    with subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise RuntimeError(f"{command[0]} ended before it listened.")
                time.sleep(0.1)
            yield Server(port, process.pid)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


@contextmanager
def start_server(
    *arguments: str, command: Sequence[str] = WORDLAB, directory: Path | None = None, port: int = 0
) -> Iterator[Server]:
    port = port or find_free_port()
    with start_process(
        [*command, f"--port={port}", "--no-browser", *arguments], port, directory
    ) as server:
        yield server


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def read_memory(server: Server, field: str) -> float:
    """Return a `field` of Linux's process status, such as "VmRSS", in gigabytes."""
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e9


def read_cpu_seconds(server: Server) -> float:
    user_ticks, system_ticks = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def wait_until_idle(page: Page) -> None:
    """Wait until the page has rendered and the script has finished."""
    page.wait_for_selector("h1, .wl-figure, .wl-explorer", state="attached")
    page.wait_for_timeout(150)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    for chart in page.locator("[class*=st-key-chart]").all():
        chart.locator(".main-svg").first.wait_for()
