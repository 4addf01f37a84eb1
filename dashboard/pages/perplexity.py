"""/perplexity: training against held-out perplexity, by n, α, smoother, fold and text size."""

import math
from functools import partial

import streamlit as st

from wordlab.core import (
    InputError,
    NgramModel,
    Tokens,
    compare_smoothers,
    compare_units,
    cross_validate,
    learning_curve,
    measure_coverage,
)
from wordlab.core.explain.perplexity import (
    MIN_HELD_OUT_SENTENCES,
    describe_comparison,
    describe_grid,
    tabulate_parameters,
)
from wordlab.core.explain.sentences import find_impossible_ngrams
from wordlab.core.formatting import format_count, format_list, format_number, format_percent
from wordlab.core.lm.perplexity_grid import PerplexityGrid
from wordlab.core.lm.smoother import Smoother
from wordlab.core.options import SMOOTHERS

from .. import controls
from ..context import PageContext
from ..figures import charts
from ..figures.explorer import serialize_grid
from ..panel import (
    Action,
    Block,
    Chart,
    Control,
    Custom,
    Download,
    Explorer,
    Link,
    Menu,
    Page,
    Panel,
    Row,
    Table,
    Text,
    View,
)
from ..state.settings import PagePipeline, Settings
from ..state.workspace import HELD_OUT
from ..ui import uploads

MAX_UNIT_TOKENS = 1_200_000
TUNED_SETTINGS = ("alpha", "discount")
ORDERS = range(1, 7)


def build_curves_panel(pipeline: PagePipeline) -> Panel:
    settings, call = pipeline.options, pipeline.perplexity_grid
    grid, result = call.compute_value(pipeline.progress), call.pipe(PerplexityGrid.to_frame)
    n = min(settings.n, grid.ns[-1])
    figure = Explorer(
        call.pipe(serialize_grid, settings.show_best).value,
        (n, grid.alphas.index(settings.alpha)),
        lambda n, index: {"n": n, "alpha": grid.alphas[index]},
    )
    train, held_out, _ = pipeline.split
    details: list[Block] = [
        *(
            _list_impossible_ngrams(pipeline.replace_options(n=n, smoothing="none"))
            if settings.alpha == 0
            else []
        ),
        Text(
            "P(w | h) = (c(h, w) + α) / (c(h) + αD), and perplexity = exp(−Σ ln P / N). Trained "
            f"on {format_count(train.value.sentence_count, 'sentence')}, with "
            f"{held_out.value.sentence_count:,} held out as the test set. Its out-of-vocabulary "
            f"rate is {format_percent(grid.oov_rates[0])} by token and "
            f"{format_percent(grid.oov_rates[1])} by type."
        ),
    ]
    if grid.held_out_sentence_count < MIN_HELD_OUT_SENTENCES:
        link = Link("Score a typed sentence", "ngrams", {"view": "sentence"}, "calculate")
        details.insert(0, Row([Custom(_render_sample_button), link]))
    return Panel(
        result,
        figure,
        details=details,
        downloads=[Download.from_frame("perplexities", grid.to_frame)],
    )


def _render_sample_button(context: PageContext) -> None:
    st.button(
        "Try Shakespeare instead", on_click=context.session.select_sample, args=("shakespeare",)
    )


def _list_impossible_ngrams(pipeline: PagePipeline) -> list[Block]:
    model = pipeline.training_counts.pipe(NgramModel, pipeline.options.n, pipeline.options.smoother)
    ngrams = ", ".join(
        f"“{ngram}”" for ngram in model.pipe(find_impossible_ngrams, pipeline.split[1], 12).value
    )
    message = f"The first held-out n-grams with probability 0, which make it ∞: {ngrams}."
    return [Text(message, "hint")] if ngrams else []


def _select_smoothers(pipeline: PagePipeline) -> tuple[dict[str, Smoother], list[str]]:
    """Return every smoother by name, and the names of those whose parameter the user has set."""
    given = pipeline.options.select_changed_fields(*TUNED_SETTINGS)
    smoothers, fixed = {}, []
    for key, entry in SMOOTHERS.items():
        if entry.smoother_class.changes_probabilities:
            try:
                smoothers[entry.name] = Settings(smoothing=key, **given).smoother
                fixed += [entry.name] if given.keys() & entry.parameters else []
            except InputError:  # backoff has no discount of 0 or 1, so it is tuned
                smoothers[entry.name] = Settings(smoothing=key).smoother
    return smoothers, fixed


