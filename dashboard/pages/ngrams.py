"""/ngrams: the next word, the n-gram table, sentence scores and the most frequent n-grams."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from wordlab.core import (
    InputError,
    NgramModel,
    list_next_words,
    score_text,
    tabulate_fit_history,
    tabulate_ngrams,
)
from wordlab.core.explain import ngrams, sentences
from wordlab.core.explain.links import link_ngrams
from wordlab.core.explain.quantities import define_perplexity, define_probability
from wordlab.core.formatting import format_count, format_list, format_number, format_percent
from wordlab.core.lm.arpa import check_arpa_support
from wordlab.core.lm.dictionary import MARKERS
from wordlab.core.lm.ngram_counts import NgramCounts
from wordlab.core.lm.smoother import Smoother
from wordlab.core.options import MAX_INTEGER, SMOOTHERS

from .. import controls
from ..figures import charts, html, markup, svg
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
    Slider,
    Table,
    Text,
    View,
    catch_input_errors,
)
from ..previews import build_cell_derivation
from ..state.settings import SPECS, Changes, PagePipeline


def _get_order(pipeline: PagePipeline) -> int:
    return pipeline.options.n if pipeline.has_text else 2


def _get_axes(pipeline: PagePipeline) -> ngrams.TableAxes:
    page = pipeline.options.context_page
    return pipeline.ngram_counts.pipe(ngrams.select_table_axes, _get_order(pipeline), page).value


def _get_context(pipeline: PagePipeline) -> str:
    """Return the typed context, or else a frequent one that consists of words."""
    if pipeline.options.context or _get_order(pipeline) == 1:
        return pipeline.options.context
    contexts = _get_axes(pipeline).contexts
    if pipeline.has_text and pipeline.options.view != "table" and not pipeline.options.word:
        contexts = [
            *pipeline.ngram_counts.pipe(ngrams.list_sparse_contexts, pipeline.options.n).value,
            *contexts,
        ]
    return next(
        (context for context in contexts if context.replace(" ", "").replace("_", "").isalnum()),
        contexts[0],
    )


def _get_word(pipeline: PagePipeline) -> str:
    """Return the typed word, or else the most frequent one after the context."""
    next_words = pipeline.model.pipe(list_next_words, _get_context(pipeline))
    return pipeline.options.word.strip() or str(next_words.value.table.index[0])


def build_next_word_panel(pipeline: PagePipeline) -> Panel:
    settings, context, word = pipeline.options, _get_context(pipeline), _get_word(pipeline)
    names = [name for name in SMOOTHERS[settings.smoothing].parameters[:1] if SPECS[name].stops]
    sliders = [Slider.from_setting(settings, name) for name in names]
    smoothers = [
        replace(settings, **{slider.setting: stop}).smoother  # type: ignore[arg-type]
        for slider in sliders
        for stop in slider.values
    ] or [settings.smoother]
    # The frames do not depend on the slider's position, so a release finds them in the cache.
    frames = pipeline.ngram_counts.pipe(
        _render_frames, _get_order(pipeline), smoothers, context, word
    )
    result = pipeline.model.pipe(list_next_words, context).get_attribute("table")
    all_words = pipeline.model.pipe(list_next_words, context, MAX_INTEGER)
    figure = Markup(
        "next-word",
        frames.value,
        lambda word: {"context": context, "word": word},
        sliders,
    )
    panel = Panel(
        result, figure, downloads=[Download.from_frame("next-words", lambda: all_words.value.table)]
    )
    return _add_probability_footer(pipeline, panel)


def _render_frames(
    counts: NgramCounts, n: int, smoothers: Sequence[Smoother], context: str, word: str
) -> list[markup.Html]:
    models = [NgramModel(counts, n, smoother) for smoother in smoothers]
    results = ngrams.compare_next_words(models, context, 10, word)
    max_value = max(result.table.to_numpy()[:, 1:].max() for result in results) or 1
    read_as = models[0].normalize_context(context)
    total = results[0].context_count
    types = format_count(results[0].continuation_type_count, "different token")
    sentence = f"“{read_as}” was followed {format_count(total, 'time')}, by {types}."
    if unlisted := results[0].unlisted_count:
        sentence = (
            f"“{read_as}” was followed {format_count(total, 'time')}, {unlisted:,} of them by "
            "words that the table does not list."
        )
    elif n == 1 or not total:
        sentence = (
            f"With no context, the text has {types}."
            if n == 1
            else f"“{read_as}” was never followed by anything in training."
        )

    if (mark := counts.tokenizer.word_end) and context and not read_as.endswith((mark, *MARKERS)):
        sentence += f" That is a piece of a word: a whole one ends in {mark}."

    def render_frame(model: NgramModel, result: ngrams.NextWords) -> markup.Html:
        if model.smoothing.changes_probabilities:
            masses = unlisted / max(total, 1), result.unseen_mass
            bars = svg.render_smoothing_bars(result.table, masses, max_value, word)
            mass = format_percent(result.unseen_mass)
            summary = f"{sentence} " + (
                f"Those and the words never seen there get {mass} of the probability."
                if unlisted
                else f"Smoothing moves {mass} of the probability to tokens never seen there."
            )
        else:
            raw, summary = result.table["raw"], sentence
            bars = svg.render_bars(raw[raw > 0], "The next word's probabilities", word, 560)
        derivation = markup.render_derivation(
            ngrams.format_probability_derivation(model, word, context)
        )
        return markup.render_columns(
            markup.render(t"<div data-row='{read_as}'>{bars}</div>"),
            [markup.render_message(summary, "summary"), derivation],
            kind="wide",
        )

    return list(map(render_frame, models, results, strict=True))


def _explain_cell(model: NgramModel, kind: str, context: str, word: str) -> Derivation:
    lines = ngrams.format_probability_derivation(model, word, context)
    if kind == "implied":
        implied, *_, total = map(
            format_number, tabulate_ngrams(model, [context], [word], kind).iloc[0]
        )
        lines.append(f"implied count = P × c(context) = P × {total} = {implied}")
    return Derivation(lines)


def build_table_panel(pipeline: PagePipeline) -> Panel:
    kind, (contexts, words, context_count) = pipeline.options.table, _get_axes(pipeline)
    model = pipeline.model.value
    context = model.normalize_context(_get_context(pipeline))
    (word,) = model.dictionary.decode_ids(model.encode_word(_get_word(pipeline)))
    has_context = _get_order(pipeline) > 1
    contexts = [context, *contexts] if has_context and context not in contexts else contexts
    words = words if word in words else [word, *words]
    result = pipeline.model.pipe(tabulate_ngrams, contexts, words, kind=kind)
    row, column = contexts.index(context) if has_context else 0, words.index(word)

    def select_cell(cell: str) -> Changes:
        row_index, column_index = map(int, cell.split(","))
        return {"context": contexts[row_index], "word": words[column_index]}

    options = {"smoothing": "none"} if kind in ("counts", "raw") else {}
    arguments = [pipeline.replace_options(**options).model, kind]
    derivation = build_cell_derivation(
        pipeline, "ngram-table", _explain_cell, arguments, (contexts, words), (context, word)
    )
    digits = 3 if kind == "implied" else 2
    content = html.render_shaded_table(
        result.value,
        "Contexts and next words",
        (row, column),
        None,
        result.value.shape[1] - len(words),
        digits,
    )
    note = (
        "The commonest contexts, and the words that most often follow them. "
        if pipeline.has_text
        else ""
    )
    if pipeline.options.context and context != pipeline.options.context.strip().lower():
        note = f"At n = {model.n}, your context is read as “{context}”. "
    pager: list[Block] = []
    downloads = [Download.from_frame("ngram-table", lambda: result.value, "This table as CSV")]
    if pipeline.has_text:
        pager = controls.build_pager(pipeline, "context_page", context_count, ngrams.TABLE_SIZE)[1]
        downloads.append(
            Download.from_frame(
                "ngrams", partial(ngrams.list_seen_ngrams, model), "Every n-gram as CSV"
            )
        )
    panel = Panel(
        result,
        Markup("ngram-table", [content], select_cell),
        derivation=derivation,
        notes=[Row([*pager, Text(f"{note}Click a cell for its arithmetic.")])],
        downloads=downloads,
        quantity_options=options,
    )
    return _add_probability_footer(pipeline, panel)


def build_sentence_panel(pipeline: PagePipeline) -> Panel:
    settings = pipeline.options
    text = settings.sentence
    if not text.strip() and pipeline.has_text:
        text = pipeline.tokens.pipe(sentences.select_example_sentence).value
    texts = {
        "sentence": text if text.strip() else " ".join(_get_axes(pipeline).words[:3]),
        "other_sentence": settings.other_sentence,
    }
    columns = [
        [
            Control(name, value=text),
            *(
                catch_input_errors(partial(_build_score, pipeline, name, text))
                if text.strip()
                else []
            ),
        ]
        for name, text in texts.items()
    ]
    results = [
        pipeline.model.pipe(score_text, text).get_attribute("perplexity")
        for text in texts.values()
        if text.strip()
    ]
    quantity = define_perplexity(
        texts["sentence"], f"the perplexity of “{texts['sentence'][:200]}”"
    )
    return _add_model_footer(pipeline, Panel(results, Columns(columns), quantity=quantity))


def _build_score(pipeline: PagePipeline, setting: str, text: str) -> list[Block]:
    """Each token above its probability, with derivations for the selected one and the whole."""
    model, scored = pipeline.model.value, pipeline.model.pipe(score_text, text).value
    grams = {
        row: {"context": context, "word": word}
        for row, context, word in scored.predicted[["context", "read as"]].itertuples()
    }
    selection = pipeline.options.select_fields("context", "word")
    row = next((row for row, gram in grams.items() if gram == selection), next(iter(grams)))
    blocks: list[Block] = [
        Markup(
            f"{setting}-tokens",
            [html.render_scored_tokens(scored, row)],
            lambda row: grams[int(row)],
        ),
        Derivation(
            ngrams.format_probability_derivation(model, grams[row]["word"], grams[row]["context"])
        ),
        Derivation(scored.format_derivation()),
    ]
    if mark := sentences.find_missing_terminator(model, text):
        completed = "\n".join(line + mark for line in sentences.split_typed_sentences(text))
        perplexity = format_number(score_text(model, completed).perplexity, 4)
        message = (
            f"Training sentences end in “{mark}” and this one does not. With it, perplexity is "
            f"{perplexity}."
        )
        blocks += [
            Text(message, "hint"),
            Action("Add the full stop", {setting: completed}, f"stop-{setting}"),
        ]
    if impossible := [f"“{ngram}”" for ngram in scored.list_impossible_ngrams()]:
        blocks.append(
            Text(f"It is ∞ because of the probability 0 for {format_list(impossible)}.", "hint")
        )
    if model.options.markers and scored.tokens["sentence"].max() > 1:
        blocks.append(Table(f"{setting}-by-sentence", sentences.tabulate_sentences(model, text), 6))
    return [
        *blocks,
        Download.from_frame(f"{setting}-factors", lambda: scored.tokens, "Each factor as CSV"),
    ]


def build_frequency_panel(pipeline: PagePipeline) -> Panel:
    n, counts, words_only = _get_order(pipeline), pipeline.ngram_counts, pipeline.options.words_only
    result = counts.pipe(NgramCounts.commonest, n, 16, words_only=words_only, padded=False)
    if result.value.empty:
        raise InputError(f"There are no such {n}-grams in this text. Lower n.")
    bars = svg.render_bars(result.value.astype(float), f"The commonest {n}-grams", width=560)
    type_count, singleton_fraction = counts.pipe(ngrams.count_ngram_types, n).value
    return Panel(
        result,
        Markup("commonest", [bars]),
        f"There are {type_count:,} different {n}-grams, and {format_percent(singleton_fraction)} "
        "of them occur only once."
        + (
            " Those that start with several <s> are not drawn."
            if n > 2 and pipeline.options.markers
            else ""
        ),
        downloads=[
            Download.from_frame(
                "commonest", lambda: counts.value.commonest(n, type_count, words_only).to_frame()
            )
        ],
    )


def build_em_panel(pipeline: PagePipeline) -> Panel:
    result = pipeline.model.pipe(tabulate_fit_history)
    return Panel(
        result,
        Chart("em", charts.plot_lines(result.value, "perplexity"), 340),
        "EM starts with every λ at 0.5 and stops after "
        f"{format_count(len(result.value) - 1, 'round')}. No round can raise the perplexity of "
        "the training n-grams that it is fitted on.",
        notes=[Download.from_frame("em", lambda: result.value)],
    )


def _add_probability_footer(pipeline: PagePipeline, panel: Panel) -> Panel:
    context, word = _get_context(pipeline), _get_word(pipeline)
    name = ngrams.format_probability_name(
        word, pipeline.model.value.normalize_context(context).split()
    )
    panel = _add_model_footer(
        pipeline, replace(panel, quantity=define_probability(word, context, name))
    )
    phrase = " ".join(token for token in f"{context} {word}".split() if token not in MARKERS)
    link = [controls.build_search_link(phrase)] if phrase and pipeline.has_text else []
    return replace(panel, details=[*link, *panel.details])


def _add_model_footer(pipeline: PagePipeline, panel: Panel) -> Panel:
    """Add a description of the model, its ARPA download, and the progress of EM if it has one."""
    model, downloads = pipeline.model.value, list(panel.downloads)
    source = "Trained on all of the text" if pipeline.has_text else "From the table of counts"
    notes = [f"{source}, with D = {model.dictionary_size:,}.", *model.list_notes()]
    try:
        check_arpa_support(model.counts, model.n, model.smoothing)
        downloads.append(Download("Model as ARPA", "model.arpa", model.to_arpa))
    except InputError as error:
        notes.append(f"(Export has no ARPA file. {error})")
    em_blocks = (
        build_em_panel(pipeline).arrange_blocks() if model.smoothing.get_fit_history() else []
    )
    return replace(panel, details=[Text(" ".join(notes)), *em_blocks], downloads=downloads)


def _build_controls(pipeline: PagePipeline, view: str) -> list[Block]:
    row: list[Block] = (
        [Control("n", 155, side_effects={"context": "", "word": "", "context_page": 1})]
        if pipeline.has_text
        else []
    )
    row += (
        [Control("words_only")]
        if view == "commonest"
        else controls.build_smoothing_controls(pipeline, has_slider=view == "next")
    )

    def build_pickers() -> list[Block]:
        context = Control("context", 200, _get_context(pipeline), side_effects={"word": ""})
        return [
            *([context] if _get_order(pipeline) > 1 else []),
            Control(
                "word", 150, _get_word(pipeline), side_effects={"context": _get_context(pipeline)}
            ),
        ]

    if view in ("next", "table"):
        try:
            row += build_pickers()
        except InputError:  # the panel reports it, and the typed text must stay editable
            row += [Control("context", 200), Control("word", 150)]
    if view == "table":
        row.append(Control("table", 250))
    return [controls.build_conventions_menu(pipeline), Row(row)]


PAGE = Page(
    "ngrams",
    "N-grams",
    "Which word comes next?",
    [
        View(name, label, build_panel, partial(_build_controls, view=name))
        for name, label, build_panel in [
            ("next", "Next word", build_next_word_panel),
            ("table", "Table", build_table_panel),
            ("sentence", "Sentence", build_sentence_panel),
            ("commonest", "Most frequent", build_frequency_panel),
        ]
    ],
    {
        "next-word": build_next_word_panel,
        "ngram-table": build_table_panel,
        "sentences": build_sentence_panel,
        "commonest": build_frequency_panel,
        "em": lambda pipeline: build_em_panel(pipeline.replace_options(smoothing="jelinek-mercer")),
    },
    link_tokens=lambda pipeline: pipeline.model.pipe(link_ngrams, pipeline.corpus).value,
)
