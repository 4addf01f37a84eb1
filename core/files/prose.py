"""Readers for markup, office documents and captions, and removal of licence boilerplate."""

import html
import re
from dataclasses import replace
from itertools import accumulate, pairwise

from ..errors import InputError, check_limit
from ..formatting import format_count
from .content import PASSWORD_MESSAGE, TextContent

BLOCK_TAGS = (
    "address,article,aside,blockquote,caption,dd,details,div,dt,figcaption,footer,form,"
    "h1,h2,h3,h4,h5,h6,header,hr,legend,li,main,option,p,pre,section,summary,td,th"
)
NON_TEXT_SELECTOR = "script,style,nav,noscript,template,svg,rt,.footnote-ref,.footnote-backref"
VOID_TAGS = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
NESTING_TAG = re.compile(
    r"<(/?)(?:article|aside|blockquote|center|details|div|dl|fieldset|figure|footer|header|main"
    r"|nav|ol|pre|section|ul)\b",
    re.IGNORECASE,
)
MAX_HTML_DEPTH = 5000  # the parser's time is quadratic in the depth of these elements
# XHTML may self-close these. An HTML parser would take the rest of the page as their content.
SELF_CLOSED_TAG = re.compile(
    r"<(title|script|style|textarea|iframe|noscript|template|nav)\b[^<>]*+(?<=/)>", re.IGNORECASE
)

# Not an escaped bracket, a link destination or an autolink.
MARKDOWN_TAG = re.compile(r"(?<!\\)(?<!\]\()<(/?)([a-zA-Z][a-zA-Z0-9-]*+)(?![:@.+_])([^<>]*+)(>?)")
TAG_ATTRIBUTES = re.compile(
    r"""(?:\s++(?:[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S++)"""
    r"|open|controls|checked|disabled|hidden|allowfullscreen|async|defer))*+\s*+/?"
)
FRONT_MATTER = re.compile(
    r"---[ \t]*+\n(?:#.*+\n)*+(?:[a-z_][\w-]*+|Title|Author|Date|Tags):"
    r"(?s:.*?)\n(?:---|\.\.\.)[ \t]*+(\n|\Z)"
)
MULTIPLICATION_SIGN = re.compile(r"(?<=[A-Za-z0-9])\*(?=[A-Za-z0-9])")
# Noncharacters, which Unicode reserves for internal use.
LESS_THAN_PLACEHOLDER, ASTERISK_PLACEHOLDER = "\ufdd0", "\ufdd1"

GUTENBERG_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*\*\*"
    r"|\*END\*? ?THE SMALL PRINT.*"
)
GUTENBERG_ITALICS = re.compile(r"_(?<!\w_)([^\s_](?:[^_\n]++|\n(?!\s*\n))*+)_(?!_)")
GUTENBERG_END = re.compile(
    r"\*\*\* ?END OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\nEnd of (?:[Tt]h(?:e|is) )?Project Gutenberg"
)


def read_html(markup: str) -> TextContent:
    from selectolax.lexbor import LexborHTMLParser

    markup = SELF_CLOSED_TAG.sub("", markup)
    steps = (-1 if is_end_tag else 1 for is_end_tag in NESTING_TAG.findall(markup))
    depths = accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0)
    check_limit(max(depths), MAX_HTML_DEPTH, "nested HTML elements")
    page = LexborHTMLParser(markup)
    skipped = ("its navigation menus",) if page.css_first("nav") else ()
    for node in reversed(page.css(NON_TEXT_SELECTOR)):
        node.decompose()
    for node in page.css("br"):
        node.insert_after("\n")
    for node in page.css(BLOCK_TAGS):
        node.insert_before("\n\n")
        node.insert_after("\n\n")
    headings = frozenset(node.text().strip() for node in page.css("h1,h2,h3"))
    text = page.body.text() if page.body else ""
    return TextContent(re.sub(r"\n\s*\n", "\n\n", text), headings, skipped)


