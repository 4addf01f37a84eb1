"""Work must outlast a reload, a lost session and Back."""

import random
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.servers import find_free_port, start_server, wait_until_idle
from tests.browser.actions import open_page, paste_text, select_option, upload_files

pytestmark = pytest.mark.slow

READ_RECORDS = """() => new Promise((resolve) => {
  const readStart = (data) => [...new Uint8Array(data, 0, 64)];
  const opening = indexedDB.open("wordlab");
  opening.onsuccess = () => {
    const request = opening.result.transaction("records").objectStore("records").getAll();
    request.onsuccess = () => resolve(request.result.map(readStart));
  };
})"""
WITHOUT_WEBCRYPTO = "Object.defineProperty(Crypto.prototype, 'subtle', { get: () => undefined })"


@pytest.fixture
def restart_server():
    """Return a function that starts a server on one port, stopping the previous one first."""
    port = find_free_port()
    with ExitStack() as stack:

        def restart_server():
            stack.close()
            return stack.enter_context(start_server(port=port))

        yield restart_server


def generate_text(byte_count):
    """Return text that compresses to about half its size, with few distinct words."""
    generator = random.Random(0)
    words = [generator.randbytes(12).hex() for _ in range(20_000)]
    return " ".join(generator.choices(words, k=byte_count // 25))


def wait_for_backup(page):
    page.wait_for_function("sessionStorage.getItem('wordlab-datasets')", timeout=60_000)
    wait_until_idle(page)


def wait_for_restore(page):
    page.wait_for_function("window.wordlabDraftObserver", timeout=60_000)  # set once it is done
    page.evaluate("window.wordlabWrites")
    wait_until_idle(page)


def wait_for_new_session(page, restart_server):
    read_key = "JSON.parse(sessionStorage.getItem('wordlab-backup')).key"
    old_key = page.evaluate(read_key)
    restart_server()
    page.wait_for_function(f"(key) => {read_key} !== key", arg=old_key, timeout=90_000)
    wait_until_idle(page)


def test_documents_settings_and_typing_survive_a_restart(open_tab, restart_server):
    page = open_tab(f"{restart_server().url}/documents")
    paste_text(page, "the owls hunt\nthe owls sleep\nfoxes dig")
    open_page(page, "Matrix")
    page.get_by_text("Leave out stop words").click()
    page.get_by_placeholder("Find terms").fill("owls the")
    page.keyboard.press("Enter")
    expect(page.get_by_role("columnheader")).to_have_text(["owls"])
    open_page(page, "Documents")
    page.get_by_label("Paste text").fill("larks sing")

    wait_for_new_session(page, restart_server)
    expect(page.get_by_label("Paste text")).to_have_value("larks sing")
    open_page(page, "Matrix")
    expect(page.get_by_role("columnheader")).to_have_text(["owls"])
    expect(
        page.get_by_role("group", name="The document-term matrix").get_by_role(
            "rowheader", name="Document"
        )
    ).to_have_count(3)


def test_fifty_megabytes_survive_a_restart_and_are_encrypted(open_tab, restart_server, write_file):
    page = open_tab(f"{restart_server().url}/documents")
    page.locator("input[type=file]").set_input_files(write_file("a.txt", generate_text(50_000_000)))
    wait_for_backup(page)
    (record,) = page.evaluate(READ_RECORDS)
    assert max(record) > 127  # the plain payload is base64
    wait_for_new_session(page, restart_server)
    expect(page.get_by_text("1 document, 2,000,000 words")).to_be_visible()

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_text("link does not carry")).to_be_visible()


def test_without_webcrypto_a_large_corpus_gets_a_warning(open_tab, restart_server):
    page = open_tab(f"{restart_server().url}/documents")
    page.evaluate(WITHOUT_WEBCRYPTO)
    upload_files(page, {"a.txt": generate_text(2_000_000)})
    wait_for_new_session(page, restart_server)
    expect(page.get_by_role("rowheader")).to_have_text(["a.txt"])

    upload_files(page, {"b.txt": generate_text(15_000_000)})
    expect(page.get_by_text("too large for this tab")).to_be_visible()
    wait_for_new_session(page, restart_server)
    expect(page.get_by_text("Your documents are gone")).to_be_visible()


def test_unsubmitted_paste_survives_a_reload_until_it_is_submitted(open_tab):
    page = open_tab("/documents")
    page.get_by_text("a paragraph").click()
    page.get_by_label("Paste text").fill("owls\nhunt\n\nfoxes dig")
    page.reload()
    expect(page.get_by_label("Paste text")).to_have_value("owls\nhunt\n\nfoxes dig")
    wait_until_idle(page)
    page.get_by_role("button", name="Use this text").click()
    expect(page.get_by_text("Added 2 documents")).to_be_visible()
    page.reload()
    expect(page.get_by_role("rowheader")).to_have_count(2)
    expect(page.get_by_label("Paste text")).to_have_value("")


def test_edit_survives_a_click_outside_its_menu(open_tab):
    page = open_tab("/documents")
    paste_text(page, "owls hunt")
    menu = page.get_by_role("button", name="Rename, edit or remove")
    menu.click()
    page.get_by_label("Text", exact=True).fill("owls hunt at night")
    page.get_by_role("heading", name="What text goes in?").click()
    expect(page.get_by_label("Text", exact=True)).to_have_count(0)
    wait_until_idle(page)
    menu.click()
    expect(page.get_by_label("Text", exact=True)).to_have_value("owls hunt at night")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("1 document, 4 words")).to_be_visible()


