"""A seeded sequence of user actions must raise no error and lose no document."""

import random
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

from benchmarks.servers import wait_until_idle
from tests import oracle
from tests.browser.actions import open_page, select_option, upload_files
from tests.helpers import format_delimited
from wordlab.dashboard.pages import CONTENT_PAGES

ACTION_COUNT = 40
CONTROLS = (
    "[data-testid=stButtonGroup] button, [data-testid=stCheckbox] label, "
    "[data-pick]:not(.st-key-preview *)"
)


class RandomUser:
    def __init__(self, page, seed):
        self.page, self.generator = page, random.Random(seed)
        self.names, self.history_length = [], 0

    def switch_page(self, title=None):
        title = title or self.generator.choice(CONTENT_PAGES).title
        if not self.page.title().startswith(title):
            open_page(self.page, title)
            self.history_length += 1

    def reshape_corpus(self, group=None, cut=None):
        menu = self.page.locator(".st-key-corpus button:visible").first
        if "Your documents" not in menu.inner_text():  # Back can return to a sample
            menu.click()
            select_option(self.page, "Corpus", "Your documents")
            self.page.locator("h1").click()
            wait_until_idle(self.page)
        menu.click()
        select_option(self.page, "Group by", group or self.generator.choice(["nothing", "team"]))
        cuts = ["whole documents", "equal parts", "at headings"]
        select_option(self.page, "Cut into", cut or self.generator.choice(cuts))
        self.page.locator("h1").click()

    def open_documents(self):
        self.switch_page("Documents")
        self.page.get_by_text("Text and files").click()
        if self.names:
            self.reshape_corpus("nothing", "whole documents")
        wait_until_idle(self.page)

    def upload_table(self):
        self.open_documents()
        count = len(self.names)
        names = [f"essay {count + offset}" for offset in range(4)]
        rows = zip(names, oracle.generate_texts(count, 4), "xyxy", strict=True)
        upload_files(
            self.page, {f"{count}.csv": format_delimited([("name", "text", "team"), *rows])}
        )
        self.names += names

    def edit_document(self):
        self.open_documents()
        self.page.get_by_role("button", name="Rename, edit or remove").click()
        field = self.page.get_by_label("Name", exact=True)
        expect(field).not_to_have_value("")
        index = self.names.index(field.input_value())
        self.names[index] += "+"
        field.fill(self.names[index])
        self.page.get_by_role("button", name="Save", exact=True).click()
        expect(
            self.page.get_by_role("rowheader", name=self.names[index], exact=True)
        ).to_be_visible()

    def change_control(self):
        controls = self.page.locator("[class*=st-key-page-]").locator(CONTROLS).all()[:40]
        with suppress(BrowserTimeoutError):  # it may be covered by a neighbour
            if controls:
                self.generator.choice(controls).click(timeout=2000)

    def go_back(self):
        if self.history_length:
            self.page.go_back()
            self.history_length -= 1

    def reload_page(self):
        self.page.reload()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_actions_raise_no_error_and_lose_no_document(seed, open_tab):
    user = RandomUser(page := open_tab("/documents"), seed)
    user.upload_table()
    weights = {
        user.upload_table: 1,
        user.edit_document: 1,
        user.reshape_corpus: 2,
        user.switch_page: 8,
        user.change_control: 12,
        user.go_back: 3,
        user.reload_page: 2,
    }
    for action in user.generator.choices(list(weights), list(weights.values()), k=ACTION_COUNT):
        action()
        wait_until_idle(page)
        expect(page.locator("[data-testid=stException], .wl-message.error")).to_have_count(0)
    user.open_documents()
    expect(page.locator(".st-key-documents").get_by_role("rowheader")).to_have_text(user.names)
