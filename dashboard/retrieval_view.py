"""The view of /search that ranks documents for a query, by BM25 or by tf-idf cosine."""

from collections.abc import Sequence
from itertools import product

from wordlab.core import InputError, TermMatrix, VectorPair, score_bm25
from wordlab.core.explain import retrieval
from wordlab.core.explain.applied_quantities import define_bm25
from wordlab.core.explain.quantities import define_query_cosine
from wordlab.core.formatting import format_count, format_list, format_number, format_ties
from wordlab.core.vectors.retrieval import QueryStatistics

from . import controls
from .figures import html, markup
from .panel import Block, Control, Download, Markup, Menu, Panel, Slider, Table, Text
from .reader import build_reader_menu
from .selection import describe_weighting, get_displayed_matrix, get_displayed_weighting
from .state.settings import PagePipeline

RANKING_SIZE = 9
BM25_FORMULA = "BM25 = Σ idf × tf / (tf + K), with K = k₁ (1 − b + b × length / mean length)."


def _get_query(pipeline: PagePipeline) -> str:
    return pipeline.options.queries.strip() or pipeline.counts.pipe(retrieval.suggest_query).value


def _render_frame(contributions: TermMatrix, selected_row: int, lines: list[str]) -> markup.Html:
    rows, table = retrieval.tabulate_contributions(contributions, RANKING_SIZE)
    scores, best = contributions.counts.sum(axis=1), table.iloc[0].iloc[0]
    ties = format_ties(int((scores >= best * (1 - 1e-9)).sum()) - 1)
    summary = f"“{table.index[0]}” ranks first{ties}, with {format_number(best, 4)}."
    explanation = [
        markup.render_message(summary, "summary"),
        markup.render_derivation(lines, contributions.names[selected_row]),
    ]
    index = rows.index(selected_row) if selected_row in rows else -1
    return markup.render_columns(
        html.render_plain_table(table, "The best documents", index, 4, rows), explanation
    )


def _select_row(contributions: TermMatrix, number: int) -> int:
    """Return the index of the document with `number` if it scores, or else of the best."""
    scores = contributions.counts.sum(axis=1)
    return number - 1 if 0 < number <= len(scores) and scores[number - 1] else int(scores.argmax())


def _render_bm25_frames(
    stats: QueryStatistics, number: int, k1s: Sequence[float], bs: Sequence[float]
) -> list[markup.Html]:
    frames = []
    for k1, b in product(k1s, bs):
        contributions = stats.compute_contributions(k1, b)
        row = _select_row(contributions, number)
        frames.append(
            _render_frame(contributions, row, retrieval.format_bm25_derivation(stats, row, k1, b))
        )
    return frames


def build_ranking_panel(pipeline: PagePipeline) -> Panel:
    settings = pipeline.options
    text = _get_query(pipeline)
    uses_bm25 = pipeline.options.ranking == "bm25"
    matrix = pipeline.counts if uses_bm25 else get_displayed_matrix(pipeline)
    query = pipeline.record_query(text, matrix)
    if "*" in text:
        raise InputError(
            "A ranking takes whole words, with no *. Type each form, or use stems under Terms."
        )
    if not query.value.counts.nnz:
        raise InputError("None of those words is a term of this corpus.")
    if uses_bm25:
        stats = matrix.pipe(QueryStatistics.from_query, query)
        contributions = stats.value.compute_contributions(settings.k1, settings.b)
        result = matrix.pipe(score_bm25, query, **settings.select_fields("k1", "b"))
    else:
        contributions = matrix.pipe(retrieval.compute_cosine_contributions, query).value
        result = matrix.pipe(TermMatrix.nearest_to, query, k=len(matrix.value.names))
    if not contributions.counts.count_nonzero():
        raise InputError("No document scores above 0: a term in every document has idf 0.")

    row, sliders = _select_row(contributions, settings.document), []
    name = contributions.names[row]
    if uses_bm25:
        sliders = [Slider.from_setting(settings, setting) for setting in ("k1", "b")]
        frames = stats.pipe(
            _render_bm25_frames, settings.document, *(s.values for s in sliders)
        ).value
        quantity = define_bm25(row, text, f"the BM25 score of {name}")
    else:
        dot, norms, _, cosine, *_ = VectorPair.from_matrix(
            matrix.value, query.value, row
        ).format_derivation()
        frames = [_render_frame(contributions, row, [dot, norms, cosine])]
        quantity = define_query_cosine(row, text, f"the cosine of the query and {name}")
    rows, table = retrieval.tabulate_contributions(contributions, len(contributions.names))
    whole = Table(
        "whole-ranking", table, 6, rows.index(row), lambda i: {"document": rows[i] + 1}, 20
    )
    terms = format_list([f"“{term}”" for term in contributions.terms])
    missing = [
        f"“{word}”"
        for word in text.replace(",", " ").split()[:50]
        if not pipeline.record_query(word, matrix).value.counts.nnz
    ]
    note = (
        f"The best {min(RANKING_SIZE, len(rows))} of {format_count(len(rows), 'document')} that "
        f"score for {terms}. {BM25_FORMULA if uses_bm25 else describe_weighting(pipeline)}"
    )
    return Panel(
        result,
        Markup("ranking", frames, lambda row: {"document": int(row) + 1}, sliders),
        notes=[
            Text(note),
            *(
                [Text(f"Left out, as no term of this corpus: {format_list(missing)}.", "hint")]
                if missing
                else []
            ),
        ],
        details=[
            *build_reader_menu(pipeline, row, list(contributions.terms)),
            Menu("The whole ranking", "all-ranks", lambda: [whole], True),
            Download.from_frame(whole.name, lambda: table),
        ],
        quantity=quantity,
        quantity_options={} if uses_bm25 else get_displayed_weighting(pipeline),
    )


def build_ranking_controls(pipeline: PagePipeline) -> list[Block]:
    box = Control(
        "queries",
        300,
        side_effects={"document": 0},
        hides_label=True,
        placeholder="Words to rank the documents by",
    )
    row: list[Block] = [Control("ranking", is_segmented=True), *controls.build_terms_menu(pipeline)]
    row += [] if pipeline.options.ranking == "bm25" else [controls.build_weighting_menu()]
    return [box, *row]