def read_markdown(text: str) -> TextContent:
    """Read Markdown that a person typed, in which "tf*idf" is a product and not emphasis."""
    front_matter = FRONT_MATTER.match(text)
    body = text[front_matter.end() :] if front_matter else text
    content = render_markdown(MULTIPLICATION_SIGN.sub(ASTERISK_PLACEHOLDER, body))
    if front_matter:
        return replace(content, skipped=("its front matter", *content.skipped))
    return content


def render_markdown(text: str) -> TextContent:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt().enable(["table", "strikethrough"]).use(footnote_plugin)
    markup = parser.render(_protect_literal_tags(text))
    return read_html(
        markup.replace(LESS_THAN_PLACEHOLDER, "&lt;").replace(ASTERISK_PLACEHOLDER, "*")
    )


def _protect_literal_tags(text: str) -> str:
    """Hide each "<" that is prose, as in "List<String>" or "the <script> tag", from the parser.

    A tag is markup if it is well formed, and its element is void or has an end tag. In notes on
    language models, <s> is a sentence marker and not a strike-through.
    """
    tags = MARKDOWN_TAG.findall(text)
    opened, closed = ({tag[1].lower() for tag in tags if tag[0] == slash} for slash in ("", "/"))
    elements = opened & closed - {"s"} | set(VOID_TAGS.split("|"))

    def protect_tag(match: re.Match[str]) -> str:
        _, name, attributes, bracket = match.groups()
        if bracket and name.lower() in elements and TAG_ATTRIBUTES.fullmatch(attributes):
            return match[0]
        return LESS_THAN_PLACEHOLDER + match[0][1:]

    return MARKDOWN_TAG.sub(protect_tag, text)


def read_office_document(data: bytes) -> TextContent:
    import anydoc

    try:
        return render_markdown(anydoc.to_markdown_bytes(data))
    except anydoc.EncryptedError as error:
        raise InputError(PASSWORD_MESSAGE) from error


def read_subrip(text: str) -> TextContent:
    import pysubs2

    return _join_cues([cue.plaintext for cue in pysubs2.SSAFile.from_string(text)])


def read_webvtt(text: str) -> TextContent:
    import webvtt

    # Automatic captions have lines of one space inside cues, which the library takes as their end.
    captions = webvtt.from_string(re.sub(r"(?m)^[ \t]+\n(?!.*-->)", "", text)).captions
    return _join_cues([html.unescape(cue.text) for cue in captions])


def _join_cues(cues: list[str]) -> TextContent:
    """Join the cues. Rolling captions repeat the end of each cue, and those repeats are dropped."""
    stripped = (list(filter(None, map(str.strip, cue.split("\n")))) for cue in cues)
    cue_lines = [[], *filter(None, stripped)]
    overlaps = [
        next((size for size in (3, 2, 1) if lines[:size] == previous[-size:]), 0)
        for previous, lines in pairwise(cue_lines)
    ]
    pairs = list(zip(cue_lines[1:], overlaps, strict=True))
    # Dialogue may repeat a line too, but only rolling captions keep carrying one into a longer cue.
    is_rolling = 5 * sum(0 < overlap < len(lines) for lines, overlap in pairs) >= len(pairs) > 0
    kept_lines = [
        line for lines, overlap in pairs for line in lines[overlap if is_rolling else 0 :]
    ]
    repeat_count = sum(map(len, cue_lines)) - len(kept_lines)
    skipped = (format_count(repeat_count, "repeated caption line"),) if repeat_count else ()
    return TextContent("\n".join(kept_lines), skipped=skipped)


def remove_gutenberg_boilerplate(content: TextContent) -> TextContent:
    """Keep the text between Project Gutenberg's start and end markers, without its _italics_."""
    text = content.text
    start = match.end() if (match := GUTENBERG_START.search(text, 0, 50_000)) else 0
    has_end = "PROJECT GUTENBERG" in text
    end = match.start() if has_end and (match := GUTENBERG_END.search(text, start)) else len(text)
    if end - start == len(text):
        return content
    text, span_count = GUTENBERG_ITALICS.subn(r"\1", text[start:end])
    italics = ", and the underscores that mark italics" if span_count else ""
    skipped = (*content.skipped, f"the Project Gutenberg header and licence{italics}")
    return replace(content, text=text, skipped=skipped)
