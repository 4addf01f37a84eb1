"""Every page, view and slider, and other controls, each used for the first time."""

import statistics
import time

from playwright.sync_api import Locator, sync_playwright

from wordlab.dashboard.pages import CONTENT_PAGES

from .corpora import Corpora
from .latency import measure_drag, measure_latency, measure_pick, measure_round_trip
from .servers import find_chromium, start_server, wait_until_idle
from .timing import Table, format_milliseconds, mark_target

READING_SECONDS = 2.5  # before each view, during which the server may compute ahead
FRAME_SECONDS = 1 / 60
# The text of things to click in a page's first view.
CLICKS = {
    "documents": ["As You Like It", "Lower case", "Lower case"],
    "words": ["Stop words", "Stop words", "tf-idf", "orlando", "Counts"],
    "matrix": ["Counts", "tf-idf", "Leave out stop words", "Leave out stop words"],
    "similarity": ["york", "Counts", "tf-idf"],
    "embeddings": ["PPMI", "Dense (SVD)"],
    "ngrams": ["northumberland"],
    "generate": ["Another sample"],
    "classify": ["Federalist 50"],
}


def run_suite(_: Corpora) -> Table:
    unit = measure_round_trip()
    yield (
        "page",
        "sliders, 95% (2 frames)",
        f"controls, in round trips of {format_milliseconds(unit)} (2; a miss is bold)",
    )
    with start_server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.url)
        wait_until_idle(page)
        main = page.get_by_test_id("stMain")

        def measure_click(label: str, target: Locator) -> str:
            trips = measure_latency(page, target.first.click) / unit
            return f"{label} {trips:.1f}" if trips <= 2 else f"**{label} {trips:.1f}**"

        picks = []
        for cell in main.locator("td[data-pick]").all()[:9]:
            time.sleep(1)
            picks.append(measure_pick(cell))
        seconds = statistics.median(picks)
        yield (
            "Start, picking a cell (median)",
            mark_target(format_milliseconds(seconds), seconds < 2 * FRAME_SECONDS),
            "",
        )

        for content in CONTENT_PAGES:
            time.sleep(READING_SECONDS)
            cells = {
                "": measure_click("open", page.get_by_role("link", name=content.title, exact=True))
            }
            drags = list(map(measure_drag, main.locator("input[type=range]").all()))
            time.sleep(READING_SECONDS)
            for text in CLICKS.get(content.path, ()):
                cells.setdefault(text, measure_click(text, main.get_by_text(text, exact=True)))
            for view in content.views[1:]:
                time.sleep(READING_SECONDS / 2)
                cells[view.label] = measure_click(
                    view.label, main.get_by_role("radio", name=view.label)
                )
                drags += map(measure_drag, main.locator("input[type=range]").all())
            slowest = (
                [mark_target(format_milliseconds(max(drags)), max(drags) < 2 * FRAME_SECONDS)]
                if drags
                else [""]
            )
            yield content.title, *slowest, ", ".join(cells.values())
