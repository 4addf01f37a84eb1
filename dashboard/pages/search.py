"""/search: a query's matches in context, its trend, and its collocates."""

from bisect import bisect_left, bisect_right

from wordlab.core import InputError, TermMatrix, build_concordance, compute_trend, count_collocates
from wordlab.core.explain.association import format_association_derivation, tabulate_contingency
from wordlab.core.formatting import format_count, format_list, format_number, format_ties
from wordlab.core.search.collocations import Associations, select_matches_near
from wordlab.core.search.concordance import select_matches, tabulate_matches
from wordlab.core.search.neighbours import append_metadata
from wordlab.core.search.queries import (
    Matches,
    count_clitic_forms,
    count_matching_documents,
    find_matches,
    quote_query,
    split_queries,
)
from wordlab.core.search.trends import (
    ALONG_TEXT,
    compute_dispersion,
    find_peak,
    group_tokens,
    pivot_trend,
)
from wordlab.core.text.corpus import NO_LABEL
from wordlab.core.text.periods import omits_unlabelled_group
from wordlab.core.vectors.association import ASSOCIATION_MEASURES

from .. import controls, retrieval_view
from ..figures import html, search_charts
from ..panel import (
    Action,
    Block,
    Chart,
    Columns,
    Control,
    Derivation,
    Download,
    Markup,
    Menu,
    Page,
    Panel,
    Row,
    Table,
    Text,
    View,
)
from ..reader import build_reader
from ..selection import get_group_column, get_stop_words
from ..state.settings import Changes, PagePipeline

PAGE_SIZE = 50
CONTEXT_SIZE = 7
MIN_PEAK_COUNT = 5  # a rate from fewer matches says little
NEW_MATCHES = {"match_page": 1, "match": 0, "reader_page": 0}


def _get_queries(pipeline: PagePipeline) -> list[str]:
    """Return the typed queries or, as an example, the most frequent word that is no stop word."""
    if queries := split_queries(pipeline.options.queries):
        return queries
    counts = pipeline.replace_options(stem=False, lemmatize=False, longest=1).counts
    top_terms = counts.pipe(TermMatrix.top_terms, 1, hide=pipeline.stop_list).value
    if top_terms.empty:
        raise InputError("Type a word to search for.")
    return list(top_terms.index)


def _get_group(pipeline: PagePipeline) -> dict[str, str | None]:
    """Return the keywords `by` and `group` for the selected group, if the corpus has it."""
    by, group = get_group_column(pipeline), pipeline.options.match_group
    has_group = group and group in pipeline.tokens.pipe(group_tokens, by).value.labels
    return {"by": by, "group": group} if has_group else {}


def _describe_counts(pipeline: PagePipeline) -> str:
    def describe_query(query: str) -> str:
        matches = pipeline.tokens.pipe(find_matches, query).value
        text = f"{len(matches.starts):,} of {quote_query(query)}"
        count = count_matching_documents(pipeline.tokens.value, matches)
        is_informative = count and len(pipeline.document_names) > 1
        return f"{text} (in {format_count(count, 'document')})" if is_informative else text

    counts = list(map(describe_query, _get_queries(pipeline)))
    example = "" if pipeline.options.queries.strip() else " That is an example: type your own."
    clitics = [
        f"{count:,} of “{form}”"
        for query in _get_queries(pipeline)
        for form, count in pipeline.tokens.pipe(count_clitic_forms, query).value.items()
    ]
    others = f" Other words, which * would find too: {format_list(clitics, 3)}." if clitics else ""
    return f"Matches in the corpus: {format_list(counts, 8)}.{others}{example}"


def _build_matches(
    pipeline: PagePipeline, query: str, matches: Matches, exports_all: bool = False
) -> Block:
    """One page of `matches`, beside the reader. `exports_all` downloads every match of `query`."""
    all_matches = pipeline.tokens.pipe(find_matches, query).value
    if not len(matches.starts):
        if len(all_matches.starts):
            return Text("There is no match in this group.", "hint")
        return Text(
            "Nothing matches. A query matches whole words in one sentence: * stands for any "
            "letters, ? for one, and | means or. Put a phrase in quotation marks to ignore its "
            "punctuation.",
            "hint",
        )
    tokens, exported = pipeline.tokens.value, all_matches if exports_all else matches
    is_complete = len(exported.starts) == len(all_matches.starts)
    page, pager = controls.build_pager(
        pipeline, "match_page", len(matches.starts), PAGE_SIZE, "Matches"
    )
    visible = Matches(*(positions[page.start : page.stop] for positions in matches))
    starts, selected = visible.starts.tolist(), pipeline.options.match - 1
    index = starts.index(selected) if selected in starts else 0
    markup = html.render_concordance(tabulate_matches(tokens, visible, CONTEXT_SIZE), index)
    lines: list[Block] = [
        Markup(
            "matches", [markup], lambda line: {"match": starts[int(line)] + 1, "reader_page": 0}
        ),
        Row(
            [
                *pager,
                Download.from_frame(
                    "matches",
                    lambda: append_metadata(
                        tabulate_matches(tokens, exported, CONTEXT_SIZE), tokens.corpus
                    ),
                    f"{'Every match' if is_complete else 'The selected matches'} as CSV",
                ),
            ]
        ),
    ]
    row = int(tokens.find_documents(visible.starts)[index])
    return Columns([lines, build_reader(pipeline, row, query, starts[index])], (3, 2))