def build_smoothers_panel(pipeline: PagePipeline) -> Panel:
    (smoothers, fixed), (train, held_out, encoding) = _select_smoothers(pipeline), pipeline.split
    options = {"ns": ORDERS, "fixed": fixed, "seed": pipeline.options.seed}
    call = train.pipe(compare_smoothers, held_out, smoothers, **options, **encoding).assign_to(
        "comparison"
    )
    comparison = call.compute_value(pipeline.progress)
    curves = comparison.perplexities
    # Add-α soon exceeds the others by far, so the axis spans only those.
    finite = curves.replace(math.inf, math.nan)
    span = [math.log10(0.93 * finite.min().min()), math.log10(1.3 * finite.iloc[:, 1:].max().max())]
    summary = describe_comparison(comparison)
    if held_out.value.sentence_count < MIN_HELD_OUT_SENTENCES:
        summary = "With so little held-out text, the order depends on the split."
    method = (
        f"{format_percent(comparison.oov_rate)} of the held-out tokens are unknown words, which "
        "are not scored here. Parameters are tuned on a tenth of the training text. Add-α may "
        "run off the chart."
    )
    notes: list[Block] = [Text(method)]
    if fixed:
        reset = Action("Tune them too", Settings().select_fields(*TUNED_SETTINGS))
        notes.append(
            Row(
                [
                    Text(
                        f"Not tuned, since you set their parameter: {format_list(fixed)}.", "hint"
                    ),
                    reset,
                ]
            )
        )
    return Panel(
        call.get_attribute("perplexities"),
        Chart(
            "smoothers",
            charts.plot_lines(curves, "held-out perplexity", type="log", range=span),
            360,
        ),
        summary,
        notes=notes,
        details=[
            Table("smoother-perplexities", curves, 5),
            Table("smoother-parameters", tabulate_parameters(comparison)),
            *map(Text, comparison.notes),
        ],
    )


def build_surface_panel(pipeline: PagePipeline) -> Panel:
    call, settings = pipeline.perplexity_grid, pipeline.options
    grid = call.compute_value(pipeline.progress)
    return Panel(
        call.pipe(PerplexityGrid.to_frame),
        Chart("perplexity-map", charts.plot_perplexity_surface(grid, settings.n, settings.alpha)),
        f"Held-out perplexity of add-α; darker is better. {describe_grid(grid)}",
        downloads=[Download.from_frame("perplexities", grid.to_frame)],
    )


def build_folds_panel(pipeline: PagePipeline) -> Panel:
    tokens, options = pipeline.tokens, pipeline.options.select_fields("folds", "seed")
    encoding = pipeline.get_encoding_options(tokens, tokens)
    result = tokens.pipe(cross_validate, **options, ns=ORDERS, **encoding)
    table = result.compute_value(pipeline.progress)
    best = table.iloc[table["mean"].argmin()]
    mean, lowest, highest = (format_number(best[name], 4) for name in ("mean", "lowest", "highest"))
    note = (
        "So that the folds can be compared, they all use the whole text's dictionary. These "
        "figures cannot be set beside the other views', which use the training text's."
    )
    return Panel(
        result,
        Chart("folds", charts.plot_folds(table)),
        f"Over {options['folds']} folds, add-α does best at n = {best.name}, α = "
        f"{format_number(best['best α'])}: {mean}, with folds from {lowest} to {highest}.",
        table=Table("cross-validation", table, 5),
        widths=(3, 2),
        notes=[Text(note)],
    )


def build_learning_panel(pipeline: PagePipeline) -> Panel:
    settings, (train, held_out, encoding) = pipeline.options, pipeline.split
    result = train.pipe(
        learning_curve,
        held_out,
        n=settings.n,
        smoothing=settings.smoother,
        seed=settings.seed,
        **encoding,
    )
    curve = result.compute_value(pipeline.progress)
    first, last = curve["held-out"].iloc[[0, -1]]
    return Panel(
        result,
        Chart("learning", charts.plot_lines(curve, "perplexity", log_x=True, type="log"), 380),
        f"From {curve.index[0]:,} training tokens to {curve.index[-1]:,}, held-out perplexity "
        f"goes from {format_number(first, 4)} to {format_number(last, 4)}. Every point uses one "
        "dictionary.",
        notes=_list_impossible_ngrams(pipeline) if math.isinf(last) else [],
        downloads=[Download.from_frame("learning-curve", lambda: curve)],
    )


def build_coverage_panel(pipeline: PagePipeline) -> Panel:
    _, held_out, _ = pipeline.split
    result = pipeline.training_counts.pipe(measure_coverage, held_out, ns=ORDERS)
    rates = result.value
    by_token, by_type = map(format_percent, rates.iloc[0])
    figure = charts.plot_lines(rates, "unseen in training", tickformat=".0%", range=[-0.03, 1.03])
    return Panel(
        result,
        Chart("coverage", figure, 380),
        f"Training never had {by_token} of the held-out unigrams by token, and {by_type} by type. "
        f"For {rates.index[-1]}-grams it is {format_percent(rates.iloc[-1].iloc[0])} by token.",
        table=Table("unseen-rates", rates, 4),
        widths=(3, 2),
        notes=[
            Text("By token, an n-gram counts each time that it occurs. By type, it counts once.")
        ],
    )


