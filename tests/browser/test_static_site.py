import re
import subprocess

import pytest
from playwright.sync_api import expect

from benchmarks.servers import WORDLAB, start_server, wait_until_idle
from tests.browser.actions import drag_slider
from wordlab.dashboard import ASSETS
from wordlab.dashboard.lessons.loader import list_steps, load_lessons
from wordlab.dashboard.pages import LESSON_FIGURES

pytestmark = pytest.mark.slow

LESSON = """# Owls
## Weights
sample: lecture
figure: matrix
set: order=term
controls: values, idf, min_df
answer: cosine 2 3

It is {cosine 2 3}: $\\frac{a}{b}$ <script>alert(1)</script> ![x](https://example.org/x.png)

? Well?
! Yes.

## Smoothing
sample: san-francisco
figure: next-word

Drag.

## Pairs
sample: lecture
figure: heatmap

Click.
"""
# The text of the prose and the figures, and the values of each chart.
READ_CONTENT = """(selector) => [
  ...[...document.querySelectorAll(selector)].flatMap((root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode.data);
    return texts;
  }),
  ...[...document.querySelectorAll(".js-plotly-plot")].map(({ _fullData: [trace] }) =>
    (trace.z ?? [trace.y]).map((row) => [...row].join(" ")).join(" ")),
].join(" ")"""
FIGURES = ".wl-stage, .wl-derivation, .readout, .wl-message.summary"


def read_numbers(page, selector):
    return set(re.findall(r"\d[\d,.]*\d|\d", page.evaluate(READ_CONTENT, selector)))


def export_lessons(output_directory, *arguments):
    subprocess.run([*WORDLAB, "--export", output_directory, *arguments], check=True, timeout=600)
    return output_directory


def test_exported_lesson_works_from_disk(open_tab, write_file, tmp_path):
    site = export_lessons(tmp_path / "site", "--lessons", write_file("lessons/a.md", LESSON).parent)
    page = open_tab((site / "index.html").as_uri())
    page.get_by_role("link", name="Weights").click()
    expect(page.locator(".wl-prose").first).to_contain_text("It is 0.103")
    expect(page.locator("math mfrac")).to_have_count(1)
    expect(page.get_by_text("Minimum df: 1 (fixed)")).to_be_visible()
    page.locator("td[data-pick='1,1']").click()
    expect(page.locator(".wl-derivation")).to_contain_text("“bag” in Document 2")
    for answer, reply in (
        ("0.10", "Right"),
        ("0,305", "scikit-learn"),
        ("0.77", "Not yet"),
        ("0.1025", "rounding"),
        ("∞", "Not yet"),
    ):
        page.get_by_label("My answer").fill(answer)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text(reply)
    page.locator("[name=values]").select_option("Counts")
    expect(page.locator(".wl-prose").first).to_contain_text("It is 0.408")  # 3 / √54
    page.get_by_role("link", name="Next").click()
    page.locator("g[data-pick='is']").click()
    expect(page.locator(".wl-derivation")).to_contain_text("P(is | san)")
    drag_slider(page, page.get_by_role("slider"), 0)
    expect(page.locator(".wl-derivation")).to_contain_text("= 0")
    page.mouse.up()
    page.keyboard.press("PageDown")
    label = page.locator(".heatmap-label text").nth(1).bounding_box()
    page.mouse.move(label["x"], label["y"], steps=3)
    page.wait_for_timeout(400)  # Plotly drops a click while its hover handler is throttled
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".wl-derivation")).to_contain_text("= 0.067967")


def test_every_exported_step_has_the_apps_numbers(open_tab, tmp_path):
    steps, expected = list_steps(load_lessons(ASSETS / "lessons", LESSON_FIGURES)), {}
    with start_server() as server:
        page = open_tab(f"{server.url}/lessons")
        for key, step in steps.items():
            expect(page.locator("h1")).to_have_text(step.title)
            if step.answer.text:
                page.get_by_role("button", name="Show the answer").click()
                expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
            wait_until_idle(page)
            expected[key] = read_numbers(page, f"{FIGURES}, [data-testid=stMarkdown], .stAlert")
            page.keyboard.press("PageDown")
        page.close()
    site = export_lessons(tmp_path / "site")
    assert sum(path.stat().st_size for path in site.iterdir()) < 15e6
    assert sum(map(len, expected.values())) > 1000
    page = open_tab((site / "lesson-1-1.html").as_uri())
    for key, step in steps.items():
        expect(page.locator("h1")).to_have_text(step.title)
        page.locator(".wl-prose").first.wait_for()
        if step.answer.text:
            page.keyboard.press("PageDown")
        for chart in page.locator(".st-key-chart").all():
            chart.locator(".main-svg").first.wait_for()
        page.wait_for_timeout(100)
        assert not expected[key] - read_numbers(page, FIGURES), step.title
        assert page.evaluate("document.documentElement.scrollHeight") <= 720, step.title
        page.keyboard.press("PageDown")
