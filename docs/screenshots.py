"""Regenerate the images in this directory: python -m docs.screenshots"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.servers import find_chromium, start_server, wait_until_idle

IMAGE_DIRECTORY = Path(__file__).parent / "images"
SCREENSHOTS = {
    "start": "",
    "words": "words?size_by=tfidf&document=29",
    "similarity": "similarity?arrange=clustering",
}
# The explorer's sliders, as (n, the index of α).
MOVES = [(n, 61) for n in (2, 3, 4, 5, 6, 5, 4, 3) for _ in range(2)]
MOVES += [(2, index) for index in (*range(61, 141, 6), *range(139, 61, -6))]
MOVE = """(values) => document.querySelectorAll("input[type=range]").forEach((slider, index) => {
  slider.value = values[index];
  slider.dispatchEvent(new Event("input"));
})"""


def capture_screenshot(page: Page) -> Image.Image:
    page.wait_for_timeout(100)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def main() -> None:
    IMAGE_DIRECTORY.mkdir(exist_ok=True)
    with start_server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for name, address in SCREENSHOTS.items():
            page.goto(f"{server.url}/{address}")
            wait_until_idle(page)
            capture_screenshot(page).save(IMAGE_DIRECTORY / f"{name}.png", optimize=True)
        page.goto(f"{server.url}/perplexity?projector=true")
        wait_until_idle(page)
        frames = []
        for move in MOVES:
            page.evaluate(MOVE, list(move))
            frames.append(capture_screenshot(page))
    palette = frames[0].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        IMAGE_DIRECTORY / "sliders.gif", save_all=True, append_images=rest, duration=160, loop=0
    )


if __name__ == "__main__":
    main()
