"""/generate: sampled text, its distribution at each token, and how much of it is copied."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from wordlab.core import NgramModel, measure_copying, sample_text, tabulate_cut
from wordlab.core.calls import Call
from wordlab.core.explain.sampling import describe_cut, format_cut_derivation
from wordlab.core.formatting import format_percent
from wordlab.core.lm.copied_spans import find_copied_spans
from wordlab.core.lm.generation import GeneratedText, Sampler

from .. import controls
from ..figures import charts, html, markup, svg
from ..panel import (
    Action,
    Block,
    Chart,
    Control,
    Download,
    Markup,
    Menu,
    Page,
    Panel,
    Slider,
    Text,
    View,
)
from ..state.settings import SPECS, Changes, PagePipeline

MAX_ORDER = 7
CUT_BAR_COUNT = 13
NEW_SAMPLE: Changes = {"taken_words": ()}
SAMPLE_LENGTH = {"at_least": 30, "at_most": 55}
NOTE = Text(
    "Trained on all of the text. After a context never seen, an unsmoothed model uses a shorter "
    "one."
)


def _record_model(pipeline: PagePipeline, n: int) -> Call[NgramModel]:
    pipeline.tokens  # noqa: B018  (raises for a table of counts)
    variant = pipeline.replace_options(n=n, smoothing=pipeline.options.sample_smoothing, lambdas=())
    return variant.model.assign_to(f"model_{n}")


def _get_sampler_options(pipeline: PagePipeline) -> dict[str, Any]:
    settings = pipeline.options
    return settings.select_fields("temperature", "top_p") | {"top_k": settings.top_k or None}


def _record_sample(
    pipeline: PagePipeline, n: int, seed_offset: int = 0, taken_words: Sequence[str] = ()
) -> Call[GeneratedText]:
    settings, options = pipeline.options, _get_sampler_options(pipeline) | SAMPLE_LENGTH
    options |= {"seed": settings.sample_seed + seed_offset, "opening": settings.opening}
    return _record_model(pipeline, n).pipe(sample_text, **options, taken_words=taken_words)


def _record_copying(
    pipeline: PagePipeline, orders: list[int], sample_count: int
) -> Call[pd.Series]:
    samples = {
        n: [_record_sample(pipeline, n, offset) for offset in range(sample_count)] for n in orders
    }
    for index, calls in enumerate(samples.values(), 1):
        calls[0].compute_value()  # counts order n, which is the slow part
        if pipeline.progress:
            pipeline.progress(index / len(samples))
    return pipeline.record_call(measure_copying, samples, pipeline.ngram_counts)


def _describe_copying_rule(pipeline: PagePipeline) -> str:
    length = pipeline.tokens.value.tokenizer.min_copied_length
    return f"Copied means {length} tokens in a row, or a whole sentence, found in one document."


def build_samples_panel(pipeline: PagePipeline) -> Panel:
    orders = sorted({1, 2, max(pipeline.options.n, 3), MAX_ORDER})
    fractions = _record_copying(pipeline, orders, 1).value
    samples = {n: _record_sample(pipeline, n) for n in orders}
    cards = [
        html.render_sample(
            sample.value, sample.pipe(find_copied_spans, pipeline.ngram_counts).value, f"n = {n}"
        )
        for n, sample in samples.items()
    ]
    return Panel(
        [sample.get_attribute("text") for sample in samples.values()],
        Markup("samples", [markup.render_columns(*cards, kind="samples")]),
        f"At n = 2, {format_percent(fractions[2])} of this sample is copied; at n = {MAX_ORDER}, "
        f"{format_percent(fractions[MAX_ORDER])} is. {_describe_copying_rule(pipeline)}",
        notes=[NOTE],
    )


def build_steps_panel(pipeline: PagePipeline) -> Panel:
    settings, model = pipeline.options, _record_model(pipeline, pipeline.options.n)
    sample = _record_sample(pipeline, settings.n, taken_words=settings.taken_words)
    frames = sample.pipe(_render_steps, model, Sampler(**_get_sampler_options(pipeline))).value
    numbers = range(1, len(frames) + 1)
    labels = [f"{number} of {len(frames)}" for number in numbers]
    slider = Slider("draw", "Word", numbers, labels, min(settings.draw, len(frames)) - 1, True)

    def take_word(pick: str) -> Changes:
        step, word = pick.split(" ", 1)
        ids = [token.id for token in sample.value.tokens if not token.is_given][: int(step)]
        return {
            "taken_words": (*model.value.dictionary.decode_ids(ids), word),
            "draw": len(ids) + 2,
        }

    return Panel(
        sample.get_attribute("text"), Markup("steps", frames, take_word, [slider]), details=[NOTE]
    )


def _render_steps(sample: GeneratedText, model: NgramModel, sampler: Sampler) -> list[markup.Html]:
    frames: list[markup.Html] = []
    for index, token in enumerate(sample.tokens):
        if not token.is_given:
            table = sampler.tabulate_distribution(model, token, 10)
            word, *context = model.dictionary.decode_ids([token.id, *token.context])
            after = f" after “{' '.join(context)}”" if context else ""
            sentence = (
                f"“{word}” comes{after}, with a chance of "
                f"{format_percent(table['after the cut'][word])}. Click a bar to take another word."
            )
            text = [
                html.render_sample_prefix(sample, index),
                markup.render_message(sentence, "summary"),
            ]
            frames.append(
                markup.render_columns(text, svg.render_cut_bars(table, word, f"{len(frames)} "))
            )
    return frames


def build_cut_panel(pipeline: PagePipeline) -> Panel:
    settings, model = pipeline.options, _record_model(pipeline, pipeline.options.n)
    top_ks = sorted({*SPECS["top_k"].stops, settings.top_k}, key=lambda k: k or math.inf)
    labels = [f"{k:,}" if k else "all" for k in top_ks]
    sliders = [
        Slider("top_k", "Top-k", top_ks, labels, top_ks.index(settings.top_k)),
        Slider.from_setting(settings, "top_p"),
    ]
    whole = model.pipe(tabulate_cut, settings.opening, settings.temperature)
    result = model.pipe(tabulate_cut, settings.opening, **_get_sampler_options(pipeline))
    location = (
        f"after “{settings.opening.strip()}”" if settings.opening.strip() else "of a sentence"
    )
    note = (
        f"The likeliest {min(CUT_BAR_COUNT, len(whole.value))} first tokens {location}. Top-k "
        "keeps the k likeliest. Top-p, or nucleus sampling, keeps the fewest of those that hold "
        "p of their probability."
    )
    return Panel(
        result,
        Markup(
            "cut", whole.pipe(_render_cuts, *(s.values for s in sliders)).value, sliders=sliders
        ),
        notes=[Text(f"{note} {NOTE.text}")],
        downloads=[Download.from_frame("cut", lambda: result.value)],
    )


def _render_cuts(
    whole: pd.DataFrame, top_ks: Sequence[int], top_ps: Sequence[float]
) -> list[markup.Html]:
    frames = []
    for top_k, top_p in product(top_ks, top_ps):
        kept = Sampler(1, top_k or None, top_p).cut_distribution(whole["probability"].to_numpy())
        table = whole.assign(**{"after the cut": kept})
        text = [
            markup.render_message(describe_cut(table), "summary"),
            markup.render_derivation(format_cut_derivation(table)),
        ]
        frames.append(markup.render_columns(svg.render_cut_bars(table.head(CUT_BAR_COUNT)), text))
    return frames


def build_copying_panel(pipeline: PagePipeline) -> Panel:
    result = _record_copying(pipeline, list(range(1, MAX_ORDER + 1)), 5)
    frame = result.value.to_frame()
    return Panel(
        result,
        Chart(
            "copied",
            charts.plot_lines(frame, "copied share", tickformat=".0%", range=[-0.03, 1.03]),
            400,
        ),
        f"In five samples at n = {MAX_ORDER}, {format_percent(result.value[MAX_ORDER])} of the "
        f"tokens are copied. {_describe_copying_rule(pipeline)}",
        notes=[NOTE],
        downloads=[Download.from_frame("copied", lambda: frame)],
    )


def _build_order_control(pipeline: PagePipeline) -> Control:
    if pipeline.options.view in ("steps", "cut"):
        return Control("n", 130, side_effects=NEW_SAMPLE)
    return Control("n", 130, max(pipeline.options.n, 3), "Third n", bounds=(3, 8))


def _build_controls(pipeline: PagePipeline) -> list[Block]:
    smoothing = [
        control
        for control in controls.build_smoothing_controls(pipeline, "sample_smoothing")
        if control.setting != "lambdas"
    ]
    another = Action(
        "Another sample",
        NEW_SAMPLE | {"sample_seed": pipeline.options.sample_seed + 1},
        is_primary=True,
    )
    return [
        *([] if pipeline.options.view == "cut" else [another]),
        Control("opening", 180, side_effects=NEW_SAMPLE, hides_label=True),
        *([] if pipeline.options.view == "copied" else [_build_order_control(pipeline)]),
        Menu(
            "Sampling",
            "sampling",
            lambda: [*smoothing, *map(Control, ("temperature", "top_k", "top_p", "sample_seed"))],
        ),
        *([] if pipeline.options.projector else [controls.build_conventions_menu(pipeline)]),
    ]


PAGE = Page(
    "generate",
    "Generate",
    "What would the model write?",
    [
        View("samples", "Samples", build_samples_panel, _build_controls),
        View("steps", "Word by word", build_steps_panel, _build_controls),
        View("cut", "Top-k, top-p", build_cut_panel, _build_controls),
        View("copied", "Copied", build_copying_panel, _build_controls),
    ],
    {
        "samples": lambda pipeline: replace(build_samples_panel(pipeline), summary="", notes=()),
        "steps": build_steps_panel,
        "cut": build_cut_panel,
    },
)
