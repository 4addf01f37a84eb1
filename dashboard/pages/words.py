"""/words: clouds, Zipf's law and keywords."""

from dataclasses import replace
from itertools import batched

import pandas as pd

from wordlab.core import InputError, TermMatrix, keywords, rank_terms
from wordlab.core.calls import Call
from wordlab.core.explain.association import describe_significance
from wordlab.core.explain.vectors import format_word_derivation
from wordlab.core.formatting import format_count, format_list, format_number, format_percent
from wordlab.core.options import MAX_INTEGER
from wordlab.core.text.languages import LANGUAGES
from wordlab.core.text.tokenizers import list_spellings
from wordlab.core.vectors.statistics import compute_df_fractions, measure_skew, tabulate_term

from .. import association_views, controls
from ..figures import charts, svg
from ..figures.markup import render_derivation
from ..figures.word_cloud import lay_out_cloud
from ..groups import build_groups_controls
from ..panel import (
    Action,
    Block,
    Chart,
    Columns,
    Control,
    Derivation,
    Download,
    Markup,
    Page,
    Panel,
    Row,
    Table,
    Text,
    View,
    catch_input_errors,
)
from ..selection import get_hidden_words, get_label_column, list_labels
from ..state.settings import Changes, PagePipeline

MAX_CLOUDS, MAX_SMALL_CLOUD_WORDS = 6, 50


def _select_term(term: str) -> Changes:
    return {"term": term}


def _get_selected_row(pipeline: PagePipeline) -> int | None:
    return pipeline.get_row(pipeline.options.document) if pipeline.options.document else None


def _record_top_terms(pipeline: PagePipeline, row: int | None) -> Call[pd.Series]:
    settings, hidden = pipeline.options, get_hidden_words(pipeline)
    if hidden and pipeline.has_text and settings.added_stop_words:  # these may be phrases
        pipeline, hidden = pipeline.replace_options(drop_stop_words=True), ()
    matrix = pipeline.weights if settings.size_by == "tfidf" else pipeline.counts
    return matrix.pipe(TermMatrix.top_terms, settings.cloud_words, document=row, hide=hidden)


def _build_cloud(pipeline: PagePipeline, row: int | None, name: str, aspect: float) -> Markup:
    top_terms = _record_top_terms(pipeline, row)
    matrix = top_terms.args[0]
    if not top_terms.value.empty:
        words = top_terms.pipe(lay_out_cloud, aspect).value
        fractions = matrix.pipe(compute_df_fractions, top_terms).value
        return Markup(
            name, [svg.render_cloud(words, aspect, fractions, pipeline.options.term)], _select_term
        )
    if pipeline.options.size_by == "tfidf":
        raise InputError("Every weight here is 0, as for terms in every document. Size by counts.")
    if len(_record_top_terms(pipeline.replace_options(cloud_stop_words=True), row).value):
        raise InputError("There are only stop words here. Switch on “Stop words”.")
    raise InputError("This document has no terms left to draw.")


def build_cloud_figure(pipeline: PagePipeline) -> Panel:
    settings, row = pipeline.options, _get_selected_row(pipeline)
    figure, result = _build_cloud(pipeline, row, "cloud", 1.8), _record_top_terms(pipeline, row)
    top = result.value
    all_terms = _record_top_terms(pipeline.replace_options(cloud_words=MAX_INTEGER), row)
    location = "the corpus" if row is None else f"“{pipeline.document_names[row]}”"
    measure = "count" if settings.size_by == "counts" else settings.weighting.formula
    hidden = (
        f"; {LANGUAGES[settings.language].name} stop words are hidden"
        if get_hidden_words(pipeline)
        else ""
    )
    return Panel(
        result,
        figure,
        f"In {location}, “{top.index[0]}” leads with {format_number(top.iloc[0], 4)}. "
        f"Words are sized by {measure}{hidden}.",
        downloads=[
            Download.from_frame(
                "top-terms", lambda: all_terms.value.convert_dtypes().to_frame(measure)
            )
        ],
    )


def build_lesson_cloud(pipeline: PagePipeline) -> Panel:
    panel = build_cloud_figure(pipeline)
    weights = pipeline.weights
    row = _get_selected_row(pipeline)
    previews = weights.pipe(_render_word_previews, row, list(panel.result.value.index)).value
    term = pipeline.options.term if pipeline.options.term in previews else next(iter(previews))
    derivation = Derivation(
        [format_word_derivation(weights.value, row, term)], "", "cloud", previews
    )
    return replace(panel, summary="", derivation=derivation, notes=[Text(svg.CLOUD_LEGEND)])


