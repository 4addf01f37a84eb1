import re

import pytest
from playwright.sync_api import expect

from benchmarks.servers import wait_until_idle
from tests.browser.actions import (
    drag_slider,
    export_file,
    locate_heatmap_labels,
    open_page,
    paste_text,
    select_option,
    upload_files,
)
from tests.helpers import (
    LEAST_QUESTION,
    LECTURE,
    PNG,
    QUALTRICS_ROWS,
    build_docx,
    build_pdf,
    build_zip,
    format_delimited,
)
from wordlab import core


def test_three_pasted_sentences_give_the_lectures_heatmap(open_tab):
    page = open_tab("/")
    page.get_by_role("button", name="Use your own files").click()
    paste_text(page, "\n".join(LECTURE))
    open_page(page, "Similarity")
    assert {"0.068", "0.078", "0.103"} < set(locate_heatmap_labels(page).all_text_contents())
    assert "lecture" not in page.url


def test_uploaded_texts_reach_every_figure(open_tab):
    speeches = core.sample("inaugural")
    page = open_tab("/documents")
    upload_files(page, {f"{speeches.names[row]}.TXT": speeches.texts[row] for row in (0, 18, 43)})
    open_page(page, "Words")
    expect(page.locator("svg.cloud text")).to_have_count(100)
    open_page(page, "Matrix")
    expect(page.locator("table.shaded tbody tr")).to_have_count(3)
    open_page(page, "Similarity")
    assert locate_heatmap_labels(page).all_text_contents().count("1.000") == 3
    open_page(page, "Perplexity")
    expect(page.locator(".held-out .curve")).to_have_count(2)
    expect(page.get_by_role("button", name="Your documents")).to_be_visible()


def test_curves_follow_a_drag_and_the_link_follows_its_end(open_tab):
    page = open_tab("/perplexity")
    curve, grid = page.locator(".held-out .curve").first, page.locator("path.grid").first
    before, axis = curve.get_attribute("d"), grid.get_attribute("d")
    drag_slider(page, page.get_by_role("slider", name=re.compile("^α")), 0.9)
    expect(curve).not_to_have_attribute("d", before)
    assert grid.get_attribute("d") == axis
    assert "alpha" not in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile("alpha="))
    page.get_by_role("slider", name=re.compile("^n")).press("ArrowRight")
    expect(page).to_have_url(re.compile("n=3"))
    assert (
        open_tab(page.url).locator(".readout").inner_text() == page.locator(".readout").inner_text()
    )


@pytest.mark.slow
def test_no_smoothing_is_drawn_as_infinity_with_its_reason(open_tab):
    page = open_tab("/perplexity?sample=federalist&alpha=0")
    expect(page.locator(".readout .held-out b")).to_have_text("∞")
    expect(page.get_by_text("with probability 0")).to_be_visible()


@pytest.mark.slow
def test_zip_with_a_broken_file_still_reaches_the_heatmap(open_tab):
    files = {"a/one.docx": build_docx("red kites soar"), "a/two.pdf": build_pdf("red foxes dig")}
    files |= {"b/three.html": "<p>owls soar</p>", "b/broken.pdf": "%PDF-1.4", "b/photo.png": PNG}
    page = open_tab("/documents")
    upload_files(page, {"essays.zip": build_zip(files)})
    expect(page.get_by_role("alert")).to_contain_text("broken.pdf")
    expect(page.get_by_text("photo.png")).to_be_visible()
    open_page(page, "Similarity")
    assert locate_heatmap_labels(page).all_text_contents().count("1.000") == 3


@pytest.mark.slow
def test_fifty_thousand_rows_reach_the_heatmap_and_can_be_grouped(open_tab):
    rows = (
        f"{row % 4};answer w{row % 997} and w{row % 89} for team{row % 4}" for row in range(50_000)
    )
    page = open_tab("/documents")
    upload_files(page, {"survey.csv": "\n".join(["team;comment", *rows])}, "Added 50,000 documents")
    open_page(page, "Similarity")
    expect(page.get_by_text("100 of 50,000 documents")).to_be_visible()
    page.get_by_role("button", name="Your documents").click()
    select_option(page, "Group by", "team")
    expect(locate_heatmap_labels(page).filter(has_text="1.000")).to_have_count(4)
    expect(page.get_by_role("combobox", name="Cut into")).to_be_visible()


@pytest.mark.slow
def test_inferred_file_options_can_be_overridden(open_tab):
    page = open_tab("/documents")
    upload_files(page, {"a.csv": "note,text\nété,one thing\nhiver,another\n".encode("mac-roman")})
    select_option(page, "Encoding", "mac-roman")
    select_option(page, "Text column", "note")
    expect(page.locator(".wl-token")).to_have_text(["été"])


