"""One view as one HTML file that works offline."""

from dataclasses import replace

from ..figures.markup import Html, render
from ..lesson_view import build_step_url, list_definitions
from ..panel import Block, Control, Row, View, catch_input_errors, walk_blocks
from ..state.settings import SHARED_SETTINGS, TYPES, PagePipeline
from .documents import build_script, read_plotly, render_document
from .relevance import drop_unused_text
from .states import build_states

PICK_TIMEOUT_SECONDS = 3


def export_view(view: View, pipeline: PagePipeline, title: str, corpus_title: str) -> str:
    """Return an HTML document with `view`, under a caption that names its corpus and settings."""

    def build_blocks(variant: PagePipeline) -> list[Block]:
        controls = [
            block
            for block in walk_blocks(view.build_controls(variant))
            if isinstance(block, Control)
        ]
        # Only switches stay live: a list could bring documents that are not on screen.
        visible_controls = [c if c.is_switch else replace(c, is_fixed=True) for c in controls]
        return [
            Row(visible_controls),
            *catch_input_errors(lambda: view.build_panel(variant).arrange_blocks()),
        ]

    table = build_states(pipeline, build_blocks, PICK_TIMEOUT_SECONDS)
    changes = pipeline.options.select_changed_fields(
        *(name for name in TYPES if name not in SHARED_SETTINGS)
    )
    changes = drop_unused_text(view, pipeline, changes)
    corpus_title += " (edited)" if changes.pop("texts", ()) else ""
    values = {
        name: " ".join(map(str, value)) if isinstance(value, tuple) else value
        for name, value in changes.items()
    }
    settings = ", ".join(f"{name}={value}" for name, value in values.items()) or "the defaults"
    scripts = [read_plotly()] if table.has_chart else []
    scripts.append(build_script(list_definitions([], build_step_url)))
    elements = [t"<script>{Html(code)}</script>" for code in scripts]
    body = render(
        t"<h1>{title}</h1><p class='wl-message aside'>Corpus: {corpus_title}. Settings: "
        t"{settings}.</p>{table.render_placeholder()}{elements}"
    )
    return render_document(title, body)