def _render_word_previews(weights: TermMatrix, row: int | None, terms: list[str]) -> dict[str, str]:
    return {term: render_derivation([format_word_derivation(weights, row, term)]) for term in terms}


def build_cloud_panel(pipeline: PagePipeline) -> Panel:
    panel = build_cloud_figure(pipeline)
    bars = svg.render_bars(panel.result.value.head(17), "The top terms", pipeline.options.term)
    profile = _build_term_profile(pipeline)
    back = Action("Back to the top terms", {"term": ""})
    return replace(
        panel,
        summary=f"{panel.summary} Click a word for more.",
        notes=[
            *controls.build_language_hint(pipeline),
            Text(f"{svg.CLOUD_LEGEND} The language is under Terms."),
        ],
        table=Columns([[*profile, back]]) if profile else Markup("top-terms", [bars], _select_term),
        widths=(2, 1),
        details=_build_term_contexts(pipeline),
    )


def _get_compared_numbers(pipeline: PagePipeline) -> list[int]:
    count = len(pipeline.document_names)
    numbers = [number for number in pipeline.options.documents if number <= count]
    return numbers[:MAX_CLOUDS] or list(range(1, min(count, 3) + 1))


def build_comparison_panel(pipeline: PagePipeline) -> Panel:
    names, numbers = pipeline.document_names, _get_compared_numbers(pipeline)
    small = pipeline.replace_options(
        cloud_words=min(pipeline.options.cloud_words, MAX_SMALL_CLOUD_WORDS)
    )

    def build_column(number: int) -> list[Block]:
        cloud = catch_input_errors(
            lambda: [_build_cloud(small, number - 1, f"cloud-{number}", 1.2)]
        )
        return [Text(names[number - 1], "heading"), *cloud]

    widths = [1] * max(min(len(numbers), 3), 2)
    first, *rest = (
        Columns(list(map(build_column, batch)), widths)
        for batch in batched(numbers, 3, strict=False)
    )
    note = (
        f"Each cloud has its own scale and at most {MAX_SMALL_CLOUD_WORDS} words. A letter's area "
        f"shows value. {svg.CLOUD_LEGEND}"
    )
    return Panel(
        [_record_top_terms(small, number - 1) for number in numbers],
        first,
        notes=[*rest, Text(note)],
        details=_build_term_details(pipeline),
    )


def build_zipf_panel(pipeline: PagePipeline) -> Panel:
    result = pipeline.counts.pipe(rank_terms)
    ranks, (top_fraction, singleton_fraction) = result.value, result.pipe(measure_skew, 10).value
    return Panel(
        result,
        Chart("zipf", charts.plot_zipf(ranks)),
        f"The {format_count(min(10, len(ranks)), 'commonest term')} make up "
        f"{format_percent(top_fraction)} of the text, while {format_percent(singleton_fraction)} "
        f"of the {format_count(len(ranks), 'term')} occur only once.",
        downloads=[Download.from_frame("ranks", lambda: ranks)],
    )


def _get_group(pipeline: PagePipeline) -> tuple[str, str | None]:
    """Return a label and its metadata column or, without metadata, a document's name and None."""
    if column := get_label_column(pipeline):
        labels, label = list_labels(pipeline), pipeline.options.label_value
        return label if label in labels else labels[0], column
    return pipeline.document_names[pipeline.get_row(pipeline.options.document)], None


def build_keywords_panel(pipeline: PagePipeline) -> Panel:
    label, column = _get_group(pipeline)
    group = pipeline.counts.pipe(TermMatrix.match_label, label, column=column).assign_to("group")
    result = pipeline.counts.pipe(keywords, group, len(pipeline.counts.value.terms))
    table = result.value
    if table.empty:
        raise InputError("No term is used more here than in the rest.")
    bars = svg.render_bars(table["G²"].head(15), "Keywords by G²", pipeline.options.term, 560)
    return Panel(
        result,
        Markup("keywords", [bars], _select_term),
        f"“{label}” stands out by {format_list([f'“{term}”' for term in table.index[:3]])}. "
        "Dunning's G² = 2 Σ observed × ln(observed / expected) is large when chance cannot "
        f"explain the gap.{describe_significance(table['G²'], len(pipeline.counts.value.terms))}",
        table=Table("keyword-rates", table, digits=3, page_size=40),
        widths=(1, 1),
        details=_build_term_details(pipeline),
    )