def _describe_filter(pipeline: PagePipeline, match_count: int) -> list[Block]:
    if not (group := _get_group(pipeline)):
        return []
    sentence = Text(f"{match_count:,} in “{group['group']}”.", "summary")
    return [Row([sentence, Action("Show all", NEW_MATCHES | {"match_group": ""})])]


def build_concordance_panel(pipeline: PagePipeline) -> Panel:
    query = "|".join(_get_queries(pipeline))
    options = {"order": pipeline.options.match_order} | _get_group(pipeline)
    matches = pipeline.tokens.pipe(select_matches, query, **options).value
    page = controls.build_pager(pipeline, "match_page", len(matches.starts), PAGE_SIZE)[0]
    blocks = [
        Text(_describe_counts(pipeline), "summary"),
        *_describe_filter(pipeline, len(matches.starts)),
        _build_matches(pipeline, query, matches),
    ]
    result = pipeline.tokens.pipe(
        build_concordance, query, **options, start=page.start, max_count=PAGE_SIZE
    )
    return Panel(result, Columns([blocks]))


def build_trend_panel(pipeline: PagePipeline) -> Panel:
    settings, queries, by = pipeline.options, _get_queries(pipeline), get_group_column(pipeline)
    result = pipeline.tokens.pipe(compute_trend, queries, by=by)
    rates = result.pipe(pivot_trend, settings.first_group, settings.last_group).value
    peak = find_peak(rates)
    group = settings.match_group if settings.match_group in rates.index else peak
    lines = [
        f"{quote_query(query)}: 1,000,000 × {count:,} / {word_count:,} = {format_number(rate, 5)}"
        for _, query, count, word_count, rate in result.value[
            result.value["group"] == group
        ].itertuples(index=False)
    ]
    summary = _describe_counts(pipeline)
    if rates[queries[0]].fillna(0)[peak]:
        limits = (
            f"From {rates.index[0]} to {rates.index[-1]}, "
            if settings.first_group or settings.last_group
            else ""
        )
        ties = format_ties(int((rates[queries[0]] == rates[queries[0]][peak]).sum()) - 1)
        count = result.value["count"][result.value["group"] == peak].iloc[0]
        caveat = f", though only {format_count(count, 'time')}" if count < MIN_PEAK_COUNT else ""
        if rates[queries[0]].get(NO_LABEL, 0) > rates[queries[0]][peak]:
            caveat += f" (apart from the documents with no “{by}”)"
        summary += f" {limits}{quote_query(queries[0])} is used most in {peak}{ties}{caveat}."
        summary += " Click a point for its matches."
    if omits_unlabelled_group(rates.index):
        count = result.value["count"][result.value["group"] == NO_LABEL].sum()
        summary += f" Not drawn, since their documents have no “{by}”: {count:,} of the matches."
    query, dispersion = "|".join(queries), pipeline.tokens.pipe(compute_dispersion, queries).value
    matches = pipeline.tokens.pipe(select_matches, query, by=by, group=group).value

    def select_point(index: str) -> Changes:
        return NEW_MATCHES | {"match_group": rates.index[int(index)]}

    def select_bin(cell: str) -> Changes:
        row, column = map(int, cell.split(","))
        own, starts = (
            pipeline.tokens.pipe(find_matches, text).value.starts for text in (queries[row], query)
        )
        position = own[min(bisect_left(own, dispersion.columns[column]), len(own) - 1)]
        index = max(bisect_right(starts, position) - 1, 0)
        changes = {"view": "concordance", "match_order": "position", "match_group": ""}
        return (
            NEW_MATCHES
            | changes
            | {"match_page": index // PAGE_SIZE + 1, "match": int(starts[index]) + 1}
        )

    figure = search_charts.plot_trend(rates, by if by != ALONG_TEXT else None)
    return Panel(
        result,
        Chart("trend", figure, 270, select_point),
        summary,
        Derivation(lines, f"Per million words in {group}"),
        details=[
            _build_matches(pipeline, query, matches, exports_all=True),
            Text("Where the matches lie, from the start of the corpus to its end."),
            Chart(
                "dispersion",
                search_charts.plot_dispersion(dispersion),
                70 + 30 * len(queries),
                select_bin,
            ),
        ],
        downloads=[Download.from_frame("trend", lambda: result.value, "Trend as CSV")],
    )


def build_collocates_panel(pipeline: PagePipeline) -> Panel:
    settings, query = pipeline.options, "|".join(_get_queries(pipeline))
    tables = pipeline.tokens.pipe(
        count_collocates, query, window_size=settings.window_size
    ).assign_to("collocates")
    result = tables.pipe(
        Associations.rank_items, settings.association, hide=get_stop_words(pipeline)
    )
    ranking = result.value
    if ranking.empty:
        raise InputError(
            f"{_describe_counts(pipeline)} No word is near them three times, and more than chance "
            "predicts."
        )
    term = settings.collocate if settings.collocate in ranking.index else ranking.index[0]
    table = tables.value.get_table(term)
    cells = tabulate_contingency(table, ("inside a window", "outside"), term)
    matches = pipeline.tokens.pipe(select_matches_near, query, term, settings.window_size).value
    return Panel(
        result,
        Table(
            "collocates",
            ranking,
            5,
            int((ranking.index == term).argmax()),
            lambda row: NEW_MATCHES | {"collocate": ranking.index[row]},
            40,
        ),
        f"By {ASSOCIATION_MEASURES[settings.association]}, {quote_query(query)} goes most with "
        f"{format_list([f'“{word}”' for word in ranking.index[:3]])}, within "
        f"{format_count(settings.window_size, 'word')}.",
        Derivation(format_association_derivation(table, settings.association), f"“{term}”"),
        Table("contingency", cells, 6),
        widths=(2, 3),
        details=[_build_matches(pipeline, query, matches)],
    )


def _build_search_box() -> Control:
    return Control(
        "queries",
        300,
        side_effects=NEW_MATCHES | {"match_group": "", "collocate": ""},
        hides_label=True,
    )


def _build_grouping_controls(pipeline: PagePipeline, *settings: str) -> list[Block]:
    by = get_group_column(pipeline)
    labels = pipeline.tokens.pipe(group_tokens, by).value.labels
    choices = {"": "any"} | dict(zip(labels, labels, strict=True))
    values = {
        name: value if (value := getattr(pipeline.options, name)) in choices else ""
        for name in settings
    }
    return [
        Control(name, 260, value, choices=choices, side_effects=NEW_MATCHES)
        for name, value in values.items()
    ]


def _build_concordance_controls(pipeline: PagePipeline) -> list[Block]:
    def build_filter() -> list[Block]:
        return [
            controls.build_group_column_picker(pipeline, "Filter by", True),
            *_build_grouping_controls(pipeline, "match_group"),
        ]

    order = Control("match_order", 180, side_effects=NEW_MATCHES, hides_label=True)
    language = Control("language", 130, hides_label=True)
    return [_build_search_box(), order, Menu("Filter", "match-filter", build_filter), language]


def _build_trend_controls(pipeline: PagePipeline) -> list[Block]:
    limits = Menu(
        "Range", "range", lambda: _build_grouping_controls(pipeline, "first_group", "last_group")
    )
    return [
        _build_search_box(),
        controls.build_group_column_picker(pipeline, "", True),
        *controls.build_period_picker(pipeline, 135, hides_label=True),
        limits,
    ]


def _build_collocates_controls(_: PagePipeline) -> list[Block]:
    return [
        _build_search_box(),
        Row(
            [Control("association", 210), Control("window_size", 170), Control("cloud_stop_words")]
        ),
    ]


PAGE = Page(
    "search",
    "Search",
    "Where is a word used?",
    [
        View("concordance", "Concordance", build_concordance_panel, _build_concordance_controls),
        View("trend", "Trend", build_trend_panel, _build_trend_controls),
        View("collocates", "Collocates", build_collocates_panel, _build_collocates_controls),
        View(
            "ranking",
            "Ranking",
            retrieval_view.build_ranking_panel,
            retrieval_view.build_ranking_controls,
        ),
    ],
    {
        "concordance": build_concordance_panel,
        "collocates": build_collocates_panel,
        "ranking": retrieval_view.build_ranking_panel,
    },
)
