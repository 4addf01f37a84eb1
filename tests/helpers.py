"""Shorthands, and builders of the files that the tests read."""

import csv
import io
import zipfile
from pathlib import Path

from wordlab import core
from wordlab.core.files.archives import InputFile

ROOT = Path(__file__).parents[1]
PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)) * 4


def tokenize_texts(*texts, **options):
    return core.tokenize(core.Corpus.from_texts(texts), **options)


def tokenize_lines(texts):
    return tokenize_texts(*texts, sentences="lines")


def build_term_matrix(*texts, **options):
    return core.count_terms(tokenize_texts(*texts), **options)


def build_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def save_to_bytes(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def build_docx(*paragraphs):
    import docx

    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return save_to_bytes(document)


def build_xlsx(stray=None, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if stray:
            sheet[stray] = "stray"
    return save_to_bytes(book)


def build_pdf(*lines, locked=False):
    return build_pdf_pages([lines], locked=locked)


def build_pdf_pages(pages, locked=False, render_mode=0):
    """Each page is a list of lines. In the font's encoding, octal 256 is the fi ligature."""
    secret = f"<{'ab' * 32}>"
    page_references = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{page_references}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding<</Differences[174/fi]>>>>",
        f"<</Filter/Standard/V 1/R 2/P -4/O {secret}/U {secret}>>",
    ]
    for lines in pages:
        operators = " ".join(f"({line}) Tj T*" if line else "T*" for line in lines)
        stream = "q 612 0 0 792 0 0 cm /I Do Q " if render_mode else ""  # the scan under OCR text
        stream += f"BT /F 12 Tf {render_mode} Tr 14 TL 72 720 Td {operators} ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F 3 0 R>>/XObject<</I {5 + 2 * len(pages)} 0 R>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    objects.append(
        "<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>"
        "\nstream\nx\nendstream"
    )
    body, cross_references = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        cross_references += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    encryption = f"/Encrypt 4 0 R/ID[{secret}{secret}]" if locked else ""
    return (
        f"{body}xref\n0 {size}\n{cross_references}trailer\n<</Size {size}/Root 1 0 "
        f"R{encryption}>>\nstartxref\n{len(body)}\n%%EOF"
    ).encode()


def format_delimited(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def read_bytes(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return core.read(InputFile.from_bytes(name, data), **options)


def list_words(corpus, **options):
    tokens = core.tokenize(corpus, **options).remove_punctuation()
    return [word for sentence in tokens.list_sentences() for word in sentence]


MOST_QUESTION, LEAST_QUESTION = (
    f"Thinking back over the whole of this term's course, what did you like {word}?"
    for word in ("most", "least")
)
QUALTRICS_ROWS = [
    ["StartDate", "Progress", "ResponseId", "Q1", "Q2", "Q3"],
    ["Start Date", "Progress", "Response ID", "Your group", MOST_QUESTION, LEAST_QUESTION],
    [f'{{"ImportId":"{name}"}}' for name in ("startDate", "progress", "_recordId", "a", "b", "c")],
    ["2027-01-04 09:00:00", 100, "R_1a", "red", "The owls were the best part.", "Cold rooms"],
    ["2027-01-04 09:10:00", 100, "R_2b", "blue", "", "Too many voles"],
    ["2027-01-04 09:20:00", 100, "R_3c", "blue", "I liked the foxes and the owls.", ""],
    ["2027-01-04 09:30:00", 100, "R_4d", "red", "The field trips were fun.", "Early starts"],
]
LECTURE = core.sample("lecture").texts
