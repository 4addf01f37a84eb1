"""The controls, menus and blocks that several pages share."""

from collections.abc import Sequence

from wordlab.core import Corpus, Terms
from wordlab.core.formatting import format_list
from wordlab.core.options import BY_DOCUMENT, NAMED_WEIGHTINGS, SMOOTHERS
from wordlab.core.search.concordance import sample_contexts
from wordlab.core.search.trends import ALONG_TEXT
from wordlab.core.text.languages import LANGUAGES
from wordlab.core.text.periods import parse_date_columns
from wordlab.core.text.stop_lists import suggest_language

from .figures.html import render_concordance
from .panel import Action, Block, Control, Download, Link, Markup, Menu, Row, Text
from .selection import get_group_column, get_label_column, get_value_kind
from .state.settings import SPECS, TYPES, VALUE_KINDS, Changes, PagePipeline

TERM_SETTINGS = (
    ("stem", "lemmatize"),
    ("drop_stop_words",),
    ("punctuation_terms", "sklearn_tokens"),
    ("language", "longest"),
    ("min_df", "max_df"),
    ("added_stop_words", "kept_stop_words"),
)


def build_document_picker(
    pipeline: PagePipeline,
    row: int | None,
    setting: str = "document",
    label: str = "Document",
    width: int = 280,
    side_effects: Changes | None = None,
    offers_all: bool = False,
) -> Control:
    """Select a document by name. With `offers_all`, a `row` of None selects all of them."""
    choices = dict(enumerate(pipeline.document_names, 1))
    choices = {0: "All documents"} | choices if offers_all else choices
    number = 0 if row is None else row + 1
    return Control(
        setting,
        width,
        number,
        label,
        choices,
        side_effects=side_effects or {},
        hides_label=offers_all,
    )