def test_back_restores_view_settings_and_corpus(open_tab):
    page = open_tab("/ngrams?sample=sam&view=commonest&n=3")
    open_page(page, "Documents")
    select_option(page, "Corpus", "Corpus: The Federalist Papers")
    open_page(page, "Words")
    page.get_by_text("Zipf").click()
    expect(page).to_have_url(re.compile("view=zipf"))
    wait_until_idle(page)
    page.go_back()
    expect(page).to_have_title("Documents · wordlab")
    wait_until_idle(page)
    page.go_back()
    expect(page.get_by_text("different 3-grams")).to_be_visible()
    expect(page).to_have_url(re.compile("sample=sam"))


def test_back_during_a_rerun_adds_no_history_entry(open_tab):
    page = open_tab("/ngrams?sample=sam&view=commonest&n=3")
    open_page(page, "Documents")
    open_page(page, "Words")
    entry_count = page.evaluate("history.length")
    # Back follows the click before any message of its rerun can arrive.
    page.get_by_text("Zipf").evaluate(
        """async (label) => {
            label.click();
            await new Promise((resolve) => setTimeout(resolve, 20));
            history.back();
            for (const end = Date.now() + 500; Date.now() < end; );
        }"""
    )
    expect(page).to_have_title("Documents · wordlab")
    wait_until_idle(page)
    expect(page).to_have_url(re.compile("/documents"))
    assert page.evaluate("history.length") == entry_count
    page.go_back()
    expect(page.get_by_text("different 3-grams")).to_be_visible()


def test_link_in_a_used_tab_shows_its_own_settings(open_tab, server):
    page = open_tab("/ngrams?sample=sam&view=commonest&n=3")
    page.goto(f"{server.url}/ngrams?sample=sam&view=commonest")
    wait_until_idle(page)
    page.wait_for_timeout(500)
    expect(page.get_by_text("different 2-grams")).to_be_visible()


def test_failed_restore_keeps_the_copy(open_tab, restart_server):
    page = open_tab(f"{restart_server().url}/documents")
    upload_files(page, {"a.txt": generate_text(2_000_000)})
    wait_for_backup(page)
    page.evaluate("crypto.subtle.decrypt = () => Promise.reject(); null")
    restart_server()
    expect(page.get_by_text("could not be read")).to_be_visible(timeout=60_000)
    page.reload()
    wait_for_restore(page)
    select_option(page, "Corpus", "Your documents")
    expect(page.get_by_role("rowheader")).to_have_text(["a.txt"])


def test_next_page_leaves_the_previous_address_alone(open_tab):
    page = open_tab("/lessons?lesson=3&step=2&base=2")
    address = page.url
    # Streamlit writes the query before the path if both messages are waiting together.
    page.get_by_role("link", name="Similarity", exact=True).first.evaluate(
        "(link) => { link.click(); for (const end = Date.now() + 1500; Date.now() < end; ); }"
    )
    expect(page).to_have_url(re.compile("similarity.*sample="))
    wait_until_idle(page)
    page.go_back()
    expect(page).to_have_title("Lessons · wordlab")
    wait_until_idle(page)
    assert page.url == address
