import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import open_page
from wordlab.dashboard.pages import CONTENT_PAGES

pytestmark = pytest.mark.slow

MAX_TAB_STOPS = 90


def test_tab_reaches_the_end_of_every_page(open_tab):
    page = open_tab("/lessons?sample=federalist")
    for content_page in CONTENT_PAGES:
        open_page(page, content_page.title)
        for _ in range(MAX_TAB_STOPS):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.closest('.st-key-code') !== null"):
                break
        else:
            pytest.fail(f"Tab did not reach the end of {content_page.title}")


def test_cells_and_words_can_be_picked(open_tab):
    page = open_tab("/matrix?sample=lecture&order=term")
    page.locator("td[tabindex='0']").focus()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("term=bag"))
    open_page(page, "Words")
    page.locator("svg [tabindex='0']").first.focus()
    page.keyboard.press("ArrowRight")
    word = page.evaluate("document.activeElement.dataset.pick")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(f"term={word}"))


def test_arrow_keys_scroll_a_table(open_tab):
    page = open_tab("/words?view=keywords")
    table = page.locator(".st-key-keyword-rates .wl-scroll")
    table.focus()
    page.keyboard.press("ArrowDown")
    page.wait_for_function("(table) => table.scrollTop > 0", arg=table.element_handle())


def test_phone_menu_closes_after_navigation(open_tab):
    page = open_tab("/words", viewport={"width": 390, "height": 800})
    page.get_by_test_id("stExpandSidebarButton").click()
    open_page(page, "Matrix")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
