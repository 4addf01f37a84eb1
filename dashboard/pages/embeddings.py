"""/embeddings: from one-hot vectors through counts and PPMI to dense word vectors."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from wordlab.core import InputError, TermMatrix, encode_one_hot
from wordlab.core.calls import Call
from wordlab.core.explain import embeddings
from wordlab.core.explain.applied_quantities import define_ppmi
from wordlab.core.explain.vectors import compare_to_row
from wordlab.core.formatting import format_count, format_list, format_number
from wordlab.core.text.tokenizers import list_spellings
from wordlab.core.vectors.cooccurrence import find_shared_contexts
from wordlab.core.vectors.word_vectors import WordVectors, find_word

from .. import controls
from ..figures import charts, html, svg
from ..panel import (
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
    catch_input_errors,
)
from ..selection import get_label_column, list_labels
from ..state.settings import STAGES, Changes, PagePipeline

DEFAULT_WORD_COUNT, MAX_WORDS = 8, 40
NEIGHBOUR_COUNT = 12


def _record_vectors(pipeline: PagePipeline) -> Call[WordVectors]:
    if pipeline.has_text:
        pipeline.cooccurrences.compute_value(pipeline.progress)
    pipeline.word_vectors.compute_value(pipeline.progress)
    return pipeline.word_vectors


def _get_words(pipeline: PagePipeline) -> list[str]:
    """Return the typed words that have a row, or else the most frequent that are no stop words."""
    names, words = pipeline.cooccurrences.value.names, []
    for word in pipeline.options.vector_words[:MAX_WORDS]:
        with suppress(InputError):
            words.append(find_word(names, word))
    stop_words = pipeline.stop_list.value if pipeline.has_text else ()
    frequent = [name for name in names[:500] if name not in stop_words]
    return list(
        dict.fromkeys(words or (frequent if len(frequent) > 2 else names)[:DEFAULT_WORD_COUNT])
    )


def _get_word(pipeline: PagePipeline) -> str:
    return pipeline.options.vector_word.strip() or _get_words(pipeline)[0]


def _add_notes(pipeline: PagePipeline, panel: Panel, lists_words: bool = False) -> Panel:
    """Add the warnings about the corpus and the typed words, and the download of all vectors."""
    notes = list(panel.notes)
    if pipeline.has_text and (warning := embeddings.describe_reliability(pipeline.tokens.value)):
        notes.append(Text(warning))
    known = set(_get_words(pipeline))
    missing = [
        f"“{word}”"
        for word in pipeline.options.vector_words
        if known.isdisjoint(list_spellings(word))
    ]
    if lists_words and missing:
        message = f"Left out, as absent, too rare or past {MAX_WORDS}: {format_list(missing)}."
        notes.append(Text(message, "hint"))
    export = Download(
        "Vectors in word2vec's text format",
        "vectors.txt",
        lambda: pipeline.word_vectors.value.to_word2vec(),
    )
    return replace(panel, notes=notes, downloads=[*panel.downloads, export])


def _record_excerpt(pipeline: PagePipeline, words: list[str]) -> tuple[Call[pd.DataFrame], Any]:
    """Return the table of the selected stage, and the whole vectors of `words` at that stage."""
    stage, counts = pipeline.options.stage, pipeline.cooccurrences
    if stage == "one-hot":
        table = pipeline.record_call(encode_one_hot, words).get_item(slice(0, len(words)))
        return table, table.value
    if stage == "dense":
        table = _record_vectors(pipeline).pipe(WordVectors.to_frame, words)
        return table, table.value
    rows = list(map(counts.value.find_row, words))
    columns = counts.pipe(embeddings.select_contexts, pipeline.ppmi, rows).value
    if typed := pipeline.options.context_word.strip():
        with suppress(InputError):  # the number of a dimension, from the dense stage
            column = counts.value.find_column(find_word(counts.value.terms, typed))
            columns = (
                columns if column in columns else [*columns[: embeddings.MAX_COLUMNS - 1], column]
            )
    matrix = pipeline.ppmi if stage == "ppmi" else counts
    return matrix.pipe(TermMatrix.to_frame, rows, columns), matrix.value.to_frame(rows)


def build_stages_panel(pipeline: PagePipeline) -> Panel:
    settings, words = pipeline.options, _get_words(pipeline)
    result, vectors = _record_excerpt(pipeline, words)
    frame = result.value.iloc[
        :, : MAX_WORDS if settings.stage == "one-hot" else embeddings.MAX_COLUMNS
    ]
    frame, titles = frame.rename_axis(index="word"), list(map(str, frame.columns))
    word = next((form for form in list_spellings(settings.vector_word) if form in words), words[0])
    forms = [form for form in list_spellings(settings.context_word) if form in titles]
    column = titles.index(forms[0]) if forms else min(1, len(titles) - 1)
    context, cosines = titles[column], compare_to_row(vectors, word)

    def select_cell(cell: str) -> Changes:
        row, column = map(int, cell.split(","))
        return {"vector_word": words[row], "context_word": titles[column]}

    counts = pipeline.cooccurrences.value
    value = format_number(frame.to_numpy()[words.index(word), column])
    window = (
        f"within {format_count(settings.context_size, 'word')} of" if pipeline.has_text else "with"
    )
    lines = {
        "one-hot": lambda: ["Each word has a 1 in its own column, so any two have cosine 0."],
        "counts": lambda: [f"“{context}” occurs {window} “{word}”: count = {value}"],
        "ppmi": lambda: embeddings.format_ppmi_derivation(
            counts, word, context, settings.context_exponent
        ),
        "dense": lambda: embeddings.format_dimension_derivation(
            pipeline.word_vectors.value, word, column + 1
        ),
    }[settings.stage]()
    markup = html.render_shaded_table(
        frame, STAGES[settings.stage], (words.index(word), column), digits=3
    )
    size = len(counts.names) if settings.stage == "one-hot" else vectors.shape[1]
    left: list[Block] = [
        Markup("word-matrix", [markup], select_cell),
        Derivation(lines),
        Text(
            f"Shown: {len(words)} of {len(counts.names):,} words, and {len(titles)} of {size:,} "
            "columns."
        ),
    ]
    right: list[Block] = [
        Text(embeddings.describe_cosines(cosines, word), "summary"),
        Markup(
            "word-cosines", [svg.render_bars(cosines.head(10), f"Cosines with {word}", width=300)]
        ),
    ]
    panel = Panel(
        result,
        Columns([left, right], (5, 3)),
        downloads=[Download.from_frame("word-rows", lambda: vectors, "These rows as CSV")],
    )
    if (
        settings.context_word.strip()
        and not forms
        and settings.stage in ("counts", "ppmi")
        and not settings.context_word.isdigit()
    ):
        panel = replace(
            panel, notes=[Text(f"“{settings.context_word}” is not one of the contexts.", "hint")]
        )
    if settings.stage == "ppmi":
        panel = replace(panel, quantity=define_ppmi(word, context, f"PPMI({word}, {context})"))
    return _add_notes(pipeline, panel, True)


def _select_neighbour(pipeline: PagePipeline, ranking: pd.Series) -> tuple[str, Markup]:
    if ranking.empty:
        raise InputError("No other word has a vector. Add more text.")
    typed = pipeline.options.neighbour
    word = typed if typed in ranking.index else str(ranking.index[0])
    bars = svg.render_bars(ranking, "The nearest words by cosine", word)
    return word, Markup("nearest-words", [bars], lambda word: {"neighbour": word})


def build_neighbours_panel(pipeline: PagePipeline) -> Panel:
    vectors = _record_vectors(pipeline)
    word = find_word(vectors.value.words, _get_word(pipeline))
    result = vectors.pipe(WordVectors.find_neighbours, word, NEIGHBOUR_COUNT)
    other, figure = _select_neighbour(pipeline, result.value)
    shared = pipeline.ppmi.pipe(find_shared_contexts, word, other, 5).value
    contexts = format_list([f"“{context}”" for context in shared.index[:3]])
    reason = f"Both occur near {contexts}." if contexts else "They share no context directly."
    panel = Panel(
        result,
        figure,
        f"“{word}” and “{other}” have the cosine {format_number(result.value[other], 3)}. {reason}",
        Derivation(embeddings.format_cosine_derivation(vectors.value, word, other)),
        Table("shared-contexts", shared.add_prefix("PPMI with "), 3) if contexts else None,
        widths=(1, 1),
        details=[controls.build_search_link(other)] if pipeline.has_text else [],
    )
    return _add_notes(pipeline, panel)


def build_map_panel(pipeline: PagePipeline) -> Panel:
    vectors, words = _record_vectors(pipeline), _get_words(pipeline)
    shown = vectors.pipe(embeddings.add_neighbours, words).value
    result = vectors.pipe(WordVectors.map_words, shown)
    figure = charts.plot_word_map(result.value, [word in words for word in shown])
    panel = Panel(
        result,
        Chart(
            "word-map",
            figure,
            380,
            lambda index: {"vector_word": shown[int(index)], "view": "nearest"},
        ),
        f"Your {format_count(len(words), 'word')} in blue and their nearest words in grey, on the "
        "two directions in which they differ most. Click one for its neighbours.",
        downloads=[Download.from_frame("word-map", lambda: result.value)],
    )
    return _add_notes(pipeline, panel, True)


def _get_analogy(pipeline: PagePipeline) -> list[str]:
    return list(pipeline.options.analogy) or _get_words(pipeline)[:3]


def build_analogy_panel(pipeline: PagePipeline) -> Panel:
    if len(words := _get_analogy(pipeline)) != 3:
        raise InputError("An analogy takes three words with commas, as in “man, king, woman”.")
    vectors, (a, b, c) = _record_vectors(pipeline), words
    result = vectors.pipe(WordVectors.solve_analogy, a, b, c, 10)
    answer, figure = _select_neighbour(pipeline, result.value)
    panel = Panel(
        result,
        figure,
        f"“{a}” is to “{b}” as “{c}” is to “{result.value.index[0]}”: of the other words, it is "
        f"closest to {b} − {a} + {c}.",
        Derivation(
            embeddings.format_analogy_derivation(vectors.value, words, answer), f"“{answer}”"
        ),
        widths=(1, 1),
        notes=[Text("Analogies often fail on fewer than a hundred million words.")],
    )
    return _add_notes(pipeline, panel)


def _get_groups(pipeline: PagePipeline) -> tuple[str, list[str]]:
    column, settings = get_label_column(pipeline), pipeline.options
    labels = list_labels(pipeline) if column else []
    if len(labels) < 2:
        raise InputError("Comparing groups takes a metadata column with two labels or more.")
    sizes = pipeline.corpus.pipe(embeddings.rank_labels, column).value
    typed = [
        label for label in (settings.label_value, settings.other_label_value) if label in labels
    ]
    return column, list(dict.fromkeys([*typed, *sizes]))[:2]


def build_groups_panel(pipeline: PagePipeline) -> Panel:
    (column, labels), word, results = _get_groups(pipeline), _get_word(pipeline), []

    def build_column(label: str) -> list[Block]:
        group = replace(pipeline, subgroup=(column, label))
        result = _record_vectors(group).pipe(WordVectors.find_neighbours, word, 10)
        bars = svg.render_bars(result.value, f"The nearest words in {label}", width=520)
        results.append(result)
        warning = embeddings.describe_reliability(group.tokens.value, "This group")
        return [Markup(f"group-{len(results)}", [bars]), *([Text(warning)] if warning else [])]

    columns = [
        [Text(f"“{word}” in {label}", "heading"), *catch_input_errors(partial(build_column, label))]
        for label in labels
    ]
    summary = ""
    if len(results) == 2:
        shared = [f"“{other}”" for other in results[0].value.index if other in results[1].value]
        summary = (
            f"Each group has its own vectors. Near in both: {format_list(shared, 10) or 'no word'}."
        )
    return Panel(results, Columns(columns), summary)


def _build_controls(pipeline: PagePipeline, view: str) -> list[Block]:
    names = ("context_size", "vector_min_count") if pipeline.has_text else ()
    note = Text("A minimum count of 0 is 5, or 1 in a text of under 10,000 tokens.")
    options = [Control(name, 260) for name in (*names, "context_exponent", "dimension_count")]
    menu = Menu("Training", "vector-options", lambda: [*options, note])

    def build_row() -> list[Block]:
        words = Control("vector_words", None, _get_words(pipeline), hides_label=True)
        if view in ("stages", "map"):
            return (
                [
                    Control("stage", is_segmented=True),
                    words,
                    Control("context_word", 150, hides_label=True),
                ]
                if view == "stages"
                else [words]
            )
        if view == "analogy":
            return [
                Control(
                    "analogy",
                    360,
                    _get_analogy(pipeline),
                    "a is to b as c is to what? Type a, b, c",
                )
            ]
        row: list[Block] = [Control("vector_word", 200, _get_word(pipeline))]
        if view == "groups":
            labels, (first, second) = list_labels(pipeline), _get_groups(pipeline)[1]
            choices = dict(zip(labels, labels, strict=True))
            row += [
                controls.build_label_picker(pipeline, "Groups by"),
                Control(
                    "label_value",
                    220,
                    first,
                    "First group",
                    choices,
                    side_effects={"other_label_value": second},
                ),
                Control(
                    "other_label_value",
                    220,
                    second,
                    "Second group",
                    choices,
                    side_effects={"label_value": first},
                ),
            ]
        return row

    with suppress(InputError):  # the panel reports it
        return [menu, Row(build_row())]
    return [menu]


PAGE = Page(
    "embeddings",
    "Embeddings",
    "Which words are alike?",
    [
        View(name, label, build_panel, partial(_build_controls, view=name))
        for name, label, build_panel in [
            ("stages", "Step by step", build_stages_panel),
            ("nearest", "Nearest words", build_neighbours_panel),
            ("map", "Map", build_map_panel),
            ("analogy", "Analogy", build_analogy_panel),
            ("groups", "Two groups", build_groups_panel),
        ]
    ],
    {
        "word-matrix": build_stages_panel,
        "nearest-words": build_neighbours_panel,
        "analogy": build_analogy_panel,
    },
)
