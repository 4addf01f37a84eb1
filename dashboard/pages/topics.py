"""/topics: topics, their shares over metadata, and the factorisation behind them."""

from dataclasses import replace

import pandas as pd

from wordlab.core import fit_topics
from wordlab.core.calls import Call
from wordlab.core.explain.topics import (
    describe_share_changes,
    format_product_derivation,
    select_factor_excerpts,
)
from wordlab.core.formatting import format_count
from wordlab.core.search.neighbours import append_metadata, describe_neighbours
from wordlab.core.text.periods import omits_unlabelled_group, parse_axis_values
from wordlab.core.vectors.topics import Topics, count_passages

from .. import controls
from ..figures import html, search_charts, svg
from ..panel import (
    Block,
    Chart,
    Columns,
    Control,
    Derivation,
    Download,
    Link,
    Markup,
    Page,
    Panel,
    Table,
    Text,
    View,
)
from ..reader import build_reader, join_terms
from ..selection import get_group_column
from ..state.settings import Changes, PagePipeline

MIN_PRUNED_DOCUMENTS = 30  # from here, a term of one document is only noise
MAX_SHOWN_GROUPS = 1000


def _prepare_pipeline(pipeline: PagePipeline) -> PagePipeline:
    """Cut a few long documents into passages, and drop stop words and terms of one document."""
    if not pipeline.has_text:
        return pipeline
    parts = count_passages(pipeline.corpus.value)
    if parts > 1 and pipeline.options.cut == "none":
        pipeline = pipeline.replace_options(cut="parts", parts=parts)
    min_df = 2 if len(pipeline.document_names) >= MIN_PRUNED_DOCUMENTS else 1
    return pipeline.replace_options(
        drop_stop_words=True, min_df=max(min_df, pipeline.options.min_df)
    )


def _record_topics(pipeline: PagePipeline) -> Call[Topics]:
    count = min(pipeline.options.topic_count, *pipeline.counts.value.counts.shape)
    return pipeline.counts.pipe(fit_topics, topic_count=count).assign_to("topics")


def _describe_model(pipeline: PagePipeline) -> list[Block]:
    document_count, term_count = pipeline.counts.value.counts.shape
    noun = "passage" if pipeline.has_text and pipeline.options.cut != "none" else "document"
    note = Text(
        f"NMF of the tf-idf of {format_count(document_count, noun)} × "
        f"{format_count(term_count, 'term')}, without stop words and with a df of at least "
        f"{pipeline.options.min_df}."
    )
    return [*controls.build_language_hint(pipeline), note]


def _select_topic(index: int) -> Changes:
    return {"topic": index + 1, "typical": 1, "reader_page": 0}


def _get_topic(pipeline: PagePipeline) -> int:
    return min(pipeline.options.topic, len(_record_topics(pipeline).value.term_weights))


def _build_typical_documents(pipeline: PagePipeline) -> list[Block]:
    """The selected topic's documents, beside the reader with the topic's top terms marked."""
    if not pipeline.has_text:
        return []
    topics, topic = _record_topics(pipeline), _get_topic(pipeline)
    ranking = (
        topics.pipe(Topics.rank_documents, topic)
        .pipe(describe_neighbours, pipeline.corpus, "")
        .value
    )
    index = min(pipeline.options.typical, len(ranking)) - 1
    table = Table(
        "typical",
        ranking,
        3,
        index,
        lambda row: {"typical": row + 1, "reader_page": 0},
        10,
        pipeline.corpus.value,
    )
    query = join_terms(list(topics.value.list_top_terms(topic).index))
    reader = build_reader(pipeline, pipeline.document_names.index(ranking.index[index]), query)
    heading = Text(f"Most typical of topic {topic}", "heading")
    link = [Link("Search for its top terms", "search", {"queries": query})] if query else []
    return [Columns([[heading, table, *link], reader])]


def build_topics_panel(pipeline: PagePipeline) -> Panel:
    pipeline = _prepare_pipeline(pipeline)
    topics, topic = _record_topics(pipeline), _get_topic(pipeline)
    result = topics.pipe(Topics.tabulate_topics)
    bars = svg.render_bars(
        topics.value.list_top_terms(topic, 14), f"The top terms of topic {topic}"
    )
    return Panel(
        result,
        Table("topics", result.value, 3, topic - 1, _select_topic),
        f"{format_count(len(result.value), 'topic')}. Click one for its terms and its passages.",
        table=Markup("topic-terms", [bars]),
        widths=(3, 2),
        notes=_describe_model(pipeline),
        details=_build_typical_documents(pipeline),
    )


