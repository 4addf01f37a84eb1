"""Four questions about an uploaded corpus, each answered in at most four clicks."""

import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.servers import wait_until_idle
from tests.browser.actions import open_page, select_option, upload_files
from wordlab import core

pytestmark = pytest.mark.slow


@pytest.fixture
def page(open_tab):
    corpus = core.sample("inaugural")
    records = corpus.metadata.assign(text=corpus.texts).to_dict("records")
    page = open_tab("/documents")
    upload_files(page, {"speeches.jsonl": "\n".join(map(json.dumps, records))})
    return page


def search_for(page, query):
    open_page(page, "Search")
    page.get_by_role("textbox", name="Search").press_sequentially(query, delay=30)
    expect(page.get_by_text(f"of “{query}”")).to_be_visible()
    wait_until_idle(page)


def test_when_a_word_was_used_most_and_in_which_sentences(page):
    search_for(page, "slaves")
    page.get_by_text("Trend", exact=True).click()
    expect(page.get_by_text("is used most in 1865")).to_be_visible()
    expect(page.locator(".wl-reader mark.selected")).to_have_text("slaves")
    expect(page.locator(".wl-reader")).to_contain_text("With malice toward none")
    wait_until_idle(page)
    page.locator(".st-key-chart-trend .points path").first.click(force=True)
    expect(page.get_by_text("Per million words in 1789")).to_be_visible()


def test_which_words_go_with_a_word(page):
    search_for(page, "war")
    page.get_by_text("Collocates", exact=True).click()
    page.locator(".st-key-collocates").get_by_role("rowheader", name="civil").click()
    expect(page.get_by_text(re.compile("G² = 2 ×"))).to_be_visible()
    expect(page.locator(".concordance .before").first).to_contain_text(re.compile("civil", re.I))


def test_what_sets_two_groups_apart(page):
    open_page(page, "Words")
    page.get_by_text("Two groups").click()
    wait_until_idle(page)
    select_option(page, re.compile("^First$"), "1865 (year)")
    expect(page.get_by_text(re.compile("“1865” stands out by .*“war”"))).to_be_visible()


def test_which_topics_rise_and_fall(page):
    open_page(page, "Topics")
    page.get_by_text("Rise and fall").click()
    expect(page.get_by_text("the largest rise is topic")).to_be_visible()


def test_word_in_the_cloud_leads_to_search(page):
    search_for(page, "navy")
    open_page(page, "Words")
    page.locator(".cloud [data-pick=government]").click()
    page.get_by_role("button", name="Search for it").click()
    expect(page.get_by_role("textbox", name="Search")).to_have_value("government")
    page.locator(".concordance tr").nth(30).click()
    expect(page.locator(".wl-reader mark.selected")).to_be_in_viewport()
