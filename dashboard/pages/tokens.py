"""/tokens: byte-pair merges one by one, and three units of text side by side."""

from bisect import bisect_right
from collections.abc import Sequence

from wordlab.core import InputError, measure_units
from wordlab.core.explain import subwords
from wordlab.core.explain.applied_quantities import define_pair_count
from wordlab.core.explain.sentences import select_example_sentence
from wordlab.core.text.bpe import BytePairTokenizer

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
    Slider,
    Table,
    Text,
    View,
)
from ..state.settings import PagePipeline


def _get_sentence(pipeline: PagePipeline) -> str:
    if pipeline.options.sentence.strip():
        return pipeline.options.sentence
    if pipeline.has_text:
        return pipeline.word_pipeline.tokens.pipe(select_example_sentence).value
    return " ".join(pipeline.counts.value.terms[:5])


def build_merges_panel(pipeline: PagePipeline) -> Panel:
    settings = pipeline.options
    words = pipeline.word_pipeline.tokens if pipeline.has_text else pipeline.counts
    bpe = pipeline.record_bpe(words)
    if not bpe.compute_value(pipeline.progress).rules:
        raise InputError("There is no merge to show. Raise the number of merges, or add text.")
    steps = words.pipe(subwords.trace_merges, settings.merge_count)
    frames = bpe.pipe(_render_frames, steps, _get_sentence(pipeline)).value
    stops = list(frames)
    index = bisect_right(stops, settings.merge_step) - 1
    slider = Slider("merge_step", "Merges", stops, [f"{stop:,}" for stop in stops], index, True)
    result, step = bpe.get_attribute("merges"), max(stops[index], 1)
    note = (
        f"After {subwords.LEADING_STEP_COUNT} merges, the slider stops only at those that change "
        f"the sentence. It shows the first {subwords.MAX_SENTENCE_WORDS} words."
    )
    return Panel(
        result,
        Markup("merges", list(frames.values()), sliders=[slider]),
        notes=[Text(note)] if stops[-1] >= len(stops) else [],
        details=[Table("merge-list", result.value.rename(lambda row: row + 1), 9, page_size=20)],
        quantity=define_pair_count(step, f"the count of the pair that merge {step:,} joins"),
    )


def _render_frames(
    bpe: BytePairTokenizer, steps: Sequence[subwords.MergeStep], sentence: str
) -> dict[int, markup.Html]:
    def render_frame(number: int, segments: list[list[str]]) -> markup.Html:
        step = steps[max(number - 1, 0)]
        merged = "".join(step.ranking[0][:2]) if number else ""
        left = [
            html.render_subwords(segments, merged, "large"),
            markup.render_message(subwords.describe_merge(steps, number, segments), "summary"),
        ]
        left += [markup.render_derivation(step.format_derivation())] if number else []
        heading = f"Pair counts before merge {max(number, 1):,}"
        counts = step.pair_counts
        right = [
            markup.render_message(heading, "heading"),
            svg.render_bars(counts, heading, counts.index[0] if number else ""),
        ]
        if step.corpus:
            corpus = "; ".join(f"{'·'.join(symbols)} × {count}" for symbols, count in step.corpus)
            right.append(markup.render_message(f"Counted in: {corpus}", "aside"))
        return markup.render_columns(left, right, kind="wide")

    stages = subwords.regroup_sentence(bpe, sentence)
    return {number: render_frame(number, segments) for number, segments in stages.items()}


def build_units_panel(pipeline: PagePipeline) -> Panel:
    train, held_out, _ = pipeline.word_pipeline.split
    call = train.pipe(measure_units, held_out, merge_count=pipeline.options.merge_count)
    statistics = call.value
    figure = charts.plot_lines(statistics.growth, "vocabulary", log_x=True, type="log")
    note = (
        f"Counted on {len(train.value):,} training words and punctuation marks. A held-out token "
        "is out-of-vocabulary (OOV) if training never had it."
    )
    explanation: list[Block] = [
        Text(subwords.describe_units(statistics), "summary"),
        Table("units", statistics.table.T, 3),
    ]
    heaps = Derivation(subwords.format_heaps_derivation(statistics), "Heaps' law, for words")
    return Panel(
        call.get_attribute("table"),
        Columns([[Chart("heaps", figure, 300), heaps], explanation]),
        notes=[Text(note)],
        downloads=[
            Download.from_frame("vocabulary-growth", lambda: statistics.growth, "Growth as CSV")
        ],
    )


def _build_controls(pipeline: PagePipeline) -> list[Block]:
    blocks: list[Block] = [Control("merge_count", 150, label="Merges to learn")]
    if pipeline.options.view != "units":
        blocks.append(
            Control("sentence", 430, _get_sentence(pipeline), "Your sentence", is_one_line=True)
        )
    if pipeline.has_text and not pipeline.options.projector:
        uses_subwords = pipeline.options.unit == "subwords"
        label = "Use words again" if uses_subwords else "Use subwords on every page"
        blocks.append(Action(label, {"unit": "words" if uses_subwords else "subwords"}))
    return blocks


PAGE = Page(
    "tokens",
    "Tokens",
    "What should a token be?",
    [
        View("merges", "Byte-pair merges", build_merges_panel, _build_controls),
        View("units", "Three units", build_units_panel, _build_controls),
    ],
    {"merges": build_merges_panel, "units": build_units_panel},
)
