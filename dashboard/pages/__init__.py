"""The pages. Navigation, lesson figures and the tests all derive from `PAGES`."""

from . import (
    classify,
    documents,
    embeddings,
    generate,
    lessons,
    matrix,
    ngrams,
    perplexity,
    practice,
    search,
    similarity,
    start,
    tokens,
    topics,
    vectors,
    words,
)

CONTENT_PAGES = [
    documents.PAGE,
    tokens.PAGE,
    words.PAGE,
    search.PAGE,
    matrix.PAGE,
    similarity.PAGE,
    topics.PAGE,
    vectors.PAGE,
    embeddings.PAGE,
    ngrams.PAGE,
    perplexity.PAGE,
    generate.PAGE,
    classify.PAGE,
]
LESSON_FIGURES = {
    name: build for page in CONTENT_PAGES for name, build in page.lesson_figures.items()
}
PAGES = [
    start.PAGE,
    lessons.create_page(LESSON_FIGURES, CONTENT_PAGES),
    *CONTENT_PAGES,
    practice.PAGE,
]