def build_pager(
    pipeline: PagePipeline, setting: str, item_count: int, page_size: int, noun: str = ""
) -> tuple[range, list[Block]]:
    """Return the indices on the page that `setting` selects, and a control for any others."""
    page_count = max(-(-item_count // page_size), 1)
    number = min(getattr(pipeline.options, setting), page_count)
    indices = range(item_count)[page_size * (number - 1) : page_size * number]
    noun = noun or f"{setting.removesuffix('_page').capitalize()}s"
    label = f"{noun} {indices.start + 1:,}–{indices.stop:,} of {item_count:,}: page"
    control = Control(setting, 240, number, label, bounds=(1, page_count))
    return indices, [control] if page_count > 1 else []


def build_label_picker(pipeline: PagePipeline, label: str) -> Control:
    """Select a metadata column."""
    columns = {str(column): str(column) for column in pipeline.corpus.value.metadata}
    return Control("label", 260, get_label_column(pipeline), label, columns)


def build_group_column_picker(pipeline: PagePipeline, label: str, allows_segments: bool) -> Control:
    """Select what a trend runs across."""
    choices = {str(column): str(column) for column in pipeline.corpus.value.metadata}
    choices[BY_DOCUMENT] = "each document"
    choices |= {ALONG_TEXT: "along the text"} if allows_segments else {}
    value = get_group_column(pipeline, allows_segments) or BY_DOCUMENT
    effects = dict.fromkeys(("match_group", "first_group", "last_group"), "")
    return Control(
        "across", 200, value, label, choices, side_effects=effects, hides_label=not label
    )


def build_period_picker(
    pipeline: PagePipeline, width: int | None = None, hides_label: bool = False
) -> list[Control]:
    """Round the dates in the metadata, if there are any."""
    if not isinstance(pipeline.dataset, Corpus):
        return []
    metadata = pipeline.record_call(getattr, pipeline.dataset, "metadata")
    dates = metadata.pipe(parse_date_columns).value
    effects = {"only": ()} if pipeline.options.only_column in dates else {}
    return (
        []
        if dates.empty
        else [Control("period", width, side_effects=effects, hides_label=hides_label)]
    )


def build_search_link(term: str) -> Link:
    changes = {"queries": term, "view": "", "match_group": "", "match_page": 1, "reader_page": 0}
    return Link("Search for it", "search", changes)


def build_values_switch(pipeline: PagePipeline) -> Control:
    return Control("values", value=get_value_kind(pipeline), choices=VALUE_KINDS, is_segmented=True)


def build_weighting_menu(switch: str = "values") -> Menu:
    """A change of weighting also sets the page's `switch` to tf-idf, so that it has an effect."""
    effects = {switch: "tfidf"}
    presets = [Action(name, changes | effects) for name, changes in NAMED_WEIGHTINGS.items()]
    rows = [
        Row([Control(name, 240, side_effects=effects) for name in names])
        for names in (("tf", "idf"), ("base", "norm"))
    ]
    return Menu("Weighting", "weighting", lambda: [Text("Weigh as in"), Row(presets), *rows])


def build_terms_menu(pipeline: PagePipeline, excluded: Sequence[str] = ()) -> list[Block]:
    """`excluded` names the settings that the page shows elsewhere, or does not use."""

    def build_control(name: str) -> Control:
        # Adding a stop word asks for its removal.
        effects = {"drop_stop_words": True} if name == "added_stop_words" else {}
        return Control(name, 240, side_effects=effects)

    def build_blocks() -> list[Block]:
        rows = [
            Row([build_control(name) for name in names if name not in excluded])
            for names in TERM_SETTINGS
        ]
        return [
            *rows,
            Menu("See the stop list", "stop-list", lambda: _build_stop_list(pipeline), True),
        ]

    return [Menu("Terms", "terms", build_blocks)] if pipeline.has_text else []


def build_language_hint(pipeline: PagePipeline) -> list[Block]:
    """Offer another language's stop list, if that fits the text far better."""
    if not (
        pipeline.has_text and (code := pipeline.word_pipeline.tokens.pipe(suggest_language).value)
    ):
        return []
    current, name = (LANGUAGES[key].name for key in (pipeline.options.language, code))
    hint = Text(f"The stop words are {current}, but this text looks {name}.", "hint")
    return [Row([hint, Action(f"Use {name}", {"language": code})])]


def _build_stop_list(pipeline: PagePipeline) -> list[Block]:
    language = LANGUAGES[pipeline.options.language]
    kind = "function words" if language.stop_list_name else "this list may hold content words too"
    counts = pipeline.replace_options(drop_stop_words=True).terms.pipe(Terms.count_stop_words).value
    return [
        Text(f"{language.name} ({kind}): {' '.join(sorted(pipeline.stop_list.value))}"),
        Text(f"Found in this corpus: {format_list(list(counts.index), 40) or 'none'}."),
        Download.from_frame("stop-words", counts.to_frame),
    ]


def build_conventions_menu(pipeline: PagePipeline) -> Menu:
    settings = pipeline.options
    size = [Control("dictionary_size", 170)] if settings.dictionary == "number" else []
    blocks: list[Block] = [Row([Control("dictionary", 330), *size])]
    if pipeline.has_text:
        counting = Row([Control("counted_starts", 250), Control("per", 250)])
        blocks = [
            Control("markers"),
            Control("punctuation"),
            counting,
            *blocks,
            Control("min_count", 330),
        ]
    switches = [name for name in SMOOTHERS[settings.smoothing].parameters if TYPES[name] is bool]
    return Menu("Conventions", "model-conventions", lambda: [*blocks, *map(Control, switches)])


def build_smoothing_controls(
    pipeline: PagePipeline, setting: str = "smoothing", has_slider: bool = False
) -> list[Control]:
    """The smoother and its parameters. With `has_slider`, those that have stops are left out."""
    parameters = SMOOTHERS[getattr(pipeline.options, setting)].parameters
    return [
        Control(setting, 205),
        *(
            Control(name, 170)
            for name in parameters
            if TYPES[name] is not bool and not (has_slider and SPECS[name].stops)
        ),
    ]


def build_contexts(
    pipeline: PagePipeline, term: str, rows: Sequence[int] | None = None, max_count: int = 10
) -> list[Block]:
    """Evenly spaced occurrences of `term` in the documents `rows`, and a download of all."""
    if not pipeline.has_text:
        return []
    lines = pipeline.terms.pipe(sample_contexts, term, rows, max_count, context_size=7).value
    if lines.empty:
        return []
    return [
        Markup("concordance", [render_concordance(lines)]),
        Row(
            [
                build_search_link(term),
                Download.from_frame(
                    "concordance",
                    lambda: sample_contexts(pipeline.terms.value, term, rows, None),
                    "Every occurrence as CSV",
                ),
            ]
        ),
    ]