def build_shares_panel(pipeline: PagePipeline) -> Panel:
    pipeline = _prepare_pipeline(pipeline)
    topics = _record_topics(pipeline)
    by = get_group_column(pipeline, False) if pipeline.has_text else None
    result = topics.pipe(Topics.compute_shares, by)
    shares, terms = result.value, topics.pipe(Topics.tabulate_topics, 3).value["top terms"]
    step = -(-len(shares) // MAX_SHOWN_GROUPS)
    labels = [f"{topic}. {text}" for topic, text in terms.items()]
    figure = search_charts.plot_shares(shares[::step], labels)
    unit = f"value of “{by}”" if by else "document"
    summary = f"Each column is one {unit}, and its shares add up to 100%."
    if len(shares) > 2 and (by is None or parse_axis_values(shares.index.tolist()) is not None):
        summary = describe_share_changes(shares, terms)
    if omits_unlabelled_group(shares.index):
        summary += f" Documents with no “{by}” are not drawn. The download has them."
    notes = [Text(f"One column in {step} is drawn.")] if step > 1 else []
    return Panel(
        result,
        Chart("shares", figure, 380, lambda cell: _select_topic(int(cell.split(",")[0]))),
        summary,
        notes=[*notes, *_describe_model(pipeline)],
        details=_build_typical_documents(pipeline),
        downloads=[
            Download.from_frame(
                "topic-shares", lambda: shares.set_axis(labels, axis=1), "Shares as CSV"
            )
        ],
    )


def build_factors_panel(pipeline: PagePipeline) -> Panel:
    pipeline = _prepare_pipeline(pipeline)
    settings, topics = pipeline.options, _record_topics(pipeline)
    left, right = topics.pipe(select_factor_excerpts).value
    row = min(settings.typical, len(left)) - 1
    column = int((right.columns == settings.term).argmax())
    document, term = left.index[row], right.columns[column]
    topic = _get_topic(pipeline) - 1

    def select_document(cell: str) -> Changes:
        row, topic = map(int, cell.split(","))
        return {"typical": row + 1, "topic": topic + 1}

    def select_term(cell: str) -> Changes:
        topic, column = map(int, cell.split(","))
        return {"term": right.columns[column], "topic": topic + 1}

    factors: list[list[Block]] = [
        [
            Text("W: documents × topics", "heading"),
            Markup(
                "factor-w",
                [html.render_shaded_table(left.round(2), "W", (row, topic))],
                select_document,
            ),
        ],
        [
            Text("× H: topics × terms", "heading"),
            Markup(
                "factor-h",
                [html.render_shaded_table(right.round(2), "H", (topic, column))],
                select_term,
            ),
        ],
    ]
    panel = Panel(
        [topics.get_attribute(name) for name in ("document_weights", "term_weights")],
        Columns(factors),
        "A document's row of W times a term's column of H comes close to that term's tf-idf "
        "weight. Shown: two documents and two terms for each topic.",
        Derivation(
            format_product_derivation(topics.value, document, term), f"“{term}” in {document}"
        ),
        notes=_describe_model(pipeline),
    )

    def tabulate_documents() -> pd.DataFrame:
        weights = topics.value.document_weights
        return append_metadata(weights, pipeline.corpus.value) if pipeline.has_text else weights

    downloads = [
        Download.from_frame("document-weights", tabulate_documents, "All of W"),
        Download.from_frame("term-weights", lambda: topics.value.term_weights.T, "All of H"),
    ]
    return replace(panel, downloads=downloads)


def _build_controls(pipeline: PagePipeline) -> list[Block]:
    blocks = [
        Control("topic_count", 150, side_effects=_select_topic(0)),
        *controls.build_terms_menu(pipeline, excluded=["drop_stop_words"]),
    ]
    if pipeline.options.view == "shares" and pipeline.has_text:
        blocks.append(
            controls.build_group_column_picker(_prepare_pipeline(pipeline), "Plot by", False)
        )
    return blocks


PAGE = Page(
    "topics",
    "Topics",
    "What is it about?",
    [
        View("topics", "Topics", build_topics_panel, _build_controls),
        View("shares", "Rise and fall", build_shares_panel, _build_controls),
        View("factors", "As matrices", build_factors_panel, _build_controls),
    ],
    {
        "topics": build_topics_panel,
        "topic-shares": build_shares_panel,
        "factors": build_factors_panel,
    },
    default_sample="inaugural",
)