@pytest.mark.slow
def test_document_can_be_renamed_removed_and_restored(open_tab):
    page = open_tab("/documents")
    paste_text(page, "owls hunt\nfoxes dig")
    page.get_by_role("row", name="Document 2").click()
    expect(page.locator(".wl-token")).to_have_text(["foxes", "dig"])
    page.get_by_role("button", name="Rename, edit or remove").click()
    page.get_by_label("Name", exact=True).fill("<b>$x$")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("rowheader")).to_have_text(["Document 1", "<b>$x$"])
    page.get_by_role("button", name="Rename, edit or remove").click()
    page.get_by_role("button", name="Remove this document").click()
    expect(page.get_by_role("rowheader")).to_have_count(1)
    page.get_by_role("button", name="Undo the edit").click()
    expect(page.get_by_role("rowheader")).to_have_count(2)
    page.get_by_role("button", name="Redo the edit").click()
    expect(page.get_by_role("rowheader")).to_have_count(1)


@pytest.mark.slow
def test_from_a_heatmap_cell_to_its_terms_to_a_concordance(open_tab):
    page = open_tab("/similarity")
    box = page.locator(".nsewdrag").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 29.5 / 37, box["y"] + box["height"] * 26.5 / 37)
    expect(page.get_by_text("Antony and Cleopatra (x) and Julius Caesar (z)")).to_be_visible()
    page.get_by_role("rowheader", name="octavius", exact=True).click()
    expect(page.locator(".concordance mark").first).to_have_text("Octavius")


@pytest.mark.slow
def test_typed_table_of_counts_gives_its_cosine(open_tab):
    page = open_tab("/documents?view=counts")
    page.get_by_label("Table", exact=True).fill("term x y\ng 5 3\nt 1 3")
    page.get_by_role("button", name="Use this table").click()
    expect(page.get_by_text("2 documents and 2 terms")).to_be_visible()
    open_page(page, "Similarity")
    assert "0.832" in locate_heatmap_labels(page).all_text_contents()


@pytest.mark.slow
def test_figures_and_tables_download(open_tab):
    page = open_tab("/words?sample=udhr&document=15")
    word = page.locator("svg.cloud text").first.text_content()
    for name in ("Words", "Similarity", "Perplexity"):
        open_page(page, name)
        assert export_file(page, "Download as PNG").read_bytes().startswith(b"\x89PNG")
        drawing = export_file(page, "Download as SVG").read_text("utf-8")
        assert drawing.startswith("<svg")
        assert name != "Words" or word in drawing
    table = export_file(page, "CSV")
    assert table.read_text("utf-8-sig").startswith("n,alpha,train,held_out")


@pytest.mark.slow
def test_app_explains_a_different_answer(open_tab):
    for address, answer, cause, then in [
        ("/similarity?sample=lecture&document=1&other=2", "0.267", "scikit-learn", "cosine 0.267"),
        ("/ngrams?sample=a-a-b", "0.4", "<s> is counted as a word", "2 / 5 = 0.4"),
    ]:
        page = open_tab(address)
        page.get_by_text("Why is my answer different?").click()
        page.get_by_label("My answer").fill(answer)
        page.keyboard.press("Enter")
        expect(page.locator(".st-key-why").get_by_text(cause).first).to_be_visible()
        page.get_by_role("button", name="Apply").first.click()
        wait_until_idle(page)
        expect(page.get_by_text(then).first).to_be_visible()


@pytest.mark.slow
def test_qualtrics_export_reaches_every_figure(open_tab):
    page = open_tab("/documents")
    upload_files(
        page, {"survey.csv": format_delimited(QUALTRICS_ROWS), "broken.pdf": "%PDF"}, "Added 3"
    )
    expect(page.get_by_label("Header rows")).to_have_value("3")
    page.locator("table.preview").get_by_text(LEAST_QUESTION).click()
    expect(page.locator(".wl-token")).to_have_text(["cold", "rooms"])
    expect(page.get_by_text("broken.pdf: it is damaged")).to_be_visible()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator(".wl-token").nth(1)).to_have_text("owls")
    open_page(page, "Words")
    expect(page.locator("svg.cloud text").first).to_have_text("owls")
    open_page(page, "Matrix")
    expect(page.locator("table.shaded tbody tr")).to_have_count(3)
    open_page(page, "Similarity")
    # Only "owls" and "were" are shared by two answers: ln² 1.5 / (‖x‖ ‖z‖) for the first pair.
    assert "0.044" in locate_heatmap_labels(page).all_text_contents()
    open_page(page, "Perplexity")
    expect(page.locator(".held-out .curve")).to_have_count(2)


@pytest.mark.slow
def test_uploads_are_put_in_natural_order(open_tab):
    page = open_tab("/documents")
    upload_files(page, {f"Vol {number}.txt": f"word{number} text" for number in (10, 2, 1)})
    open_page(page, "Matrix")
    expect(page.locator("table.shaded tbody tr")).to_contain_text(["Vol 1.", "Vol 2.", "Vol 10."])
