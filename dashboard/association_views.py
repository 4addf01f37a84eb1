"""The views of /words that rank by a contingency table: two groups, and recurring phrases."""

from wordlab.core import (
    InputError,
    build_concordance,
    compare_groups,
    count_collocations,
)
from wordlab.core.explain.association import (
    describe_significance,
    format_association_derivation,
    tabulate_contingency,
)
from wordlab.core.formatting import format_count, format_list, format_number
from wordlab.core.search.collocations import Associations
from wordlab.core.vectors.statistics import count_in_groups

from . import controls
from .figures import html, search_charts
from .groups import record_groups
from .panel import Block, Chart, Columns, Control, Derivation, Markup, Panel, Row, Table
from .selection import get_stop_words
from .state.settings import Changes, PagePipeline

MAX_PLOTTED_TERMS = 200
SMALL_CORPUS_TOKENS = 20_000  # below this, a phrase need occur only twice


def _quote_terms(terms: list[str]) -> str:
    return format_list([f"“{term}”" for term in terms]) or "no term"


def build_groups_panel(pipeline: PagePipeline) -> Panel:
    names, masks = zip(*record_groups(pipeline), strict=True)
    result = pipeline.counts.pipe(compare_groups, *masks)
    ranking, (first, second) = result.value, names
    index = int((ranking.index == pipeline.options.keyword).argmax())
    term, log_ratio = ranking.index[index], ranking["log ratio"]
    table = pipeline.counts.pipe(count_in_groups, *masks).value.select_items(
        pipeline.counts.value.find_column(term)
    )
    (first_count, second_count) = table.observed[:, 0].tolist()
    (first_size, second_size) = table.observed.sum(axis=1).tolist()
    rates = (
        f"({format_number(max(count, 0.5))} / {format_number(size)})"
        for count, size in ((first_count, first_size), (second_count, second_size))
    )
    lines = [
        *format_association_derivation(table, "log-likelihood"),
        f"log ratio = log₂({' / '.join(rates)}) = {format_number(log_ratio.iloc[index], 4)}",
    ]

    def select_term(row: int | str) -> Changes:
        return {"keyword": ranking.index[int(row)]}

    rows = [row for mask in masks for row in mask.value.nonzero()[0].tolist()]
    limit = (
        f" The {MAX_PLOTTED_TERMS} terms with the largest G² are drawn."
        if len(ranking) > MAX_PLOTTED_TERMS
        else ""
    )
    omitted_count = len(pipeline.document_names) - len(rows)
    if omitted_count:
        limit += f" In neither group: {format_count(omitted_count, 'document')}."
    titles = ["G²", *(f"per 1,000, {name}" for name in (first, second)), "log ratio"]
    return Panel(
        result,
        Columns(
            [
                [
                    Chart(
                        "rates",
                        search_charts.plot_rates(ranking.head(MAX_PLOTTED_TERMS), first, second),
                        380,
                        select_term,
                    )
                ],
                [Table("differences", ranking.set_axis(titles, axis=1), 3, index, select_term, 40)],
            ]
        ),
        f"“{first}” stands out by {_quote_terms(list(log_ratio.index[log_ratio > 0][:3]))}, and "
        f"“{second}” by {_quote_terms(list(log_ratio.index[log_ratio < 0][:3]))}."
        f"{describe_significance(ranking.iloc[:, 0], len(ranking))}{limit}",
        details=[
            Columns(
                [
                    [Derivation(lines, f"“{term}”")],
                    [Table("contingency", tabulate_contingency(table, (first, second), term), 6)],
                ]
            ),
            *controls.build_contexts(pipeline, term, rows),
        ],
    )


def build_phrases_panel(pipeline: PagePipeline) -> Panel:
    settings, tokens = pipeline.options, pipeline.tokens
    min_count = 2 if len(tokens.value) < SMALL_CORPUS_TOKENS else 5
    tables = tokens.pipe(count_collocations, settings.phrase_length, min_count=min_count).assign_to(
        "phrases"
    )
    result = tables.pipe(
        Associations.rank_items, settings.association, hide=get_stop_words(pipeline)
    )
    ranking = result.value
    if ranking.empty:
        raise InputError(
            f"No such phrase occurs {min_count} times. Try fewer words, or show stop words."
        )
    index = int((ranking.index == settings.phrase).argmax())
    phrase = ranking.index[index]
    table, (prefix, _, word) = tables.value.get_table(phrase), phrase.rpartition(" ")
    lines = tokens.pipe(build_concordance, phrase, max_count=10).value
    return Panel(
        result,
        Table("phrases", ranking, 5, index, lambda row: {"phrase": ranking.index[row]}, 40),
        f"{format_count(len(ranking), 'phrase')} with {min_count} occurrences or more, led by "
        f"{_quote_terms(list(ranking.index[:3]))}.",
        Derivation(format_association_derivation(table, settings.association), f"“{phrase}”"),
        Table(
            "contingency", tabulate_contingency(table, (f"after “{prefix}”", "elsewhere"), word), 6
        ),
        widths=(2, 3),
        details=[
            Markup("concordance", [html.render_concordance(lines)]),
            controls.build_search_link(phrase),
        ],
    )


def build_phrases_controls(_: PagePipeline) -> list[Block]:
    return [
        Row(
            [
                Control("phrase_length", 170),
                Control("association", 210),
                Control("cloud_stop_words"),
            ]
        )
    ]
