"""/vectors: documents as arrows, three kinds of length, and one-hot vectors."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from wordlab.core import (
    InputError,
    TermMatrix,
    Tokens,
    VectorPair,
    compare_vectors,
    compute_norms,
    encode_one_hot,
)
from wordlab.core.explain.vectors import describe_nearest_pairs
from wordlab.core.formatting import format_list, format_number

from ..controls import build_document_picker
from ..figures import arrows, html, markup
from ..panel import (
    Action,
    Block,
    Control,
    Download,
    Markup,
    Page,
    Panel,
    Row,
    Slider,
    Text,
    View,
)
from ..selection import get_displayed_matrix, get_hidden_words
from ..state.settings import SPECS, Changes, PagePipeline

MAX_ONE_HOT_TOKENS = 12
MAX_COORDINATE = 1000
ARROW_NAMES, DEFAULT_ARROWS = ("x", "z", "w"), (5.0, 1.0, 3.0, 3.0, -2.0, 4.0)


def _get_rows(pipeline: PagePipeline) -> list[int]:
    return [
        pipeline.get_row(pipeline.options.document),
        pipeline.get_row(pipeline.options.other, 1),
    ]


def _get_axis_terms(pipeline: PagePipeline) -> list[str]:
    """Return the two typed terms, or else the two most frequent that are not stop words."""
    terms, settings = pipeline.counts.value.terms, pipeline.options
    if len(terms) < 2:
        raise InputError("A plane takes two terms, and there is only one. Add more text.")
    hidden = get_hidden_words(pipeline.replace_options(size_by="counts", cloud_stop_words=False))
    frequent = pipeline.counts.pipe(TermMatrix.top_terms, 3, hide=hidden).value.index
    typed = [
        term if term in terms else term.strip().lower()
        for term in (settings.x_term, settings.y_term)
    ]
    defaults = (term for term in dict.fromkeys([*frequent, *terms[:3]]) if term not in typed)
    return [term or next(defaults) for term in typed]


def _parse_drag(pick: str) -> tuple[int, float, float]:
    """Return the index of a dragged arrow, and its tip at the nearest whole numbers."""
    index, x, y = (
        min(max(round(float(part)), -MAX_COORDINATE), MAX_COORDINATE) for part in pick.split()
    )
    return index, float(x), float(y)


def _move_tip(coordinates: Sequence[float], pick: str) -> Changes:
    index, *tip = _parse_drag(pick)
    return {"arrows": (*coordinates[: 2 * index], *tip, *coordinates[2 * index + 2 :])}


def build_arrows_panel(pipeline: PagePipeline) -> Panel:
    """Three vectors that belong to no document."""
    typed = pipeline.options.arrows[: len(DEFAULT_ARROWS)]
    coordinates = (*typed, *DEFAULT_ARROWS[len(typed) :])
    tips = list(zip(coordinates[::2], coordinates[1::2], strict=True))
    result = pipeline.record_call(compare_vectors, dict(zip(ARROW_NAMES, tips, strict=True)))
    pair = VectorPair.from_frame(pd.DataFrame(tips))
    explanation = [
        markup.render_message(describe_nearest_pairs(result.value), "summary"),
        html.render_plain_table(result.value, "Each pair of vectors"),
        markup.render_derivation(pair.format_derivation()[:4]),
    ]
    frame = markup.render_columns(arrows.render_arrows(tips, ARROW_NAMES), explanation)
    reset = [Action("Reset the arrows", {"arrows": ()})] if typed else []
    note = Text("Drag a tip, or move it with the arrow keys. A cosine below 0 is an obtuse angle.")
    return Panel(
        result,
        Markup("arrows", [frame], partial(_move_tip, coordinates)),
        notes=[Row([*reset, note])],
    )


def _render_plane(
    frame: pd.DataFrame, repeat: int, first: str, second: str, scope: str
) -> markup.Html:
    pair = VectorPair.from_frame(frame, repeat)
    sentence = (
        f"The dot product is {format_number(pair.dot)} and the cosine is "
        f"{format_number(pair.cosine)}. Repeating a document makes its arrow longer, and "
        "leaves the angle as it was."
    )
    norms = pd.DataFrame([compute_norms(pair.x), compute_norms(pair.z)], ["x", "z"])
    explanation = [
        markup.render_message(sentence, "summary"),
        markup.render_message(scope, "aside"),
        markup.render_derivation(pair.format_derivation()),
        html.render_plain_table(norms, "Lengths"),
        markup.render_message(
            "The dots on the dotted unit circle are x̃ and z̃, of length 1.", "aside"
        ),
    ]
    names = [f"{first} × {repeat}" if repeat > 1 else first, second]
    return markup.render_columns(
        arrows.render_arrows([tuple(pair.x), tuple(pair.z)], names, list(pair.terms)),
        explanation,
    )


def build_plane_panel(pipeline: PagePipeline) -> Panel:
    if pipeline.options.arrows:  # a dragged tip is no longer a document
        return build_arrows_panel(pipeline)
    rows, counts = _get_rows(pipeline), pipeline.counts
    columns = [counts.pipe(TermMatrix.find_column, term) for term in _get_axis_terms(pipeline)]
    frame = counts.pipe(TermMatrix.to_frame, rows, columns).assign_to("frame")
    first, second = (pipeline.document_names[row] for row in rows)

    full_pair = VectorPair.from_matrix(get_displayed_matrix(pipeline).value, *rows)
    scope = (
        f"These arrows use the counts of {format_list([f'“{term}”' for term in frame.value])} only."
    )
    if len(full_pair.x) > 2:
        scope += (
            f" Over all {len(full_pair.x):,} terms, Similarity gives the cosine "
            f"{format_number(full_pair.cosine, 3)}."
        )

    result = frame.pipe(VectorPair.from_frame, repeat=pipeline.options.repeat)
    pair = result.value
    coordinates = [min(float(value), MAX_COORDINATE) for value in (*pair.x, *pair.z)]
    stops, repeat = SPECS["repeat"].stops, pipeline.options.repeat
    slider = Slider("repeat", "Repeat x", stops, [f"× {stop}" for stop in stops], repeat - 1)
    frames = [frame.pipe(_render_plane, stop, first, second, scope).value for stop in stops]
    return Panel(
        result,
        Markup("plane", frames, partial(_move_tip, coordinates), [slider]),
    )


def build_norms_panel(pipeline: PagePipeline) -> Panel:
    def select_tip(pick: str) -> Changes:
        return dict(zip(("vector_x", "vector_y"), _parse_drag(pick)[1:], strict=True))

    vector = pipeline.options.vector_x, pipeline.options.vector_y
    result = pipeline.record_call(compute_norms, vector)
    x, y, total, l1, l2 = map(format_number, (*vector, *result.value.values()))
    lines = [
        f"plain sum = {x} + {y} = {total}",
        f"L1 length = |{x}| + |{y}| = {l1}",
        f"L2 length = √(({x})² + ({y})²) = {l2}",
    ]
    sentence = (
        "A plain sum can cancel, so it is no length. L1 walks along the axes; L2 cuts across."
    )
    explanation = [
        markup.render_message(sentence, "summary"),
        markup.render_derivation(lines, f"Three ways to measure ({x}, {y})"),
    ]
    figure = Markup(
        "lengths", [markup.render_columns(arrows.render_norms(vector), explanation)], select_tip
    )
    return Panel(result, figure)


def _build_coordinate_controls(_: PagePipeline) -> list[Block]:
    return [Control("vector_x", 155), Control("vector_y", 155)]


def build_one_hot_panel(pipeline: PagePipeline) -> Panel:
    row = pipeline.get_row(pipeline.options.document)
    if pipeline.has_text:
        words = pipeline.tokens.pipe(Tokens.document, row).get_item(slice(0, MAX_ONE_HOT_TOKENS))
    else:
        words = pipeline.counts.pipe(TermMatrix.top_terms, MAX_ONE_HOT_TOKENS, row).get_attribute(
            "index"
        )
    if not len(words.value):
        raise InputError("This document has no tokens. Choose another.")
    result = words.pipe(encode_one_hot)
    summary = (
        "A token is a vector with a single 1, and a bag of words is their sum (here, of the first "
        f"{len(words.value)})."
    )
    if len(result.value.columns) > 1:
        distance = VectorPair.from_frame(result.value.drop_duplicates()).compute_measure(
            "euclidean"
        )
        summary += (
            " Any two different words differ in two places, so all are √2 = "
            f"{format_number(distance)} apart, whatever they mean."
        )
    figure = Markup("one-hot", [html.render_shaded_table(result.value, "One-hot vectors")])
    return Panel(
        result, figure, summary, downloads=[Download.from_frame("one-hot", lambda: result.value)]
    )


def _build_document_control(pipeline: PagePipeline) -> list[Block]:
    return [
        build_document_picker(
            pipeline,
            _get_rows(pipeline)[0],
            label="Document x",
            width=170,
            side_effects={"arrows": ()},
        )
    ]


def _build_plane_controls(pipeline: PagePipeline) -> list[Block]:
    other = build_document_picker(
        pipeline, _get_rows(pipeline)[1], "other", "Document z", 170, {"arrows": ()}
    )
    terms = zip(("x_term", "y_term"), _get_axis_terms(pipeline), strict=True)
    return [
        *_build_document_control(pipeline),
        other,
        *(Control(name, 120, term, side_effects={"arrows": ()}) for name, term in terms),
    ]


PAGE = Page(
    "vectors",
    "Vectors",
    "Why measure the angle?",
    [
        View("plane", "Two documents", build_plane_panel, _build_plane_controls),
        View("drag", "Drag three", build_arrows_panel),
        View("lengths", "Lengths", build_norms_panel, _build_coordinate_controls),
        View("one_hot", "One-hot", build_one_hot_panel, _build_document_control),
    ],
    {
        "arrows": build_arrows_panel,
        "plane": build_plane_panel,
        "lengths": build_norms_panel,
        "one-hot": build_one_hot_panel,
    },
    default_sample="gt",
)
