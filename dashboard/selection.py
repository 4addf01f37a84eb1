"""Settings that leave a choice to the page, resolved against the data."""

from wordlab.core import TermMatrix
from wordlab.core.calls import Call
from wordlab.core.explain import links
from wordlab.core.options import BY_DOCUMENT, UNITS
from wordlab.core.search.trends import ALONG_TEXT
from wordlab.core.text.corpus import select_label_column, sort_labels
from wordlab.core.text.periods import select_time_column

from .state.settings import Changes, PagePipeline

MAX_TREND_DOCUMENTS = 200


def get_value_kind(pipeline: PagePipeline) -> str:
    """Return "counts" or "tfidf". With two documents, ln(N / df) is 0 for every shared term."""
    if pipeline.options.values != "auto":
        return pipeline.options.values
    count = (
        len(pipeline.document_names) if pipeline.has_text else pipeline.counts.value.document_count
    )
    return "counts" if pipeline.options.idf == "log" and count <= 2 else "tfidf"


def get_displayed_matrix(pipeline: PagePipeline) -> Call[TermMatrix]:
    return pipeline.weights if get_value_kind(pipeline) == "tfidf" else pipeline.counts


def get_displayed_weighting(pipeline: PagePipeline) -> Changes:
    """Return the changes under which the weights equal the displayed matrix."""
    is_weighted = get_value_kind(pipeline) == "tfidf"
    return {"values": "tfidf"} | (
        {} if is_weighted else {"tf": "count", "idf": "none", "norm": "none"}
    )


def describe_weighting(pipeline: PagePipeline) -> str:
    if get_value_kind(pipeline) == "tfidf":
        count = pipeline.counts.value.document_count
        return f"Weight = {pipeline.options.weighting.formula}, with N = {count:,}."
    if pipeline.options.values == "auto":
        return "These are counts: with so few documents, idf is 0 for every term that they share."
    return "These are plain counts."


def get_label_column(pipeline: PagePipeline) -> str:
    """Return the selected metadata column, or a default, or "" if there is no metadata."""
    metadata = (pipeline.corpus if pipeline.has_text else pipeline.counts).get_attribute("metadata")
    for column in (pipeline.options.label, pipeline.options.group):
        if column and column in metadata.value:
            return column
    return metadata.pipe(select_label_column).value


def get_group_column(pipeline: PagePipeline, allows_segments: bool = True) -> str | None:
    """Return the `by` of a trend: the selection, or else a time column, or else each document.

    Many documents are grouped by their label, unless they are the consecutive parts of a text.
    """
    corpus, selected = pipeline.corpus, pipeline.options.across
    if selected in corpus.value.metadata or (allows_segments and selected == ALONG_TEXT):
        return selected
    if selected == BY_DOCUMENT:
        return None
    if allows_segments and len(corpus.value) == 1:
        return ALONG_TEXT
    if column := corpus.get_attribute("metadata").pipe(select_time_column).value:
        return column
    is_crowded = len(corpus.value) > MAX_TREND_DOCUMENTS and pipeline.options.cut == "none"
    return (get_label_column(pipeline) if is_crowded else "") or None


def get_stop_words(pipeline: PagePipeline) -> Call[frozenset[str]] | tuple[()]:
    """Return the stop list, unless the user has asked to see stop words."""
    return get_hidden_words(pipeline.replace_options(size_by="counts"))


def get_hidden_words(pipeline: PagePipeline) -> Call[frozenset[str]] | tuple[()]:
    """Stop words would fill a cloud of counts. tf-idf already gives them little weight."""
    settings = pipeline.options
    if (
        settings.size_by == "tfidf"
        or settings.cloud_stop_words
        or UNITS[settings.unit].has_subwords
    ):
        return ()
    return pipeline.stop_list


def list_labels(pipeline: PagePipeline) -> list[str]:
    """Return the labels in the selected metadata column."""
    metadata = pipeline.corpus.get_attribute("metadata")
    return metadata.pipe(sort_labels, get_label_column(pipeline)).value


def link_terms(pipeline: PagePipeline) -> list[list[links.LinkedToken]]:
    return pipeline.terms.pipe(links.link_terms).value
