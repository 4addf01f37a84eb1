"""The PDF reader: text by page, without running heads and with line-end hyphens resolved."""

import re
from collections import defaultdict
from itertools import filterfalse, groupby, pairwise

import regex

from ..errors import InputError
from ..formatting import format_list
from .content import PASSWORD_MESSAGE, TextContent
from .prose import render_markdown

WHOLE_PAGE = [0, 0, 1e5, 1e5]  # a region, in points
MARGIN_LINE_COUNT = 2  # lines at each end of a page that may be a running head or foot
MAX_RUNNING_HEAD_LENGTH = 150
MAX_UNDECODABLE_FRACTION = 0.02  # of a page's characters

# pdf-inspector joins the lines of a paragraph with a space.
BROKEN_WORD = regex.compile(r"\b([\pL\pM]++)[-‐]\s++(\p{Ll}[\pL\pM]*+)")
CJK_LINE_BREAK = re.compile("(?<=[\u3000-\u30ff\u3400-\u9fff]) (?=[\u3000-\u30ff\u3400-\u9fff])")
# pdf-inspector also takes a short, isolated line of dialogue or prose for a heading.
SENTENCE_FRAGMENT = regex.compile(r"^[\p{Ll}\p{QMark}]|[.,;:!—\p{QMark}]$")
CONJUNCTIONS = {"and", "or", "nor", "und", "oder", "bzw", "sowie", "och", "og", "eller"}


def read_pdf(data: bytes) -> TextContent:
    try:
        pages = _extract_pages(data)
    except ValueError as error:
        if "encrypted" in str(error):
            raise InputError(PASSWORD_MESSAGE) from error
        raise
    empty_pages = [number for number, page in enumerate(pages, 1) if not page.strip()]
    if len(empty_pages) == len(pages):
        raise InputError(
            "it looks like a scan: no page has text that can be decoded. Run OCR on it first."
        )
    garbled_pages = [
        number
        for number, page in enumerate(pages, 1)
        if page.count("\ufffd") > MAX_UNDECODABLE_FRACTION * len(page)
    ]
    pages, running_heads = remove_running_heads(pages)
    content = render_markdown(_join_pages(pages))

    skipped = []
    if empty_pages:
        skipped.append(f"pages with no text that can be decoded: {_format_ranges(empty_pages)}")
    if garbled_pages:
        skipped.append(f"undecodable characters on pages: {_format_ranges(garbled_pages)}")
    if running_heads:
        skipped.append(f"running heads: {format_list([f'“{head}”' for head in running_heads], 4)}")
    text = resolve_hyphens(CJK_LINE_BREAK.sub("", content.text))
    headings = frozenset(filterfalse(SENTENCE_FRAGMENT.search, content.headings))
    return TextContent(text, headings, tuple(skipped))


def _extract_pages(data: bytes) -> list[str]:
    """Return the Markdown of each page, or "" if it has no text that can be decoded."""
    import pdf_inspector

    pages = [page.markdown for page in pdf_inspector.extract_pages_markdown_bytes(data).pages]
    # The Markdown omits the invisible text that OCR adds to a scan, and a region includes it.
    regions = [(index, [WHOLE_PAGE]) for index, page in enumerate(pages) if not page.strip()]
    for result in pdf_inspector.extract_text_in_regions_bytes(data, regions) if regions else []:
        if not result.regions[0].needs_ocr:
            pages[result.page] = re.sub(r"\[Image: [^\]]*\]", "", result.regions[0].text)
    return pages


def remove_running_heads(pages: list[str]) -> tuple[list[str], list[str]]:
    """Return the pages without running heads and feet, and an example of each.

    A running head is a short line in the margin of three pages or more (or of both pages of a
    two-page file), at most two pages apart. Digits may differ, except in a title like "Poem 3".
    """
    page_lines = [page.strip().split("\n") for page in pages]
    locations: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for page_index, lines in enumerate(page_lines):
        indices = [index for index, line in enumerate(lines) if line.strip()]
        margin_size = min(MARGIN_LINE_COUNT, len(indices) // 2)
        for index in (*indices[:margin_size], *indices[len(indices) - margin_size :]):
            line = lines[index]
            if len(line) <= MAX_RUNNING_HEAD_LENGTH and not line.startswith(("|", "`")):
                is_numbered_title = re.fullmatch(r"#+ \w+ \d+\W*", line)
                key = line if is_numbered_title else re.sub(r"\d+", "0", line.lstrip("# "))
                locations[key].append((page_index, index))

    examples = []
    for occurrences in locations.values():
        distances = [second[0] - first[0] for first, second in pairwise(occurrences)]
        if sum(0 < distance <= 2 for distance in distances) >= (1 if len(pages) == 2 else 2):
            page_index, index = occurrences[0]
            examples.append(render_markdown(page_lines[page_index][index]).text.strip())
            for page_index, index in occurrences:
                page_lines[page_index][index] = ""
    return ["\n".join(lines) for lines in page_lines], list(filter(None, examples))


def _join_pages(pages: list[str]) -> str:
    """A page that starts in lower case continues the paragraph of the page before it."""
    pages = list(filter(None, map(str.strip, pages)))
    return "".join(("\n" if page[0].islower() else "\n\n") + page for page in pages)


def resolve_hyphens(text: str) -> str:
    """Join the words that were hyphenated at a line end.

    The hyphen stays only if the joined word occurs nowhere else in the text, and the hyphenated
    compound or both of its parts do.

    >>> resolve_hyphens("photo- graphs of a well- known, well-known pre- and post-war site")
    'photographs of a well-known, well-known pre- and post-war site'
    """
    compounds = set(
        regex.findall(r"[\pL\pM]++(?:-[\pL\pM]++)*+", BROKEN_WORD.sub("", text).lower())
    )
    words = {word for compound in compounds for word in compound.split("-")}
    pairs = {pair for compound in compounds for pair in pairwise(compound.split("-"))}

    def join_parts(match: regex.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        if first + second in words:
            return match[1] + match[2]
        if second in CONJUNCTIONS:
            return match[0]
        is_compound = (first, second) in pairs or (
            {first, second} <= words and min(len(first), len(second)) > 2
        )
        return f"{match[1]}-{match[2]}" if is_compound else match[1] + match[2]

    return BROKEN_WORD.sub(join_parts, text)


def _format_ranges(numbers: list[int]) -> str:
    """
    >>> _format_ranges([2, 3, 4, 7])
    '2–4, 7'
    """
    groups = groupby(enumerate(numbers), lambda item: item[1] - item[0])
    runs = ([number for _, number in group] for _, group in groups)
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
