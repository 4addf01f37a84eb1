import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.servers import start_server, wait_until_idle
from tests.browser.actions import (
    download_file,
    drag_slider,
    export_file,
    locate_heatmap_labels,
    open_page,
    paste_text,
    upload_files,
)
from tests.helpers import LECTURE
from wordlab.dashboard import ASSETS
from wordlab.dashboard.lessons.loader import list_steps, load_lessons
from wordlab.dashboard.pages import LESSON_FIGURES, PAGES

pytestmark = pytest.mark.slow

PAGE_TITLES = [page.title for page in (*PAGES[2:], PAGES[1], PAGES[0])]
OVERFLOW = "main => [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight]"
COUNT_HIDDEN_CELLS = """
[...document.querySelectorAll(".shaded .selected, .compact td, .plain thead th")].filter((cell) => {
  const [box, frame] = [cell, cell.closest(".wl-scroll")].map((e) => e.getBoundingClientRect());
  return box.right > frame.right + 1 || box.bottom > frame.bottom + 1 || box.left < frame.left;
}).length"""


def measure_overflow(page):
    return page.get_by_test_id("stMain").evaluate(OVERFLOW)


def test_page_down_shows_every_step_within_the_viewport(open_tab):
    page = open_tab("/lessons?projector=true")
    steps, faults = list(list_steps(load_lessons(ASSETS / "lessons", LESSON_FIGURES)).values()), {}
    for step in steps:
        expect(page.locator("h1")).to_have_text(step.title)
        wait_until_idle(page)
        faults[step.title] = measure_overflow(page)
        if step.answer.text:
            page.keyboard.press("PageDown")
            expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
        expect(page.locator("[data-testid=stException], .wl-message.error")).to_have_count(0)
        expect(page.locator(".st-key-lesson-figure :is(.wl-stage, svg)").first).to_be_visible()
        assert "{" not in page.locator(".st-key-lesson-prose").inner_text()
        faults[step.title] += [*measure_overflow(page), page.evaluate(COUNT_HIDDEN_CELLS)]
        page.keyboard.press("PageDown")
    assert not {title: values for title, values in faults.items() if any(values)}
    page.keyboard.press("ArrowLeft")
    expect(page.locator("h1")).to_have_text(steps[-2].title)


def test_every_page_fits_a_projector(open_tab):
    page, overflows = open_tab("/lessons?projector=true"), {}
    for name in PAGE_TITLES:
        page.get_by_role("button", name="Pages").click()
        open_page(page, name)
        overflows[name] = measure_overflow(page)
    assert not {name: pixels for name, pixels in overflows.items() if any(pixels)}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_pass_accessibility_checks(scheme, open_tab):
    page, violations = open_tab("/lessons", color_scheme=scheme), {}
    for name in PAGE_TITLES:
        open_page(page, name)
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                violations[name, violation["id"]] = violation["nodes"][0]["html"]
    assert not violations


def test_exported_figures_work_with_the_server_stopped(open_tab, tmp_path):
    with start_server() as server:
        for path in ("perplexity?sample=federalist", "similarity?sample=lecture"):
            page = open_tab(f"{server.url}/{path}")
            exported = export_file(page, "Offline HTML")
            (tmp_path / f"{path[:10]}.html").write_bytes(exported.read_bytes())
    page = open_tab((tmp_path / "perplexity.html").as_uri())
    before = page.locator(".readout .held-out b").inner_text()
    drag_slider(page, page.get_by_role("slider", name=re.compile("^α")), 0.95)
    expect(page.locator(".readout .held-out b")).not_to_have_text(before)
    page = open_tab((tmp_path / "similarity.html").as_uri())
    expect(locate_heatmap_labels(page).filter(has_text="0.103")).to_have_count(2)


def test_text_persists_across_reload_in_its_session_only(open_tab):
    page = open_tab("/documents")
    paste_text(page, "a private diary\nanother page of it")
    open_page(page, "Matrix")
    page.reload()
    expect(page.get_by_role("columnheader", name="diary")).to_be_visible()
    stranger = open_tab(page.url)
    expect(stranger.get_by_text("link does not carry")).to_be_visible()
    assert "diary" not in stranger.content()


def test_malformed_link_falls_back_with_a_message(open_tab):
    page = open_tab("/perplexity?sample=nothing&n=99&alpha=0.1")
    expect(page.get_by_role("alert")).to_contain_text(["n must be", "no sample called"])
    expect(page.get_by_text("perplexity by n, at α = 0.1")).to_be_visible()


def test_saved_work_opens_by_upload_and_from_the_command_line(open_tab, tmp_path):
    page = open_tab("/documents?idf=smooth")
    paste_text(page, "\n".join(LECTURE))
    open_page(page, "Similarity")
    values = locate_heatmap_labels(page).all_text_contents()
    page.get_by_role("button", name="Share").click()
    saved = download_file(
        page, page.get_by_role("button", name="Save corpus and settings")
    ).read_bytes()
    (tmp_path / "class.wordlab").write_bytes(saved)

    page = open_tab("/documents")
    upload_files(page, {"class.wordlab": saved}, "Opened")
    open_page(page, "Similarity")
    assert "0.103" not in values
    assert locate_heatmap_labels(page).all_text_contents() == values
    with start_server(str(tmp_path / "class.wordlab")) as server:
        assert (
            locate_heatmap_labels(open_tab(f"{server.url}/similarity")).all_text_contents()
            == values
        )


def test_clicker_works_after_the_projector_is_switched_on(open_tab):
    page = open_tab("/lessons?lesson=1&step=2")
    page.get_by_text("Projector", exact=True).click()
    expect(page).to_have_url(re.compile("projector=true"))
    wait_until_idle(page)
    expect(page.get_by_role("switch", name="Projector")).to_be_focused()
    page.keyboard.press("PageUp")
    expect(page.locator(".wl-message.position")).to_contain_text(": 1 of")


def test_clicker_works_from_the_answer_field_whose_text_stays_in_its_step(open_tab, server):
    page = open_tab("/lessons?lesson=3&step=2")
    page.get_by_label("My answer").press_sequentially("0.77\n")
    expect(page.get_by_text("Not yet")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    page.goto(f"{server.url}/lessons?lesson=1&step=5")
    wait_until_idle(page)
    expect(page.get_by_label("My answer")).to_have_value("")


def test_step_opens_on_the_page_of_its_figure(open_tab):
    page = open_tab("/lessons?lesson=6&step=3&projector=true")
    page.get_by_role("button", name="Pages").click()
    page.get_by_role("button", name="Open in N-grams").click()
    expect(page).to_have_url(re.compile(r"ngrams\?sample=sam.*view=sentence.*smoothing=none"))
    expect(page.get_by_label("Compare with")).to_have_value("Sam I am")
