"""The reader: a document as it was written, with the matches of a query marked."""

from wordlab.core.search.passages import extract_passage, locate_tokens
from wordlab.core.search.queries import find_matches

from .controls import build_pager
from .figures.html import render_passage
from .panel import Block, Markup, Menu, Text
from .state.settings import PagePipeline

PAGE_SIZE = 20_000  # tokens


def build_reader(
    pipeline: PagePipeline, row: int, query: str = "", position: int = -1
) -> list[Block]:
    """Show the document at index `row`, opened at the match that starts at the token `position`."""
    tokens = pipeline.tokens.value
    spans = pipeline.tokens.pipe(locate_tokens, row).value
    if not pipeline.options.reader_page:
        index = max(position - int(tokens.document_bounds[row]), 0)
        pipeline = pipeline.replace_options(reader_page=index // PAGE_SIZE + 1)
    indices, pager = build_pager(pipeline, "reader_page", len(spans), PAGE_SIZE, "Tokens")
    matches = pipeline.tokens.pipe(find_matches, query).value if query else None
    passage = extract_passage(tokens, row, spans, indices, matches)
    markup = Markup("reader", [render_passage(passage, position)])
    return [Text(pipeline.document_names[row], "heading"), markup, *pager]


def build_reader_menu(pipeline: PagePipeline, row: int, terms: list[str]) -> list[Block]:
    """Offer the document at index `row` with `terms` marked, if the dataset has text."""
    query = join_terms(terms)
    menu = Menu(
        "Read the selected document", "read", lambda: build_reader(pipeline, row, query), True
    )
    return [menu] if pipeline.has_text else []


def join_terms(terms: list[str]) -> str:
    """Return a query for those of `terms` that are short and have no character of query syntax."""
    return "|".join(
        term for term in terms if term.strip() and not set(term) & set("*?|,") and len(term) < 40
    )