def _find_term(pipeline: PagePipeline) -> str:
    """Return the selected or typed term as the matrix spells it, or "" if it has no such term."""
    typed, terms = pipeline.options.term, pipeline.counts.value.terms
    return next((term for term in list_spellings(typed) if typed and term in terms), "")


def _build_term_profile(pipeline: PagePipeline) -> list[Block]:
    """The selected term's count, df and distribution over the documents."""
    term, typed = _find_term(pipeline), pipeline.options.term.strip()
    if not term:
        hint = Text(
            f"“{typed}” is not one of the terms. Search also finds phrases and patterns.", "hint"
        )
        return [hint, controls.build_search_link(typed)] if typed and pipeline.has_text else []
    distribution = pipeline.counts.pipe(tabulate_term, term).value
    values = pipeline.weights.pipe(TermMatrix.term_table).value.loc[term].to_dict()
    count, df, idf = (format_number(values[name]) for name in ("count", "df", "idf"))
    document_count = format_count(pipeline.counts.value.document_count, "document")
    bars = svg.render_bars(distribution["count"].head(10), "The documents that use it most")
    return [
        Derivation([f"count = {count}, df = {df} of {document_count}, idf = {idf}"], f"“{term}”"),
        Markup("spread", [bars]),
        Download.from_frame("spread", lambda: distribution),
    ]


def _build_term_contexts(pipeline: PagePipeline) -> list[Block]:
    return controls.build_contexts(pipeline, term) if (term := _find_term(pipeline)) else []


def _build_term_details(pipeline: PagePipeline) -> list[Block]:
    if not _find_term(pipeline):
        return []
    return [Columns([_build_term_profile(pipeline), _build_term_contexts(pipeline)], (1, 2))]


def _build_sizing_controls(pipeline: PagePipeline) -> list[Block]:
    settings = pipeline.options
    blocks: list[Block] = [
        Control("size_by", is_segmented=True),
        *controls.build_terms_menu(pipeline),
    ]
    if settings.size_by == "tfidf":
        return [*blocks, controls.build_weighting_menu("size_by")]
    return (
        blocks
        if settings.drop_stop_words
        else [*blocks, Control("cloud_stop_words", label="Stop words")]
    )


def _build_cloud_controls(pipeline: PagePipeline) -> list[Block]:
    picker = controls.build_document_picker(
        pipeline, _get_selected_row(pipeline), width=160, offers_all=True
    )
    return [*_build_sizing_controls(pipeline), picker, Control("term", 130, hides_label=True)]


def _build_comparison_controls(pipeline: PagePipeline) -> list[Block]:
    names, numbers = dict(enumerate(pipeline.document_names, 1)), _get_compared_numbers(pipeline)
    label = f"Documents: {len(numbers)} of {len(names):,} are shown, and {MAX_CLOUDS} at most"
    return [
        *_build_sizing_controls(pipeline),
        Row([Control("documents", None, numbers, label, names)]),
    ]


def _build_keywords_controls(pipeline: PagePipeline) -> list[Block]:
    label, column = _get_group(pipeline)
    if column:
        labels = {label: label for label in list_labels(pipeline)}
        pickers = [
            controls.build_label_picker(pipeline, "Groups by"),
            Control("label_value", 260, label, "Group", labels),
        ]
    else:
        pickers = [
            controls.build_document_picker(pipeline, pipeline.get_row(pipeline.options.document))
        ]
    return [*controls.build_terms_menu(pipeline), Row(pickers)]


PAGE = Page(
    "words",
    "Words",
    "Which words stand out?",
    [
        View("cloud", "Cloud", build_cloud_panel, _build_cloud_controls),
        View("beside", "Side by side", build_comparison_panel, _build_comparison_controls),
        View("zipf", "Zipf", build_zipf_panel, controls.build_terms_menu),
        View("keywords", "Keywords", build_keywords_panel, _build_keywords_controls),
        View(
            "compare",
            "Two groups",
            association_views.build_groups_panel,
            build_groups_controls,
        ),
        View(
            "phrases",
            "Phrases",
            association_views.build_phrases_panel,
            association_views.build_phrases_controls,
        ),
    ],
    {"cloud": build_lesson_cloud, "zipf": build_zipf_panel},
)
