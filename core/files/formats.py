"""The registry of file formats. Each reader imports its library when it is first called."""

from collections.abc import Callable
from typing import TextIO

from .content import Content, TextContent
from .delimited import read_delimited
from .json_records import read_json, read_json_lines
from .pdf import read_pdf
from .prose import read_html, read_markdown, read_office_document, read_subrip, read_webvtt
from .workbooks import read_workbook


def read_plain_text(stream: TextIO) -> Content:
    return TextContent(stream.read())


TEXT_READERS: dict[str, Callable[[TextIO], Content]] = {
    **dict.fromkeys([".txt", ".text"], read_plain_text),
    **dict.fromkeys([".md", ".markdown"], lambda stream: read_markdown(stream.read())),
    **dict.fromkeys([".html", ".htm", ".xhtml"], lambda stream: read_html(stream.read())),
    **dict.fromkeys([".csv", ".tsv"], read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], read_json_lines),
    ".json": read_json,
    ".srt": lambda stream: read_subrip(stream.read()),
    ".vtt": lambda stream: read_webvtt(stream.read()),
}
BINARY_READERS: dict[str, Callable[[bytes], Content]] = {
    **dict.fromkeys([".docx", ".doc", ".odt", ".rtf", ".epub", ".pptx"], read_office_document),
    **dict.fromkeys([".xlsx", ".xls", ".ods"], read_workbook),
    ".pdf": read_pdf,
}
