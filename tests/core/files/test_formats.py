import gzip
import unicodedata

import docx
import pytest

from tests import helpers
from tests.helpers import PNG, build_pdf, build_zip, save_to_bytes
from wordlab import core

FRENCH = "Le marché ouvre tôt : on y vend des œufs, des pêches et du fromage de chèvre à Noël."
RUSSIAN = "Зимой школа закрыта, а библиотека работает каждый день до вечера."
JAPANESE = "先生は毎日学校で音楽を教えています。東京の写真を見せてくれました。"
OFFICE = "urn:oasis:names:tc:opendocument:xmlns"
ODT = {
    "mimetype": "application/vnd.oasis.opendocument.text",
    "content.xml": f'<o:document-content xmlns:o="{OFFICE}:office:1.0" xmlns:t="{OFFICE}:text:1.0">'
    "<o:body><o:text><t:h>Red</t:h><t:p>kites soar</t:p></o:text></o:body></o:document-content>",
}
EPUB = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
    '<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
    "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata/><manifest><item id="a" '
    'href="a.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/>'
    "</spine></package>",
    "a.xhtml": '<html xmlns="http://www.w3.org/1999/xhtml"><body><p>Red kites soar</p></body>'
    "</html>",
}
FILES = {
    "ESSAY.TXT": "Red kites\r\nsoar",
    "a.txt.gz": gzip.compress(b"Red kites soar"),
    "a.md": "---\nlayout: post\n---\n# Red\n\n[kites](https://x.org/y) _soar_ ![alt](z.png)",
    "a.html": "<style>p{}</style><nav>home</nav><p><b>R</b>ed</p>"
    "<p>kites<br>soar<script>x</script>",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>Red</i>\nkites\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nsoar\n",
    "a.vtt": "WEBVTT\n\nNOTE a remark\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
    "<v Ann>Red kites\n\n"
    "NOTE another\n\nsecond\n00:03.000 --> 00:04.000\n<c.loud>soar</c><00:03.500>\n",
    "a.rtf": r"{\rtf1\ansi{\fonttbl{\f0 Cambria;}}\f0 Red {\b kites}\par soar\par}",
    "a.docx": helpers.build_docx("Red kites", "soar"),
    "a.odt": build_zip(ODT),
    "a.epub": build_zip(EPUB),
    "a.pdf": build_pdf("Red kites", "soar"),
    "a.json": '{"data": [{"id": 1, "text": "Red\\nkites soar"}]}',
    "a.jsonl": '{"text": "Red kites\u2028soar"}\n{"text": null}\n\n',
    "a.xlsx": helpers.build_xlsx(one=[["id", "text"], [1, "Red kites soar"]]),
}


def words_in(path):
    tokens = core.tokenize(core.read(path)).remove_punctuation()
    return [word for sentence in tokens.list_sentences() for word in sentence]


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_its_words_and_no_markup(name, write_file):
    assert words_in(write_file(name, FILES[name])) == ["red", "kites", "soar"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift_jis"),
        pytest.param("plain " * 50_000 + FRENCH, "cp1252", id="late accent"),
    ],
)
def test_encodings_are_detected(text, encoding, write_file):
    assert core.read(write_file("a.txt", text.encode(encoding))).texts == (text,)


def test_encoding_can_be_given(write_file):
    assert core.read(
        write_file("a.txt", "été".encode("mac-roman")), encoding="mac-roman"
    ).texts == ("été",)


def test_decomposed_accents_equal_composed_ones(write_file):
    assert words_in(write_file("a.txt", unicodedata.normalize("NFD", "niño"))) == ["niño"]


def test_pdf_ligatures_and_hyphenated_words_come_out_whole(write_file):
    assert words_in(write_file("a.pdf", build_pdf(r"the \256rst photo-", "graphs"))) == [
        "the",
        "first",
        "photographs",
    ]


def test_word_tables_and_tracked_changes(write_file):
    document = docx.Document()
    paragraph = document.add_paragraph("built of ")
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    for change in (
        f"<w:del {space}><w:r><w:delText>plywood</w:delText></w:r></w:del>",
        f"<w:ins {space}><w:r><w:t>granite</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(docx.oxml.parse_xml(change))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["rye", "oats"], strict=True):
        cell.text = text
    assert words_in(write_file("a.docx", save_to_bytes(document))) == [
        "built",
        "of",
        "granite",
        "rye",
        "oats",
    ]


def test_footnotes_are_words_and_their_marks_are_not(write_file):
    assert words_in(write_file("a.md", "Owls[^1] hunt.\n\n[^1]: Mostly.")) == [
        "owls",
        "hunt",
        "mostly",
    ]


@pytest.mark.parametrize("name", ["a.md", "a.docx"])
def test_markers_in_a_document_stay_text(name, write_file):
    text = "Put <s> before and </s> after"
    assert core.read(
        write_file(name, helpers.build_docx(text) if "docx" in name else text)
    ).texts == (text,)


LOCKED_BOOK = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le")
BAD = {
    "nothing.txt": (b"", "empty"),
    "blank.txt": (" \n\n", "empty"),
    "blank.docx": (helpers.build_docx(), "empty"),
    "photo.txt": (PNG, "not text"),
    "picture.pdf": (build_pdf(), "scan"),
    "shut.pdf": (build_pdf("secret", locked=True), "password"),
    "shut.xlsx": (LOCKED_BOOK, "password"),
    "stray.xlsx": (helpers.build_xlsx(one=[["text"], ["words"]], stray="XFD99999"), "very far out"),
    "half.pdf": (b"%PDF-1.4 nonsense", "damaged"),
    "half.docx": (helpers.build_docx("words")[:500], "damaged"),
    "half.zip": (b"PK\x03\x04 nonsense", "damaged"),
    "half.txt.gz": (gzip.compress(b"words" * 99)[:20], "damaged"),
    "open.json": ('[\n{"text": }', "line 2"),
    "open.csv": ('id,text\n1,"never closed\n2,more words\n', "quotation mark"),
    "numbers.csv": ("a,b\n1,2\n3,4\n", "holds text"),
}


@pytest.mark.parametrize("name", BAD)
def test_refusal_names_the_file_and_the_cause(name, write_file):
    content, cause = BAD[name]
    with pytest.raises(core.InputError, match=f"^{name}: .*{cause}"):
        core.read(write_file(name, content))
