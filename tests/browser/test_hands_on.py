import re

import pytest
from playwright.sync_api import expect

from benchmarks.servers import wait_until_idle
from tests.browser.actions import locate_heatmap_labels, open_page, paste_text
from wordlab.dashboard.pages import CONTENT_PAGES


def test_first_screen_follows_typing_and_pointing(open_tab):
    page = open_tab("/")
    expect(page.locator("h1")).to_contain_text("wordlab")
    page.get_by_label("Text of document 3").press("End")
    page.keyboard.type(" like an owl", delay=60)
    expect(page.get_by_role("columnheader", name="like")).to_have_count(2)
    expect(page.get_by_label("Text of document 3")).to_have_value(
        "The lark sings at dawn like an owl"
    )
    wait_until_idle(page)
    assert "lark" not in page.url
    page.locator(".wl-token[data-term=fox]").hover()
    expect(page.locator("th.lit")).to_have_text(["fox", "fox"])
    page.locator(".wl-pairs [data-pick='0,1']").hover()
    expect(page.locator(".wl-token.lit")).to_have_text(
        ["the", "owl", "hunts", "the", "hunts", "the", "owl"]
    )
    page.get_by_role("button", name="All lessons").click()
    page.get_by_role("link", name="More often than chance").click()
    expect(page).to_have_url(re.compile("lesson=14&step=2"))


@pytest.mark.slow
def test_short_corpus_of_ones_own_is_edited_beside_its_numbers(open_tab):
    page = open_tab("/documents")
    paste_text(page, "owls hunt\nfoxes sleep")
    open_page(page, "Similarity")
    page.get_by_label("Text of document 2").press("End")
    page.keyboard.type(" and hunt", delay=150)
    expect(locate_heatmap_labels(page).filter(has_text="0.354")).to_have_count(2)  # 1 / √8
    open_page(page, "N-grams")
    page.locator("g[data-pick]").first.hover()
    expect(page.locator(".wl-token.lit").last).to_have_text("</s>")
    open_page(page, "Documents")
    page.get_by_role("button", name="Undo the typing").click()
    expect(page.get_by_text("2 documents, 4 words")).to_be_visible()


@pytest.mark.slow
def test_picked_cell_is_explained_without_the_server(open_tab):
    page = open_tab("/matrix?sample=lecture&order=term")
    page.evaluate("WebSocket.prototype.send = () => {}")
    page.locator("td[data-pick='1,1']").click()
    expect(page.locator(".wl-derivation")).to_contain_text("“bag” in Document 2")


@pytest.mark.slow
def test_arrow_follows_the_pointer_to_negative_coordinates(open_tab):
    page = open_tab("/vectors?view=drag")
    tip, other = (page.locator(f"[data-drag='{i}'] .handle").bounding_box() for i in (0, 2))
    page.mouse.move(tip["x"] + tip["width"] / 2, tip["y"] + tip["height"] / 2)
    page.mouse.down()
    page.mouse.move(other["x"] + other["width"] / 2, other["y"] + other["height"] / 2, steps=4)
    assert page.locator("[data-drag='0']").bounding_box()["x"] == pytest.approx(other["x"], abs=5)
    page.mouse.up()
    expect(page.locator("svg.plane")).to_contain_text("x (−2, 4)")
    page.locator("[data-drag='1']").focus()
    for expected in ("z (3, 2)", "z (3, 1)"):
        page.keyboard.press("ArrowDown")
        expect(page.locator("svg.plane")).to_contain_text(expected)


@pytest.mark.slow
def test_generation_plays_and_takes_a_clicked_word(open_tab):
    page = open_tab("/generate?sample=sam&view=steps")
    word = page.locator("g[data-pick]:not(.selected) text").first.text_content()
    page.locator("g[data-pick]:not(.selected)").first.click()
    expect(page.locator(".wl-slider b")).to_contain_text("2 of")
    expect(page.locator(".wl-tokens .wl-token").first).to_have_text(word)
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".wl-slider b")).to_contain_text("4 of")


@pytest.mark.slow
def test_definition_leads_to_its_lesson(open_tab):
    page = open_tab("/matrix?sample=lecture")
    page.get_by_role("link", name="idf", exact=True).first.focus()
    expect(page.get_by_role("tooltip")).to_contain_text("few documents have")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Let the corpus decide")


@pytest.mark.slow
def test_link_carries_own_text_only_by_choice(open_tab, write_file):
    page = open_tab("/documents")
    paste_text(page, "zebras <b>graze\nzebras sleep")
    open_page(page, "Matrix")
    page.get_by_role("button", name="Share").click()
    field = page.locator(".wl-copy input").first
    expect(field).to_have_value(re.compile(r"/matrix\?sample=own$"))
    page.get_by_text("Put my text in the link").click()
    expect(field).to_have_value(re.compile("#example="))
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link, code = (item.input_value() for item in page.locator(".wl-copy input").all())
    used = open_tab("/documents")
    paste_text(used, "earlier work")
    used.goto(link)
    expect(used.get_by_role("columnheader", name="zebras")).to_be_visible()
    expect(used.get_by_text("replaced your text")).to_be_visible()
    frame = open_tab(write_file("course.html", code).as_uri()).frame_locator("iframe")
    expect(frame.get_by_role("columnheader", name="zebras")).to_be_visible()
    expect(frame.get_by_text("Error")).to_have_count(0)
    expect(open_tab(link[:-20]).get_by_role("alert")).to_contain_text("cut short")


@pytest.mark.slow
def test_embedded_pages_fit_a_small_frame(open_tab):
    overflows = {}
    for path in ("", "lessons", *(page.path for page in CONTENT_PAGES)):
        page = open_tab(f"/{path}?embed=true", viewport={"width": 800, "height": 500})
        expect(page.locator("h1, [data-testid=stTopNavLink]")).to_have_count(0)
        overflows[path] = page.get_by_test_id("stMain").evaluate(
            "main => main.scrollHeight - innerHeight"
        )
        page.close()
    assert not {path: pixels for path, pixels in overflows.items() if pixels > 0}


def test_document_fields_keep_their_text_from_page_to_page(open_tab):
    page = open_tab("/documents")
    paste_text(page, "owls hunt\nfoxes sleep")
    for name in ("Matrix", "Similarity", "N-grams", "Matrix"):
        open_page(page, name)
        expect(page.get_by_role("textbox", name="Document 2")).to_have_value("foxes sleep")
