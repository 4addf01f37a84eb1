"""Measuring in Chromium, from an input to the painted frame."""

import statistics
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from .servers import find_chromium, find_free_port, start_process, wait_until_idle

# Resolves with the seconds from the next input to the frame after the page's last change.
OBSERVE_PAINT = """() => { window.latency = new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error("The page did not change within 30 s.")), 30000);
  let start, last, busy = 0;
  const painted = () => requestAnimationFrame(() => setTimeout(() => (last = performance.now())));
  const selector = ".wl-figure, .wl-explorer, .js-plotly-plot, [data-testid=stHtml], textarea";
  const observer = new MutationObserver((changes) => {
    const drawn = ({ target }) => target.closest?.(selector) || target.querySelector?.(selector);
    if (start && changes.some(drawn)) painted();
  });
  observer.observe(document.querySelector(".stApp"), { childList: true, subtree: true });
  for (const kind of ["pointerup", "keydown"]) {
    addEventListener(kind, (event) => (start ??= event.timeStamp), { capture: true, once: true });
  }
  const timer = setInterval(() => {
    if (!document.querySelector("[data-test-script-state=notRunning]")) busy = performance.now();
    if (!last || performance.now() - Math.max(last, busy) < 500) return;
    clearInterval(timer);
    observer.disconnect();
    resolve((last - start) / 1000);
  }, 100);
}); }"""

# The seconds from each of a hundred moves of a slider until its frame has been painted.
DRAG = """async (slider) => {
  const seconds = [];
  for (let move = 0; move < 100; move++) {
    const start = performance.now();
    slider.value = Number(slider.min) + ((7 * move) % (slider.max - slider.min + 1));
    slider.dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    seconds.push((performance.now() - start) / 1000);
  }
  return seconds.sort((a, b) => a - b)[94];
}"""


# The seconds from a pointer over a cell, and its click, until its derivation has been painted.
PICK = """async (cell) => {
  const read = () => document.querySelector(".wl-derivation").textContent;
  const [before, start] = [read(), performance.now()];
  cell.dispatchEvent(new Event("pointerover", { bubbles: true }));
  cell.click();
  do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  while (read() === before && performance.now() - start < 5000);
  return (performance.now() - start) / 1000;
}"""


def measure_pick(cell: Locator) -> float:
    return float(cell.evaluate(PICK))


def measure_latency(page: Page, action: Callable[[], object]) -> float:
    page.evaluate(OBSERVE_PAINT)
    action()
    return float(page.evaluate("window.latency"))


def measure_drag(slider: Locator) -> float:
    return float(slider.evaluate(DRAG))


@cache
def measure_round_trip() -> float:
    """Return the median latency of an app with one widget, under wordlab's server settings."""
    port, script = find_free_port(), Path(__file__).with_name("one_widget.py")
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(script),
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with start_process(command, port, script.parents[1]) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.goto(server.url)
        wait_until_idle(page)
        return statistics.median(
            measure_latency(page, page.get_by_text("Switch").click) for _ in range(11)
        )