def build_units_panel(pipeline: PagePipeline) -> Panel:
    settings, (train, held_out, _) = pipeline.options, pipeline.word_pipeline.split
    note = (
        "Each is modified Kneser-Ney, and the merges are learned on the training text. An unknown "
        "token also pays for its spelling."
    )
    if (length := len(train.value) + len(held_out.value)) > MAX_UNIT_TOKENS:
        fraction = round(MAX_UNIT_TOKENS / length, 3)
        train, held_out = (
            text.pipe(Tokens.split, fraction, settings.seed).get_item(1)
            if text.value.sentence_count > 1
            else text
            for text in (train, held_out)
        )
        note += f" To fit in memory, all three use {format_percent(fraction)} of the sentences."
    result = train.pipe(compare_units, held_out, merge_count=settings.merge_count)
    bits = result.compute_value(pipeline.progress)
    best = [
        f"{unit} {format_number(bits[unit].min(), 4)} (n = {bits[unit].idxmin()})"
        for unit in bits.min().sort_values().index
    ]
    return Panel(
        result,
        Chart("units", charts.plot_lines(bits, "bits per character"), 370),
        "Perplexities of different units cannot be compared, but bits per character can: "
        f"{format_list(best)}.",
        table=Table("bits-per-character", bits, 4),
        widths=(3, 2),
        notes=[Text(note)],
    )


def _build_units_controls(pipeline: PagePipeline) -> list[Block]:
    menu = Menu("Test set", "held-out", partial(_build_held_out_menu, pipeline))
    return [menu, Menu("Subwords", "parameters", lambda: [Control("merge_count")])]


def _build_held_out_menu(pipeline: PagePipeline) -> list[Block]:
    numbers = [row + 1 for row in pipeline.held_out_rows]
    names = dict(enumerate(pipeline.document_names, 1))
    blocks: dict[str, list[Block]] = {
        "share": [Control("held_out"), Control("seed")],
        "documents": [Control("held_documents", value=numbers, choices=names)],
        "file": [Custom(_render_held_out_form)],
    }
    return [Control("hold", 320), *blocks[pipeline.options.hold]]


def _render_held_out_form(context: PageContext) -> None:
    uploads.render_paste_form(context.session, HELD_OUT)
    uploads.render_uploader(context.session, HELD_OUT, "Held-out file")
    if context.pipeline.held_out_corpus:
        arguments = (HELD_OUT, None, "removing the held-out text")
        st.button("Remove the held-out text", on_click=context.session.put_dataset, args=arguments)


def _build_controls(pipeline: PagePipeline, *extra: Block) -> list[Block]:
    menu = Menu("Test set", "held-out", partial(_build_held_out_menu, pipeline))
    row = [] if pipeline.options.projector else list(extra)
    if pipeline.options.hold == "file" and pipeline.held_out_corpus:
        row.append(Text(f"Held out: {format_list(pipeline.held_out_corpus.names, 3)}"))
    return [menu, controls.build_conventions_menu(pipeline), *([Row(row)] if row else [])]


def _build_folds_controls(pipeline: PagePipeline) -> list[Block]:
    menu = Menu("Test set", "held-out", lambda: [Control("folds"), Control("seed")])
    return [menu, controls.build_conventions_menu(pipeline)]


def _build_smoothers_controls(pipeline: PagePipeline) -> list[Block]:
    note = Text("A parameter is tuned while it has its default value here. Change it to fix it.")
    menu = Menu("Parameters", "parameters", lambda: [*map(Control, TUNED_SETTINGS), note])
    return [*_build_controls(pipeline), menu]


def _build_learning_controls(pipeline: PagePipeline) -> list[Block]:
    return _build_controls(
        pipeline, Control("n", 155), *controls.build_smoothing_controls(pipeline)
    )


PAGE = Page(
    "perplexity",
    "Perplexity",
    "How well does the model predict?",
    [
        View("curves", "Curves", build_curves_panel, _build_controls),
        View("smoothers", "Smoothers", build_smoothers_panel, _build_smoothers_controls),
        View("surface", "n × α", build_surface_panel, _build_controls),
        View("folds", "Cross-validation", build_folds_panel, _build_folds_controls),
        View("learning", "Learning curve", build_learning_panel, _build_learning_controls),
        View("coverage", "Unseen", build_coverage_panel, _build_controls),
        View("units", "Units", build_units_panel, _build_units_controls),
    ],
    {
        "explorer": build_curves_panel,
        "smoothers": build_smoothers_panel,
        "folds": build_folds_panel,
        "coverage": build_coverage_panel,
        "bits": build_units_panel,
    },
)
