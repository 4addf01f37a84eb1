"""Text that must survive a reader, and omissions that must be listed."""

import io
import zipfile

import openpyxl
import pytest

from tests.helpers import (
    build_pdf,
    build_pdf_pages,
    build_zip,
    list_words,
    read_bytes,
    save_to_bytes,
)
from wordlab import core


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", "Use the <script> tag.\n\nOwls", "use the script tag owls"),
        ("a.md", "List<String> if a<b and c>d <b>x</b>", "list string if a b and c d x"),
        ("a.md", '<p align="center">Owls<br>hunt</p>\n\n<!-- draft -->', "owls hunt"),
        ("a.md", "---\n\nOwls\n\n---\n\nhunt", "owls hunt"),
        ("a.xhtml", '<head><title/><script src="a"/></head><p>Owls hunt</p>', "owls hunt"),
        (
            "a.pdf",
            build_pdf("a well-known and well-", "known owl"),
            "a well known and well known owl",
        ),
        (
            "a.pdf",
            build_pdf_pages([["Owls hunt at dusk"] * 9], render_mode=3),
            "owls hunt at dusk " * 9,
        ),
    ],
)
def test_text_survives(name, content, expected):
    assert list_words(read_bytes(name, content)) == expected.split()


def build_captions(*cues):
    return "WEBVTT\n\n" + "".join(
        f"00:0{index}.000 --> 00:0{index + 1}.000\n{cue}\n\n" for index, cue in enumerate(cues)
    )


def test_rolling_captions_are_read_once():
    content = build_captions(" \nowls hunt", "owls hunt\n ", "owls hunt\nvoles hide", "voles hide")
    corpus = read_bytes("a.vtt", content)
    assert corpus.texts == ("owls hunt\nvoles hide",)
    assert corpus.skipped == ("a.vtt, 3 repeated caption lines",)


def test_repeated_dialogue_is_kept():
    assert read_bytes("a.vtt", build_captions("No.", "No.", "Yes.")).texts == ("No.\nNo.\nYes.",)


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_gutenberg_licence_is_removed_and_listed(name):
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK OWLS ***"
    corpus = read_bytes(
        name, f"Title\n{marker.format('START')}\nOwls\n{marker.format('END')}\nTerms"
    )
    assert corpus.texts == ("Owls",)
    assert "licence" in corpus.skipped[0]
    assert core.cut_into_parts(corpus, 2).skipped == corpus.skipped


def test_pdf_running_heads_and_empty_pages_are_listed():
    bodies = ["Owls hunt at dusk.", "Voles hide at noon.", "Foxes dig at dawn."]
    pages = [[f"Field Notes, issue {7 + index}", "", "", body] for index, body in enumerate(bodies)]
    corpus = read_bytes("a.pdf", build_pdf_pages([*pages, [], []]))
    assert corpus.texts[0].split("\n\n") == bodies
    assert corpus.skipped == (
        "a.pdf, pages with no text that can be decoded: 4–5",
        "a.pdf, running heads: “Field Notes, issue 7”",
    )


def test_invalid_bytes_are_replaced_and_counted():
    corpus = read_bytes("a.txt", "café ".encode() + b"\xe2\x82 end", encoding="utf-8")
    assert corpus.texts == ("café \ufffd\ufffd end",)
    assert corpus.skipped[0].startswith("a.txt, 2 bytes invalid in utf-8")


def test_ascii_is_reported_as_ascii():
    assert read_bytes("a.txt", "plain words").sources[0].encoding == "ascii"


def test_library_panic_is_an_input_error_and_stays_listed():
    workbook = openpyxl.Workbook()
    workbook.active.append(["text", -1e12])
    workbook.active["B1"].number_format = "[h]:mm:ss"
    archive = build_zip({"bad.xlsx": save_to_bytes(workbook), "good.txt": "owls"})
    errors = []
    corpus = read_bytes("a.zip", archive, on_error=errors.append)
    assert corpus.texts == ("owls",)
    assert corpus.skipped == (str(errors[0]),)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_zip_members_with_one_name_are_both_read():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.txt", "one")
        archive.writestr("a.txt", "two")
    assert read_bytes("a.zip", buffer.getvalue()).texts == ("one", "two")


def test_deflate64_is_named():
    data = bytearray(build_zip({"a.txt": "owls"}))
    data[8] = data[data.index(b"PK\x01\x02") + 10] = 9  # the compression method, in both headers
    with pytest.raises(core.InputError, match="Deflate64"):
        read_bytes("a.zip", bytes(data))


def test_gutenberg_italics_lose_their_underscores(write_file):
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK OWLS ***"
    body = "A _very\nlittle_ bit of a_b_c, ___ and _your_self."
    path = write_file("a.txt", f"{marker.format('START')}\n{body}\n{marker.format('END')}")
    assert core.read(path).texts == ("A very\nlittle bit of a_b_c, ___ and yourself.",)


def test_dialogue_in_a_pdf_is_no_heading(write_file, monkeypatch):
    page = '## The Ball\n\nAll danced.\n\n## "Dear Lizzy!"\n\n## He bowed.\n\n## Supper\n\nAll ate.'
    monkeypatch.setattr("wordlab.core.files.pdf._extract_pages", lambda _: [page])
    corpus = core.read(write_file("a.pdf", b"%PDF"))
    assert core.cut_at_headings(corpus).names == ("The Ball", "Supper")
